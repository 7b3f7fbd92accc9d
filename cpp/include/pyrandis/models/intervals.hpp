// Interval graphs. In order of their starts, each interval overlaps a run of the next ones.
#pragma once

#include "pyrandis/core/build.hpp"

namespace pyrandis {
namespace detail {

/// For distinct vertices. Among a few, counting the smaller ones takes no branch.
inline void copy_sorted(Vertices& vertices, Vertex* sorted) {
    constexpr std::size_t few = 48;
    if (vertices.size() > few) {
        std::ranges::sort(vertices);
        std::ranges::copy(vertices, sorted);
        return;
    }
    for (const Vertex v : vertices) {
        Vertex smaller = 0;
        for (const Vertex u : vertices) smaller += u < v ? 1 : 0;
        sorted[smaller] = v;
    }
}

}  // namespace detail

/// The interval at place i is the vertex order[i], and overlaps those from there to before the
/// place beyond[i]. No vertex has two places, and one that has none is isolated.
inline Graph from_runs(Vertex n, std::span<const Vertex> order, std::span<const Vertex> beyond,
                       const Control& control) {
    constexpr Vertex lookahead = 16;
    const auto places = static_cast<Vertex>(order.size());
    require(beyond.size() == places, "there must be a run for each interval");
    Rows rows;
    rows.offsets.assign(std::size_t{n} + 1, 0);
    Vertices ending(std::size_t{places} + 1);
    std::uint64_t m = 0;
    for (Vertex i = 0, earlier = 0; i < places; ++i, ++earlier) {
        if (order[i] >= n || beyond[i] <= i || beyond[i] > places)
            throw std::invalid_argument("there is no such run");
        earlier -= ending[i];
        ++ending[beyond[i]];
        rows.offsets[order[i] + 1] = earlier + (beyond[i] - i - 1);
        m += earlier;
    }
    require_within_limits(n, m);
    std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
    require(rows.offsets.back() == 2 * m, "a vertex has two places");
    rows.entries.resize(2 * m);

    Vertices open;  // The earlier places whose runs reach this one.
    Vertices row;
    for (Vertex i = 0; i < places; ++i) {
        control.throw_if_stopped();
        prefetch(&rows.offsets[order[std::min(i + 2 * lookahead, places - 1)]]);
        prefetch(rows.entries.data() + rows.offsets[order[std::min(i + lookahead, places - 1)]]);
        std::erase_if(open, [&](Vertex place) { return beyond[place] <= i; });
        row.assign(order.begin() + i + 1, order.begin() + beyond[i]);
        for (const Vertex place : open) row.push_back(order[place]);
        detail::copy_sorted(row, rows.entries.data() + rows.offsets[order[i]]);
        open.push_back(i);
    }
    return Graph(std::move(rows));
}

}  // namespace pyrandis
