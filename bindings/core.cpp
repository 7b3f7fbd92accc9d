#include "common.hpp"
#include "pyrandis/core/build.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/groups.hpp"
#include "pyrandis/core/subgraph.hpp"

namespace pyrandis::bindings {
namespace {

Graph graph_from_array(std::uint64_t n, const VertexArray& ends) {
    const std::span<const Vertex> view(ends.data(), ends.size());
    return run([&](Control& control) {
        Buffer<Edge> edges(view.size() / 2);
        for (std::size_t i = 0; i < edges.size(); ++i) edges[i] = {view[2 * i], view[2 * i + 1]};
        return from_edges(n, std::move(edges), control);
    });
}

py::array_t<std::int64_t> edge_array(const Graph& graph) {
    py::array_t<std::int64_t> array({static_cast<py::ssize_t>(graph.m()), py::ssize_t{2}});
    std::int64_t* next = array.mutable_data();
    run([&](Control& control) {
        graph.for_each_edge([&](Vertex u, Vertex v) {
            control.throw_if_stopped();
            *next++ = u;
            *next++ = v;
        });
    });
    return array;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate_shortage(std::exception_ptr error) {
    const auto raise = [](const char* what) {
        const std::string message =
            text(what, "; this process may use ", usable_memory() >> 20, " MB");
        py::set_error(PyExc_MemoryError, message.c_str());
    };
    try {
        if (error) std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        raise("out of memory");
    } catch (const std::system_error& failure) {
        if (failure.code() != std::errc::resource_unavailable_try_again) throw;
        raise("a thread could not be started, for lack of memory or by a limit on processes");
    }
}

}  // namespace

void bind_core(py::module_& module) {
    py::class_<Graph>(module, "Graph")
        .def(py::init(&graph_from_array))
        .def_property_readonly("n", &Graph::n)
        .def_property_readonly("m", &Graph::m)
        .def("edges", &edge_array)
        .def("offsets", [](const Graph& graph) { return to_array(graph.rows().offsets); })
        .def("neighbors",
             [](const Graph& graph, Vertex v) {
                 require(v < graph.n(), "v must be below n = ", graph.n(), ", not ", v);
                 return to_array(graph.neighbors(v));
             })
        .def("complement",
             [](const Graph& graph) {
                 return run([&](Control& control) {
                     Budget budget = Budget::until_stopped(control);
                     return complement(graph, budget);
                 });
             })
        .def("subgraph",
             [](const Graph& graph, const VertexArray& vertices) {
                 const Membership kept = membership(graph.n(), to_vertices(vertices));
                 return run([&](Control& control) {
                     Budget budget = Budget::until_stopped(control);
                     return subgraph_where(
                                graph, [&](Vertex v) { return kept[v] != 0; }, budget)
                         .graph;
                 });
             })
        .def("count_neighbors",
             [](const Graph& graph, const VertexArray& vertices) {
                 Vertices counts(graph.n());
                 for (const Vertex v : members(membership(graph.n(), to_vertices(vertices)))) {
                     for (const Vertex u : graph.neighbors(v)) ++counts[u];
                 }
                 return to_array(counts);
             })
        .def("blockers",
             [](const Graph& graph, const VertexArray& vertices, bool clique) {
                 return to_array<std::int32_t>(blockers(graph, to_vertices(vertices), clique));
             })
        .def("find_conflict", [](const Graph& graph, const VertexArray& vertices) {
            return to_pair(find_conflict(graph, to_vertices(vertices)));
        });

    // Memberships are pairs of a vertex and a group, which is below `count`.
    module.def("from_groups", [](Vertex n, Vertex count, const VertexArray& memberships) {
        const Rows groups_of = to_rows(n, memberships);
        return run([&](Control& control) {
            return from_groups(n, transposed(groups_of, count, control), control);
        });
    });
    module.def("cover_edges", [](const Graph& graph, Vertex count, const VertexArray& memberships) {
        const Rows groups_of = to_rows(graph.n(), memberships);
        const Rows cliques = run([&](Control& control) {
            return cover_edges(graph, transposed(groups_of, count, control), control);
        });
        return py::make_tuple(to_array(cliques.entries), to_array(cliques.offsets));
    });

    py::register_exception<OutOfReach>(module, "OutOfReach", PyExc_ValueError).doc() =
        "An exact or honest answer would take too much memory or time. It says what would help.";
    py::register_local_exception_translator(&translate_shortage);
    module.attr("source_digest") = source_digest();
    module.def("most_edges", &most_edges);
    module.def("usable_memory", &usable_memory);
    module.def("cgroup_memory", &cgroup_memory);
    module.def("require_within_limits", &require_within_limits);
    module.def("active_variant",
               [] { return variant_names[static_cast<std::size_t>(active_variant())]; });
}

}  // namespace pyrandis::bindings

PYBIND11_MODULE(_core, module) {
    using namespace pyrandis::bindings;
    bind_core(module);
    bind_models(module);
    bind_formats(module);
    bind_search(module);
    bind_shots(module);
    bind_proofs(module);
    bind_chains(module);
    bind_listing(module);
    bind_counting(module);
    bind_cavity(module);
    bind_landscape(module);
    bind_expansion(module);
}
