// The entry point for finding heavy independent sets. docs/architecture.md follows one call.
#pragma once

#include "pyrandis/search/baselines.hpp"
#include "pyrandis/search/keep_start.hpp"
#include "pyrandis/search/route.hpp"

namespace pyrandis {
namespace detail {

/// Starts the clock, calls search(bracket, turn), and sorts and checks the result.
template <class Weight, class Search, class Valid>
Bracket<Weight> checked(const Instance<Weight>& instance, const SolveOptions& options,
                        Control& control, Search search, Valid valid) {
    Budget budget = options.budget(instance.graph, control);
    require(instance.unit() || instance.weights.size() == instance.graph.n(),
            "there must be a weight for each of the ", instance.graph.n(), " vertices");
    require(std::ranges::all_of(instance.weights, [](Weight weight) { return weight >= 0; }),
            "weights must be at least 0");
    require(instance.groups_of == nullptr || instance.groups_of->size() == instance.graph.n(),
            "groups_of must have a row for each of the ", instance.graph.n(), " vertices");
    require(valid(options.start), "start is not a solution");
    auto best = Bracket<Weight>::of(instance, options.start);
    const auto is_barred = [&](Vertex v) { return instance.weight(v) == 0; };
    std::erase_if(best.vertices, is_barred);
    const Wide floor = std::clamp<Wide>(options.cutoff.value_or(0) - 1, 0, best.upper_bound);
    if constexpr (std::is_integral_v<Weight>)
        best.floor = static_cast<Weight>(floor.low);
    else
        best.floor = floor;
    Random random(options.seed, Purpose::solve);
    const Turn turn{options.threads, random, budget};
    if (!best.vertices.empty()) turn.reach(best.value);
    search(best, turn);
    turn.record("check", best, [&](const Turn&) {
        best.vertices = members(membership(instance.graph.n(), best.vertices));
        const bool allowed = valid(best.vertices) && std::ranges::none_of(best.vertices, is_barred);
        if (!allowed || instance.total(best.vertices) != best.value ||
            best.value > best.upper_bound)
            throw std::logic_error(
                "the result failed its check; please report this graph and seed");
    });
    control.ledger.close(best.value);
    return best;
}

/// Searches for sets or cliques, and then undoes the changes to any start that gained nothing.
template <class Weight>
void search_from_start(const Instance<Weight>& instance, bool clique, Bracket<Weight>& best,
                       const SolveOptions& options, const Turn& turn) {
    if (options.baseline()) return apply_baseline(instance, clique, best, options.method, turn);
    const auto search = clique ? search_cliques<Weight> : search_sets<Weight>;
    if (best.vertices.empty()) return search(instance, best, options, turn);
    const Vertices start = best.vertices;
    turn.lend(turn.budget.share(1 - options.parameters["keeping_share"]),
              [&](const Turn& own) { search(instance, best, options, own); });
    turn.record("keep-start", best, [&](const Turn&) {
        turn.budget.unmetered(
            [&](Budget& rest) { keep_start(instance, clique, start, best, rest); });
    });
}

}  // namespace detail

/// A checked independent set in increasing order, with an upper bound on the weight of all. If
/// `control` stops it, it returns the best that it has. A vertex of weight 0 is never chosen, and
/// the weights must sum to below 2^weight_bits.
template <class Weight>
Bracket<Weight> solve(const Instance<Weight>& instance, const SolveOptions& options,
                      Control& control) {
    const auto search = [&](Bracket<Weight>& best, const Turn& turn) {
        detail::search_from_start(instance, false, best, options, turn);
    };
    return detail::checked(instance, options, control, search, [&](const Vertices& set) {
        return !find_conflict(instance.graph, set);
    });
}

inline Bracket<> solve(const Graph& graph, const SolveOptions& options, Control& control) {
    return solve(Instance<>{graph}, options, control);
}

}  // namespace pyrandis
