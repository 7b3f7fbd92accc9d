#include "instance.hpp"
#include "pyrandis/gibbs/list/best_sets.hpp"
#include "pyrandis/gibbs/list/guided.hpp"

namespace pyrandis::bindings {
namespace {

using Stream = std::unique_ptr<SetStream>;

/// Up to `count` more sets, or fewer if they are large or slow to come. Those of a `tiny` graph
/// never are.
py::tuple next_sets(SetStream& stream, std::size_t count, bool tiny) {
    constexpr std::size_t most_entries = 1 << 20;
    constexpr double most_seconds = 0.02;
    Vertices all;
    std::vector<std::size_t> ends;
    run_sized(tiny ? 0 : Budget::unlimited, py::none(), [&](Control& control) {
        const Budget clock = Budget::until_stopped(control);
        while (ends.size() < count && all.size() < most_entries &&
               (ends.empty() || clock.seconds() < most_seconds)) {
            const Vertices* const set = stream.next(control);
            if (set == nullptr) break;
            const auto first = all.insert(all.end(), set->begin(), set->end());
            std::sort(first, all.end());
            ends.push_back(all.size());
        }
    });
    return py::make_tuple(to_array(all), ends);
}

}  // namespace

void bind_listing(py::module_& module) {
    py::class_<SetStream>(module, "SetStream")
        .def("take", &next_sets)
        .def("count", [](SetStream& stream) {
            return run([&](Control& control) {
                std::uint64_t count = 0;
                while (stream.next(control) != nullptr) ++count;
                return count;
            });
        });
    const py::keep_alive<0, 1> keeps_graph;
    module.def(
        "independent_sets",
        [](const Graph& graph, std::optional<std::uint64_t> k) {
            return k ? independent_sets(graph, *k, find_set) : independent_sets(graph, k);
        },
        keeps_graph);
    module.def(
        "maximal_sets",
        [](const Graph& graph, std::uint64_t min_size) {
            return run_sized(std::uint64_t{graph.n()} * graph.n(), [&](Control& control) {
                return maximal_sets(graph, min_size, find_set, control);
            });
        },
        keeps_graph);
    module.def(
        "maximal_cliques",
        [](const Graph& graph, std::uint64_t min_size) {
            return run_sized(graph.n() + graph.m(), [&](Control& control) -> Stream {
                return std::make_unique<MaximalCliques>(graph, min_size,
                                                        Budget::until_stopped(control));
            });
        },
        keeps_graph);
    module.def(
        "best_sets",
        [](const Graph& graph, const WeightArray& words) {
            return with_instance(graph, words,
                                 []<class Weight>(const Instance<Weight>& instance) -> Stream {
                                     return std::make_unique<BestSets<Weight>>(instance);
                                 });
        },
        keeps_graph);
}

}  // namespace pyrandis::bindings
