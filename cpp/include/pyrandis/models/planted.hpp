// What the planted models share: they are built around the first k vertices, and then renamed.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis {

struct Planted {
    Graph graph;
    Vertices sigma;
};

namespace detail {

/// Moves the vertices below k to a uniform k-set. Each row must have its vertex's lower neighbours.
inline Planted scatter(Rows rows, Vertex k, std::uint64_t seed, const Control& control) {
    const Vertex n = rows.size();
    Vertices order(n);
    std::iota(order.begin(), order.end(), 0);
    Random random(seed, Purpose::planted_set);
    for (Vertex i = 0; i < k; ++i) random.draw_into(order, i);

    Buffer<Edge> edges;
    edges.reserve(rows.entries.size());
    for_each_entry(rows, control, [&](Vertex v, Vertex u) {
        if (u < v) edges.push_back({order[u], order[v]});
    });
    rows = {};
    Graph graph = from_edges(n, std::move(edges), control);
    order.resize(k);
    return {std::move(graph), members(membership(n, order))};
}

}  // namespace detail
}  // namespace pyrandis
