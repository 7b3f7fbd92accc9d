// Prints digests of seeded results. .ci/cross checks that every platform prints the same.
#include <iostream>

#include "pyrandis/core/groups.hpp"
#include "pyrandis/gibbs/chains/metropolis.hpp"
#include "pyrandis/gibbs/sample.hpp"
#include "pyrandis/models/attachment.hpp"
#include "pyrandis/models/geometric.hpp"
#include "pyrandis/models/rb.hpp"
#include "pyrandis/models/regular.hpp"
#include "pyrandis/models/uniform.hpp"
#include "pyrandis/search/solve.hpp"

using namespace pyrandis;

namespace {

template <class Numbers>
void show(const std::string& name, const Numbers& numbers) {
    std::uint64_t digest = 0;
    for (const std::uint64_t number : numbers) digest = (digest + number + 1) * 0x9e3779b97f4a7c15;
    std::cout << name << ": " << std::size(numbers) << ' ' << digest << std::endl;
}

void solve_both_ways(const std::string& name, const Graph& graph) {
    show(name, graph.rows().entries);
    std::vector<std::int64_t> weights(graph.n());
    for (Vertex v = 0; v < graph.n(); ++v) weights[v] = 1 + v * 7 % 50;
    for (const unsigned threads : {1U, 2U}) {
        for (const Instance<>& instance : {Instance<>{graph}, Instance<>{graph, weights}}) {
            Control control;
            Bracket<> best =
                solve(instance, {.effort = 0.02, .threads = threads, .seed = 1}, control);
            best.vertices.push_back(static_cast<Vertex>(best.upper_bound));
            show(text(name, instance.unit() ? "" : " weighted", " solved on ", threads),
                 best.vertices);
        }
    }
}

void count_and_sample(const std::string& name, const Graph& graph) {
    Control control;
    const Tables tables(graph, Use::integers, {1e9, 2}, control);
    const Degeneracies found = degeneracies<std::int64_t>(tables, {}, 2, control);
    std::vector<std::uint64_t> numbers;
    for (const auto& [value, line] : found.levels)
        numbers.insert(numbers.end(),
                       {value.low, found.program[line].first, found.program[line].second});
    show(name + " counted", numbers);
    show(name + " sampled", sample_uniform(graph, numbers[0] - 5, {3, 1e9, 2, 1}, control).back());
    show(name + " at a fugacity", sample_hard_core(graph, {{0.1}}, {3, 1e9, 2, 1}, control).back());
    Metropolis<std::uint32_t> chain(graph, 5, {}, nullptr, {1, Purpose::metropolis});
    chain.advance(100'000, {}, control);
    show(name + " after a chain", chain.vertices());
}

}  // namespace

int main() {
    std::cerr << "kernel: " << variant_names[static_cast<std::size_t>(active_variant())] << '\n';
    Control control;
    solve_both_ways("gnm", gnm(70'000, 200'000, 1, control));
    solve_both_ways("small gnm", gnm(120, 400, 1, control));
    solve_both_ways("gnp", gnp(800, 0.2, 1, control));
    solve_both_ways("dense gnp", gnp(200, 0.35, 1, control));
    solve_both_ways("planted", planted_regular(2000, 320, 40, 1, control).graph);
    solve_both_ways("regular", random_regular(400, 10, 1, control));
    solve_both_ways("king", king(60, 0.8, 1, control).graph);
    solve_both_ways("unit_disk", unit_disk(1500, 25, 1, control).graph);
    solve_both_ways("barabasi_albert", barabasi_albert(5000, 6, 1, control));
    solve_both_ways("model_rb", model_rb({25, 12, 0.3}, 1, control).graph);
    count_and_sample("tree", gnm(90, 170, 1, control));
    count_and_sample("sweep", king(17, 0.8, 1, control).graph);
    count_and_sample("branching", gnm(60, 400, 1, control));
}
