// Every use of threads in the library, briefly, for ThreadSanitizer. .ci/run builds and runs it.
#include <iostream>

#include "pyrandis/gibbs/cavity/belief.hpp"
#include "pyrandis/gibbs/chains/tempering.hpp"
#include "pyrandis/gibbs/estimate.hpp"
#include "pyrandis/gibbs/sample.hpp"
#include "pyrandis/models/uniform.hpp"
#include "pyrandis/search/clique.hpp"

using namespace pyrandis;

namespace {

constexpr unsigned threads = 3;

void check(bool holds, const char* what) {
    if (holds) return;
    std::cerr << "failed: " << what << '\n';
    std::exit(1);
}

Bracket<> run(std::uint64_t n, std::uint64_t m, bool weighted, SolveOptions options) {
    Control control;
    const Graph graph = gnm(n, m, 1, control);
    std::vector<std::int64_t> weights(weighted ? n : 0);
    for (std::size_t v = 0; v < weights.size(); ++v) weights[v] = 1 + v % 50;
    return solve(Instance<>{graph, weights}, options, control);
}

void searches() {
    for (const bool weighted : {false, true}) {
        const auto alone = run(130, 900, weighted, {.method = Method::exact});
        const auto shared = run(130, 900, weighted, {.method = Method::exact, .threads = threads});
        check(shared.optimal() && shared.value == alone.value, "a shared proof");
        const auto loose = run(3000, 9000, weighted, {.effort = 0.03, .threads = threads});
        const auto aimed =
            run(3000, 9000, weighted, {.threads = threads, .target = loose.value * 99 / 100});
        check(aimed.value >= loose.value * 99 / 100, "a target");
    }
    check(
        run(80'000, 200'000, false, {.method = Method::anneal, .effort = 0.02, .threads = threads})
                .value > 34'000,
        "a shared anneal");
    Control control;
    const Graph graph = gnm(1000, 100'000, 1, control);
    check(max_clique(graph, {.method = Method::exact, .threads = threads}, control).optimal(),
          "a shared proof of a clique");
}

void a_team_survives_a_throw() {
    SpinBarrier barrier(threads);
    try {
        run_team(barrier, [&](unsigned index) {
            for (int round = 0;; ++round, barrier.wait()) {
                if (index == 1 && round == 5) throw std::length_error("a member's own");
            }
        });
    } catch (const std::length_error&) {
        return;
    }
    check(false, "a throw in a team");
}

Graph strip(Vertex n, Vertex width, const Control& control) {
    Buffer<Edge> edges;
    for (Vertex v = 0; v + width < n; ++v) edges.insert(edges.end(), {{v, v + 1}, {v, v + width}});
    return from_edges(n, std::move(edges), control);
}

void chains() {
    Control control;
    const Graph graph = gnm(40, 80, 1, control);
    const auto stops = integrate(graph, 1, 5, {}, {.sweeps = 100, .threads = threads}, control);
    check(stops[0].rising.back().integral > 0, "estimates");
    check(sample_uniform(graph, 8, {100, 1e9, threads, 1}, control).size() == 100, "samples");
    // By a tree, a sweep and branching.
    for (const auto& [n, m] : {std::pair(115, 250), {400, 0}, {70, 500}}) {
        const Graph counted = m > 0 ? gnm(n, m, 1, control) : strip(n, 19, control);
        const auto total = [&](unsigned count) {
            const Tables tables(counted, Use::numbers, {1e9, count}, control);
            return tables.fold(RealArithmetic{{{Scaled::of(1)}}}, control).mean_size;
        };
        check(total(threads) == total(1), "counts");
    }

    const Graph large = gnm(20'000, 50'000, 1, control);
    const std::array ladder{1.0, 1.01, 1.02};
    check(tempering(large, ladder, {}, {500'000, {0, 100'000}, threads, 1}, control).swap_rates[0] >
              0,
          "tempering");
    const std::vector<double> fugacities(large.n(), 0.5);
    check(belief_propagation(large, fugacities, nullptr, {.threads = threads}, control).converged,
          "beliefs");
}

}  // namespace

int main() {
    searches();
    a_team_survives_a_throw();
    chains();
}
