// The moves of the annealer, 64 vertices at a time.
//
// A state is any subset S, of value |S| - (edges inside S): dropping one end of each edge inside
// leaves an independent set at least that large. If v has c neighbours in S, inserting it gains
// 1 - c and removing it gains c - 1. A sweep visits the vertices in a fixed order and makes every
// move that loses nothing, each move that loses 1 with probability exp(-beta), and no other.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "pyrandis/core/random.hpp"
#include "pyrandis/search/heuristics/counters.hpp"

namespace pyrandis::detail {

/// Counters are bytes, which wrap. A vertex of this degree or more is recounted before it moves.
inline constexpr unsigned counter_range = 256;

/// Which of 64 vertices move, given their counters, which are in S, and which may go uphill.
template <class Isa>
std::uint64_t movers(const std::uint8_t* counts, std::uint64_t chosen, std::uint64_t uphill) {
    const std::uint64_t leaving = ~Isa::at_most(counts, 0) | uphill;
    const std::uint64_t joining = Isa::at_most(counts, 1) | (uphill & Isa::at_most(counts, 2));
    return (chosen & leaving) | (~chosen & joining);
}

/// Says which vertices may go uphill. Reading a pool of sparse random bits from a random place
/// and rotation costs one draw for a whole run of vertices, and no branch.
class Lottery {
  public:
    class Winners {
      public:
        Winners(const Lottery& lottery, Random& random)
            : pool_(lottery.pool_.data()), draw_(random.word()) {}

        std::uint64_t operator[](std::size_t block) const {
            return std::rotl(pool_[(draw_ + block) % words], static_cast<int>(draw_ >> 58));
        }

      private:
        const std::uint64_t* pool_;
        std::uint64_t draw_;
    };

    void refill(double beta, Random& random) {
        pool_.fill(0);
        const double winners = 64 * words * portable::exp(-beta) + random.uniform();
        for (auto left = static_cast<unsigned>(winners); left > 0; --left) {
            const std::uint64_t draw = random.word();
            pool_[draw % words] |= std::uint64_t{1} << (draw >> 58);
        }
    }

  private:
    static constexpr std::size_t words = 512;
    std::array<std::uint64_t, words> pool_{};
};

/// What a sweep gained and cost.
struct Tally {
    std::int64_t gain = 0;
    std::uint64_t work = 0;
};

}  // namespace pyrandis::detail
