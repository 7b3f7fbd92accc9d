// Searching the vertices that the dual bound has not ruled out. What that proves holds for all.
#pragma once

#include "pyrandis/search/step.hpp"

namespace pyrandis {

template <class Weight>
class CoreProof : public Step<Weight> {
  public:
    explicit CoreProof(State<Weight>& state) : Step<Weight>("core-proof", state) {}

    [[nodiscard]] double claim() const override {
        constexpr double small_enough = 0.6;  // A larger core is hardly easier than the graph.
        if (!state.search_part || !state.dual.certified()) return 0;
        return static_cast<double>(core().size()) <= small_enough * state.graph.n() ? 8 : 0;
    }

    void run(const Turn& turn) override {
        const Bracket<Weight> found = state.search_among(core(), state.best.vertices, turn);
        state.improve(found.vertices, turn);
        state.best.bound(std::max(state.best.value, found.upper_bound));
    }

  private:
    using Step<Weight>::state;

    [[nodiscard]] Vertices core() const {
        return vertices_where(state.graph.n(),
                              [&](Vertex v) { return !state.dual.rules_out(v, state.best.value); });
    }
};

}  // namespace pyrandis
