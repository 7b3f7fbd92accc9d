// The policy: which step gets how much of the budget.
//
// Steps take turns in rounds. Short trials of growing length come first, and go on for as long as a
// proof seems able to finish. Then comes one long anneal, which beats several short ones. The rest
// is divided by what each step has lately gained.
#pragma once

#include <memory>

#include "pyrandis/search/bounds/dual.hpp"
#include "pyrandis/search/exact/priced_proof.hpp"
#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/exact/tree_search.hpp"
#include "pyrandis/search/heuristics/anneal.hpp"
#include "pyrandis/search/heuristics/beliefs.hpp"
#include "pyrandis/search/heuristics/kick_search.hpp"
#include "pyrandis/search/heuristics/local_search.hpp"
#include "pyrandis/search/heuristics/neighborhoods/regions.hpp"
#include "pyrandis/search/heuristics/neighborhoods/subgraphs.hpp"
#include "pyrandis/search/heuristics/partition_search.hpp"
#include "pyrandis/search/heuristics/penalty_search.hpp"

namespace pyrandis::detail {

/// Improves the bracket of a connected kernel.
template <class Weight>
class Schedule {
  public:
    Schedule(State<Weight>& state, const Turn& turn)
        : state_(state), parameters_(state.parameters), turn_(turn) {
        // In the order of each round. The anneal starts afresh, and so is judged last.
        enlist<PartitionSearch, Dual<Weight>, PricedProof<Weight>, TreeSearch<Weight>,
               Prover<Weight>, BeliefSearch, LocalSearch, KickSearch<Weight>, PenaltySearch<Weight>,
               PeelingSearch, ReducingSearch, RegionSearch<Weight>, Anneal<Weight>>();
    }

    /// If `exact`, the trials never end.
    void run(bool exact) {
        exact_ = exact;
        const bool guarded = state_.looks_random() && !state_.few_candidates() &&
                             left() < state_.passes(parameters_["ample"]);
        const double longest_trial = left() * parameters_[guarded ? "random_trials" : "trials"];
        for (double work = state_.passes(parameters_["first_trial"]); open();
             work *= parameters_["growth"]) {
            const double round = work * total_share(true);
            const bool last = round > longest_trial / 2;
            if (last) advance_first_turns();
            play_round(std::min(round, near_a_proof() ? left() : longest_trial), true);
            if (last && !near_a_proof()) break;
        }
        give("anneal", long_anneal_share() * left());
        for (double rounds = parameters_["rounds"]; open() && rounds > -1; --rounds)
            play_round(left() / std::max(rounds, 1.0), false);
    }

    /// Gives one step a turn, whatever its claim.
    void give(std::string_view step, double work) { give(entry_of(step), work); }

  private:
    struct Entry {
        std::unique_ptr<Step<Weight>> step;
        double factor;
        double credit = 1;
        double saved = 0;
        std::optional<double> rate{};  ///< At which its last turn gained value.

        [[nodiscard]] double claim() const { return factor * step->claim(); }
    };

    /// A step that knows only one type of weight is left out for the other.
    template <class... Steps>
    void enlist() {
        const auto add = [&]<class Kind>() {
            if constexpr (std::derived_from<Kind, Step<Weight>>)
                entries_.push_back({std::make_unique<Kind>(state_), 1});
        };
        (add.template operator()<Steps>(), ...);
        for (Entry& entry : entries_) entry.factor = parameters_[entry.step->name];
    }

    Entry& entry_of(std::string_view name) {
        const auto found =
            std::ranges::find(entries_, name, [](const Entry& x) { return x.step->name; });
        require(found != entries_.end(), "there is no step ", name);
        return *found;
    }

    [[nodiscard]] bool open() const { return !state_.best.settled() && !turn_.budget.exhausted(); }
    [[nodiscard]] double left() const { return turn_.budget.work_left(); }

    [[nodiscard]] bool can_finish(const Entry& entry) const {
        return entry.claim() > 0 && entry.step->work_to_finish() < left();
    }

    [[nodiscard]] bool near_a_proof() const {
        return exact_ ||
               std::ranges::any_of(entries_, [&](const Entry& x) { return can_finish(x); });
    }

    /// In a trial, every step that applies gets at least the usual share.
    [[nodiscard]] double share_of(const Entry& entry, bool trial) const {
        const double claim = entry.claim();
        if (claim == 0) return 0;
        if (exact_ && entry.step->name == "branch") return parameters_["exact"];
        if (can_finish(entry)) return parameters_["finishing"];
        if (entry.step->least_work() > left()) return 0;
        return (trial ? std::max(claim, 1.0) : claim) * (parameters_["idle_credit"] + entry.credit);
    }

    [[nodiscard]] double total_share(bool trial) const {
        double total = std::numeric_limits<double>::min();
        for (const Entry& entry : entries_) total += share_of(entry, trial);
        return total;
    }

    void play_round(double work, bool trial) {
        const double total = total_share(trial);
        std::vector<Entry*> played;
        for (Entry& entry : entries_) {
            const double share = share_of(entry, trial);
            entry.saved += work * share / total;
            if (share == 0 || entry.saved < std::min(entry.step->least_work(), left())) continue;
            give(entry, std::exchange(entry.saved, 0));
            played.push_back(&entry);
        }
        double best_rate = 0;
        for (const Entry* entry : played) best_rate = std::max(best_rate, entry->rate.value_or(0));
        const double memory = parameters_["memory"];
        for (Entry* entry : played) {
            const double merit = best_rate > 0 ? entry->rate.value_or(0) / best_rate : 0;
            entry->credit = memory * entry->credit + (1 - memory) * merit;
        }
    }

    /// Whether its claim would pay for two turns.
    [[nodiscard]] bool affordable(const Entry& entry) const {
        const double claim = entry.claim();
        return claim > 0 && 2 * entry.step->least_work() < left() * claim / (1 + claim);
    }

    /// So that no step's first turn comes after the long anneal, which it might have spared.
    void advance_first_turns() {
        for (Entry& entry : entries_) {
            if (!entry.rate && entry.step->name != "anneal" && affordable(entry))
                entry.saved = std::max(entry.saved, entry.step->least_work());
        }
    }

    /// On a random graph it gets all that the others do not claim.
    [[nodiscard]] double long_anneal_share() {
        const Entry& anneal = entry_of("anneal");
        double others = 0;
        for (const Entry& entry : entries_) {
            if (&entry != &anneal && affordable(entry)) others += entry.claim();
        }
        const double best_rate =
            std::ranges::max_element(entries_, {}, &Entry::rate)->rate.value_or(0);
        const bool leads = !anneal.rate || (*anneal.rate > 0 && *anneal.rate == best_rate);
        const double share = parameters_[leads ? "leading_anneal" : "trailing_anneal"];
        return state_.looks_random() ? std::max(share, 1 / (1 + others)) : share;
    }

    void give(Entry& entry, double work) {
        if (!open() || entry.factor == 0) return;
        Bracket<Weight>& best = state_.best;
        const Weight before = best.value;
        turn_.lend(turn_.budget.slice(work), [&](const Turn& turn) {
            turn.record(entry.step->name, best, [&](const Turn& own) { entry.step->run(own); });
        });
        entry.rate = static_cast<double>(best.value - before) / work;
    }

    State<Weight>& state_;
    const Parameters& parameters_;
    Turn turn_;
    std::vector<Entry> entries_;
    bool exact_ = false;
};

}  // namespace pyrandis::detail
