// The greedy rules, each in linear time.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/degree_order.hpp"
#include "pyrandis/search/heuristics/ratio_order.hpp"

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

/// Takes the vertex of rank choose(order) and deletes its neighbours, until none is left. A set
/// has at most max(1, k) vertices among a vertex and its k neighbours, which gives the bound.
template <class Choose>
Bracket<> peel(const Graph& graph, Budget& budget, Choose choose) {
    DegreeOrder order(graph);
    Bracket<> result;
    while (order.remaining() > 0 && !budget.exhausted()) {
        const Vertex v = order[choose(order)];
        result.vertices.push_back(v);
        result.upper_bound += std::max<Vertex>(1, order.degree(v));
        budget.spend(order.remove(v));
        for (const Vertex u : graph.neighbors(v)) {
            if (order.contains(u)) budget.spend(order.remove(u));
        }
    }
    result.value = std::ssize(result.vertices);
    result.upper_bound += order.remaining();
    return result;
}

}  // namespace detail

/// A maximal independent set that keeps what it can of `wanted`: it loses at most one vertex for
/// each edge inside `wanted`.
template <class Weight>
Vertices repair(const Instance<Weight>& instance, std::span<const Vertex> wanted) {
    detail::Packing packing(instance.graph);
    for (const Vertex v : wanted) packing.offer(v);
    for (Vertex v = 0; v < instance.graph.n(); ++v) {
        if (instance.weight(v) > 0) packing.offer(v);
    }
    return packing.take();
}

inline Vertices repair(const Graph& graph, std::span<const Vertex> wanted) {
    return repair(Instance<>{graph}, wanted);
}

/// Offers the vertices in a uniformly random order.
inline Bracket<> random_greedy(const Graph& graph, Random& random, Budget& budget) {
    Vertices order = all_vertices(graph);
    detail::Packing packing(graph);
    for (Vertex i = 0; i < graph.n() && !budget.exhausted(); ++i) {
        budget.spend(8 + packing.offer(random.draw_into(order, i)));
    }
    return Bracket<>::of({graph}, packing.take());
}

/// Takes a uniform vertex among those of least remaining degree.
inline Bracket<> min_degree_greedy(const Graph& graph, Random& random, Budget& budget) {
    return detail::peel(graph, budget, [&](const detail::DegreeOrder& order) {
        return random.below(order.count_of_degree(order.degree(order[0])));
    });
}

/// Takes a vertex of remaining degree 0 or 1 if there is one, and a uniform vertex if not.
inline Bracket<> karp_sipser(const Graph& graph, Random& random, Budget& budget) {
    return detail::peel(graph, budget, [&](const detail::DegreeOrder& order) {
        return order.degree(order[0]) <= 1 ? 0 : random.below(order.remaining());
    });
}

/// Offers the vertices by weight / (1 + degree), roughly. It is weaker than weighted_greedy, and
/// several times as quick.
template <class Weight>
Vertices static_greedy(const Instance<Weight>& instance, Budget& budget) {
    constexpr Vertex ranks = 1024;
    constexpr int dropped_bits = 21;  // Of a float's 23, which leaves 4 ranks to an octave.
    const Graph& graph = instance.graph;
    const Rows order = detail::group(ranks, [&](auto put) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            const auto ratio =
                static_cast<float>(static_cast<double>(instance.weight(v)) / (1 + graph.degree(v)));
            put(ranks - 1 - (std::bit_cast<std::uint32_t>(ratio) >> dropped_bits), v);
        }
    });
    detail::Packing packing(graph);
    for (const Vertex v : order.entries) {
        if (!budget.spend(packing.offer(v))) break;
    }
    return packing.take();
}

/// Takes a vertex of greatest weight / (1 + remaining degree), to within 1%.
template <class Weight>
Vertices weighted_greedy(const Instance<Weight>& instance, Budget& budget) {
    const Graph& graph = instance.graph;
    detail::RatioOrder order(instance, budget);
    Vertices taken;
    Vertices dropped;
    while (order.remaining() > 0 && !budget.exhausted()) {
        const Vertex v = order.pop();
        taken.push_back(v);
        dropped.clear();
        for (const Vertex u : graph.neighbors(v)) {
            if (order.remove(u)) dropped.push_back(u);
        }
        // All are dropped before any is ranked again, which spares most of that on a dense graph.
        for (const Vertex u : dropped) {
            budget.spend(8 * std::uint64_t{graph.degree(u)});
            for (const Vertex w : graph.neighbors(u)) order.lower_degree(w);
        }
    }
    return taken;
}

/// Makes `best` at least as good as the greedy rules, unless the budget ends first. The weights
/// must be positive.
template <class Weight>
void improve_greedily(const Instance<Weight>& instance, Bracket<Weight>& best, Random& random,
                      Budget& budget) {
    const auto offer = [&](Vertices set) {
        best.improve(instance, budget.exhausted() ? repair(instance, set) : std::move(set));
    };
    if (!instance.unit()) {
        if (budget.spend(instance.graph.n())) offer(static_greedy(instance, budget));
        if (budget.spend(instance.graph.n())) offer(weighted_greedy(instance, budget));
    }
    if (!budget.spend(instance.graph.n())) return;
    Bracket<> found = min_degree_greedy(instance.graph, random, budget);
    if (instance.unit()) best.bound(found.upper_bound);
    offer(std::move(found.vertices));
}

}  // namespace pyrandis
