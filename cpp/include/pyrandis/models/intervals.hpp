// Interval graphs. In order of their starts, each interval overlaps a run of the next ones.
#pragma once

#include "pyrandis/core/build.hpp"

namespace pyrandis {

/// The interval at place i is the vertex order[i], and overlaps those from there to before the
/// place beyond[i]. No vertex has two places, and one that has none is isolated.
class Intervals {
  public:
    Intervals(Vertex n, std::span<const Vertex> order, std::span<const Vertex> beyond,
              const Control& control)
        : order_(order), beyond_(beyond), place_of_(n, no_vertex), ends_a_run_(order.size()) {
        require(beyond.size() == order.size(), "there must be a run for each interval");
        for (Vertex i = 0; i < places(); ++i) {
            const bool is_new = order[i] < n && place_of_[order[i]] == no_vertex;
            if (!is_new || beyond[i] <= i || beyond[i] > places())
                throw std::invalid_argument("there is no such run");
            place_of_[order[i]] = i;
            ends_a_run_[beyond[i] - 1] = 1;
            m_ += beyond[i] - i - 1;
        }
        require_within_limits(n, m_);
        list_earlier(control);
    }

    /// Each vertex in turn enters its neighbours' rows, which so come out sorted.
    [[nodiscard]] Graph graph(const Control& control) const {
        Rows rows;
        rows.offsets.assign(std::size_t{n()} + 1, 0);
        for (Vertex i = 0; i < places(); ++i) rows.offsets[order_[i] + 1] = degree(i);
        std::partial_sum(rows.offsets.begin(), rows.offsets.end(), rows.offsets.begin());
        rows.entries.resize(2 * m_);
        Buffer<std::uint32_t> cursors(places());
        for (Vertex i = 0; i < places(); ++i) cursors[i] = rows.offsets[order_[i]];
        for (Vertex v = 0; v < n(); ++v) {
            control.throw_if_stopped();
            const Vertex i = place_of_[v];
            if (i == no_vertex) continue;
            const Vertex ahead = place_or_any(v + 2 * lookahead);
            prefetch(&cursors[ahead]);
            prefetch(&beyond_[ahead]);
            prefetch(&earlier_.offsets[ahead]);
            prefetch(earlier_[place_or_any(v + lookahead)].data());
            for (const Vertex place : earlier_[i]) rows.entries[cursors[place]++] = v;
            for (Vertex place = i + 1; place < beyond_[i]; ++place)
                rows.entries[cursors[place]++] = v;
        }
        return Graph(std::move(rows));
    }

    /// Calls visit(vertex, clique) for the members of each maximal clique. The intervals that cover
    /// a start are a clique, which is maximal if one of them covers no later start.
    template <class Visit>
    void for_each_membership(Visit visit) const {
        Vertex clique = 0;
        for (Vertex i = 0; i < places(); ++i) {
            if (ends_a_run_[i] == 0) continue;
            for (const Vertex place : earlier_[i]) visit(order_[place], clique);
            visit(order_[i], clique++);
        }
    }

  private:
    static constexpr Vertex lookahead = 8;

    [[nodiscard]] Vertex n() const { return static_cast<Vertex>(place_of_.size()); }
    [[nodiscard]] Vertex places() const { return static_cast<Vertex>(order_.size()); }

    [[nodiscard]] Vertex degree(Vertex i) const {
        return static_cast<Vertex>(earlier_[i].size()) + (beyond_[i] - i - 1);
    }

    /// For prefetching: the place of v if there is one, and otherwise any.
    [[nodiscard]] Vertex place_or_any(Vertex v) const {
        return std::min(place_of_[std::min(v, n() - 1)], places() - 1);
    }

    /// Each row has those of the row before, and that row's own place, whose runs reach further.
    void list_earlier(const Control& control) {
        earlier_.offsets.assign(std::size_t{places()} + 1, 0);
        // An entry is written before it is judged, which saves a branch and needs a spare one.
        earlier_.entries.resize(m_ + 1);
        std::uint32_t end = 0;
        for (Vertex i = 1; i < places(); ++i) {
            control.throw_if_stopped();
            const auto keep_if_open = [&](Vertex place) {
                earlier_.entries[end] = place;
                end += beyond_[place] > i ? 1 : 0;
            };
            for (const Vertex place : earlier_[i - 1]) keep_if_open(place);
            keep_if_open(i - 1);
            earlier_.offsets[i + 1] = end;
        }
    }

    std::span<const Vertex> order_;
    std::span<const Vertex> beyond_;
    Buffer<Vertex> place_of_;
    Membership ends_a_run_;  ///< By place.
    Rows earlier_;           ///< For each place, those before it whose runs reach it.
    std::uint64_t m_ = 0;
};

}  // namespace pyrandis
