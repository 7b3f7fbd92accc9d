// Improving a set by solving, again and again, a large subgraph that contains it.
//
// A vertex with many neighbours in a good set is unlikely to be in a better one. Without such
// vertices the reductions solve what is left, often most of a sparse graph, and so find long
// chains of exchanges that no local move does.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/heuristics/peeling.hpp"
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

/// In each round, each thread replaces its set by solve(thread, doubts, budget) if that is as
/// large.
template <class Solve>
Vertices improve_in_rounds(const Graph& graph, const Bracket<>& start, unsigned noise,
                           unsigned threads, Random& random, Budget& budget, Solve solve) {
    std::vector<Vertices> sets(threads, start.vertices);
    Bracket<> best = start;
    while (!best.optimal() && !budget.exhausted()) {
        const std::uint64_t seed = random.word();
        std::vector<Vertices> found(threads);
        side_by_side(threads, budget, [&](unsigned index, Budget& share) {
            Random stream(seed, Purpose::fork, index);
            try {
                found[index] =
                    solve(index, doubts_about(graph, sets, index, noise, stream, share), share);
            } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it keeps its set.
            }
        });
        for (unsigned index = 0; index < threads; ++index) {
            if (found[index].size() >= sets[index].size()) sets[index] = std::move(found[index]);
            if (std::ssize(sets[index]) >= best.value)
                best = {sets[index], std::ssize(sets[index]), best.upper_bound};
        }
        budget.report(best.value);
    }
    return repair(graph, best.vertices);  // A vertex left out may have become free.
}

}  // namespace detail

/// For random graphs: peels in order of doubt. It takes the whole budget, unless it meets the
/// upper bound, and returns an independent set that is no smaller than `start`.
inline Vertices peeling_search(const Instance<>& instance, const Bracket<>& start, unsigned threads,
                               Random& random, Budget& budget) {
    const Graph& graph = instance.graph;
    using namespace detail;
    // Vertices of more doubt than this would nearly all be deleted, and are cheaper left out.
    constexpr unsigned cut = 6 * doubt_per_neighbor;
    constexpr unsigned noise = 2;  // More varies the subgraphs, and keeps fewer likely vertices.
    return improve_in_rounds(
        graph, start, noise, threads, random, budget,
        [&](unsigned, const Doubts& doubts, Budget& share) {
            const Subgraph part =
                subgraph_where(graph, [&](Vertex v) { return doubts[v] <= cut; }, share);
            const Rows order = group(cut + 1, [&](auto put) {
                for (Vertex v = 0; v < part.graph.n(); ++v) put(cut - doubts[part.original[v]], v);
            });
            return part.to_original(Peeler(part.graph).run(order.entries, share));
        });
}

/// As `peeling_search`, for structured graphs, which need all the reductions. The subgraphs grow
/// until those fail.
inline Vertices reducing_search(const Instance<>& instance, const Bracket<>& start,
                                unsigned threads, Random& random, Budget& budget) {
    const Graph& graph = instance.graph;
    using namespace detail;
    constexpr unsigned noise = 6;
    // The cut settles where three subgraphs in four are solved. Bolder ones gain more, less often.
    constexpr double after_success = 0.5;
    constexpr double after_failure = -1.5;
    constexpr double least_cut = 10;
    std::vector<double> cuts(threads, 4 * doubt_per_neighbor);
    return improve_in_rounds(
        graph, start, noise, threads, random, budget,
        [&](unsigned index, const Doubts& doubts, Budget& share) {
            const Subgraph part =
                subgraph_where(graph, [&](Vertex v) { return doubts[v] <= cuts[index]; }, share);
            Residual residual(Instance<>{part.graph});
            Reducer(residual).reduce_all(share, [] { return true; });
            share.spend_or_throw(10 * (part.graph.n() + part.graph.m()));
            cuts[index] =
                std::clamp(cuts[index] + (residual.n() == 0 ? after_success : after_failure),
                           least_cut, 255.0);
            if (residual.n() > 0) return Vertices{};
            return part.to_original(residual.lifting.lift(part.graph.n(), {}));
        });
}

}  // namespace pyrandis
