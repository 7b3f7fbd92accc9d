// Finding the pairs that overlap among many boxes, in any dimension.
//
// Space is cut in two for as long as that spares enough comparisons. A box that lies across a cut
// goes to both sides, and a pair belongs to the cell that holds the first corner of its overlap.
#pragma once

#include <limits>

#include "pyrandis/core/build.hpp"

namespace pyrandis {
namespace detail {

/// `Boxes` has size(), dimension, start(v, axis) and end(v, axis), which is greater and left out.
template <class Boxes>
class Overlaps {
  public:
    Overlaps(const Boxes& boxes, const Control& control) : boxes_(boxes), control_(control) {}

    /// Calls found(u, v, grade) once for each pair to which grade(u, v) gives anything but 0. That
    /// must be 0 for boxes that do not overlap.
    template <class Grade, class Found>
    void for_each_pair(Grade grade, Found found) const {
        for (std::vector<Cell> cells{whole_space()}; !cells.empty();) {
            const Cell cell = std::move(cells.back());
            cells.pop_back();
            if (auto halves = split(cell)) {
                std::ranges::move(*halves, std::back_inserter(cells));
                continue;
            }
            for (std::size_t i = 0; i < cell.boxes.size(); ++i) {
                control_.throw_if_stopped();
                const Vertex v = cell.boxes[i];
                for (const Vertex u : std::span(cell.boxes).first(i)) {
                    const auto graded = grade(u, v);
                    if (graded != decltype(graded){} && owns(cell, u, v)) found(u, v, graded);
                }
            }
        }
    }

    /// An estimate of how many pairs would be graded, from the cuts on the way to one crowded cell.
    [[nodiscard]] double comparisons() const {
        double cells = 1;
        Cell cell = whole_space();
        while (auto halves = split(cell)) {
            const auto [fewer, more] =
                std::ranges::minmax({(*halves)[0].pairs(), (*halves)[1].pairs()});
            cells *= (fewer + more) / more;
            cell = std::move(*std::ranges::max_element(*halves, {}, &Cell::pairs));
        }
        return cells * cell.pairs();
    }

  private:
    /// What a cut costs for each box, in comparisons. More leaves larger cells.
    static constexpr double cost_per_box = 5;
    /// A cut is judged by so many boxes. More cuts more evenly, and slows the small cells.
    static constexpr std::size_t most_judges = 63;

    struct Cell {
        Vertices boxes;
        std::vector<double> corner;
        std::size_t next_axis = 0;

        [[nodiscard]] double pairs() const { return pairs_among(boxes.size()); }
    };

    struct Cut {
        std::size_t axis = 0;
        double place = 0;
        double pairs_left = 1;  ///< As a fraction of those before.
    };

    static double pairs_among(std::size_t count) { return static_cast<double>(count * count) / 2; }

    [[nodiscard]] Cell whole_space() const {
        Cell cell{Vertices(boxes_.size()),
                  std::vector(boxes_.dimension, -std::numeric_limits<double>::infinity())};
        std::iota(cell.boxes.begin(), cell.boxes.end(), 0);
        return cell;
    }

    [[nodiscard]] bool owns(const Cell& cell, Vertex u, Vertex v) const {
        for (std::size_t axis = 0; axis < boxes_.dimension; ++axis) {
            if (std::max(boxes_.start(u, axis), boxes_.start(v, axis)) < cell.corner[axis])
                return false;
        }
        return true;
    }

    [[nodiscard]] Cut judged(std::span<const Vertex> judges, std::size_t axis, double place) const {
        std::size_t before = 0;
        std::size_t after = 0;
        for (const Vertex v : judges) {
            before += boxes_.start(v, axis) < place ? 1 : 0;
            after += boxes_.end(v, axis) > place ? 1 : 0;
        }
        const double left = pairs_among(before) + pairs_among(after);
        return {axis, place, left / pairs_among(judges.size())};
    }

