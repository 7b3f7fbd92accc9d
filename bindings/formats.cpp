#include "common.hpp"
#include "pyrandis/formats/dimacs.hpp"
#include "pyrandis/formats/graph6.hpp"
#include "pyrandis/formats/matrix_market.hpp"
#include "pyrandis/formats/metis.hpp"

namespace pyrandis::bindings {
namespace {

auto reader(Listing (*read)(std::string_view, const Control&)) {
    return [read](std::string_view data) {
        return run([&](Control& control) { return read(data, control); });
    };
}

}  // namespace

void bind_formats(py::module_& module) {
    py::class_<Listing>(module, "Listing")
        .def_readonly("first_id", &Listing::first_id)
        .def_readonly("weights", &Listing::weights)
        .def("build", [](Listing& listing) {
            const Vertices looped = looped_vertices(listing.edges);
            Graph graph = run([&](Control& control) {
                return from_edges(listing.n, std::move(listing.edges), control);
            });
            return py::make_tuple(std::move(graph), to_array(looped));
        });

    module.def("read_dimacs", reader(&read_dimacs));
    module.def("read_binary_dimacs", reader(&read_binary_dimacs));
    module.def("read_metis", reader(&read_metis));
    module.def("read_matrix_market", reader(&read_matrix_market));
    module.def("read_graph6", reader(&read_graph6));

    module.def("write_edges", [](const Graph& graph, std::string_view prefix, Vertex first_id) {
        return run([&](Control& control) { return write_edges(graph, prefix, first_id, control); });
    });
    module.def("write_metis_rows", [](const Graph& graph, const std::vector<std::string>& weights) {
        return run([&](Control& control) { return write_metis_rows(graph, weights, control); });
    });
}

}  // namespace pyrandis::bindings
