// The annealer's temperatures, found from the graph.
#pragma once

#include <algorithm>
#include <cmath>

#include "pyrandis/core/elementary.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// The temperature falls linearly from just above the point where the dynamics turn glassy, and a
/// short quench ends the run. The constants are a fit to random graphs of degree 3 to 750 and 600
/// to 40,000 vertices, none of them a benchmark graph; the optimum is flat.
class Schedule {
  public:
    /// `size` is that of any maximal independent set.
    Schedule(const Graph& graph, std::size_t size) {
        const double d = std::max(graph.mean_degree(), 3.0);
        const double start = 3.2 + 6 / d + 0.12 * portable::log(d);
        // Free moves keep a sparse graph relaxing at temperatures at which a denser one is frozen.
        const double frozen = 1 / std::clamp(0.035 * portable::log(d / 2), 0.02, 0.14);
        // A small graph reaches its best states by fluctuation, and colder it only gets trapped.
        const double trapped = 3 + 0.57 * portable::exp(portable::log(1.0 + size) / 3);
        hot_ = 1 / start;
        cold_ = 1 / std::max(start + 0.5, std::min(frozen, trapped));
    }

    /// The inverse temperature when this fraction of the run is over.
    [[nodiscard]] double beta(double fraction) const {
        constexpr double quench = 0.01;
        return 1 / (hot_ + (cold_ - hot_) * fraction) +
               4 * std::max(0.0, fraction - (1 - quench)) / quench;
    }

  private:
    double hot_;
    double cold_;
};

}  // namespace pyrandis::detail
