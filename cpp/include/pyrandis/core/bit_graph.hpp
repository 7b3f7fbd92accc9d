// A small graph as a bit matrix.
#pragma once

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// A graph whose vertex v is known outside as names[v].
template <class Set>
struct BitGraph {
    std::vector<Set> adjacency;
    Vertices names;

    static BitGraph of(const Graph& graph) {
        BitGraph result{std::vector<Set>(graph.n()), Vertices(graph.n())};
        for (Vertex v = 0; v < graph.n(); ++v) {
            result.names[v] = v;
            for (const Vertex u : graph.neighbors(v)) result.adjacency[v].insert(u);
        }
        return result;
    }

    [[nodiscard]] Set all() const { return Set::below(static_cast<unsigned>(names.size())); }

    /// The graph that `kept` induces, numbered so that each vertex has the greatest degree among
    /// those up to it. A greedy cover then leaves out the vertices that are best to branch on.
    template <class Narrow>
    [[nodiscard]] BitGraph<Narrow> reordered(const Set& kept) const {
        std::vector<std::int16_t> degrees(names.size(), -1);
        std::vector<std::uint16_t> numbers(names.size());
        kept.for_each([&](unsigned v) {
            degrees[v] = static_cast<std::int16_t>((adjacency[v] & kept).size());
        });
        BitGraph<Narrow> result{std::vector<Narrow>(kept.size()), Vertices(kept.size())};
        Set rest = kept;
        for (std::size_t place = result.names.size(); place-- > 0;) {
            std::int16_t most = 0;
            for (const std::int16_t degree : degrees) most = std::max(most, degree);
            const auto v =
                static_cast<unsigned>(std::ranges::find(degrees, most) - degrees.begin());
            degrees[v] = -1;
            rest.erase(v);
            (adjacency[v] & rest).for_each([&](unsigned u) { --degrees[u]; });
            numbers[v] = static_cast<std::uint16_t>(place);
            result.names[place] = names[v];
        }
        kept.for_each([&](unsigned v) {
            (adjacency[v] & kept).for_each([&](unsigned u) {
                result.adjacency[numbers[v]].insert(numbers[u]);
            });
        });
        return result;
    }
};

}  // namespace pyrandis
