#include <map>

#include "common.hpp"
#include "pyrandis/search/weighted.hpp"

namespace pyrandis::bindings {
namespace {

/// Each weight as its high and its low word.
using WeightArray = py::array_t<std::uint64_t, py::array::c_style>;

/// Returns the set, the upper bound, the trace and whether Ctrl-C ended the run.
py::tuple solve_graph(const Graph& graph, const std::optional<WeightArray>& words, bool clique,
                      const SolveOptions& options, const py::object& progress) {
    Weights weights;
    for (py::ssize_t i = 0; words && i + 1 < words->size(); i += 2) {
        weights.push_back({static_cast<std::int64_t>(words->data()[i]), words->data()[i + 1]});
    }
    const auto search = [&](Control& control) -> std::pair<Vertices, Weight> {
        if (words) {
            const auto found = clique ? max_clique(graph, weights, options, control)
                                      : solve(graph, weights, options, control);
            return {found.vertices, found.upper_bound};
        }
        auto found = clique ? max_clique(graph, options, control) : solve(graph, options, control);
        return {std::move(found.vertices), Weight{0, found.upper_bound}};
    };
    bool interrupted = false;
    std::vector<double> trace;
    const auto [vertices, bound] = run(
        progress,
        [&](Control& control) {
            auto found = search(control);
            for (const auto [seconds, value] : control.trace())
                trace.insert(trace.end(), {seconds, value});
            return found;
        },
        [&](const py::error_already_set& error) {
            if (!error.matches(PyExc_KeyboardInterrupt)) throw error;
            interrupted = true;
        });
    return py::make_tuple(to_array(vertices),
                          (py::int_(bound.high) << py::int_(64)) + py::int_(bound.low),
                          to_array<double>(trace), interrupted);
}

// These expose single reductions, heuristics and bounds to the tests.

/// Applies one rule at one vertex. Returns None, or the graph left and a function that lifts its
/// sets.
py::object apply_rule(const Graph& graph, const std::string& name, Vertex v) {
    static const std::map<std::string, bool (Reducer::*)(Vertex)> rules{
        {"low_degree", &Reducer::low_degree},
        {"domination", &Reducer::domination},
        {"funnel", &Reducer::funnel},
        {"twin", &Reducer::twin},
        {"unconfined", &Reducer::unconfined}};
    require(v < graph.n(), "v must be below n");
    Control control;
    Budget budget = Budget::of_work(Budget::unlimited, control);
    Residual residual(graph);
    Reducer reducer(residual);
    if (!(name == "crown" ? take_crown(residual, budget) : (reducer.*rules.at(name))(v)))
        return py::none();
    const Subgraph part = Splitter(residual).extract_all(budget);
    const auto lift = [part, lifting = residual.lifting, n = graph.n()](const Vertices& vertices) {
        return lifting.lift(n, part.to_original(vertices));
    };
    return py::make_tuple(part.graph, py::cpp_function(lift));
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
        return heuristics.at(name)(graph, {repair(graph, start), graph.n()}, threads, random,
                                   budget);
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

    module.def("solve", [](const Graph& graph, const std::optional<WeightArray>& weights,
                           bool clique, Method method, std::optional<double> time_limit,
                           double effort, unsigned threads, std::uint64_t seed,
                           const VertexArray& start, const py::object& progress) {
        return solve_graph(graph, weights, clique,
                           {method, time_limit, effort, threads, seed, to_vertices(start)},
                           progress);
    });
    module.attr("weight_bits") = weight_bits;
    module.def("find_gap", [](const Graph& graph, const VertexArray& vertices) {
        return to_pair(find_gap(graph, to_vertices(vertices)));
    });
    module.def("branching_set", &branching_set);
    module.def("prove",
               [](const Graph& graph, const Vertices& start, unsigned threads, double instalment) {
                   return run([&](Control& control) {
                       Bracket best{start, graph.n()};
                       Prover prover(graph, threads);
                       for (; !best.optimal() && !control.stopped(); instalment *= 1.2) {
                           Budget budget = Budget::of_work(instalment, control);
                           prover.run(best, budget);
                       }
                       return best.vertices;
                   });
               });
    module.def("run_heuristic", &run_heuristic);
    module.def("apply_rule", &apply_rule);
}

}  // namespace pyrandis::bindings
