// The random generator and every distribution drawn from it. The standard library's
// distributions differ between implementations, so none is used.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "pyrandis/core/elementary.hpp"

namespace pyrandis {

/// What a stream is for. A solver given a graph's own seed must not replay the draws that made
/// the graph. The values are part of what a seed means: add to the end.
enum class Purpose : std::uint8_t {
    fork,
    edges,
    planted_set,
    solve,
    metropolis,
    sample,
    pilot,
    order,
    estimate,
    connect,
    tempering,
    population
};

/// xoshiro256++ (Blackman and Vigna, "Scrambled linear pseudorandom number generators", 2021).
class Random {
  public:
    Random(std::uint64_t seed, Purpose purpose, std::uint64_t index = 0) {
        // Each word depends on all three inputs, and distinct inputs give distinct states.
        state_ = {mix(seed), mix(static_cast<std::uint64_t>(purpose)), mix(index), 0};
        for (std::size_t i = 0; i < 8; ++i) state_[(i + 1) % 4] += mix(state_[i % 4]);
    }

    std::uint64_t word() {
        auto& [a, b, c, d] = state_;
        const std::uint64_t result = std::rotl(a + d, 23) + a;
        const std::uint64_t shifted = b << 17;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = std::rotl(d, 45);
        return result;
    }

    /// An independent stream that depends on this one's seed and position alone.
    Random fork() { return {word(), Purpose::fork, word()}; }

    /// Exactly uniform on [0, bound) (Lemire, "Fast random integer generation in an interval").
    std::uint32_t below(std::uint32_t bound) {
        while (true) {
            const std::uint64_t product = (word() >> 32) * bound;
            const auto low = static_cast<std::uint32_t>(product);
            if (low >= bound || low >= (0U - bound) % bound) {
                return static_cast<std::uint32_t>(product >> 32);
            }
        }
    }

    /// Uniform on the multiples of 2^-53 in (0, 1].
    double uniform() { return static_cast<double>((word() >> 11) + 1) * 0x1p-53; }

    /// Swaps a uniform member of items[position...] into `position`: one step of a shuffle.
    template <class Items>
    auto draw_into(Items& items, std::size_t position) {
        const auto remaining = static_cast<std::uint32_t>(items.size() - position);
        std::swap(items[position], items[position + below(remaining)]);
        return items[position];
    }

    template <class Items>
    void shuffle(Items& items) {
        for (std::size_t position = 0; position < items.size(); ++position)
            draw_into(items, position);
    }

  private:
    /// The output function of SplitMix64, a bijection.
    static std::uint64_t mix(std::uint64_t z) {
        z += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::array<std::uint64_t, 4> state_{};
};

/// The number of failures before the first success of probability p, capped at 2^62.
class Geometric {
  public:
    explicit Geometric(double p) : scale_(p < 1 ? 1 / portable::log1p(-std::max(p, 1e-300)) : 0) {}

    std::uint64_t operator()(Random& random) const {
        const double failures = std::min(portable::log(random.uniform()) * scale_, 0x1p62);
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(failures));
    }

  private:
    double scale_;
};

}  // namespace pyrandis
