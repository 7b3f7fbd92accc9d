// Thermodynamic integration along one chain.
//
// With u = ln(1 + fugacity), d ln Z / du is the mean number of vertices that have no neighbour in
// the set. A chain integrates that while the fugacity rises, and again while it falls. A chain
// that lags behind the fugacity errs in opposite directions on the two legs.
#pragma once

#include "pyrandis/gibbs/chains/metropolis.hpp"

namespace pyrandis {

/// What one chain measures at a fugacity where it stops.
struct Reading {
    double integral = 0;   ///< An estimate of ln Z.
    double size = 0;       ///< The mean size.
    double frequency = 0;  ///< The fraction of the time for which the size was k.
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

}  // namespace pyrandis
