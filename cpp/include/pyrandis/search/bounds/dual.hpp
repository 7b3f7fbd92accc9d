// The step that cools the dual of the clique relaxation, and rounds it to a set.
#pragma once

#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {

template <class Weight>
class Dual : public Step<Weight> {
  public:
    explicit Dual(State<Weight>& state) : Step<Weight>("dual", state) {}

    /// A random graph without weights has no use for it, and one with weights little.
    [[nodiscard]] double claim() const override {
        if (!closing_ || (state.instance.unit() && !state.short_cycles)) return 0;
        if (state.instance.groups_of != nullptr && !state.dual.certified()) return 20;
        return state.looks_random() ? 0.05 : 2;
    }

    /// Until there is a bound, a hurried one will do.
    [[nodiscard]] double least_work() const override {
        constexpr double work_per_pass = 100;  // Over all its rounds, for a vertex or edge.
        const double hurried = state.work * (state.looks_random() ? 0.02 : 0.08);
        return std::min(state.passes(passes_ * work_per_pass),
                        state.dual.certified() ? Budget::unlimited : hurried);
    }

    [[nodiscard]] double work_to_finish() const override {
        constexpr double close_gap = 0.03;
        constexpr double runs = 5;
        return state.dual.certified() && state.gap() < close_gap ? runs * least_work()
                                                                 : Budget::unlimited;
    }

    void run(const Turn& turn) override {
        // More goes on with a dual that has little left to give.
        constexpr double enough_progress = 0.97;
        constexpr double more_passes = 5;
        const double before = state.gap();
        const bool unhurried =
            state.dual.run(state.best, passes_, Pace::within_budget, turn.budget);
        if (!state.dual.certified()) return;
        closing_ = state.gap() < (unhurried ? std::min(hopeless_gap, enough_progress * before)
                                            : 1.5 * hopeless_gap);
        if (!state.best.settled() && state.gap() < hopeless_gap)
            state.improve(repair(state.graph, state.dual.dive(passes_, turn.budget)), turn);
        if (unhurried) passes_ *= more_passes;
    }

  private:
    using Step<Weight>::state;

    double passes_ = 10;
    bool closing_ = true;
};

}  // namespace pyrandis
