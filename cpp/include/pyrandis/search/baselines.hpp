// The methods that are one greedy pass, which the paper takes as its baselines.
#pragma once

#include "pyrandis/search/route.hpp"

namespace pyrandis::detail {

inline Bracket<> run_baseline(const Graph& graph, Method method, const Turn& turn) {
    constexpr double seconds_to_check = 3e-9;  // For each vertex and edge.
    turn.budget.reserve(seconds_to_check * static_cast<double>(graph.n() + graph.m()));
    auto* rule = karp_sipser;
    if (method == Method::greedy) rule = random_greedy;
    if (method == Method::min_degree) rule = min_degree_greedy;
    Bracket<> found = rule(graph, turn.random, turn.budget);
    found.bound(clique_cover_bound(Instance<>{graph}, turn.budget));
    return found;
}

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

template <class Weight>
void apply_baseline(const Instance<Weight>& instance, bool clique, Bracket<Weight>& best,
                    Method method, const Turn& turn) {
    const auto run = clique ? run_clique_baseline : run_baseline;
    const auto stage = [&](const auto& plain, auto& found, const Turn& own) {
        require(plain.unit(), "the greedy methods cannot use weights");
        const Bracket<> result = run(plain.graph, method, own);
        found = {result.vertices, result.value, result.upper_bound};
    };
    turn.record("greedy", best,
                [&](const Turn& named) { with_plainest_form(instance, best, named, stage); });
}

}  // namespace pyrandis::detail
