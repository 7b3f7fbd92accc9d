// Instances from Python, and the parts of the search that proofs.cpp compiles, so that an edit to a
// heuristic need not.
#pragma once

#include "common.hpp"
#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/exact/tree_search.hpp"
#include "pyrandis/search/reduce/kernel.hpp"

namespace pyrandis {

extern template class Prover<std::int64_t>;
extern template class Prover<Wide>;
extern template class CliqueDual<std::int64_t>;
extern template class CliqueDual<Wide>;
extern template void prove_alone(const Instance<std::int64_t>&, Bracket<std::int64_t>&,
                                 std::int64_t, Budget&);
extern template std::optional<Kernel<std::int64_t>> kernelize(const Instance<std::int64_t>&,
                                                              Budget&);
extern template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);
extern template std::optional<Kernel<Wide>> kernelize(const Instance<Wide>&, Budget&);

}  // namespace pyrandis

namespace pyrandis::bindings {

/// No entries for unit weights, one column for 64 bits, or else a high and a low word.
using WeightArray = py::array_t<std::uint64_t, py::array::c_style>;

/// Returns body(instance).
template <class Body>
auto with_instance(const Graph& graph, const WeightArray& words, Body body) {
    const std::span<const std::uint64_t> view(words.data(), words.size());
    if (words.ndim() == 1) {
        require(view.empty() || view.size() == graph.n(), "there must be a weight for each vertex");
        return body(
            Instance<>{graph, {reinterpret_cast<const std::int64_t*>(view.data()), view.size()}});
    }
    require(view.size() == 2 * std::size_t{graph.n()}, "there must be a weight for each vertex");
    std::vector<Wide> weights(graph.n());
    for (Vertex v = 0; v < graph.n(); ++v)
        weights[v] = {static_cast<std::int64_t>(view[2 * v]), view[2 * v + 1]};
    return body(Instance<Wide>{graph, weights});
}

}  // namespace pyrandis::bindings
