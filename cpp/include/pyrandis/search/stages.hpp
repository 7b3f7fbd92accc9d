// From an instance to the schedule: the plainest form, greedy sets, reductions and components.
#pragma once

#include "pyrandis/search/components.hpp"
#include "pyrandis/search/options.hpp"
#include "pyrandis/search/schedule.hpp"

namespace pyrandis::detail {

/// Calls stage(instance, bracket, turn) for the vertices that weigh anything, and without weights
/// if those are equal.
template <class Weight, class Stage>
void with_plainest_form(const Instance<Weight>& instance, Bracket<Weight>& best, const Turn& turn,
                        Stage stage) {
    const auto weights = instance.weights;
    if (std::ranges::find(weights, 0) != weights.end()) {
        Subgraph positive;
        turn.budget.unmetered([&](Budget& lent) {
            positive =
                subgraph_where(instance.graph, [&](Vertex v) { return weights[v] > 0; }, lent);
        });
        Part<Weight> part(std::move(positive), weights);
        part.inherit_groups(instance.groups_of);
        auto found = part.bracket_within(instance.graph.n(), best.vertices);
        found.floor = best.floor;
        with_plainest_form(part.instance(), found, turn, stage);
        best.improve(instance, part.to_original(std::move(found.vertices)));
        return best.bound(found.upper_bound);
    }
    if (std::ranges::adjacent_find(weights, std::not_equal_to{}) != weights.end())
        return stage(instance, best, turn);

    const Instance<> unit{instance.graph, {}, instance.groups_of};
    const Weight weight = instance.weight(0);
    Bracket<> found = Bracket<>::of(unit, best.vertices);
    if constexpr (std::is_integral_v<Weight>) {
        found.bound(best.upper_bound / weight);
        found.floor = best.floor / weight;
    }
    stage(unit, found, turn.with(turn.report.counting(weight)));
    best.improve(instance, std::move(found.vertices));
    best.bound(weight * found.upper_bound);
}

class Stages {
  public:
    explicit Stages(const SolveOptions& options, bool random = false)
        : options_(options), random_(random) {}

    /// Improves the bracket of any instance.
    template <class Weight>
    void search(const Instance<Weight>& instance, Bracket<Weight>& best, const Turn& turn) const
        try {
        with_plainest_form(instance, best, turn,
                           [&](const auto& plain, auto& found, const Turn& own) {
                               search_plain(plain, found, own);
                           });
    } catch (const CutShort&) {
        best.improve(instance, repair(instance, best.vertices));
    }

  private:
    /// The greedy sets come first and are never given up, so whatever a later stage does with its
    /// share, the result is no worse than they.
    template <class Weight>
    void search_plain(const Instance<Weight>& instance, Bracket<Weight>& best,
                      const Turn& turn) const {
        // On a large random graph an anneal of so many passes is better than minimum-degree greedy,
        // and the reductions cost as much as a longer one and gain less.
        constexpr double passes_to_beat_greedy = 60;
        constexpr double passes_to_repay_a_kernel = 250;
        constexpr double closing_passes = 5;  // To repair, lift and check the answer.
        const Graph& graph = instance.graph;
        Budget& budget = turn.budget;
        const double passes = budget.work_left() / static_cast<double>(graph.n() + graph.m());
        const bool anneal_first = instance.unit() && graph.n() > large_graph &&
                                  (budget.timed() || passes > passes_to_beat_greedy) &&
                                  is_featureless(graph);
        turn.record("greedy", best, [&](const Turn& own) {
            const double began = budget.seconds();
            best.improve(instance, repair(graph, best.vertices));
            own.reach(best.value);
            budget.reserve(closing_passes * (budget.seconds() - began));
            if (!anneal_first)
                budget.unmetered(
                    [&](Budget& lent) { improve_greedily(instance, best, own.random, lent); });
            // The groups may bound the whole better than its kernel.
            if (instance.groups_of) best.bound(quick_bound(instance, budget));
        });
        if (best.settled() || prove_if_small(instance, best, turn)) return;

        std::optional<Kernel<Weight>> kernel;
        if (options_.parameters["reduce"] > 0 &&
            (!anneal_first || passes > passes_to_repay_a_kernel))
            kernel = reduce("reduce", instance, 1, turn);
        if (!kernel || kernel->largest() > max_bit_search_depth)
            try_without_weights(instance, best, turn);
        if (kernel) {
            const bool random = !has_hubs(graph) && !Shape(graph).short_cycles;
            if constexpr (std::is_integral_v<Weight>) {
                if (instance.unit() && !random) try_unreduced(instance, *kernel, best, turn);
            }
            if (!best.settled())
                Stages(options_, random).search_parts(instance, *kernel, best, turn);
            return;
        }
        turn.record("cover", best, [&](const Turn&) { best.bound(quick_bound(instance, budget)); });
        search_component(instance, best, turn);
    }

    /// Where the weights spread little, a larger set is nearly always heavier, and the rules and
    /// heuristics without weights are much the stronger. Regions then mend its choices.
    template <class Weight>
    void try_without_weights(const Instance<Weight>& instance, Bracket<Weight>& best,
                             const Turn& turn) const {
        constexpr double mending_share = 0.2;
        const Parameters& parameters = options_.parameters;
        const double evenness =
            instance.unit() ? 0 : 1 - instance.spread() / parameters["even_weights"];
        if (evenness <= 0) return;
        const Instance<> unit{instance.graph, {}, instance.groups_of};
        auto found = Bracket<>::of(unit, best.vertices);
        Report report = turn.report.counting(std::ranges::min(instance.weights));
        report.bound_elsewhere.reset();
        Budget& budget = turn.budget;
        const double began = budget.work_done();
        const double left =
            std::isinf(budget.work_left()) ? options_.work(instance.graph) : budget.work_left();
        turn.with(report).lend(budget.slice(parameters["unweighted_share"] * evenness * left),
                               [&](const Turn& own) { search_plain(unit, found, own); });
        std::vector<Weight> weights(instance.weights.begin(), instance.weights.end());
        const auto lighter = weights.begin() + found.upper_bound;
        std::ranges::nth_element(weights, lighter, std::greater{});
        best.bound(std::accumulate(weights.begin(), lighter, Weight{0}));
        best.improve(instance, std::move(found.vertices));
        State<Weight> state{instance, best, parameters, 1};
        Schedule(state, turn)
            .give("regions",
                  mending_share * std::min(budget.work_done() - began, budget.work_left()));
    }

