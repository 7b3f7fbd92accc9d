#include "common.hpp"
#include "pyrandis/models/attachment.hpp"
#include "pyrandis/models/geometric.hpp"
#include "pyrandis/models/intervals.hpp"
#include "pyrandis/models/rb.hpp"
#include "pyrandis/models/regular.hpp"
#include "pyrandis/models/uniform.hpp"

namespace pyrandis::bindings {
namespace {

template <class Parameter, class Watcher>
auto generator(Graph (*generate)(std::uint64_t, Parameter, std::uint64_t, Watcher&)) {
    return [generate](std::uint64_t n, Parameter parameter, std::uint64_t seed) {
        return run_sized(static_cast<double>(n) * static_cast<double>(n), py::none(),
                         [&](Control& control) { return generate(n, parameter, seed, control); });
    };
}

auto planter(Planted (*plant)(std::uint64_t, std::uint64_t, std::uint64_t, std::uint64_t,
                              const Control&)) {
    return [plant](std::uint64_t n, std::uint64_t k, std::uint64_t parameter, std::uint64_t seed) {
        Planted result =
            run([&](Control& control) { return plant(n, k, parameter, seed, control); });
        return py::make_tuple(std::move(result.graph), to_array(result.sigma));
    };
}

auto placer(Placed (*place)(std::uint64_t, double, std::uint64_t, const Control&)) {
    return [place](std::uint64_t size, double parameter, std::uint64_t seed) {
        Placed result =
            run([&](Control& control) { return place(size, parameter, seed, control); });
        return py::make_tuple(std::move(result.graph), to_array<double>(result.points.coordinates));
    };
}

/// A row for each member of each maximal clique: the vertex, and then the clique.
py::array_t<std::int32_t> memberships_of(const Intervals& intervals) {
    py::ssize_t count = 0;
    intervals.for_each_membership([&](Vertex, Vertex) { ++count; });
    py::array_t<std::int32_t> pairs({count, py::ssize_t{2}});
    std::int32_t* next = pairs.mutable_data();
    intervals.for_each_membership([&](Vertex v, Vertex clique) {
        *next++ = static_cast<std::int32_t>(v);
        *next++ = static_cast<std::int32_t>(clique);
    });
    return pairs;
}

using PointArray = Array<double, py::array::forcecast>;

}  // namespace

void bind_models(py::module_& module) {
    module.def("check_gnp", &check_gnp);
    module.def("check_gnm", &check_gnm);
    module.def("check_gnm_star", &check_gnm_star);
    module.def("check_random_regular", &check_random_regular);
    module.def("check_planted", &check_planted);
    module.def("check_planted_regular", &check_planted_regular);
    module.def("check_king", &check_king);
    module.def("check_unit_disk", &check_unit_disk);
    module.def("check_barabasi_albert", &check_barabasi_albert);
    module.def("check_model_rb",
               [](std::uint64_t groups, std::uint64_t size, double p, bool forced, bool ml) {
                   return ModelRb{groups, size, p, forced, ml}.check();
               });

    module.def("gnp", generator(&gnp));
    module.def("gnm", generator(&gnm));
    module.def("gnm_star", [](std::uint64_t n, std::uint64_t m, std::uint64_t seed) {
        return run([&](Control& control) {
            Buffer<Edge> pairs = gnm_star_pairs(n, m, seed, control);
            const std::size_t loops = looped_vertices(pairs).size();
            return std::pair(from_edges(n, std::move(pairs), control), loops);
        });
    });
    module.def("random_regular", generator(&random_regular));
    module.def("planted", planter(&planted));
    module.def("planted_regular", planter(&planted_regular));
    module.def("king", placer(&king));
    module.def("unit_disk", placer(&unit_disk));
    module.def("barabasi_albert", generator(&barabasi_albert));
    module.def("model_rb", [](std::uint64_t groups, std::uint64_t size, double p, bool forced,
                              bool ml, std::uint64_t seed) {
        Planted result = run([&](Control& control) {
            return model_rb({groups, size, p, forced, ml}, seed, control);
        });
        return py::make_tuple(std::move(result.graph), to_array(result.sigma));
    });
    py::class_<ClosePairs>(module, "ClosePairs")
        .def(py::init([](const PointArray& points, double radius, double rounding) {
                 return ClosePairs(to_span(points), points.shape(1), radius, rounding);
             }),
             py::arg().noconvert(), py::arg(), py::arg(), py::keep_alive<1, 2>())
        .def_readonly_static("most_widening", &ClosePairs::most_widening)
        .def("comparisons",
             [](const ClosePairs& pairs) {
                 return run_sized(pairs.size() * pairs.size(),
                                  [&](Control& control) { return pairs.comparisons(control); });
             })
        .def("search",
             [](ClosePairs& pairs) {
                 run_sized(pairs.size() * pairs.size(),
                           [&](Control& control) { pairs.search(control); });
             })
        .def("offer",
             [](ClosePairs& pairs, const VertexArray& candidates, bool sure) {
                 const auto ends = to_span(candidates);
                 run_sized(ends.size(), [&](Control& control) {
                     for (std::size_t i = 0; i + 1 < ends.size(); i += 2) {
                         control.throw_if_stopped();
                         pairs.offer({ends[i], ends[i + 1]}, sure);
                     }
                 });
             })
        .def("graph", [](ClosePairs& pairs) {
            return run_sized(pairs.size() * pairs.size(),
                             [&](Control& control) { return pairs.graph(control); });
        });
    module.def("from_runs", [](Vertex n, const VertexArray& order, const VertexArray& beyond) {
        auto [graph, intervals] = run_sized(std::uint64_t{n} * n, [&](Control& control) {
            Intervals listed(n, to_span(order), to_span(beyond), control);
            Graph built = listed.graph(control);
            return std::pair(std::move(built), std::move(listed));
        });
        return py::make_tuple(std::move(graph), memberships_of(intervals));
    });
    module.def("from_boxes", [](const PointArray& starts, const PointArray& ends) {
        const Boxes boxes{static_cast<std::size_t>(starts.shape(1)), to_span(starts),
                          to_span(ends)};
        return run([&](Control& control) { return from_boxes(boxes, control); });
    });
}

}  // namespace pyrandis::bindings
