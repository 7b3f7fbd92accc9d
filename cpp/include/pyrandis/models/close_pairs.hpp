// The pairs of points that lie within a radius of each other.
#pragma once

#include <cmath>

#include "pyrandis/models/overlaps.hpp"

namespace pyrandis {

/// The radius is widened by a billionth, so that arithmetic does not decide the edges of a lattice
/// whose spacing is the radius. Rounded coordinates may have lengthened a distance by `rounding`.
/// The pairs that far beyond the radius count too if they are many more than chance would put
/// there, as in such a lattice.
class ClosePairs {
  public:
    /// More saves lattices that were rounded more coarsely, and joins more that are truly apart.
    static constexpr double most_widening = 1e-3;

    /// The coordinates, point after point, must outlive this.
    ClosePairs(std::span<const double> coordinates, std::size_t dimension, double radius,
               double rounding = 0)
        : reach_(std::max(radius * (1 + 1e-9), std::numeric_limits<double>::denorm_min())),
          widening_(std::min(rounding / reach_, most_widening)),
          cubes_{dimension, coordinates, reach_ * (1 + widening_)} {
        require(dimension > 0, "points must have at least one coordinate");
        require(radius >= 0, "radius must be at least 0, not ", radius);
        require(std::ranges::all_of(coordinates, [](double x) { return std::isfinite(x); }),
                "points must have finite coordinates");
        require_within_limits(cubes_.size(), 0);
    }

    [[nodiscard]] std::size_t size() const { return cubes_.size(); }

    /// About how many distances `search` would work out.
    [[nodiscard]] double comparisons(const Control& control) const {
        return detail::Overlaps(cubes_, control).comparisons();
    }

    /// Finds them all.
    void search(const Control& control) {
        detail::Overlaps(cubes_, control)
            .for_each_pair([&](Vertex u, Vertex v) { return closeness(u, v); },
                           [&](Vertex u, Vertex v, Closeness found) { keep({u, v}, found); });
    }

    /// For a caller who finds the candidates another way, and may be `sure` that one is close.
    void offer(Edge pair, bool sure) {
        require(std::max(pair.u, pair.v) < cubes_.size(), "there is no such point");
        keep(pair, sure ? Closeness::within : closeness(pair.u, pair.v));
    }

    /// It takes the pairs.
    Graph graph(const Control& control) {
        // More spares more scattered points, and misses lattices with few edges at the radius.
        constexpr double beyond_chance = 10;
        const double by_chance = widening_ * static_cast<double>(cubes_.dimension * edges_.size());
        if (static_cast<double>(doubtful_.size()) > beyond_chance * by_chance) {
            for (const Edge pair : doubtful_) keep(pair, Closeness::within);
        }
        return from_edges(cubes_.size(), std::move(edges_), control);
    }

  private:
    enum class Closeness : std::uint8_t { apart, doubtful, within };

    /// A cube from each point. Those of close points overlap.
    struct Cubes {
        std::size_t dimension;
        std::span<const double> coordinates;
        double side;

        [[nodiscard]] std::size_t size() const { return coordinates.size() / dimension; }
        [[nodiscard]] double start(Vertex v, std::size_t axis) const {
            return coordinates[v * dimension + axis];
        }
        /// Just beyond the side, however the sum is rounded.
        [[nodiscard]] double end(Vertex v, std::size_t axis) const {
            const double edge = start(v, axis) + side;
            return edge + (std::abs(edge) * 0x1p-51 + std::numeric_limits<double>::min());
        }
    };

    [[nodiscard]] Closeness closeness(Vertex u, Vertex v) const {
        // Giving up sooner would be a branch that cannot be predicted.
        constexpr std::size_t axes_at_once = 4;
        const double widened = (1 + widening_) * (1 + widening_);
        double square = 0;
        for (std::size_t axis = 0; axis < cubes_.dimension; ++axis) {
            const double gap = (cubes_.start(u, axis) - cubes_.start(v, axis)) / reach_;
            square += gap * gap;
            if (axis % axes_at_once == axes_at_once - 1 && square > widened) break;
        }
        if (square > widened) return Closeness::apart;
        return square > 1 ? Closeness::doubtful : Closeness::within;
    }

    void keep(Edge pair, Closeness closeness) {
        if (closeness == Closeness::apart) return;
        add_edge(closeness == Closeness::within ? edges_ : doubtful_, cubes_.size(), pair);
    }

    double reach_;
    double widening_;  ///< As a fraction of the reach.
    Cubes cubes_;
    Buffer<Edge> edges_;
    Buffer<Edge> doubtful_;
};

}  // namespace pyrandis
