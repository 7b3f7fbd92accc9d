// An upper bound in linear time: an independent set has at most one vertex of any clique.
#pragma once

#include "pyrandis/core/build.hpp"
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
            if (own > merit) {
                best = index;
                merit = own;
            }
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

/// The user's groups, from largest to smallest, and if `disjoint` with each vertex only in the
/// first. Reductions may have changed what a vertex stands for, so a member that is not adjacent to
/// the earlier ones is left out.
template <class Weight>
Rows given_cliques(const Instance<Weight>& instance, bool disjoint, Budget& budget) {
    if (instance.groups_of == nullptr) return {};
    std::vector<std::pair<Vertex, Vertex>> pairs;
    detail::for_each_entry(*instance.groups_of, budget.control(),
                           [&](Vertex v, Vertex group) { pairs.emplace_back(group, v); });
    if (!budget.spend(30 * pairs.size())) return {};
    std::ranges::sort(pairs);
    std::vector<Vertices> groups;
    for (Vertex last = no_vertex; const auto& [group, member] : pairs) {
        if (std::exchange(last, group) != group) groups.emplace_back();
        groups.back().push_back(member);
    }
    std::ranges::stable_sort(groups, std::greater{}, &Vertices::size);
    Rows cliques;
    Membership covered(instance.graph.n());
    for (const Vertices& group : groups) {
        Vertices clique;
        for (const Vertex v : group) {
            if ((disjoint && covered[v] != 0) || !budget.spend(1 + 8 * clique.size())) continue;
            if (std::ranges::all_of(clique,
                                    [&](Vertex u) { return instance.graph.adjacent(v, u); }))
                clique.push_back(v);
        }
        if (clique.size() < 2) continue;
        for (const Vertex v : clique) covered[v] = 1;
        cliques.add_row(clique);
    }
    return cliques;
}

/// The heaviest vertices of the user's groups, where each vertex counts in its largest.
template <class Weight>
Weight group_bound(const Instance<Weight>& instance, Budget& budget) {
    const Rows cliques = given_cliques(instance, true, budget);
    const auto weight = [&](Vertex v) { return instance.weight(v); };
    Weight bound = instance.total();
    for (Vertex c = 0; c < cliques.size(); ++c)
        bound -= instance.total(cliques[c]) - weight(std::ranges::max(cliques[c], {}, weight));
    return bound;
}

}  // namespace pyrandis
