// Graphs of points, in which those within a radius are adjacent.
#pragma once

#include <cmath>
#include <numbers>

#include "pyrandis/core/build.hpp"
#include "pyrandis/models/subset.hpp"

namespace pyrandis {

struct Points {
    std::size_t dimension = 2;
    std::vector<double> coordinates{};  ///< Point after point.

    [[nodiscard]] std::size_t size() const { return coordinates.size() / dimension; }
    [[nodiscard]] double at(Vertex v, std::size_t axis) const {
        return coordinates[v * dimension + axis];
    }
};

struct Placed {
    Graph graph;
    Points points;
};

namespace detail {

/// Sorts points into cells, so that those within the radius are in the same or in adjacent ones.
/// Cells begin at points and not on a grid, so outliers and empty space cost nothing.
class Cells {
  public:
    Cells(const Points& points, double radius, const Control& control)
        : cells_(points.size()), order_(points.size()) {
        std::iota(order_.begin(), order_.end(), 0);
        std::vector<std::pair<double, Vertex>> line(points.size());
        Vertices strips(points.size());
        std::array<Vertex, axes> counts{};
        for (std::size_t axis = 0; axis < points.dimension; ++axis) {
            control.throw_if_stopped();
            for (const Vertex v : order_) line[v] = {points.at(v, axis), v};
            std::ranges::sort(line);
            Vertex count = 0;
            for (double start = 0; const auto& [x, v] : line) {
                if (count == 0 || x - start > radius)
                    std::tie(start, count) = std::pair(x, count + 1);
                strips[v] = count;
            }
            // Of more than three axes, it keeps those that divide the points most.
            const auto place = std::ranges::min_element(counts) - counts.begin();
            if (count <= counts[place]) continue;
            counts[place] = count;
            for (const Vertex v : order_) cells_[v][place] = strips[v];
        }
        std::ranges::sort(order_, {}, [&](Vertex v) { return cells_[v]; });
        std::ranges::sort(cells_);
    }

    /// For up to three axes: points in the same eighth of a cell are adjacent.
    [[nodiscard]] std::uint64_t least_edges() const {
        constexpr std::uint64_t eighths = 8;
        std::uint64_t edges = 0;
        for (std::uint64_t i = 0, before = 0; i < cells_.size(); ++i) {
            before = i > 0 && cells_[i] == cells_[i - 1] ? before + 1 : 0;
            edges += before / eighths;
        }
        return edges;
    }

    /// Calls visit(u, v) once for each two points in the same or in adjacent cells.
    template <class Visit>
    void for_each_pair(const Control& control, Visit visit) const {
        // The later half of the columns of three cells around a cell. Each has a cursor, which
        // only advances.
        constexpr std::array<std::array<int, 2>, 5> columns{
            {{0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}};
        std::array<std::size_t, columns.size()> cursors{};
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            control.throw_if_stopped();
            const auto [x, y, z] = cells_[i];
            for (std::size_t c = 0; c < columns.size(); ++c) {
                const Cell first{x + columns[c][0], y + columns[c][1], z - 1};
                const Cell last{first[0], first[1], z + 1};
                std::size_t& cursor = cursors[c];
                while (cursor < cells_.size() && (cursor <= i || cells_[cursor] < first)) ++cursor;
                for (std::size_t j = cursor; j < cells_.size() && cells_[j] <= last; ++j)
                    visit(order_[i], order_[j]);
            }
        }
    }

  private:
    static constexpr std::size_t axes = 3;
    using Cell = std::array<std::int64_t, axes>;

    std::vector<Cell> cells_;  ///< Of the points in `order_`.
    Vertices order_;
};

/// The chance that two uniform points of the unit square are within r, for r up to 1.
inline double chance_within(double r) { return r * r * (std::numbers::pi - r * 8 / 3 + r * r / 2); }

}  // namespace detail

/// Points are adjacent if their distance is at most the radius. It is widened by a billionth, so
/// that arithmetic does not decide the edges of a lattice whose spacing is the radius. Rounded
/// coordinates may have lengthened a distance by `rounding`. The pairs that far beyond the radius
/// are adjacent too if they are many more than chance would put there, as in such a lattice.
inline Graph from_points(const Points& points, double radius, const Control& control,
                         double rounding = 0) {
    // More saves lattices that were rounded more coarsely, and joins more that are truly apart.
    constexpr double most_widening = 1e-3;
    // More spares more scattered points, and misses lattices with few edges at the radius.
    constexpr double beyond_chance = 10;
    require(points.dimension > 0, "points must have at least one coordinate");
    require(radius >= 0, "radius must be at least 0, not ", radius);
    require(std::ranges::all_of(points.coordinates, [](double x) { return std::isfinite(x); }),
            "points must have finite coordinates");
    const std::uint64_t n = points.size();
    require_within_limits(n, 0);
    const double reach = std::max(radius * (1 + 1e-9), std::numeric_limits<double>::denorm_min());
    const double widening = std::min(rounding / reach, most_widening);
    const double widened_square = (1 + widening) * (1 + widening);
    const detail::Cells cells(points, reach * (1 + widening), control);
    if (points.dimension <= 3) require_within_limits(n, cells.least_edges());
    Buffer<Edge> edges;
    Buffer<Edge> doubtful;
    cells.for_each_pair(control, [&](Vertex u, Vertex v) {
        double square = 0;
        for (std::size_t axis = 0; axis < points.dimension && square <= widened_square; ++axis) {
            const double gap = (points.at(u, axis) - points.at(v, axis)) / reach;
            square += gap * gap;
        }
        if (square <= widened_square) add_edge(square <= 1 ? edges : doubtful, n, {u, v});
    });
    const double by_chance = widening * static_cast<double>(points.dimension * edges.size());
    if (static_cast<double>(doubtful.size()) > beyond_chance * by_chance) {
        for (const Edge edge : doubtful) add_edge(edges, n, edge);
    }
    return from_edges(n, std::move(edges), control);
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

/// A uniform part of the sites of a square lattice, adjacent if a king moves between them.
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
