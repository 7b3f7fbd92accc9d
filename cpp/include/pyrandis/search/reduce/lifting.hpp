// The way back from a reduced graph to the original.
#pragma once

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// Choices that wait for a solution of what is left. Every reduction comes down to choices of one
/// kind: add one vertex if any of some witnesses is in the set, and another if none is.
class Lifting {
  public:
    [[nodiscard]] Vertex size() const { return witnesses_.size(); }

    /// Either vertex may be no_vertex.
    void choose(std::span<const Vertex> witnesses, Vertex if_any, Vertex if_none) {
        choices_.push_back({if_any, if_none});
        witnesses_.entries.insert(witnesses_.entries.end(), witnesses.begin(), witnesses.end());
        witnesses_.end_row();
    }

    /// Notes that reductions have added the vertices below this.
    void allow(Vertex slots) { slots_ = std::max(slots_, slots); }

    void truncate(Vertex size) {
        choices_.resize(size);
        witnesses_.offsets.resize(size + 1);
        witnesses_.entries.resize(witnesses_.offsets.back());
    }

    /// Extends an independent set of the reduced graph to one of the original, on n vertices.
    [[nodiscard]] Vertices lift(Vertex n, std::span<const Vertex> vertices) const {
        Membership set = membership(std::max(n, slots_), vertices);
        for (Vertex i = size(); i-- > 0;) {
            const bool any =
                std::ranges::any_of(witnesses_[i], [&](Vertex w) { return set[w] != 0; });
            const Vertex v = any ? choices_[i].if_any : choices_[i].if_none;
            if (v != no_vertex) set[v] = 1;
        }
        set.resize(n);
        return members(set);
    }

  private:
    struct Choice {
        Vertex if_any;
        Vertex if_none;
    };

    std::vector<Choice> choices_;
    Rows witnesses_;
    Vertex slots_ = 0;
};

}  // namespace pyrandis
