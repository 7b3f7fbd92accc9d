// Improving a set by solving one region after another exactly, with the rest of the set held.
// On meshes, maps and schedules an optimum of a region of hundreds of vertices is quick to prove,
// and lies beyond any local move.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"

namespace pyrandis {
namespace detail {

template <class Weight>
class RegionSearch {
  public:
    RegionSearch(const Instance<Weight>& instance, const Bracket<Weight>& start)
        : instance_(instance),
          graph_(instance.graph),
          chosen_(membership(graph_.n(), start.vertices)),
          blockers_(graph_.n()),
          value_(start.value) {
        for (const Vertex v : start.vertices) block(v, +1);
    }

    Vertices run(Weight upper_bound, Random& random, Budget& budget) {
        // The regions settle at the size that about four in five proofs finish within `patience`.
        // That starts low, for quick gains, and grows whenever the whole graph yields nothing.
        constexpr double first_patience = 1e5;
        constexpr double after_success = 1.04;
        constexpr double after_failure = 0.85;
        double patience = first_patience;
        double size = 8;
        double fruitless = 0;
        while (value_ < upper_bound && !budget.exhausted()) {
            const Weight before = value_;
            const std::size_t freed = free_region(random.below(graph_.n()), size, budget);
            const bool proved =
                budget.lend(budget.slice(patience), [&](Budget& share) { return refill(share); });
            size = std::clamp<double>(size * (proved ? after_success : after_failure), 2,
                                      2 + 2 * freed);
            fruitless = value_ > before ? 0 : fruitless + static_cast<double>(region_.size());
            if (value_ > before) budget.report(value_);
            if (fruitless > graph_.n()) std::tie(patience, fruitless) = std::pair(2 * patience, 0);
        }
        return members(chosen_);
    }

  private:
    void block(Vertex v, int change) {
        for (const Vertex u : graph_.neighbors(v)) blockers_[u] += change;
    }

    /// Takes out the members nearest to the center, and lists the vertices that this frees.
    std::size_t free_region(Vertex center, double size, Budget& budget) {
        held_.clear();
        seen_.clear();
        seen_.insert(center);
        queue_.assign(1, center);
        for (std::size_t next = 0; next < queue_.size() && static_cast<double>(held_.size()) < size;
             ++next) {
            const Vertex v = queue_[next];
            if (chosen_[v] != 0) held_.push_back(v);
            budget.spend(10 + 3 * std::uint64_t{graph_.degree(v)});
            for (const Vertex u : graph_.neighbors(v)) {
                if (!seen_.contains(u)) queue_.push_back(u);
                seen_.insert(u);
            }
        }
        for (const Vertex v : held_) block(v, -1);
        region_ = held_;
        for (const Vertex v : queue_) {
            if (blockers_[v] == 0 && chosen_[v] == 0) region_.push_back(v);
        }
        std::ranges::sort(region_);
        return held_.size();
    }

    /// Puts back the best set found in the region, and returns whether it is proved best. An equal
    /// set replaces the old one, so that the search drifts along plateaus.
    bool refill(Budget& budget) {
        const Weight old_value = instance_.total(held_);
        bool proved = false;
        for (const Vertex v : held_) chosen_[v] = 0;
        try {
            const Part<Weight> part(splitter_.subgraph(graph_.rows(), region_, budget),
                                    instance_.weights);
            auto found = Bracket<Weight>::of(part.instance(), {});
            prove_alone(part.instance(), found, old_value - 1, budget);
            if (found.value >= old_value) held_ = part.to_original(std::move(found.vertices));
            proved = !budget.exhausted();
        } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the old set goes back.
        }
        value_ += instance_.total(held_) - old_value;
        for (const Vertex v : held_) {
            chosen_[v] = 1;
            block(v, +1);
        }
        return proved;
    }

    const Instance<Weight>& instance_;
    const Graph& graph_;
    Membership chosen_;
    Vertices blockers_;
    Weight value_;
    Vertices held_;    ///< The members in the region.
    Vertices region_;  ///< Those, and the vertices that only they block.
    Vertices queue_;
    Marks seen_{graph_.n()};
    Splitter splitter_;
};

}  // namespace detail

/// As `local_search`, for any weights.
template <class Weight>
Vertices region_search(const Instance<Weight>& instance, const Bracket<Weight>& start,
                       unsigned threads, Random& random, Budget& budget) {
    return best_of(instance, threads, random, budget, [&](Random& stream, Budget& share) {
        return repair(instance.graph,
                      detail::RegionSearch(instance, start).run(start.upper_bound, stream, share));
    });
}

}  // namespace pyrandis