    /// Folding merges the cliques of a formula's graph. So if the rules have changed it and yet
    /// left much, the search among its cliques gets a try on the graph as it came. There it either
    /// climbs steadily to the bound or sticks, so it starts again if it sticks just below.
    void try_unreduced(const Instance<>& instance, const Kernel<std::int64_t>& kernel,
                       Bracket<>& best, const Turn& turn) const {
        constexpr double much = 0.25;
        constexpr int most_starts = 16;
        const double n = instance.graph.n();
        if (turn.report.within_step || kernel.largest() < much * n || kernel.largest() == n) return;
        const Parameters& parameters = options_.parameters;
        turn.lend(turn.budget.share(parameters["unreduced_share"]), [&](const Turn& own) {
            for (int i = 0; i < most_starts && !own.budget.exhausted(); ++i) {
                Bracket<> found =
                    i == 0 ? best : min_degree_greedy(instance.graph, own.random, own.budget);
                State<> state{instance, found, parameters, 1};
                Schedule schedule(state, own);
                for (std::int64_t before = -1; found.value > before;) {
                    before = found.value;
                    schedule.give("partition", state.passes(parameters["patience"]));
                }
                best.bound(found.upper_bound);
                const bool just_below = state.vertices_short() < State<>::few_vertices;
                best.improve(instance, std::move(found.vertices));
                if (best.settled() || !just_below) return;
            }
        });
    }

    /// Most small graphs are proved in less time than any other stage takes to set up.
    template <class Weight>
    bool prove_if_small(const Instance<Weight>& instance, Bracket<Weight>& best,
                        const Turn& turn) const {
        if (instance.graph.n() > max_bit_search_depth) return false;
        turn.lend(turn.budget.slice(options_.parameters["small_proof"]), [&](const Turn& trial) {
            trial.record("branch", best, [&](const Turn& own) {
                prove_alone(instance, best, best.bar(), own.budget);
            });
        });
        return best.settled();
    }

    template <class Weight>
    static std::optional<Kernel<Weight>> reduce(std::string_view name,
                                                const Instance<Weight>& instance, double share,
                                                const Turn& turn) {
        std::optional<Kernel<Weight>> kernel;
        turn.lend(turn.budget.share(share), [&](const Turn& own) {
            own.record(name, [&](const Turn&) { kernel = kernelize(instance, own); });
        });
        if (kernel && !turn.report.within_step)
            turn.ledger().note(kernel->summary(name, turn.budget.seconds()));
        return kernel;
    }

    template <class Weight>
    void search_parts(const Instance<Weight>& instance, const Kernel<Weight>& kernel,
                      Bracket<Weight>& best, const Turn& turn) const {
        search_kernel(instance, kernel, best, turn,
                      [&](const auto& part, auto& bracket, const Turn& share) {
                          with_plainest_form(part, bracket, share,
                                             [&](const auto& plain, auto& found, const Turn& own) {
                                                 if (plain.graph.n() <= small_graph)
                                                     prove_if_small(plain, found, own);
                                                 search_component(plain, found, own);
                                             });
                      });
    }

    template <class Weight>
    void search_component(const Instance<Weight>& instance, Bracket<Weight>& best,
                          const Turn& turn) const {
        if (best.settled() || turn.budget.exhausted()) return;
        State<Weight> state{
            instance, best, options_.parameters, options_.proof_threads(), turn.budget.work_left(),
            random_};
        if (!turn.report.within_step)
            state.search_part = [&](const auto& part, auto& found, const Turn& own) {
                search(part, found, own);
            };
        if (options_.method == Method::anneal)
            return Schedule(state, turn).give("anneal", Budget::unlimited);
        if constexpr (std::is_integral_v<Weight>) {
            if (instance.unit() && state.short_cycles) try_structions(instance, best, turn);
        }
        Schedule(state, turn).run(options_.method == Method::exact);
    }

    /// Structions put weights on a graph, and so cost it the heuristics for unit weights. Their
    /// kernel is searched only if it is much smaller, and only for part of the budget.
    void try_structions(const Instance<>& instance, Bracket<>& best, const Turn& turn) const {
        constexpr double share_to_reduce = 0.3;
        constexpr double much_smaller = 0.5;
        const double share_to_search = options_.parameters["struction_share"];
        const auto low = [&](Vertex v) { return instance.graph.degree(v) <= max_struction_degree; };
        if (share_to_search == 0 || vertices_where(instance.graph.n(), low).empty()) return;
        const std::vector<std::int64_t> ones(instance.graph.n(), 1);
        const Instance<> weighted{instance.graph, ones, instance.groups_of};
        const auto kernel = reduce("structions", weighted, share_to_reduce, turn);
        if (!kernel || kernel->largest() > much_smaller * instance.graph.n()) return;
        turn.lend(turn.budget.share(share_to_search),
                  [&](const Turn& own) { search_parts(weighted, *kernel, best, own); });
    }

    const SolveOptions& options_;
    bool random_;  ///< Whether the graph looked random before it was reduced.
};

}  // namespace pyrandis::detail
