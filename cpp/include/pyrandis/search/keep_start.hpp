// Undoing the changes to a start that gained nothing.
//
// The vertices that only the start has, and those that only the new set has, are the two sides of
// a bipartite graph. Of its heaviest independent sets, a maximum flow shows the one that is closest
// to the start: a newcomer is needed if the start cannot supply its weight, and then so are those
// that its neighbours supply.
#pragma once

#include "pyrandis/core/groups.hpp"
#include "pyrandis/search/reduce/supply.hpp"

namespace pyrandis::detail {

/// The heaviest independent set with the fewest vertices outside `old`, in a graph whose edges all
/// have one end there.
template <class Weight>
Vertices closest_optimum(const Instance<Weight>& instance, const Membership& old, Budget& budget) {
    const Graph& graph = instance.graph;
    const Supply supply = maximum_supply(Residual(instance), budget);
    const Rows supplied_by = transposed(supply.suppliers, graph.n(), budget.control());
    Vertices needed =
        vertices_where(graph.n(), [&](Vertex v) { return old[v] == 0 && supply.full[v] == 0; });
    Membership changed = membership(graph.n(), needed);
    for (std::size_t next = 0; next < needed.size(); ++next) {
        for (const Vertex displaced : graph.neighbors(needed[next])) {
            if (std::exchange(changed[displaced], 1) != 0) continue;
            for (const Vertex v : supplied_by[displaced]) {
                if (std::exchange(changed[v], 1) == 0) needed.push_back(v);
            }
        }
    }
    return vertices_where(graph.n(), [&](Vertex v) { return old[v] != changed[v]; });
}

/// Both sets are cliques or both are independent, and their vertices weigh something.
template <class Weight>
void keep_start(const Instance<Weight>& instance, bool clique, const Vertices& start,
                Bracket<Weight>& best, Budget& budget) {
    const Membership before = membership(instance.graph.n(), start);
    const Membership after = membership(instance.graph.n(), best.vertices);
    const auto differs = [&](Vertex v) { return before[v] != after[v]; };
    Part<Weight> changes(subgraph_where(instance.graph, differs, budget), instance.weights);
    if (clique) changes.graph = complement(changes.graph, budget);
    const Membership old = membership(changes.graph.n(), changes.restrict(before));
    const Vertices chosen = changes.to_original(closest_optimum(changes.instance(), old, budget));
    std::erase_if(best.vertices, differs);
    best.vertices.insert(best.vertices.end(), chosen.begin(), chosen.end());
    best.value = instance.total(best.vertices);
}

}  // namespace pyrandis::detail
