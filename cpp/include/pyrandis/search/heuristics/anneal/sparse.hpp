// Sweeps that update the counters from adjacency lists, alone or as a team of threads.
#pragma once

#include <cstring>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/threads.hpp"
#include "pyrandis/search/heuristics/anneal/moves.hpp"
#include "pyrandis/search/heuristics/anneal/slots.hpp"

namespace pyrandis::detail {

/// The team works on one colour class at a time, each member on the blocks that it owns. A member
/// adds its moves to counters of its own, and posts the changes to a block's owner just before that
/// block's class is due. Moves within a class do not interact, so one barrier a class is enough.
template <class Slot>
class SparseState {
  public:
    SparseState(const ColorClasses& classes, const SlotRows<Slot>& rows,
                std::span<const Vertex> start, unsigned team_size)
        : classes_(classes), rows_(rows), chosen_(classes.class_begin.back(), 0), team_(team_size) {
        const std::size_t slots = classes.vertex_at.size();
        for (Member& member : team_) {
            member.counts.assign(slots, 0);
            member.posted.resize(team_size > 1 ? slots : 0);
            member.moves.resize(slots + list_slack);
        }
        std::uint8_t* const counts = team_[0].counts.data();
        for (std::size_t slot = 0; slot < slots; ++slot) {
            if (classes.vertex_at[slot] == no_vertex) counts[slot] = vacant;
        }
        for (const Vertex v : start) {
            const Vertex slot = classes.slot_of[v];
            chosen_[slot / 64] |= std::uint64_t{1} << (slot % 64);
            add(rows[slot], 1, counts);
        }
    }

    [[nodiscard]] unsigned team_size() const { return static_cast<unsigned>(team_.size()); }
    [[nodiscard]] const Buffer<std::uint64_t>& chosen() const { return chosen_; }
    [[nodiscard]] Vertex vertex_at(std::size_t slot) const { return classes_.vertex_at[slot]; }

    /// All members call this together, and each gets the tally of its own part.
    template <class Isa>
    Tally sweep(unsigned member, SpinBarrier& barrier, const Lottery& lottery, Random& random) {
        const Lottery::Winners winners(lottery, random);
        Member& self = team_[member];
        std::uint8_t* const counts = self.counts.data();
        Tally tally;
        for (std::size_t color = 0; color + 1 < classes_.class_begin.size(); ++color) {
            if (team_.size() > 1) exchange(member, barrier, color);
            Vertex* last = self.moves.data();
            for_each_block(member, color, [&](Vertex block) {
                last = append(
                    block, movers<Isa>(counts + 64 * block, chosen_[block], winners[block]), last);
                tally.work += 12;
            });
            make_moves({self.moves.data(), last}, counts, tally);
        }
        return tally;
    }

  private:
    static constexpr std::size_t list_slack = 4;
    /// So many counters stay in the cache, and prefetching them costs more than it saves.
    static constexpr std::size_t near_counters = 3'000'000;

    struct Member {
        /// Modulo 256; for the blocks of others, the unposted change.
        Buffer<std::uint8_t> counts;
        Buffer<std::uint8_t> posted;
        Buffer<Vertex> moves;
    };

    /// The members own stripes in turn, since the low degrees at the front of a class move most.
    /// A stripe fills whole cache lines of chosen_, and long stripes let the rows stream.
    template <class Visit>
    void for_each_block(unsigned owner, std::size_t color, Visit visit) const {
        const Vertex begin = classes_.class_begin[color];
        const Vertex end = classes_.class_begin[color + 1];
        const Vertex stripe = team_.size() > 1 ? 8 * (1 + (end - begin) / (64 * team_size())) : end;
        const Vertex round = stripe * team_size();
        for (Vertex first = begin / round * round + owner * stripe; first < end; first += round) {
            for (Vertex block = std::max(begin, first); block < std::min(end, first + stripe);
                 ++block)
                visit(block);
        }
    }

