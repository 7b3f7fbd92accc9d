// Population dynamics for the cluster of a typical independent set, on a tree of Poisson degrees.
//
// A member of the population stands for the root of a random subtree, whose far boundary is held
// at an equilibrium set. It has the root's marginal with no boundary, and its marginals with one,
// for a set that has the root and for one that has not. All three come from the same children.
#pragma once

#include <numeric>

#include "pyrandis/core/control.hpp"
#include "pyrandis/core/error.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis {

/// Averages over some sweeps.
struct ClusterPoint {
    double log_fugacity = 0;
    /// -ln(1 - Q), where Q is the overlap, rescaled from 0 for unrelated sets to 1 for equal ones.
    double depth = 0;
    double overlap = 0;
    double complexity = 0;
};

namespace detail {

/// The quantiles of Poisson(mean) at the middles of `count` equal intervals.
inline std::vector<std::uint32_t> poisson_quantiles(double mean, std::size_t count) {
    // Relative to the mode, since exp(-mean) may vanish.
    const auto mode = static_cast<std::size_t>(mean);
    std::vector<double> mass(2 * mode + 40, 1);
    for (std::size_t k = mode + 1; k < mass.size(); ++k)
        mass[k] = mass[k - 1] * mean / static_cast<double>(k);
    for (std::size_t k = mode; k > 0; --k) mass[k - 1] = mass[k] * static_cast<double>(k) / mean;
    std::partial_sum(mass.begin(), mass.end(), mass.begin());
    std::vector<std::uint32_t> quantiles;
    for (std::size_t i = 0; i < count; ++i) {
        const double level =
            mass.back() * (static_cast<double>(i) + 0.5) / static_cast<double>(count);
        quantiles.push_back(
            static_cast<std::uint32_t>(std::ranges::lower_bound(mass, level) - mass.begin()));
    }
    return quantiles;
}

}  // namespace detail

class alignas(64) Population {
  public:
    /// It begins with the boundary at the roots themselves, all of which have this `density`.
    Population(double d, double log_fugacity, double density, std::uint32_t size, Random random)
        : d_(d),
          log_fugacity_(log_fugacity),
          random_(random),
          members_(size, {static_cast<float>(1 - density), {1, 0}}),
          degrees_(detail::poisson_quantiles(d, size)) {
        require(d > 0 && size > 0, "d and size must be positive");
        random_.shuffle(degrees_);
    }

    /// Steers the fugacity so that the depth stays near the given one. Unlike a fixed fugacity,
    /// that follows the clusters round the fold at which they appear, and does not slow down there.
    ClusterPoint hold(double depth, unsigned settling, unsigned sweeps, const Control& control) {
        // In ln(fugacity), for a unit of depth. Shallow clusters are lost with less, and deep ones
        // oscillate with more.
        const double gain = std::clamp(5 * portable::exp(-depth), 0.5, 1.5);
        // While settling, the center follows this fraction of a correction.
        constexpr double drift = 0.1;
        ClusterPoint mean;
        double center = log_fugacity_;
        for (unsigned i = 0; i < settling + sweeps; ++i) {
            const ClusterPoint point = sweep(i >= settling, control);
            const double excess = std::clamp(point.depth - depth, -1.0, 1.0);
            if (2 * i < settling) center -= drift * gain * excess;
            log_fugacity_ = center - gain * excess;
            if (i < settling) continue;
            mean.log_fugacity += point.log_fugacity / sweeps;
            mean.depth += point.depth / sweeps;
            mean.overlap += point.overlap / sweeps;
            mean.complexity += point.complexity / sweeps;
        }
        return mean;
    }

  private:
    /// Chances that the root is outside the set. Floats keep a population in the cache.
    struct Member {
        float free;
        std::array<float, 2> held;  ///< By whether the boundary's set has the root.
    };

    /// Replaces each member in turn.
    ClusterPoint sweep(bool with_complexity, const Control& control) {
        const double fugacity = portable::exp(log_fugacity_);
        double density = 0;
        double unrelated = 0;
        double kept = 0;
        double complexity = 0;
        for (std::size_t i = 0; i < members_.size(); ++i) {
            control.throw_if_stopped();
            const Member root = grow(degrees_[i], fugacity);
            members_[i] = root;
            const double inside = 1 - double{root.free};
            density += inside;
            unrelated += inside * inside;
            kept += inside * (1 - double{root.held[1]});
            if (with_complexity)
                complexity += entropy_lost(root) - d_ / 2 * information_lost(root, pick());
        }
        return {log_fugacity_, portable::log((density - unrelated) / (density - kept)),
                kept / density, complexity / static_cast<double>(members_.size())};
    }

    const Member& pick() {
        return members_[random_.below(static_cast<std::uint32_t>(members_.size()))];
    }

    Member grow(std::uint32_t children, double fugacity) {
        double free = fugacity;
        std::array<double, 2> held{fugacity, fugacity};
        for (; children > 0; --children) {
            // One word picks the child, and says whether it is in a set that lacks the root.
            const std::uint64_t word = random_.word();
            const Member& child = members_[(word >> 32) * members_.size() >> 32];
            const bool inside = static_cast<float>(word & 0xffffff) >= child.free * 0x1p24F;
            free *= child.free;
            held[0] *= child.held[inside ? 1 : 0];
            held[1] *= child.held[0];
        }
        const auto outside = [](double odds) { return static_cast<float>(1 / (1 + odds)); };
        return {outside(free), {outside(held[0]), outside(held[1])}};
    }

    // The complexity is the Bethe entropy without the boundary less that with it. The Bethe entropy
    // is that of each vertex, less the mutual information across each edge.

    static double x_log_x(double x) { return x > 0 ? x * portable::log(x) : 0; }

    static double entropy_lost(const Member& root) {
        const auto entropy = [](double x) { return -x_log_x(x) - x_log_x(1 - x); };
        return entropy(root.free) - root.free * entropy(root.held[0]) -
               (1 - root.free) * entropy(root.held[1]);
    }

    static double information_lost(const Member& u, const Member& v) {
        const auto information = [](double a, double b) {
            const double allowed = a + b - a * b;
            return x_log_x(a * b / allowed) - x_log_x(a / allowed) - x_log_x(b / allowed);
        };
        const double a = u.free;
        const double b = v.free;
        const double held = a * b * information(u.held[0], v.held[0]) +
                            (1 - a) * b * information(u.held[1], v.held[0]) +
                            a * (1 - b) * information(u.held[0], v.held[1]);
        return information(a, b) - held / (a + b - a * b);
    }

    double d_;
    double log_fugacity_;
    Random random_;
    std::vector<Member> members_;
    std::vector<std::uint32_t> degrees_;  ///< Of each place, so that their law has no noise.
};

}  // namespace pyrandis
