// Searching a graph through its kernel: the components that are left when the reductions are done.
#pragma once

#include "pyrandis/search/clique_cover.hpp"
#include "pyrandis/search/greedy.hpp"
#include "pyrandis/search/reduce/crown.hpp"
#include "pyrandis/search/reduce/rules.hpp"
#include "pyrandis/search/reduce/subgraph.hpp"

namespace pyrandis {

struct Kernel {
    std::vector<Subgraph> components;  ///< From smallest to largest.
    Lifting lifting;
    bool crownless = false;
};

/// Nothing if the budget ran out, or if so little of a large graph goes that a copy is a waste.
inline std::optional<Kernel> kernelize(const Graph& graph, Budget& budget) try {
    budget.spend_or_throw(graph.n());
    Kernel kernel;
    Residual residual(graph);
    const auto part_removed = [&] { return 1 - static_cast<double>(residual.n()) / graph.n(); };
    // Costly reductions get a small allowance, which grows as they pay.
    const auto allowance = [&] { return 0.02 + 0.5 * part_removed() - budget.fraction(); };
    const auto worthwhile = [&] { return allowance() > 0; };
    const bool large = graph.n() > 10'000;
    {
        Reducer reducer(residual);
        reducer.reduce_all(budget, worthwhile);
        for (bool changed = true; changed;) {
            const double part = is_bipartite(residual, budget) ? 0.7 : allowance();
            changed = part > 0 && budget.lend(budget.share(part), [&](Budget& share) {
                try {
                    kernel.crownless = !take_crown(residual, share);
                    return !kernel.crownless;
                } catch (const Interrupted&) {
                    return false;
                }
            });
            if (changed) reducer.reduce(budget, worthwhile);
        }
    }
    Splitter splitter(residual);
    if (large && part_removed() < 0.02 && splitter.has_giant_component(budget)) return std::nullopt;
    kernel.components = splitter.extract_components(budget);
    kernel.lifting = std::move(residual.lifting);
    return kernel;
} catch (const Interrupted&) {
    return std::nullopt;
}

/// Improves `best` by calling search(component, its bracket, its budget) for each component.
template <class Search>
void search_kernel(const Graph& graph, Bracket& best, Budget& budget, Search search) {
    const auto bound = [&](const Graph& part) {
        return budget.lend(budget.share(part.n() <= 10'000 ? 1 : 0.03),
                           [&](Budget& share) { return clique_cover_bound(part, share); });
    };
    std::optional<Kernel> kernel = kernelize(graph, budget);
    if (!kernel) {
        best.upper_bound = bound(graph);
        return search(graph, best, budget);
    }

    const Membership start = membership(graph.n(), best.vertices);
    std::vector<Bracket> brackets;
    for (const Subgraph& component : kernel->components) {
        const Graph& part = component.graph;
        brackets.push_back(
            {repair(part, component.restrict(start)),
             std::min<std::uint64_t>(bound(part), part.n() / (kernel->crownless ? 2 : 1))});
    }
    const Vertices found =
        search_components(kernel->components, brackets, kernel->lifting.size(), budget,
                          [&](std::size_t i, Budget& share) {
                              search(kernel->components[i].graph, brackets[i], share);
                          });
    Bracket whole{kernel->lifting.lift(graph.n(), found), kernel->lifting.size()};
    for (const Bracket& bracket : brackets) whole.upper_bound += bracket.upper_bound;
    best.improve(std::move(whole));
}

}  // namespace pyrandis
