#include "common.hpp"

int main(int argc, char** argv) {
    using namespace bench;
    if (argc != 2) return std::puts("usage: bench_read DIMACS_FILE"), 2;
    Graph graph;
    const double time = seconds([&] { graph = load(argv[1]); });
    print({{"seconds", time}, {"m", graph.m()}});
}
