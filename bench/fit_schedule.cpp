// Fits a lone state's schedule by coordinate search, from its present constants, and prints each
// change that gains more than chance would. A round takes about 800 * WORK / 1e9 seconds.
#include <cmath>

#include "common.hpp"
#include "pyrandis/models/uniform.hpp"
#include "pyrandis/search/heuristics/anneal.hpp"

namespace {

using namespace pyrandis;
using detail::ScheduleFit;

constexpr std::pair<const char*, double ScheduleFit::*> constants[] = {
    {"start", &ScheduleFit::start},
    {"start_per_log_d", &ScheduleFit::start_per_log_d},
    {"start_over_d", &ScheduleFit::start_over_d},
    {"small_start", &ScheduleFit::small_start},
    {"small_size", &ScheduleFit::small_size},
    {"small_end", &ScheduleFit::small_end},
    {"small_end_per_root", &ScheduleFit::small_end_per_root},
    {"frozen_per_log_d", &ScheduleFit::frozen_per_log_d},
    {"lingering", &ScheduleFit::lingering},
    {"lingering_per_log_d", &ScheduleFit::lingering_per_log_d},
    {"knee_at", &ScheduleFit::knee_at}};

// n and d. None is a benchmark graph.
constexpr std::pair<int, int> shapes[] = {{600, 8},      {900, 120},  {3000, 4},
                                          {3000, 30},    {5000, 750}, {20'000, 12},
                                          {30'000, 150}, {60'000, 3}, {60'000, 40}};
constexpr int seeds = 4;

/// The logarithm of the size found, for each graph and seed.
std::vector<double> scores(const std::vector<Graph>& graphs, const ScheduleFit& fit, double work,
                           int round) {
    std::vector<double> result;
    for (const Graph& graph : graphs) {
        for (int seed = 0; seed < seeds; ++seed) {
            Control control;
            Budget budget = Budget::of_work(work, control);
            Random random(seed, Purpose::solve, round);
            const auto start =
                Bracket<>::of({graph}, min_degree_greedy(graph, random, budget).vertices);
            const detail::Cooling schedule(graph, start.vertices.size(), fit);
            result.push_back(std::log(
                detail::anneal_lone_states(graph, start, schedule, {1, random, budget}).size()));
        }
    }
    return result;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return std::puts("usage: bench_fit_schedule WORK ROUNDS"), 2;
    const double work = std::stod(argv[1]);
    Control control;
    std::vector<Graph> graphs;
    for (const auto& [n, d] : shapes) graphs.push_back(gnm(n, n / 2 * d, 77, control));
    ScheduleFit fit;
    for (int round = 0; round < std::stoi(argv[2]); ++round) {
        std::vector<double> best = scores(graphs, fit, work, round);
        for (const auto& [name, constant] : constants) {
            for (const double factor : {0.88, 1.12}) {
                ScheduleFit other = fit;
                other.*constant *= factor;
                if (other.knee_at >= 1) continue;
                const std::vector<double> trial = scores(graphs, other, work, round);
                double gain = 0;
                double squares = 0;
                for (std::size_t i = 0; i < best.size(); ++i) {
                    gain += trial[i] - best[i];
                    squares += std::pow(trial[i] - best[i], 2);
                }
                if (gain <= 2 * std::sqrt(squares)) continue;
                std::tie(fit, best) = std::tie(other, trial);
                std::printf("%s = %.3g gains %.3f%%\n", name, fit.*constant,
                            100 * gain / best.size());
            }
        }
    }
    for (const auto& [name, constant] : constants)
        std::printf("double %s = %.3g;\n", name, fit.*constant);
}
