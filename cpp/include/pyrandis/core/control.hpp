// Run control: stopping a call from outside, watching it, and rationing its time or work.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>

#include "pyrandis/core/ledger.hpp"

namespace pyrandis {

/// Ends a computation that has no partial result to return.
struct CutShort : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The call was stopped from outside.
struct Interrupted : CutShort {
    Interrupted() : CutShort("interrupted") {}
};

struct OutOfBudget : CutShort {
    OutOfBudget() : CutShort("out of budget") {}
};

/// Calls body(), for a caller to whom what it had before is still a result.
template <class Body>
void unless_cut_short(Body body) try {
    body();
} catch (const CutShort&) {
    return;
}

/// The link between a running call and whoever watches it from another thread.
struct Control {
    std::atomic<bool> stop{false};
    std::atomic<double> progress{0};  ///< The fraction done, as far as it is known.
    /// A guess at how much of a search tree is done. It only rises.
    std::atomic<double> fraction_proved{0};
    std::optional<Wide> target;  ///< A value that ends the call.
    /// The seconds or work after which a thread first finished the call, as by reaching the target.
    std::atomic<double> finished_at{std::numeric_limits<double>::infinity()};
    /// After so much work, as a Budget counts it, the call stops itself.
    double patience = std::numeric_limits<double>::infinity();
    Ledger ledger;

    [[nodiscard]] bool stopped() const { return stop.load(std::memory_order_relaxed); }

    void throw_if_stopped() const {
        if (stopped()) throw Interrupted();
    }
};

/// An allowance of seconds or of work. Algorithms report their work and ask how much of the
/// allowance is gone; under an allowance of work the answer never depends on the clock. A unit
/// of work is about one neighbour visited. Each thread spends its own copy.
class alignas(64) Budget {
  public:
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    static Budget of_work(double work, Control& control) { return {work, false, control}; }
    static Budget until_stopped(Control& control) { return of_work(unlimited, control); }
    static Budget of_seconds(double seconds, Control& control) { return {seconds, true, control}; }

    /// Records work. Returns whether any allowance is left.
    bool spend(std::uint64_t work) {
        unread_work_ += work;
        if (unread_work_ >= work_between_readings) read();
        return !exhausted();
    }

    /// As `spend`, for a step that is useless unless it finishes.
    void spend_or_throw(std::uint64_t work) {
        if (spend(work)) return;
        control_->throw_if_stopped();
        throw OutOfBudget();
    }

    [[nodiscard]] bool exhausted() const { return used_ >= end_ || control_->stopped(); }
    [[nodiscard]] bool timed() const { return timed_; }
    [[nodiscard]] Control& control() const { return *control_; }

    /// The fraction of the allowance that is gone, from 0 to 1.
    [[nodiscard]] double fraction() const {
        return used_ >= end_ ? 1 : (used_ - begin_) / (end_ - begin_);
    }

    /// An allowance of the given fraction of what is left. `lend` it, or `settle` it afterwards.
    Budget share(double fraction) {
        read();
        Budget result = *this;
        result.begin_ = used_;
        result.end_ = used_ + fraction * (end_ - used_);
        return result;
    }

    /// An allowance of this much work, or of the time that it would take, if that much is left.
    Budget slice(double work) {
        Budget result = share(1);
        result.end_ = std::min(end_, used_ + (timed_ ? work / work_per_second : work));
        return result;
    }

    /// The work that is left, or would fit into the time that is left.
    [[nodiscard]] double work_left() const {
        return (end_ - used_) * (timed_ ? work_per_second : 1);
    }

    /// Returns body(share), and charges what it used.
    template <class Body>
    auto lend(Budget&& share, Body body) {
        struct Settlement {
            Budget& lender;
            Budget& share;
            ~Settlement() { lender.settle(share); }
        } const settlement{*this, share};
        return body(share);
    }

    /// Calls body(share) for a stage of a few passes that the result depends on. Under an allowance
    /// of work it costs the later stages nothing. A time limit cuts it short, but not at once.
    template <class Body>
    void unmetered(Body body) {
        constexpr double grace = 0.02;  // In seconds, and within what a time limit may be late.
        Budget all = share(1);
        if (finished_at_ == unlimited && timed_) all.end_ = std::max(end_, grace);
        if (finished_at_ == unlimited && !timed_) all.end_ = all.total_ = unlimited;
        body(all);
        all.read();
        work_done_ = all.work_done_;
        if (all.finished_at_ < unlimited) finish();
        read();
    }

    /// Charges what a share has used. Shares that ran side by side cost as much as the longest.
    void settle(Budget& lent) {
        lent.read();
        used_ = std::max(used_, lent.used_);
        work_done_ = std::max(work_done_, lent.work_done_);
        finished_at_ = std::min(finished_at_, lent.finished_at_);
        if (finished_at_ < unlimited) end_ = std::min(end_, used_);
    }

    /// Ends this allowance and those that lent it. Those of other threads end when they have used
    /// as much.
    [[gnu::noinline]] void finish() {
        read();
        end_ = std::min(end_, used_);
        finished_at_ = std::min(finished_at_, used_);
        for (double known = control_->finished_at; used_ < known;)
            control_->finished_at.compare_exchange_weak(known, used_);
    }

    /// Infinite if neither this allowance nor a share of it has finished.
    [[nodiscard]] double finished_at() const { return finished_at_; }

    /// Since the whole call began, also under a time limit.
    [[nodiscard]] double work_done() const {
        return work_done_ + static_cast<double>(unread_work_);
    }

    /// Keeps the last `seconds` of a timed allowance back.
    void reserve(double seconds) {
        if (timed_) end_ -= seconds;
    }

    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(Clock::now() - origin_).count();
    }

  private:
    using Clock = std::chrono::steady_clock;
    static constexpr double work_per_second = 7e8;
    static constexpr std::uint64_t work_between_readings = 1 << 15;

    Budget(double total, bool timed, Control& control)
        : control_(&control), timed_(timed), total_(total), end_(total) {}

    [[gnu::noinline]] void read() {
        used_ = timed_ ? seconds() : used_ + static_cast<double>(unread_work_);
        work_done_ = work_done();
        unread_work_ = 0;
        if (work_done_ > control_->patience) control_->stop = true;
        if (used_ > control_->finished_at.load(std::memory_order_relaxed))
            end_ = std::min(end_, used_);
        if (0 < total_ && total_ < unlimited) {
            control_->progress.store(std::min(used_ / total_, 1.0), std::memory_order_relaxed);
        }
    }

    Control* control_;
    Clock::time_point origin_ = Clock::now();
    bool timed_;
    // In seconds or work since the whole call began: the call may use [0, total_), and this
    // share of it [begin_, end_).
    double total_;
    double begin_ = 0;
    double end_;
    double used_ = 0;
    double finished_at_ = unlimited;
    double work_done_ = 0;
    std::uint64_t unread_work_ = 0;
};

}  // namespace pyrandis
