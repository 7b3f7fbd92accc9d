// The entry points for graphs with vertex weights.
#pragma once

#include "pyrandis/search/clique.hpp"
#include "pyrandis/search/weighted/anneal.hpp"
#include "pyrandis/search/weighted/branch.hpp"

namespace pyrandis {

/// A set, its weight, and a weight that no solution exceeds.
struct WeightedBracket {
    Vertices vertices;
    Weight weight;
    Weight upper_bound;

    [[nodiscard]] double value() const { return static_cast<double>(weight); }
    [[nodiscard]] bool optimal() const { return weight >= upper_bound; }

    void improve(Vertices other, std::span<const Weight> weights) {
        const Weight other_weight = total(weights, other);
        if (other_weight > weight) *this = {std::move(other), other_weight, upper_bound};
    }
};

namespace detail {

/// Keeps `wanted`, and then offers the vertices by their weight over their degree, roughly.
inline WeightedBracket weighted_greedy(const Graph& graph, std::span<const Weight> weights,
                                       Vertices wanted) {
    const Rows order = group(1024, [&](auto put) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            // The exponent and two bits of the mantissa.
            put(1023 - (std::bit_cast<std::uint32_t>(static_cast<float>(
                            static_cast<double>(weights[v]) / (graph.degree(v) + 1))) >>
                        21),
                v);
        }
    });
    wanted.insert(wanted.end(), order.entries.begin(), order.entries.end());
    WeightedBracket best{{}, {}, total(weights, order.entries)};
    best.improve(repair(graph, wanted), weights);
    return best;
}

inline void search_weighted_component(const Graph& graph, const Weights& weights,
                                      WeightedBracket& best, const SolveOptions& options,
                                      Random& random, Budget& budget) {
    const auto open = [&] { return !best.optimal() && !budget.exhausted(); };
    const auto cool = [&](double work) {
        if (!open()) return;
        budget.lend(budget.slice(work), [&](Budget& share) {
            best.improve(anneal(graph, weights, best.vertices, options.threads, random, share),
                         weights);
        });
    };
    const auto prove = [&](double work) {
        if (!open() || options.method == Method::anneal) return;
        budget.lend(budget.slice(work), [&](Budget& share) {
            WeightedGoal goal{best.weight};
            WeightedBrancher(graph, weights, goal, share).run();
            if (goal.best) best.improve(std::move(*goal.best), weights);
            if (!share.exhausted()) best.upper_bound = best.weight;
        });
    };
    best.upper_bound = budget.lend(budget.share(0.1), [&](Budget& share) {
        return weighted_cover_bound(Residual(graph), weights, share);
    });
    if (graph.n() <= 64) prove(Budget::unlimited);
    const double trial = std::max(1e6, 50 * static_cast<double>(graph.n() + graph.m()));
    if (options.method == Method::exact) {
        cool(std::min(30 * trial, 0.2 * budget.work_left()));
        return prove(Budget::unlimited);
    }
    if (options.method == Method::automatic && graph.n() <= 5000) {
        cool(std::min(trial, 0.1 * budget.work_left()));
        prove((graph.n() <= 500 ? 0.5 : 0.05) * budget.work_left());
    }
    cool(Budget::unlimited);
}

/// For positive weights.
inline WeightedBracket search_weighted(const Graph& graph, const Weights& weights,
                                       const Vertices& start, const SolveOptions& options,
                                       Random& random, Budget& budget) {
    const double began = budget.seconds();
    WeightedBracket best = weighted_greedy(graph, weights, start);
    budget.report(best.weight);
    budget.reserve(3 * (budget.seconds() - began));
    try {
        budget.spend_or_throw(graph.n());
        WeightedResidual state(graph, weights);
        budget.lend(budget.share(0.3), [&](Budget& share) { state.reduce(share); });
        const std::vector<Subgraph> parts = Splitter(state.graph).extract_components(budget);

        const Membership first = membership(graph.n(), best.vertices);
        std::vector<WeightedBracket> brackets;
        brackets.reserve(parts.size());
        for (const Subgraph& part : parts) {
            brackets.push_back(weighted_greedy(part.graph, select(state.weights, part.original),
                                               part.restrict(first)));
        }
        const auto search = [&](std::size_t i, Budget& share) {
            search_weighted_component(parts[i].graph, select(state.weights, parts[i].original),
                                      brackets[i], options, random, share);
        };
        const Vertices found =
            search_components(parts, brackets, static_cast<double>(state.gained), budget, search);
        best.improve(state.graph.lifting.lift(graph.n(), found), weights);
        Weight bound = state.gained;
        for (const WeightedBracket& bracket : brackets) bound += bracket.upper_bound;
        best.upper_bound = std::min(best.upper_bound, bound);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far is the result.
    }
    return best;
}

