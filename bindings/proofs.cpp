// Compiles the reductions, bounds and proofs, and exposes single ones to the tests.
#include <map>

#include "instance.hpp"
#include "pyrandis/search/exact/split.hpp"

namespace pyrandis {

template class detail::CliqueCover<Bitset<1>>;
template class detail::CliqueCover<Bitset<2>>;
template class detail::CliqueCover<Bitset<3>>;
template class detail::CliqueCover<Bitset<4>>;
template class detail::CliqueCover<Bitset<8>>;
template class detail::CliqueCover<Bitset<32>>;
template class Prover<std::int64_t>;
template class Prover<Wide>;
template class detail::CliqueProof<std::int64_t>;
template class detail::CliqueProof<Wide>;
template class CliqueDual<std::int64_t>;
template class CliqueDual<Wide>;
template void prove_alone(const Instance<std::int64_t>&, Bracket<std::int64_t>&, std::int64_t,
                          Budget&);
template std::optional<Kernel<std::int64_t>> kernelize(const Instance<std::int64_t>&, const Turn&);
template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);
template std::optional<Kernel<Wide>> kernelize(const Instance<Wide>&, const Turn&);

}  // namespace pyrandis

namespace pyrandis::bindings {
namespace {

/// Applies one rule at one vertex. Returns None, or the graph left, its weights, the weight gained
/// and a function that lifts its sets.
template <class Weight>
py::object apply_rule(const Instance<Weight>& instance, const std::string& name, Vertex v) {
    require(v < instance.graph.n(), "v must be below n");
    Control control;
    Budget budget = Budget::until_stopped(control);
    Residual residual(instance);
    UnitRules unit(residual);
    WeightedRules weighted(residual);
    Struction struction(residual);
    const std::map<std::string, std::function<bool()>> rules{
        {"low_degree",
         [&] { return instance.unit() ? unit.low_degree(v) : weighted.low_degree(v); }},
        {"domination", [&] { return unit.domination(v); }},
        {"funnel", [&] { return unit.funnel(v); }},
        {"twin", [&] { return unit.twin(v); }},
        {"unconfined", [&] { return unit.unconfined(v); }},
        {"neighborhood", [&] { return weighted.neighborhood(v); }},
        {"weighted_twin", [&] { return weighted.twin(v); }},
        {"struction", [&] { return weighted.struction(v); }},
        {"growing", [&] { return struction.prepare(v, 8) && (struction.apply(), true); }},
        {"all", [&] { return detail::apply_reductions(residual, 1e6, budget), true; }},
        {"crown", [&] { return take_crown(residual, budget); }}};
    if (!rules.at(name)()) return py::none();
    Splitter splitter;
    const Part<Weight> part = residual.part(splitter, residual.vertices(), budget);
    py::list weights;
    for (Vertex u = 0; u < part.graph.n(); ++u) weights.append(to_int(part.instance().weight(u)));
    const auto lift = [part, lifting = residual.lifting, n = instance.graph.n()](
                          const Vertices& set) { return lifting.lift(n, part.to_original(set)); };
    return py::make_tuple(part.graph, weights, to_int(residual.gained), py::cpp_function(lift));
}

template <class Weight>
Vertices prove(const Instance<Weight>& instance, const Vertices& start, unsigned threads,
               double instalment, bool relaxing) {
    return run([&](Control& control) {
        auto best = Bracket<Weight>::of(instance, start);
        const Parameters parameters;
        State<Weight> state{instance, best, parameters, threads};
        Random random(0, Purpose::solve);
        Prover prover(state);
        if (relaxing) prover.relax();
        for (; !best.optimal() && !control.stopped(); instalment *= 1.2) {
            Budget budget = Budget::of_work(instalment, control);
            prover.run({threads, random, budget});
        }
        return best.vertices;
    });
}

/// The linear cover's bound, the dual's, and the vertices that the dual rules out for a value.
template <class Weight>
py::tuple bounds(const Instance<Weight>& instance, const Vertices& set) {
    Control control;
    Budget budget = Budget::until_stopped(control);
    auto bracket = Bracket<Weight>::of(instance, {});
    CliqueDual dual(instance);
    dual.run(bracket, 20, Pace::fixed, budget);
    const auto ruled_out = [&](Vertex v) {
        return dual.certified() && dual.rules_out(v, instance.total(set));
    };
    return py::make_tuple(to_int(clique_cover_bound(instance, budget)), to_int(bracket.upper_bound),
                          vertices_where(instance.graph.n(), ruled_out));
}

/// For the limit that is the weight of a set, less `less`.
template <class Weight>
Vertices branching_set(const Instance<Weight>& instance, const Vertices& set, std::int64_t less) {
    require(instance.graph.n() <= 64, "the graph is too large");
    detail::BitInstance<Bitset<1>, Weight> bits{BitGraph<Bitset<1>>::of(instance.graph)};
    bits.weigh(instance.weights);
    const Bitset<1> branching = bits.branching_set(bits.graph.all(), instance.total(set) - less);
    return vertices_where(instance.graph.n(), [&](Vertex v) { return branching.contains(v); });
}

/// Each component with its weights and slots, the weight gained, and the lifting.
template <class Weight>
py::tuple kernel_of(const Instance<Weight>& instance) {
    const Kernel<Weight> kernel =
        run([&](Control& control) { return hard_kernel(instance, control); });
    py::list components;
    for (const Part<Weight>& part : kernel.components)
        components.append(
            py::make_tuple(part.graph, to_words(part.weights), to_array(part.original)));
    return py::make_tuple(components, to_int(kernel.gained), to_array(kernel.lifting.flattened()));
}

}  // namespace

void bind_proofs(py::module_& module) {
    module.def("hard_kernel", [](const Graph& graph, const WeightArray& weights) {
        return with_instance(graph, weights,
                             [&](const auto& instance) { return kernel_of(instance); });
    });
    module.def("lift", [](const VertexArray& lifting, Vertex n, const VertexArray& vertices) {
        return to_array(Lifting::of(to_vertices(lifting), n).lift(n, to_vertices(vertices)));
    });
    module.def("branching_order",
               [](const Graph& graph, const WeightArray& weights, std::size_t count) {
                   return with_instance(graph, weights, [&](const auto& instance) {
                       return run([&](Control& control) {
                           Budget budget = Budget::until_stopped(control);
                           return branching_order(instance, count, budget);
                       });
                   });
               });
    module.def("part_with_vertex", [](double needed, std::size_t candidates) {
        return 1 -
               std::pow(1 - detail::part_with_vertex(needed, candidates), detail::overrating_power);
    });
    module.def("prove", [](const Graph& graph, const WeightArray& weights, const Vertices& start,
                           unsigned threads, double instalment, bool relaxing) {
        return with_instance(graph, weights, [&](const auto& instance) {
            return prove(instance, start, threads, instalment, relaxing);
        });
    });
    module.def("apply_rule", [](const Graph& graph, const WeightArray& weights,
                                const std::string& name, Vertex v) {
        return with_instance(graph, weights,
                             [&](const auto& instance) { return apply_rule(instance, name, v); });
    });
    module.def("bounds", [](const Graph& graph, const WeightArray& weights, const Vertices& set) {
        return with_instance(graph, weights,
                             [&](const auto& instance) { return bounds(instance, set); });
    });
    module.def("branching_set", [](const Graph& graph, const WeightArray& weights,
                                   const Vertices& set, std::int64_t less) {
        return with_instance(graph, weights, [&](const auto& instance) {
            return branching_set(instance, set, less);
        });
    });
}

}  // namespace pyrandis::bindings
