// Proving the maximum.
#pragma once

#include "pyrandis/search/exact/branch.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {

/// A branch and bound that skips the subtrees that its earlier turns finished.
template <class Weight>
class Prover : public Step<Weight> {
  public:
    explicit Prover(State<Weight>& state) : Step<Weight>("branch", state) {}

    /// The first subtrees are the largest, so a proof that has finished one is often in reach.
    [[nodiscard]] double claim() const override {
        constexpr double on_trust = 0.1;  // Of all the work. More finishes more, and wastes more.
        // Only on a random graph is the estimate good enough to give up by.
        if (fraction_done_ > 0 && state.looks_random() && work_to_finish() > state.work)
            return 0.05;
        if (fraction_done_ > 0 || bound_is_near()) return 6;
        const bool few_cliques = state.graph.n() <= max_bitset_capacity && state.made_of_cliques();
        const bool promising = few_cliques || state.few_candidates();
        return promising && least_work() < on_trust * state.work ? 3 : 0.05;
    }

    /// The subtree in hand is lost when a turn ends, so turns must not shrink.
    [[nodiscard]] double least_work() const override { return state.passes(40) + next_turn_; }

    [[nodiscard]] double work_to_finish() const override {
        if (fraction_done_ == 0) return Budget::unlimited;
        return work_done_ * (1 - fraction_done_) / fraction_done_ / state.parameters["optimism"];
    }

    void run(const Turn& turn) override;

    /// Starts again, with the dual bound at the nodes.
    void relax() {
        if (std::exchange(relaxing_, true)) return;
        floor_ = -1;
        fraction_done_ = 0;
    }

  private:
    /// A better set gives a smaller walk with other tickets. Past this fraction the old one is
    /// kept.
    static constexpr double worth_keeping = 0.2;

    using Step<Weight>::state;

    /// Whether the dual bound is so close to a weighted set that it will soon prune a proof.
    [[nodiscard]] bool bound_is_near() const {
        constexpr double vertices = 1.5;
        return !state.instance.unit() && state.dual.certified() &&
               state.vertices_short() < vertices;
    }

    bool relaxing_ = false;
    Weight floor_ = -1;
    double typical_weight_ = 1;
    std::uint64_t first_ticket_ = 0;
    double fraction_done_ = 0;  ///< A rough estimate, from 0 to 1.
    double work_done_ = 0;
    double next_turn_ = 0;
};

template <class Weight>
void Prover<Weight>::run(const Turn& turn) {
    using namespace detail;
    Bracket<Weight>& best = state.best;
    const unsigned threads = state.proof_threads;
    if (bound_is_near() && !state.few_candidates()) relax();  // Or the bit search is quicker.
    if (floor_ != best.bar() && fraction_done_ < worth_keeping) {
        floor_ = best.bar();
        typical_weight_ = typical_weight(state.instance, best.vertices);
        first_ticket_ = 0;
        work_done_ = fraction_done_ = 0;
    }
    const double work = turn.budget.work_left();
    work_done_ += work;
    Crew<Weight> crew{1 / (state.parameters["tickets"] * threads), first_ticket_, best.bar(),
                      turn.report, fraction_done_};
    std::vector<Walker<Weight>> walkers;
    std::vector<Goal<Weight>> goals(threads);
    while (walkers.size() < threads) walkers.push_back({crew});
    std::atomic<bool> finished = true;
    side_by_side(threads, turn.budget, [&](unsigned index, Budget& lent) {
        goals[index] = {floor_, &walkers[index], &crew};
        Workspace<Weight> workspace{lent, typical_weight_, relaxing_};
        Brancher(state.instance, goals[index], workspace).run();
        if (lent.exhausted()) finished = false;
    });
    for (Goal<Weight>& goal : goals) {
        if (goal.best) best.improve(state.instance, std::move(*goal.best));
    }
    if (finished) best.bound(best.bar());
    const auto& last = *std::ranges::min_element(walkers, {}, &Walker<Weight>::ticket);
    next_turn_ = last.ticket == first_ticket_ ? 2 * work : work;
    first_ticket_ = last.ticket;
    fraction_done_ = last.fraction_passed;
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
