// Dividing one search tree among threads, and among calls.
//
// Every thread walks the top of the tree, in the same order and pruning by the same fixed size, so
// all meet the same subtrees. A subtree is searched by the thread that holds its ticket.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// What the threads have in common.
struct Crew {
    double grain;  ///< Subtrees estimated at this part of the whole, or less, get tickets.
    std::atomic<std::uint64_t> next_ticket;
    std::atomic<std::int64_t> best_size;
};

/// One thread's place in the walk.
struct Walker {
    Crew& crew;
    std::uint64_t ticket = crew.next_ticket++;  ///< Its own first unfinished subtree.
    std::uint64_t passed = 0;
    double part_passed = 0;
};

/// What is asked of a search: a set of more than `floor` vertices, the larger the better.
struct Goal {
    std::int64_t floor = -1;
    Walker* walker = nullptr;  ///< Null inside a subtree that is one thread's alone.
    std::int64_t above = 0;    ///< The vertices that the enclosing searches have chosen.
    std::optional<Vertices> best{};

    /// The goal of a search below a node at which `chosen` vertices are chosen.
    [[nodiscard]] Goal below(std::int64_t chosen) const {
        return {floor - chosen, walker, above + chosen};
    }

    [[nodiscard]] bool improved_by(std::int64_t size) const {
        return size > (best ? std::ssize(*best) : floor);
    }

    void record(Vertices vertices) {
        if (walker == nullptr) floor = std::ssize(vertices);
        best = std::move(vertices);
    }

    [[nodiscard]] bool is_grain(double part) const {
        return walker != nullptr && part <= walker->crew.grain;
    }

    /// Calls search(goal) if the next subtree is this thread's, and returns the set that it found.
    template <class Search>
    std::optional<Vertices> claim(double part, Budget& budget, Search search) const {
        std::atomic<std::int64_t>& best_size = walker->crew.best_size;
        Goal own{.floor = best_size - above};
        if (walker->passed++ == walker->ticket) {
            search(own);
            for (auto known = best_size.load(); known < own.floor + above;) {
                if (best_size.compare_exchange_weak(known, own.floor + above))
                    budget.report(own.floor + above);
            }
            if (budget.exhausted()) return std::move(own.best);
            walker->ticket = walker->crew.next_ticket++;
        }
        walker->part_passed += part;
        if (budget.work_left() == Budget::unlimited)
            budget.control().progress = walker->part_passed;
        return std::move(own.best);
    }
};

/// A guess at the part of a subtree that lies in the branch that takes a vertex.
inline double part_with_vertex(std::int64_t needed, std::size_t candidates) {
    return std::clamp(0.7 * static_cast<double>(needed) / static_cast<double>(candidates), 1e-3,
                      0.5);
}

}  // namespace pyrandis::detail
