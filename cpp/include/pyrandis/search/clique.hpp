// The entry point for finding heavy cliques.
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {
namespace detail {

/// Where the complement is too large to build, the degrees are those of the whole graph.
inline Bracket<> run_clique_baseline(const Graph& graph, Method method, const Turn& turn) {
    Bracket<> found = Bracket<>::of({graph}, {});
    if (density(graph) >= affordable_density)
        unless_cut_short(
            [&] { found = run_baseline(complement(graph, turn.budget), method, turn); });
    if (found.value > 0) return found;
    const auto key = [&](Vertex v) {
        return method == Method::min_degree ? graph.degree(v) : turn.random.word();
    };
    std::vector<std::uint64_t> keys;
    Vertex most_neighbors = 0;
    for (Vertex v = 0; v < graph.n(); ++v) {
        keys.push_back(key(v));
        most_neighbors = std::max(most_neighbors, graph.degree(v));
    }
    found.improve({graph}, greedy_clique(Instance<>{graph}, [&](Vertex v) { return keys[v]; }));
    found.bound(most_neighbors + 1);
    return found;
}

}  // namespace detail

/// As `solve`, for cliques.
template <class Weight>
Bracket<Weight> max_clique(const Instance<Weight>& instance, const SolveOptions& options,
                           Control& control) {
    const auto rule = [&](const Graph& graph, const Turn& turn) {
        return detail::run_clique_baseline(graph, options.method, turn);
    };
    const auto search = [&](Bracket<Weight>& best, const Turn& turn) {
        if (options.baseline())
            detail::apply_greedy_rule(instance, best, turn, rule);
        else
            detail::search_from_start(instance, true, best, options, turn);
    };
    return detail::checked(instance, options, control, search,
                           [&](const Vertices& set) { return !find_gap(instance.graph, set); });
}

inline Bracket<> max_clique(const Graph& graph, const SolveOptions& options, Control& control) {
    return max_clique(Instance<>{graph}, options, control);
}

}  // namespace pyrandis
