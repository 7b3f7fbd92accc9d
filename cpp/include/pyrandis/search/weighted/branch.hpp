// Branch and reduce with weights.
//
// The bound is a cover by weighted cliques, in which the cliques of each vertex weigh at least as
// much as it does. An independent set then weighs no more than all the cliques together.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/core/build.hpp"
#include "pyrandis/search/reduce/subgraph.hpp"
#include "pyrandis/search/weighted/rules.hpp"

namespace pyrandis {

/// From the least degree up, each vertex with weight uncovered starts a greedy clique.
inline Weight weighted_cover_bound(const Residual& graph, Weights uncovered, Budget& budget) {
    Vertices order;
    graph.list_vertices(order);
    const Rows by_degree = detail::group(64, [&](auto put) {
        for (const Vertex v : order) put(std::min(graph.degree(v), 63U), v);
    });
    Marks marks(graph.original_n());
    Weight bound;
    for (const Vertex v : by_degree.entries) {
        const Weight amount = std::exchange(uncovered[v], {});
        if (amount <= Weight{}) continue;
        bound += amount;
        if (!budget.spend(2 * graph.take_work())) continue;
        graph.list_neighbors(v, order);
        std::erase_if(order, [&](Vertex u) { return uncovered[u] <= Weight{}; });
        while (!order.empty()) {
            const Vertex u = std::ranges::max(order, {}, [&](Vertex w) { return uncovered[w]; });
            uncovered[u] -= amount;
            if (graph.degree(u) > 16 * graph.degree(v))
                break;  // A hub is not read for a few others.
            marks.assign(graph.row(u));
            std::erase_if(order, [&](Vertex w) { return !marks.contains(w); });
        }
    }
    return bound;
}

namespace detail {

/// What is asked of a search: a set heavier than `floor`, which rises to the best found.
struct WeightedGoal {
    Weight floor = Weight::of(-1);
    std::optional<Vertices> best{};
};

template <class Set>
class WeightedBitSearch {
  public:
    WeightedBitSearch(const Graph& graph, const Weights& weights, WeightedGoal& goal,
                      Budget& budget)
        : goal_(goal), budget_(budget) {
        const auto matrix = BitGraph<Set>::of(graph);
        graph_ = matrix.template reordered<Set>(matrix.all());
        uncovered_ = weights_ = select(weights, graph_.names);
    }

    void run() { search(graph_.all(), {}); }

  private:
    /// The candidates that a cover of weight at most `limit` leaves out.
    Set branching_set(Set rest, Weight limit) {
        rest.for_each([&](unsigned v) { uncovered_[v] = weights_[v]; });
        Set branching{};
        while (rest.any()) {
            const unsigned first = rest.first();
            if (uncovered_[first] > limit) {
                branching.insert(first);
                rest.erase(first);
                continue;
            }
            Set clique{};
            Weight amount = uncovered_[first];
            for (Set open = rest; open.any(); open &= graph_.adjacency[open.first()]) {
                clique.insert(open.first());
                amount = std::min(amount, uncovered_[open.first()]);
            }
            limit -= amount;
            clique.for_each([&](unsigned v) {
                uncovered_[v] -= amount;
                if (uncovered_[v] == Weight{}) rest.erase(v);
                budget_.spend(10 + Set::capacity / 64);
            });
        }
        return branching;
    }

    void search(Set candidates, Weight weight) {
        if (weight > goal_.floor) goal_ = {weight, chosen_};
        budget_.spend(20);
        for (Set branching = branching_set(candidates, goal_.floor - weight);
             branching.any() && !budget_.exhausted();) {
            const unsigned v = branching.last();
            branching.erase(v);
            candidates.erase(v);
            chosen_.push_back(graph_.names[v]);
            search(candidates - graph_.adjacency[v], weight + weights_[v]);
            chosen_.pop_back();
        }
    }

    BitGraph<Set> graph_;
    Weights weights_;
    Weights uncovered_;
    Vertices chosen_;
    WeightedGoal& goal_;
    Budget& budget_;
};

/// The search is complete if the budget is not exhausted afterwards. It recurses only into
/// components of at most half the size.
class WeightedBrancher {
  public:
    WeightedBrancher(const Graph& graph, Weights weights, WeightedGoal& goal, Budget& budget)
        : state_(graph, std::move(weights)),
          graph_(state_.graph),
          splitter_(graph_),
          goal_(goal),
          budget_(budget) {}

    void run() try {
        std::vector<std::pair<WeightedResidual::Checkpoint, Vertex>> pending;
        while (!budget_.exhausted()) {
            if (const Vertex v = visit(); v != no_vertex) {
                pending.emplace_back(state_.checkpoint(), v);
                state_.take(v);
            } else if (pending.empty()) {
                return;
            } else {
                state_.restore(pending.back().first);
                graph_.remove(pending.back().second);
                pending.pop_back();
            }
        }
    } catch (const Interrupted&) {
        return;
    }

  private:
    /// Deals with the current node, or returns the vertex to branch on.
    Vertex visit() {
        state_.reduce(budget_);
        if (state_.gained + weighted_cover_bound(graph_, state_.weights, budget_) <= goal_.floor)
            return no_vertex;
        std::vector<Vertices> components = splitter_.components(budget_);
        for (std::size_t i = 0; i + 1 < components.size(); ++i) {
            const Subgraph part = splitter_.extract(std::move(components[i]), budget_);
            WeightedGoal own;
            WeightedBrancher(part.graph, select(state_.weights, part.original), own, budget_).run();
            budget_.spend_or_throw(0);
            for (const Vertex v : part.to_original(own.best.value_or(Vertices{}))) state_.take(v);
        }
        // Dense enough, a graph has no large independent set, and the bit search recurses little.
        const std::uint64_t n = graph_.n();
        if (n > 40 && (n > 512 || 30 * graph_.m() < n * n)) {
            return std::ranges::max(components.back(), {}, [&](Vertex v) {
                return std::pair(graph_.degree(v), state_.weights[v]);
            });
        }
        const Subgraph rest = splitter_.extract_all(budget_);
        WeightedGoal below{goal_.floor - state_.gained};
        with_bitset(n, [&]<class Set>(Set) {
            WeightedBitSearch<Set>(rest.graph, select(state_.weights, rest.original), below,
                                   budget_)
                .run();
        });
        if (below.best) {
            goal_ = {below.floor + state_.gained,
                     graph_.lifting.lift(graph_.original_n(), rest.to_original(*below.best))};
        }
        return no_vertex;
    }

    WeightedResidual state_;
    Residual& graph_;
    Splitter splitter_;
    WeightedGoal& goal_;
    Budget& budget_;
};

}  // namespace detail
}  // namespace pyrandis
