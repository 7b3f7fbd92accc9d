// The tree of an elimination order, and dynamic programming over it.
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
    std::size_t width = 0;

    EliminationTree() = default;

    EliminationTree(const Graph& graph, Vertices order, Budget& budget)
        : graph_(&graph), order_(std::move(order)), children_(order_.size()) {
        if (order_.size() != graph.n()) return;
        Vertices rank(graph.n());
        for (Vertex i = 0; i < graph.n(); ++i) rank[order_[i]] = i;
        Random random(0, Purpose::order);
        double total = 0;
        Vertices bag;
        for (Vertex i = 0; i < graph.n(); ++i) {
            budget.spend_or_throw(100 + 10 * bag.size() * bag.size());
            bag.clear();
            for (const Vertex u : graph.neighbors(order_[i])) bag.push_back(rank[u]);
            for (const Vertex child : children_[i])
                bag.insert(bag.end(), separators_[child].begin(), separators_[child].end());
            std::erase_if(bag, [&](Vertex other) { return other <= i; });
            std::ranges::sort(bag);
            bag.erase(std::unique(bag.begin(), bag.end()), bag.end());
            width = std::max(width, bag.size());
            if (width > max_separator) return;
            separators_.entries.insert(separators_.entries.end(), bag.begin(), bag.end());
            separators_.end_row();
            if (!bag.empty()) children_[bag[0]].push_back(i);
            total += estimate_states(i, random) * (children_[i].size() > 1 ? 3 : 1);
            // The products of the small children repeat, and are then shared.
            std::ranges::stable_sort(children_[i], {},
                                     [&](Vertex child) { return separators_[child].size(); });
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

    /// Combines all independent sets in an algebra, which has a type Value, of which Value{} stands
    /// for the empty set, and these:
    ///   product(a, b): the unions of a set of each;
    ///   choice(rank, state, without, with): the sets `without` that vertex, and it added to
    ///   `with`; expect(count): throws if a table may not have so many entries.
    template <class Algebra>
    auto fold(Algebra& algebra, Budget& budget) const {
        using Value = typename Algebra::Value;
        std::vector<std::vector<Value>> values(order_.size());
        std::vector<std::vector<State>> states(order_.size());
        for (Vertex i = 0; i < order_.size(); ++i) {
            states[i] = list_states(i, algebra, budget);
            const State neighbors = neighbors_among(i, separators_[i]);
            // For each state, the products over the children without and with the vertex.
            std::vector<std::array<Value, 2>> products(states[i].size());
            for (const Vertex child : children_[i]) {
                const Projection project(separators_[i], separators_[child]);
                std::size_t place = 0;
                for (std::size_t s = 0; s < states[i].size(); ++s) {
                    budget.spend_or_throw(work_per_entry);
                    // The state with the parent chosen, if it is allowed, is the one after this.
                    place = locate(project(states[i][s]), states[child], place);
                    const int options = (states[i][s] & neighbors) == 0 ? 2 : 1;
                    for (int chosen = 0; chosen < options; ++chosen) {
                        products[s][chosen] =
                            algebra.product(products[s][chosen], values[child][place + chosen]);
                    }
                }
                release(states[child]);
                release(values[child]);
            }
            values[i].reserve(states[i].size());
            for (std::size_t s = 0; s < states[i].size(); ++s) {
                const auto [without, with] = products[s];
                const bool blocked = (states[i][s] & neighbors) != 0;
                values[i].push_back(blocked ? without
                                            : algebra.choice(i, states[i][s], without, with));
            }
        }
        // In a graph of several components, each has a root.
        Value all{};
        for (Vertex i = 0; i < order_.size(); ++i) {
            if (separators_[i].empty()) all = algebra.product(all, values[i][0]);
        }
        return all;
    }

    static constexpr std::uint64_t work_per_entry = 12;

  private:
    [[nodiscard]] State neighbors_among(Vertex i, std::span<const Vertex> others) const {
        State mask = 0;
        for (std::size_t j = 0; j < others.size(); ++j) {
            mask |= State{graph_->adjacent(order_[i], order_[others[j]])} << j;
        }
        return mask;
    }

    /// Maps a state to the child's state in which the parent, its bit 0, is not chosen.
    class Projection {
      public:
        Projection(std::span<const Vertex> separator, std::span<const Vertex> child) {
            for (std::size_t j = 0, place = 1; j < separator.size(); ++j) {
                if (j % 8 == 0) bytes_.push_back({0});
                const State bit =
                    place < child.size() && child[place] == separator[j] ? State{1} << place++ : 0;
                for (std::size_t i = 0, count = bytes_.back().size(); i < count; ++i)
                    bytes_.back().push_back(bytes_.back()[i] | bit);
            }
        }

        State operator()(State state) const {
            State result = 0;
            for (const auto& table : bytes_)
                result |= table[std::exchange(state, state >> 8) & 0xff];
            return result;
        }

      private:
        std::vector<std::vector<State>> bytes_;
    };

    /// The place of a state, which is often just after the last one looked up.
    static std::size_t locate(State state, const std::vector<State>& states, std::size_t last) {
        for (std::size_t place = last; place < std::min(last + 3, states.size()); ++place) {
            if (states[place] == state) return place;
        }
        return std::ranges::lower_bound(states, state) - states.begin();
    }

    /// The independent subsets of a separator, in increasing order.
    template <class Algebra>
    std::vector<State> list_states(Vertex i, const Algebra& algebra, Budget& budget) const {
        const auto separator = separators_[i];
        std::vector<State> states{0};
        for (std::size_t j = 0; j < separator.size(); ++j) {
            budget.spend_or_throw(10 * j + states.size());
            const State neighbors = neighbors_among(separator[j], separator.first(j));
            for (std::size_t s = 0, count = states.size(); s < count; ++s) {
                if ((states[s] & neighbors) == 0) states.push_back(states[s] | State{1} << j);
            }
            algebra.expect(static_cast<double>(states.size()));
        }
        return states;
    }

    /// Knuth's estimate of the length of list_states, from a few random subsets.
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
                state |= ((coins >>= 1) & 1) << j;
            }
        }
        double total = 0;
        for (const auto& [state, weight] : probes) total += weight;
        return total;
    }

    const Graph* graph_ = nullptr;
    Vertices order_;
    Rows separators_;
    std::vector<Vertices> children_;
};

/// The best tree among the orders that take nearly linear time.
inline EliminationTree best_simple_tree(const Graph& graph, Budget& budget) {
    constexpr std::size_t narrow_enough = 3;
    EliminationTree best(graph, min_degree_order(graph, budget), budget);
    if (best.width <= narrow_enough && best.usable()) return best;
    for (const Vertices& order : {all_vertices(graph), sweep_order(graph)})
        best.improve({graph, order, budget});
    return best;
}

}  // namespace pyrandis::detail
