// A region: the vertices nearest to one, which are solved exactly with the rest of the set held.
// On meshes, maps and schedules an optimum of a region of hundreds of vertices is quick to prove,
// and lies beyond any local move.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/heuristics/neighborhood_search.hpp"

namespace pyrandis {
namespace detail {

/// A set whose regions are replaced one after another.
template <class Weight>
class Regions {
  public:
    Regions(const Instance<Weight>& instance, const Vertices& start)
        : instance_(instance),
          graph_(instance.graph),
          chosen_(membership(graph_.n(), start)),
          blockers_(graph_.n()) {
        for (const Vertex v : start) block(v, +1);
    }

    /// Goes on until the regions have had as many vertices as the graph.
    Vertices sweep(Reach& reach, const Turn& turn) {
        for (std::size_t seen = 0; seen < graph_.n() && !turn.budget.exhausted();
             seen += region_.size()) {
            free_region(turn.random.below(graph_.n()), reach.size, turn.budget);
            const double most = 2 + 2 * static_cast<double>(held_.size());
            const auto attempt = [&](const Turn& own) { return refill(own); };
            reach.adapt(turn.lend(turn.budget.slice(reach.patience), attempt), 2, most);
        }
        return members(chosen_);
    }

  private:
    void block(Vertex v, int change) {
        for (const Vertex u : graph_.neighbors(v)) blockers_[u] += change;
    }

    /// Takes out the members nearest to the center, and lists the vertices that this frees.
    void free_region(Vertex center, double size, Budget& budget) {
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
    }

    /// Puts back the best set found in the region, and returns whether it is proved best. An equal
    /// set replaces the old one, so that the search drifts along plateaus.
    bool refill(const Turn& turn) {
        const Weight old_value = instance_.total(held_);
        for (const Vertex v : held_) chosen_[v] = 0;
        unless_cut_short([&] {
            const Part<Weight> part(splitter_.subgraph(graph_.rows(), region_, turn.budget),
                                    instance_.weights);
            auto found = Bracket<Weight>::of(part.instance(), {});
            prove_alone(part.instance(), found, old_value - 1, turn.budget);
            if (found.value >= old_value) held_ = part.to_original(std::move(found.vertices));
        });
        for (const Vertex v : held_) {
            chosen_[v] = 1;
            block(v, +1);
        }
        return !turn.budget.exhausted();
    }

    const Instance<Weight>& instance_;
    const Graph& graph_;
    Membership chosen_;
    Vertices blockers_;
    Vertices held_;    ///< The members in the region.
    Vertices region_;  ///< Those, and the vertices that only they block.
    Vertices queue_;
    Marks seen_{graph_.n()};
    Splitter splitter_;
};

}  // namespace detail

/// Its reach is a number of members, and settles where about four in five proofs finish.
template <class Weight>
class RegionSearch : public NeighborhoodSearch<Weight> {
  public:
    explicit RegionSearch(State<Weight>& state)
        : NeighborhoodSearch<Weight>("regions", state, {8, 1.04, 0.85}) {}

    [[nodiscard]] double claim() const override {
        if (state.short_cycles && !state.looks_random()) return 1;
        return state.instance.unit() ? 0 : 0.05;
    }

  private:
    using NeighborhoodSearch<Weight>::state;

    /// The patience starts low, for quick gains, and grows whenever a whole sweep yields nothing.
    Vertices search(std::span<const Vertices> sets, unsigned own, Reach& reach,
                    const Turn& turn) override {
        turn.budget.spend(state.passes(1));
        Vertices found = detail::Regions(state.instance, sets[own]).sweep(reach, turn);
        const bool fruitless = state.instance.total(found) == state.instance.total(sets[own]);
        if (fruitless && !turn.budget.exhausted()) reach.patience *= 2;
        return found;
    }
};

}  // namespace pyrandis
