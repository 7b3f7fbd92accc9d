// Random regular graphs, with or without a planted set.
#pragma once

#include "pyrandis/models/planted.hpp"

namespace pyrandis {
namespace detail {

/// A pairing is simple with probability about exp((1 - d^2) / 4), which is 2% at this degree.
inline constexpr Vertex max_rejection_degree = 4;

/// A uniform pairing of d stubs for each vertex. If `strict`, it gives up at the first loop.
inline std::optional<Buffer<Edge>> pair_stubs(Vertex n, Vertex d, bool strict, Random& random,
                                              const Control& control) {
    const std::uint32_t count = n * d;
    Buffer<Edge> edges(count / 2);
    const auto stub = [&](std::uint32_t i) -> Vertex& {
        return i % 2 == 0 ? edges[i / 2].u : edges[i / 2].v;
    };
    for (std::uint32_t i = 0; i < count; ++i) stub(i) = i / d;
    // Stub i - 1 is paired with a uniform later stub. Those are drawn ahead, to prefetch them.
    std::array<std::uint32_t, 32> partners{};
    for (std::uint64_t first = 1; first < count; first += 2 * partners.size()) {
        control.throw_if_stopped();
        const auto begin = static_cast<std::uint32_t>(first);
        const std::size_t batch = std::min<std::size_t>(partners.size(), (count - begin + 1) / 2);
        for (std::uint32_t j = 0; j < batch; ++j) {
            partners[j] = begin + 2 * j + random.below(count - begin - 2 * j);
            prefetch(&edges[partners[j] / 2]);
        }
        for (std::uint32_t j = 0; j < batch; ++j) {
            Edge& edge = edges[begin / 2 + j];
            std::swap(edge.v, stub(partners[j]));
            if (strict && edge.u == edge.v) return std::nullopt;
        }
    }
    return edges;
}

/// A uniform pairing among those with no pair of stubs of the vertices below k.
inline Buffer<Edge> pair_stubs_around(Vertex n, Vertex k, Vertex d, Random& random,
                                      const Control& control) {
    Buffer<Vertex> others(std::size_t{n - k} * d);
    for (std::uint32_t i = 0; i < others.size(); ++i) others[i] = k + i / d;
    Buffer<Edge> edges(std::size_t{n} * d / 2);
    for (std::uint32_t i = 0, used = 0; i < edges.size(); ++i) {
        control.throw_if_stopped();
        edges[i].u = i < k * d ? i / d : others[used++];
        edges[i].v = random.draw_into(others, used++);
    }
    return edges;
}

/// A simple graph of maximum degree d that is being made regular, with no edge among the vertices
/// below k. Each row is sorted, with no_vertex in its free places.
class Switcher {
  public:
    Switcher(const Graph& graph, Vertex k, Vertex d) : k_(k), d_(d) {
        rows_.entries.reserve(std::size_t{graph.n()} * d);
        for (Vertex v = 0; v < graph.n(); ++v) {
            const auto neighbors = graph.neighbors(v);
            rows_.entries.insert(rows_.entries.end(), neighbors.begin(), neighbors.end());
            rows_.entries.insert(rows_.entries.end(), d - neighbors.size(), no_vertex);
            Vertices& stubs = v < k ? planted_stubs_ : free_stubs_;
            stubs.insert(stubs.end(), d - neighbors.size(), v);
            rows_.end_row();
        }
    }

    /// Joins two free stubs u and v or, if they clash, turns an edge xy into ux and vy. Without a
    /// planted set one or the other is always possible when 2d < n: if no free stubs can be joined,
    /// the non-neighbours of u are full and have more edge ends than v and its neighbours can take.
    /// A dense graph with one may get stuck, and then this returns false.
    bool fill(Random& random, const Control& control) {
        const std::size_t patience = 100 * rows_.entries.size();
        for (std::size_t done = 0, failures = 0; done < free_stubs_.size();) {
            control.throw_if_stopped();
            // The planted set is served first, while there are other stubs for it.
            const bool planted = !planted_stubs_.empty();
            const Vertex u = planted ? planted_stubs_.back() : random.draw_into(free_stubs_, done);
            const Vertex v = random.draw_into(free_stubs_, planted ? done : done + 1);
            if (can_join(u, v)) {
                replace(u, no_vertex, v);
                replace(v, no_vertex, u);
            } else if (!try_switch({u, v}, {no_vertex, no_vertex}, random)) {
                if (++failures > patience) return false;
                continue;
            }
            if (planted) planted_stubs_.pop_back();
            done += planted ? 1 : 2;
            failures = 0;
        }
        return true;
    }

