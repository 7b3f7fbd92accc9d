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
        witnesses_.add_row(witnesses);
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

    /// The number of slots, and then for each choice its two vertices plus 1, or 0 for none, the
    /// number of its witnesses, and those. Proof folders store this.
    [[nodiscard]] Vertices flattened() const {
        Vertices numbers{slots_};
        for (Vertex i = 0; i < size(); ++i) {
            const auto witnesses = witnesses_[i];
            numbers.insert(numbers.end(), {choices_[i].if_any + 1, choices_[i].if_none + 1,
                                           static_cast<Vertex>(witnesses.size())});
            numbers.insert(numbers.end(), witnesses.begin(), witnesses.end());
        }
        return numbers;
    }

    /// The inverse, for a graph of n vertices.
    static Lifting of(std::span<const Vertex> numbers, Vertex n) {
        require(!numbers.empty(), "the lifting is damaged");
        Lifting lifting;
        lifting.allow(std::max(numbers[0], n));
        const auto known = [&](Vertex v) { return v < lifting.slots_; };
        for (auto rest = numbers.subspan(1); !rest.empty(); rest = rest.subspan(3 + rest[2])) {
            require(rest.size() >= 3 && rest.size() - 3 >= rest[2] &&
                        std::max(rest[0], rest[1]) <= lifting.slots_ &&
                        std::ranges::all_of(rest.subspan(3, rest[2]), known),
                    "the lifting is damaged");
            lifting.choose(rest.subspan(3, rest[2]), rest[0] - 1, rest[1] - 1);
        }
        return lifting;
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
