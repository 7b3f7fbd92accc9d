#include "common.hpp"
#include "pyrandis/formats/dimacs.hpp"
#include "pyrandis/formats/graph6.hpp"
#include "pyrandis/formats/matrix_market.hpp"
#include "pyrandis/formats/metis.hpp"
#include "pyrandis/formats/writing.hpp"

namespace pyrandis::bindings {
namespace {

auto reader(Listing (*read)(std::string_view, const Control&)) {
    return [read](std::string_view data) {
        return run_sized(data.size(), [&](Control& control) { return read(data, control); });
    };
}

}  // namespace

void bind_formats(py::module_& module) {
    py::class_<Listing>(module, "Listing")
        .def_readonly("first_id", &Listing::first_id)
        .def_readonly("weights", &Listing::weights)
        .def("build", [](Listing& listing) {
            const Vertices looped = looped_vertices(listing.edges);
            Graph graph = run_sized(listing.n + listing.edges.size(), [&](Control& control) {
                return from_edges(listing.n, std::move(listing.edges), control);
            });
            return py::make_tuple(std::move(graph), to_array(looped));
        });

    module.def("read_dimacs", reader(&read_dimacs));
    module.def("read_binary_dimacs", reader(&read_binary_dimacs));
    module.def("read_metis", reader(&read_metis));
    module.def("read_matrix_market", reader(&read_matrix_market));
    module.def("read_graph6", reader(&read_graph6));

    py::class_<RowStyle>(module, "RowStyle")
        .def(py::init<std::vector<std::string>, std::uint64_t, std::string, std::string,
                      std::string>())
        .def("edges",
             [](const RowStyle& style, const Graph& graph) {
                 return py::bytes(run_sized(graph.n() + graph.m(), [&](Control& control) {
                     return write_edges(graph, style, control);
                 }));
             })
        .def("sets",
             [](const RowStyle& style, const VertexArray& members, const VertexArray& ends) {
                 return py::bytes(run_sized(members.size() + ends.size(), [&](Control& control) {
                     return write_sets(to_span(members), to_span(ends), style, control);
                 }));
             });
    module.def("write_graph6", [](const Graph& graph, bool sparse) {
        return py::bytes(run_sized(graph.n() + graph.m(), [&](Control& control) {
            return write_graph6(graph, sparse, control);
        }));
    });
    module.def("write_metis_rows", [](const Graph& graph, const std::vector<std::string>& weights) {
        return run([&](Control& control) { return write_metis_rows(graph, weights, control); });
    });
}

}  // namespace pyrandis::bindings
