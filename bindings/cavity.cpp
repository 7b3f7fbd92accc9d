#include "common.hpp"
#include "pyrandis/gibbs/cavity/belief.hpp"
#include "pyrandis/gibbs/cavity/population.hpp"

namespace pyrandis::bindings {
namespace {

py::tuple propagate(const Graph& graph, const Array<double>& fugacities,
                    const std::optional<VertexArray>& start, double tolerance,
                    std::uint64_t max_sweeps, unsigned threads, std::uint64_t seed,
                    const py::object& progress) {
    const std::span<const double> view(fugacities.data(), fugacities.size());
    const Membership first = start ? membership(graph.n(), to_vertices(*start)) : Membership{};
    const Beliefs beliefs = run(progress, [&](Control& control) {
        return belief_propagation(graph, view, start ? &first : nullptr,
                                  {tolerance, max_sweeps, threads, seed}, control);
    });
    return py::make_tuple(to_array<double>(beliefs.marginals), beliefs.log_partition_function,
                          beliefs.entropy, beliefs.converged, beliefs.sweeps);
}

/// Independent ones, whose scatter gives the error.
struct Populations {
    std::vector<Population> all;
};

Populations start_populations(double d, double log_fugacity, double density, std::uint32_t size,
                              unsigned count, std::uint64_t seed) {
    return run([&](Control& control) {
        Populations result;
        for (unsigned i = 0; i < count; ++i) {
            control.throw_if_stopped();
            result.all.emplace_back(d, log_fugacity, density, size,
                                    Random(seed, Purpose::population, i));
        }
        return result;
    });
}

std::vector<std::array<double, 4>> hold(Populations& populations, double depth, unsigned settling,
                                        unsigned sweeps, unsigned threads) {
    return run([&](Control& control) {
        std::vector<std::array<double, 4>> rows(populations.all.size());
        parallel_for(rows.size(), threads, [&](std::size_t i) {
            const ClusterPoint point = populations.all[i].hold(depth, settling, sweeps, control);
            rows[i] = {point.depth, point.log_fugacity, point.overlap, point.complexity};
        });
        return rows;
    });
}

}  // namespace

void bind_cavity(py::module_& module) {
    module.def("belief_propagation", &propagate);
    py::class_<Populations>(module, "Populations")
        .def(py::init(&start_populations))
        .def("hold", &hold);
}

}  // namespace pyrandis::bindings
