// Proving the maximum.
#pragma once

#include "pyrandis/search/exact/branch.hpp"

namespace pyrandis {

/// A branch and bound that can be given its budget in instalments.
template <class Weight>
class Prover {
  public:
    Prover(const Instance<Weight>& instance, unsigned threads)
        : instance_(instance), threads_(threads) {}

    /// Improves `best`, and closes its bracket if the search ends within the budget. It skips the
    /// subtrees that earlier calls finished.
    void run(Bracket<Weight>& best, Budget& budget);

    /// Starts again, with the dual bound at the nodes.
    void relax() {
        if (std::exchange(relaxing_, true)) return;
        floor_ = -1;
        part_done_ = 0;
    }

    /// A rough estimate, from 0 to 1.
    [[nodiscard]] double part_done() const { return part_done_; }

  private:
    /// More tickets balance the threads and lose less between calls, and lengthen the common walk.
    static constexpr double tickets_per_thread = 256;
    /// A better set gives a smaller walk with other tickets. Past this part the old one is kept.
    static constexpr double worth_keeping = 0.2;

    Instance<Weight> instance_;
    unsigned threads_;
    bool relaxing_ = false;
    Weight floor_ = -1;
    double typical_weight_ = 1;
    std::uint64_t first_ticket_ = 0;
    double part_done_ = 0;
};

template <class Weight>
void Prover<Weight>::run(Bracket<Weight>& best, Budget& budget) {
    using namespace detail;
    if (floor_ != best.value && part_done_ < worth_keeping) {
        floor_ = best.value;
        typical_weight_ = typical_weight(instance_, best.vertices);
        first_ticket_ = 0;
    }
    Crew<Weight> crew{1 / (tickets_per_thread * threads_), first_ticket_, best.value};
    std::vector<Walker<Weight>> walkers;
    std::vector<Goal<Weight>> goals(threads_);
    while (walkers.size() < threads_) walkers.push_back({crew});
    std::atomic<bool> finished = true;
    side_by_side(threads_, budget, [&](unsigned index, Budget& share) {
        goals[index] = {floor_, &walkers[index], &crew};
        Workspace<Weight> workspace{share, typical_weight_, relaxing_};
        Brancher(instance_, goals[index], workspace).run();
        if (share.exhausted()) finished = false;
    });
    for (Goal<Weight>& goal : goals) {
        if (goal.best) best.improve(instance_, std::move(*goal.best));
    }
    if (finished) best.upper_bound = best.value;
    const auto& last = *std::ranges::min_element(walkers, {}, &Walker<Weight>::ticket);
    first_ticket_ = last.ticket;
    part_done_ = last.part_passed;
}

/// As Prover::run, without the cost of being able to share or resume the search. Sets that weigh no
/// more than `floor` are of no interest.
template <class Weight>
void prove_alone(const Instance<Weight>& instance, Bracket<Weight>& best, Weight floor,
                 Budget& budget) {
    detail::Goal<Weight> goal{floor};
    detail::Workspace<Weight> workspace{budget, detail::typical_weight(instance, best.vertices)};
    detail::Brancher(instance, goal, workspace).run();
    if (goal.best) best.improve(instance, std::move(*goal.best));
    if (!budget.exhausted()) best.bound(goal.value);
}

}  // namespace pyrandis
