// An upper bound in linear time: an independent set has at most one vertex of any clique.
#pragma once

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// The number of cliques in a greedy cover, in which each vertex in turn joins the largest clique
/// that it can. Vertices that the budget does not reach count as cliques of their own.
inline std::uint64_t clique_cover_bound(const Graph& graph, Budget& budget) {
    struct Clique {
        Vertex size;
        Vertex adjacent;  ///< How many members are adjacent to the vertex in hand.
    };
    Buffer<Clique> cliques;
    Buffer<Vertex> clique_of(graph.n());
    Vertices met;
    Vertex v = 0;
    for (; v < graph.n() && budget.spend(1 + graph.degree(v)); ++v) {
        met.clear();
        for (const Vertex u : graph.neighbors(v)) {
            if (u > v) break;
            met.push_back(clique_of[u]);
        }
        Vertex best = no_vertex;
        for (const Vertex index : met) {
            Clique& clique = cliques[index];
            if (++clique.adjacent < clique.size) continue;
            if (best == no_vertex || clique.size > cliques[best].size) best = index;
        }
        for (const Vertex index : met) cliques[index].adjacent = 0;
        if (best == no_vertex) {
            best = static_cast<Vertex>(cliques.size());
            cliques.push_back({0, 0});
        }
        ++cliques[best].size;
        clique_of[v] = best;
    }
    return cliques.size() + (graph.n() - v);
}

}  // namespace pyrandis
