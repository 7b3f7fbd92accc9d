// What every step of the search works on: an instance, and a bracket around its optimum.
#pragma once

#include <ranges>

#include "pyrandis/core/random.hpp"
#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/core/threads.hpp"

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
};

/// A subgraph that owns its share of the weights.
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
};

/// A solution, its weight, and a weight that no solution exceeds.
template <class Weight = std::int64_t>
struct Bracket {
    Vertices vertices;
    Weight value = 0;
    Weight upper_bound = 0;

    static Bracket of(const Instance<Weight>& instance, Vertices vertices) {
        const Weight value = instance.total(vertices);
        return {std::move(vertices), value, instance.total()};
    }

    [[nodiscard]] bool optimal() const { return value >= upper_bound; }

    /// Returns the weight of the other set.
    Weight improve(const Instance<Weight>& instance, Vertices other) {
        const Weight other_value = instance.total(other);
        if (other_value > value) *this = {std::move(other), other_value, upper_bound};
        return other_value;
    }

    void bound(Weight limit) { upper_bound = std::min(upper_bound, limit); }
};

/// The best set among `count` calls search(random stream, budget) side by side. If some reach the
/// call's target it is the first to do so, since how far the others get depends on the load.
template <class Weight, class Search>
Vertices best_of(const Instance<Weight>& instance, unsigned count, Random& random, Budget& budget,
                 Search search) {
    struct Result {
        Vertices vertices;
        std::pair<double, Weight> rank;
    };
    const std::uint64_t seed = random.word();
    std::vector<Result> results(count);
    side_by_side(count, budget, [&](unsigned index, Budget& share) {
        Random stream(seed, Purpose::fork, index);
        Result& result = results[index];
        try {
            result.vertices = search(stream, share);
        } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): it had no time to begin.
        }
        result.rank = {-share.target_reached_at(), instance.total(result.vertices)};
    });
    return std::move(std::ranges::max_element(results, {}, &Result::rank)->vertices);
}

}  // namespace pyrandis
