// Running on several threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

#include "pyrandis/core/control.hpp"

namespace pyrandis {

/// Calls body(0), ..., body(count - 1) side by side, either all or none, and then rethrows the
/// first exception among them.
[[gnu::noinline]] inline void run_threads(unsigned count,
                                          const std::function<void(unsigned)>& body) {
    if (count == 1) return body(0);
    enum class Gate : std::uint8_t { closed, open, cancelled };
    std::atomic<Gate> gate{Gate::closed};
    std::vector<std::exception_ptr> errors(count);
    const auto guarded = [&](unsigned index) {
        gate.wait(Gate::closed);
        try {
            if (gate == Gate::open) body(index);
        } catch (...) {
            errors[index] = std::current_exception();
        }
    };
    std::vector<std::thread> threads;
    try {
        for (unsigned index = 1; index < count; ++index) threads.emplace_back(guarded, index);
    } catch (...) {
        errors[0] = std::current_exception();
    }
    gate = errors[0] ? Gate::cancelled : Gate::open;
    gate.notify_all();
    guarded(0);
    for (std::thread& thread : threads) thread.join();
    for (const std::exception_ptr& error : errors) {
        if (error) std::rethrow_exception(error);
    }
}

/// Calls body(0), ..., body(count - 1), each once, on at most `threads` threads.
template <class Body>
void parallel_for(std::size_t count, unsigned threads, Body body) {
    std::atomic<std::size_t> next{0};
    run_threads(static_cast<unsigned>(std::clamp<std::size_t>(count, 1, threads)), [&](unsigned) {
        for (std::size_t index = next++; index < count; index = next++) body(index);
    });
}

/// Calls body(index, share) on `count` threads, each with all that is left of the budget.
[[gnu::noinline]] inline void side_by_side(unsigned count, Budget& budget,
                                           const std::function<void(unsigned, Budget&)>& body) {
    std::vector<Budget> shares(count, budget.share(1));
    run_threads(count, [&](unsigned index) { body(index, shares[index]); });
    for (Budget& share : shares) budget.settle(share);
}

/// A barrier for waits of microseconds, which is less than it takes to sleep and wake.
class SpinBarrier {
  public:
    explicit SpinBarrier(unsigned count) : count_(count) {}

    [[nodiscard]] unsigned size() const { return count_; }

    /// Releases all who wait, now or later, with a CutShort.
    void abandon() { abandoned_.store(true, std::memory_order_relaxed); }

    void wait() {
        if (count_ == 1) return;
        const unsigned round = round_.load(std::memory_order_relaxed);
        if (arrived_.fetch_add(1, std::memory_order_acq_rel) + 1 == count_) {
            arrived_.store(0, std::memory_order_relaxed);
            round_.store(round + 1, std::memory_order_release);
            return;
        }
        for (unsigned spins = 0; round_.load(std::memory_order_acquire) == round; ++spins) {
            if (spins <= patience) continue;
            if (abandoned_.load(std::memory_order_relaxed)) throw CutShort("abandoned");
            std::this_thread::yield();
        }
    }

  private:
    /// About as long as a yield takes. More is wasted whenever threads share a core.
    static constexpr unsigned patience = 1 << 8;

    alignas(64) std::atomic<unsigned> arrived_{0};
    std::atomic<unsigned> round_{0};
    std::atomic<bool> abandoned_{false};
    unsigned count_;
};

/// As run_threads, for one thread for each member of the barrier. If one throws, the others stop
/// at their next wait, and its exception is the one rethrown.
template <class Body>
void run_team(SpinBarrier& barrier, Body body) {
    std::atomic<bool> failed{false};
    run_threads(barrier.size(), [&](unsigned index) {
        try {
            body(index);
        } catch (...) {
            if (failed.exchange(true)) return;
            barrier.abandon();
            throw;
        }
    });
}

}  // namespace pyrandis
