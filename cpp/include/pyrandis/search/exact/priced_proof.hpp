// Searching the vertices that the dual bound has not ruled out. What that proves holds for all.
#pragma once

#include "pyrandis/search/step.hpp"

namespace pyrandis {

template <class Weight>
class PricedProof : public Step<Weight> {
  public:
    explicit PricedProof(State<Weight>& state) : Step<Weight>("priced-proof", state) {}

    [[nodiscard]] double claim() const override {
        constexpr double small_enough = 0.6;  // More are hardly easier than all.
        if (!state.search_part || !state.dual.certified()) return 0;
        return static_cast<double>(possible().size()) <= small_enough * state.graph.n() ? 1 : 0;
    }

    /// It starts afresh, and so needs more than it had if no fewer vertices are possible.
    [[nodiscard]] double least_work() const override {
        return std::max(state.passes(40), possible().size() < last_size_ ? 0 : 2 * last_work_);
    }

    [[nodiscard]] double work_to_finish() const override {
        constexpr double attempts = 10;  // More gives up sooner.
        return attempts * least_work();
    }

    void run(const Turn& turn) override {
        constexpr double shrunk = 0.9;
        last_size_ = static_cast<std::size_t>(shrunk * static_cast<double>(possible().size()));
        last_work_ = turn.budget.work_left();
        std::vector<Weight> weights(state.graph.n());
        for (const Vertex v : possible()) weights[v] = state.instance.weight(v);
        // The best set stays too, as it prunes the proof.
        for (const Vertex v : state.best.vertices) weights[v] = state.instance.weight(v);
        const Instance<Weight> part{state.graph, weights};
        auto found = Bracket<Weight>::of(part, state.best.vertices);
        found.floor = state.best.floor;
        state.search_part(part, found, turn.with(turn.report.inside(Weight{0})));
        state.improve(found.vertices, turn);
        state.best.bound(std::max(found.upper_bound, state.best.bar()));
    }

  private:
    using Step<Weight>::state;

    [[nodiscard]] Vertices possible() const {
        return vertices_where(state.graph.n(),
                              [&](Vertex v) { return !state.dual.rules_out(v, state.best.bar()); });
    }

    std::size_t last_size_ = 0;
    double last_work_ = 0;
};

}  // namespace pyrandis
