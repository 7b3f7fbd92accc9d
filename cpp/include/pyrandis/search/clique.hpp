// Heavy cliques, as independent sets of the complement or of small parts of it.
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {

namespace detail {

/// One search of the whole complement beats many small ones, if the complement is not much larger.
inline bool complement_is_small(const Graph& graph) {
    constexpr Vertex cheap_n = 3000;
    constexpr double density_if_cheap = 0.05;
    constexpr double density = 0.2;
    return graph.mean_degree() >= graph.n() * (graph.n() <= cheap_n ? density_if_cheap : density);
}

/// Grows a clique from each vertex in turn, for a few passes' worth of work.
template <class Weight>
void grow_cliques(const Instance<Weight>& instance, Bracket<Weight>& best, Budget& budget) {
    constexpr std::uint64_t passes = 4;
    const Graph& graph = instance.graph;
    const auto promise = [&](Vertex v) {
        return static_cast<double>(instance.weight(v)) * graph.degree(v);
    };
    const std::uint64_t most = passes * (graph.n() + 2 * graph.m());
    if (instance.unit()) {
        Vertex most_neighbors = 0;
        for (Vertex v = 0; v < graph.n(); ++v)
            most_neighbors = std::max(most_neighbors, graph.degree(v));
        best.bound(most_neighbors + 1);
    }
    Vertices clique;
    Vertices candidates;
    for (std::uint64_t v = 0, read = 0; v < graph.n() && read < most; ++v) {
        if (!best.vertices.empty() && !budget.spend(1 + 20 * std::uint64_t{graph.degree(v)}))
            return;
        if (instance.weight(v) == 0) continue;
        clique.assign(1, v);
        candidates.assign(graph.neighbors(v).begin(), graph.neighbors(v).end());
        std::erase_if(candidates, [&](Vertex u) { return instance.weight(u) == 0; });
        while (!candidates.empty() &&
               instance.total(clique) + instance.total(candidates) > best.value) {
            read += candidates.size();
            clique.push_back(std::ranges::max(candidates, {}, promise));
            std::erase_if(candidates, [&](Vertex u) { return !graph.adjacent(clique.back(), u); });
        }
        if (instance.total(clique) > best.value) budget.report(best.improve(instance, clique));
    }
}

/// Searches the later neighbours of each vertex in turn.
template <class Weight>
class NeighborhoodSearch {
  public:
    NeighborhoodSearch(const Instance<Weight>& instance, Bracket<Weight>& best, Run& run,
                       Budget& budget)
        : instance_(instance),
          best_(best),
          run_(run),
          budget_(budget),
          degeneracy_(instance.graph, budget) {}

    void run() {
        // A hard neighbourhood near the top matters most, and may take this much of what is left.
        constexpr double least_share = 0.25;
        Weight bound = 0;
        for (const Vertex v : degeneracy_.order)
            bound = std::max(bound, instance_.weight(v) + instance_.total(degeneracy_.later[v]));
        best_.bound(bound);
        // A short proof settles nearly all neighbourhoods. The rest then share the budget.
        Vertices hard;
        for (const Vertex v : degeneracy_.order) {
            if (!settle_quickly(v)) hard.push_back(v);
        }
        bound = 0;
        for (std::size_t i = 0; i < hard.size(); ++i) {
            if (settle_quickly(hard[i])) continue;
            const double part = std::max(least_share, 1.0 / static_cast<double>(hard.size() - i));
            bound =
                std::max(bound, search_around(hard[i], neighborhood(hard[i]), budget_.share(part),
                                              [&](const auto& gaps, auto& found, Budget& share) {
                                                  search(gaps, found, run_, share);
                                              }));
        }
        best_.bound(std::max(bound, best_.value));
    }

  private:
    /// A later neighbour has a lower number in any part.
    Graph neighborhood(Vertex v) {
        return from_lower_rows(
            splitter_.rows_among(degeneracy_.later, degeneracy_.later[v], budget_),
            budget_.control());
    }

    /// Returns whether it is now known that v starts no clique better than the best.
    bool settle_quickly(Vertex v) {
        constexpr double short_proof = 1e6;
        constexpr double short_proof_per_pair = 50;
        const Weight needed = best_.value - instance_.weight(v);
        if (instance_.total(degeneracy_.later[v]) <= needed) return true;
        const Graph around = neighborhood(v);
        Weight heaviest = 0;
        for (const Vertex u : degeneracy_.later[v])
            heaviest = std::max(heaviest, instance_.weight(u));
        // A clique of k vertices has k (k - 1) / 2 edges.
        const auto k = static_cast<std::int64_t>(
            (1.001 + std::sqrt(1 + 8 * static_cast<double>(around.m()))) / 2);
        if (static_cast<double>(heaviest) * static_cast<double>(k) < 0x1p60 &&
            heaviest * k <= needed)
            return true;
        if (run_.options.baseline()) return false;
        const double work = short_proof + short_proof_per_pair * around.n() * around.n();
        return search_around(v, around, budget_.slice(work),
                             [&](const auto& gaps, auto& found, Budget& share) {
                                 prove_alone(gaps, found, needed, share);
                             }) <= best_.value;
    }

    /// Calls step(instance, bracket, budget) on the complement of v's neighbourhood, and returns a
    /// bound on the cliques that v starts.
    template <class Step>
    Weight search_around(Vertex v, const Graph& around, Budget&& allowance, Step step) {
        const Part<Weight> gaps({complement(around, budget_),
                                 {degeneracy_.later[v].begin(), degeneracy_.later[v].end()}},
                                instance_.weights);
        auto found = Bracket<Weight>::of(gaps.instance(), {});
        budget_.lend(std::move(allowance), [&](Budget& share) {
            share.add_elsewhere(instance_.weight(v));
            step(gaps.instance(), found, share);
        });
        Vertices clique = gaps.to_original(std::move(found.vertices));
        clique.push_back(v);
        budget_.report(best_.improve(instance_, std::move(clique)));
        return instance_.weight(v) + found.upper_bound;
    }

    Instance<Weight> instance_;
    Bracket<Weight>& best_;
    Run& run_;
    Budget& budget_;
    Degeneracy degeneracy_;
    Splitter splitter_;
};

template <class Weight>
void search_cliques(const Instance<Weight>& instance, Bracket<Weight>& best, Run& run,
                    Budget& budget) try {
    if (!complement_is_small(instance.graph))
        return NeighborhoodSearch(instance, best, run, budget).run();
    const Graph gaps = complement(instance.graph, budget);
    search(Instance<Weight>{gaps, instance.weights}, best, run, budget);
} catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far is the result.
}

}  // namespace detail

/// As `solve`, for cliques. It builds the whole complement only if that is not much larger than
/// the graph.
template <class Weight>
Bracket<Weight> max_clique(const Instance<Weight>& instance, const SolveOptions& options,
                           Control& control) {
    const auto search = [&](Bracket<Weight>& best, detail::Run& run, Budget& budget) {
        const auto grow = [&](Budget& share) { detail::grow_cliques(instance, best, share); };
        if (!options.baseline()) budget.unmetered(grow);
        budget.report(best.value);
        try {
            detail::with_plainest_form(instance, best, budget,
                                       [&](const auto& plain, auto& bracket, Budget& share) {
                                           detail::search_cliques(plain, bracket, run, share);
                                       });
        } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far stands.
        }
        if (best.vertices.empty()) grow(budget);
    };
    return detail::checked(instance, options, control, search,
                           [&](const Vertices& set) { return !find_gap(instance.graph, set); });
}

inline Bracket<> max_clique(const Graph& graph, const SolveOptions& options, Control& control) {
    return max_clique(Instance<>{graph}, options, control);
}

}  // namespace pyrandis
