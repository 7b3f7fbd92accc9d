// Estimates of ln Z and ln |S_k| by thermodynamic integration, for graphs too large to count.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/chains/integration.hpp"

namespace pyrandis {

/// The readings of independent chains at some stops, of which the last is `fugacity`. The falling
/// chains start from `dense`, a large independent set, and so meet any dense phase that a chain
/// from the empty set cannot enter.
inline std::vector<Stop> integrate(const Graph& graph, double fugacity, std::uint64_t k,
                                   std::span<const Vertex> dense, const EstimateOptions& options,
                                   Control& control) {
    require_fugacity(fugacity);
    require(options.stops > 0 && options.sweeps > 0, "stops and sweeps must be positive");
    const detail::Ramp ramp(fugacity, options);
    const std::vector<Reading> blank(options.chains);
    std::vector<Stop> stops;
    for (std::uint64_t i = 1; i < options.stops; ++i)
        stops.push_back({ramp.fugacity(static_cast<double>(i * ramp.stretch())), blank, blank});
    stops.push_back({fugacity, blank, blank});
    parallel_for(options.chains, options.threads, [&](std::size_t chain) {
        const Random random(options.seed, Purpose::estimate, chain);
        with_counter(graph, [&]<class Counter>(Counter) {
            detail::run_legs<Counter>(graph, ramp, k, dense, stops, chain, random, control);
        });
        control.progress = static_cast<double>(chain + 1) / options.chains;
    });
    return stops;
}

/// A fugacity at which size k > 0 is common, by stochastic approximation. It is never so high
/// that the chains would freeze, and so may be too low to reach k.
inline double fugacity_for_size(const Graph& graph, std::uint64_t k, const EstimateOptions& options,
                                const Control& control) {
    // The fraction of the time spent at size k or above. Less keeps the chains more mobile; more
    // gives them more visits to count.
    constexpr double wanted_share = 0.25;
    // The fugacity stays below the sweeps over this. More keeps the chains more mobile.
    constexpr double turnovers = 30;

    const std::uint64_t sweeps = 4 * options.sweeps;
    const double highest =
        portable::log(std::max(1.0, static_cast<double>(options.sweeps) / turnovers));
    const Random random(options.seed, Purpose::pilot);
    detail::Integrator<std::uint32_t> chain(graph, {}, random, control);
    double log_fugacity = portable::log(static_cast<double>(k) / graph.n());
    double late_sum = 0;
    for (std::uint64_t step = 0; step < 2 * sweeps; ++step) {
        const double fugacity = portable::exp(log_fugacity);
        chain.sweep(fugacity);
        // The size lags by about the stay of a member, and larger corrections would oscillate.
        const double gain = 4 / (static_cast<double>(step) / 8 +
                                 8 * (1 + std::min(fugacity, detail::longest_stay)));
        const double shortfall = wanted_share - (chain.size() >= k ? 1 : 0);
        log_fugacity = std::min(log_fugacity + gain * shortfall / wanted_share, highest);
        late_sum += step >= sweeps ? log_fugacity : 0;
    }
    return portable::exp(late_sum / static_cast<double>(sweeps));
}

}  // namespace pyrandis
