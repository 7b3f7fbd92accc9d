#include "common.hpp"
#include "pyrandis/models/regular.hpp"
#include "pyrandis/models/uniform.hpp"

namespace pyrandis::bindings {
namespace {

template <class Parameter, class Watcher>
auto generator(Graph (*generate)(std::uint64_t, Parameter, std::uint64_t, Watcher&)) {
    return [generate](std::uint64_t n, Parameter parameter, std::uint64_t seed) {
        return run([&](Control& control) { return generate(n, parameter, seed, control); });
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

}  // namespace

void bind_models(py::module_& module) {
    module.def("check_gnp", &check_gnp);
    module.def("check_gnm", &check_gnm);
    module.def("check_gnm_star", &check_gnm_star);
    module.def("check_random_regular", &check_random_regular);
    module.def("check_planted", &check_planted);
    module.def("check_planted_regular", &check_planted_regular);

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
}

}  // namespace pyrandis::bindings
