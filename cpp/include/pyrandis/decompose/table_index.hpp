// Where each independent subset of a separator lies in a table.
//
// The separator's last few vertices are its late ones. A row holds the subsets that agree on the
// others, and within a row a place is found by look-up, so that only rows are searched for.
#pragma once

#include "pyrandis/decompose/tree.hpp"

namespace pyrandis::detail {

class TableIndex {
  public:
    using State = EliminationTree::State;
    using Late = std::uint16_t;  ///< A subset of the late vertices.

    struct Row {
        State early;
        std::uint32_t start;
        Late blocked;  ///< By the early vertices.
    };

    /// It stops, and is of no use, once `size` exceeds `most`.
    TableIndex(const EliminationTree& tree, Vertex rank, unsigned late_bits, double most) {
        const auto separator = tree.separator(rank);
        late_bits_ = std::min<unsigned>(late_bits, separator.size());
        early_bits_ = separator.size() - late_bits_;
        own_ = tree.neighbors_among(rank, separator);
        std::array<State, max_separator> neighbors;  // NOLINT: only the first few are used.
        for (std::size_t j = 0; j < separator.size(); ++j)
            neighbors[j] = tree.neighbors_among(separator[j], separator);

        rows_.push_back({0, 0, 0});
        for (unsigned j = 0; j < early_bits_ && static_cast<double>(rows_.size()) <= most; ++j) {
            for (std::size_t i = 0, count = rows_.size(); i < count; ++i) {
                const Row row = rows_[i];
                if ((row.early & neighbors[j]) != 0) continue;
                rows_.push_back({row.early | State{1} << j, 0,
                                 static_cast<Late>(row.blocked | late(neighbors[j]))});
            }
        }
        patterns_.resize(std::size_t{1} << late_bits_);
        for (Row& row : rows_) {
            row.start = static_cast<std::uint32_t>(size_);
            size_ += prepare(row.blocked, neighbors);
            prepare(row.blocked | late(own_), neighbors);
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] unsigned late_bits() const { return late_bits_; }
    /// The neighbours of the table's own vertex.
    [[nodiscard]] State own() const { return own_; }

    [[nodiscard]] Late late(State state) const { return static_cast<Late>(state >> early_bits_); }
    [[nodiscard]] State state(State early, Late late) const {
        return early | State{late} << early_bits_;
    }

    /// The independent sets of late vertices that avoid those blocked, in the order of a row.
    [[nodiscard]] std::span<const Late> lates(Late blocked) const {
        return {&lists_[patterns_[blocked].start] + patterns_.size(), patterns_[blocked].count};
    }

    /// For each of those, its place in the row.
    [[nodiscard]] const Late* places(Late blocked) const {
        return &lists_[patterns_[blocked].start];
    }

    /// The row of a state, which is often just after the last one found.
    [[nodiscard]] std::size_t find(State state, std::size_t last) const {
        const State early = state & ((State{1} << early_bits_) - 1);
        for (std::size_t i = last; i < std::min(last + 3, rows_.size()); ++i) {
            if (rows_[i].early == early) return i;
        }
        return std::ranges::lower_bound(rows_, early, {}, &Row::early) - rows_.begin();
    }

  private:
    struct Pattern {
        std::uint32_t start = 0;  ///< In lists_, of its places, which its lates follow.
        std::uint32_t count = 0;
    };

    /// Returns the number of lates.
    std::size_t prepare(Late blocked, const std::array<State, max_separator>& neighbors) {
        auto& [start, count] = patterns_[blocked];
        if (count > 0) return count;
        start = static_cast<std::uint32_t>(lists_.size());
        const std::size_t first = start + patterns_.size();
        lists_.resize(first + 1);
        for (unsigned j = 0; j < late_bits_; ++j) {
            if ((blocked >> j & 1) != 0) continue;
            for (std::size_t i = first, end = lists_.size(); i < end; ++i) {
                if ((lists_[i] & late(neighbors[early_bits_ + j])) != 0) continue;
                const auto subset = static_cast<Late>(lists_[i] | 1U << j);
                lists_[start + subset] = static_cast<Late>(lists_.size() - first);
                lists_.push_back(subset);
            }
        }
        count = static_cast<std::uint32_t>(lists_.size() - first);
        return count;
    }

    unsigned late_bits_;
    unsigned early_bits_;
    State own_;
    std::size_t size_ = 0;
    std::vector<Row> rows_;  ///< In increasing order.
    std::vector<Pattern> patterns_;
    std::vector<Late> lists_;
};

}  // namespace pyrandis::detail
