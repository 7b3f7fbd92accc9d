#include "common.hpp"
#include "pyrandis/core/build.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/groups.hpp"
#include "pyrandis/core/subgraph.hpp"

namespace pyrandis::bindings {
namespace {

using IndexArray = Array<std::int64_t, py::array::forcecast>;

/// Also the vertices that have a loop.
std::pair<Graph, Vertices> from_pairs(std::uint64_t n, const IndexArray& pairs) {
    const auto ends = to_span(pairs);
    return run_sized(n + ends.size(), [&](Control& control) {
        Buffer<Edge> edges(ends.size() / 2);
        for (std::size_t i = 0; i < edges.size(); ++i)
            edges[i] = {static_cast<Vertex>(ends[2 * i]), static_cast<Vertex>(ends[2 * i + 1])};
        Vertices looped = looped_vertices(edges);
        return std::pair(from_edges(n, std::move(edges), control), std::move(looped));
    });
}

/// The ends of a list of tuples or lists of two integers, or else None.
py::object integer_ends(const py::list& pairs) {
    IndexArray ends(2 * static_cast<py::ssize_t>(pairs.size()));
    std::int64_t* next = ends.mutable_data();
    for (const py::handle pair : pairs) {
        const bool listed = PyTuple_CheckExact(pair.ptr()) || PyList_CheckExact(pair.ptr());
        if (!listed || PySequence_Fast_GET_SIZE(pair.ptr()) != 2) return py::none();
        for (PyObject* const end : std::span(PySequence_Fast_ITEMS(pair.ptr()), 2)) {
            if (!PyLong_CheckExact(end)) return py::none();
            int overflow = 0;
            *next++ = PyLong_AsLongLongAndOverflow(end, &overflow);
            if (overflow != 0) return py::none();
        }
    }
    return ends;
}

/// The least and the greatest of some integers, and the first from 0 that is not among them.
std::tuple<std::int64_t, std::int64_t, std::size_t> survey(const IndexArray& numbers) {
    std::int64_t least = 0;
    std::int64_t greatest = -1;
    Membership present(numbers.size() + 1);
    for (const std::int64_t number : to_span(numbers)) {
        least = std::min(least, number);
        greatest = std::max(greatest, number);
        if (0 <= number && number < numbers.size()) present[number] = 1;
    }
    return {least, greatest, std::ranges::find(present, 0) - present.begin()};
}

py::array_t<std::int64_t> edge_array(const Graph& graph) {
    py::array_t<std::int64_t> array({static_cast<py::ssize_t>(graph.m()), py::ssize_t{2}});
    std::int64_t* next = array.mutable_data();
    run_sized(graph.n() + graph.m(), [&](Control& control) {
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
        .def(py::init(
            [](std::uint64_t n, const IndexArray& pairs) { return from_pairs(n, pairs).first; }))
        .def_property_readonly("n", &Graph::n)
        .def_property_readonly("m", &Graph::m)
        .def("edges", &edge_array)
        .def("offsets", [](const Graph& graph) { return to_array(graph.rows().offsets); })
        .def("entries", [](const Graph& graph) { return to_array(graph.rows().entries); })
        .def("neighbors",
             [](const Graph& graph, Vertex v) {
                 require(v < graph.n(), "v must be below n = ", graph.n(), ", not ", v);
                 return to_array(graph.neighbors(v));
             })
        .def("complement",
             [](const Graph& graph) {
                 return run_sized(std::uint64_t{graph.n()} * graph.n(), [&](Control& control) {
                     Budget budget = Budget::until_stopped(control);
                     return complement(graph, budget);
                 });
             })
        .def("subgraph",
             [](const Graph& graph, const VertexArray& vertices) {
                 const Membership kept = membership(graph.n(), to_vertices(vertices));
                 return run_sized(graph.n() + graph.m(), [&](Control& control) {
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

    module.def("from_pairs", [](std::uint64_t n, const IndexArray& pairs) {
        auto [graph, looped] = from_pairs(n, pairs);
        return py::make_tuple(std::move(graph),
                              looped.empty() ? py::none() : py::object(to_array(looped)));
    });
    module.def("integer_ends", &integer_ends);
    module.def("survey", &survey);
    // Memberships are pairs of a vertex and a group, which is below `count`.
    module.def("from_groups", [](Vertex n, Vertex count, const VertexArray& memberships) {
        const Rows groups_of = to_rows(n, memberships);
        return run_sized(n + std::uint64_t{n} * memberships.size(), [&](Control& control) {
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
    bind_weights(module);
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
    bind_test_hooks(module);
}
