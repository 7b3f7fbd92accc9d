// What the caller of a search may choose.
#pragma once

#include "pyrandis/core/graph.hpp"
#include "pyrandis/search/parameters.hpp"

namespace pyrandis {

enum class Method : std::uint8_t { automatic, exact, anneal, greedy, min_degree, karp_sipser };

struct SolveOptions {
    Method method = Method::automatic;
    std::optional<double> time_limit{};  ///< In seconds. Without one, `effort` fixes the work.
    double effort = 1;
    unsigned threads = 1;
    std::uint64_t seed = 0;
    Vertices start{};              ///< A solution that the result is no worse than.
    std::optional<Wide> target{};  ///< The call returns once it has a set of this weight.
    /// Only sets of at least this weight matter. The call returns once its bound is below.
    std::optional<Wide> cutoff{};
    Parameters parameters{};

    [[nodiscard]] bool baseline() const { return method >= Method::greedy; }

    /// Which thread finds what depends on the load, and a fixed amount of work must give one
    /// result.
    [[nodiscard]] unsigned proof_threads() const {
        return method == Method::automatic && !time_limit ? 1 : threads;
    }

    /// At effort 1: a second or so, and enough for some sweeps of a graph of any size.
    [[nodiscard]] double work(const Graph& graph) const {
        constexpr double base_work = 2e9;
        constexpr double work_per_edge = 100;
        return effort * (base_work + work_per_edge * static_cast<double>(graph.m()));
    }

    /// Checks the options, and starts the clock.
    [[nodiscard]] Budget budget(const Graph& graph, Control& control) const {
        require(time_limit.value_or(0) >= 0, "time_limit must be at least 0, not ",
                time_limit.value_or(0));
        require(effort > 0, "effort must be positive, not ", effort);
        require(threads > 0, "threads must be at least 1, not 0");
        require(start.empty() || !baseline(), "start has no meaning for the greedy methods");
        control.target = target;
        control.finished_at = Budget::unlimited;
        control.fraction_proved = 0;
        control.ledger.clear();
        if (time_limit) return Budget::of_seconds(*time_limit, control);
        const bool unlimited = baseline() || method == Method::exact;
        return Budget::of_work(unlimited ? Budget::unlimited : work(graph), control);
    }
};

}  // namespace pyrandis
