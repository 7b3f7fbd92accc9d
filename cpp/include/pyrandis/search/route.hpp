// A set is a clique of the complement. Whichever was asked for, a sparse graph of conflicts is
// searched for sets, and a sparse graph of compatible pairs for cliques.
#pragma once

#include "pyrandis/search/exact/clique_proof.hpp"
#include "pyrandis/search/stages.hpp"

namespace pyrandis::detail {

inline double density(const Graph& graph) { return graph.mean_degree() / graph.n(); }

/// Whether the complement is sparse.
inline bool nearly_complete(const Graph& graph, const SolveOptions& options) {
    return density(graph) > 1 - options.parameters["sparse"];
}

/// Takes the candidate of the greatest key, until none is left.
template <class Weight, class Key>
Vertices greedy_clique(const Instance<Weight>& instance, Key key) {
    const Graph& graph = instance.graph;
    Vertices clique;
    Vertices candidates =
        vertices_where(graph.n(), [&](Vertex v) { return instance.weight(v) > 0; });
    for (Vertices common; !candidates.empty(); candidates.swap(common)) {
        clique.push_back(std::ranges::max(candidates, {}, key));
        common.clear();
        std::ranges::set_intersection(candidates, graph.neighbors(clique.back()),
                                      std::back_inserter(common));
    }
    return clique;
}

/// For positive weights.
template <class Weight>
class CliqueSearch {
  public:
    CliqueSearch(const Instance<Weight>& instance, Bracket<Weight>& best,
                 const SolveOptions& options, const Turn& turn)
        : instance_(instance), best_(best), options_(options), turn_(turn) {}

    void run() {
        turn_.record("degeneracy", best_, [&](const Turn&) {
            turn_.budget.unmetered([&](Budget& lent) { order(lent); });
        });
        if (!proof_) return;
        const Parameters& parameters = options_.parameters;
        if (inner_vertices(parameters["sparse"]).second)
            return search_complement(parameters["sparse"]);
        while (open() && prove(parameters["clique_trial"]) < turn_.budget.work_left()) continue;
        search_complement(affordable_density);
        prove(1);
    }

  private:
    [[nodiscard]] bool open() const { return !best_.settled() && !turn_.budget.exhausted(); }

    void order(Budget& budget) {
        degeneracy_ = std::make_unique<Degeneracy>(instance_.graph, budget);
        Vertices depths(instance_.graph.n());
        for (Vertex depth = instance_.graph.n(); const Vertex v : degeneracy_->order)
            depths[v] = depth--;
        best_.improve(instance_, greedy_clique(instance_, [&](Vertex v) { return depths[v]; }));
        proof_ = std::make_unique<CliqueProof<Weight>>(instance_, *degeneracy_, best_);
    }

    /// Returns an estimate of the work that the proof still needs.
    double prove(double share) {
        if (!open()) return 0;
        Budget& budget = turn_.budget;
        const double difficulty = proof_->difficulty();
        const double work = share * budget.work_left();
        Turn crew = turn_;
        crew.threads = options_.proof_threads();
        crew.lend(budget.share(share), [&](const Turn& trial) {
            trial.record("neighborhoods", best_, [&](const Turn& own) { proof_->run(own); });
        });
        return work * proof_->difficulty() / (difficulty - proof_->difficulty());
    }

    /// The longest start of the order that is this dense and ends in a vertex that may lead a
    /// better clique, and whether it has them all.
    [[nodiscard]] std::pair<Membership, bool> inner_vertices(double density) const {
        const Membership leaders = proof_->leaders();
        std::size_t length = 0;
        std::size_t needed = 0;
        double arcs = 0;
        for (std::size_t count = 0; const Vertex v : degeneracy_->order) {
            arcs += 2 * static_cast<double>(degeneracy_->later[v].size());
            ++count;
            if (leaders[v] != 0) needed = count;
            if (leaders[v] != 0 && arcs >= density * static_cast<double>(count * count))
                length = count;
        }
        return {membership(leaders.size(), std::span(degeneracy_->order).first(length)),
                length == needed};
    }

    void search_complement(double density) {
        // More finds better sets there, and none elsewhere.
        constexpr double share_if_partial = 0.5;
        if (!open()) return;
        const auto [inner, whole] = inner_vertices(density);
        Part<Weight> gaps(
            subgraph_where(
                instance_.graph, [&](Vertex v) { return inner[v] != 0; }, turn_.budget),
            instance_.weights);
        gaps.graph = complement(gaps.graph, turn_.budget);
        gaps.inherit_groups(instance_.groups_of);
        auto found = gaps.bracket_within(instance_.graph.n(), best_.vertices);
        found.bound(best_.upper_bound);
        found.floor = best_.floor;
        Report report = turn_.report.over(0, whole ? 1 : 0);
        report.least_bound =
            report.elsewhere + report.scaled(whole ? best_.bar() : best_.upper_bound);
        turn_.with(report).lend(
            turn_.budget.share(whole ? 1 : share_if_partial),
            [&](const Turn& own) { Stages(options_).search(gaps.instance(), found, own); });
        best_.improve(instance_, gaps.to_original(std::move(found.vertices)));
        proof_->bound_among(inner, found.upper_bound);
    }

    Instance<Weight> instance_;
    Bracket<Weight>& best_;
    const SolveOptions& options_;
    Turn turn_;
    std::unique_ptr<Degeneracy> degeneracy_;
    std::unique_ptr<CliqueProof<Weight>> proof_;
};

template <class Weight>
void search_cliques(const Instance<Weight>& instance, Bracket<Weight>& best,
                    const SolveOptions& options, const Turn& turn) {
    unless_cut_short([&] {
        if (nearly_complete(instance.graph, options)) {
            const Graph gaps = complement(instance.graph, turn.budget);
            return Stages(options).search(Instance<Weight>{gaps, instance.weights}, best, turn);
        }
        with_plainest_form(instance, best, turn,
                           [&](const auto& plain, auto& found, const Turn& own) {
                               CliqueSearch(plain, found, options, own).run();
                           });
    });
    if (best.optimal()) return;
    const auto promise = [&](Vertex v) {
        return static_cast<double>(instance.weight(v)) * instance.graph.degree(v);
    };
    turn.record("greedy", best,
                [&](const Turn&) { best.improve(instance, greedy_clique(instance, promise)); });
}

template <class Weight>
void search_sets(const Instance<Weight>& instance, Bracket<Weight>& best,
                 const SolveOptions& options, const Turn& turn) {
    if (!nearly_complete(instance.graph, options))
        return Stages(options).search(instance, best, turn);
    // Here the greedy rules take longer than most proofs, and so come last.
    constexpr double before_greedy = 0.97;
    Random greedy_random = turn.random;
    unless_cut_short([&] {
        const Graph compatible = complement(instance.graph, turn.budget);
        turn.lend(turn.budget.share(before_greedy), [&](const Turn& own) {
            search_cliques(Instance<Weight>{compatible, instance.weights, instance.groups_of}, best,
                           options, own);
        });
    });
    if (best.optimal()) return;
    turn.record("greedy", best, [&](const Turn&) {
        best.improve(instance, repair(instance, best.vertices));
        const auto greedily = [&](const auto& plain, auto& found, const Turn& own) {
            own.budget.unmetered(
                [&](Budget& lent) { improve_greedily(plain, found, greedy_random, lent); });
        };
        unless_cut_short([&] { with_plainest_form(instance, best, turn, greedily); });
    });
}

}  // namespace pyrandis::detail
