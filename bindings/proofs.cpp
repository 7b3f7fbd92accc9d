#include "compiled.hpp"

namespace pyrandis {

template class Prover<std::int64_t>;
template class Prover<Wide>;
template void prove_alone(const Instance<>&, Bracket<>&, std::int64_t, Budget&);
template void prove_alone(const Instance<Wide>&, Bracket<Wide>&, Wide, Budget&);

}  // namespace pyrandis
