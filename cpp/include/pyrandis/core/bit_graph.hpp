// A small graph as a bit matrix.
#pragma once

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis {
namespace detail {

/// Puts last a vertex of greatest degree, and so on among the rest. A row has so many words.
[[gnu::noinline]] inline Vertices order_by_degree(std::span<const std::uint64_t> rows,
                                                  std::size_t words) {
    // A key holds the degree, and below it the vertex, so that one maximum finds both.
    constexpr std::int32_t edge = max_bitset_capacity;
    Vertices order(rows.size() / words);
    std::vector<std::int32_t> keys((order.size() + 31) / 32 * 32, -1);
    dispatch([&](auto) {
        for (std::size_t v = 0; v < order.size(); ++v) {
            keys[v] = edge - 1 - static_cast<std::int32_t>(v);
            for (const std::uint64_t word : rows.subspan(v * words, words))
                keys[v] += edge * std::popcount(word);
        }
        for (std::size_t place = order.size(); place-- > 0;) {
            std::int32_t greatest = 0;
            for (const std::int32_t key : keys) greatest = std::max(greatest, key);
            const Vertex v = edge - 1 - greatest % edge;
            order[place] = v;
            keys[v] = -1;
            for (std::size_t first = 0; first < keys.size(); first += 32) {
                const auto neighbors =
                    static_cast<std::int32_t>(rows[v * words + first / 64] >> first % 64);
                for (unsigned i = 0; i < 32; ++i) keys[first + i] -= edge * (neighbors >> i & 1);
            }
        }
    });
    return order;
}

/// Transposes, in each word of the rows, the square of 64 by 64 bits: it exchanges the corners of
/// ever smaller squares.
template <class Set>
void transpose(std::array<Set, 64>& rows) {
    std::uint64_t mask = 0xffffffff;
    for (unsigned side = 32; side > 0; side /= 2, mask ^= mask << side) {
        for (unsigned i = 0; i < 64; i = (i + side + 1) & ~side) {
            Set upper = rows[i];
            Set lower = rows[i + side];
            for (std::size_t w = 0; w < upper.words.size(); ++w) {
                const std::uint64_t unlike = (upper.words[w] >> side ^ lower.words[w]) & mask;
                upper.words[w] ^= unlike << side;
                lower.words[w] ^= unlike;
            }
            rows[i] = upper;
            rows[i + side] = lower;
        }
    }
}

}  // namespace detail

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

    /// The graph that `kept` induces, in the same order.
    template <class Narrow>
    [[nodiscard]] BitGraph<Narrow> induced(const Set& kept) const {
        Vertices order;
        order.reserve(Narrow::capacity);
        kept.for_each([&](unsigned v) { order.push_back(v); });
        return renumbered<Narrow>(order);
    }

    /// The same graph, numbered so that each vertex has the greatest degree among those up to it. A
    /// greedy cover then leaves out the vertices that are best to branch on. With weights, by name,
    /// each is compatible with the least weight.
    template <class Weight = std::int64_t>
    [[nodiscard]] BitGraph reordered(std::span<const Weight> weights = {}) const {
        if (!weights.empty()) return renumbered<Set>(by_weight(weights));
        constexpr std::size_t words = Set::capacity / 64;
        const auto* const rows = reinterpret_cast<const std::uint64_t*>(adjacency.data());
        return renumbered<Set>(detail::order_by_degree({rows, words * names.size()}, words));
    }

  private:
    template <class Weight>
    [[nodiscard, gnu::noinline]] Vertices by_weight(std::span<const Weight> weights) const {
        const Set kept = all();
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

    /// The matrix is symmetric, so picking rows, transposing and picking again picks the columns
    /// too.
    template <class Narrow>
    [[nodiscard, gnu::noinline]] BitGraph<Narrow> renumbered(const Vertices& order) const {
        BitGraph<Narrow> result{std::vector<Narrow>(order.size()), order};
        for (Vertex& v : result.names) v = names[v];
        for (std::size_t first = 0; first < order.size(); first += 64) {
            std::array<Set, 64> rows;
            for (std::size_t i = 0; i < rows.size(); ++i)
                rows[i] = first + i < order.size() ? adjacency[order[first + i]] : Set{};
            detail::transpose(rows);
            for (std::size_t place = 0; const Vertex v : order)
                result.adjacency[place++].words[first / 64] = rows[v % 64].words[v / 64];
        }
        return result;
    }
};

}  // namespace pyrandis
