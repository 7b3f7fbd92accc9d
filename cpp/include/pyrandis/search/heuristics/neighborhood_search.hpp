// Improving a set by solving, again and again, a part of the graph around it. The ways to choose
// and solve the part are in neighborhoods/.
#pragma once

#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {

/// The size of a part, which settles where its solver begins to fail.
struct Reach {
    double size;
    double after_success;
    double after_failure;
    double patience = 1e5;  ///< The work for one part, where a way needs such a limit.

    void adapt(bool solved, double least, double most) {
        size = std::clamp(size * (solved ? after_success : after_failure), least, most);
    }
};

template <class Weight = std::int64_t>
class NeighborhoodSearch : public Step<Weight> {
  public:
    NeighborhoodSearch(std::string_view name, State<Weight>& state, Reach first)
        : Step<Weight>(name, state), first_(first) {}

    /// In each round each thread replaces its set by one that is at least as heavy, and so drifts
    /// along plateaus.
    void run(const Turn& turn) override {
        reaches_.resize(turn.threads, first_);
        std::vector<Vertices> sets(turn.threads, state.best.vertices);
        while (!state.best.settled() && !turn.budget.exhausted()) {
            std::vector<Vertices> found(turn.threads);
            turn.on_each_thread([&](unsigned index, const Turn& own) {
                found[index] = search(sets, index, reaches_[index], own);
            });
            for (unsigned index = 0; index < turn.threads; ++index) {
                const Weight value = state.instance.total(found[index]);
                if (value < state.instance.total(sets[index])) continue;
                sets[index] = std::move(found[index]);
                if (value < state.best.value) continue;
                state.best.vertices = sets[index];
                state.best.value = value;
            }
            turn.reach(state.best.value);
        }
        // Some vertices may have become free.
        state.improve(repair(state.graph, state.best.vertices), turn);
    }

  protected:
    using Step<Weight>::state;

    /// A set in a part around sets[own]. The other threads' sets may widen the part.
    virtual Vertices search(std::span<const Vertices> sets, unsigned own, Reach& reach,
                            const Turn& turn) = 0;

  private:
    Reach first_;
    std::vector<Reach> reaches_;
};

}  // namespace pyrandis
