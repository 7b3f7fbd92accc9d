// Exact counts, as residues modulo enough primes to determine them.
#pragma once

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/gibbs/count/arithmetic.hpp"
#include "pyrandis/gibbs/count/compile.hpp"

namespace pyrandis {

using Residues = std::vector<std::uint32_t>;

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

/// Calls evaluate(arithmetic) for each run of Lanes primes and fugacities.
template <std::size_t Lanes, class Evaluate>
void in_lanes(const Residues& primes, const Residues& fugacities, Control& control,
              Evaluate evaluate) {
    require(primes.size() == fugacities.size(), "there must be a fugacity for each prime");
    for (std::size_t first = 0; first < primes.size(); first += Lanes) {
        std::array<std::array<std::uint32_t, Lanes>, 2> lanes{};
        for (std::size_t i = 0; i < Lanes; ++i) {
            const std::size_t index = std::min(first + i, primes.size() - 1);
            lanes[0][i] = primes[index];
            lanes[1][i] = fugacities[index];
        }
        dispatch([&](auto) { evaluate(ModularArithmetic<Lanes>(lanes[0], lanes[1])); });
        control.progress = static_cast<double>(first) / static_cast<double>(primes.size());
    }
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

/// The partition function modulo each prime, at the fugacity that goes with it.
inline Residues partition_residues(const Circuit& circuit, const Residues& primes,
                                   const Residues& fugacities, Control& control) {
    Residues result;
    const auto run = [&]<std::size_t Lanes>() {
        Buffer<typename ModularArithmetic<Lanes>::Value> values;
        detail::in_lanes<Lanes>(primes, fugacities, control, [&](const auto& arithmetic) {
            circuit.evaluate(arithmetic, values, control);
            std::ranges::copy(arithmetic.residues(values[circuit.root]),
                              std::back_inserter(result));
        });
    };
    primes.size() <= 4 ? run.template operator()<4>() : run.template operator()<16>();
    result.resize(primes.size());
    return result;
}

/// Likewise the sum over the sets of size times weight.
inline Residues moment_residues(const Circuit& circuit, const Residues& primes,
                                const Residues& fugacities, Control& control) {
    Residues result;
    Buffer<MomentArithmetic<8>::Value> values;
    detail::in_lanes<8>(primes, fugacities, control, [&](const auto& arithmetic) {
        circuit.evaluate(MomentArithmetic<8>{arithmetic}, values, control);
        std::ranges::copy(arithmetic.residues(values[circuit.root].moment),
                          std::back_inserter(result));
    });
    result.resize(primes.size());
    return result;
}

/// For each prime, the counts of the sets of each size.
inline std::vector<Residues> polynomial_residues(const Circuit& circuit, const Residues& primes,
                                                 Control& control) {
    const std::size_t points = circuit.evaluate(SizeArithmetic{}, control) + 1;
    Residues moduli;
    Residues fugacities;
    for (const std::uint32_t prime : primes) {
        for (std::uint32_t point = 0; point < points; ++point) {
            moduli.push_back(prime);
            fugacities.push_back(point);
        }
    }
    const Residues values = partition_residues(circuit, moduli, fugacities, control);
    std::vector<Residues> result;
    for (const std::uint32_t prime : primes) {
        const std::uint32_t* const first = values.data() + points * result.size();
        result.push_back(detail::interpolate({first, first + points}, prime, control));
    }
    return result;
}

/// For each prime, the count of the sets of size k. It is the quicker way when k is small.
inline Residues coefficient_residues(const Circuit& circuit, const Residues& primes, std::size_t k,
                                     const Control& control) {
    Residues result;
    for (const std::uint32_t prime : primes) {
        const Residues counts = circuit.evaluate(TruncatedArithmetic{prime, k}, control);
        result.push_back(k < counts.size() ? counts[k] : 0);
    }
    return result;
}

}  // namespace pyrandis
