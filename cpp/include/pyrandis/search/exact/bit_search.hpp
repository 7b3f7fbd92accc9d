// Branch and bound on a bit matrix, for graphs too small or too dense for reductions to pay.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/core/cover.hpp"
#include "pyrandis/search/exact/sharing.hpp"

namespace pyrandis::detail {

/// The search recurses once for each vertex chosen, so it is given only graphs whose independence
/// number is known to be at most this.
inline constexpr unsigned max_bit_search_depth = 160;

template <class Set>
class BitSearch {
  public:
    /// Searches among the candidates of a wider graph, with `chosen` already in the set.
    template <class Wide>
    static void run(const BitGraph<Wide>& wide, const Wide& candidates, Vertices& chosen,
                    Goal& goal, double part, Budget& budget) {
        BitSearch search(wide.template reordered<Set>(candidates), chosen, budget);
        budget.spend(2 * wide.names.size() * candidates.size());
        search.search(search.graph_.all(), goal, part, false);
    }

  private:
    BitSearch(BitGraph<Set> graph, Vertices& chosen, Budget& budget)
        : graph_(std::move(graph)), chosen_(chosen), budget_(budget) {}

    void search(Set candidates, Goal& goal, double part, bool may_reorder) {
        if (goal.is_grain(part)) {
            auto found = goal.claim(part, budget_,
                                    [&](Goal& own) { search(candidates, own, part, may_reorder); });
            if (found && goal.improved_by(std::ssize(*found))) goal.record(std::move(*found));
            return;
        }
        if (goal.improved_by(std::ssize(chosen_))) goal.record(chosen_);
        const auto limit =
            static_cast<unsigned>(std::max<std::int64_t>(goal.floor - std::ssize(chosen_), 0));
        Set branching = cover_.branching_set(graph_.adjacency, candidates, limit);
        if (!budget_.spend(std::exchange(cover_.work, 0)) || !branching.any()) return;

        // A wide and deep subtree repays a fresh order and narrower bitsets.
        if (may_reorder && branching.size() * limit >= 400) {
            return with_bitset(candidates.size(), [&]<class Narrow>(Narrow) {
                if constexpr (Narrow::capacity <= Set::capacity) {
                    BitSearch<Narrow>::run(graph_, candidates, chosen_, goal, part, budget_);
                }
            });
        }
        const double with_vertex =
            goal.walker != nullptr ? part_with_vertex(limit + 1, candidates.size()) : 0;
        for (; branching.any() && !budget_.exhausted(); part *= 1 - with_vertex) {
            const unsigned v = branching.last();
            branching.erase(v);
            candidates.erase(v);
            chosen_.push_back(graph_.names[v]);
            search(candidates - graph_.adjacency[v], goal, part * with_vertex, true);
            chosen_.pop_back();
        }
    }

    BitGraph<Set> graph_;
    CliqueCover<Set> cover_;
    Vertices& chosen_;
    Budget& budget_;
};

}  // namespace pyrandis::detail
