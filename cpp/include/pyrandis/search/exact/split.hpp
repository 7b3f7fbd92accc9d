// What a proof needs before it is split into parts that other processes search.
#pragma once

#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/options.hpp"
#include "pyrandis/search/reduce/kernel.hpp"

namespace pyrandis {

/// The kernel, with only the components that a short proof does not settle. The weights must be
/// positive.
template <class Weight>
Kernel<Weight> hard_kernel(const Instance<Weight>& instance, Control& control) {
    constexpr double short_proof = 1e7;
    constexpr double reducing_effort = 10;
    Budget budget = SolveOptions{.effort = reducing_effort}.budget(instance.graph, control);
    Random random(0, Purpose::solve);
    Kernel<Weight> kernel =
        kernelize(instance, {1, random, budget})
            .value_or(Kernel<Weight>{
                {{Subgraph{instance.graph, all_vertices(instance.graph)}, instance.weights}}, {}});
    std::erase_if(kernel.components, [&](const Part<Weight>& part) {
        auto best = Bracket<Weight>::of(part.instance(), {});
        Budget attempt = Budget::of_work(short_proof, control);
        prove_alone(part.instance(), best, Weight{0}, attempt);
        if (!best.optimal()) return false;
        for (const Vertex v : part.to_original(best.vertices))
            kernel.lifting.choose({}, no_vertex, v);
        kernel.gained += best.value;
        return true;
    });
    control.throw_if_stopped();
    return kernel;
}

/// Up to so many vertices, in the order in which a proof that drops each would branch on them.
template <class Weight>
Vertices branching_order(const Instance<Weight>& instance, std::size_t count, Budget& budget) {
    Residual residual(instance);
    Reducer reducer(residual);
    residual.list_vertices(residual.touched);
    Vertices order;
    while (order.size() < count) {
        Vertices open = residual.vertices();
        std::erase_if(open, [&](Vertex v) { return v >= instance.graph.n(); });
        if (open.empty()) break;
        order.push_back(std::ranges::max(open, {}, [&](Vertex v) { return residual.degree(v); }));
        residual.remove(order.back());
        reducer.reduce(budget, [] { return false; });
        budget.spend_or_throw(open.size());
    }
    return order;
}

}  // namespace pyrandis
