#include <map>

#include "common.hpp"
#include "compiled.hpp"
#include "pyrandis/search/clique.hpp"

namespace pyrandis::bindings {
namespace {

/// No entries for unit weights, one column for 64 bits, or else a high and a low word.
using WeightArray = py::array_t<std::uint64_t, py::array::c_style>;

/// Returns body(instance).
template <class Body>
auto with_instance(const Graph& graph, const WeightArray& words, Body body) {
    const std::span<const std::uint64_t> view(words.data(), words.size());
    if (words.ndim() == 1) {
        require(view.empty() || view.size() == graph.n(), "there must be a weight for each vertex");
        return body(
            Instance<>{graph, {reinterpret_cast<const std::int64_t*>(view.data()), view.size()}});
    }
    require(view.size() == 2 * std::size_t{graph.n()}, "there must be a weight for each vertex");
    std::vector<Wide> weights(graph.n());
    for (Vertex v = 0; v < graph.n(); ++v)
        weights[v] = {static_cast<std::int64_t>(view[2 * v]), view[2 * v + 1]};
    return body(Instance<Wide>{graph, weights});
}

/// Returns the set, the upper bound, the trace and whether Ctrl-C ended the run.
template <class Weight>
py::tuple solve_instance(const Instance<Weight>& instance, bool clique, const SolveOptions& options,
                         const py::object& progress) {
    bool interrupted = false;
    const auto [found, improvements] = run(
        progress,
        [&](Control& control) {
            auto best =
                clique ? max_clique(instance, options, control) : solve(instance, options, control);
            return std::pair(std::move(best), control.trace());
        },
        [&](const py::error_already_set& error) {
            if (!error.matches(PyExc_KeyboardInterrupt)) throw error;
            interrupted = true;
        });
    py::list trace;
    for (const auto [seconds, value] : improvements)
        trace.append(py::make_tuple(seconds, to_int(value)));
    return py::make_tuple(to_array(found.vertices), to_int(found.upper_bound), trace, interrupted);
}

// These expose single reductions, heuristics and bounds to the tests.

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
    const std::map<std::string, std::function<bool()>> rules{
        {"low_degree",
         [&] { return instance.unit() ? unit.low_degree(v) : weighted.low_degree(v); }},
        {"domination", [&] { return unit.domination(v); }},
        {"funnel", [&] { return unit.funnel(v); }},
        {"twin", [&] { return unit.twin(v); }},
        {"unconfined", [&] { return unit.unconfined(v); }},
        {"local", [&] { return weighted.local(v); }},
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

Vertices run_heuristic(const Graph& graph, const std::string& name, const Vertices& start,
                       unsigned threads, double work, std::uint64_t seed) {
    static const std::map<std::string, decltype(&local_search)> heuristics{
        {"local", &local_search},
        {"penalty", &penalty_search},
        {"peeling", &peeling_search},
        {"reducing", &reducing_search}};
    return run([&](Control& control) {
        Budget budget = Budget::of_work(work, control);
        Random random(seed, Purpose::solve);
        return heuristics.at(name)({graph}, Bracket<>::of({graph}, repair(graph, start)), threads,
                                   random, budget);
    });
}

template <class Weight>
Vertices prove(const Instance<Weight>& instance, const Vertices& start, unsigned threads,
               double instalment) {
    return run([&](Control& control) {
        auto best = Bracket<Weight>::of(instance, start);
        Prover prover(instance, threads);
        for (; !best.optimal() && !control.stopped(); instalment *= 1.2) {
            Budget budget = Budget::of_work(instalment, control);
            prover.run(best, budget);
        }
        return best.vertices;
    });
}

Vertices branching_set(const Graph& graph, unsigned limit) {
    require(graph.n() <= max_bitset_capacity, "the graph is too large");
    return with_bitset(graph.n(), [&]<class Set>(Set) {
        const auto matrix = BitGraph<Set>::of(graph);
        Vertices vertices;
        detail::CliqueCover<Set>()
            .branching_set(matrix.adjacency, matrix.all(), limit)
            .for_each([&](Vertex v) { vertices.push_back(v); });
        return vertices;
    });
}

}  // namespace

void bind_search(py::module_& module) {
    py::enum_<Method>(module, "Method")
        .value("auto", Method::automatic)
        .value("exact", Method::exact)
        .value("anneal", Method::anneal)
        .value("greedy", Method::greedy)
        .value("min_degree", Method::min_degree)
        .value("karp_sipser", Method::karp_sipser);

    module.def("solve", [](const Graph& graph, const WeightArray& weights, bool clique,
                           Method method, std::optional<double> time_limit, double effort,
                           unsigned threads, std::uint64_t seed, const VertexArray& start,
                           std::optional<std::pair<std::int64_t, std::uint64_t>> target,
                           const py::object& progress) {
        SolveOptions options{method, time_limit, effort, threads, seed, to_vertices(start)};
        if (target) options.target = Wide(target->first, target->second);
        return with_instance(graph, weights, [&](const auto& instance) {
            return solve_instance(instance, clique, options, progress);
        });
    });
    module.attr("weight_bits") = py::make_tuple(weight_bits<std::int64_t>, weight_bits<Wide>);
    module.def("find_gap", [](const Graph& graph, const VertexArray& vertices) {
        return to_pair(find_gap(graph, to_vertices(vertices)));
    });
    module.def("branching_set", &branching_set);
    module.def("prove", [](const Graph& graph, const WeightArray& weights, const Vertices& start,
                           unsigned threads, double instalment) {
        return with_instance(graph, weights, [&](const auto& instance) {
            return prove(instance, start, threads, instalment);
        });
    });
    module.def("run_heuristic", &run_heuristic);
    module.def("apply_rule", [](const Graph& graph, const WeightArray& weights,
                                const std::string& name, Vertex v) {
        return with_instance(graph, weights,
                             [&](const auto& instance) { return apply_rule(instance, name, v); });
    });
}

}  // namespace pyrandis::bindings
