// Branch and bound on a bit matrix, for graphs too small or too dense for reductions to pay.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/search/bounds/unit_cover.hpp"
#include "pyrandis/search/bounds/weighted_cover.hpp"
#include "pyrandis/search/exact/lane_search.hpp"
#include "pyrandis/search/exact/sharing.hpp"

namespace pyrandis::detail {

/// The search recurses once for each vertex chosen, so it is given only graphs whose independence
/// number is known to be at most this.
inline constexpr unsigned max_bit_search_depth = 160;

/// A bit matrix with its weights, and the bound that suits them.
template <class Set, class Weight>
struct BitInstance {
    BitGraph<Set> graph;
    std::vector<Weight> weights{};  ///< None if all are 1.
    CliqueCover<Set> unit_cover{};
    WeightedCover<Set, Weight> weighted_cover{};

    /// Takes each weight from its place in `all`, by the vertex's name.
    void weigh(std::span<const Weight> all) {
        weights.resize(all.empty() ? 0 : graph.names.size());
        for (std::size_t v = 0; v < weights.size(); ++v) weights[v] = all[graph.names[v]];
    }

    /// Vertices to branch on: every independent set of candidates above `limit` has one.
    Set branching_set(const Set& candidates, Weight limit) {
        if (limit <= 0) return candidates;
        if constexpr (std::is_integral_v<Weight>) {
            if (weights.empty())
                return unit_cover.branching_set(graph.adjacency, candidates,
                                                static_cast<unsigned>(limit));
        }
        return weighted_cover.branching_set(graph.adjacency, weights, candidates, limit);
    }

    /// Whether the search may have it.
    bool shallow() {
        return graph.names.size() <= max_bit_search_depth ||
               !unit_cover.branching_set(graph.adjacency, graph.all(), max_bit_search_depth).any();
    }

    std::uint64_t take_work() {
        return std::exchange(unit_cover.work, 0) + std::exchange(weighted_cover.work, 0);
    }
};

/// What the searches on ever narrower matrices have in common.
template <class Weight>
struct Descent {
    std::span<const Weight> weights;  ///< By name.
    double typical_weight;
    Budget& budget;
    Vertices chosen{};
};

template <class Set, class Weight>
class BitSearch {
  public:
    /// Searches among the candidates of a wider graph, with a set of this value already chosen.
    template <class Wider>
    static void run(const BitGraph<Wider>& wider, const Wider& candidates, Weight value,
                    Goal<Weight>& goal, double fraction, Descent<Weight>& descent) {
        BitSearch search(wider.template induced<Set>(candidates).reordered(descent.weights),
                         descent);
        descent.budget.spend((descent.weights.empty() ? 1 : 2) * wider.names.size() *
                             candidates.size());
        search.search(search.bits_.graph.all(), value, goal, fraction, false);
    }

  private:
    /// A subtree with this product of width and depth repays a fresh order and narrower bitsets.
    static constexpr double worth_reordering = 400;

    BitSearch(BitGraph<Set> graph, Descent<Weight>& descent)
        : bits_{std::move(graph)}, descent_(descent), budget_(descent.budget) {
        bits_.weigh(descent.weights);
    }

    void search(Set candidates, Weight value, Goal<Weight>& goal, double fraction,
                bool may_reorder) {
        if (goal.is_grain(fraction)) {
            return goal.claim(fraction, budget_, [&](Goal<Weight>& own) {
                search(candidates, value, own, fraction, may_reorder);
            });
        }
        if (value > goal.value) goal.record(descent_.chosen, value, budget_);
        const Weight limit = std::max<Weight>(goal.floor - value, 0);
        Set branching = bits_.branching_set(candidates, limit);
        if (!budget_.spend(bits_.take_work()) || !branching.any()) return;

        const double depth = static_cast<double>(limit) / descent_.typical_weight;
        // The weighted cover keeps two sets for each of many cliques, so wide ones cost it dearly.
        const bool too_wide = !bits_.weights.empty() && Set::capacity == max_bitset_capacity &&
                              4 * candidates.size() <= Set::capacity;
        if (may_reorder && (too_wide || branching.size() * depth >= worth_reordering)) {
            return with_bitset<std::is_integral_v<Weight>>(
                candidates.size(), [&]<class Narrow>(Narrow) {
                    if constexpr (Narrow::capacity <= Set::capacity)
                        BitSearch<Narrow, Weight>::run(bits_.graph, candidates, value, goal,
                                                       fraction, descent_);
                });
        }
        if constexpr (std::is_integral_v<Weight>) {
            if (bits_.weights.empty() && goal.walker == nullptr &&
                LaneSearch::refutes(bits_.graph, candidates, branching, limit, budget_))
                return;
        }
        const double with_vertex = fraction_with_vertex(depth + 1, candidates.size());
        const double whole = fraction;
        for (; branching.any(); fraction *= 1 - with_vertex) {
            const unsigned v = branching.last();
            branching.erase(v);
            candidates.erase(v);
            descent_.chosen.push_back(bits_.graph.names[v]);
            search(candidates - bits_.graph.adjacency[v],
                   value + (bits_.weights.empty() ? Weight{1} : bits_.weights[v]), goal,
                   fraction * with_vertex, true);
            descent_.chosen.pop_back();
            if (budget_.exhausted()) return goal.abandon(whole - fraction, budget_);
        }
    }

    BitInstance<Set, Weight> bits_;
    Descent<Weight>& descent_;
    Budget& budget_;
};

}  // namespace pyrandis::detail
