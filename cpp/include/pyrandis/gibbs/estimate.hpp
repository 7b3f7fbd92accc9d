// Estimates of ln Z and ln |S_k| by thermodynamic integration, for graphs too large to count.
//
// With u = ln(1 + fugacity), d ln Z / du is the mean number of vertices that have no neighbour in
// the set. A chain integrates that while the fugacity rises, and again while it falls. A chain
// that lags behind the fugacity errs in opposite directions on the two legs.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/metropolis.hpp"

namespace pyrandis {

struct RoundTrip {
    double rising;     ///< ln Z from the way up.
    double falling;    ///< ln Z from the way down.
    double frequency;  ///< The part of the time at the top for which the size was k.
};

struct EstimateOptions {
    double effort = 1;
    unsigned chains = 32;
    unsigned threads = 1;
    std::uint64_t seed = 0;

    [[nodiscard]] std::uint64_t sweeps(const Graph& graph) const {
        const double work = 1 + graph.n() + static_cast<double>(graph.m()) / 4;
        return static_cast<std::uint64_t>(
            std::clamp(effort * std::clamp(1e7 / work, 100.0, 2e4), 16.0, 1e15));
    }
};

namespace detail {

class HeatBath {
  public:
    std::uint64_t size = 0;
    std::uint64_t hits = 0;  ///< The updates after which the size was k.

    HeatBath(const Graph& graph, std::uint64_t k, Random random, const Control& control)
        : graph_(graph),
          k_(k),
          random_(random),
          control_(control),
          blockers_(graph.n()),
          chosen_(graph.n()) {}

    /// Returns how many vertices it found without a neighbour in the set.
    double sweep(double fugacity) {
        const double occupancy = fugacity / (1 + fugacity);
        std::uint64_t unblocked = 0;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            if (blockers_[v] == 0) {
                control_.throw_if_stopped();
                ++unblocked;
                const int change = (random_.uniform() <= occupancy ? 1 : 0) - chosen_[v];
                if (change != 0) {
                    chosen_[v] += change;
                    size += change;
                    for (const Vertex u : graph_.neighbors(v)) blockers_[u] += change;
                }
            }
            hits += size == k_ ? 1 : 0;
        }
        return static_cast<double>(unblocked);
    }

  private:
    const Graph& graph_;
    std::uint64_t k_;
    Random random_;
    const Control& control_;
    Vertices blockers_;
    Membership chosen_;
};

}  // namespace detail

/// One round trip for each of some independent chains.
inline std::vector<RoundTrip> integrate(const Graph& graph, double fugacity, std::uint64_t k,
                                        const EstimateOptions& options, Control& control) {
    require_fugacity(fugacity);
    const std::uint64_t sweeps = options.sweeps(graph);
    const auto steps = static_cast<double>(sweeps);
    const double top = portable::log1p(fugacity);
    std::vector<RoundTrip> trips(options.chains);
    parallel_for(trips.size(), options.threads, [&](std::size_t index) {
        detail::HeatBath chain(graph, k, Random(options.seed, Purpose::estimate, index), control);
        // The midpoint rule in x, where u = top * x^2: the mean falls fastest near 0.
        const auto slice = [&](std::uint64_t step) {
            const double x = (static_cast<double>(step) + 0.5) / steps;
            return chain.sweep(portable::exp(std::min(top * x * x, 600.0)) - 1) * 2 * top * x /
                   steps;
        };
        RoundTrip& trip = trips[index];
        for (std::uint64_t step = 0; step < sweeps; ++step) trip.rising += slice(step);
        chain.hits = 0;
        const std::uint64_t rests = sweeps / 4;
        for (std::uint64_t step = 0; step < rests; ++step) chain.sweep(fugacity);
        trip.frequency =
            static_cast<double>(chain.hits) / static_cast<double>(rests) / std::max(graph.n(), 1U);
        for (std::uint64_t step = sweeps; step-- > 0;) trip.falling += slice(step);
        control.progress = static_cast<double>(index + 1) / options.chains;
    });
    return trips;
}

/// A fugacity at which the mean size is near k > 0, by stochastic approximation.
inline double fugacity_for_size(const Graph& graph, std::uint64_t k, const EstimateOptions& options,
                                const Control& control) {
    detail::HeatBath chain(graph, k, Random(options.seed, Purpose::pilot), control);
    const auto target = static_cast<double>(k);
    const std::uint64_t sweeps = 4 * options.sweeps(graph);
    double log_fugacity = portable::log(target / graph.n());
    double late_sum = 0;
    for (std::uint64_t step = 0; step < 2 * sweeps; ++step) {
        chain.sweep(portable::exp(log_fugacity));
        // Aiming a little low keeps the fugacity finite when k is the maximum.
        const double shortfall = (target - 0.4 - static_cast<double>(chain.size)) / target;
        log_fugacity = std::min(
            log_fugacity + shortfall * 8 / std::sqrt(static_cast<double>(step) + 64), 30.0);
        late_sum += step >= sweeps ? log_fugacity : 0;
    }
    return portable::exp(late_sum / static_cast<double>(sweeps));
}

}  // namespace pyrandis
