// Exact counts, as residues modulo enough primes to determine them.
#pragma once

#include "pyrandis/gibbs/count/arithmetic.hpp"
#include "pyrandis/gibbs/count/tables.hpp"

namespace pyrandis {

using Residues = std::vector<std::uint32_t>;

/// For each of some primes, the fugacity of each kind of vertex.
struct ModularFugacities {
    Residues primes;
    Residues residues;  ///< Prime by prime.
    PerVertex<Vertex> kinds{{0}};
};

namespace detail {

inline std::uint64_t power_mod(std::uint64_t base, std::uint32_t exponent, std::uint32_t prime) {
    std::uint64_t result = 1;
    for (; exponent > 0; exponent /= 2, base = base * base % prime) {
        if (exponent % 2 == 1) result = result * base % prime;
    }
    return result;
}

/// For odd n above 61. These three bases make the Miller-Rabin test exact below 2^32 (Jaeschke,
/// 1993).
inline bool is_prime(std::uint32_t n) {
    const int twos = std::countr_zero(n - 1);
    return std::ranges::all_of(std::array{2, 7, 61}, [&](int base) {
        std::uint64_t x = power_mod(base, (n - 1) >> twos, n);
        if (x == 1) return true;
        for (int i = 1; i < twos && x != n - 1; ++i) x = x * x % n;
        return x == n - 1;
    });
}

/// Joins the results of fold(arithmetic), for each run of Lanes primes.
template <std::size_t Lanes, class Fold>
Residues in_lanes(Tables& tables, const ModularFugacities& fugacities, Control& control,
                  Fold fold) {
    const auto& [primes, residues, kinds] = fugacities;
    const std::size_t count = residues.size() / primes.size();
    tables.expect_folds(primes.size() / Lanes, control);
    Residues result;
    for (std::size_t first = 0; first < primes.size(); first += Lanes) {
        std::array<std::uint32_t, Lanes> moduli{};
        std::vector<std::array<std::uint32_t, Lanes>> lanes(count);
        for (std::size_t i = 0; i < Lanes; ++i) {
            const std::size_t index = std::min(first + i, primes.size() - 1);
            moduli[i] = primes[index];
            for (std::size_t kind = 0; kind < count; ++kind)
                lanes[kind][i] = residues[index * count + kind];
        }
        const ModularArithmetic<Lanes> arithmetic(moduli, std::move(lanes), kinds);
        std::ranges::copy(arithmetic.residues(fold(arithmetic)), std::back_inserter(result));
        control.progress = static_cast<double>(first) / static_cast<double>(primes.size());
    }
    result.resize(primes.size());
    return result;
}

/// The coefficients of the polynomial with the given values at 0, 1, 2, ..., by Newton's method.
inline Residues interpolate(Residues values, std::uint32_t prime, const Control& control) {
    const std::size_t count = values.size();
    std::uint64_t factorial = 1;
    for (std::size_t order = 1; order < count; ++order) {
        control.throw_if_stopped();
        for (std::size_t i = count - 1; i >= order; --i) {
            values[i] = std::min(values[i] - values[i - 1], values[i] - values[i - 1] + prime);
        }
    }
    for (std::size_t order = 1; order < count; ++order) {
        factorial = factorial * order % prime;
        values[order] = values[order] * power_mod(factorial, prime - 2, prime) % prime;
    }
    for (std::size_t point = count - 1; point-- > 0;) {
        control.throw_if_stopped();
        for (std::size_t i = point; i + 1 < count; ++i) {
            values[i] = (values[i] + (prime - point) * values[i + 1]) % prime;
        }
    }
    return values;
}

}  // namespace detail

/// Primes between 2^30 and 2^31 whose product exceeds 2^bits.
inline Residues primes_for(double bits, const Control& control) {
    require(bits < 1e9, "a number of ", bits, " bits is too large");
    Residues primes;
    for (std::uint32_t candidate = 0x7fffffff; 30 * static_cast<double>(primes.size()) <= bits;
         candidate -= 2) {
        control.throw_if_stopped();
        if (detail::is_prime(candidate)) primes.push_back(candidate);
    }
    return primes;
}

/// The partition function modulo each prime.
inline Residues partition_residues(Tables& tables, const ModularFugacities& fugacities,
                                   Control& control) {
    return detail::in_lanes<16>(tables, fugacities, control, [&](const auto& arithmetic) {
        return tables.fold(arithmetic, control);
    });
}

/// Likewise the sum over the sets of size times weight.
inline Residues moment_residues(Tables& tables, const ModularFugacities& fugacities,
                                Control& control) {
    return detail::in_lanes<8>(tables, fugacities, control, [&](const auto& arithmetic) {
        return tables.fold(MomentArithmetic<8>{arithmetic}, control).moment;
    });
}

/// For each prime, the counts of the sets of each size up to the largest, `alpha`.
inline std::vector<Residues> polynomial_residues(Tables& tables, const Residues& primes,
                                                 std::size_t alpha, Control& control) {
    const std::size_t points = alpha + 1;
    ModularFugacities fugacities;
    for (const std::uint32_t prime : primes) {
        for (std::uint32_t point = 0; point < points; ++point) {
            fugacities.primes.push_back(prime);
            fugacities.residues.push_back(point);
        }
    }
    const Residues values = partition_residues(tables, fugacities, control);
    std::vector<Residues> result;
    for (const std::uint32_t prime : primes) {
        const std::uint32_t* const first = values.data() + points * result.size();
        result.push_back(detail::interpolate({first, first + points}, prime, control));
    }
    return result;
}

/// For each prime, the count of the sets of size k. It is the quicker way when k is small.
inline Residues coefficient_residues(Tables& tables, const Residues& primes, std::size_t k,
                                     Control& control) {
    tables.expect_folds(primes.size(), control);
    Residues result;
    for (const std::uint32_t prime : primes) {
        const Residues counts = tables.fold(TruncatedArithmetic{prime, k}, control);
        result.push_back(k < counts.size() ? counts[k] : 0);
    }
    return result;
}

}  // namespace pyrandis
