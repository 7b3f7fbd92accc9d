// An upper bound in linear time: an independent set has at most one vertex of any clique.
#pragma once

#include "pyrandis/search/instance.hpp"

namespace pyrandis {

/// The heaviest vertices of the cliques in a greedy cover, in which each vertex in turn joins the
/// best clique that it can. Vertices that the budget does not reach count as cliques of their own.
template <class Weight>
Weight clique_cover_bound(const Instance<Weight>& instance, Budget& budget) {
    struct Clique {
        Vertex size;
        Vertex adjacent;  ///< How many members are adjacent to the vertex in hand.
        Vertex heaviest;
    };
    const Graph& graph = instance.graph;
    Buffer<Clique> cliques;
    Buffer<Vertex> clique_of(graph.n());
    Vertices met;
    Weight bound = instance.total();
    for (Vertex v = 0; v < graph.n() && budget.spend(1 + graph.degree(v)); ++v) {
        met.clear();
        for (const Vertex u : graph.neighbors(v)) {
            if (u > v) break;
            met.push_back(clique_of[u]);
        }
        Vertex best = no_vertex;
        std::pair<Weight, Vertex> merit{0, 0};  // The weight saved, and the size.
        for (const Vertex index : met) {
            Clique& clique = cliques[index];
            if (++clique.adjacent < clique.size) continue;
            const std::pair own(std::min(instance.weight(v), instance.weight(clique.heaviest)),
                                clique.size);
            if (own > merit) std::tie(best, merit) = std::tie(index, own);
        }
        for (const Vertex index : met) cliques[index].adjacent = 0;
        if (best == no_vertex) {
            best = static_cast<Vertex>(cliques.size());
            cliques.push_back({0, 0, v});
        }
        bound -= merit.first;
        ++cliques[best].size;
        if (instance.weight(v) > merit.first) cliques[best].heaviest = v;
        clique_of[v] = best;
    }
    return bound;
}

}  // namespace pyrandis
