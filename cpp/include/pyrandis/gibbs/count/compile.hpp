// From a graph to its circuit, by whichever method suits each component.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/gibbs/count/branching.hpp"
#include "pyrandis/gibbs/count/elimination.hpp"
#include "pyrandis/gibbs/count/order_search.hpp"

namespace pyrandis {
namespace detail {

inline EliminationTree best_simple_tree(const Graph& graph, const Control& control) {
    EliminationTree best(graph, min_degree_order(graph, control), control);
    if (best.width <= 3 && best.usable()) return best;
    Vertices as_numbered(graph.n());
    std::iota(as_numbered.begin(), as_numbered.end(), 0);
    for (const Vertices& order : {as_numbered, sweep_order(graph)})
        best.improve({graph, order, control});
    return best;
}

/// Takes whichever of elimination and branching promises the less work.
inline Circuit::Id compile_connected(const Graph& graph, std::span<const Vertex> names,
                                     Circuit& circuit, const Control& control) {
    constexpr Vertex tiny = 32;
    EliminationTree tree;
    if (graph.n() > tiny) tree = best_simple_tree(graph, control);
    const auto eliminate = [&] {
        if (!tree.usable()) circuit.refuse("more than", 0x1p40);
        if (tree.entries > 2 * circuit.room()) circuit.refuse("about", tree.entries);
        circuit.expect(tree.entries);
        return tree.compile(circuit, names, control);
    };
    if (tree.entries < 1e5 || graph.n() > max_bitset_capacity) return eliminate();

    return with_bitset(graph.n(), [&]<class Set>(Set) {
        const auto matrix = BitGraph<Set>::of(graph);
        Branching branching(matrix, names, circuit, control);
        if (graph.n() <= tiny) return branching.compile();
        const double branchings = branching.estimate();
        // A search for a better order gains a factor of a hundred or so.
        if (graph.n() <= 512 && tree.entries < std::min(30 * branchings, 1e4 * circuit.room())) {
            tree.improve({graph, dispatch_scalar([&] {
                              return OrderSearch(matrix, control).improve(tree.order());
                          }),
                          control});
        }
        if (tree.entries < branchings) return eliminate();
        // Remembering components saves a factor that grows with the search, to about 20.
        if (branchings > 20 * circuit.room()) circuit.refuse("about", branchings / 5);
        circuit.expect(branchings);
        return branching.compile();
    });
}

}  // namespace detail

/// Throws OutOfReach if the circuit, with its values, would not fit in `memory_limit` bytes.
inline Circuit compile(const Graph& graph, double memory_limit, const Control& control) {
    Circuit circuit(memory_limit);
    const Rows parts = components(graph, control);
    for (Vertex i = 0; i < parts.size(); ++i) {
        const Circuit::Id part = detail::compile_connected(induced(graph, parts[i], control),
                                                           parts[i], circuit, control);
        circuit.root = circuit.product(circuit.root, part);
    }
    return circuit;
}

}  // namespace pyrandis
