// A vertex with many neighbours in a good set is unlikely to be in a better one. Without such
// vertices the reductions solve what is left, often most of a sparse graph, and so find long
// chains of exchanges that no local move does.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/search/heuristics/neighborhood_search.hpp"
#include "pyrandis/search/heuristics/neighborhoods/peeling.hpp"
#include "pyrandis/search/reduce/reducer.hpp"

namespace pyrandis {
namespace detail {

/// For each vertex, how readily it is left out: its neighbours in the set, and some noise.
using Doubts = std::vector<std::uint8_t>;
inline constexpr unsigned doubt_per_neighbor = 8;

/// The members of sets[own] get 0 and those of the other sets 1, so that a subgraph holds them all
/// and its solution gathers what each thread has gained. The noise is up to so many neighbours.
inline Doubts doubts_about(const Graph& graph, std::span<const Vertices> sets, unsigned own,
                           unsigned noise, Random& random, Budget& budget) {
    Doubts doubts(graph.n());
    std::uint64_t bits = 0;
    for (Vertex v = 0; v < graph.n(); ++v, bits >>= 8) {
        if (v % 8 == 0) bits = random.word();
        doubts[v] = static_cast<std::uint8_t>(2 + (bits & 255) * noise * doubt_per_neighbor / 256);
    }
    std::uint8_t* const data = doubts.data();
    for (const Vertex v : sets[own]) {
        budget.spend_or_throw(20 + 2 * std::uint64_t{graph.degree(v)});
        for (const Vertex u : graph.neighbors(v))
            data[u] = std::min(data[u] + doubt_per_neighbor, 255U);
    }
    for (const Vertices& set : sets) {
        for (const Vertex v : set) data[v] = 1;
    }
    for (const Vertex v : sets[own]) data[v] = 0;
    return doubts;
}

/// Peels the subgraph in order of doubt.
inline Vertices peel_around(const Graph& graph, const Doubts& doubts, Budget& budget) {
    // Vertices of more doubt than this would nearly all be deleted, and are cheaper left out.
    constexpr unsigned cut = 6 * doubt_per_neighbor;
    const Subgraph part = subgraph_where(graph, [&](Vertex v) { return doubts[v] <= cut; }, budget);
    const Rows order = group(cut + 1, [&](auto put) {
        for (Vertex v = 0; v < part.graph.n(); ++v) put(cut - doubts[part.original[v]], v);
    });
    return part.to_original(Peeler(part.graph).run(order.entries, budget));
}

/// Nothing, unless the reductions solve the subgraph.
inline Vertices reduce_around(const Graph& graph, const Doubts& doubts, double cut,
                              Budget& budget) {
    const Subgraph part = subgraph_where(graph, [&](Vertex v) { return doubts[v] <= cut; }, budget);
    Residual residual(Instance<>{part.graph});
    Reducer(residual).reduce_all(budget, [] { return true; });
    budget.spend_or_throw(10 * (part.graph.n() + part.graph.m()));
    return residual.n() > 0 ? Vertices{}
                            : part.to_original(residual.lifting.lift(part.graph.n(), {}));
}

}  // namespace detail

/// For random graphs. It gains less the denser they are, and needs some rounds to repay its share.
class PeelingSearch : public NeighborhoodSearch<> {
  public:
    explicit PeelingSearch(State<>& state) : NeighborhoodSearch("peeling", state, {}) {}

    [[nodiscard]] double claim() const override {
        const double share = std::min(0.4, 3 / state.graph.mean_degree());
        const bool repaid = share * state.work > state.passes(300);
        return state.instance.unit() && repaid ? share / (1 - share) : 0;
    }

  private:
    Vertices search(std::span<const Vertices> sets, unsigned own, Reach&,
                    const Turn& turn) override {
        // More varies the subgraphs, and keeps fewer likely vertices.
        constexpr unsigned noise = 2;
        const auto doubts =
            detail::doubts_about(state.graph, sets, own, noise, turn.random, turn.budget);
        return detail::peel_around(state.graph, doubts, turn.budget);
    }
};

/// For structured graphs, which need all the reductions. Its reach is a doubt, and settles where
/// three subgraphs in four are solved. Bolder ones gain more, less often.
class ReducingSearch : public NeighborhoodSearch<> {
  public:
    explicit ReducingSearch(State<>& state)
        : NeighborhoodSearch("reducing", state, {4 * detail::doubt_per_neighbor, 1.015, 0.955}) {}

    [[nodiscard]] double claim() const override {
        constexpr double reducible_degree = 20;
        const bool sparse = state.graph.mean_degree() < reducible_degree;
        return state.instance.unit() && !state.looks_random() && sparse ? 1 : 0;
    }

    [[nodiscard]] double least_work() const override { return state.passes(300); }

  private:
    Vertices search(std::span<const Vertices> sets, unsigned own, Reach& reach,
                    const Turn& turn) override {
        constexpr unsigned noise = 6;
        const auto doubts =
            detail::doubts_about(state.graph, sets, own, noise, turn.random, turn.budget);
        Vertices found = detail::reduce_around(state.graph, doubts, reach.size, turn.budget);
        reach.adapt(!found.empty(), 10, 255);
        return found;
    }
};

}  // namespace pyrandis
