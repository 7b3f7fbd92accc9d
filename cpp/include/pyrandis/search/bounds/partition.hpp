// Recovering the cliques that a graph was made of, such as the values of each variable in a
// constraint problem, however its vertices are numbered. No set is larger than their number.
#pragma once

#include "pyrandis/search/bounds/clique_cover.hpp"

namespace pyrandis::detail {

class Partition {
  public:
    /// It starts from the user's groups.
    Partition(const Instance<>& instance, Budget& budget)
        : graph_(instance.graph),
          clique_of_(graph_.n(), no_vertex),
          links_(graph_.n(), 0),
          seeds_(all_vertices(graph_)) {
        // The fewer neighbours a vertex has, the more plainly its clique shows among them.
        std::ranges::stable_sort(seeds_, std::greater{},
                                 [&](Vertex v) { return graph_.degree(v); });
        budget.spend(50 * std::uint64_t{graph_.n()});
        const Rows given = given_cliques(instance, true, budget);
        for (Vertex c = 0; c < given.size(); ++c) {
            sizes_.push_back(0);
            for (const Vertex v : given[c]) place(v, c);
        }
    }

    [[nodiscard]] bool complete() const { return placed_ == graph_.n(); }
    [[nodiscard]] Vertex clique_of(Vertex v) const { return clique_of_[v]; }

    /// Of the cliques so far.
    [[nodiscard]] Vertex size() const { return static_cast<Vertex>(sizes_.size()) - emptied_; }

    /// The number that it would reach if all further cliques were as large as the largest.
    [[nodiscard]] double least_size() const {
        return size() + static_cast<double>(graph_.n() - placed_) / std::max<Vertex>(largest_, 1);
    }

    /// Grows one more clique, always by the candidate with most neighbours among the others.
    void extend(Budget& budget) {
        while (clique_of_[seeds_.back()] != no_vertex) seeds_.pop_back();
        const auto clique = static_cast<Vertex>(sizes_.size());
        sizes_.push_back(0);
        place(seeds_.back(), clique);
        Vertices candidates;
        for (const Vertex u : graph_.neighbors(seeds_.back())) {
            if (clique_of_[u] == no_vertex) candidates.push_back(u);
        }
        for (const Vertex u : candidates) link(u, +1, budget);
        for (Vertices common; !candidates.empty(); candidates.swap(common)) {
            const Vertex v = std::ranges::max(candidates, {}, [&](Vertex u) { return links_[u]; });
            place(v, clique);
            common.clear();
            for (const Vertex u : candidates)
                graph_.adjacent(v, u) ? common.push_back(u) : link(u, -1, budget);
            budget.spend(20 * candidates.size());
        }
        if (complete()) mend(budget);
    }

  private:
    void place(Vertex v, Vertex clique) {
        clique_of_[v] = clique;
        largest_ = std::max(largest_, ++sizes_[clique]);
        ++placed_;
    }

    void link(Vertex v, int step, Budget& budget) {
        for (const Vertex u : graph_.neighbors(v)) links_[u] += step;
        budget.spend(graph_.degree(v));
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
                ++sizes_[clique_of_[v] = best];
                emptied_ += sizes_[own] == 0 ? 1 : 0;
                moved = moved || best != own;
            }
            if (!budget.spend(8 * graph_.m())) return;
        }
    }

    const Graph& graph_;
    Vertices clique_of_;
    std::vector<std::int32_t> links_;  ///< Neighbours among the candidates.
    Vertices seeds_;
    Vertices sizes_;
    Vertex placed_ = 0;
    Vertex largest_ = 0;
    Vertex emptied_ = 0;
};

}  // namespace pyrandis::detail
