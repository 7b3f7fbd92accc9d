// The result of a search, and the best result of several.
#pragma once

#include "pyrandis/core/graph.hpp"
#include "pyrandis/core/random.hpp"
#include "pyrandis/core/threads.hpp"

namespace pyrandis {

/// An independent set, and a number that no independent set of the graph exceeds.
struct Bracket {
    Vertices vertices;
    std::uint64_t upper_bound = 0;

    [[nodiscard]] double value() const { return static_cast<double>(vertices.size()); }
    [[nodiscard]] bool optimal() const { return vertices.size() >= upper_bound; }

    void improve(Vertices other) {
        if (other.size() > vertices.size()) vertices = std::move(other);
    }

    void improve(Bracket other) {
        improve(std::move(other.vertices));
        upper_bound = std::min(upper_bound, other.upper_bound);
    }
};

/// The best set among `count` calls search(random stream, budget) side by side.
template <class Search, class Value = decltype(std::ranges::size)>
Vertices best_of(unsigned count, Random& random, Budget& budget, Search search,
                 Value value = std::ranges::size) {
    const std::uint64_t seed = random.word();
    std::vector<Vertices> results(count);
    side_by_side(count, budget, [&](unsigned index, Budget& share) {
        Random stream(seed, Purpose::fork, index);
        results[index] = search(stream, share);
    });
    return std::move(*std::ranges::max_element(results, {}, value));
}

}  // namespace pyrandis
