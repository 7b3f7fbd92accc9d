#include <map>

#include "instance.hpp"
#include "many.hpp"
#include "pyrandis/search/clique.hpp"

namespace pyrandis::bindings {
namespace {

py::list to_list(const Ledger::Trace& trace) {
    py::list rows;
    for (const auto [seconds, value, step] : trace)
        rows.append(py::make_tuple(seconds, to_int(value), step));
    return rows;
}

py::tuple to_lists(const Ledger::Entries& entries) {
    py::list steps;
    for (const Ledger::Row& row : entries.steps)
        steps.append(py::make_tuple(row.name, row.calls, row.seconds, row.work,
                                    to_int(row.value_gained), to_int(row.bound_gained)));
    py::list kernels;
    for (const auto [seconds, step, n, m, components] : entries.kernels)
        kernels.append(py::make_tuple(seconds, step, n, m, components));
    return py::make_tuple(to_list(entries.trace), to_list(entries.bound_trace), steps, kernels);
}

/// Whether the job ended on this thread in about the time that starting another would take.
bool ends_briefly(const Graph& graph, Control& control, const std::function<void()>& job) {
    constexpr double patience = 1e5;
    constexpr std::uint64_t largest = 3000;  // A larger graph takes that long to read.
    if (graph.n() + graph.m() > largest || control.stopped()) return false;
    control.patience = patience;
    job();
    control.patience = Budget::unlimited;
    return !control.stop.exchange(false);
}

/// Returns the set, its value, the upper bound and whether Ctrl-C ended the run.
template <class Weight>
py::tuple solve_instance(const Instance<Weight>& instance, bool clique, const SolveOptions& options,
                         Control& control, const py::object& progress) {
    bool interrupted = false;
    Bracket<Weight> best;
    const auto job = [&] {
        best = clique ? max_clique(instance, options, control) : solve(instance, options, control);
    };
    if (!ends_briefly(instance.graph, control, std::ref(job))) {
        supervise(control, progress, job, [&](const py::error_already_set& error) {
            if (!error.matches(PyExc_KeyboardInterrupt)) throw error;
            interrupted = true;
        });
    }
    return py::make_tuple(to_array(best.vertices), to_int(best.value), to_int(best.upper_bound),
                          interrupted);
}

/// For lines of graph6: the columns n and m, the sets end to end, where each ends, and the bound on
/// the other side of each optimum.
py::tuple solve_each(const std::vector<std::string_view>& lines, bool clique, bool cover,
                     Method method, std::optional<double> time_limit, double effort,
                     unsigned threads, std::uint64_t seed) {
    const SolveOptions options{method, time_limit, effort, 1, seed};
    std::vector<Vertices> sets(lines.size());
    std::vector<std::int64_t> bounds(lines.size());
    const auto job = [&](std::size_t i, const Graph& graph, const Vertices& looped,
                         Control& control) {
        std::vector<std::int64_t> weights;
        if (cover && !looped.empty()) {
            weights.assign(graph.n(), 1);
            for (const Vertex v : looped) weights[v] = 0;
        }
        const Instance<> instance{graph, weights};
        Bracket<> best =
            clique ? max_clique(instance, options, control) : solve(instance, options, control);
        bounds[i] = cover ? graph.n() - best.upper_bound : best.upper_bound;
        sets[i] = std::move(best.vertices);
        if (!cover) return;
        const Membership left_out = membership(graph.n(), sets[i]);
        sets[i] = vertices_where(graph.n(), [&](Vertex v) { return left_out[v] == 0; });
    };
    const Sizes sizes = for_each_graph(lines, threads, job);
    return py::make_tuple(sizes.n, sizes.m, to_ragged(sets), to_array(bounds));
}

/// A value of 128 bits, as its high and low word.
using Level = std::optional<std::pair<std::int64_t, std::uint64_t>>;

}  // namespace

void bind_search(py::module_& module) {
    py::enum_<Method>(module, "Method")
        .value("auto", Method::automatic)
        .value("exact", Method::exact)
        .value("anneal", Method::anneal)
        .value("greedy", Method::greedy)
        .value("min_degree", Method::min_degree)
        .value("karp_sipser", Method::karp_sipser);

    py::class_<Control>(module, "Control")
        .def(py::init())
        .def("stop", [](Control& control) { control.stop = true; })
        .def("fraction_proved",
             [](const Control& control) { return control.fraction_proved.load(); })
        .def("ledger", [](const Control& control) { return to_lists(control.ledger.entries()); });
    module.def("parameters", [] {
        py::list rows;
        for (const auto [name, value, trade] : default_parameters)
            rows.append(py::make_tuple(name, value, trade));
        return rows;
    });
    module.def("solve",
               [](const Graph& graph, const WeightArray& weights,
                  const std::optional<VertexArray>& memberships, bool clique, Method method,
                  std::optional<double> time_limit, double effort, unsigned threads,
                  std::uint64_t seed, const std::optional<VertexArray>& start, const Level& target,
                  const Level& cutoff, const decltype(Parameters::given)& parameters,
                  Control& control, const py::object& progress) {
                   SolveOptions options{method, time_limit, effort, threads, seed};
                   if (start) options.start = to_vertices(*start);
                   options.parameters = {parameters};
                   if (target) options.target = Wide(target->first, target->second);
                   if (cutoff) options.cutoff = Wide(cutoff->first, cutoff->second);
                   std::optional<Rows> groups_of;
                   if (memberships && !clique) groups_of = to_rows(graph.n(), *memberships);
                   return with_instance(graph, weights, [&](auto instance) {
                       if (groups_of) instance.groups_of = &*groups_of;
                       return solve_instance(instance, clique, options, control, progress);
                   });
               });
    module.def("solve_each", &solve_each);
    module.def("find_gap", [](const Graph& graph, const VertexArray& vertices) {
        return to_pair(find_gap(graph, to_vertices(vertices)));
    });
}

}  // namespace pyrandis::bindings
