// What is left of an instance while vertices are decided, with every change reversible.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/instance.hpp"
#include "pyrandis/search/reduce/lifting.hpp"

namespace pyrandis {

template <class Weight>
class Residual {
  public:
    struct Checkpoint {
        std::size_t changes;
        std::size_t reweighings;
        Vertex choices;
        Weight gained;
        Weight total;
    };

    /// Vertices whose neighbourhoods have changed, perhaps with repeats. The reductions empty it.
    Vertices touched;
    Lifting lifting;
    Weight gained = 0;  ///< What the lifting adds to a set of the remaining vertices.

    /// The graph must outlive this: rows are read in place until they gain an entry.
    explicit Residual(const Instance<Weight>& instance)
        : rows_(instance.graph.n()),
          degrees_(size()),
          present_(size(), 1),
          weights_(instance.weights.begin(), instance.weights.end()),
          total_(instance.total()),
          original_n_(size()),
          n_(size()),
          m_(instance.graph.m()) {
        charge(4 * std::uint64_t{n_});
        for (Vertex v = 0; v < n_; ++v) {
            degrees_[v] = instance.graph.degree(v);
            rows_[v] = {instance.graph.neighbors(v).data(), degrees_[v], no_vertex};
        }
    }

    /// The number of vertices, with the removed and the added ones.
    [[nodiscard]] Vertex size() const { return static_cast<Vertex>(rows_.size()); }
    [[nodiscard]] Vertex original_n() const { return original_n_; }
    [[nodiscard]] double fraction_removed() const {
        return 1 - n_ / std::max<double>(original_n_, 1);
    }
    [[nodiscard]] bool unit() const { return weights_.empty(); }
    [[nodiscard]] Weight weight(Vertex v) const { return unit() ? Weight{1} : weights_[v]; }
    [[nodiscard]] Weight total() const { return total_; }
    [[nodiscard]] std::span<const Weight> weights() const { return weights_; }
    [[nodiscard]] Vertex n() const { return n_; }
    [[nodiscard]] std::uint64_t m() const { return m_; }
    [[nodiscard]] bool contains(Vertex v) const { return present_[v] != 0; }
    [[nodiscard]] Vertex degree(Vertex v) const { return degrees_[v]; }

    /// The neighbours of v, mixed with removed ones and in no order.
    std::span<const Vertex> operator[](Vertex v) const { return {rows_[v].data, rows_[v].length}; }

    /// The same, counted as work.
    [[nodiscard]] std::span<const Vertex> row(Vertex v) const {
        work_ += 4 + rows_[v].length;
        return (*this)[v];
    }

    [[nodiscard]] auto neighbors(Vertex v) const {
        return row(v) | std::views::filter([this](Vertex u) { return contains(u); });
    }

    /// Overwrites `list` with the neighbours of v.
    void list_neighbors(Vertex v, Vertices& list) const { keep_present(row(v), list); }

    /// Overwrites `list` with the remaining vertices.
    void list_vertices(Vertices& list) const {
        work_ += size();
        keep_present(std::views::iota(Vertex{0}, size()), list);
    }

    [[nodiscard]] Vertices vertices() const {
        Vertices list;
        list_vertices(list);
        return list;
    }

    /// A compact copy of some of the remaining vertices.
    Part<Weight> part(Splitter& splitter, Vertices vertices, Budget& budget) const {
        return {splitter.subgraph(*this, std::move(vertices), budget), weights_};
    }

    [[nodiscard]] bool adjacent(Vertex u, Vertex v) const {
        if (rows_[u].length > rows_[v].length) std::swap(u, v);
        // A row is sorted up to the entries that it has gained.
        auto shorter = (*this)[u];
        if (shorter.size() > short_row) {
            const auto sorted =
                rows_[u].copy == no_vertex ? shorter.size() : copies_[rows_[u].copy].sorted;
            work_ += short_row;
            if (std::ranges::binary_search(shorter.first(sorted), v)) return true;
            shorter = shorter.subspan(sorted);
        }
        work_ += 4 + shorter.size();
        return std::ranges::find(shorter, v) != shorter.end();
    }

    /// Whether reading v's row costs far more than asking `adjacent` so many times.
    [[nodiscard]] bool is_hub(Vertex v, std::size_t questions) const {
        return rows_[v].length > short_row * (questions + 1);
    }

    /// The entries of rows read so far.
    [[nodiscard]] std::uint64_t work() const { return work_; }

    /// The same since the last call, in the units of a budget. These reads are scattered.
    std::uint64_t take_work() const { return 3 * (work_ - std::exchange(work_taken_, work_)); }

    void charge(std::uint64_t work) const { work_ += work; }

    void remove(Vertex v) {
        withdraw(v);
        for (const Vertex u : neighbors(v)) {
            --degrees_[u];
            touched.push_back(u);
        }
    }

    /// Puts v in the set.
    void take(Vertex v) {
        lifting.choose({}, no_vertex, v);
        gained += weight(v);
        remove(v);
        if (2 * degree(v) <= n_ || 2 * m_ < std::uint64_t{n_} * n_ / 4) {
            for (const Vertex u : neighbors(v)) remove(u);
            return;
        }
        // Most of a dense graph goes, and listing the rest is quicker than touching it edge by
        // edge.
        for (const Vertex u : neighbors(v)) {
            withdraw(u);
            for (const Vertex w : row(u)) degrees_[w] -= present_[w];
        }
        list_vertices(touched);
    }

    void reweigh(Vertex v, Weight weight) {
        total_ += weight - weights_[v];
        old_weights_.emplace_back(v, std::exchange(weights_[v], weight));
        touched.push_back(v);
        if (!is_hub(v, 1)) std::ranges::copy(neighbors(v), std::back_inserter(touched));
    }

