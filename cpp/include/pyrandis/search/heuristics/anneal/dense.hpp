// Sweeps that update the counters from the rows of a bit matrix.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/search/heuristics/anneal/moves.hpp"
#include "pyrandis/search/heuristics/counters.hpp"

namespace pyrandis::detail {

class DenseState {
  public:
    DenseState(const Graph& graph, std::span<const Vertex> start, Budget& budget)
        : graph_(graph), counters_(graph, budget) {
        Tally unused;
        for (const Vertex v : start) move<Plain>(v, unused);
    }

    static unsigned team_size() { return 1; }
    [[nodiscard]] const Buffer<std::uint64_t>& chosen() const { return counters_.members(); }
    static Vertex vertex_at(std::size_t slot) { return static_cast<Vertex>(slot); }

    template <class Isa>
    Tally sweep(unsigned /*member*/, SpinBarrier& /*barrier*/, const Lottery& lottery,
                Random& random) {
        const Lottery::Winners winners(lottery, random);
        Tally tally{.work = 8 * chosen().size()};
        for (std::size_t block = 0; block < chosen().size(); ++block) {
            const std::uint8_t* const counts = counters_.from(64 * block);
            // A move changes who else moves, so the block is read again after each.
            std::uint64_t ahead = ~std::uint64_t{0};
            while (const auto moving =
                       ahead & movers<Isa>(counts, chosen()[block], winners[block])) {
                const int bit = std::countr_zero(moving);
                ahead = ~std::uint64_t{1} << bit;
                move<Isa>(static_cast<Vertex>(64 * block + bit), tally);
            }
        }
        return tally;
    }

  private:
    template <class Isa>
    void move(Vertex v, Tally& tally) {
        const bool leaving = counters_.contains(v);
        std::int64_t count = counters_[v];
        if (graph_.degree(v) >= counter_range && size_ >= counter_range) {
            count = 0;
            counters_.for_each_member_near(v, [&](Vertex) { ++count; });
            tally.work += count + 2 * chosen().size();
            if (!leaving && count >= counter_range) return;
        }
        tally.work += 40 + counters_.toggle<Isa>(v);
        size_ += leaving ? -1 : 1;
        tally.gain += leaving ? count - 1 : 1 - count;
    }

    const Graph& graph_;
    Counters counters_;
    std::int64_t size_ = 0;
};

}  // namespace pyrandis::detail
