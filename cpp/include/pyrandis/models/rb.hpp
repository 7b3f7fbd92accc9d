// Model RB at its threshold (Xu and Li, "Exact phase transitions in random constraint satisfaction
// problems", 2000). A group of vertices is a variable with its values, and an edge between groups
// is a pair of values that a constraint forbids.
#pragma once

#include <cmath>
#include <map>

#include "pyrandis/core/build.hpp"
#include "pyrandis/models/planted.hpp"
#include "pyrandis/models/subset.hpp"

namespace pyrandis {

struct ModelRb {
    std::uint64_t groups;
    std::uint64_t size;
    double p;             ///< The fraction of the pairs of two groups that a constraint forbids.
    bool forced = false;  ///< No constraint forbids a pair of a hidden set, one from each group.
    /// As in the machine-learning data sets: numbers are rounded down, there is one constraint
    /// less, and constraints on the same ordered pair of groups share no edge.
    bool ml = false;

    [[nodiscard]] std::uint64_t allowed_pairs() const { return size * size - (forced ? 1 : 0); }

    [[nodiscard]] std::uint64_t edges_per_constraint() const {
        const double exact = p * static_cast<double>(size * size);
        return std::min(static_cast<std::uint64_t>(exact + (ml ? 1e-9 : 0.5)), allowed_pairs());
    }

    /// With so many, the expected number of sets with a vertex of each group is 1.
    [[nodiscard]] std::uint64_t constraints() const {
        if (groups < 2 || p == 1 || edges_per_constraint() == 0) return 0;
        const double exact = static_cast<double>(groups) *
                             portable::log(static_cast<double>(size)) / -portable::log1p(-p);
        return static_cast<std::uint64_t>(std::max(exact + (ml ? -1 : 0.5), 0.0));
    }

    /// With repeats.
    [[nodiscard]] std::uint64_t edges() const {
        return groups * size * (size - 1) / 2 + constraints() * edges_per_constraint();
    }

    /// Returns the number of vertices.
    std::uint64_t check() const {  // NOLINT(modernize-use-nodiscard)
        require(0 < p && p <= 1, "p must be above 0 and at most 1, not ", p);
        require(size > 0, "size must be at least 1, not 0");
        require(groups <= max_vertices / size, "groups times size must be at most ", max_vertices);
        require_within_limits(groups * size, groups * size * (size - 1) / 2);
        require_within_limits(groups * size, edges());
        return groups * size;
    }
};

/// Vertex v is in group v / size. `sigma` is the hidden set, if there is one.
inline Planted model_rb(const ModelRb& model, std::uint64_t seed, const Control& control) {
    const std::uint64_t n = model.check();
    const auto groups = static_cast<Vertex>(model.groups);
    const auto size = static_cast<Vertex>(model.size);
    Random random(seed, Purpose::edges);
    Vertices sigma(model.forced ? groups : 0);
    for (Vertex i = 0; i < sigma.size(); ++i) sigma[i] = i * size + random.below(size);

    Buffer<Edge> edges;
    edges.reserve(model.edges());
    for (Vertex v = 0; v < n; ++v) {
        control.throw_if_stopped();
        for (Vertex u = v - v % size; u < v; ++u) edges.push_back({u, v});
    }
    const auto forbid = [&](Vertex first, Vertex second, std::uint64_t count) {
        const Vertex hidden =
            model.forced ? sigma[first] % size * size + sigma[second] % size : no_vertex;
        const auto total = static_cast<Vertex>(model.allowed_pairs());
        const auto drawn = static_cast<Vertex>(std::min<std::uint64_t>(count, total));
        for (Vertex pair : detail::uniform_subset(total, drawn, random, control)) {
            pair += pair >= hidden ? 1 : 0;
            edges.push_back({first * size + pair / size, second * size + pair % size});
        }
    };
    std::map<std::pair<Vertex, Vertex>, std::uint64_t> pooled;
    for (std::uint64_t left = model.constraints(); left > 0; --left) {
        const Vertex first = random.below(groups);
        const Vertex second = (first + 1 + random.below(groups - 1)) % groups;
        if (model.ml)
            pooled[{first, second}] += model.edges_per_constraint();
        else
            forbid(first, second, model.edges_per_constraint());
    }
    for (const auto& [pair, count] : pooled) forbid(pair.first, pair.second, count);
    return {from_edges(n, std::move(edges), control), std::move(sigma)};
}

}  // namespace pyrandis
