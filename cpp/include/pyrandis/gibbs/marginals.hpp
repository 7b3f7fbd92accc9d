// The exact chance of each vertex to be in the set, under the laws that sample.hpp draws from.
#pragma once

#include "pyrandis/gibbs/count/law.hpp"
#include "pyrandis/gibbs/degeneracy.hpp"

namespace pyrandis {

/// For positive fugacities. Each of these functions throws OutOfReach if it cannot.
inline std::vector<double> hard_core_marginals(const Graph& graph,
                                               const PerVertex<double>& fugacities,
                                               const CountOptions& options, Control& control) {
    return Law(all_sets(graph, options, control), scaled(fugacities), control).marginals(graph.n());
}

inline std::vector<double> uniform_marginals(const Graph& graph, std::uint64_t k,
                                             const CountOptions& options, Control& control) {
    const auto [circuit, has_others] = sets_of_size(graph, k, options, control);
    const Law law(circuit, {{fugacity_of_mean(circuit, k, control)}}, control);
    return has_others ? law.marginals(graph.n(), k, control) : law.marginals(graph.n());
}

template <class Weight>
std::vector<double> optimal_marginals(const Graph& graph, std::span<const Weight> weights,
                                      const CountOptions& options, Control& control) {
    const Circuit circuit =
        sets_of_level(Tables(graph, Use::numbers, options, control), weights, 0, control);
    return Law(circuit, {{Scaled::of(1)}}, control).marginals(graph.n());
}

}  // namespace pyrandis