    /// At the start or the end of a middle box: the first good one as the axes take turns, or else
    /// the best.
    [[nodiscard]] Cut choose_cut(const Cell& cell) const {
        constexpr double good = 0.7;
        const std::size_t size = cell.boxes.size();
        std::array<Vertex, most_judges> storage{};
        const std::span judges(storage.data(), std::min(size / 4, most_judges));
        for (std::size_t i = 0; i < judges.size(); ++i)
            judges[i] = cell.boxes[i * size / judges.size()];
        const auto middle = judges.begin() + std::ssize(judges) / 2;
        Cut best;
        for (std::size_t turn = 0; turn < boxes_.dimension && best.pairs_left > good; ++turn) {
            const std::size_t axis = (cell.next_axis + turn) % boxes_.dimension;
            std::ranges::nth_element(judges, middle, {},
                                     [&](Vertex v) { return boxes_.start(v, axis); });
            best = std::ranges::min({best, judged(judges, axis, boxes_.start(*middle, axis)),
                                     judged(judges, axis, boxes_.end(*middle, axis))},
                                    {}, &Cut::pairs_left);
        }
        return best;
    }

    [[nodiscard]] std::optional<std::array<Cell, 2>> split(const Cell& cell) const {
        control_.throw_if_stopped();
        const std::size_t size = cell.boxes.size();
        const double cost = cost_per_box * static_cast<double>(size + boxes_.dimension);
        if (cell.pairs() / 2 < cost) return std::nullopt;
        const Cut cut = choose_cut(cell);
        const auto half = [&](auto keeps) {
            Cell part{Vertices(size + 1), cell.corner, cut.axis + 1};
            std::size_t count = 0;
            for (const Vertex v : cell.boxes) {
                part.boxes[count] = v;
                count += keeps(v) ? 1 : 0;
            }
            part.boxes.resize(count);
            return part;
        };
        Cell before = half([&](Vertex v) { return boxes_.start(v, cut.axis) < cut.place; });
        Cell after = half([&](Vertex v) { return boxes_.end(v, cut.axis) > cut.place; });
        if (cell.pairs() - before.pairs() - after.pairs() < cost) return std::nullopt;
        after.corner[cut.axis] = std::max(cell.corner[cut.axis], cut.place);
        return std::array{std::move(before), std::move(after)};
    }

    const Boxes& boxes_;
    const Control& control_;
};

}  // namespace detail

/// Each holds its start and not its end on every axis.
struct Boxes {
    std::size_t dimension = 1;
    std::span<const double> starts;  ///< Box after box.
    std::span<const double> ends;

    [[nodiscard]] std::size_t size() const { return starts.size() / dimension; }
    [[nodiscard]] double start(Vertex v, std::size_t axis) const {
        return starts[v * dimension + axis];
    }
    [[nodiscard]] double end(Vertex v, std::size_t axis) const {
        return ends[v * dimension + axis];
    }
};

/// Boxes are adjacent if they have a point in common.
inline Graph from_boxes(const Boxes& boxes, const Control& control) {
    require(boxes.dimension > 0 && boxes.starts.size() == boxes.ends.size(),
            "each box must have a start and an end on at least one axis");
    require_within_limits(boxes.size(), 0);
    const auto overlap = [&](Vertex u, Vertex v) {
        bool on_all = true;
        for (std::size_t axis = 0; axis < boxes.dimension; ++axis) {
            const double start = std::max(boxes.start(u, axis), boxes.start(v, axis));
            on_all &= start < std::min(boxes.end(u, axis), boxes.end(v, axis));
        }
        return on_all;
    };
    Buffer<Edge> edges;
    detail::Overlaps(boxes, control).for_each_pair(overlap, [&](Vertex u, Vertex v, bool) {
        add_edge(edges, boxes.size(), {u, v});
    });
    return from_edges(boxes.size(), std::move(edges), control);
}

}  // namespace pyrandis