    /// Steps of the switch chain, whose stationary law is uniform.
    void mix(std::uint64_t steps, Random& random, const Control& control) {
        for (; steps > 0; --steps) {
            control.throw_if_stopped();
            const auto [u, v] = random_arc(random);
            try_switch({u, v}, {v, u}, random);
        }
    }

    Graph take() { return Graph(std::move(rows_)); }

  private:
    Edge random_arc(Random& random) const {
        const std::uint32_t position =
            random.below(static_cast<std::uint32_t>(rows_.entries.size()));
        return {position / d_, rows_.entries[position]};
    }

    [[nodiscard]] bool can_join(Vertex u, Vertex v) const {
        return u != v && std::max(u, v) >= k_ && !std::ranges::binary_search(rows_[u], v);
    }

    /// Cuts a random edge and gives its ends to `ends`, in place of their entries `old`.
    bool try_switch(Edge ends, Edge old, Random& random) {
        const auto [x, y] = random_arc(random);
        if (y == no_vertex || !can_join(ends.u, x) || !can_join(ends.v, y)) return false;
        if (x == ends.v && y == ends.u) return false;
        replace(ends.u, old.u, x);
        replace(ends.v, old.v, y);
        replace(x, y, ends.u);
        replace(y, x, ends.v);
        return true;
    }

    void replace(Vertex v, Vertex old, Vertex fresh) {
        const std::span<Vertex> row(&rows_.entries[std::size_t{v} * d_], d_);
        const auto from = std::ranges::lower_bound(row, old);
        const auto to = std::ranges::lower_bound(row, fresh);
        if (from < to) {
            *std::copy(from + 1, to, from) = fresh;
        } else {
            std::copy_backward(to, from, from + 1);
            *to = fresh;
        }
    }

    Vertex k_;
    Vertex d_;
    Rows rows_;
    Vertices planted_stubs_;
    Vertices free_stubs_;  ///< Of the other vertices.
};

/// The vertices below k are independent.
inline Graph paired_regular(Vertex n, Vertex k, Vertex d, Random& random, const Control& control) {
    const std::uint64_t m = std::uint64_t{n} * d / 2;
    const bool by_rejection = d <= max_rejection_degree;
    while (true) {
        auto edges = k == 0 ? pair_stubs(n, d, by_rejection, random, control)
                            : pair_stubs_around(n, k, d, random, control);
        if (!edges) continue;
        Graph graph = from_edges(n, std::move(*edges), control);
        if (graph.m() == m && by_rejection) return graph;
        if (by_rejection) continue;
        Switcher switcher(graph, k, d);
        graph = {};
        if (!switcher.fill(random, control)) continue;
        switcher.mix(std::min<std::uint64_t>(40 * m, 1 << 16), random, control);
        return switcher.take();
    }
}

}  // namespace detail

inline void check_random_regular(std::uint64_t n, std::uint64_t d) {
    require_within_limits(n, 0);
    require(d < n || d == 0, "d must be below n = ", n, ", not ", d);
    require(n * d % 2 == 0, "n * d must be even, not ", n, " * ", d);
    require_within_limits(n, n * d / 2);
}

/// A random d-regular graph, exactly uniform when d or n - 1 - d is at most 4. Otherwise the
/// clashes of a uniform pairing are switched away, and further random switches follow.
inline Graph random_regular(std::uint64_t n, std::uint64_t d, std::uint64_t seed,
                            Control& control) {
    check_random_regular(n, d);
    Random random(seed, Purpose::edges);
    const bool dense = n > 0 && 2 * d >= n;
    Graph graph = detail::paired_regular(
        static_cast<Vertex>(n), 0, static_cast<Vertex>(dense ? n - 1 - d : d), random, control);
    Budget budget = Budget::until_stopped(control);
    if (dense) return complement(graph, budget);
    return graph;
}

inline void check_planted_regular(std::uint64_t n, std::uint64_t k, std::uint64_t d) {
    check_random_regular(n, d);
    const std::uint64_t most = d == 0 ? n : std::min(n / 2, n - d);
    require(k <= most, "k must be at most ", most, " in a ", d, "-regular graph on ", n,
            " vertices, not ", k);
}

/// A uniform k-set sigma, and a d-regular graph with no edge inside it: exactly uniform when d is
/// at most 4, and otherwise as for `random_regular`.
inline Planted planted_regular(std::uint64_t n, std::uint64_t k, std::uint64_t d,
                               std::uint64_t seed, const Control& control) {
    check_planted_regular(n, k, d);
    Random random(seed, Purpose::edges);
    const auto size = static_cast<Vertex>(k);
    Rows rows = detail::paired_regular(static_cast<Vertex>(n), size, static_cast<Vertex>(d), random,
                                       control)
                    .rows();
    return detail::scatter(std::move(rows), size, seed, control);
}

}  // namespace pyrandis
