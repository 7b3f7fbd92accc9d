// The annealer's temperatures, found from the graph.
#pragma once

#include <algorithm>
#include <cmath>

#include "pyrandis/core/elementary.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// The constants of the schedule. bench/fit_schedule.cpp fits them, on random graphs that are not
/// benchmark graphs. A hotter start wastes sweeps, and a colder one freezes in what it began with.
struct ScheduleFit {
    // The first beta is start + start_per_log_d ln d + start_over_d / d, where the dynamics of a
    // large graph turn glassy.
    double start = 0.7;
    double start_per_log_d = 0.69;
    double start_over_d = 12.3;
    // A small graph reaches its best states by fluctuation, between beta = small_start - k /
    // small_size and small_end + small_end_per_root k^(1/3), for sets of size k.
    double small_start = 4.05;
    double small_size = 2000;
    double small_end = 3;
    double small_end_per_root = 0.57;
    // Free moves keep a sparse graph relaxing in the cold. A denser one freezes earlier, and must
    // be taken slowly through the glass transition. These give the last temperature, and that of
    // the knee as a fraction of the first.
    double frozen_per_log_d = 0.035;
    double lingering = -0.1;
    double lingering_per_log_d = 0.22;
    double knee_at = 0.72;
};

/// The temperature falls linearly to a knee and then to its end, and a short quench follows.
class Cooling {
  public:
    /// `size` is that of any maximal independent set.
    Cooling(const Graph& graph, std::size_t size, const ScheduleFit& fit = {})
        : knee_at_(fit.knee_at) {
        // The fit covers degrees from 3 to 750, and these keep it sensible beyond them.
        constexpr double least_range = 0.5;
        constexpr double coldest_end = 0.02;
        constexpr double hottest_end = 0.085;
        constexpr double highest_knee = 0.85;
        const double d = std::max(graph.mean_degree(), 3.0);
        const double log_d = portable::log(d);
        const double k = 1 + static_cast<double>(size);

        const double small_end =
            fit.small_end + fit.small_end_per_root * portable::exp(portable::log(k) / 3);
        const double glassy = fit.start + fit.start_per_log_d * log_d + fit.start_over_d / d;
        const double start = std::max(fit.small_start - k / fit.small_size,
                                      std::min(glassy, small_end - least_range));
        const double frozen =
            std::clamp(fit.frozen_per_log_d * (log_d - 0.7), coldest_end, hottest_end);
        const double lingering =
            std::min(fit.lingering + fit.lingering_per_log_d * log_d, highest_knee);
        hot_ = 1 / start;
        cold_ = std::max(frozen, 1 / std::max(small_end, start + least_range));
        knee_ = std::max(lingering * hot_, between(hot_, cold_, knee_at_));
    }

    /// The inverse temperature when this fraction of the run is over.
    [[nodiscard]] double beta(double fraction) const {
        const double temperature =
            fraction < knee_at_ ? between(hot_, knee_, fraction / knee_at_)
                                : between(knee_, cold_, (fraction - knee_at_) / (1 - knee_at_));
        return 1 / temperature +
               quench_beta * std::max(0.0, fraction - quench_at) / (1 - quench_at);
    }

  private:
    static constexpr double quench_at = 0.99;
    static constexpr double quench_beta = 4;  ///< Enough to clear the last excitations.

    static double between(double from, double to, double fraction) {
        return from + (to - from) * fraction;
    }

    double knee_at_;
    double hot_;
    double knee_;
    double cold_;
};

}  // namespace pyrandis::detail
