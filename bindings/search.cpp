#include <map>

#include "instance.hpp"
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

/// Returns the set, its value, the upper bound and whether Ctrl-C ended the run.
template <class Weight>
py::tuple solve_instance(const Instance<Weight>& instance, bool clique, const SolveOptions& options,
                         Control& control, const py::object& progress) {
    bool interrupted = false;
    Bracket<Weight> best;
    supervise(
        control, progress,
        [&] {
            best =
                clique ? max_clique(instance, options, control) : solve(instance, options, control);
        },
        [&](const py::error_already_set& error) {
            if (!error.matches(PyExc_KeyboardInterrupt)) throw error;
            interrupted = true;
        });
    return py::make_tuple(to_array(best.vertices), to_int(best.value), to_int(best.upper_bound),
                          interrupted);
}

/// A value of 128 bits, as its high and low word.
using Level = std::optional<std::pair<std::int64_t, std::uint64_t>>;

using Turns = std::vector<std::pair<std::string, double>>;

/// For the tests: gives each named step so much work, and returns the set and the bound.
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
        .def("part_proved", [](const Control& control) { return control.part_proved.load(); })
        .def("ledger", [](const Control& control) { return to_lists(control.ledger.entries()); });
    module.def("parameters", [] {
        py::list rows;
        for (const auto [name, value, trade] : default_parameters)
            rows.append(py::make_tuple(name, value, trade));
        return rows;
    });
    module.def("solve", [](const Graph& graph, const WeightArray& weights,
                           const VertexArray& memberships, bool clique, Method method,
                           std::optional<double> time_limit, double effort, unsigned threads,
                           std::uint64_t seed, const VertexArray& start, const Level& target,
                           const Level& cutoff, const decltype(Parameters::given)& parameters,
                           Control& control, const py::object& progress) {
        SolveOptions options{method, time_limit, effort, threads, seed, to_vertices(start)};
        options.parameters = {parameters};
        if (target) options.target = Wide(target->first, target->second);
        if (cutoff) options.cutoff = Wide(cutoff->first, cutoff->second);
        const bool grouped = memberships.size() > 0 && !clique;
        const Rows groups_of = grouped ? to_rows(graph.n(), memberships) : Rows{};
        return with_instance(graph, weights, [&](auto instance) {
            if (grouped) instance.groups_of = &groups_of;
            return solve_instance(instance, clique, options, control, progress);
        });
    });
    module.attr("weight_bits") = py::make_tuple(weight_bits<std::int64_t>, weight_bits<Wide>);
    module.def("find_gap", [](const Graph& graph, const VertexArray& vertices) {
        return to_pair(find_gap(graph, to_vertices(vertices)));
    });
    module.def("run_steps", [](const Graph& graph, const WeightArray& weights, const Turns& turns,
                               const Vertices& start, unsigned threads, std::uint64_t seed) {
        return with_instance(graph, weights, [&](const auto& instance) {
            return run_steps(instance, turns, start, {.threads = threads, .seed = seed});
        });
    });
}

}  // namespace pyrandis::bindings
