#include "pyrandis/gibbs/chains/metropolis.hpp"

#include "common.hpp"

using namespace bench;

/// The process as one would first write it.
std::size_t scan_neighbors(const Graph& graph, double fugacity, Membership set,
                           std::uint64_t steps) {
    Random random(1, Purpose::metropolis);
    for (; steps > 0; --steps) {
        const Vertex v = random.below(graph.n());
        if (set[v] != 0) {
            if (random.uniform() <= 1 / fugacity) set[v] = 0;
        } else if (std::ranges::none_of(graph.neighbors(v),
                                        [&](Vertex u) { return set[u] != 0; })) {
            set[v] = fugacity >= 1 || random.uniform() <= fugacity ? 1 : 0;
        }
    }
    return members(set).size();
}

int main(int argc, char** argv) {
    if (argc != 3) return std::puts("usage: bench_metropolis DIMACS_FILE FUGACITY"), 2;
    const Graph graph = load(argv[1]);
    const double fugacity = std::stod(argv[2]);
    const double plain_steps = 3e7;
    const double steps = 5e7 * std::max(1.0, fugacity / 2);
    const Control control;
    Metropolis<std::uint8_t> chain(graph, fugacity, {}, nullptr, Random(1, Purpose::metropolis));
    chain.advance(steps / 4, {}, control);
    const double ours = seconds([&] { chain.advance(chain.time() + steps, {}, control); });
    std::size_t size = 0;
    const double plain = seconds([&] {
        size =
            scan_neighbors(graph, fugacity, membership(graph.n(), chain.vertices()), plain_steps);
    });
    print({{"rate", steps / ours},
           {"plain_rate", plain_steps / plain},
           {"size", chain.size()},
           {"plain_size", size}});
}
