// Recovering the cliques that a graph was made of, such as the values of each variable in a
// constraint problem, however its vertices are numbered. No set is larger than their number.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/bounds/clique_cover.hpp"

namespace pyrandis::detail {

class CliquePartition {
  public:
    /// It starts from the user's groups.
    CliquePartition(const Instance<>& instance, Budget& budget)
        : graph_(instance.graph),
          clique_of_(graph_.n(), no_vertex),
          around_(graph_.n()),
          seeds_(all_vertices(graph_)) {
        // The fewer neighbours a vertex has, the more plainly its clique shows among them.
        std::ranges::stable_sort(seeds_, std::greater{},
                                 [&](Vertex v) { return graph_.degree(v); });
        budget.spend(50 * std::uint64_t{graph_.n()});
        const Rows given = given_cliques(instance, true, budget);
        for (Vertex c = 0; c < given.size(); ++c) add(given[c]);
    }

    [[nodiscard]] bool complete() const { return placed_ == graph_.n(); }
    [[nodiscard]] Vertex clique_of(Vertex v) const { return clique_of_[v]; }

    /// Of the cliques so far.
    [[nodiscard]] Vertex size() const { return static_cast<Vertex>(sizes_.size()) - emptied_; }

    /// The number that it would reach if all further cliques were as large as the largest.
    [[nodiscard]] double least_size() const {
        return size() + static_cast<double>(graph_.n() - placed_) / std::max<Vertex>(largest_, 1);
    }

    /// Grows one more clique, first by those whose neighbours differ least from its first vertex's.
    void extend(Budget& budget) {
        while (clique_of_[seeds_.back()] != no_vertex) seeds_.pop_back();
        const Vertex seed = seeds_.back();
        around_.assign(graph_.neighbors(seed));
        std::vector<std::pair<Vertex, Vertex>> candidates;
        for (const Vertex u : graph_.neighbors(seed)) {
            if (clique_of_[u] != no_vertex) continue;
            Vertex shared = 0;
            for (const Vertex w : graph_.neighbors(u)) shared += around_.contains(w) ? 1 : 0;
            candidates.emplace_back(graph_.degree(u) + graph_.degree(seed) - 2 * shared, u);
            budget.spend(100 + graph_.degree(u));
        }
        std::ranges::sort(candidates);
        Vertices clique{seed};
        for (const Vertex u : candidates | std::views::values) {
            if (std::ranges::all_of(clique, [&](Vertex v) { return graph_.adjacent(u, v); }))
                clique.push_back(u);
        }
        add(clique);
        budget.spend(50 + 10 * clique.size() * clique.size());
        if (complete()) mend(budget);
    }

  private:
    void add(std::span<const Vertex> clique) {
        for (const Vertex v : clique) clique_of_[v] = static_cast<Vertex>(sizes_.size());
        sizes_.push_back(static_cast<Vertex>(clique.size()));
        largest_ = std::max(largest_, sizes_.back());
        placed_ += sizes_.back();
    }

    /// A false clique has taken a few vertices from each of several true ones. They go back.
    void mend(Budget& budget) {
        Vertices adjacent(sizes_.size());
        for (bool moved = true; moved;) {
            moved = false;
            for (Vertex v = 0; v < graph_.n(); ++v) {
                const Vertex own = clique_of_[v];
                Vertex best = own;
                --sizes_[own];
                for (const Vertex u : graph_.neighbors(v)) {
                    const Vertex other = clique_of_[u];
                    if (++adjacent[other] == sizes_[other] && sizes_[other] > sizes_[best])
                        best = other;
                }
                for (const Vertex u : graph_.neighbors(v)) adjacent[clique_of_[u]] = 0;
                clique_of_[v] = best;
                ++sizes_[best];
                emptied_ += sizes_[own] == 0 ? 1 : 0;
                moved = moved || best != own;
            }
            if (!budget.spend(8 * graph_.m())) return;
        }
    }

    const Graph& graph_;
    Vertices clique_of_;
    Marks around_;
    Vertices seeds_;
    Vertices sizes_;
    Vertex placed_ = 0;
    Vertex largest_ = 0;
    Vertex emptied_ = 0;
};

}  // namespace pyrandis::detail
