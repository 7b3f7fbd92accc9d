// Searching an instance through its kernel: the components that the reductions leave.
#pragma once

#include "pyrandis/search/bounds/clique_cover.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/reduce/blow_up.hpp"
#include "pyrandis/search/reduce/crown.hpp"
#include "pyrandis/search/shape.hpp"

namespace pyrandis {

template <class Weight>
struct Kernel {
    std::vector<Part<Weight>> components;  ///< From smallest to largest.
    Lifting lifting;
    Weight gained = 0;  ///< What the lifting adds to a set of the components.
    bool crownless = false;

    [[nodiscard]] double largest() const {
        return components.empty() ? 0 : components.back().graph.n();
    }

    [[nodiscard]] Ledger::Kernel summary(std::string_view step, double seconds) const {
        Ledger::Kernel summary{seconds, step, 0, 0, components.size()};
        for (const Part<Weight>& part : components) {
            summary.n += part.graph.n();
            summary.m += part.graph.m();
        }
        return summary;
    }
};

namespace detail {

/// Returns whether it is known that no set has more than half of the remaining vertices.
template <class Weight>
bool apply_reductions(Residual<Weight>& residual, double least_credit, Budget& budget) {
    // The costly rules get this fraction of the stage's budget on trust, and more as vertices go.
    // More trust finds reductions that start late, and slows down random graphs, which have none.
    constexpr double trusted = 0.03;
    const auto allowance = [&] {
        return trusted + residual.fraction_removed() - budget.fraction();
    };
    // The weighted rules can go on finding a little for a long time. So however large the budget,
    // each of their stages starts with a few passes of credit, and earns more by removals.
    constexpr double passes_on_credit = 100;
    constexpr double credit_per_removal = 1e5;
    const auto credit = [&] {
        return least_credit + passes_on_credit * static_cast<double>(residual.n() + residual.m());
    };
    const auto worthwhile = [&] {
        return
            [&, first = credit(), n = static_cast<double>(residual.n()), began = residual.work()] {
                const double balance = first + credit_per_removal * (n - residual.n()) -
                                       static_cast<double>(residual.work() - began);
                return (residual.unit() || balance > 0) && allowance() > 0;
            };
    };
    Reducer reducer(residual);
    bool crownless = false;
    unless_cut_short([&] {
        // The weighted rules would spoil a bipartite graph for the crown, unless they empty it.
        constexpr double emptied_by_rules = 3;  // A mean degree.
        if (!residual.unit() && 2.0 * residual.m() > emptied_by_rules * residual.n() &&
            is_bipartite(residual, residual.vertices(), budget))
            take_crown(residual, budget);
        reducer.reduce_all(budget, worthwhile());
        while (!crownless) {
            // The crown solves a bipartite graph, and so then gets all that is left.
            double work = budget.work_left();
            if (!is_bipartite(residual, residual.vertices(), budget))
                work = std::min(work * allowance(),
                                residual.unit() ? Budget::unlimited : 3 * credit());
            if (!(work > 0)) break;
            crownless = !budget.lend(budget.slice(work),
                                     [&](Budget& share) { return take_crown(residual, share); });
            if (!crownless) reducer.reduce(budget, worthwhile());
        }
    });
    if (residual.unit()) return crownless;
    blow_up(residual, reducer, budget, worthwhile());
    return false;
}

}  // namespace detail

/// Nothing if so little of a large graph goes that a copy is a waste.
template <class Weight>
std::optional<Kernel<Weight>> kernelize(const Instance<Weight>& instance, const Turn& turn) {
    // What the reductions leave is for searching their kernel, however far they got.
    constexpr double reducing_share = 0.7;
    constexpr double negligible = 0.02;
    // More delays easy proofs. But a step picks its part in the hope that the rules will crack it.
    const double least_credit = turn.report.within_step ? 1e6 : 1e5;

    Budget& budget = turn.budget;
    budget.spend_or_throw(instance.graph.n());
    Kernel<Weight> kernel;
    Residual residual(instance);
    kernel.crownless = budget.lend(budget.share(reducing_share), [&](Budget& share) {
        return detail::apply_reductions(residual, least_credit, share);
    });
    const bool idle = residual.n() > large_graph && residual.fraction_removed() < negligible;
    Splitter splitter;
    for (Vertices& component : splitter.components(residual, residual.vertices(), budget,
                                                   idle ? residual.n() / 10 : max_vertices))
        kernel.components.push_back(residual.part(splitter, std::move(component), budget));
    if (idle && kernel.components.empty()) return std::nullopt;
    for (Part<Weight>& component : kernel.components) component.inherit_groups(instance.groups_of);
    kernel.lifting = std::move(residual.lifting);
    kernel.gained = residual.gained;
    return kernel;
}

namespace detail {

template <class Weight>
Weight quick_bound(const Instance<Weight>& instance, Budget& budget) {
    // Without weights, a large graph is most likely random, and then this bound is weak.
    const double share_if_large = instance.unit() ? 0.03 : 0.15;
    return budget.lend(budget.share(instance.graph.n() <= large_graph ? 1 : share_if_large),
                       [&](Budget& share) {
                           const Weight given =
                               instance.groups_of ? group_bound(instance, share) : instance.total();
                           return std::min(given, clique_cover_bound(instance, share));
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
