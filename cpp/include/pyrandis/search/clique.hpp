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

/// Removing vertices of least degree one by one, each has few later neighbours, and every clique
/// lies among the later neighbours of its first vertex.
class NeighborhoodSearch {
  public:
    NeighborhoodSearch(const Graph& graph, const SolveOptions& options, Bracket& best,
                       Budget& budget)
        : graph_(graph),
          options_(options),
          best_(best),
          budget_(budget),
          random_(options.seed, Purpose::solve),
          numbers_(graph.n(), no_vertex) {}

    void run() {
        orient();
        best_.upper_bound = 0;
        for (const Vertex v : order_)
            best_.upper_bound = std::max<std::uint64_t>(best_.upper_bound, 1 + later_[v].size());
        // A short proof settles nearly all neighbourhoods. The rest then share the budget.
        Vertices hard;
        for (const Vertex v : order_ | std::views::reverse) {
            if (!settle_quickly(v)) hard.push_back(v);
        }
        std::uint64_t bound = 0;
        for (std::size_t i = 0; i < hard.size(); ++i) {
            if (settle_quickly(hard[i])) continue;
            const double part = std::max(0.25, 1.0 / static_cast<double>(hard.size() - i));
            budget_.lend(budget_.share(part), [&](Budget& share) {
                share.value_elsewhere += 1;
                const Bracket found = search(complement(induced(hard[i]), budget_.control()), {},
                                             options_, random_, share);
                offer(hard[i], found.vertices);
                bound = std::max(bound, 1 + found.upper_bound);
            });
        }
        best_.upper_bound = std::max<std::uint64_t>(bound, best_.vertices.size());
    }

  private:
    void orient() {
        DegreeOrder remaining(graph_);
        Vertices rank(graph_.n());
        while (remaining.remaining() > 0) {
            rank[remaining[0]] = static_cast<Vertex>(order_.size());
            order_.push_back(remaining[0]);
            budget_.spend_or_throw(remaining.remove(order_.back()));
        }
        later_.entries.reserve(graph_.m());
        for (Vertex v = 0; v < graph_.n(); ++v) {
            budget_.spend_or_throw(graph_.degree(v));
            std::ranges::copy_if(graph_.neighbors(v), std::back_inserter(later_.entries),
                                 [&](Vertex u) { return rank[u] > rank[v]; });
            later_.end_row();
        }
    }

    /// The graph on the later neighbours of v.
    Graph induced(Vertex v) {
        const auto vertices = later_[v];
        for (Vertex i = 0; i < vertices.size(); ++i) numbers_[vertices[i]] = i;
        Buffer<Edge> edges;
        for (const Vertex u : vertices) {
            budget_.spend(8 + later_[u].size());
            for (const Vertex w : later_[u]) {
                if (numbers_[w] != no_vertex) edges.push_back({numbers_[u], numbers_[w]});
            }
        }
        for (const Vertex u : vertices) numbers_[u] = no_vertex;
        budget_.spend_or_throw(0);
        return from_edges(vertices.size(), std::move(edges), budget_.control());
    }

    /// Returns whether it is now known that v starts no clique better than the best.
    bool settle_quickly(Vertex v) {
        const std::uint64_t needed = best_.vertices.size();
        if (later_[v].size() < needed) return true;
        const Graph neighborhood = induced(v);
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
        for (Vertex& u : clique) u = later_[v][u];
        clique.push_back(v);
        best_.improve(std::move(clique));
        budget_.report(best_.vertices.size());
    }

    const Graph& graph_;
    const SolveOptions& options_;
    Bracket& best_;
    Budget& budget_;
    Random random_;
    Vertices order_;
    Rows later_;
    Vertices numbers_;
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
        if (graph.mean_degree() >= graph.n() * (graph.n() <= 3000 ? 0.05 : 0.2)) {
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
