// Run control: stopping a call from outside, watching it, and rationing its time or work.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <vector>

#include "pyrandis/core/weight.hpp"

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
        Wide value;
    };
    using Trace = std::vector<Improvement>;

    std::atomic<bool> stop{false};
    std::atomic<double> progress{0};  ///< The fraction done, as far as it is known.
    std::optional<Wide> target;       ///< A value that ends the call.
    /// The seconds or work after which the target was first reached.
    std::atomic<double> target_reached_at{std::numeric_limits<double>::infinity()};

    [[nodiscard]] bool stopped() const { return stop.load(std::memory_order_relaxed); }

    void throw_if_stopped() const {
        if (stopped()) throw Interrupted();
    }

    /// Notes that a set of this size, or weight, is within reach.
    void reach(double seconds, Wide value) { note(trace_, seconds, value, std::greater{}); }

    /// Notes that no set weighs more than this.
    void bound(double seconds, Wide value) { note(bound_trace_, seconds, value, std::less{}); }

    /// The best value against time.
    [[nodiscard]] Trace trace() const {
        const std::scoped_lock lock(mutex_);
        return trace_;
    }

    /// The best upper bound against time.
    [[nodiscard]] Trace bound_trace() const {
        const std::scoped_lock lock(mutex_);
        return bound_trace_;
    }

  private:
    template <class Better>
    [[gnu::noinline]] void note(Trace& trace, double seconds, Wide value, Better better) {
        const std::scoped_lock lock(mutex_);
        if (!trace.empty() && !better(value, trace.back().value)) return;
        // One entry for each 1% of elapsed time keeps the trace short.
        if (trace.size() > 1 && seconds < 1.01 * trace.end()[-2].seconds) trace.pop_back();
        trace.push_back({trace.empty() ? seconds : std::max(seconds, trace.back().seconds), value});
    }

    mutable std::mutex mutex_;
    Trace trace_;
    Trace bound_trace_;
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

    /// Calls body(share) for a stage of a few passes that the result depends on. Only the clock
    /// cuts it short, and under an allowance of work it costs the later stages nothing.
    template <class Body>
    void unmetered(Body body) {
        Budget all = share(1);
        if (!timed_ && target_reached_at_ == unlimited) all.end_ = all.total_ = unlimited;
        body(all);
        read();
    }

    /// Charges what a share has used. Shares that ran side by side cost as much as the longest.
    void settle(Budget& share) {
        share.read();
        used_ = std::max(used_, share.used_);
        target_reached_at_ = std::min(target_reached_at_, share.target_reached_at_);
        if (target_reached_at_ < unlimited) end_ = std::min(end_, used_);
    }

    /// Tells the watcher of a set of this value in the part of the graph that is being searched.
    /// If that reaches the target this allowance ends, and those of other threads end when they
    /// have used as much.
    template <class Value>
    [[gnu::noinline]] void report(Value value) {
        const Wide whole = value_elsewhere_ + in_whole(value);
        control_->reach(seconds(), whole);
        if (!control_->target || whole < *control_->target) return;
        read();
        end_ = std::min(end_, used_);
        target_reached_at_ = std::min(target_reached_at_, used_);
        for (double known = control_->target_reached_at; used_ < known;)
            control_->target_reached_at.compare_exchange_weak(known, used_);
    }

    /// Tells the watcher of an upper bound on that part, if it gives one on the whole.
    template <class Value>
    void report_bound(Value bound) {
        if (bound_elsewhere_) control_->bound(seconds(), *bound_elsewhere_ + in_whole(bound));
    }

    /// From now on, the rest of the graph adds this much more to a value reported, and to a bound.
    template <class Value>
    void add_elsewhere(Value value, Value bound) {
        value_elsewhere_ += in_whole(value);
        if (bound_elsewhere_) *bound_elsewhere_ += in_whole(bound);
    }

    /// Likewise, for a part whose bounds say nothing of the whole.
    template <class Value>
    void add_elsewhere(Value value) {
        value_elsewhere_ += in_whole(value);
        bound_elsewhere_.reset();
    }

    /// From now on, values are reported in multiples of this one.
    template <class Value>
    void count_in(Value value) {
        value_of_one_ = in_whole(value);
    }

    /// Infinite if neither this allowance nor a share of it has reached the target.
    [[nodiscard]] double target_reached_at() const { return target_reached_at_; }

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

    [[nodiscard]] Wide in_whole(std::int64_t value) const { return value_of_one_ * value; }
    /// Weights of 128 bits are never multiples of others.
    [[nodiscard]] static Wide in_whole(Wide value) { return value; }

    [[gnu::noinline]] void read() {
        used_ = timed_ ? seconds() : used_ + static_cast<double>(unread_work_);
        unread_work_ = 0;
        if (used_ > control_->target_reached_at.load(std::memory_order_relaxed))
            end_ = std::min(end_, used_);
        if (0 < total_ && total_ < unlimited) {
            control_->progress.store(std::min(used_ / total_, 1.0), std::memory_order_relaxed);
        }
    }

    Control* control_;
    Wide value_elsewhere_ = 0;
    std::optional<Wide> bound_elsewhere_ = 0;
    Wide value_of_one_ = 1;
    Clock::time_point origin_ = Clock::now();
    bool timed_;
    // In seconds or work since the whole call began: the call may use [0, total_), and this
    // share of it [begin_, end_).
    double total_;
    double begin_ = 0;
    double end_;
    double used_ = 0;
    double target_reached_at_ = unlimited;
    std::uint64_t unread_work_ = 0;
};

}  // namespace pyrandis
