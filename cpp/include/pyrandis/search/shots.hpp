// Judging and mending the answers of another solver.
#pragma once

#include <cmath>

#include "pyrandis/search/heuristics/greedy.hpp"

namespace pyrandis {

/// The edges inside a set, which is given as a 0 or 1 for each vertex.
inline std::uint64_t conflicts(const Graph& graph, std::span<const std::uint8_t> mask) {
    std::uint64_t arcs = 0;
    for (const Vertex v : vertices_where(graph.n(), [&](Vertex u) { return mask[u] != 0; })) {
        for (const Vertex u : graph.neighbors(v)) arcs += mask[u];
    }
    return arcs / 2;
}

/// The maximal independent set that takes vertices by falling score, and equal ones in the given
/// order. Scores may be infinite, but not NaN.
inline Vertices repair(const Graph& graph, std::span<const double> scores,
                       std::span<const Vertex> order) {
    // Bins of equal width leave little to sort, and for bits nothing.
    double lowest = Budget::unlimited;
    double highest = -Budget::unlimited;
    for (const double score : scores) {
        if (!std::isfinite(score)) continue;
        lowest = std::min(lowest, score);
        highest = std::max(highest, score);
    }
    const double last = graph.n();
    const double bins_per_unit = last / (highest - lowest);
    const auto bin = [&](Vertex v) {
        const double place = (highest - scores[v]) * bins_per_unit;
        return std::isnormal(bins_per_unit) ? static_cast<Vertex>(std::clamp(place, 0.0, last)) : 0;
    };
    Rows bins = detail::group(graph.n() + 1, [&](auto put) {
        for (const Vertex v : order) put(bin(v), v);
    });
    const auto higher = [&](Vertex u, Vertex v) { return scores[u] > scores[v]; };
    constexpr std::ptrdiff_t few = 16;  // Up to here insertion beats allocating for a merge.
    for (Vertex i = 0; i < bins.size(); ++i) {
        Vertex* const first = bins.entries.data() + bins.offsets[i];
        Vertex* const end = bins.entries.data() + bins.offsets[i + 1];
        Vertex* next = std::is_sorted_until(first, end, higher);
        if (end - next > few) {
            std::stable_sort(first, end, higher);
            continue;
        }
        for (; next != end; ++next)
            std::rotate(std::upper_bound(first, next, *next, higher), next, next + 1);
    }
    return repair(graph, std::span<const Vertex>(bins.entries));
}

}  // namespace pyrandis
