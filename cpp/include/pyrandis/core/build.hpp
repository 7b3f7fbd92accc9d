// Making graphs from edges and from other graphs, in linear time and without sorting.
#pragma once

#include <array>
#include <numeric>
#include <utility>

#include "pyrandis/core/graph.hpp"

namespace pyrandis {
namespace detail {

/// A stable counting sort: for_each(put) calls put(row, entry) for all entries, and runs twice.
template <class ForEach>
Rows group(Vertex n, ForEach for_each) {
    Rows rows;
    // Shifted by one place, so that using the offsets as cursors leaves them correct.
    rows.offsets.assign(std::size_t{n} + 2, 0);
    std::uint32_t* const cursors = rows.offsets.data() + 1;
    for_each([&](Vertex row, Vertex) { ++cursors[row + 1]; });
    std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
    rows.entries.resize(rows.offsets.back());

    // Both the cursors and the places that they point to miss the cache. In batches, the misses
    // of each kind overlap.
    std::array<std::pair<std::uint32_t, Vertex>, 256> batch{};
    std::size_t count = 0;
    const auto flush = [&] {
        const std::span pending(batch.data(), std::exchange(count, 0));
        for (auto& [place, entry] : pending) place = cursors[place]++;
        for (const auto& [place, entry] : pending) prefetch(&rows.entries[place]);
        for (const auto& [place, entry] : pending) rows.entries[place] = entry;
    };
    for_each([&](Vertex row, Vertex entry) {
        prefetch(&cursors[row]);
        batch[count++] = {row, entry};
        if (count == batch.size()) flush();
    });
    flush();
    rows.offsets.pop_back();
    return rows;
}

/// The vertices in order of degree, counting all degrees from 255 up as equal.
inline Buffer<Vertex> by_degree(const Graph& graph) {
    constexpr Vertex most = 255;
    return group(most + 1,
                 [&](auto put) {
                     for (Vertex v = 0; v < graph.n(); ++v) put(std::min(graph.degree(v), most), v);
                 })
        .entries;
}

/// Calls visit(row, entry) for all entries in order.
template <class Visit>
void for_each_entry(const Rows& rows, const Control& control, Visit visit) {
    for (Vertex row = 0; row < rows.size(); ++row) {
        control.throw_if_stopped();
        for (const Vertex entry : rows[row]) visit(row, entry);
    }
}

/// Keeps the entries for which keep(row, entry, previous entry of the row or no_vertex) holds.
template <class Keep>
void keep_entries(Rows& rows, const Control& control, Keep keep) {
    std::uint32_t kept = 0;
    std::uint32_t position = 0;
    for (Vertex row = 0; row < rows.size(); ++row) {
        control.throw_if_stopped();
        const std::uint32_t end = rows.offsets[row + 1];
        for (Vertex previous = no_vertex; position < end; ++position) {
            const Vertex entry = rows.entries[position];
            if (keep(row, entry, previous)) rows.entries[kept++] = entry;
            previous = entry;
        }
        rows.offsets[row + 1] = kept;
    }
    rows.entries.resize(kept);
}

}  // namespace detail

/// The graph in which each v has the increasing list lower[v] as its neighbours below v.
inline Graph from_lower_rows(const Rows& lower, const Control& control) {
    require_within_limits(lower.size(), lower.entries.size());
    return Graph(detail::group(lower.size(), [&](auto put) {
        detail::for_each_entry(lower, control, [&](Vertex v, Vertex u) {
            put(v, u);
            put(u, v);
        });
    }));
}

/// For a builder that cannot know beforehand whether the graph is within the limits.
inline void add_edge(Buffer<Edge>& edges, std::uint64_t n, Edge edge) {
    if (edges.size() == edges.capacity()) require_within_limits(n, edges.size());
    edges.push_back(edge);
}

/// The vertices that have a loop among the edges, in increasing order.
inline Vertices looped_vertices(std::span<const Edge> edges) {
    Vertices looped;
    for (const auto [u, v] : edges) {
        if (u == v) looped.push_back(u);
    }
    std::ranges::sort(looped);
    looped.erase(std::unique(looped.begin(), looped.end()), looped.end());
    return looped;
}

/// The graph with these edges. Loops are dropped and repeats merged.
inline Graph from_edges(std::uint64_t n, Buffer<Edge> edges, const Control& control) {
    require_within_limits(n, edges.size());
    // Most files list each edge once and in order. Then one pass leaves the rows sorted.
    bool ordered = true;
    std::uint64_t least_key = 0;
    for (auto& [u, v] : edges) {
        if (u > v) std::swap(u, v);
        if (v >= n)
            throw std::invalid_argument(text("vertices must be below n = ", n, ", not ", v));
        const std::uint64_t key = std::uint64_t{u} << 32 | v;
        ordered = ordered && u != v && key >= least_key;
        least_key = key + 1;
        control.throw_if_stopped();
    }
    Rows upper = detail::group(static_cast<Vertex>(n), [&](auto put) {
        for (const auto [u, v] : edges) {
            control.throw_if_stopped();
            put(u, v);
            if (ordered) put(v, u);
        }
    });
    if (ordered) return Graph(std::move(upper));
    release(edges);
    Rows lower = detail::group(upper.size(), [&](auto put) {
        detail::for_each_entry(upper, control, [&](Vertex u, Vertex v) { put(v, u); });
    });
    upper = {};
    detail::keep_entries(lower, control, [](Vertex v, Vertex u, Vertex previous) {
        return u != v && u != previous;
    });
    return from_lower_rows(lower, control);
}

/// Below this density a complement takes too much more memory than the graph.
inline constexpr double affordable_density = 0.1;

inline Graph complement(const Graph& graph, Budget& budget) {
    const std::uint64_t n = graph.n();
    const std::uint64_t m = n * (n - 1) / 2 - graph.m();
    require_within_limits(n, m);
    Rows rows;
    rows.entries.reserve(2 * m);
    for (Vertex v = 0; v < n; ++v) {
        budget.spend_or_throw(2 * (n - graph.degree(v)) + graph.degree(v) / 4);
        auto rest = graph.neighbors(v);
        for (Vertex u = 0; u < n; ++u) {
            constexpr Vertex run = 16;  // So many neighbours in a row are passed over at once.
            for (; rest.size() > run && rest[run] == u + run; u += run) rest = rest.subspan(run);
            if (!rest.empty() && rest[0] == u) {
                rest = rest.subspan(1);
            } else if (u != v) {
                rows.entries.push_back(u);
            }
        }
        rows.end_row();
    }
    return Graph(std::move(rows));
}

}  // namespace pyrandis
