// Folding: combining all independent sets of a graph in an algebra, which picks what is computed.
//
// An algebra has a type Value, which stands for a family of sets, and these:
//   one(): the empty set alone;
//   sum(a, b): the sets of two families that have none in common;
//   product(a, b): the unions of a set of each;
//   with(v, a): each set with v added.
// It may also have choice(v, a, b) for sum(a, with(v, b)), bytes_per_value() if values own memory,
// and `lanes` if it gains from vector instructions.
#pragma once

#include <iomanip>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

struct FoldOptions {
    std::span<const Vertex> names;  ///< The graph's vertex v is names[v] in the algebra.
    double memory_limit;
    unsigned threads = 1;  ///< More need an algebra that they can share.
};

/// `amount` says how the bytes relate to the need: "about" or "more than".
[[noreturn]] inline void refuse_tables(const char* amount, double bytes, double memory_limit) {
    throw OutOfReach(text(std::setprecision(2), "the counting tables would take ", amount, " ",
                          bytes / 1e9, " GB, and memory_limit is ", memory_limit / 1e9, " GB"));
}

template <class Algebra, class Value>
Value choose(Algebra& algebra, Vertex v, const Value& without, const Value& with) {
    if constexpr (requires { algebra.choice(v, without, with); })
        return algebra.choice(v, without, with);
    else
        return algebra.sum(without, algebra.with(v, with));
}

template <class Algebra>
double bytes_per_value(const Algebra& algebra) {
    if constexpr (requires { algebra.bytes_per_value(); })
        return algebra.bytes_per_value();
    else
        return sizeof(typename Algebra::Value);
}

/// Calls body(), compiled for this processor if the algebra gains from that.
template <class Algebra, class Body>
void run_kernel(Body body) {
    if constexpr (requires { Algebra::lanes; })
        dispatch([&](auto) { body(); });
    else
        body();
}

/// Multiplies in a balanced tree, so that large numbers meet only numbers as large.
template <class Algebra>
typename Algebra::Value product_of(Algebra& algebra, std::vector<typename Algebra::Value> factors) {
    for (std::size_t gap = 1; gap < factors.size(); gap *= 2) {
        for (std::size_t i = 0; i + gap < factors.size(); i += 2 * gap)
            factors[i] = algebra.product(factors[i], std::exchange(factors[i + gap], {}));
    }
    return factors.empty() ? algebra.one() : factors[0];
}

}  // namespace pyrandis::detail
