// Logarithm and exponential from IEEE arithmetic alone. The system's versions round differently
// from one processor to the next, and a seed must give one result on all of them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace pyrandis::portable {

/// ln((1 + z) / (1 - z)) for |z| <= 0.172, by its Taylor series in Estrin's order.
inline double log_ratio(double z) {
    const double a = z * z;
    const double b = a * a;
    const double c = b * b;
    const double low = (2.0 + a * (2.0 / 3)) + b * (2.0 / 5 + a * (2.0 / 7));
    const double middle = (2.0 / 9 + a * (2.0 / 11)) + b * (2.0 / 13 + a * (2.0 / 15));
    const double high = (2.0 / 17 + a * (2.0 / 19)) + b * (2.0 / 21);
    return z * (low + c * (middle + c * high));
}

/// ln x for a positive normal x, within a few units in the last place.
inline double log(double x) {
    constexpr auto least_mantissa = std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2);
    const auto bits = std::bit_cast<std::int64_t>(x);
    const std::int64_t exponent = (bits - least_mantissa) >> 52;
    const auto mantissa = std::bit_cast<double>(bits - (exponent << 52));
    return static_cast<double>(exponent) * std::numbers::ln2 +
           log_ratio((mantissa - 1) / (mantissa + 1));
}

/// ln(1 + x) for x > -1.
inline double log1p(double x) { return std::abs(x) < 0.25 ? log_ratio(x / (2 + x)) : log(1 + x); }

/// e^x for |x| < 700.
inline double exp(double x) {
    const double exponent = std::round(x / std::numbers::ln2);
    const double rest = x - exponent * std::numbers::ln2;
    double sum = 1;
    for (int term = 14; term > 0; --term) sum = 1 + sum * rest / term;
    return std::ldexp(sum, static_cast<int>(exponent));
}

}  // namespace pyrandis::portable
