// Large cliques, as independent sets of the complement or of small parts of it.
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {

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

namespace detail {

inline bool complement_is_small(const Graph& graph) {
    return graph.mean_degree() >= graph.n() * (graph.n() <= 3000 ? 0.05 : 0.2);
}

/// Removing vertices of least degree one by one, each has few later neighbours, and every clique
/// lies among the later neighbours of its first vertex.
class Orientation {
  public:
    Vertices order;
    Rows later;

    Orientation(const Graph& graph, Budget& budget) : numbers_(graph.n(), no_vertex) {
        DegreeOrder remaining(graph);
        Vertices rank(graph.n());
        while (remaining.remaining() > 0) {
            rank[remaining[0]] = static_cast<Vertex>(order.size());
            order.push_back(remaining[0]);
            budget.spend_or_throw(remaining.remove(order.back()));
        }
        later.entries.reserve(graph.m());
        for (Vertex v = 0; v < graph.n(); ++v) {
            budget.spend_or_throw(graph.degree(v));
            std::ranges::copy_if(graph.neighbors(v), std::back_inserter(later.entries),
                                 [&](Vertex u) { return rank[u] > rank[v]; });
            later.end_row();
        }
    }

    /// The graph on the later neighbours of v.
    Graph induced(Vertex v, Budget& budget) {
        const auto vertices = later[v];
        for (Vertex i = 0; i < vertices.size(); ++i) numbers_[vertices[i]] = i;
        Buffer<Edge> edges;
        for (const Vertex u : vertices) {
            budget.spend(8 + later[u].size());
            for (const Vertex w : later[u]) {
                if (numbers_[w] != no_vertex) edges.push_back({numbers_[u], numbers_[w]});
            }
        }
        for (const Vertex u : vertices) numbers_[u] = no_vertex;
        return from_edges(vertices.size(), std::move(edges), budget.control());
    }

    /// v, with a clique of induced(v) in the numbers of the whole graph.
    [[nodiscard]] Vertices with(Vertex v, Vertices clique) const {
        for (Vertex& u : clique) u = later[v][u];
        clique.push_back(v);
        return clique;
    }

  private:
    Vertices numbers_;
};

/// Searches the later neighbours of each vertex in turn.
class NeighborhoodSearch {
  public:
    NeighborhoodSearch(const Graph& graph, const SolveOptions& options, Bracket& best,
                       Budget& budget)
        : orientation_(graph, budget),
          options_(options),
          best_(best),
          budget_(budget),
          random_(options.seed, Purpose::solve) {}

    void run() {
        best_.upper_bound = 0;
        for (const Vertex v : orientation_.order)
            best_.upper_bound =
                std::max<std::uint64_t>(best_.upper_bound, 1 + orientation_.later[v].size());
        // A short proof settles nearly all neighbourhoods. The rest then share the budget.
        Vertices hard;
        for (const Vertex v : orientation_.order | std::views::reverse) {
            if (!settle_quickly(v)) hard.push_back(v);
        }
        std::uint64_t bound = 0;
        for (std::size_t i = 0; i < hard.size(); ++i) {
            if (settle_quickly(hard[i])) continue;
            const double part = std::max(0.25, 1.0 / static_cast<double>(hard.size() - i));
            budget_.lend(budget_.share(part), [&](Budget& share) {
                share.value_elsewhere += 1;
                const Bracket found =
                    search(complement(orientation_.induced(hard[i], share), budget_.control()), {},
                           options_, random_, share);
                offer(hard[i], found.vertices);
                bound = std::max(bound, 1 + found.upper_bound);
            });
        }
        best_.upper_bound = std::max<std::uint64_t>(bound, best_.vertices.size());
    }

  private:
    /// Returns whether it is now known that v starts no clique better than the best.
    bool settle_quickly(Vertex v) {
        const std::uint64_t needed = best_.vertices.size();
        if (orientation_.later[v].size() < needed) return true;
        budget_.spend_or_throw(0);
        const Graph neighborhood = orientation_.induced(v, budget_);
        if (neighborhood.m() < needed * (needed - 1) / 2) return true;
        if (options_.baseline()) return false;
        const Graph gaps = complement(neighborhood, budget_.control());
        return budget_.lend(budget_.slice(1e6 + 100 * static_cast<double>(gaps.m())),
                            [&](Budget& share) {
                                Goal goal{.floor = static_cast<std::int64_t>(needed) - 1};
                                Workspace workspace{share};
                                Brancher(gaps, goal, workspace).run();
                                if (goal.best) offer(v, *goal.best);
                                return !share.exhausted();
                            });
    }

    void offer(Vertex v, Vertices clique) {
        best_.improve(orientation_.with(v, std::move(clique)));
        budget_.report(best_.vertices.size());
    }

    Orientation orientation_;
    const SolveOptions& options_;
    Bracket& best_;
    Budget& budget_;
    Random random_;
};

}  // namespace detail

/// As `solve`, for cliques. It builds the whole complement only if that is not much larger than
/// the graph.
inline Bracket max_clique(const Graph& graph, const SolveOptions& options, Control& control) {
    Budget budget = options.budget(graph, control);
    const auto complete = [&](const Vertices& vertices) { return !find_gap(graph, vertices); };
    require(complete(options.start), "start is not a clique");
    Bracket best{options.start, graph.n()};
    if (graph.n() > 0) best.improve(Vertices{0});
    try {
        if (detail::complement_is_small(graph)) {
            Random random(options.seed, Purpose::solve);
            best.improve(
                detail::search(complement(graph, control), options.start, options, random, budget));
        } else {
            detail::NeighborhoodSearch(graph, options, best, budget).run();
        }
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far is the result.
    }
    return detail::checked(graph, std::move(best), budget, complete);
}

}  // namespace pyrandis
