// The bound of the bit search with weights: a cover by weighted cliques, in which the cliques of
// each vertex weigh as much as it does. An independent set weighs no more than all of them.
#pragma once

#include <span>
#include <vector>

#include "pyrandis/core/bitset.hpp"

namespace pyrandis::detail {

template <class Set, class Weight>
class WeightedCover {
  public:
    std::uint64_t work = 0;

    /// Vertices to branch on: every independent set of candidates above `limit` has one.
    Set branching_set(std::span<const Set> adjacency, std::span<const Weight> weights, Set rest,
                      Weight limit) {
        uncovered_.resize(weights.size());
        rest.for_each([&](unsigned v) { uncovered_[v] = weights[v]; });
        Set branching{};
        while (rest.any()) {
            const unsigned first = rest.first();
            if (uncovered_[first] > limit) {
                branching.insert(first);
                rest.erase(first);
                continue;
            }
            Set clique{};
            Weight amount = uncovered_[first];
            for (Set open = rest; open.any(); open &= adjacency[open.first()]) {
                clique.insert(open.first());
                amount = std::min(amount, uncovered_[open.first()]);
            }
            limit -= amount;
            clique.for_each([&](unsigned v) {
                uncovered_[v] -= amount;
                if (uncovered_[v] == 0) rest.erase(v);
                work += 10 + Set::capacity / 64;
            });
        }
        return branching;
    }

  private:
    std::vector<Weight> uncovered_;
};

}  // namespace pyrandis::detail
