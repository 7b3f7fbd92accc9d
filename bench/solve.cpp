#include "pyrandis/search/solve.hpp"

#include "common.hpp"

int main(int argc, char** argv) {
    using namespace bench;
    if (argc != 6)
        return std::puts(
                   "usage: bench_solve DIMACS_FILE auto|exact|anneal SECONDS_OR_0 THREADS SEED"),
               2;
    const Graph graph = load(argv[1]);
    const std::string method = argv[2];
    SolveOptions options;
    if (method == "exact") options.method = Method::exact;
    if (method == "anneal") options.method = Method::anneal;
    if (std::stod(argv[3]) > 0) options.time_limit = std::stod(argv[3]);
    options.threads = std::stoul(argv[4]);
    options.seed = std::stoull(argv[5]);
    Control control;
    Bracket<> result;
    const double time = seconds([&] { result = solve(graph, options, control); });
    print(
        {{"size", result.vertices.size()}, {"upper_bound", result.upper_bound}, {"seconds", time}});
}
