// Growing the graph in order to shrink it: when no rule applies, a struction that adds vertices
// often lets the rules remove more than it added.
#pragma once

#include <queue>

#include "pyrandis/search/reduce/reducer.hpp"

namespace pyrandis {

/// Tries the structions in order of their growth, and keeps those after which the reduced graph is
/// smaller. It goes on while `worthwhile()`.
template <class Weight, class Worthwhile>
void blow_up(Residual<Weight>& graph, Reducer<Weight>& reducer, Budget& budget,
             Worthwhile worthwhile) {
    // Larger structions crack more graphs, and each trial costs the square of their size.
    constexpr std::int64_t most_growth = 128;
    // A vertex waits under a lower bound on its growth, and is listed only somewhat beyond that.
    using Entry = std::pair<std::int64_t, Vertex>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    constexpr std::int64_t not_waiting = -1;
    std::vector<std::int64_t> keys;
    const auto enter = [&](Vertex v, std::int64_t key) {
        keys.resize(std::max<std::size_t>(keys.size(), graph.size()), not_waiting);
        if (std::exchange(keys[v], key) != key) queue.emplace(key, v);
    };
    for (const Vertex v : graph.vertices()) enter(v, 0);

    Struction struction(graph);
    const auto always = [] { return true; };
    graph.commit([](Vertex) {});
    while (!queue.empty() && budget.spend(40 + graph.take_work()) && worthwhile()) {
        const auto [key, v] = queue.top();
        queue.pop();
        if (keys[v] != key || !graph.contains(v)) continue;
        keys[v] = not_waiting;
        const std::int64_t horizon = 2 * key + 4;
        if (!struction.prepare(v, graph.degree(v) + 1 + horizon)) {
            if (horizon < most_growth) enter(v, horizon + 1);
            continue;
        }
        if (struction.growth() > key) {
            enter(v, struction.growth());
            continue;
        }
        const std::pair before(graph.n(), graph.m());
        const auto checkpoint = graph.checkpoint();
        struction.apply();
        reducer.reduce(budget, always);
        if (std::pair(graph.n(), graph.m()) < before) {
            graph.commit([&](Vertex u) { enter(u, 0); });
        } else {
            graph.restore(checkpoint);
        }
    }
}

}  // namespace pyrandis
