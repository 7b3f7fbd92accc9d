// Searching a core: the vertices to which the dual bound gives the least reduced cost. On graphs of
// many cliques a core that holds a better set often falls to the reductions.
#pragma once

#include <functional>

#include "pyrandis/search/bounds/clique_dual.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"

namespace pyrandis {

/// The whole search, as a step.
template <class Weight>
using Search = std::function<void(const Instance<Weight>&, Bracket<Weight>&, Budget&)>;

/// The dual must be certified.
template <class Weight>
class CoreSearch {
  public:
    CoreSearch(const Instance<Weight>& instance, const CliqueDual<Weight>& dual,
               Search<Weight> search)
        : instance_(instance), dual_(dual), search_(std::move(search)) {}

    [[nodiscard]] bool available() const { return search_ && dual_.certified(); }

    /// If the dual rules out enough vertices, searches the others. What that proves holds for all.
    void prove(Bracket<Weight>& best, Budget& budget) {
        constexpr double small_enough = 0.6;  // A larger core is hardly easier than the graph.
        const Vertices kept = vertices_where(
            instance_.graph.n(), [&](Vertex v) { return !dual_.rules_out(v, best.value); });
        if (static_cast<double>(kept.size()) > small_enough * instance_.graph.n()) return;
        const Weight bound = search_among(kept, best.vertices, best, budget).upper_bound;
        best.bound(std::max(best.value, bound));
    }

    /// Searches one noisy core after another, each with the best set in it.
    void improve(Bracket<Weight>& best, Random& random, Budget& budget) {
        constexpr double noise = 0.1;  // Of a weight. More varies the cores, and weakens them.
        // The cores settle at the size where reductions begin to fail. Beyond it little is found.
        constexpr double rounds = 20;
        constexpr double after_proof = 1.03;
        constexpr double after_no_proof = 0.95;
        const Vertex n = instance_.graph.n();
        const double round = budget.work_left() / rounds;
        while (!best.optimal() && budget.spend(100 * std::uint64_t{n})) {
            std::vector<double> doubts(n);
            for (Vertex v = 0; v < n; ++v)
                doubts[v] = dual_.reduced_cost(v) / static_cast<double>(instance_.weight(v)) +
                            noise * (random.uniform() - dual_.presence(v) / 2);
            for (const Vertex v : best.vertices) doubts[v] = -Budget::unlimited;
            Vertices kept = all_vertices(instance_.graph);
            std::ranges::stable_sort(kept, {}, [&](Vertex v) { return doubts[v]; });
            kept.resize(
                best.vertices.size() +
                static_cast<std::size_t>(part_ * static_cast<double>(n - best.vertices.size())));
            const bool proved = budget.lend(budget.slice(round), [&](Budget& share) {
                return search_among(kept, {}, best, share).optimal();
            });
            part_ = std::min(1.0, part_ * (proved ? after_proof : after_no_proof));
        }
    }

  private:
    /// An equal set replaces the best, so that the cores drift along plateaus.
    Bracket<Weight> search_among(const Vertices& kept, Vertices start, Bracket<Weight>& best,
                                 Budget& budget) {
        std::vector<Weight> weights(instance_.graph.n());
        for (const Vertex v : kept) weights[v] = instance_.weight(v);
        const Instance<Weight> core{instance_.graph, weights};
        std::erase_if(start, [&](Vertex v) { return weights[v] == 0; });
        auto found = Bracket<Weight>::of(core, std::move(start));
        search_(core, found, budget);
        if (found.value == best.value) best.vertices = found.vertices;
        best.improve(instance_, repair(instance_.graph, found.vertices));
        return found;
    }

    Instance<Weight> instance_;
    const CliqueDual<Weight>& dual_;
    Search<Weight> search_;
    double part_ = 0.4;  ///< Of the vertices outside the best set.
};

}  // namespace pyrandis
