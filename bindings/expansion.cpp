#include "pyrandis/landscape/expansion.hpp"

#include "instance.hpp"

namespace pyrandis::bindings {

void bind_expansion(py::module_& module) {
    module.def("pure_graph", [](const Graph& graph, const VertexArray& sigma) {
        const Vertices set = to_vertices(sigma);
        Subgraph pure = run([&](Control& control) { return pure_graph(graph, set, control); });
        return py::make_tuple(std::move(pure.graph), to_array(pure.original));
    });
    module.def("expand", [](const Graph& graph, const VertexArray& sigma, std::uint64_t keep,
                            std::optional<std::int64_t> target, std::optional<double> time_limit,
                            double effort, unsigned threads, std::uint64_t seed) {
        const Vertices start = to_vertices(sigma);
        const SolveOptions options{Method::automatic, time_limit, effort, threads, seed};
        const Bracket found = run(
            [&](Control& control) { return expand(graph, start, keep, target, options, control); });
        return py::make_tuple(to_array(found.vertices), found.upper_bound);
    });
}

}  // namespace pyrandis::bindings
