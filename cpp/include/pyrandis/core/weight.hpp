// Exact vertex weights. Real weights are scaled to integers, so that sums and proofs are exact.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace pyrandis {

/// A signed integer of 128 bits.
struct Weight {
    std::int64_t high = 0;
    std::uint64_t low = 0;

    static constexpr Weight of(std::int64_t value) {
        return {value < 0 ? -1 : 0, static_cast<std::uint64_t>(value)};
    }

    explicit operator double() const {
        return static_cast<double>(high) * 0x1p64 + static_cast<double>(low);
    }

    friend Weight operator+(Weight a, Weight b) {
        return {a.high + b.high + (a.low + b.low < a.low ? 1 : 0), a.low + b.low};
    }
    friend Weight operator-(Weight a, Weight b) {
        return {a.high - b.high - (a.low < b.low ? 1 : 0), a.low - b.low};
    }
    Weight& operator+=(Weight other) { return *this = *this + other; }
    Weight& operator-=(Weight other) { return *this = *this - other; }
    auto operator<=>(const Weight&) const = default;
};

using Weights = std::vector<Weight>;

/// The weights of all vertices must sum to less than 2 to this power.
inline constexpr int weight_bits = 125;

template <class Range>
Weight total(std::span<const Weight> weights, Range&& vertices) {
    Weight sum;
    for (const auto v : vertices) sum += weights[v];
    return sum;
}

template <class Range>
Weights select(std::span<const Weight> weights, const Range& vertices) {
    Weights selected;
    for (const auto v : vertices) selected.push_back(weights[v]);
    return selected;
}

}  // namespace pyrandis
