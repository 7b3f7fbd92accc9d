// The entry point for finding large independent sets.
#pragma once

#include <optional>

#include "pyrandis/search/anneal.hpp"
#include "pyrandis/search/clique_cover.hpp"
#include "pyrandis/search/reduce/kernel.hpp"

namespace pyrandis {

enum class Method : std::uint8_t { automatic, anneal, greedy, min_degree, karp_sipser };

struct SolveOptions {
    Method method = Method::automatic;
    std::optional<double> time_limit;  ///< In seconds. Without one, `effort` fixes the work.
    double effort = 1;
    unsigned threads = 1;
    std::uint64_t seed = 0;
    Vertices start;  ///< An independent set that the result is no smaller than.
};

namespace detail {

inline Bracket run_baseline(const Graph& graph, Method method, Random& random, Budget& budget) {
    if (method == Method::greedy) return random_greedy(graph, random, budget);
    if (method == Method::min_degree) return min_degree_greedy(graph, random, budget);
    return karp_sipser(graph, random, budget);
}

inline Budget budget_for(const Graph& graph, const SolveOptions& options, bool runs_to_end,
                         Control& control) {
    if (options.time_limit) return Budget::of_seconds(*options.time_limit, control);
    const double work = options.effort * (2e9 + 100 * static_cast<double>(graph.m()));
    return Budget::of_work(runs_to_end ? Budget::unlimited : work, control);
}

}  // namespace detail

/// A checked independent set in increasing order, with an upper bound on the independence number.
/// If `control` stops it, it returns the best that it has.
inline Bracket solve(const Graph& graph, const SolveOptions& options, Control& control) {
    require(options.time_limit.value_or(0) >= 0, "time_limit must be at least 0, not ",
            options.time_limit.value_or(0));
    require(options.effort > 0, "effort must be positive, not ", options.effort);
    require(options.threads > 0, "threads must be at least 1, not 0");
    require(!find_conflict(graph, options.start), "start is not an independent set");
    const bool baseline = options.method >= Method::greedy;
    Budget budget = detail::budget_for(graph, options, baseline, control);
    Random random(options.seed, Purpose::solve);

    Bracket best{{}, graph.n()};
    if (baseline) {
        require(options.start.empty(), "start has no meaning for the greedy methods");
        budget.reserve(2e-9 * static_cast<double>(graph.n() + graph.m()));
        best = detail::run_baseline(graph, options.method, random, budget);
        best.upper_bound = std::min(best.upper_bound, clique_cover_bound(graph, budget));
    } else {
        best.vertices = repair(graph, options.start);
        budget.report(best.vertices.size());
        // Repairing, lifting and checking the answer are each a pass like that one.
        budget.reserve(5 * budget.seconds());
        search_kernel(graph, best, budget, [&](const Graph& kernel, Bracket& found, Budget& share) {
            Budget bounding = share.share(0.1);
            found.upper_bound = clique_cover_bound(kernel, bounding);
            share.settle(bounding);
            found.improve(anneal(kernel, found, options.threads, random, share));
        });
    }

    best.vertices = members(membership(graph.n(), best.vertices));
    if (find_conflict(graph, best.vertices) || best.vertices.size() > best.upper_bound) {
        throw std::logic_error("the result failed its check; please report this graph and seed");
    }
    budget.report(best.vertices.size());
    return best;
}

}  // namespace pyrandis
