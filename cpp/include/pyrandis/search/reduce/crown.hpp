// The crown reduction, which takes all that the linear relaxation can decide (Iwata, Oka and
// Yoshida, "Linear-time FPT algorithms via network flow", 2014). It solves bipartite graphs.
//
// A crown, or with weights a critical set, is an independent set I that can supply each of its
// neighbours with that neighbour's weight. Some best set contains it, since any set can trade its
// neighbours of I for their suppliers.
#pragma once

#include "pyrandis/search/reduce/supply.hpp"

namespace pyrandis {
namespace detail {

/// Node 2 v says that v is in the crown, and node 2 v + 1 that v is a neighbour of it. The first
/// implies the second for v's neighbours, and the second implies the first for v's suppliers. So a
/// crown is a union of strong components, and Tarjan's algorithm meets each after those it implies.
template <class Weight>
class CrownFinder {
  public:
    CrownFinder(const Residual<Weight>& graph, Supply supply)
        : graph_(graph), supply_(std::move(supply)), holds_(2 * std::size_t{graph.size()}) {}

    Vertices find(Budget& budget) {
        struct Frame {
            Node node;
            std::uint32_t position;
        };
        std::vector<Frame> path;
        Vertices low(holds_.size(), 0);  // 0 until entered, and no_vertex once finished.
        std::vector<Node> open;
        const auto enter = [&](Node node) {
            open.push_back(node);
            low[node] = static_cast<Vertex>(open.size());
            path.push_back({node, 0});
        };
        for (const Vertex root : graph_.vertices()) {
            if (low[2 * root] == 0) enter(2 * root);
            while (!path.empty()) {
                budget.spend_or_throw(6);
                const auto [node, position] = path.back();
                if (const auto row = implied(node); position < row.size()) {
                    const Node next = 2 * row[position] + 1 - node % 2;
                    if (graph_.contains(row[position])) {
                        if (low[next] == 0) {
                            enter(next);
                            continue;
                        }
                        low[node] = std::min(low[node], low[next]);
                    }
                    ++path.back().position;
                    continue;
                }
                path.pop_back();
                if (open[low[node] - 1] != node) continue;
                const std::span<const Node> component = std::span(open).subspan(low[node] - 1);
                adopt_if_consistent(component);
                for (const Node member : component) low[member] = no_vertex;
                open.resize(open.size() - component.size());
            }
        }
        return vertices_where(graph_.size(), [&](Vertex v) { return holds_[2 * v] != 0; });
    }

  private:
    using Node = std::uint32_t;

    [[nodiscard]] std::span<const Vertex> implied(Node node) const {
        return node % 2 == 0 ? graph_[node / 2] : supply_.suppliers[node / 2];
    }

    void adopt_if_consistent(std::span<const Node> component) {
        for (const Node node : component) holds_[node] = 1;
        const bool consistent = std::ranges::all_of(component, [&](Node node) {
            return holds_[node ^ 1] == 0 && (node % 2 == 0 || supply_.full[node / 2] != 0) &&
                   std::ranges::all_of(implied(node), [&](Vertex v) {
                       return !graph_.contains(v) || holds_[2 * v + 1 - node % 2] != 0;
                   });
        });
        for (const Node node : component) holds_[node] = consistent ? 1 : 0;
    }

    const Residual<Weight>& graph_;
    Supply supply_;
    Membership holds_;
};

}  // namespace detail

/// Takes a crown and returns whether there was one. If not, no independent set has more than half
/// of the remaining weight.
template <class Weight>
bool take_crown(Residual<Weight>& graph, Budget& budget) {
    const Vertices crown =
        detail::CrownFinder(graph, detail::maximum_supply(graph, budget)).find(budget);
    graph.take_work();  // The steps are charged above, not the rows that they look at.
    for (const Vertex v : crown) graph.take(v);
    return !crown.empty();
}

}  // namespace pyrandis
