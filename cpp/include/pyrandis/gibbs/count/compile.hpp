// From a graph to its circuit, by whichever method suits each component.
#pragma once

#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/decompose/order_search.hpp"
#include "pyrandis/decompose/tree.hpp"
#include "pyrandis/gibbs/count/branching.hpp"

namespace pyrandis {
namespace detail {

/// The algebra in which folding an elimination tree adds its gates to a circuit.
struct Gates {
    using Value = Circuit::Id;

    Circuit& circuit;
    const EliminationTree& tree;
    std::span<const Vertex> names;  ///< The graph's vertex v is names[v] in the circuit.

    Value product(Value first, Value second) { return circuit.product(first, second); }

    Value choice(Vertex rank, EliminationTree::State /*state*/, Value without, Value with) {
        return circuit.choice(names[tree.order()[rank]], without, with);
    }

    void expect(double entries) const {
        if (entries > 2 * circuit.room()) circuit.refuse("about", tree.entries);
    }
};

/// Takes whichever of elimination and branching promises the less work.
inline Circuit::Id compile_connected(const Graph& graph, std::span<const Vertex> names,
                                     Circuit& circuit, Budget& budget) {
    constexpr Vertex tiny = 32;
    EliminationTree tree;
    if (graph.n() > tiny) tree = best_simple_tree(graph, budget);
    const auto eliminate = [&] {
        if (!tree.usable()) circuit.refuse("more than", 0x1p40);
        Gates gates{circuit, tree, names};
        gates.expect(tree.entries);
        circuit.expect(tree.entries);
        return tree.fold(gates, budget);
    };
    if (tree.entries < 1e5 || graph.n() > max_bitset_capacity) return eliminate();

    return with_bitset(graph.n(), [&]<class Set>(Set) {
        const auto matrix = BitGraph<Set>::of(graph);
        Branching branching(matrix, names, circuit, budget.control());
        if (graph.n() <= tiny) return branching.compile();
        const double branchings = branching.estimate();
        // A search for a better order gains a factor of a hundred or so.
        if (graph.n() <= 512 && tree.entries < std::min(30 * branchings, 1e4 * circuit.room())) {
            tree.improve({graph, dispatch_scalar([&] {
                              return OrderSearch(matrix, budget).improve(tree.order());
                          }),
                          budget});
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
inline Circuit compile(const Graph& graph, double memory_limit, Control& control) {
    Circuit circuit(memory_limit);
    Budget budget = Budget::until_stopped(control);
    Splitter splitter;
    for (Vertices& component : splitter.components(graph.rows(), all_vertices(graph), budget)) {
        const Subgraph part = splitter.subgraph(graph.rows(), std::move(component), budget);
        circuit.root = circuit.product(
            circuit.root, detail::compile_connected(part.graph, part.original, circuit, budget));
    }
    return circuit;
}

}  // namespace pyrandis
