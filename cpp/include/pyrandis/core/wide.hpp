// The one integer of 128 bits, for exact weights and counts.
//
// Code that is generic in `Weight` takes std::int64_t or Wide.
#pragma once

#include <compare>
#include <cstdint>

namespace pyrandis {

/// A signed integer of 128 bits.
struct Wide {
    std::int64_t high = 0;
    std::uint64_t low = 0;

    constexpr Wide() = default;
    constexpr Wide(std::int64_t high, std::uint64_t low) : high(high), low(low) {}
    constexpr Wide(std::int64_t value)
        : Wide(value < 0 ? -1 : 0, static_cast<std::uint64_t>(value)) {}

    /// For a number from 0 to below 2^127.
    static Wide rounded_down(double value) {
        const auto high = static_cast<std::int64_t>(value * 0x1p-64);
        return {high, static_cast<std::uint64_t>(value - static_cast<double>(high) * 0x1p64)};
    }

    explicit operator double() const {
        return high < 0 ? -static_cast<double>(Wide{} - *this)
                        : static_cast<double>(high) * 0x1p64 + static_cast<double>(low);
    }

    /// From 2^127 on it wraps round to the negative numbers, as a sum does.
    static Wide product(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
        __extension__ const auto whole = static_cast<unsigned __int128>(a) * b;
        return {static_cast<std::int64_t>(whole >> 64), a * b};
#else
        constexpr std::uint64_t half = 0xffffffff;
        const std::uint64_t middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
        const std::uint64_t other = (a & half) * (b >> 32) + (middle & half);
        return {static_cast<std::int64_t>((a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32)),
                a * b};
#endif
    }

    friend Wide operator+(Wide a, Wide b) {
        const std::uint64_t carry = a.low + b.low < a.low ? 1 : 0;
        const std::uint64_t high =
            carry + static_cast<std::uint64_t>(a.high) + static_cast<std::uint64_t>(b.high);
        return {static_cast<std::int64_t>(high), a.low + b.low};
    }
    friend Wide operator-(Wide a, Wide b) {
        return {a.high - b.high - (a.low < b.low ? 1 : 0), a.low - b.low};
    }
    /// For a count that is not negative.
    friend Wide operator*(Wide a, std::int64_t count) {
        Wide product;
        for (; count > 1; count /= 2, a += a) {
            if (count % 2 != 0) product += a;
        }
        return count == 1 ? product + a : product;
    }
    /// For a number that is not negative, and a result that fits.
    friend Wide operator<<(Wide a, int shift) {
        if (shift == 0) return a;
        if (shift >= 64) return {static_cast<std::int64_t>(a.low << (shift - 64)), 0};
        return {a.high << shift | static_cast<std::int64_t>(a.low >> (64 - shift)), a.low << shift};
    }
    Wide& operator+=(Wide other) { return *this = *this + other; }
    Wide& operator-=(Wide other) { return *this = *this - other; }
    auto operator<=>(const Wide&) const = default;
};

/// The weights of all vertices must sum to less than 2 to this power.
template <class Weight>
inline constexpr int weight_bits = 8 * sizeof(Weight) - 6;

/// Reductions may add weight up to this total. The sum of two such still fits.
template <class Weight>
constexpr Weight max_total_weight() {
    constexpr std::int64_t top = std::int64_t{1} << 61;
    if constexpr (sizeof(Weight) == 8)
        return top;
    else
        return {top, 0};
}

}  // namespace pyrandis
