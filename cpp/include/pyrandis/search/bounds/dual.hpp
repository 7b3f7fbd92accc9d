// The step that cools the dual of the clique relaxation, and rounds it to a set.
#pragma once

#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {

template <class Weight>
class Dual : public Step<Weight> {
  public:
    explicit Dual(State<Weight>& state) : Step<Weight>("dual", state) {}

    /// A random graph without weights has no use for it.
    [[nodiscard]] double claim() const override {
        if (!closing_ || (state.instance.unit() && !state.short_cycles)) return 0;
        return state.short_cycles ? 8 : 1;
    }

    /// Until there is a bound, a hurried one will do.
    [[nodiscard]] double least_work() const override {
        constexpr double work_per_pass = 200;  // Over all its rounds, for a vertex or edge.
        return state.passes(passes_ * work_per_pass) / (state.dual.certified() ? 1 : 4);
    }

    void run(const Turn& turn) override {
        // More goes on with a dual that has little left to give.
        constexpr double enough_progress = 0.97;
        constexpr double more_passes = 5;
        const double before = state.gap();
        const bool unhurried =
            state.dual.run(state.best, passes_, Pace::within_budget, turn.budget);
        if (!state.dual.certified()) return;
        Vertices order = all_vertices(state.graph);
        std::ranges::stable_sort(order, std::greater{},
                                 [&](Vertex v) { return state.dual.presence(v); });
        state.improve(repair(state.graph, order), turn);
        if (!unhurried) return;
        closing_ = state.gap() < std::min(hopeless_gap, enough_progress * before);
        passes_ *= more_passes;
    }

  private:
    using Step<Weight>::state;

    double passes_ = 10;
    bool closing_ = true;
};

}  // namespace pyrandis
