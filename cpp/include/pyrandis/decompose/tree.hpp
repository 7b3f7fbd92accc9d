// The tree of an elimination order.
//
// Eliminating a vertex joins its remaining neighbours, which are its separator. The part of the
// graph eliminated into v depends on the rest only through that separator, so v needs one table
// entry for each independent subset of it.
#pragma once

#include <bit>

#include "pyrandis/core/random.hpp"
#include "pyrandis/decompose/orders.hpp"

namespace pyrandis::detail {

/// The tree of an elimination order of a connected graph. A vertex is known here by its rank in
/// the order, and its parent is the first of its separator.
class EliminationTree {
  public:
    /// About the number of table entries; infinite if the order is of no use.
    double entries = Budget::unlimited;
    double largest_table = 0;
    double peak = 0;  ///< The most entries that are held at once.
    std::size_t width = 0;

    EliminationTree() = default;

    EliminationTree(const Graph& graph, Vertices order, Budget& budget)
        : graph_(&graph), order_(std::move(order)) {
        if (order_.size() != graph.n()) return;
        Vertices rank(graph.n());
        for (Vertex i = 0; i < graph.n(); ++i) rank[order_[i]] = i;
        Random random(0, Purpose::order);
        std::vector<Vertices> children(graph.n());
        double total = 0;
        double held = 0;
        Vertices bag;
        for (Vertex i = 0; i < graph.n(); ++i) {
            budget.spend_or_throw(100 + 10 * bag.size() * bag.size());
            bag.clear();
            for (const Vertex u : graph.neighbors(order_[i])) bag.push_back(rank[u]);
            for (const Vertex child : children[i])
                bag.insert(bag.end(), separators_[child].begin(), separators_[child].end());
            std::erase_if(bag, [&](Vertex other) { return other <= i; });
            std::ranges::sort(bag);
            bag.erase(std::unique(bag.begin(), bag.end()), bag.end());
            width = std::max(width, bag.size());
            if (width > max_separator) return;
            separators_.add_row(bag);
            if (!bag.empty()) children[bag[0]].push_back(i);
            const double size = table_sizes_.emplace_back(estimate_states(i, random));
            total += size * (children[i].size() > 1 ? 2 : 1);
            largest_table = std::max(largest_table, size);
            held += size;
            peak = std::max(peak, held);
            for (const Vertex child : children[i]) held -= table_sizes_[child];
        }
        entries = total;
    }

    [[nodiscard]] bool usable() const { return entries < Budget::unlimited; }

    void improve(EliminationTree other) {
        if (other.entries < entries) *this = std::move(other);
    }

    [[nodiscard]] const Vertices& order() const { return order_; }

    /// The ranks in a vertex's separator, in increasing order.
    [[nodiscard]] std::span<const Vertex> separator(Vertex rank) const { return separators_[rank]; }

    /// Bit j says whether the j-th vertex of a separator is chosen.
    using State = std::uint64_t;

    /// Which of a separator's vertices are adjacent to the vertex of this rank.
    [[nodiscard]] State neighbors_among(Vertex rank, std::span<const Vertex> others) const {
        State mask = 0;
        for (std::size_t j = 0; j < others.size(); ++j) {
            mask |= State{graph_->adjacent(order_[rank], order_[others[j]])} << j;
        }
        return mask;
    }

    /// The vertex without which the tables would shrink most.
    [[nodiscard]] Vertex costliest_vertex() const {
        std::vector<double> costs(order_.size());
        for (Vertex i = 0; i < order_.size(); ++i) {
            for (const Vertex other : separators_[i])
                costs[other] += table_sizes_[i] * table_sizes_[i];
        }
        return order_[std::ranges::max_element(costs) - costs.begin()];
    }

  private:
    /// Knuth's estimate of the number of independent subsets of a separator, from a few random
    /// ones.
    double estimate_states(Vertex i, Random& random) const {
        const auto separator = separators_[i];
        std::array<std::pair<State, double>, 16> probes{};
        probes.fill({0, 1.0 / probes.size()});
        for (std::size_t j = 0; j < separator.size(); ++j) {
            const State neighbors = neighbors_among(separator[j], separator.first(j));
            std::uint64_t coins = random.word();
            for (auto& [state, weight] : probes) {
                if ((state & neighbors) != 0) continue;
                weight *= 2;
                coins >>= 1;
                state |= (coins & 1) << j;
            }
        }
        double total = 0;
        for (const auto& [state, weight] : probes) total += weight;
        return total;
    }

    const Graph* graph_ = nullptr;
    Vertices order_;
    Rows separators_;
    std::vector<double> table_sizes_;
};

/// An order like the tree's in which long chains of tables are cut in halves, quarters and so on.
/// That up to triples the separators, but a number then grows by few products, not by many sums.
inline Vertices balanced_order(const EliminationTree& tree) {
    constexpr Vertex shortest_piece = 64;  // Its counts fit two words, and so are no burden.
    const auto n = static_cast<Vertex>(tree.order().size());
    Vertices sizes(n, 1);
    Vertices heavy_size(n);  // Of the largest child, which continues the chain.
    Vertices heavy_child(n, no_vertex);
    for (Vertex i = 0; i < n; ++i) {
        if (tree.separator(i).empty()) continue;
        const Vertex parent = tree.separator(i)[0];
        sizes[parent] += sizes[i];
        if (sizes[i] <= heavy_size[parent]) continue;
        heavy_size[parent] = sizes[i];
        heavy_child[parent] = i;
    }
    // A vertex goes by the top of its chain, and then by the coarsest cut that it is in.
    std::vector<std::pair<Vertex, int>> keys(n, {no_vertex, 0});
    for (Vertex i = n; i-- > 0;) {
        if (keys[i].first == no_vertex) keys[i].first = i;
        if (heavy_child[i] != no_vertex) keys[heavy_child[i]].first = keys[i].first;
        const int level =
            std::bit_width((sizes[i] / shortest_piece) ^ (heavy_size[i] / shortest_piece));
        for (const Vertex other : tree.separator(i)) {
            if (keys[other].first == keys[i].first)
                keys[other].second = std::max(keys[other].second, level);
        }
    }
    Vertices order(n);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](Vertex i) { return keys[i]; });
    for (Vertex& i : order) i = tree.order()[i];
    return order;
}

/// The best tree among the orders that take nearly linear time.
inline EliminationTree best_simple_tree(const Graph& graph, Budget& budget) {
    constexpr std::size_t narrow_enough = 3;
    EliminationTree best(graph, min_degree_order(graph, budget), budget);
    if (best.width <= narrow_enough && best.usable()) return best;
    for (const Vertices& order : {all_vertices(graph), breadth_first_order(graph)})
        best.improve({graph, order, budget});
    return best;
}

}  // namespace pyrandis::detail