    /// Posting keeps the counters, which are written at random, in their own core's cache.
    void exchange(unsigned member, SpinBarrier& barrier, std::size_t color) {
        std::uint8_t* const counts = team_[member].counts.data();
        for (unsigned other = 0; other < team_.size(); ++other) {
            if (other == member) continue;
            for_each_block(other, color, [&](std::size_t block) {
                std::memcpy(&team_[member].posted[64 * block], counts + 64 * block, 64);
                std::memset(counts + 64 * block, 0, 64);
            });
        }
        barrier.wait();
        for (unsigned other = 0; other < team_.size(); ++other) {
            if (other == member) continue;
            const std::uint8_t* const posted = team_[other].posted.data();
            for_each_block(member, color,
                           [&](std::size_t block) { prefetch(posted + 64 * block); });
            for_each_block(member, color, [&](std::size_t block) {
                std::array<std::uint8_t, 64> changes{};  // A copy, which cannot alias the counters.
                std::memcpy(changes.data(), posted + 64 * block, 64);
                for (std::size_t i = 0; i < 64; ++i) counts[64 * block + i] += changes[i];
            });
        }
    }

    /// Lists the slots of a mask. Writing a few too many spares most of the branches.
    static Vertex* append(Vertex block, std::uint64_t mask, Vertex* list) {
        Vertex* const end = list + std::popcount(mask);
        do {
            for (std::size_t i = 0; i < list_slack; ++i, mask &= mask - 1) {
                *list++ = 64 * block + std::countr_zero(mask);
            }
        } while (list < end);
        return end;
    }

    [[nodiscard]] bool contains(Vertex slot) const {
        return (chosen_[slot / 64] >> (slot % 64) & 1) != 0;
    }

    void make_moves(std::span<const Vertex> moves, std::uint8_t* counts, Tally& tally) {
        // Each of these is read to find the next, so each is fetched so many moves before it.
        constexpr std::size_t offsets_ahead = 64;
        constexpr std::size_t rows_ahead = 24;
        constexpr std::size_t counters_ahead = 6;
        const bool far_counters = classes_.vertex_at.size() > near_counters;
        for (const Vertex slot : moves.first(std::min(rows_ahead, moves.size())))
            prefetch_all(rows_[slot]);
        for (std::size_t i = 0; i < moves.size(); ++i) {
            if (i + offsets_ahead < moves.size())
                prefetch(&rows_.offsets[moves[i + offsets_ahead]]);
            if (i + rows_ahead < moves.size()) prefetch_all(rows_[moves[i + rows_ahead]]);
            if (far_counters && i + counters_ahead < moves.size()) {
                for (const Vertex other : rows_[moves[i + counters_ahead]])
                    prefetch(counts + other);
            }
            const Vertex slot = moves[i];
            const auto row = rows_[slot];
            const int step = contains(slot) ? -1 : 1;
            std::int64_t count = counts[slot];
            if (row.size() >= counter_range) {
                count = std::ranges::count_if(row, [&](Vertex other) { return contains(other); });
                tally.work += 2 * row.size();
                if (step > 0 && count >= counter_range) continue;
            }
            chosen_[slot / 64] ^= std::uint64_t{1} << (slot % 64);
            add(row, static_cast<std::uint8_t>(step), counts);
            tally.gain += step * (1 - count);
            tally.work += 12 + row.size();
        }
    }

    /// Reads four slots before writing any: a byte written might, for all the processor knows,
    /// be part of the next slot.
    static void add(std::span<const Slot> row, std::uint8_t step, std::uint8_t* counts) {
        std::size_t i = 0;
        for (; i + 4 <= row.size(); i += 4) {
            const std::array<Vertex, 4> slots{row[i], row[i + 1], row[i + 2], row[i + 3]};
            for (const Vertex slot : slots) counts[slot] += step;
        }
        for (; i < row.size(); ++i) counts[row[i]] += step;
    }

    const ColorClasses& classes_;
    const SlotRows<Slot>& rows_;
    Buffer<std::uint64_t> chosen_;
    std::vector<Member> team_;
};

}  // namespace pyrandis::detail
