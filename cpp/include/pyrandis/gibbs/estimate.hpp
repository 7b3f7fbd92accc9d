// Estimates of ln Z and ln |S_k| by thermodynamic integration, for graphs too large to count.
//
// With u = ln(1 + fugacity), d ln Z / du is the mean number of vertices that have no neighbour in
// the set. A chain integrates that while the fugacity rises, and again while it falls. A chain
// that lags behind the fugacity errs in opposite directions on the two legs.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/metropolis.hpp"

namespace pyrandis {

/// What one chain measures at a fugacity where it stops.
struct Reading {
    double integral = 0;   ///< An estimate of ln Z.
    double size = 0;       ///< The mean size.
    double frequency = 0;  ///< The part of the time for which the size was k.
};

struct Stop {
    double fugacity;
    std::vector<Reading> rising;  ///< For each chain.
    std::vector<Reading> falling;
};

struct EstimateOptions {
    std::uint64_t sweeps = 1000;  ///< While the fugacity rises or falls.
    unsigned stops = 1;
    unsigned chains = 32;
    unsigned threads = 1;
    std::uint64_t seed = 0;
};

namespace detail {

/// A member stays for about `fugacity` times n steps. Sweeps are n steps, or as many more as keep
/// that stay to this many sweeps. Less equilibrates better at high fugacities, and costs more
/// there.
inline constexpr double longest_stay = 4;

/// The way from 0 to a fugacity, in equal steps of x where u = top * x^2: the integrand falls
/// fastest near 0.
class Ramp {
  public:
    Ramp(double fugacity, const EstimateOptions& options)
        : top_(portable::log1p(fugacity)),
          stretch_((options.sweeps + options.stops - 1) / options.stops),
          sweeps_(static_cast<double>(stretch_ * options.stops)) {}

    /// The sweeps from one stop to the next.
    [[nodiscard]] std::uint64_t stretch() const { return stretch_; }

    [[nodiscard]] double fugacity(double sweep) const {
        const double u = std::clamp(top_ * sweep * sweep / (sweeps_ * sweeps_), 1e-300, 600.0);
        return u < 1e-8 ? u : portable::exp(u) - 1;
    }

    /// The derivative of u.
    [[nodiscard]] double slope(double sweep) const {
        return 2 * top_ * sweep / (sweeps_ * sweeps_);
    }

  private:
    double top_;
    std::uint64_t stretch_;
    double sweeps_;
};

template <class Counter>
class Integrator {
  public:
    Integrator(const Graph& graph, std::span<const Vertex> start, Random random,
               const Control& control)
        : chain_(graph, 1, start, nullptr, random), n_(graph.n()), control_(control) {}

    [[nodiscard]] std::uint64_t size() const { return chain_.size(); }

    /// Returns how many vertices then have no neighbour in the set.
    double sweep(double fugacity) {
        chain_.set_fugacity(fugacity);
        const double steps = n_ * std::clamp(fugacity / longest_stay, 1.0, 1000.0);
        chain_.advance(chain_.time() + static_cast<std::uint64_t>(steps), {}, control_);
        return static_cast<double>(chain_.unblocked());
    }

    /// The integral over the stretch below a stop, by the midpoint rule.
    double cross(const Ramp& ramp, std::size_t stop, bool rising) {
        double integral = 0;
        for (std::uint64_t i = 0; i < ramp.stretch(); ++i) {
            const std::uint64_t step =
                stop * ramp.stretch() + (rising ? i : ramp.stretch() - 1 - i);
            const double middle = static_cast<double>(step) + 0.5;
            integral += sweep(ramp.fugacity(middle)) * ramp.slope(middle);
        }
        return integral;
    }

    /// Stays at one fugacity, first to settle and then to measure.
    Reading rest(double fugacity, std::uint64_t k, std::uint64_t settling, std::uint64_t sweeps) {
        for (std::uint64_t step = 0; step < settling; ++step) sweep(fugacity);
        chain_.restart_averages();
        double unblocked = 0;
        for (std::uint64_t step = 0; step < sweeps; ++step) unblocked += sweep(fugacity);
        return {.size = unblocked / static_cast<double>(sweeps) * (fugacity / (1 + fugacity)),
                .frequency = chain_.frequency(k)};
    }

  private:
    Metropolis<Counter> chain_;
    Vertex n_;
    const Control& control_;
};

/// Fills in the readings of one pair of chains.
template <class Counter>
void run_legs(const Graph& graph, const Ramp& ramp, std::uint64_t k, std::span<const Vertex> dense,
              std::vector<Stop>& stops, std::size_t chain, Random random, const Control& control) {
    // A rest settles for a quarter of a stretch and measures for as long, if its readings are used.
    const std::uint64_t quarter = ramp.stretch() / 4 + 1;
    const std::uint64_t rest = k > 0 || stops.size() > 1 ? quarter : 1;

    Integrator<Counter> up(graph, {}, random.fork(), control);
    double integral = 0;
    for (std::size_t i = 0; i < stops.size(); ++i) {
        integral += up.cross(ramp, i, true);
        stops[i].rising[chain] = up.rest(stops[i].fugacity, k, rest, rest);
        stops[i].rising[chain].integral = integral;
    }

    Integrator<Counter> down(graph, dense, random.fork(), control);
    down.rest(stops.back().fugacity, k, quarter * stops.size(), 1);
    for (std::size_t i = stops.size(); i-- > 0;) {
        stops[i].falling[chain] = down.rest(stops[i].fugacity, k, rest, 2 * rest);
        const double part = down.cross(ramp, i, false);
        for (Stop& above : std::span(stops).subspan(i)) above.falling[chain].integral += part;
    }
}

}  // namespace detail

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
    // The part of the time spent at size k or above. Less keeps the chains more mobile; more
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
