// How a search of a part tells the ledger of the whole, and what one turn of a step may use.
#pragma once

#include "pyrandis/core/random.hpp"
#include "pyrandis/core/threads.hpp"

namespace pyrandis {

/// Turns the values of the part that is being searched into those of the whole graph.
struct Report {
    std::string_view step = "start";
    bool within_step = false;  ///< Whether the steps here only serve that one.
    Wide elsewhere = 0;        ///< What the rest of the graph adds to a value.
    /// What it adds to a bound, if a bound on the part gives one on the whole.
    std::optional<Wide> bound_elsewhere = 0;
    Wide unit = 1;
    Wide least_bound = 0;        ///< What a set may weigh that does not lie in the part.
    double fraction_before = 0;  ///< Of the whole proof, before this one begins.
    double fraction = 1;         ///< This one's own.

    [[nodiscard]] Wide scaled(std::int64_t value) const { return unit * value; }
    /// Weights of 128 bits are never multiples of others.
    [[nodiscard]] static Wide scaled(Wide value) { return value; }

    /// Tells of a set of this value. If that reaches the call's target, the search ends.
    template <class Value>
    [[gnu::noinline]] void reach(Value value, Budget& budget) const {
        Control& control = budget.control();
        const Wide whole = elsewhere + scaled(value);
        control.ledger.reach({budget.seconds(), whole, step});
        if (control.target && whole >= *control.target) budget.finish();
    }

    /// Tells that so much of the proof at hand is done.
    [[gnu::noinline]] void advance(double done, const Budget& budget) const {
        if (!bound_elsewhere) return;
        std::atomic<double>& proved = budget.control().fraction_proved;
        const double whole = std::min(fraction_before + fraction * done, 1.0);
        for (double known = proved; known < whole;) proved.compare_exchange_weak(known, whole);
    }

    /// For a proof that is one stretch of this one.
    [[nodiscard]] Report over(double begin, double length) const {
        Report report = *this;
        report.fraction_before += fraction * begin;
        report.fraction *= length;
        return report;
    }

    /// For one of several components, when the others have this value and bound.
    template <class Weight>
    [[nodiscard]] Report beside(Weight value, Weight bound) const {
        Report report = *this;
        report.elsewhere += scaled(value);
        if (bound_elsewhere) report.bound_elsewhere = *bound_elsewhere + scaled(bound);
        return report;
    }

    /// For a step's own search of some of the sets, to which it adds this value.
    template <class Weight>
    [[nodiscard]] Report inside(Weight value) const {
        return {step, true, elsewhere + scaled(value), std::nullopt, unit};
    }

    /// For a search that counts vertices, each of which weighs this much.
    template <class Weight>
    [[nodiscard]] Report counting(Weight weight) const {
        Report report = *this;
        report.unit = scaled(weight);
        return report;
    }
};

struct Turn {
    unsigned threads;
    Random& random;
    Budget& budget;
    Report report{};

    [[nodiscard]] Ledger& ledger() const { return budget.control().ledger; }

    template <class Value>
    void reach(Value value) const {
        report.reach(value, budget);
    }

    template <class Value>
    void bound(Value value) const {
        if (!report.bound_elsewhere) return;
        const Wide whole = *report.bound_elsewhere + report.scaled(value);
        ledger().bound({budget.seconds(), std::max(whole, report.least_bound), report.step});
    }

    [[nodiscard]] Turn with(Report other) const { return {threads, random, budget, other}; }

    [[nodiscard]] Turn as(std::string_view step) const {
        Turn named = *this;
        if (!report.within_step) named.report.step = step;
        return named;
    }

    /// Returns body(a turn with this share of the budget).
    template <class Body>
    auto lend(Budget&& share, Body body) const {
        return budget.lend(std::move(share),
                           [&](Budget& own) { return body(Turn{threads, random, own, report}); });
    }

    /// Calls body(a turn under a step's name in the ledger), which may end by running out of
    /// budget.
    [[gnu::noinline]] void record(std::string_view step,
                                  const std::function<void(const Turn&)>& body) const {
        const double began = budget.seconds();
        const double worked = budget.work_done();
        unless_cut_short([&] { body(as(step)); });
        if (report.within_step) return;
        ledger().charge(step, budget.seconds() - began, budget.work_done() - worked);
    }

    /// The same, and then tells of the bracket.
    template <class Bracket>
    void record(std::string_view step, const Bracket& best,
                const std::function<void(const Turn&)>& body) const {
        record(step, body);
        as(step).reach(best.value);
        as(step).bound(best.upper_bound);
    }

    /// Calls body(index, turn) on each thread, with all that is left and a stream of its own. A
    /// thread may end by running out of budget.
    [[gnu::noinline]] void on_each_thread(
        const std::function<void(unsigned, const Turn&)>& body) const {
        const std::uint64_t seed = random.word();
        side_by_side(threads, budget, [&](unsigned index, Budget& lent) {
            Random stream(seed, Purpose::fork, index);
            unless_cut_short([&] { body(index, Turn{1, stream, lent, report}); });
        });
    }
};

}  // namespace pyrandis
