// An immutable simple graph in compressed sparse rows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "pyrandis/core/control.hpp"
#include "pyrandis/core/error.hpp"
#include "pyrandis/core/limits.hpp"
#include "pyrandis/core/memory.hpp"

namespace pyrandis {

using Vertex = std::uint32_t;
using Vertices = std::vector<Vertex>;

/// One byte per vertex: 1 for the members of a set, 0 for the others.
using Membership = std::vector<std::uint8_t>;

inline constexpr Vertex no_vertex = ~Vertex{0};

/// With these limits a vertex, and a position among all 2m neighbours, take 32 bits.
inline constexpr std::uint64_t max_vertices = (std::uint64_t{1} << 31) - 1;
inline constexpr std::uint64_t max_edges = (std::uint64_t{1} << 31) - 1;

/// What it takes to build a graph and search it.
inline constexpr std::uint64_t bytes_per_vertex = 48;
inline constexpr std::uint64_t bytes_per_edge = 16;

/// That a graph of n vertices may have.
inline std::uint64_t most_edges(std::uint64_t n) {
    const std::uint64_t usable = usable_memory();
    return std::min(max_edges, (usable - std::min(usable, bytes_per_vertex * n)) / bytes_per_edge);
}

inline void require_within_limits(std::uint64_t n, std::uint64_t m) {
    require(n <= max_vertices, "n must be at most ", max_vertices, ", not ", n);
    require(m <= max_edges, "m must be at most ", max_edges, ", not ", m);
    const std::uint64_t bytes = bytes_per_vertex * n + bytes_per_edge * m;
    if (bytes < 1 << 20) return;  // Asking the system takes as long as building such a graph.
    const std::uint64_t usable = usable_memory();
    require(bytes <= usable, "a graph with ", n, " vertices and ", m, " edges needs about ",
            bytes >> 20, " MB, but this process may use ", usable >> 20, " MB");
}

struct Edge {
    Vertex u;
    Vertex v;
};

/// A list of vertices for each of 0, ..., size() - 1, stored end to end.
struct Rows {
    Buffer<std::uint32_t> offsets{0};
    Buffer<Vertex> entries;

    [[nodiscard]] Vertex size() const { return static_cast<Vertex>(offsets.size() - 1); }

    std::span<const Vertex> operator[](Vertex v) const {
        return {entries.data() + offsets[v], entries.data() + offsets[v + 1]};
    }

    /// Makes the entries appended since the last call a row.
    void end_row() { offsets.push_back(static_cast<std::uint32_t>(entries.size())); }

    void add_row(std::span<const Vertex> row) {
        entries.insert(entries.end(), row.begin(), row.end());
        end_row();
    }
};

class Graph {
  public:
    Graph() = default;

    /// The rows must be increasing, symmetric and free of loops; build.hpp makes such rows.
    explicit Graph(Rows rows) : rows_(std::move(rows)) {}

    [[nodiscard]] Vertex n() const { return rows_.size(); }
    [[nodiscard]] std::uint64_t m() const { return rows_.entries.size() / 2; }
    [[nodiscard]] const Rows& rows() const { return rows_; }

    /// In increasing order.
    [[nodiscard]] std::span<const Vertex> neighbors(Vertex v) const { return rows_[v]; }

    [[nodiscard]] Vertex degree(Vertex v) const { return rows_.offsets[v + 1] - rows_.offsets[v]; }

    [[nodiscard]] double mean_degree() const {
        return n() == 0 ? 0 : 2 * static_cast<double>(m()) / n();
    }

    [[nodiscard]] bool adjacent(Vertex u, Vertex v) const {
        return std::ranges::binary_search(neighbors(u), v);
    }

    /// Calls visit(u, v) for each edge, with u < v, in increasing order.
    template <class Visit>
    void for_each_edge(Visit visit) const {
        for (Vertex u = 0; u < n(); ++u) {
            for (const Vertex v : neighbors(u)) {
                if (u < v) visit(u, v);
            }
        }
    }

  private:
    Rows rows_;
};

inline Membership membership(Vertex n, std::span<const Vertex> vertices) {
    Membership result(n);
    for (const Vertex v : vertices) {
        require(v < n, "vertices must be below n = ", n, ", not ", v);
        result[v] = 1;
    }
    return result;
}

/// Those below n for which keep(v) holds, in increasing order.
template <class Keep>
Vertices vertices_where(Vertex n, Keep keep) {
    Vertices result(std::size_t{n} + 1);
    std::size_t count = 0;
    for (Vertex v = 0; v < n; ++v) {
        result[count] = v;
        count += keep(v) ? 1 : 0;
    }
    result.resize(count);
    return result;
}

inline Vertices all_vertices(const Graph& graph) {
    return vertices_where(graph.n(), [](Vertex) { return true; });
}

inline Vertices members(const Membership& set) {
    return vertices_where(static_cast<Vertex>(set.size()), [&](Vertex v) { return set[v] != 0; });
}

/// The vertices and their neighbours.
inline Membership closed_neighborhood(const Graph& graph, std::span<const Vertex> vertices) {
    Membership result = membership(graph.n(), vertices);
    for (const Vertex v : vertices) {
        for (const Vertex u : graph.neighbors(v)) result[u] = 1;
    }
    return result;
}

/// An edge with both ends among the vertices, if there is one.
inline std::optional<Edge> find_conflict(const Graph& graph, std::span<const Vertex> vertices) {
    const Membership chosen = membership(graph.n(), vertices);
    for (const Vertex u : vertices) {
        for (const Vertex v : graph.neighbors(u)) {
            if (chosen[v] != 0) return Edge{u, v};
        }
    }
    return std::nullopt;
}

/// For each vertex outside an independent set or clique, a member that keeps it out, or
/// no_vertex.
inline Vertices blockers(const Graph& graph, std::span<const Vertex> set, bool clique) {
    const Membership chosen = membership(graph.n(), set);
    Vertices result(graph.n(), no_vertex);
    for (Vertex v = 0; v < graph.n(); ++v) {
        if (chosen[v] != 0) continue;
        const auto candidates = clique ? set : graph.neighbors(v);
        const auto found = std::ranges::find_if(
            candidates, [&](Vertex u) { return clique ? !graph.adjacent(v, u) : chosen[u] != 0; });
        if (found != candidates.end()) result[v] = *found;
    }
    return result;
}

/// Two of the vertices, which must be distinct, that are not adjacent, if there are any.
inline std::optional<Edge> find_gap(const Graph& graph, std::span<const Vertex> vertices) {
    for (const Vertex v : vertices)
        require(v < graph.n(), "vertices must be below n = ", graph.n(), ", not ", v);
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        for (const Vertex u : vertices.first(i)) {
            if (!graph.adjacent(vertices[i], u)) return Edge{u, vertices[i]};
        }
    }
    return std::nullopt;
}

}  // namespace pyrandis
