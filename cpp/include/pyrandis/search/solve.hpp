// The entry point for finding large independent sets.
#pragma once

#include <optional>

#include "pyrandis/search/portfolio.hpp"
#include "pyrandis/search/reduce/kernel.hpp"

namespace pyrandis {

enum class Method : std::uint8_t { automatic, exact, anneal, greedy, min_degree, karp_sipser };

struct SolveOptions {
    Method method = Method::automatic;
    std::optional<double> time_limit{};  ///< In seconds. Without one, `effort` fixes the work.
    double effort = 1;
    unsigned threads = 1;
    std::uint64_t seed = 0;
    Vertices start{};  ///< A solution that the result is no worse than.

    [[nodiscard]] bool baseline() const { return method >= Method::greedy; }

    /// Checks the options, and starts the clock.
    [[nodiscard]] Budget budget(const Graph& graph, Control& control) const {
        require(time_limit.value_or(0) >= 0, "time_limit must be at least 0, not ",
                time_limit.value_or(0));
        require(effort > 0, "effort must be positive, not ", effort);
        require(threads > 0, "threads must be at least 1, not 0");
        require(start.empty() || !baseline(), "start has no meaning for the greedy methods");
        if (time_limit) return Budget::of_seconds(*time_limit, control);
        const double work = effort * (2e9 + 100 * static_cast<double>(graph.m()));
        return Budget::of_work(baseline() || method == Method::exact ? Budget::unlimited : work,
                               control);
    }
};

namespace detail {

inline Bracket run_baseline(const Graph& graph, Method method, Random& random, Budget& budget) {
    budget.reserve(3e-9 * static_cast<double>(graph.n() + graph.m()));  // For the final check.
    Bracket best = method == Method::greedy       ? random_greedy(graph, random, budget)
                   : method == Method::min_degree ? min_degree_greedy(graph, random, budget)
                                                  : karp_sipser(graph, random, budget);
    best.upper_bound = std::min(best.upper_bound, clique_cover_bound(graph, budget));
    return best;
}

inline void search_component(const Graph& graph, Bracket& best, const SolveOptions& options,
                             Random& random, Budget& budget) {
    if (options.method == Method::anneal) {
        return best.improve(anneal(graph, best, options.threads, random, budget));
    }
    if (graph.n() <= 64) return prove_small(graph, best, budget);
    // Which thread finds what depends on the load, and a fixed amount of work must give one result.
    const bool repeatable = options.method == Method::automatic && !options.time_limit;
    Portfolio portfolio(graph, best, options.threads, repeatable ? 1 : options.threads, random,
                        budget);
    options.method == Method::exact ? portfolio.insist() : portfolio.balance();
}

inline Bracket search(const Graph& graph, std::span<const Vertex> start,
                      const SolveOptions& options, Random& random, Budget& budget) {
    if (options.baseline()) return run_baseline(graph, options.method, random, budget);
    const double began = budget.seconds();
    Bracket best{repair(graph, start), graph.n()};
    budget.report(best.vertices.size());
    // Repairing, lifting and checking the answer are each a pass like that one.
    budget.reserve(5 * (budget.seconds() - began));
    search_kernel(graph, best, budget, [&](const Graph& part, Bracket& bracket, Budget& share) {
        search_component(part, bracket, options, random, share);
    });
    return best;
}

inline void require_checked(bool passed) {
    if (!passed)
        throw std::logic_error("the result failed its check; please report this graph and seed");
}

/// Sorts the result and checks it, given that it is `valid` as a set.
template <class Valid>
Bracket checked(const Graph& graph, Bracket best, Budget& budget, Valid valid) {
    best.vertices = members(membership(graph.n(), best.vertices));
    require_checked(valid(best.vertices) && best.vertices.size() <= best.upper_bound);
    budget.report(best.vertices.size());
    return best;
}

}  // namespace detail

/// A checked independent set in increasing order, with an upper bound on the independence number.
/// If `control` stops it, it returns the best that it has.
inline Bracket solve(const Graph& graph, const SolveOptions& options, Control& control) {
    Budget budget = options.budget(graph, control);
    const auto independent = [&](const Vertices& vertices) {
        return !find_conflict(graph, vertices);
    };
    require(independent(options.start), "start is not an independent set");
    Random random(options.seed, Purpose::solve);
    return detail::checked(graph, detail::search(graph, options.start, options, random, budget),
                           budget, independent);
}

}  // namespace pyrandis
