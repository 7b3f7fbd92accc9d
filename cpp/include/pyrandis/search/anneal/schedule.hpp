// The annealer's temperatures, found from the graph.
#pragma once

#include <algorithm>
#include <cmath>

#include "pyrandis/core/elementary.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// The temperature starts just above the point where the dynamics turn glassy, falls linearly to a
/// knee and then to its end, and a short quench follows. The constants are a fit to random graphs
/// of degree 3 to 750 and 600 to 60,000 vertices, none of them a benchmark graph.
class Schedule {
  public:
    /// `size` is that of any maximal independent set.
    Schedule(const Graph& graph, std::size_t size) {
        const double d = std::max(graph.mean_degree(), 3.0);
        const double log_d = portable::log(d);
        const double k = 1 + static_cast<double>(size);
        // A small graph reaches its best states by fluctuation, within a narrow range of beta.
        const double small_start = 4.05 - k / 2000;
        const double small_end = 3 + 0.57 * portable::exp(portable::log(k) / 3);

        const double start =
            std::max(small_start, std::min(1.2 + 0.55 * log_d + 11 / d, small_end - 0.5));
        // Free moves keep a sparse graph relaxing in the cold. A denser one freezes, and must be
        // taken slowly through the glass transition.
        const double frozen = std::clamp(0.035 * (log_d - 0.7), 0.02, 0.085);
        const double lingering = std::min(0.22 * log_d - 0.1, 0.85);
        hot_ = 1 / start;
        cold_ = std::max(frozen, 1 / std::max(small_end, start + 0.5));
        knee_ = std::max(lingering * hot_, between(hot_, cold_, knee_at));
    }

    /// The inverse temperature when this fraction of the run is over.
    [[nodiscard]] double beta(double fraction) const {
        const double temperature =
            fraction < knee_at ? between(hot_, knee_, fraction / knee_at)
                               : between(knee_, cold_, (fraction - knee_at) / (1 - knee_at));
        return 1 / temperature + 4 * std::max(0.0, fraction - quench_at) / (1 - quench_at);
    }

  private:
    static constexpr double knee_at = 0.72;
    static constexpr double quench_at = 0.99;

    static double between(double from, double to, double part) { return from + (to - from) * part; }

    double hot_;
    double knee_;
    double cold_;
};

}  // namespace pyrandis::detail
