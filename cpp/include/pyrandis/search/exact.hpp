// Proving the maximum.
#pragma once

#include "pyrandis/search/bracket.hpp"
#include "pyrandis/search/exact/branch.hpp"

namespace pyrandis {

/// A branch and bound that can be given its budget in instalments.
class Prover {
  public:
    Prover(const Graph& graph, unsigned threads) : graph_(graph), threads_(threads) {}

    /// Improves `best`, and closes its bracket if the search ends within the budget. Unless the
    /// set has grown since the last call, it skips the subtrees finished then.
    void run(Bracket& best, Budget& budget) {
        using namespace detail;
        const std::int64_t floor = std::ssize(best.vertices);
        if (std::exchange(floor_, floor) != floor) first_ticket_ = 0;
        Crew crew{1.0 / (256 * threads_), first_ticket_, floor};
        std::vector<Walker> walkers;
        std::vector<Goal> goals(threads_);
        while (walkers.size() < threads_) walkers.push_back({crew});
        std::atomic<bool> finished = true;
        side_by_side(threads_, budget, [&](unsigned index, Budget& share) {
            goals[index] = {floor, &walkers[index]};
            Workspace workspace{share};
            Brancher(graph_, goals[index], workspace).run();
            if (share.exhausted()) finished = false;
        });
        for (Goal& goal : goals) {
            if (goal.best) best.improve(std::move(*goal.best));
        }
        if (finished) best.upper_bound = best.vertices.size();
        const Walker& last = *std::ranges::min_element(walkers, {}, &Walker::ticket);
        first_ticket_ = last.ticket;
        part_done_ = last.part_passed;
    }

    /// A rough estimate, from 0 to 1.
    [[nodiscard]] double part_done() const { return part_done_; }

  private:
    const Graph& graph_;
    unsigned threads_;
    std::int64_t floor_ = -1;
    std::uint64_t first_ticket_ = 0;
    double part_done_ = 0;
};

/// As Prover::run, without the cost of being able to share or resume the search.
inline void prove_small(const Graph& graph, Bracket& best, Budget& budget) {
    detail::Goal goal{.floor = std::ssize(best.vertices)};
    detail::Workspace workspace{budget};
    detail::Brancher(graph, goal, workspace).run();
    if (goal.best) best.improve(std::move(*goal.best));
    if (!budget.exhausted()) best.upper_bound = best.vertices.size();
}

}  // namespace pyrandis
