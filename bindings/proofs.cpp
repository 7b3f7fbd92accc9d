// Compiles the reductions, bounds and proofs, and gives `prove` what it needs to split one.
#include "instance.hpp"
#include "pyrandis/search/exact/split.hpp"

namespace pyrandis {

template class detail::CliqueCover<Bitset<1>>;
template class detail::CliqueCover<Bitset<2>>;
template class detail::CliqueCover<Bitset<3>>;
template class detail::CliqueCover<Bitset<4>>;
template class detail::CliqueCover<Bitset<8>>;
template class detail::CliqueCover<Bitset<32>>;
template class Prover<std::int64_t>;
template class Prover<Wide>;
template class detail::CliqueProof<std::int64_t>;
template class detail::CliqueProof<Wide>;
template class CliqueDual<std::int64_t>;
template class CliqueDual<Wide>;
template void prove_alone(const Instance<std::int64_t>&, Bracket<std::int64_t>&, std::int64_t,
                          Budget&);
template std::optional<Kernel<std::int64_t>> kernelize(const Instance<std::int64_t>&, const Turn&);
template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);
template std::optional<Kernel<Wide>> kernelize(const Instance<Wide>&, const Turn&);

}  // namespace pyrandis

namespace pyrandis::bindings {
namespace {

/// Each component with its weights and slots, the weight gained, and the lifting.
template <class Weight>
py::tuple kernel_of(const Instance<Weight>& instance) {
    const Kernel<Weight> kernel =
        run([&](Control& control) { return hard_kernel(instance, control); });
    py::list components;
    for (const Part<Weight>& part : kernel.components)
        components.append(
            py::make_tuple(part.graph, to_words(part.weights), to_array(part.original)));
    return py::make_tuple(components, to_int(kernel.gained), to_array(kernel.lifting.flattened()));
}

}  // namespace

void bind_proofs(py::module_& module) {
    module.def("hard_kernel", [](const Graph& graph, const WeightArray& weights) {
        return with_instance(graph, weights,
                             [&](const auto& instance) { return kernel_of(instance); });
    });
    module.attr("affordable_density") = affordable_density;
    module.def("lift", [](const VertexArray& lifting, Vertex n, const VertexArray& vertices) {
        return to_array(Lifting::of(to_vertices(lifting), n).lift(n, to_vertices(vertices)));
    });
    module.def("branching_order",
               [](const Graph& graph, const WeightArray& weights, std::size_t count) {
                   return with_instance(graph, weights, [&](const auto& instance) {
                       return run([&](Control& control) {
                           Budget budget = Budget::until_stopped(control);
                           return branching_order(instance, count, budget);
                       });
                   });
               });
    module.def("fraction_with_vertex", [](double needed, std::size_t candidates) {
        return 1 - std::pow(1 - detail::fraction_with_vertex(needed, candidates),
                            detail::overrating_power);
    });
}

}  // namespace pyrandis::bindings
