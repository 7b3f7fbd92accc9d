// Folding a transfer.
//
// A few steps touch few bits, and states that differ in the others cannot merge meanwhile. So the
// table is split by those into buckets, each of which takes the steps alone and within the cache.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/decompose/algebra.hpp"
#include "pyrandis/decompose/transfer.hpp"

namespace pyrandis::detail {

/// An algebra whose values refer to a store may have mark(), and collect(mark, for_each_value) to
/// drop what was stored since the mark and is no longer referred to.
template <class Algebra>
class TransferFold {
  public:
    using Value = typename Algebra::Value;

    TransferFold(const Transfer& transfer, Algebra& algebra, const FoldOptions& options,
                 Control& control)
        : transfer_(transfer),
          algebra_(algebra),
          options_(options),
          control_(control),
          scratch_(options.threads) {}

    /// Throws OutOfReach if the table does not fit.
    Value run() {
        constexpr bool collects = requires { algebra_.mark(); };
        std::size_t mark = 0;
        if constexpr (collects) mark = algebra_.mark();
        table_.assign(1, Buckets(1, Bucket(1, Entry{0, algebra_.one()})));
        for (Stage stage = plan(); !stage.steps.empty();) {
            const Stage next = plan();
            take(stage, next);
            stage = next;
            if constexpr (collects)
                algebra_.collect(mark, [&](auto visit) { for_each_value(visit); });
            control_.progress =
                static_cast<double>(planned_) / static_cast<double>(transfer_.steps().size());
        }
        Value all{};
        for_each_value([&](const Value& only) { all = only; });
        return all;
    }

  private:
    using State = Transfer::State;

    /// Longer stages repay the splitting better, and let the buckets grow unequal.
    static constexpr std::size_t most_steps = 8;
    static constexpr std::size_t states_per_bucket = 1 << 10;
    static constexpr std::size_t buckets_per_thread = 4;

    struct Entry {
        State state;
        Value value;
    };
    using Bucket = std::vector<Entry>;
    using Buckets = std::vector<Bucket>;  ///< What one thread has given to each bucket.

    struct Stage {
        std::span<const Transfer::Step> steps;
        State kept;  ///< The bits in use that the steps leave alone.
        int bits;    ///< The logarithm of the number of buckets.

        [[nodiscard]] std::size_t bucket_of(State state) const {
            return hash((state & kept) * 0xbf58476d1ce4e5b9, bits);
        }
    };

    struct alignas(64) Scratch {
        std::array<Bucket, 2> tables;
        std::vector<std::uint32_t> places;  ///< A hash table of the new states' places, from 1.
    };

    static std::size_t hash(State state, int bits) {
        return (state ^ state >> 31) * 0x9e3779b97f4a7c15 >> 1 >> (63 - bits);
    }

    template <class Visit>
    void for_each_value(Visit visit) {
        for (Buckets& buckets_of_thread : table_) {
            for (Bucket& bucket : buckets_of_thread) {
                for (Entry& entry : bucket) visit(entry.value);
            }
        }
    }

    /// The next steps: as many as leave enough bits to split by.
    Stage plan() {
        const auto rest = std::span(transfer_.steps()).subspan(planned_);
        Stage stage{{}, in_use_, static_cast<int>(std::bit_width(size_ / states_per_bucket))};
        std::size_t count = 0;
        for (const Transfer::Step& step : rest.first(std::min(rest.size(), most_steps))) {
            const State fewer = stage.kept & ~step.own & ~step.blocks;
            if (count > 0 && std::popcount(fewer) < 3 * stage.bits / 2) break;
            stage.kept = fewer;
            in_use_ = (in_use_ & ~step.own) | step.blocks;
            ++count;
        }
        stage.steps = rest.first(count);
        planned_ += count;
        return stage;
    }

    void require_room(std::size_t states) const {
        // The old buckets and the new are held together, with room to grow.
        const double bytes =
            2 * static_cast<double>(states) * (sizeof(State) + bytes_per_value(algebra_));
        if (bytes > options_.memory_limit) refuse_tables("more than", bytes, options_.memory_limit);
    }

    /// Each thread takes a run of the buckets, so that the order of the states does not depend on
    /// them.
    void take(const Stage& stage, const Stage& next) {
        const std::size_t buckets = table_[0].size();
        const auto threads = static_cast<unsigned>(
            std::clamp<std::size_t>(buckets / buckets_per_thread, 1, options_.threads));
        std::vector<Buckets> result(threads, Buckets(std::size_t{1} << next.bits));
        std::atomic<std::size_t> size{0};
        const auto work = [&](unsigned thread) {
            for (Bucket& bucket : result[thread]) bucket.reserve((size_ >> next.bits) / threads);
            for (std::size_t i = buckets * thread / threads; i < buckets * (thread + 1) / threads;
                 ++i) {
                const std::span<Entry> entries = advance(i, stage, scratch_[thread]);
                for (Entry& entry : entries)
                    result[thread][next.bucket_of(entry.state)].push_back(std::move(entry));
                require_room(size += entries.size());
            }
        };
        run_threads(threads, work);
        table_ = std::move(result);
        size_ = size;
    }

    /// Takes one bucket out of the table, and through the steps.
    std::span<Entry> advance(std::size_t bucket, const Stage& stage, Scratch& scratch) {
        std::size_t size = 0;
        for (const Buckets& buckets_of_thread : table_) size += buckets_of_thread[bucket].size();
        auto& [from, to] = scratch.tables;
        from.resize(std::max(from.size(), size));
        auto end = from.begin();
        for (Buckets& buckets_of_thread : table_) {
            end = std::ranges::move(buckets_of_thread[bucket], end).out;
            release(buckets_of_thread[bucket]);
        }
        for (const Transfer::Step& step : stage.steps) {
            control_.throw_if_stopped();
            require_room(2 * size);
            to.resize(std::max(to.size(), 2 * size));
            run_kernel<Algebra>([&] {
                size = take(step, {scratch.tables[0].data(), size}, scratch.tables[1].data(),
                            scratch.places);
            });
            std::swap(from, to);
        }
        return {from.data(), size};
    }

    /// Returns the number of new states.
    std::size_t take(const Transfer::Step step, std::span<Entry> from, Entry* to,
                     std::vector<std::uint32_t>& table) {
        const int bits = std::bit_width(4 * from.size());
        const std::size_t last = (std::size_t{1} << bits) - 1;
        table.assign(last + 1, 0);
        std::uint32_t* const places = table.data();
        std::uint32_t count = 0;
        const auto put = [&](State state, Value&& value) {
            std::size_t slot = hash(state, bits);
            while (places[slot] != 0 && to[places[slot] - 1].state != state)
                slot = (slot + 1) & last;
            if (places[slot] == 0) {
                to[count].state = state;
                to[count].value = std::move(value);
                places[slot] = ++count;
            } else {
                Value& known = to[places[slot] - 1].value;
                known = algebra_.sum(known, value);
            }
        };
        const Vertex name = options_.names[step.vertex];
        for (auto& [state, value] : from) {
            if ((state & step.own) == 0) put(state | step.blocks, algebra_.with(name, value));
            put(state & ~step.own, std::move(value));
        }
        return count;
    }

    const Transfer& transfer_;
    Algebra& algebra_;
    const FoldOptions& options_;
    Control& control_;
    std::vector<Scratch> scratch_;
    std::vector<Buckets> table_;
    std::size_t size_ = 1;
    std::size_t planned_ = 0;
    State in_use_ = 0;  ///< After the steps planned.
};

}  // namespace pyrandis::detail
