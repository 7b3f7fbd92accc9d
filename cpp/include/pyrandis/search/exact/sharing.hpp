// Dividing one search tree among threads, and among calls.
//
// Every thread walks the top of the tree, in the same order and pruning by the same fixed weight,
// so all meet the same subtrees. A subtree is searched by the thread that holds its ticket.
#pragma once

#include <mutex>
#include <optional>

#include "pyrandis/search/instance.hpp"

namespace pyrandis::detail {

/// The guesses of `fraction_with_vertex` overrate the first subtrees, which does tickets no harm.
/// On a random graph, the fraction that is truly left is the guess to this power.
inline constexpr double overrating_power = 0.55;

/// What the threads have in common.
template <class Weight>
struct Crew {
    double grain;  ///< Subtrees estimated at this fraction of the whole, or less, get tickets.
    std::atomic<std::uint64_t> next_ticket;
    Weight best_value;
    Report report;
    double fraction_done;  ///< With what was done of the subtrees that a budget cut short.
    std::mutex mutex{};

    /// Returns the best value that any thread has offered.
    Weight offer(Weight value) {
        const std::scoped_lock lock(mutex);
        best_value = std::max(best_value, value);
        return best_value;
    }

    void advance(double fraction, const Budget& budget) {
        const std::scoped_lock lock(mutex);
        fraction_done = std::min(fraction_done + fraction, 1.0);
        report.advance(-std::expm1(overrating_power * std::log1p(-fraction_done)), budget);
    }
};

/// One thread's place in the walk.
template <class Weight>
struct Walker {
    Crew<Weight>& crew;
    std::uint64_t ticket = crew.next_ticket++;  ///< Its own first unfinished subtree.
    std::uint64_t passed = 0;
    double fraction_passed = 0;
};

/// What is asked of a search: a set heavier than `floor`, the heavier the better.
template <class Weight>
struct Goal {
    Weight floor = -1;
    Walker<Weight>* walker = nullptr;  ///< Null inside a subtree that is one thread's alone.
    Crew<Weight>* crew = nullptr;      ///< Null if a set found here is only a piece of a solution.
    Weight above = 0;                  ///< What the enclosing searches have gained.
    std::optional<Vertices> best{};
    Weight value = floor;  ///< Of `best`, if there is one.

    /// The goal of a search below a node at which this much is gained.
    [[nodiscard]] Goal below(Weight gained) const {
        return {floor - gained, walker, crew, above + gained};
    }

    /// For a weight above `value`.
    void record(Vertices vertices, Weight weight, Budget& budget) {
        best = std::move(vertices);
        value = weight;
        if (walker == nullptr) floor = std::max(floor, weight);
        if (crew != nullptr) crew->report.reach(crew->offer(weight + above), budget);
    }

    [[nodiscard]] bool is_grain(double fraction) const {
        return walker != nullptr && fraction <= crew->grain;
    }

    /// Calls search(a goal of its own) if the next subtree is this thread's.
    template <class Search>
    void claim(double fraction, Budget& budget, Search search) {
        if (walker->passed++ == walker->ticket) {
            Goal own{crew->offer(0) - above, nullptr, crew, above};
            search(own);
            if (own.best && own.value > value) record(std::move(*own.best), own.value, budget);
            if (budget.exhausted()) return;
            crew->advance(fraction, budget);
            walker->ticket = crew->next_ticket++;
        }
        walker->fraction_passed += fraction;
    }

    /// For a search that its budget ended after so much of the whole tree.
    void abandon(double fraction_done, const Budget& budget) const {
        if (crew != nullptr && walker == nullptr) crew->advance(fraction_done, budget);
    }
};

/// A guess at the fraction of a subtree that lies in the branch that takes a vertex, when a better
/// set needs about so many of the candidates. A wrong guess costs balance, not correctness.
inline double fraction_with_vertex(double needed, std::size_t candidates) {
    constexpr double discount = 0.7;  // The vertex branched on has a high degree.
    constexpr double least = 1e-3;
    return std::clamp(discount * needed / static_cast<double>(candidates), least, 0.5);
}

}  // namespace pyrandis::detail
