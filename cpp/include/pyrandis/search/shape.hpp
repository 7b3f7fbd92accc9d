// Telling random graphs from those with structure, by a sample. Searches use it to decide what is
// worth trying, never what is true.
#pragma once

#include <cmath>

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// Above this many vertices a pass over the graph is a noticeable part of a short run.
inline constexpr Vertex large_graph = 10'000;

struct Shape {
    bool short_cycles = false;  ///< Clearly more than a random graph of this density has.
    bool odd_cycle = false;

    /// Explores a few balls, and counts how often an edge leads back into one.
    explicit Shape(const Graph& graph) {
        constexpr Vertex balls = 16;
        constexpr double arcs_per_root_n = 8;  // Enough for a ball to close some cycles by chance.
        constexpr double clearly = 1.4;
        const double most_arcs = arcs_per_root_n * std::sqrt(graph.n()) + 3 * graph.mean_degree();
        std::vector<std::int8_t> sides(graph.n());
        double closed = 0;
        double expected = 0;
        for (std::uint64_t ball = 0; ball < std::min(balls, graph.n()); ++ball) {
            Vertices queue{static_cast<Vertex>((2 * ball + 1) * graph.n() / (2 * balls))};
            sides[queue[0]] = 1;
            double arcs = 0;
            for (std::size_t next = 0; next < queue.size() && arcs < most_arcs; ++next) {
                const Vertex v = queue[next];
                const double inside = static_cast<double>(queue.size()) / graph.n();
                if (next > 1 && inside > 0.2) break;
                arcs += graph.degree(v);
                expected += next > 0 ? inside * (graph.degree(v) - 1) : 0;
                closed -= next > 0 ? 1 : 0;  // The edge by which it was reached.
                for (const Vertex u : graph.neighbors(v)) {
                    odd_cycle = odd_cycle || sides[u] == sides[v];
                    closed += sides[u] != 0 ? 1 : 0;
                    if (sides[u] != 0) continue;
                    sides[u] = static_cast<std::int8_t>(-sides[v]);
                    queue.push_back(u);
                }
            }
            for (const Vertex v : queue) sides[v] = 0;
        }
        short_cycles = closed > clearly * expected + 5 * std::sqrt(expected + 1);
    }
};

/// Whether the vertices induce a bipartite graph. It stops at the first odd cycle, which in a
/// random graph is soon. `Lists` is as for Splitter.
template <class Lists>
bool is_bipartite(const Lists& lists, std::span<const Vertex> vertices, Budget& budget) {
    constexpr std::int8_t unseen = 2;
    std::vector<std::int8_t> sides(lists.size());
    for (const Vertex v : vertices) sides[v] = unseen;
    Vertices queue;
    for (const Vertex root : vertices) {
        if (sides[root] != unseen) continue;
        sides[root] = 1;
        queue.assign(1, root);
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const Vertex v = queue[next];
            budget.spend_or_throw(4 + lists[v].size());
            for (const Vertex u : lists[v]) {
                if (sides[u] == sides[v]) return false;
                if (sides[u] != unseen) continue;
                sides[u] = static_cast<std::int8_t>(-sides[v]);
                queue.push_back(u);
            }
        }
    }
    return true;
}

/// Whether some degree is far above what a random graph of this density has.
inline bool has_hubs(const Graph& graph) {
    const double hub = 3 * graph.mean_degree() + 15;
    for (Vertex v = 0; v < graph.n(); ++v) {
        if (graph.degree(v) > hub) return true;
    }
    return false;
}

/// Whether a large graph has no short cycles, hubs, sides or many vertices of degree below 3.
inline bool is_featureless(const Graph& graph) {
    constexpr double most_of_low_degree = 0.3;
    if (has_hubs(graph)) return false;
    Vertex low = 0;
    for (Vertex v = 0; v < graph.n(); ++v) low += graph.degree(v) < 3 ? 1 : 0;
    const Shape shape(graph);
    return low <= most_of_low_degree * graph.n() && shape.odd_cycle && !shape.short_cycles;
}

}  // namespace pyrandis
