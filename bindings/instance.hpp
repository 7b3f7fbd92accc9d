// Instances from Python, and the parts of the search that proofs.cpp compiles, so that an edit to a
// heuristic need not.
#pragma once

#include "pyrandis/search/exact/clique_proof.hpp"
#include "pyrandis/search/reduce/kernel.hpp"
#include "weights.hpp"

namespace pyrandis {

extern template class detail::CliqueCover<Bitset<1>>;
extern template class detail::CliqueCover<Bitset<2>>;
extern template class detail::CliqueCover<Bitset<3>>;
extern template class detail::CliqueCover<Bitset<4>>;
extern template class detail::CliqueCover<Bitset<8>>;
extern template class detail::CliqueCover<Bitset<32>>;
extern template class Prover<std::int64_t>;
extern template class Prover<Wide>;
extern template class detail::CliqueProof<std::int64_t>;
extern template class detail::CliqueProof<Wide>;
extern template class CliqueDual<std::int64_t>;
extern template class CliqueDual<Wide>;
extern template void prove_alone(const Instance<std::int64_t>&, Bracket<std::int64_t>&,
                                 std::int64_t, Budget&);
extern template std::optional<Kernel<std::int64_t>> kernelize(const Instance<std::int64_t>&,
                                                              const Turn&);
extern template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);
extern template std::optional<Kernel<Wide>> kernelize(const Instance<Wide>&, const Turn&);

}  // namespace pyrandis

namespace pyrandis::bindings {

/// Returns body(instance).
template <class Body>
auto with_instance(const Graph& graph, const WeightArray& words, Body body) {
    return with_weights(graph.n(), words, [&]<class Weight>(std::span<const Weight> weights) {
        return body(Instance<Weight>{graph, weights});
    });
}

}  // namespace pyrandis::bindings
