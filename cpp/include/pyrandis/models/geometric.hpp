// Graphs of points, in which those within a radius are adjacent.
#pragma once

#include <cmath>
#include <numbers>

#include "pyrandis/models/close_pairs.hpp"
#include "pyrandis/models/subset.hpp"

namespace pyrandis {

struct Points {
    std::size_t dimension = 2;
    std::vector<double> coordinates{};  ///< Point after point.
};

struct Placed {
    Graph graph;
    Points points;
};

namespace detail {

/// The chance that two uniform points of the unit square are within r, for r up to 1.
inline double chance_within(double r) { return r * r * (std::numbers::pi - r * 8 / 3 + r * r / 2); }

}  // namespace detail

/// Points are adjacent if they are close, as ClosePairs has it.
inline Graph from_points(const Points& points, double radius, const Control& control) {
    ClosePairs pairs(points.coordinates, points.dimension, radius);
    pairs.search(control);
    return pairs.graph(control);
}

/// Returns the number of vertices.
inline std::uint64_t check_king(std::uint64_t side, double filling) {
    constexpr std::uint64_t max_side = 65535;  // So that a site takes 32 bits.
    require(side <= max_side, "side must be at most ", max_side, ", not ", side);
    require(0 <= filling && filling <= 1, "filling must be between 0 and 1, not ", filling);
    const double n = std::nearbyint(filling * static_cast<double>(side * side));
    require_within_limits(static_cast<std::uint64_t>(n),
                          static_cast<std::uint64_t>(4 * filling * n));
    return static_cast<std::uint64_t>(n);
}

/// A uniform fraction of the sites of a square lattice, adjacent if a king moves between them.
inline Placed king(std::uint64_t side, double filling, std::uint64_t seed, const Control& control) {
    constexpr double past_the_diagonal = 1.5;
    const auto n = static_cast<Vertex>(check_king(side, filling));
    Random random(seed, Purpose::edges);
    const auto width = static_cast<Vertex>(side);
    Points points;
    for (const Vertex site : detail::uniform_subset(width * width, n, random, control)) {
        for (const Vertex coordinate : {site % width, site / width})
            points.coordinates.push_back(coordinate);
    }
    return {from_points(points, past_the_diagonal, control), std::move(points)};
}

inline void check_unit_disk(std::uint64_t n, double d) {
    require_within_limits(n, 0);
    const double most = detail::chance_within(1) * (static_cast<double>(n) - 1);
    require(d > 0, "d must be positive, not ", d);
    require(d <= most || n < 2, "d must be at most 0.9749 (n - 1) = ", most, ", not ", d);
    if (n > 1) require_within_limits(n, static_cast<std::uint64_t>(static_cast<double>(n) * d / 2));
}

/// Uniform points of a square, adjacent within distance 1. Its side makes the expected degree d,
/// with the border taken into account.
inline Placed unit_disk(std::uint64_t n, double d, std::uint64_t seed, const Control& control) {
    check_unit_disk(n, d);
    double radius = 1;  // In sides.
    for (double step = 0.5; step > 0x1p-60; step /= 2) {
        if (detail::chance_within(radius - step) * (static_cast<double>(n) - 1) >= d)
            radius -= step;
    }
    Random random(seed, Purpose::edges);
    Points points{2, std::vector<double>(2 * n)};
    for (double& x : points.coordinates) x = random.uniform() / radius;
    return {from_points(points, 1, control), std::move(points)};
}

}  // namespace pyrandis
