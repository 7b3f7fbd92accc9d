// What a search did: each better value and bound, and what each of its steps took and gained.
#pragma once

#include <algorithm>
#include <functional>
#include <mutex>
#include <string_view>
#include <vector>

#include "pyrandis/core/wide.hpp"

namespace pyrandis {

/// Any thread may write and read it. Values are those of the whole graph.
class Ledger {
  public:
    struct Improvement {
        double seconds;
        Wide value;
        std::string_view step;
    };
    using Trace = std::vector<Improvement>;

    struct Row {
        std::string_view name;
        std::uint64_t calls = 0;
        double seconds = 0;
        double work = 0;
        Wide value_gained = 0;
        Wide bound_gained = 0;
    };

    /// What the reductions left.
    struct Kernel {
        double seconds;
        std::string_view step;
        std::uint64_t n;
        std::uint64_t m;
        std::uint64_t components;
    };

    struct Entries {
        Trace trace;        ///< The best value against time.
        Trace bound_trace;  ///< The best upper bound against time.
        std::vector<Row> steps;
        std::vector<Kernel> kernels;
    };

    [[nodiscard]] Entries entries() const {
        const std::scoped_lock lock(mutex_);
        return entries_;
    }

    [[gnu::noinline]] void reach(Improvement found) {
        const std::scoped_lock lock(mutex_);
        const Wide before = entries_.trace.empty() ? 0 : entries_.trace.back().value;
        if (!entries_.trace.empty() && found.value <= before) return;
        if (found.value > before) row(found.step).value_gained += found.value - before;
        append(entries_.trace, found);
    }

    [[gnu::noinline]] void bound(Improvement found) {
        const std::scoped_lock lock(mutex_);
        if (!entries_.bound_trace.empty()) {
            const Wide before = entries_.bound_trace.back().value;
            if (found.value >= before) return;
            row(found.step).bound_gained += before - found.value;
        }
        append(entries_.bound_trace, found);
    }

    [[gnu::noinline]] void charge(std::string_view step, double seconds, double work) {
        const std::scoped_lock lock(mutex_);
        Row& own = row(step);
        ++own.calls;
        own.seconds += seconds;
        own.work += work;
    }

    void clear() {
        const std::scoped_lock lock(mutex_);
        entries_ = {};
    }

    void note(Kernel kernel) {
        const std::scoped_lock lock(mutex_);
        entries_.kernels.push_back(kernel);
    }

    /// Forgets what is above the value returned: other threads may have passed a target.
    void close(Wide value) {
        const std::scoped_lock lock(mutex_);
        Trace& trace = entries_.trace;
        while (!trace.empty() && trace.back().value > value) {
            const Wide before = trace.size() > 1 ? trace.end()[-2].value : 0;
            row(trace.back().step).value_gained -= trace.back().value - std::max(before, value);
            trace.back().value = value;
            if (trace.size() > 1 && before >= value) trace.pop_back();
        }
    }

  private:
    Row& row(std::string_view step) {
        const auto found = std::ranges::find(entries_.steps, step, &Row::name);
        return found != entries_.steps.end() ? *found : entries_.steps.emplace_back(Row{step});
    }

    /// One entry for each 1% of elapsed time keeps the trace short.
    static void append(Trace& trace, Improvement found) {
        if (!trace.empty()) found.seconds = std::max(found.seconds, trace.back().seconds);
        if (trace.size() > 1 && found.seconds < 1.01 * trace.end()[-2].seconds) trace.pop_back();
        trace.push_back(found);
    }

    mutable std::mutex mutex_;
    Entries entries_;
};

}  // namespace pyrandis
