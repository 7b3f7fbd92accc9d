#include "pyrandis/search/shots.hpp"

#include "common.hpp"

namespace pyrandis::bindings {
namespace {

template <class T>
using Batch = Array<T, py::array::forcecast>;

/// Calls visit(index, row) for each row of an array with a column for each vertex.
template <class T, class Visit>
void for_each_shot(const Graph& graph, const Batch<T>& batch, Visit visit) {
    require(batch.ndim() == 2 && batch.shape(1) == graph.n(),
            "there must be a column for each vertex");
    const T* const data = batch.data();
    const auto count = static_cast<std::size_t>(batch.shape(0));
    run([&](Control& control) {
        for (std::size_t i = 0; i < count; ++i) {
            control.throw_if_stopped();
            visit(i, std::span(data + i * graph.n(), graph.n()));
        }
    });
}

}  // namespace

void bind_shots(py::module_& module) {
    module.def("conflicts", [](const Graph& graph, const Batch<std::uint8_t>& masks) {
        std::vector<std::uint64_t> counts(masks.shape(0));
        for_each_shot(graph, masks,
                      [&](std::size_t i, auto mask) { counts[i] = conflicts(graph, mask); });
        return to_array(counts);
    });
    module.def("repair",
               [](const Graph& graph, const Batch<double>& scores, const VertexArray& ties) {
                   const Vertices order = to_vertices(ties);
                   py::array_t<bool> masks({scores.shape(0), static_cast<py::ssize_t>(graph.n())});
                   bool* const data = masks.mutable_data();
                   std::fill_n(data, masks.size(), false);
                   for_each_shot(graph, scores, [&](std::size_t i, auto row) {
                       for (const Vertex v : repair(graph, row, order))
                           data[i * graph.n() + v] = true;
                   });
                   return masks;
               });
}

}  // namespace pyrandis::bindings
