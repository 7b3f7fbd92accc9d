// What is left of a graph while vertices are decided, with every change reversible.
#pragma once

#include <ranges>

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/reduce/lifting.hpp"

namespace pyrandis {

class Residual {
  public:
    struct Checkpoint {
        std::size_t changes;
        Vertex choices;
    };

    /// Vertices whose neighbourhoods have changed, perhaps with repeats. The reductions empty it.
    Vertices touched;
    Lifting lifting;

    /// The graph must outlive this: rows are read in place until they gain an entry.
    explicit Residual(const Graph& graph)
        : rows_(graph.n()),
          degrees_(graph.n()),
          present_(graph.n(), 1),
          n_(graph.n()),
          m_(graph.m()) {
        for (Vertex v = 0; v < n_; ++v) {
            degrees_[v] = graph.degree(v);
            rows_[v] = {graph.neighbors(v).data(), degrees_[v], no_vertex};
        }
    }

    [[nodiscard]] Vertex original_n() const { return static_cast<Vertex>(rows_.size()); }
    [[nodiscard]] Vertex n() const { return n_; }
    [[nodiscard]] std::uint64_t m() const { return m_; }
    [[nodiscard]] bool contains(Vertex v) const { return present_[v] != 0; }
    [[nodiscard]] Vertex degree(Vertex v) const { return degrees_[v]; }

    /// The neighbours of v, mixed with removed ones and in no order.
    [[nodiscard]] std::span<const Vertex> row(Vertex v) const {
        work_ += 4 + rows_[v].length;
        return {rows_[v].data, rows_[v].length};
    }

    [[nodiscard]] auto neighbors(Vertex v) const {
        return row(v) | std::views::filter([this](Vertex u) { return contains(u); });
    }

    /// Overwrites `list` with the neighbours of v.
    void list_neighbors(Vertex v, Vertices& list) const { keep_present(row(v), list); }

    /// Overwrites `list` with the remaining vertices.
    void list_vertices(Vertices& list) const {
        work_ += original_n();
        keep_present(std::views::iota(Vertex{0}, original_n()), list);
    }

    [[nodiscard]] bool adjacent(Vertex u, Vertex v) const {
        if (rows_[u].length > rows_[v].length) std::swap(u, v);
        const auto shorter = row(u);
        return std::ranges::find(shorter, v) != shorter.end();
    }

    /// The entries of rows read so far, and since the last call.
    [[nodiscard]] std::uint64_t work() const { return work_; }
    std::uint64_t take_work() const { return work_ - std::exchange(work_taken_, work_); }

    void remove(Vertex v) {
        present_[v] = 0;
        --n_;
        m_ -= degrees_[v];
        for (const Vertex u : neighbors(v)) {
            --degrees_[u];
            touched.push_back(u);
        }
        changes_.push_back({v, no_vertex});
    }

    /// Puts v in the set.
    void take(Vertex v) {
        lifting.choose({}, no_vertex, v);
        remove(v);
        for (const Vertex u : neighbors(v)) remove(u);
    }

    /// Makes v adjacent to each of the others. Overwrites `scratch`.
    void join_all(Vertex v, std::span<const Vertex> others, Marks& scratch) {
        // A hub must not be read in full for the sake of a few short rows.
        std::uint64_t their_length = 0;
        for (const Vertex u : others) their_length += rows_[u].length;
        const bool marked = rows_[v].length <= their_length;
        if (marked) scratch.assign(row(v));
        for (const Vertex u : others) {
            if (marked ? scratch.contains(u) : adjacent(u, v)) continue;
            append(u, v);
            append(v, u);
            ++m_;
            changes_.push_back({u, v});
        }
    }

    [[nodiscard]] Checkpoint checkpoint() const { return {changes_.size(), lifting.size()}; }

    void restore(Checkpoint checkpoint) {
        for (; changes_.size() > checkpoint.changes; changes_.pop_back()) {
            const auto [u, v] = changes_.back();
            if (v == no_vertex) {
                for (const Vertex w : row(u)) degrees_[w] += present_[w];
                present_[u] = 1;
                ++n_;
                m_ += degrees_[u];
            } else {
                for (const Vertex end : {u, v}) {
                    copies_[rows_[end].copy].pop_back();
                    --rows_[end].length;
                    --degrees_[end];
                }
                --m_;
            }
        }
        lifting.truncate(checkpoint.choices);
        touched.clear();
    }

  private:
    struct Row {
        const Vertex* data;
        std::uint32_t length;
        std::uint32_t copy;  ///< Its place in copies_, or no_vertex while it is read in place.
    };

    template <class Range>
    void keep_present(const Range& range, Vertices& list) const {
        list.resize(range.size());
        std::size_t count = 0;
        for (const Vertex v : range) {
            list[count] = v;
            count += present_[v];
        }
        list.resize(count);
    }

    void append(Vertex v, Vertex entry) {
        Row& row = rows_[v];
        if (row.copy == no_vertex) {
            row.copy = static_cast<std::uint32_t>(copies_.size());
            copies_.emplace_back(row.data, row.data + row.length);
        }
        copies_[row.copy].push_back(entry);
        row.data = copies_[row.copy].data();
        ++row.length;
        ++degrees_[v];
        touched.push_back(v);
    }

    Buffer<Row> rows_;
    std::vector<Vertices> copies_;
    Buffer<Vertex> degrees_;
    Membership present_;
    std::vector<Edge> changes_;  ///< An edge added, or with v = no_vertex a vertex removed.
    Vertex n_;
    std::uint64_t m_;
    mutable std::uint64_t work_ = 0;
    mutable std::uint64_t work_taken_ = 0;
};

}  // namespace pyrandis
