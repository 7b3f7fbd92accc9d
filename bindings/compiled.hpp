// The parts of the search that proofs.cpp compiles, so that an edit to a heuristic need not.
#pragma once

#include "pyrandis/search/exact/prover.hpp"

namespace pyrandis {

extern template class Prover<std::int64_t>;
extern template class Prover<Wide>;
extern template void prove_alone(const Instance<>&, Bracket<>&, std::int64_t, Budget&);
extern template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);

}  // namespace pyrandis
