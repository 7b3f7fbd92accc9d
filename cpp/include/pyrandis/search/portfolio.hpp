// The policy: which step gets how much of the budget.
#pragma once

#include "pyrandis/search/exact/prover.hpp"
#include "pyrandis/search/heuristics/anneal.hpp"
#include "pyrandis/search/heuristics/local_search.hpp"
#include "pyrandis/search/heuristics/penalty_search.hpp"
#include "pyrandis/search/heuristics/subgraph_search.hpp"
#include "pyrandis/search/heuristics/weighted_anneal.hpp"

namespace pyrandis::detail {

/// Improves the bracket of a connected kernel.
template <class Weight>
class Portfolio {
  public:
    Portfolio(const Instance<Weight>& instance, Bracket<Weight>& best, unsigned threads,
              unsigned proof_threads, Random& random, Budget& budget)
        : instance_(instance),
          graph_(instance.graph),
          best_(best),
          threads_(threads),
          prover_(instance, proof_threads),
          random_(random),
          budget_(budget) {}

    /// Short trials of growing length, and then the rest to what did best.
    void balance() {
        const double longest_trial =
            left(graph_.n() <= provable_n ? small_trial_share : trial_share);
        Weight annealed = 1;
        Weight searched = 0;
        double proof_work = 0;
        for (double work = shortest_trial(); work <= longest_trial && open(); work *= growth) {
            const Weight before = best_.value;
            if (search_locally(work) > before) searched = best_.value;
            annealed = std::max(annealed, anneal(work));
            prove(work);
            proof_work += work;
        }
        if (few_candidates() || proof_work < optimism * prover_.part_done() * left(1))
            attempt_proof();
        // One long anneal beats several short ones, so it is cut short only on evidence.
        if (annealed <= searched || made_of_cliques()) {
            const bool improved = anneal(left(second_chance)) > std::max(annealed, searched);
            const bool suits_local_search = made_of_cliques() || (annealed < searched && !improved);
            search_structure(left(suits_local_search ? 1 : doubtful_structure));
        }
        anneal(left(1) - work_for_peeling());
        with_unit_weights(peeling_search, Budget::unlimited);
    }

    /// Proof, with a small share for finding the set that makes it short.
    void insist() {
        // A weighted proof is often over before the first anneal would be.
        if (!instance_.unit()) prove(shortest_anneal);
        for (double work = std::max(shortest_trial(), shortest_anneal); open(); work *= growth) {
            anneal(work);
            search_locally(work / 2);
            prove(proof_per_anneal * work);
        }
    }

    /// Returns the value that the anneal reached by itself.
    Weight anneal(double work) {
        return instance_.unit() ? with_unit_weights(pyrandis::anneal, work)
                                : improve(weighted_anneal<Weight>, work);
    }

  private:
    // Shares are parts of what is left. Trials pay on easy graphs and are lost on hard ones, whose
    // result depends on the length of the last anneal.
    static constexpr double growth = 3;
    static constexpr double trial_share = 1.0 / 100;
    static constexpr double small_trial_share = 1.0 / 16;
    static constexpr Vertex provable_n = 300;     ///< Up to here the trials often end in a proof.
    static constexpr double optimism = 4;         ///< Proofs speed up as they go.
    static constexpr double second_chance = 0.2;  ///< For an anneal that lost the trials.
    static constexpr double doubtful_structure =
        0.3;  ///< For local search, if the anneal recovers.
    static constexpr double shortest_anneal = 1e6;
    static constexpr double proof_per_anneal = 20;  ///< More delays the set that prunes best.

    [[nodiscard]] bool open() const { return !best_.optimal() && !budget_.exhausted(); }
    [[nodiscard]] double left(double share) const { return share * budget_.work_left(); }

    /// Below this, setting up takes a good part of a trial.
    [[nodiscard]] double shortest_trial() const {
        constexpr double passes = 50;
        return passes * static_cast<double>(graph_.n() + graph_.m());
    }

    /// Whether there are so few sets of the best size that a proof takes seconds or minutes.
    [[nodiscard]] bool few_candidates() const {
        constexpr double log_candidates = 80;
        const auto size = static_cast<double>(best_.vertices.size());
        return size * portable::log(graph_.n() / size) < log_candidates;
    }

    /// Whether a cover by cliques, well above two vertices each, comes close to the best size, as
    /// in meshes and encodings of other problems but not in random graphs.
    [[nodiscard]] bool made_of_cliques() const {
        constexpr double close = 1.25;
        constexpr double clique_size = 2.5;
        const auto bound = static_cast<double>(best_.upper_bound);
        return bound <= close * static_cast<double>(best_.value) &&
               clique_size * bound < static_cast<double>(instance_.total());
    }

    /// Most of the budget goes to the proof. A good set comes first, and a search for a hidden one
    /// once the proof has proved slow.
    void attempt_proof() {
        constexpr double for_a_good_set = 0.03;
        constexpr double for_a_quick_proof = 0.2;
        constexpr double for_a_hidden_set = 0.1;
        constexpr double for_a_slow_proof = 0.7;
        anneal(left(for_a_good_set));
        prove(left(for_a_quick_proof));
        if (few_candidates()) with_unit_weights(penalty_search, left(for_a_hidden_set));
        prove(left(for_a_slow_proof));
    }

    /// Peeling gains less the denser the graph, needs some rounds to repay its share, and has
    /// little left to find after many.
    [[nodiscard]] double work_for_peeling() const {
        constexpr double largest_share = 0.4;
        constexpr double share_times_degree = 3;
        constexpr double fewest_rounds = 15;
        constexpr double most_rounds = 1000;
        const auto round = static_cast<double>(30 * std::uint64_t{graph_.n()} + 16 * graph_.m());
        const double work =
            left(std::min(largest_share, share_times_degree / graph_.mean_degree()));
        if (!instance_.unit() || work < fewest_rounds * round) return 0;
        return std::min(work, most_rounds * round);
    }

    /// On a sparse graph the two searches take turns, since each frees the other from its traps.
    void search_structure(double work) {
        constexpr int turns = 3;
        constexpr double reducible_degree = 20;
        if (graph_.mean_degree() >= reducible_degree) return void(search_locally(work));
        for (int turn = 0; turn < turns; ++turn) {
            search_locally(work / (2 * turns));
            with_unit_weights(reducing_search, work / (2 * turns));
        }
    }

    Weight search_locally(double work) { return with_unit_weights(local_search, work); }

    /// Returns the value that the heuristic reached.
    template <class Heuristic>
    Weight improve(Heuristic heuristic, double work) {
        if (!open()) return 0;
        return best_.improve(instance_, budget_.lend(budget_.slice(work), [&](Budget& share) {
            return heuristic(instance_, best_, threads_, random_, share);
        }));
    }

    /// For a heuristic that has only a kernel for unit weights.
    template <class Heuristic>
    Weight with_unit_weights([[maybe_unused]] Heuristic heuristic, [[maybe_unused]] double work) {
        if constexpr (std::is_integral_v<Weight>) {
            if (instance_.unit()) return improve(heuristic, work);
        }
        return 0;
    }

    void prove(double work) {
        if (open())
            budget_.lend(budget_.slice(work), [&](Budget& share) { prover_.run(best_, share); });
    }

    Instance<Weight> instance_;
    const Graph& graph_;
    Bracket<Weight>& best_;
    unsigned threads_;
    Prover<Weight> prover_;
    Random& random_;
    Budget& budget_;
};

}  // namespace pyrandis::detail
