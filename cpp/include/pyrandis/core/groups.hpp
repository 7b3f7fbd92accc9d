// Groups: sets of vertices of which at most one may be chosen, and so cliques of the graph.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/marks.hpp"

namespace pyrandis {

/// For each of the n vertices its groups, from the members of each group; or the other way round.
inline Rows transposed(const Rows& rows, Vertex n, const Control& control) {
    return detail::group(n, [&](auto put) {
        detail::for_each_entry(rows, control, [&](Vertex row, Vertex entry) { put(entry, row); });
    });
}

/// The graph in which the members of each group, which must differ, are adjacent. Memory follows
/// the edges, however many groups repeat them.
inline Graph from_groups(Vertex n, const Rows& groups, const Control& control) {
    for (Vertex group = 0; group < groups.size(); ++group) {
        const std::uint64_t size = groups[group].size();
        require_within_limits(n, size * (size - 1) / 2);
    }
    const Rows groups_of = transposed(groups, n, control);
    Buffer<Edge> edges;
    Marks met(n);
    for (Vertex v = 0; v < n; ++v) {
        control.throw_if_stopped();
        met.clear();
        for (const Vertex group : groups_of[v]) {
            for (const Vertex u : groups[group]) {
                if (u < v && !met.contains(u)) add_edge(edges, n, {u, v});
                met.insert(u);
            }
        }
    }
    return from_edges(n, std::move(edges), control);
}

/// The given cliques, and then maximal ones until every edge lies in some.
inline Rows cover_edges(const Graph& graph, Rows cliques, const Control& control) {
    Membership covered(2 * graph.m());
    const auto is_covered = [&](Vertex u, Vertex v) -> std::uint8_t& {
        const auto place =
            std::ranges::lower_bound(graph.neighbors(std::min(u, v)), std::max(u, v));
        return covered[std::to_address(place) - graph.rows().entries.data()];
    };
    const auto cover = [&](std::span<const Vertex> clique) {
        for (std::size_t i = 0; i < clique.size(); ++i) {
            control.throw_if_stopped();
            for (const Vertex u : clique.first(i)) is_covered(u, clique[i]) = 1;
        }
    };
    for (Vertex c = 0; c < cliques.size(); ++c) cover(cliques[c]);
    Vertices candidates;
    graph.for_each_edge([&](Vertex u, Vertex v) {
        if (is_covered(u, v) != 0) return;
        if (graph.degree(u) > graph.degree(v)) std::swap(u, v);
        cliques.entries.push_back(u);
        candidates.assign(graph.neighbors(u).begin(), graph.neighbors(u).end());
        for (Vertex next = v;;) {
            cliques.entries.push_back(next);
            std::erase_if(candidates, [&](Vertex w) { return !graph.adjacent(next, w); });
            if (candidates.empty()) break;
            next = std::ranges::min(candidates, {}, [&](Vertex w) { return is_covered(u, w); });
        }
        cliques.end_row();
        cover(cliques[cliques.size() - 1]);
    });
    return cliques;
}

}  // namespace pyrandis
