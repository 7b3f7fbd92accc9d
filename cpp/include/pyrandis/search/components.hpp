// Searching an instance through the components of its kernel.
#pragma once

#include "pyrandis/search/bounds/clique_cover.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/reduce/kernel.hpp"

namespace pyrandis {
namespace detail {

template <class Weight>
Weight quick_bound(const Instance<Weight>& instance, Budget& budget) {
    // Without weights, a large graph is most likely random, and then this bound is weak.
    const double share_if_large = instance.unit() ? 0.03 : 0.15;
    return budget.lend(budget.share(instance.graph.n() <= large_graph ? 1 : share_if_large),
                       [&](Budget& lent) {
                           const Weight given =
                               instance.groups_of ? group_bound(instance, lent) : instance.total();
                           return std::min(given, clique_cover_bound(instance, lent));
                       });
}

/// Gives each open component a share in proportion to its edges. What the small ones leave goes to
/// the larger.
template <class Weight, class Search>
void search_components(const Kernel<Weight>& kernel, std::vector<Bracket<Weight>>& brackets,
                       const Bracket<Weight>& whole, const Turn& turn, Search& search) {
    // A small component is soon proved, and so may take more than its edges would give it.
    constexpr double work_of_a_short_proof = 1e6;
    constexpr double most_for_a_short_proof = 0.5;

    Budget& budget = turn.budget;
    const auto open_edges = [&](std::size_t i) {
        return brackets[i].settled() ? 0 : static_cast<double>(kernel.components[i].graph.m());
    };
    Weight value = kernel.gained;
    Weight bound = kernel.gained;
    double edges_left = 0;
    for (std::size_t i = 0; i < brackets.size(); ++i) {
        value += brackets[i].value;
        bound += brackets[i].upper_bound;
        edges_left += open_edges(i);
    }
    turn.as("reduce").reach(value);
    turn.as("reduce").bound(bound);
    const double all_edges = edges_left;
    for (std::size_t i = 0; i < brackets.size() && bound > whole.floor && !budget.exhausted();
         ++i) {
        const double edges = open_edges(i);
        if (edges == 0) continue;
        const bool is_small = kernel.components[i].graph.n() <= small_graph;
        const double least =
            is_small ? std::min(work_of_a_short_proof / budget.work_left(), most_for_a_short_proof)
                     : 0;
        const Weight elsewhere = value - brackets[i].value;
        bound -= brackets[i].upper_bound;
        // What the others have reached leaves only so much of the whole's bound for this one.
        brackets[i].bound(whole.upper_bound - elsewhere);
        brackets[i].floor = std::max<Weight>(whole.floor - bound, 0);
        const Report report = turn.report.beside(elsewhere, bound)
                                  .over(1 - edges_left / all_edges, edges / all_edges);
        turn.lend(budget.share(std::max(edges / edges_left, least)), [&](const Turn& own) {
            search(kernel.components[i].instance(), brackets[i], own.with(report));
        });
        value = elsewhere + brackets[i].value;
        bound += brackets[i].upper_bound;
        edges_left -= edges;
    }
}

/// A target may need progress in every component, so then short rounds come first. In the end,
/// what the largest components leave goes round again.
template <class Weight, class Search>
void search_in_rounds(const Kernel<Weight>& kernel, std::vector<Bracket<Weight>>& brackets,
                      const Bracket<Weight>& whole, const Turn& turn, Search& search) {
    Budget& budget = turn.budget;
    constexpr double first_round = 1e7;
    constexpr double growth = 3;
    const auto round = [&](const Turn& own) {
        search_components(kernel, brackets, whole, own, search);
    };
    const auto open = [&] {
        return budget.exhausted() ? 0
                                  : std::ranges::count(brackets, false, &Bracket<Weight>::settled);
    };
    for (double work = first_round;
         budget.control().target && open() > 1 && growth * growth * work < budget.work_left();
         work *= growth)
        turn.lend(budget.slice(work), round);
    round(turn);
    if (open() > 0) round(turn);
}

}  // namespace detail

/// Improves `best` by calling search(component, its bracket, its turn) for each component.
template <class Weight, class Search>
void search_kernel(const Instance<Weight>& instance, const Kernel<Weight>& kernel,
                   Bracket<Weight>& best, const Turn& turn, Search search) {
    Budget& budget = turn.budget;
    const Membership start = membership(instance.graph.n(), best.vertices);
    std::vector<Bracket<Weight>> brackets;
    for (const Part<Weight>& part : kernel.components) {
        Bracket<Weight>& bracket = brackets.emplace_back(
            Bracket<Weight>::of(part.instance(), repair(part.graph, part.restrict(start))));
        // Of a set of the whole, nothing is left in the vertices that structions have added.
        if (part.original.back() >= instance.graph.n())
            bracket.improve(part.instance(),
                            repair(part.graph, weighted_greedy(part.instance(), budget)));
        bracket.bound(detail::quick_bound(part.instance(), budget));
        if (kernel.crownless) bracket.bound(part.graph.n() / 2);
    }
    detail::search_in_rounds(kernel, brackets, best, turn, search);

    Vertices found;
    Weight bound = kernel.gained;
    for (std::size_t i = 0; i < brackets.size(); ++i) {
        for (const Vertex v : brackets[i].vertices)
            found.push_back(kernel.components[i].original[v]);
        bound += brackets[i].upper_bound;
    }
    best.improve(instance, kernel.lifting.lift(instance.graph.n(), found));
    best.bound(bound);
}

}  // namespace pyrandis
