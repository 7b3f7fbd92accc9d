// Run control: stopping a call from outside, watching it, and rationing its time or work.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <limits>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace pyrandis {

/// Thrown by a stopped call that has no partial result to return.
struct Interrupted : std::runtime_error {
    Interrupted() : std::runtime_error("interrupted") {}
};

/// The link between a running call and whoever watches it from another thread.
class Control {
  public:
    struct Improvement {
        double seconds;
        double value;
    };

    std::atomic<bool> stop{false};
    std::atomic<double> progress{0};  ///< The fraction done, as far as it is known.

    [[nodiscard]] bool stopped() const { return stop.load(std::memory_order_relaxed); }

    void throw_if_stopped() const {
        if (stopped()) throw Interrupted();
    }

    /// Notes that a set of this size, or weight, is within reach.
    [[gnu::noinline]] void reach(double seconds, double value) {
        const std::scoped_lock lock(mutex_);
        if (!trace_.empty() && value <= trace_.back().value) return;
        // One entry for each 1% of elapsed time keeps the trace short.
        if (trace_.size() > 1 && seconds < 1.01 * trace_.end()[-2].seconds) trace_.pop_back();
        trace_.push_back(
            {trace_.empty() ? seconds : std::max(seconds, trace_.back().seconds), value});
    }

    /// The best value against time.
    [[nodiscard]] std::vector<Improvement> trace() const {
        const std::scoped_lock lock(mutex_);
        return trace_;
    }

  private:
    mutable std::mutex mutex_;
    std::vector<Improvement> trace_;
};

/// An allowance of seconds or of work. Algorithms report their work and ask how much of the
/// allowance is gone; under an allowance of work the answer never depends on the clock. A unit
/// of work is about one neighbour visited. Each thread spends its own copy.
class alignas(64) Budget {
  public:
    static constexpr double unlimited = std::numeric_limits<double>::infinity();

    /// What the rest of the graph adds to a value reported.
    double value_elsewhere = 0;

    static Budget of_work(double work, Control& control) { return {work, false, control}; }
    static Budget of_seconds(double seconds, Control& control) { return {seconds, true, control}; }

    /// Records work. Returns whether any allowance is left.
    bool spend(std::uint64_t work) {
        unread_work_ += work;
        if (unread_work_ >= work_between_readings) read();
        return !exhausted();
    }

    /// As `spend`, for a step that is useless unless it finishes.
    void spend_or_throw(std::uint64_t work) {
        if (!spend(work)) throw Interrupted();
    }

    [[nodiscard]] bool exhausted() const { return used_ >= end_ || control_->stopped(); }
    [[nodiscard]] bool timed() const { return timed_; }
    [[nodiscard]] Control& control() const { return *control_; }

    /// The part of the allowance that is gone, from 0 to 1.
    [[nodiscard]] double fraction() const {
        return used_ >= end_ ? 1 : (used_ - begin_) / (end_ - begin_);
    }

    /// An allowance of the given part of what is left. `lend` it, or `settle` it afterwards.
    Budget share(double part) {
        read();
        Budget result = *this;
        result.begin_ = used_;
        result.end_ = used_ + part * (end_ - used_);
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

    /// Charges what a share has used. Shares that ran side by side cost as much as the longest.
    void settle(Budget& share) {
        share.read();
        used_ = std::max(used_, share.used_);
    }

    /// Tells the watcher of a set of this value in the part of the graph that is being searched.
    template <class Value>
    void report(Value value) const {
        control_->reach(seconds(), value_elsewhere + static_cast<double>(value));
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

    void read() {
        used_ = timed_ ? seconds() : used_ + static_cast<double>(unread_work_);
        unread_work_ = 0;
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
    std::uint64_t unread_work_ = 0;
};

}  // namespace pyrandis
