// Elimination orders that take nearly linear time.
#pragma once

#include <queue>
#include <set>

#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// With the vertex itself, a state fits in a word.
inline constexpr std::size_t max_separator = 63;

/// Eliminates a vertex of least degree each time. Empty if a separator grows too large.
inline Vertices min_degree_order(const Graph& graph, Budget& budget) {
    if (graph.m() > max_separator * graph.n()) return {};
    std::vector<std::set<Vertex>> neighbors(graph.n());
    using Entry = std::pair<std::size_t, Vertex>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (Vertex v = 0; v < graph.n(); ++v) {
        budget.spend_or_throw(100 * (1 + std::uint64_t{graph.degree(v)}));
        neighbors[v].insert(graph.neighbors(v).begin(), graph.neighbors(v).end());
        queue.emplace(graph.degree(v), v);
    }
    Vertices order;
    Membership eliminated(graph.n());
    while (!queue.empty()) {
        const auto [degree, v] = queue.top();
        budget.spend_or_throw(100);
        queue.pop();
        if (degree != neighbors[v].size() || std::exchange(eliminated[v], 1) != 0) continue;
        if (degree > max_separator) return {};
        order.push_back(v);
        budget.spend(80 * degree * degree);
        for (const Vertex u : neighbors[v]) {
            neighbors[u].insert(neighbors[v].begin(), neighbors[v].end());
            neighbors[u].erase(u);
            neighbors[u].erase(v);
            queue.emplace(neighbors[u].size(), u);
        }
        neighbors[v].clear();
    }
    return order;
}

/// Breadth first from a far end of a connected graph, which suits strips and lattices.
inline Vertices breadth_first_order(const Graph& graph) {
    Vertices order{0};
    for (int pass = 0; pass < 2; ++pass) {
        order = {order.back()};
        Membership seen(graph.n());
        seen[order[0]] = 1;
        for (std::size_t next = 0; next < order.size(); ++next) {
            for (const Vertex u : graph.neighbors(order[next])) {
                if (std::exchange(seen[u], 1) == 0) order.push_back(u);
            }
        }
    }
    return order;
}

}  // namespace pyrandis::detail
