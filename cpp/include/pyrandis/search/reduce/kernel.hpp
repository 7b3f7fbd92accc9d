// The kernel of an instance: the components that the reductions leave.
#pragma once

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
    // Returns the test of whether that stage may go on.
    const auto new_stage = [&] {
        const double first = credit();
        const double n = residual.n();
        const std::uint64_t began = residual.work();
        return [&, first, n, began] {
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
        reducer.reduce_all(budget, new_stage());
        while (!crownless) {
            // The crown solves a bipartite graph, and so then gets all that is left.
            double work = budget.work_left();
            if (!is_bipartite(residual, residual.vertices(), budget))
                work = std::min(work * allowance(),
                                residual.unit() ? Budget::unlimited : 3 * credit());
            if (!(work > 0)) break;
            crownless = !budget.lend(budget.slice(work),
                                     [&](Budget& lent) { return take_crown(residual, lent); });
            if (!crownless) reducer.reduce(budget, new_stage());
        }
    });
    if (residual.unit()) return crownless;
    blow_up(residual, reducer, budget, new_stage());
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
    kernel.crownless = budget.lend(budget.share(reducing_share), [&](Budget& lent) {
        return detail::apply_reductions(residual, least_credit, lent);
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

}  // namespace pyrandis
