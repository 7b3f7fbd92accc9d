// A changing set of vertices, and for each vertex a byte that counts its neighbours in the set.
#pragma once

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// The counter of a slot that holds no vertex: too high for the slot ever to move.
inline constexpr std::uint8_t vacant = 100;

class Counters {
  public:
    /// Whether a pass over a row of the bit matrix is cheaper than a pass over the neighbours.
    static bool by_matrix(const Graph& graph) {
        constexpr double counters_per_neighbor = 24;
        return graph.mean_degree() * counters_per_neighbor >= graph.n();
    }

    Counters(const Graph& graph, Budget& budget)
        : graph_(graph),
          members_((graph.n() + 63) / 64, 0),
          counts_(members_.size() + 1),
          matrix_(by_matrix(graph) ? graph.n() * members_.size() : 0, 0) {
        std::memset(counts_.data(), vacant, sizeof(Block) * counts_.size());
        clear();
        if (matrix_.empty()) return;
        for (Vertex v = 0; v < graph.n(); ++v) {
            budget.spend_or_throw(graph.degree(v));
            for (const Vertex u : graph.neighbors(v))
                matrix_[v * members_.size() + u / 64] |= bit(u);
        }
    }

    /// Modulo 256.
    [[nodiscard]] std::uint8_t operator[](Vertex v) const { return *from(v); }

    /// At least 64 counters can be read there.
    [[nodiscard]] const std::uint8_t* from(std::size_t v) const {
        return reinterpret_cast<const std::uint8_t*>(counts_.data()) + v;
    }

    [[nodiscard]] const Buffer<std::uint64_t>& members() const { return members_; }
    [[nodiscard]] bool contains(Vertex v) const { return (members_[v / 64] & bit(v)) != 0; }

    void clear() {
        std::ranges::fill(members_, 0);
        std::memset(counts_.data(), 0, graph_.n());
    }

    /// Puts v into the set or takes it out, and returns the work.
    template <class Isa>
    std::uint64_t toggle(Vertex v) {
        const std::int8_t step = contains(v) ? -1 : 1;
        auto* const counts = reinterpret_cast<std::uint8_t*>(counts_.data());
        members_[v / 64] ^= bit(v);
        if (matrix_.empty()) {
            for (const Vertex u : graph_.neighbors(v)) counts[u] += step;
            return graph_.degree(v);
        }
        const std::size_t words = members_.size();
        const std::uint64_t* const row = &matrix_[v * words];
        for (std::size_t word = 0; word < words; ++word)
            Isa::add_where(counts + 64 * word, row[word], step);
        return 2 * words;
    }

    /// Calls visit(u) for each neighbour of v in the set.
    template <class Visit>
    void for_each_member_near(Vertex v, Visit visit) const {
        if (matrix_.empty()) {
            for (const Vertex u : graph_.neighbors(v)) {
                if (contains(u)) visit(u);
            }
            return;
        }
        // The words that have one are noted first, since a branch for each would be mispredicted.
        const std::size_t words = members_.size();
        const std::uint64_t* const row = &matrix_[v * words];
        for (std::size_t first = 0; first < words; first += 64) {
            std::uint64_t occupied = 0;
            for (std::size_t i = 0; i < std::min<std::size_t>(64, words - first); ++i) {
                const bool has_one = (row[first + i] & members_[first + i]) != 0;
                occupied |= std::uint64_t{has_one} << i;
            }
            Bitset<1>{occupied}.for_each([&](unsigned i) {
                const std::size_t word = first + i;
                Bitset<1>{row[word] & members_[word]}.for_each(
                    [&](unsigned place) { visit(static_cast<Vertex>(64 * word + place)); });
            });
        }
    }

  private:
    struct alignas(64) Block {
        std::array<std::uint8_t, 64> bytes;
    };

    static std::uint64_t bit(Vertex v) { return std::uint64_t{1} << (v % 64); }

    const Graph& graph_;
    Buffer<std::uint64_t> members_;
    std::vector<Block> counts_;
    Buffer<std::uint64_t> matrix_;
};

}  // namespace pyrandis::detail
