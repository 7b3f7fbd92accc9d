// The greedy rules, each in linear time.
#pragma once

#include <cstdint>
#include <numeric>

#include "pyrandis/search/bracket.hpp"

namespace pyrandis {

namespace detail {

/// Takes each vertex offered unless a neighbour was taken.
class Packing {
  public:
    explicit Packing(const Graph& graph) : graph_(graph), blocked_(graph.n()) {}

    /// Returns the work done.
    std::uint64_t offer(Vertex v) {
        if (blocked_[v] != 0) return 1;
        taken_.push_back(v);
        blocked_[v] = 1;
        for (const Vertex u : graph_.neighbors(v)) blocked_[u] = 1;
        return 1 + graph_.degree(v);
    }

    Vertices take() { return std::move(taken_); }

  private:
    const Graph& graph_;
    Membership blocked_;
    Vertices taken_;
};

/// The remaining vertices in order of their remaining degree (Batagelj and Zaversnik, "An O(m)
/// algorithm for cores decomposition of networks", 2003). Level 0 holds the removed vertices and
/// level k + 1 those of degree k.
class DegreeOrder {
  public:
    explicit DegreeOrder(const Graph& graph)
        : graph_(graph), order_(graph.n()), places_(graph.n()), level_begin_(graph.n() + 3) {
        for (Vertex v = 0; v < graph.n(); ++v) ++level_begin_[graph.degree(v) + 1];
        std::partial_sum(level_begin_.begin(), level_begin_.end(), level_begin_.begin());
        for (Vertex v = graph.n(); v-- > 0;) {
            const Vertex level = graph.degree(v) + 1;
            places_[v] = {--level_begin_[level], level};
            order_[places_[v].position] = v;
        }
    }

    [[nodiscard]] Vertex remaining() const { return graph_.n() - level_begin_[1]; }
    [[nodiscard]] bool contains(Vertex v) const { return places_[v].level > 0; }
    [[nodiscard]] Vertex degree(Vertex v) const { return places_[v].level - 1; }

    /// The remaining vertex of the given rank; rank 0 has the least degree.
    Vertex operator[](Vertex rank) const { return order_[level_begin_[1] + rank]; }

    [[nodiscard]] Vertex count_of_degree(Vertex degree) const {
        return level_begin_[degree + 2] - level_begin_[degree + 1];
    }

    /// Returns the work done.
    std::uint64_t remove(Vertex v) {
        while (contains(v)) lower(v);
        for (const Vertex u : graph_.neighbors(v)) {
            if (contains(u)) lower(u);
        }
        return 8 * (std::uint64_t{graph_.degree(v)} + 1);
    }

  private:
    struct Place {
        Vertex position;
        Vertex level;
    };

    void lower(Vertex v) {
        const Vertex front = level_begin_[places_[v].level--]++;
        const Vertex displaced = order_[front];
        std::swap(order_[front], order_[places_[v].position]);
        std::swap(places_[displaced].position, places_[v].position);
    }

    const Graph& graph_;
    Buffer<Vertex> order_;
    Buffer<Place> places_;
    Vertices level_begin_;
};

/// Takes the vertex of rank choose(order) and deletes its neighbours, until none is left. A set
/// has at most max(1, k) vertices among a vertex and its k neighbours, which gives the bound.
template <class Choose>
Bracket peel(const Graph& graph, Budget& budget, Choose choose) {
    DegreeOrder order(graph);
    Bracket result;
    while (order.remaining() > 0 && !budget.exhausted()) {
        const Vertex v = order[choose(order)];
        result.vertices.push_back(v);
        result.upper_bound += std::max<Vertex>(1, order.degree(v));
        budget.spend(order.remove(v));
        for (const Vertex u : graph.neighbors(v)) {
            if (order.contains(u)) budget.spend(order.remove(u));
        }
    }
    result.upper_bound += order.remaining();
    return result;
}

}  // namespace detail

/// A maximal independent set that keeps what it can of `wanted`: it loses at most one vertex for
/// each edge inside `wanted`.
inline Vertices repair(const Graph& graph, std::span<const Vertex> wanted) {
    detail::Packing packing(graph);
    for (const Vertex v : wanted) packing.offer(v);
    for (Vertex v = 0; v < graph.n(); ++v) packing.offer(v);
    return packing.take();
}

/// Offers the vertices in a uniformly random order.
inline Bracket random_greedy(const Graph& graph, Random& random, Budget& budget) {
    Vertices order(graph.n());
    std::iota(order.begin(), order.end(), 0);
    detail::Packing packing(graph);
    for (Vertex i = 0; i < graph.n() && !budget.exhausted(); ++i) {
        budget.spend(8 + packing.offer(random.draw_into(order, i)));
    }
    return {packing.take(), graph.n()};
}

/// Takes a uniform vertex among those of least remaining degree.
inline Bracket min_degree_greedy(const Graph& graph, Random& random, Budget& budget) {
    return detail::peel(graph, budget, [&](const detail::DegreeOrder& order) {
        return random.below(order.count_of_degree(order.degree(order[0])));
    });
}

/// Takes a vertex of remaining degree 0 or 1 if there is one, and a uniform vertex if not.
inline Bracket karp_sipser(const Graph& graph, Random& random, Budget& budget) {
    return detail::peel(graph, budget, [&](const detail::DegreeOrder& order) {
        return order.degree(order[0]) <= 1 ? 0 : random.below(order.remaining());
    });
}

}  // namespace pyrandis
