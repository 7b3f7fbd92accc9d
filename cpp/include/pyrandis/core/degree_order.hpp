// Removing vertices while knowing their order by degree.
#pragma once

#include "pyrandis/core/build.hpp"

namespace pyrandis::detail {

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
        // Listing first spares a branch that is taken about half the time.
        std::size_t count = 0;
        for (const Vertex u : graph_.neighbors(v)) {
            listed_[count] = u;
            count += contains(u) ? 1 : 0;
        }
        for (const Vertex u : std::span(listed_).first(count)) lower(u);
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
    Buffer<Vertex> listed_ = Buffer<Vertex>(graph_.n());
};

/// Removing vertices of least degree one by one, each has few later neighbours, and every clique
/// lies among the later neighbours of its first vertex.
struct Degeneracy {
    Vertices order;  ///< The last to be removed comes first.
    Rows later;      ///< Each list is in that order.

    Degeneracy(const Graph& graph, Budget& budget) : order(graph.n()) {
        DegreeOrder remaining(graph);
        later.offsets.resize(graph.n() + 1);
        for (Vertex place = graph.n(); place-- > 0;) {
            const Vertex v = remaining[0];
            order[place] = v;
            later.offsets[v + 1] = remaining.degree(v);
            budget.spend_or_throw(remaining.remove(v));
        }
        std::partial_sum(later.offsets.begin(), later.offsets.end(), later.offsets.begin());
        // A row is full when its vertex has its turn. Then its cursor points to a spare last entry.
        const auto spare = static_cast<std::uint32_t>(graph.m());
        later.entries.resize(spare + 1);
        auto cursors = later.offsets;
        for (const Vertex v : order) {
            budget.spend_or_throw(4 * std::uint64_t{graph.degree(v)});
            cursors[v] = spare;
            for (const Vertex u : graph.neighbors(v)) {
                later.entries[cursors[u]] = v;
                cursors[u] += cursors[u] != spare ? 1 : 0;
            }
        }
        later.entries.resize(spare);
    }
};

}  // namespace pyrandis::detail
