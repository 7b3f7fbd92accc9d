// Sweeps that update the counters from the rows of a bit matrix.
#pragma once

#include <cstring>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/graph.hpp"
#include "pyrandis/core/threads.hpp"
#include "pyrandis/search/heuristics/anneal/moves.hpp"

namespace pyrandis::detail {

class DenseState {
  public:
    /// Whether a pass over all counters, 32 at a time, is cheaper than a pass over the neighbours.
    static bool suits(const Graph& graph) {
        constexpr double counters_per_neighbor = 24;
        return graph.mean_degree() * counters_per_neighbor >= graph.n();
    }

    DenseState(const Graph& graph, std::span<const Vertex> start, Budget& budget)
        : graph_(graph),
          groups_((graph.n() + group - 1) / group),
          matrix_(graph.n() * groups_ * lanes, 0),
          counts_(groups_ * group, vacant),
          chosen_((graph.n() + 63) / 64, 0) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            budget.spend_or_throw(graph.degree(v));
            counts_[v] = 0;
            for (const Vertex u : graph.neighbors(v)) {
                row(v)[u / group * lanes + u % lanes] |= 1 << (u % group / lanes);
            }
        }
        Tally unused;
        for (const Vertex v : start) move(v, unused);
    }

    static unsigned team_size() { return 1; }
    [[nodiscard]] const Buffer<std::uint64_t>& chosen() const { return chosen_; }
    static Vertex vertex_at(std::size_t slot) { return static_cast<Vertex>(slot); }

    template <class Isa>
    Tally sweep(unsigned /*member*/, SpinBarrier& /*barrier*/, const Lottery& lottery,
                Random& random) {
        const Lottery::Tickets tickets(lottery, random);
        Tally tally{.work = 8 * chosen_.size()};
        for (std::size_t block = 0; block < chosen_.size(); ++block) {
            const std::uint8_t* const counts = &counts_[64 * block];
            // A move changes who else moves, so the block is read again after each.
            std::uint64_t ahead = ~std::uint64_t{0};
            while (const auto moving =
                       ahead & movers<Isa>(counts, chosen_[block], tickets[block])) {
                const int bit = std::countr_zero(moving);
                ahead = ~std::uint64_t{1} << bit;
                move(static_cast<Vertex>(64 * block + bit), tally);
            }
        }
        return tally;
    }

  private:
    // Bit k of byte j of a group stands for its vertex 32 k + j, so that one shift of the 32
    // bytes lines them up with 32 consecutive counters.
    static constexpr std::size_t lanes = 32;
    static constexpr std::size_t group = 8 * lanes;

    std::uint8_t* row(Vertex v) { return &matrix_[v * groups_ * lanes]; }
    [[nodiscard]] bool contains(Vertex v) const { return (chosen_[v / 64] >> (v % 64) & 1) != 0; }

    template <int Step>
    void update(Vertex v) {
        const std::uint8_t* bytes = row(v);
        std::uint8_t* counts = counts_.data();
        for (std::size_t left = groups_; left > 0; --left, bytes += lanes, counts += group) {
            std::array<std::uint8_t, lanes> bits{};  // A copy, which cannot alias the counters.
            std::memcpy(bits.data(), bytes, lanes);
            for (std::size_t k = 0; k < 8; ++k) {
                for (std::size_t j = 0; j < lanes; ++j) {
                    const auto bit = static_cast<std::uint8_t>(1 << k);
                    counts[k * lanes + j] += (bits[j] & bit) == bit ? Step : 0;
                }
            }
        }
    }

    void move(Vertex v, Tally& tally) {
        const bool leaving = contains(v);
        std::int64_t count = counts_[v];
        if (graph_.degree(v) >= counter_range && size_ >= counter_range) {
            count =
                std::ranges::count_if(graph_.neighbors(v), [&](Vertex u) { return contains(u); });
            tally.work += 2 * std::uint64_t{graph_.degree(v)};
            if (!leaving && count >= counter_range) return;
        }
        chosen_[v / 64] ^= std::uint64_t{1} << (v % 64);
        leaving ? update<-1>(v) : update<+1>(v);
        size_ += leaving ? -1 : 1;
        tally.gain += leaving ? count - 1 : 1 - count;
        tally.work += 40 + groups_ * 12;
    }

    const Graph& graph_;
    std::size_t groups_;
    Buffer<std::uint8_t> matrix_;
    Buffer<std::uint8_t> counts_;  ///< Neighbours in S, modulo 256.
    Buffer<std::uint64_t> chosen_;
    std::int64_t size_ = 0;
};

}  // namespace pyrandis::detail
