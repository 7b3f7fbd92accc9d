// The vertices that remain, by weight / (1 + remaining degree).
#pragma once

#include <bit>

#include "pyrandis/search/instance.hpp"

namespace pyrandis::detail {

/// Ratios within 1% of each other may share a rank, and each rank has a stack. A vertex is entered
/// again when its degree falls, so it is met first where it was entered last.
template <class Weight>
class RatioOrder {
  public:
    /// It is of no use if the budget ends meanwhile.
    RatioOrder(const Instance<Weight>& instance, Budget& budget)
        : instance_(instance), nodes_(instance.graph.n()), remaining_(instance.graph.n()) {
        Rank highest = 0;
        for (Vertex v = 0; v < remaining_; ++v) {
            nodes_[v].degree = instance.graph.degree(v);
            lowest_ = std::min(lowest_, rank(v, nodes_[v].degree));
            highest = std::max(highest, rank(v, 0));
        }
        if (remaining_ > 0) stacks_.resize(highest - lowest_ + 1);
        for (Vertex v = 0; v < remaining_ && budget.spend(30); ++v) enter(v);
    }

    [[nodiscard]] Vertex remaining() const { return remaining_; }

    /// Returns whether it was there.
    bool remove(Vertex v) {
        const bool was_there = std::exchange(nodes_[v].degree, gone) != gone;
        remaining_ -= was_there ? 1 : 0;
        return was_there;
    }

    /// If the vertex is there.
    void lower_degree(Vertex v) {
        Node& node = nodes_[v];
        if (node.degree == gone) return;
        if (!std::exchange(node.changed, true)) changed_.push_back(v);
        --node.degree;
    }

    /// Removes a vertex of the highest rank.
    Vertex pop() {
        for (const Vertex v : changed_) {
            nodes_[v].changed = false;
            if (nodes_[v].degree != gone) enter(v);
        }
        changed_.clear();
        while (true) {
            while (stacks_[top_].empty()) --top_;
            const Vertex v = stacks_[top_].back();
            stacks_[top_].pop_back();
            if (remove(v)) return v;
        }
    }

  private:
    using Rank = std::uint64_t;
    static constexpr Vertex gone = no_vertex;

    struct Node {
        Vertex degree = 0;
        bool changed = false;
    };

    [[nodiscard]] Rank rank(Vertex v, Vertex degree) const {
        constexpr int dropped_bits = 45;  // Of a double's 52, which leaves 128 ranks to an octave.
        const double ratio = static_cast<double>(instance_.weight(v)) / (1 + degree);
        return std::bit_cast<Rank>(ratio) >> dropped_bits;
    }

    void enter(Vertex v) {
        const std::size_t place = rank(v, nodes_[v].degree) - lowest_;
        stacks_[place].push_back(v);
        top_ = std::max(top_, place);
    }

    const Instance<Weight>& instance_;
    std::vector<Node> nodes_;
    Vertex remaining_;
    Vertices changed_;  ///< Those whose degree has fallen since the last `pop`.
    Rank lowest_ = ~Rank{0};
    std::vector<Vertices> stacks_;  ///< From the lowest rank on.
    std::size_t top_ = 0;           ///< The stacks above it are empty.
};

}  // namespace pyrandis::detail
