// Searching a graph through its kernel: what is left when the reductions are done.
#pragma once

#include "pyrandis/search/greedy.hpp"
#include "pyrandis/search/reduce/rules.hpp"
#include "pyrandis/search/reduce/subgraph.hpp"

namespace pyrandis {

struct Kernel {
    Subgraph part;
    Lifting lifting;
};

/// Nothing if the budget ran out, or if so little of a large graph goes that a copy is a waste.
inline std::optional<Kernel> kernelize(const Graph& graph, Budget& budget) try {
    budget.spend_or_throw(graph.n());
    Residual residual(graph);
    const auto part_removed = [&] { return 1 - static_cast<double>(residual.n()) / graph.n(); };
    Reducer(residual).reduce_all(budget,
                                 [&] { return budget.fraction() < 0.02 + 0.5 * part_removed(); });
    if (graph.n() > 10'000 && part_removed() < 0.02) return std::nullopt;
    return Kernel{Splitter(residual).extract_all(budget), std::move(residual.lifting)};
} catch (const Interrupted&) {
    return std::nullopt;
}

/// Improves `best` by calling search(kernel, best of the kernel, budget).
template <class Search>
void search_kernel(const Graph& graph, Bracket& best, Budget& budget, Search search) {
    const std::optional<Kernel> kernel = kernelize(graph, budget);
    if (!kernel) return search(graph, best, budget);
    const Subgraph& part = kernel->part;
    Bracket found{repair(part.graph, part.restrict(membership(graph.n(), best.vertices))),
                  part.graph.n()};
    Budget share = budget.share(1);
    share.value_elsewhere += kernel->lifting.size();
    search(part.graph, found, share);
    budget.settle(share);
    best.improve({kernel->lifting.lift(graph.n(), part.to_original(std::move(found.vertices))),
                  found.upper_bound + kernel->lifting.size()});
}

}  // namespace pyrandis
