// Single reductions, bounds and steps, which only the tests call.
#include <map>

#include "instance.hpp"
#include "pyrandis/search/solve.hpp"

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
        {"growing",
         [&] {
             const bool fits = struction.prepare(v, 8);
             if (fits) struction.apply();
             return fits;
         }},
        {"all",
         [&] {
             detail::apply_reductions(residual, 1e6, budget);
             return true;
         }},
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

using Turns = std::vector<std::pair<std::string, double>>;

/// Gives each named step so much work, and returns the set and the bound.
template <class Weight>
py::tuple run_steps(const Instance<Weight>& instance, const Turns& turns, const Vertices& start,
                    const SolveOptions& options) {
    auto best = Bracket<Weight>::of(instance, repair(instance, start));
    run([&](Control& control) {
        Budget budget = Budget::until_stopped(control);
        Random random(options.seed, Purpose::solve);
        State<Weight> state{instance, best, options.parameters, options.threads};
        state.search_part = [&](const auto& part, auto& found, const Turn& turn) {
            detail::Stages(options).search(part, found, turn);
        };
        detail::Schedule schedule(state, {options.threads, random, budget});
        for (const auto& [step, work] : turns) schedule.give(step, work);
    });
    return py::make_tuple(best.vertices, to_int(best.upper_bound));
}

}  // namespace

void bind_test_hooks(py::module_& module) {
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
    module.def("run_steps", [](const Graph& graph, const WeightArray& weights, const Turns& turns,
                               const Vertices& start, unsigned threads, std::uint64_t seed) {
        return with_instance(graph, weights, [&](const auto& instance) {
            return run_steps(instance, turns, start, {.threads = threads, .seed = seed});
        });
    });
}

}  // namespace pyrandis::bindings
