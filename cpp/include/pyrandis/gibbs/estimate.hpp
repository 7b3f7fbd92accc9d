// Estimates of ln Z and ln |S_k| by thermodynamic integration, for graphs too large to count.
//
// With u = ln(1 + fugacity), d ln Z / du is the mean number of vertices that have no neighbour in
// the set. A chain integrates that while the fugacity rises, and again while it falls. A chain
// that lags behind the fugacity errs in opposite directions on the two legs.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/metropolis.hpp"

namespace pyrandis {

struct Leg {
    double integral;   ///< An estimate of ln Z.
    double frequency;  ///< The part of the time at the top for which the size was k.
};

struct EstimateOptions {
    std::uint64_t sweeps = 1000;  ///< In each leg.
    unsigned chains = 32;
    unsigned threads = 1;
    std::uint64_t seed = 0;
};

namespace detail {

class HeatBath {
  public:
    HeatBath(const Graph& graph, std::span<const Vertex> start, Random random,
             const Control& control)
        : graph_(graph),
          random_(random),
          control_(control),
          blockers_(graph.n()),
          chosen_(graph.n()) {
        for (const Vertex v : start) {
            require(v < graph.n() && blockers_[v] == 0, "start is not an independent set");
            change(v, +1);
        }
    }

    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// Returns how many vertices it found without a neighbour in the set.
    double sweep(double fugacity) {
        const double occupancy = fugacity / (1 + fugacity);
        std::uint64_t unblocked = 0;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            if (blockers_[v] == 0) {
                control_.throw_if_stopped();
                ++unblocked;
                const int step = (random_.uniform() <= occupancy ? 1 : 0) - chosen_[v];
                if (step != 0) change(v, step);
            }
            hits_ += size_ == watched_ ? 1 : 0;
        }
        return static_cast<double>(unblocked);
    }

    /// Stays at one fugacity, and returns the part of the second half spent at size k.
    double rest(double fugacity, std::uint64_t k, std::uint64_t sweeps) {
        const std::uint64_t half = std::max<std::uint64_t>(sweeps / 2, 1);
        for (std::uint64_t step = 0; step < half; ++step) sweep(fugacity);
        watched_ = k;
        hits_ = 0;
        for (std::uint64_t step = 0; step < half; ++step) sweep(fugacity);
        return static_cast<double>(hits_) / static_cast<double>(half) / std::max(graph_.n(), 1U);
    }

  private:
    void change(Vertex v, int step) {
        chosen_[v] += step;
        size_ += step;
        for (const Vertex u : graph_.neighbors(v)) blockers_[u] += step;
    }

    const Graph& graph_;
    Random random_;
    const Control& control_;
    Vertices blockers_;
    Membership chosen_;
    std::uint64_t size_ = 0;
    std::uint64_t watched_ = 0;
    std::uint64_t hits_ = 0;  ///< The updates after which the size was watched_.
};

}  // namespace detail

/// The two legs of each of some independent chains. The falling leg starts from `dense`, a large
/// independent set, and so meets any dense phase that a chain from the empty set cannot enter.
inline std::vector<std::array<Leg, 2>> integrate(const Graph& graph, double fugacity,
                                                 std::uint64_t k, std::span<const Vertex> dense,
                                                 const EstimateOptions& options, Control& control) {
    require_fugacity(fugacity);
    const std::uint64_t sweeps = options.sweeps;
    const auto steps = static_cast<double>(sweeps);
    const double top = portable::log1p(fugacity);
    // The midpoint rule in x, where u = top * x^2: the mean falls fastest near 0.
    const auto slice = [&](detail::HeatBath& chain, std::uint64_t step) {
        const double x = (static_cast<double>(step) + 0.5) / steps;
        return chain.sweep(portable::exp(std::min(top * x * x, 600.0)) - 1) * 2 * top * x / steps;
    };
    std::vector<std::array<Leg, 2>> legs(options.chains);
    parallel_for(legs.size(), options.threads, [&](std::size_t index) {
        Random random(options.seed, Purpose::estimate, index);
        auto& [rising, falling] = legs[index];

        detail::HeatBath up(graph, {}, random.fork(), control);
        for (std::uint64_t step = 0; step < sweeps; ++step) rising.integral += slice(up, step);
        if (k > 0) rising.frequency = up.rest(fugacity, k, sweeps / 2);

        detail::HeatBath down(graph, dense, random.fork(), control);
        falling.frequency = down.rest(fugacity, k, k > 0 ? sweeps : sweeps / 4);
        for (std::uint64_t step = sweeps; step-- > 0;) falling.integral += slice(down, step);
        control.progress = static_cast<double>(index + 1) / options.chains;
    });
    return legs;
}

/// A fugacity at which size k > 0 is common, by stochastic approximation. It is never so high
/// that the chains would freeze, and so may be too low to reach k.
inline double fugacity_for_size(const Graph& graph, std::uint64_t k, const EstimateOptions& options,
                                const Control& control) {
    // The part of the time spent at size k or above. Less keeps the chains more mobile; more
    // gives them more visits to count.
    constexpr double wanted_share = 0.25;
    // A member stays for about `fugacity` sweeps, and should leave this often in a run.
    constexpr double turnovers = 30;

    const std::uint64_t sweeps = 4 * options.sweeps;
    const double highest =
        portable::log(std::max(1.0, static_cast<double>(options.sweeps) / turnovers));
    detail::HeatBath chain(graph, {}, Random(options.seed, Purpose::pilot), control);
    double log_fugacity = portable::log(static_cast<double>(k) / graph.n());
    double late_sum = 0;
    for (std::uint64_t step = 0; step < 2 * sweeps; ++step) {
        const double fugacity = portable::exp(log_fugacity);
        chain.sweep(fugacity);
        // The size lags by about 1 + fugacity sweeps, and larger corrections would oscillate.
        const double gain = 4 / (static_cast<double>(step) / 8 + 8 * (1 + fugacity));
        const double shortfall = wanted_share - (chain.size() >= k ? 1 : 0);
        log_fugacity = std::min(log_fugacity + gain * shortfall / wanted_share, highest);
        late_sum += step >= sweeps ? log_fugacity : 0;
    }
    return portable::exp(late_sum / static_cast<double>(sweeps));
}

}  // namespace pyrandis
