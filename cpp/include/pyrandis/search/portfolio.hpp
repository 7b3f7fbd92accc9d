// The policy: how a budget is divided among annealing, local search and proof.
#pragma once

#include "pyrandis/search/anneal.hpp"
#include "pyrandis/search/exact.hpp"
#include "pyrandis/search/local_search.hpp"
#include "pyrandis/search/penalty_search.hpp"
#include "pyrandis/search/subgraph_search.hpp"

namespace pyrandis::detail {

/// Improves the bracket of a connected kernel.
class Portfolio {
  public:
    Portfolio(const Graph& graph, Bracket& best, unsigned threads, unsigned proof_threads,
              Random& random, Budget& budget)
        : graph_(graph),
          best_(best),
          threads_(threads),
          prover_(graph, proof_threads),
          random_(random),
          budget_(budget) {}

    /// Short trials of all three, of growing length, and then the rest to what did best.
    void balance() {
        const double longest_trial = budget_.work_left() / (graph_.n() <= 300 ? 16 : 100);
        std::size_t annealed = 1;
        std::size_t searched = 0;
        double proof_work = 0;
        for (double work = shortest_trial(); work <= longest_trial && open(); work *= 3) {
            const std::size_t before = best_.vertices.size();
            if (search_locally(work) > before) searched = best_.vertices.size();
            annealed = std::max(annealed, anneal(work));
            prove(work);
            proof_work += work;
        }
        if (few_candidates() || proof_work < 4 * prover_.part_done() * budget_.work_left()) {
            anneal(0.03 * budget_.work_left());
            prove(0.2 * budget_.work_left());
            if (few_candidates()) improve(penalty_search, 0.1 * budget_.work_left());
            prove(0.7 * budget_.work_left());
        }
        // One long anneal beats several short ones, so it is cut short only on evidence.
        if (annealed <= searched || made_of_cliques()) {
            const bool improved = anneal(0.2 * budget_.work_left()) > std::max(annealed, searched);
            const bool suits_local_search = made_of_cliques() || (annealed < searched && !improved);
            search_structure((suits_local_search ? 1 : 0.3) * budget_.work_left());
        }
        anneal(budget_.work_left() - work_for_peeling());
        improve(peeling_search, Budget::unlimited);
    }

    /// Proof, with a small share for finding the set that makes it short.
    void insist() {
        for (double work = std::max(shortest_trial(), 1e6); open(); work *= 3) {
            anneal(work);
            search_locally(work / 2);
            prove(20 * work);
        }
    }

  private:
    [[nodiscard]] bool open() const { return !best_.optimal() && !budget_.exhausted(); }

    /// Whether there are so few sets of the best size that a proof takes seconds or minutes.
    [[nodiscard]] bool few_candidates() const {
        const auto size = static_cast<double>(best_.vertices.size());
        return size * portable::log(graph_.n() / size) < 80;
    }

    /// Whether a cover by cliques, well above two vertices each, comes close to the best size, as
    /// in meshes and encodings of other problems but not in random graphs.
    [[nodiscard]] bool made_of_cliques() const {
        return 4 * best_.upper_bound <= 5 * best_.vertices.size() &&
               5 * best_.upper_bound < 2 * graph_.n();
    }

    /// Below this, setting up takes a good part of a trial.
    [[nodiscard]] double shortest_trial() const {
        return 50 * static_cast<double>(graph_.n() + graph_.m());
    }

    /// Peeling gains less the denser the graph, needs some rounds to repay its share, and has
    /// little left to find after a thousand.
    [[nodiscard]] double work_for_peeling() const {
        const auto round = static_cast<double>(30 * std::uint64_t{graph_.n()} + 16 * graph_.m());
        const double share = std::min(0.4, 3 / graph_.mean_degree()) * budget_.work_left();
        return share < 15 * round ? 0 : std::min(share, 1000 * round);
    }

    /// On a sparse graph the two searches take turns, since each frees the other from its traps.
    void search_structure(double work) {
        const int turns = graph_.mean_degree() < 20 ? 3 : 0;
        for (int turn = 0; turn < turns; ++turn) {
            search_locally(work / (2 * turns));
            improve(reducing_search, work / (2 * turns));
        }
        if (turns == 0) search_locally(work);
    }

    /// Returns the size that the heuristic reached.
    template <class Heuristic>
    std::size_t improve(Heuristic heuristic, double work) {
        if (!open()) return 0;
        Vertices found = budget_.lend(budget_.slice(work), [&](Budget& share) {
            return heuristic(graph_, best_, threads_, random_, share);
        });
        const std::size_t size = found.size();
        best_.improve(std::move(found));
        return size;
    }

    std::size_t anneal(double work) { return improve(pyrandis::anneal, work); }
    std::size_t search_locally(double work) { return improve(local_search, work); }

    void prove(double work) {
        if (open())
            budget_.lend(budget_.slice(work), [&](Budget& share) { prover_.run(best_, share); });
    }

    const Graph& graph_;
    Bracket& best_;
    unsigned threads_;
    Prover prover_;
    Random& random_;
    Budget& budget_;
};

}  // namespace pyrandis::detail
