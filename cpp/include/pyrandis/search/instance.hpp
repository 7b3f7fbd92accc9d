// What every step of the search works on: an instance, and a bracket around its optimum.
#pragma once

#include <cmath>
#include <ranges>

#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/search/report.hpp"

namespace pyrandis {

/// A graph of at most this many vertices is proved at once, with no heuristic first.
inline constexpr Vertex small_graph = 64;

/// A view of a graph and its weights. With no weights every vertex weighs 1.
template <class Weight = std::int64_t>
struct Instance {
    const Graph& graph;
    std::span<const Weight> weights{};
    /// For each vertex, the numbers of the groups that the user gave. Bounds try those first.
    const Rows* groups_of = nullptr;

    [[nodiscard]] bool unit() const { return weights.empty(); }
    [[nodiscard]] Weight weight(Vertex v) const { return unit() ? Weight{1} : weights[v]; }

    [[nodiscard]] Weight total(std::span<const Vertex> vertices) const {
        if (unit()) return std::ssize(vertices);
        Weight sum = 0;
        for (const Vertex v : vertices) sum += weights[v];
        return sum;
    }

    [[nodiscard]] Weight total() const {
        return unit() ? Weight{graph.n()}
                      : std::accumulate(weights.begin(), weights.end(), Weight{0});
    }

    /// The mean distance of a weight from the mean, as a fraction of that.
    [[nodiscard]] double spread() const {
        const double mean = static_cast<double>(total()) / graph.n();
        double sum = 0;
        for (const Weight weight : weights) sum += std::abs(static_cast<double>(weight) - mean);
        return sum / static_cast<double>(total());
    }
};

/// A solution, its weight, and a weight that no solution exceeds.
template <class Weight = std::int64_t>
struct Bracket {
    Vertices vertices;
    Weight value = 0;
    Weight upper_bound = 0;
    Weight floor = 0;  ///< Solutions that weigh no more than this do not matter.

    static Bracket of(const Instance<Weight>& instance, Vertices vertices) {
        const Weight value = instance.total(vertices);
        return {std::move(vertices), value, instance.total()};
    }

    [[nodiscard]] bool optimal() const { return value >= upper_bound; }

    /// What a solution must exceed to matter.
    [[nodiscard]] Weight bar() const { return std::max(value, floor); }

    /// Whether there is nothing left to search for.
    [[nodiscard]] bool settled() const { return bar() >= upper_bound; }

    /// Returns the weight of the other set.
    Weight improve(const Instance<Weight>& instance, Vertices other) {
        const Weight other_value = instance.total(other);
        if (other_value > value) *this = {std::move(other), other_value, upper_bound, floor};
        return other_value;
    }

    void bound(Weight limit) { upper_bound = std::min(upper_bound, limit); }
};

/// A subgraph that owns its weights.
template <class Weight>
struct Part : Subgraph {
    std::vector<Weight> weights;
    std::optional<Rows> groups_of;

    Part(Subgraph subgraph, std::span<const Weight> all) : Subgraph(std::move(subgraph)) {
        if (all.empty()) return;
        weights.reserve(original.size());
        for (const Vertex v : original) weights.push_back(all[v]);
    }

    /// A vertex that a reduction has added is in no group.
    void inherit_groups(const Rows* all) {
        if (all == nullptr) return;
        groups_of.emplace();
        for (const Vertex v : original) {
            if (v < all->size())
                groups_of->entries.insert(groups_of->entries.end(), (*all)[v].begin(),
                                          (*all)[v].end());
            groups_of->end_row();
        }
    }

    [[nodiscard]] Instance<Weight> instance() const {
        return {graph, weights, groups_of ? &*groups_of : nullptr};
    }

    /// That of the members of a set of the whole, which has n vertices, that lie in this part.
    [[nodiscard]] Bracket<Weight> bracket_within(Vertex n, const Vertices& set) const {
        return Bracket<Weight>::of(instance(), restrict(membership(n, set)));
    }
};

/// The best set of search(index, turn) on each thread. If some reach the call's target it is the
/// first to do so, since how far the others get depends on the load.
template <class Weight>
Vertices best_of(const Instance<Weight>& instance, const Turn& turn,
                 const std::function<Vertices(unsigned, const Turn&)>& search) {
    struct Result {
        Vertices vertices;
        std::pair<double, Weight> rank{-Budget::unlimited, 0};
    };
    std::vector<Result> results(turn.threads);
    turn.on_each_thread([&](unsigned index, const Turn& own) {
        Result& result = results[index];
        result.vertices = search(index, own);
        result.rank = {-own.budget.finished_at(), instance.total(result.vertices)};
    });
    return std::move(std::ranges::max_element(results, {}, &Result::rank)->vertices);
}

}  // namespace pyrandis
