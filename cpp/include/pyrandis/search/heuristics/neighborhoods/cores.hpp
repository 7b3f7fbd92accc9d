// A core: the vertices to which the dual bound gives the least reduced cost. On graphs of many
// cliques a core that holds a better set often falls to the reductions.
#pragma once

#include "pyrandis/search/heuristics/neighborhood_search.hpp"

namespace pyrandis {

/// Its reach is a part of the vertices outside the set.
template <class Weight>
class CoreSearch : public NeighborhoodSearch<Weight> {
  public:
    explicit CoreSearch(State<Weight>& state)
        : NeighborhoodSearch<Weight>("cores", state, {0.4, 1.03, 0.95}) {}

    [[nodiscard]] double claim() const override {
        constexpr double sparse_degree = 40;
        const bool suits = !state.instance.unit() || state.graph.mean_degree() < sparse_degree;
        return suits && state.search_part && state.dual.certified() && state.gap() < hopeless_gap;
    }

    [[nodiscard]] double least_work() const override { return state.passes(2000); }

  private:
    using NeighborhoodSearch<Weight>::state;

    Vertices search(std::span<const Vertices> sets, unsigned own, Reach& reach,
                    const Turn& turn) override {
        constexpr double noise = 0.1;  // Of a weight. More varies the cores, and weakens them.
        const Vertex n = state.graph.n();
        turn.budget.spend_or_throw(100 * std::uint64_t{n});
        std::vector<double> doubts(n);
        for (Vertex v = 0; v < n; ++v)
            doubts[v] = state.dual.reduced_cost(v) / static_cast<double>(state.instance.weight(v)) +
                        noise * (turn.random.uniform() - state.dual.presence(v) / 2);
        for (const Vertex v : sets[own]) doubts[v] = -Budget::unlimited;
        Vertices kept = all_vertices(state.graph);
        std::ranges::stable_sort(kept, {}, [&](Vertex v) { return doubts[v]; });
        const auto outside = static_cast<double>(n - sets[own].size());
        kept.resize(sets[own].size() + static_cast<std::size_t>(reach.size * outside));
        const Bracket<Weight> found =
            turn.lend(turn.budget.slice(this->round_work),
                      [&](const Turn& round) { return state.search_among(kept, {}, round); });
        reach.adapt(found.optimal(), 0, 1);
        return repair(state.graph, found.vertices);
    }
};

}  // namespace pyrandis
