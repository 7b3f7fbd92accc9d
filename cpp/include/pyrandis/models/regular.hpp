// Random regular graphs.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/random.hpp"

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

/// A simple graph of maximum degree d that is being made regular. Each row is sorted, with
/// no_vertex in its free places.
class Switcher {
  public:
    Switcher(const Graph& graph, Vertex d) : d_(d) {
        rows_.entries.reserve(std::size_t{graph.n()} * d);
        for (Vertex v = 0; v < graph.n(); ++v) {
            const auto neighbors = graph.neighbors(v);
            rows_.entries.insert(rows_.entries.end(), neighbors.begin(), neighbors.end());
            rows_.entries.insert(rows_.entries.end(), d - neighbors.size(), no_vertex);
            free_stubs_.insert(free_stubs_.end(), d - neighbors.size(), v);
            rows_.end_row();
        }
    }

    /// Joins two free stubs u and v or, if they clash, turns an edge xy into ux and vy. One or the
    /// other is always possible when 2d < n: if no free stubs can be joined, the non-neighbours of
    /// u are full and have more edge ends than v and its neighbours can take.
    void fill(Random& random, const Control& control) {
        for (std::size_t done = 0; done < free_stubs_.size();) {
            control.throw_if_stopped();
            const Vertex u = random.draw_into(free_stubs_, done);
            const Vertex v = random.draw_into(free_stubs_, done + 1);
            if (can_join(u, v)) {
                replace(u, no_vertex, v);
                replace(v, no_vertex, u);
                done += 2;
            } else if (try_switch({u, v}, {no_vertex, no_vertex}, random)) {
                done += 2;
            }
        }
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
        return u != v && !std::ranges::binary_search(rows_[u], v);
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

    Vertex d_;
    Rows rows_;
    Vertices free_stubs_;
};

inline Graph sparse_regular(Vertex n, Vertex d, Random& random, const Control& control) {
    const std::uint64_t m = std::uint64_t{n} * d / 2;
    const bool by_rejection = d <= max_rejection_degree;
    while (true) {
        auto edges = pair_stubs(n, d, by_rejection, random, control);
        if (!edges) continue;
        Graph graph = from_edges(n, std::move(*edges), control);
        if (graph.m() == m && by_rejection) return graph;
        if (by_rejection) continue;
        Switcher switcher(graph, d);
        graph = {};
        switcher.fill(random, control);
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
    Graph graph = detail::sparse_regular(
        static_cast<Vertex>(n), static_cast<Vertex>(dense ? n - 1 - d : d), random, control);
    Budget budget = Budget::until_stopped(control);
    if (dense) return complement(graph, budget);
    return graph;
}

}  // namespace pyrandis
