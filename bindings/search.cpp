#include <map>

#include "instance.hpp"
#include "pyrandis/search/clique.hpp"

namespace pyrandis::bindings {
namespace {

py::list to_list(const Control::Trace& trace) {
    py::list rows;
    for (const auto [seconds, value] : trace) rows.append(py::make_tuple(seconds, to_int(value)));
    return rows;
}

/// Returns the set, the upper bound, the traces of both and whether Ctrl-C ended the run.
template <class Weight>
py::tuple solve_instance(const Instance<Weight>& instance, bool clique, const SolveOptions& options,
                         const py::object& progress) {
    bool interrupted = false;
    const auto [found, trace, bound_trace] = run(
        progress,
        [&](Control& control) {
            auto best =
                clique ? max_clique(instance, options, control) : solve(instance, options, control);
            return std::tuple(std::move(best), control.trace(), control.bound_trace());
        },
        [&](const py::error_already_set& error) {
            if (!error.matches(PyExc_KeyboardInterrupt)) throw error;
            interrupted = true;
        });
    return py::make_tuple(to_array(found.vertices), to_int(found.upper_bound), to_list(trace),
                          to_list(bound_trace), interrupted);
}

/// Exposes single heuristics to the tests.
Vertices run_heuristic(const Instance<>& instance, const std::string& name, const Vertices& start,
                       unsigned threads, double work, std::uint64_t seed) {
    static const std::map<std::string, decltype(&local_search)> heuristics{
        {"local", &local_search},
        {"penalty", &penalty_search},
        {"peeling", &peeling_search},
        {"reducing", &reducing_search},
        {"kick", &kick_search<std::int64_t>},
        {"region", &region_search<std::int64_t>}};
    return run([&](Control& control) {
        Budget budget = Budget::of_work(work, control);
        Random random(seed, Purpose::solve);
        return heuristics.at(name)(instance, Bracket<>::of(instance, repair(instance, start)),
                                   threads, random, budget);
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

    module.def(
        "solve", [](const Graph& graph, const WeightArray& weights, const VertexArray& memberships,
                    bool clique, Method method, std::optional<double> time_limit, double effort,
                    unsigned threads, std::uint64_t seed, const VertexArray& start,
                    std::optional<std::pair<std::int64_t, std::uint64_t>> target,
                    const py::object& progress) {
            SolveOptions options{method, time_limit, effort, threads, seed, to_vertices(start)};
            if (target) options.target = Wide(target->first, target->second);
            const bool grouped = memberships.size() > 0 && !clique;
            const Rows groups_of = grouped ? to_rows(graph.n(), memberships) : Rows{};
            return with_instance(graph, weights, [&](auto instance) {
                if (grouped) instance.groups_of = &groups_of;
                return solve_instance(instance, clique, options, progress);
            });
        });
    module.attr("weight_bits") = py::make_tuple(weight_bits<std::int64_t>, weight_bits<Wide>);
    module.def("find_gap", [](const Graph& graph, const VertexArray& vertices) {
        return to_pair(find_gap(graph, to_vertices(vertices)));
    });
    module.def("run_heuristic", [](const Graph& graph, const std::vector<std::int64_t>& weights,
                                   const std::string& name, const Vertices& start, unsigned threads,
                                   double work, std::uint64_t seed) {
        require(weights.empty() || weights.size() == graph.n(),
                "there must be a weight for each vertex");
        return run_heuristic({graph, weights}, name, start, threads, work, seed);
    });
}

}  // namespace pyrandis::bindings
