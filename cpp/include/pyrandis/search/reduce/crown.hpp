// The crown reduction, which takes all that the linear relaxation can decide (Iwata, Oka and
// Yoshida, "Linear-time FPT algorithms via network flow", 2014). It solves bipartite graphs.
//
// A crown is an independent set I whose neighbours can be matched into I. Some maximum set
// contains it, since any set can trade its neighbours of I for their partners.
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {
namespace detail {

template <class Weight>
class CrownFinder {
  public:
    CrownFinder(const Residual<Weight>& graph, Budget& budget)
        : graph_(graph), budget_(budget), partner_(graph.size(), no_vertex), seen_(graph.size()) {
        graph.list_vertices(vertices_);
    }

    /// Gives as many vertices as possible a neighbour as partner, no two the same.
    void match() {
        Vertices free = vertices_;
        for (bool backwards = false;; backwards = !backwards) {
            seen_.clear();
            if (std::erase_if(free, [&](Vertex v) { return augment(v, backwards); }) == 0) return;
        }
    }

    /// A vertex of a crown brings in the partners of its neighbours, so a crown is a union of the
    /// strong components of that relation. Tarjan's algorithm meets each after those that it needs.
    Vertices crown() {
        Vertices low(graph_.size(), 0);  // 0 until entered, and no_vertex once finished.
        Vertices open;
        Vertices crown;
        seen_.clear();
        const auto enter = [&](Vertex v) {
            open.push_back(v);
            low[v] = static_cast<Vertex>(open.size());
            path_.push_back({v, 0});
        };
        for (const Vertex root : vertices_) {
            if (low[root] == 0) enter(root);
            while (!path_.empty()) {
                budget_.spend_or_throw(8);
                const Vertex v = path_.back().vertex;
                const auto row = graph_.row(v);
                if (path_.back().position < row.size()) {
                    const Vertex next = partner_[row[path_.back().position]];
                    if (next != no_vertex && low[next] == 0) {
                        enter(next);
                        continue;
                    }
                    if (next != no_vertex) low[v] = std::min(low[v], low[next]);
                    ++path_.back().position;
                    continue;
                }
                path_.pop_back();
                if (open[low[v] - 1] != v) continue;
                const std::span<const Vertex> component = std::span(open).subspan(low[v] - 1);
                if (extends_crown(component))
                    crown.insert(crown.end(), component.begin(), component.end());
                for (const Vertex u : component) low[u] = no_vertex;
                open.resize(open.size() - component.size());
            }
        }
        return crown;
    }

  private:
    struct Step {
        Vertex vertex;
        std::uint32_t position;
    };

    /// A depth-first search for a way to make `root` a partner, which looks for a free neighbour
    /// before it descends (Pothen and Fan, 1990).
    bool augment(Vertex root, bool backwards) {
        const auto entry = [&](Step step) {
            const auto row = graph_.row(step.vertex);
            return row[backwards ? row.size() - step.position : step.position - 1];
        };
        for (path_.assign(1, {root, 0}); !path_.empty();) {
            budget_.spend_or_throw(8);
            Step& step = path_.back();
            if (step.position == 0) {
                for (const Vertex u : graph_.neighbors(step.vertex)) {
                    if (partner_[u] != no_vertex) continue;
                    partner_[u] = step.vertex;
                    for (path_.pop_back(); !path_.empty(); path_.pop_back()) {
                        partner_[entry(path_.back())] = path_.back().vertex;
                    }
                    return true;
                }
            }
            if (step.position++ == graph_.row(step.vertex).size()) {
                path_.pop_back();
            } else if (const Vertex u = entry(step); graph_.contains(u) && !seen_.contains(u)) {
                seen_.insert(u);
                path_.push_back({partner_[u], 0});
            }
        }
        return false;
    }

    /// Whether the crown so far, held in seen_, stays one with the component. If so, adds it.
    bool extends_crown(std::span<const Vertex> component) {
        for (const Vertex v : component) seen_.insert(v);
        const bool extends = std::ranges::all_of(component, [&](Vertex v) {
            return std::ranges::all_of(graph_.neighbors(v), [&](Vertex u) {
                return !seen_.contains(u) && partner_[u] != no_vertex &&
                       seen_.contains(partner_[u]);
            });
        });
        if (!extends) {
            for (const Vertex v : component) seen_.erase(v);
        }
        return extends;
    }

    const Residual<Weight>& graph_;
    Budget& budget_;
    Vertices vertices_;
    Vertices partner_;
    Marks seen_;
    std::vector<Step> path_;
};

}  // namespace detail

/// Takes a crown and returns whether there was one. If not, no independent set has more than half
/// of the remaining vertices.
template <class Weight>
bool take_crown(Residual<Weight>& graph, Budget& budget) {
    detail::CrownFinder finder(graph, budget);
    finder.match();
    const Vertices crown = finder.crown();
    graph.take_work();  // The steps are charged above, not the rows that they look at.
    for (const Vertex v : crown) graph.take(v);
    return !crown.empty();
}

}  // namespace pyrandis
