// The entry point for finding heavy cliques.
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {
/// As `solve`, for cliques.
template <class Weight>
Bracket<Weight> max_clique(const Instance<Weight>& instance, const SolveOptions& options,
                           Control& control) {
    const auto search = [&](Bracket<Weight>& best, const Turn& turn) {
        detail::search_from_start(instance, true, best, options, turn);
    };
    return detail::checked(instance, options, control, search,
                           [&](const Vertices& set) { return !find_gap(instance.graph, set); });
}

inline Bracket<> max_clique(const Graph& graph, const SolveOptions& options, Control& control) {
    return max_clique(Instance<>{graph}, options, control);
}

}  // namespace pyrandis
