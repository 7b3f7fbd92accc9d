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

    /// Becomes the complement of a graph, of which `edges` has each edge at least once.
    void assign_complement(const Rows& edges, std::span<const Vertex> new_names) {
        names.assign(new_names.begin(), new_names.end());
        adjacency.assign(names.size(), all());
        for (Vertex v = 0; v < names.size(); ++v) {
            adjacency[v].assign(v, false);
            for (const Vertex u : edges[v]) {
                adjacency[v].assign(u, false);
                adjacency[u].assign(v, false);
            }
        }
    }

    [[nodiscard]] Set all() const { return Set::below(static_cast<unsigned>(names.size())); }

    /// The graph that `kept` induces, numbered so that each vertex has the greatest degree among
    /// those up to it. A greedy cover then leaves out the vertices that are best to branch on.
    template <class Narrow>
    [[nodiscard]] BitGraph<Narrow> reordered(const Set& kept) const {
        return renumbered<Narrow>(kept, by_degree(kept));
    }

    /// As `reordered`, with weights by name: each vertex is compatible with the least weight.
    template <class Narrow, class Weight>
    [[nodiscard]] BitGraph<Narrow> reordered(const Set& kept,
                                             std::span<const Weight> weights) const {
        return renumbered<Narrow>(kept,
                                  weights.empty() ? by_degree(kept) : by_weight(kept, weights));
    }

  private:
    [[nodiscard, gnu::noinline]] Vertices by_degree(const Set& kept) const {
        std::vector<std::int16_t> degrees(names.size(), -1);
        kept.for_each([&](unsigned v) {
            degrees[v] = static_cast<std::int16_t>((adjacency[v] & kept).size());
        });
        Vertices order(kept.size());
        Set rest = kept;
        for (std::size_t place = order.size(); place-- > 0;) {
            std::int16_t most = 0;
            for (const std::int16_t degree : degrees) most = std::max(most, degree);
            const Vertex v = order[place] =
                static_cast<Vertex>(std::ranges::find(degrees, most) - degrees.begin());
            degrees[v] = -1;
            rest.erase(v);
            (adjacency[v] & rest).for_each([&](unsigned u) { --degrees[u]; });
        }
        return order;
    }

    template <class Weight>
    [[nodiscard, gnu::noinline]] Vertices by_weight(const Set& kept,
                                                    std::span<const Weight> weights) const {
        std::vector<double> own(names.size());
        std::vector<double> compatible(names.size());
        Vertices order;
        kept.for_each([&](unsigned v) {
            own[v] = static_cast<double>(weights[names[v]]);
            order.push_back(v);
        });
        for (const Vertex v : order) {
            (kept - adjacency[v]).for_each([&](unsigned u) {
                compatible[v] += u != v ? own[u] : 0;
            });
        }
        Set rest = kept;
        for (auto end = order.end(); end != order.begin(); --end) {
            std::iter_swap(std::ranges::min_element(order.begin(), end, {},
                                                    [&](Vertex v) { return compatible[v]; }),
                           end - 1);
            const Vertex v = end[-1];
            rest.erase(v);
            (rest - adjacency[v]).for_each([&](unsigned u) { compatible[u] -= own[v]; });
        }
        return order;
    }

    template <class Narrow>
    [[nodiscard, gnu::noinline]] BitGraph<Narrow> renumbered(const Set& kept,
                                                             const Vertices& order) const {
        BitGraph<Narrow> result{std::vector<Narrow>(order.size()), Vertices(order.size())};
        std::vector<std::uint16_t> numbers(names.size());
        for (std::size_t place = 0; place < order.size(); ++place) {
            numbers[order[place]] = static_cast<std::uint16_t>(place);
            result.names[place] = names[order[place]];
        }
        for (const Vertex v : order) {
            (adjacency[v] & kept).for_each([&](unsigned u) {
                result.adjacency[numbers[v]].insert(numbers[u]);
            });
        }
        return result;
    }
};

}  // namespace pyrandis