    /// The neighbours must be in increasing order.
    Vertex add_vertex(Weight weight, const Vertices& neighbors) {
        const Vertex v = size();
        const auto degree = static_cast<Vertex>(neighbors.size());
        rows_.push_back({neighbors.data(), degree, no_vertex});
        own(rows_.back());
        degrees_.push_back(degree);
        present_.push_back(1);
        weights_.push_back(weight);
        total_ += weight;
        for (const Vertex u : neighbors) append(u, v);
        ++n_;
        m_ += degree;
        work_ += 40 + 6 * degree;
        touched.push_back(v);
        changes_.push_back({v, v});
        lifting.allow(size());
        return v;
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

    [[nodiscard]] Checkpoint checkpoint() const {
        return {changes_.size(), old_weights_.size(), lifting.size(), gained, total_};
    }

    void restore(const Checkpoint& checkpoint) {
        for (; changes_.size() > checkpoint.changes; changes_.pop_back()) {
            const auto [u, v] = changes_.back();
            if (v == no_vertex) {
                for (const Vertex w : row(u)) degrees_[w] += present_[w];
                present_[u] = 1;
                ++n_;
                m_ += degrees_[u];
            } else if (u == v) {
                for (const Vertex w : row(v)) pop_entry(w);
                --n_;
                m_ -= degrees_[v];
                disown(rows_[v]);
                rows_.pop_back();
                degrees_.pop_back();
                present_.pop_back();
            } else {
                pop_entry(u);
                pop_entry(v);
                --m_;
            }
        }
        for (; old_weights_.size() > checkpoint.reweighings; old_weights_.pop_back())
            weights_[old_weights_.back().first] = old_weights_.back().second;
        if (!unit()) weights_.resize(size());
        lifting.truncate(checkpoint.choices);
        gained = checkpoint.gained;
        total_ = checkpoint.total;
        touched.clear();
    }

    /// Gives up all checkpoints, and with them the removed vertices' place in the rows. Calls
    /// visit(v), perhaps repeatedly, for the vertices near the changes since the last call.
    template <class Visit>
    void commit(Visit visit) {
        for (const auto [u, v] : changes_) {
            if (v == no_vertex) {
                for (const Vertex w : neighbors(u)) {
                    compact(w);
                    visit(w);
                }
                disown(rows_[u]);
            } else {
                visit(u);
                visit(v);
            }
        }
        for (const auto& [v, weight] : old_weights_) visit(v);
        changes_.clear();
        old_weights_.clear();
    }

  private:
    /// Up to this length, scanning a row is as quick as bisecting it.
    static constexpr std::size_t short_row = 32;

    struct Copy {
        Vertices entries;
        std::size_t sorted;
    };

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

    /// Removes v, but for the degrees of its neighbours.
    void withdraw(Vertex v) {
        present_[v] = 0;
        --n_;
        m_ -= degrees_[v];
        total_ -= weight(v);
        changes_.push_back({v, no_vertex});
    }

    /// Makes a row that is read in place a copy, which can change.
    Copy& own(Row& row) {
        if (row.copy != no_vertex) return copies_[row.copy];
        if (spare_copies_.empty()) {
            spare_copies_.push_back(static_cast<std::uint32_t>(copies_.size()));
            copies_.emplace_back();
        }
        row.copy = spare_copies_.back();
        Copy& copy = copies_[row.copy];
        spare_copies_.pop_back();
        copy.entries.assign(row.data, row.data + row.length);
        copy.sorted = row.length;
        row.data = copy.entries.data();
        return copy;
    }

    void disown(Row& row) {
        if (row.copy != no_vertex) spare_copies_.push_back(row.copy);
        row = {nullptr, 0, no_vertex};
    }

    void append(Vertex v, Vertex entry) {
        Row& row = rows_[v];
        Copy& copy = own(row);
        if (copy.sorted == row.length && (row.length == 0 || copy.entries.back() < entry))
            ++copy.sorted;
        copy.entries.push_back(entry);
        row.data = copy.entries.data();
        ++row.length;
        ++degrees_[v];
        touched.push_back(v);
    }

    void pop_entry(Vertex v) {
        Copy& copy = copies_[rows_[v].copy];
        copy.entries.pop_back();
        copy.sorted = std::min(copy.sorted, copy.entries.size());
        --rows_[v].length;
        --degrees_[v];
    }

    /// Once a third of a row is removed vertices, rewriting it costs less than reading them.
    void compact(Vertex v) {
        if (2 * rows_[v].length <= 3 * degrees_[v] + 4) return;
        Copy& copy = own(rows_[v]);
        std::erase_if(copy.entries, [&](Vertex u) { return !contains(u); });
        copy.sorted = std::ranges::is_sorted_until(copy.entries) - copy.entries.begin();
        rows_[v].length = degrees_[v];
    }

    Buffer<Row> rows_;
    std::vector<Copy> copies_;
    std::vector<std::uint32_t> spare_copies_;
    Buffer<Vertex> degrees_;
    Membership present_;
    std::vector<Weight> weights_;
    std::vector<std::pair<Vertex, Weight>> old_weights_;
    /// An edge added, or with v = u a vertex added, or with v = no_vertex a vertex removed.
    std::vector<Edge> changes_;
    Weight total_;
    Vertex original_n_;
    Vertex n_;
    std::uint64_t m_;
    mutable std::uint64_t work_ = 0;
    mutable std::uint64_t work_taken_ = 0;
};

}  // namespace pyrandis