/// For positive weights. See NeighborhoodSearch.
inline WeightedBracket search_weighted_clique(const Graph& graph, const Weights& weights,
                                              const Vertices& start, const SolveOptions& options,
                                              Random& random, Budget& budget) {
    WeightedBracket best{start, total(weights, start),
                         total(weights, std::views::iota(Vertex{0}, graph.n()))};
    if (graph.n() > 0)
        best.improve({static_cast<Vertex>(std::ranges::max_element(weights) - weights.begin())},
                     weights);
    try {
        if (complement_is_small(graph)) {
            return search_weighted(complement(graph, budget.control()), weights, best.vertices,
                                   options, random, budget);
        }
        Orientation orientation(graph, budget);
        Weight bound;
        for (const Vertex v : orientation.order | std::views::reverse) {
            const auto later = orientation.later[v];
            Weight most = weights[v] + total(weights, later);
            if (most > best.weight && !budget.exhausted()) {
                budget.lend(budget.share(0.1), [&](Budget& share) {
                    share.value_elsewhere += static_cast<double>(weights[v]);
                    const Graph gaps = complement(orientation.induced(v, share), share.control());
                    WeightedBracket found =
                        search_weighted(gaps, select(weights, later), {}, options, random, share);
                    most = weights[v] + found.upper_bound;
                    best.improve(orientation.with(v, std::move(found.vertices)), weights);
                });
            }
            bound = std::max(bound, most);
        }
        best.upper_bound = std::max(bound, best.weight);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the best so far is the result.
    }
    return best;
}

/// Leaves out the vertices that add no weight, searches, and checks the result.
template <class Search, class Valid>
WeightedBracket solve_weighted(const Graph& graph, const Weights& weights,
                               const SolveOptions& options, Control& control, Search search,
                               Valid valid) {
    Budget budget = options.budget(graph, control);
    require(weights.size() == graph.n(), "there must be a weight for each of the ", graph.n(),
            " vertices");
    require(!options.baseline(), "the greedy methods cannot use weights");
    require(valid(options.start), "start is not a solution");
    Subgraph positive;
    for (Vertex v = 0; v < graph.n(); ++v) {
        if (weights[v] > Weight{}) positive.original.push_back(v);
    }
    const bool all = positive.original.size() == graph.n();
    if (!all) positive.graph = induced(graph, positive.original, Control{});
    Random random(options.seed, Purpose::solve);
    const Vertices start =
        all ? options.start : positive.restrict(membership(graph.n(), options.start));
    WeightedBracket best = search(all ? graph : positive.graph, select(weights, positive.original),
                                  start, options, random, budget);
    best.vertices = members(membership(graph.n(), positive.to_original(std::move(best.vertices))));
    require_checked(valid(best.vertices) && total(weights, best.vertices) <= best.upper_bound);
    budget.report(best.weight);
    return best;
}

}  // namespace detail

/// As `solve`, for the greatest total weight. The positive weights must sum to below 2^weight_bits.
inline WeightedBracket solve(const Graph& graph, const Weights& weights,
                             const SolveOptions& options, Control& control) {
    return detail::solve_weighted(graph, weights, options, control, detail::search_weighted,
                                  [&](const Vertices& set) { return !find_conflict(graph, set); });
}

inline WeightedBracket max_clique(const Graph& graph, const Weights& weights,
                                  const SolveOptions& options, Control& control) {
    return detail::solve_weighted(graph, weights, options, control, detail::search_weighted_clique,
                                  [&](const Vertices& set) { return !find_gap(graph, set); });
}

}  // namespace pyrandis
