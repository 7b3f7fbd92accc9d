// Greedy covers by cliques of many subgraphs at once, one in each lane of a vector.
//
// A cover is a chain of dependent steps, so one alone cannot use a wide vector. But subgraphs of
// one small graph can all visit its vertices in the same order. In each lane a vertex's clique is
// one bit, and it takes the lowest bit that no earlier non-neighbour has. The unions of those bits
// are tabulated for each four vertices, so that four cost one lookup.
#pragma once

#include <cstring>
#include <limits>
#include <span>
#include <vector>

#include "pyrandis/core/bitset.hpp"

namespace pyrandis::detail {

class LaneCover {
  public:
    using Set = Bitset<12>;

    static constexpr unsigned max_limit = 32;

    /// As many subgraphs as fill 64 bytes. A lane has a bit for each clique that it may use.
    template <class Lane>
    struct alignas(64) Batch {
        static constexpr unsigned bits = 8 * sizeof(Lane);
        static constexpr unsigned lanes = 64 / sizeof(Lane);

        std::array<Lane, lanes> barred;  ///< The cliques beyond the limit.
        /// Each lane's set, in pieces of its own width.
        std::array<std::array<Lane, lanes>, Set::capacity / bits> pieces;

        void put(unsigned lane, const Set& vertices, unsigned limit, unsigned words) {
            barred[lane] = static_cast<Lane>(~std::uint64_t{0} << limit);
            for (unsigned word = 0; word < words; ++word) {
                for (unsigned i = 0; i < 64 / bits; ++i)
                    pieces[word * (64 / bits) + i][lane] =
                        static_cast<Lane>(vertices.words[word] >> i * bits);
            }
        }

        [[nodiscard]] Set get(unsigned lane, unsigned words) const {
            Set vertices{};
            for (unsigned word = 0; word < words; ++word) {
                for (unsigned i = 0; i < 64 / bits; ++i)
                    vertices.words[word] |= std::uint64_t{pieces[word * (64 / bits) + i][lane]}
                                            << i * bits;
            }
            return vertices;
        }

        /// The lanes whose sets are not empty.
        [[nodiscard]] Bitset<1> occupied(unsigned words) const {
            std::array<Lane, lanes> any{};
            for (const auto& piece : std::span(pieces).first(words * (64 / bits))) {
                for (unsigned lane = 0; lane < lanes; ++lane) any[lane] |= piece[lane];
            }
            Bitset<1> result{};
            for (unsigned lane = 0; lane < lanes; ++lane) result.assign(lane, any[lane] != 0);
            return result;
        }
    };

    explicit LaneCover(std::span<const Set> adjacency)
        : n_(whole_groups(adjacency.size())),
          within_group_(n_),
          lookups_(n_ * ((n_ + block - 1) / block)) {
        for (unsigned v = 0; v < adjacency.size(); ++v) {
            const Set gaps = ~adjacency[v];
            const unsigned first = v - v % group;
            for (unsigned i = 0; i < v % group; ++i)
                within_group_[v][i] = gaps.contains(first + i) ? ~std::uint64_t{0} : 0;
            for (unsigned begin = 0; begin <= v; begin += block) {
                const std::uint64_t earlier =
                    (std::uint64_t{1} << std::min(first - begin, block)) - 1;
                lookups_[begin / block * n_ + v] =
                    lookups_of(gaps.words[begin / 64] >> begin % 64 & earlier);
            }
        }
    }

    /// Leaves in each lane the vertices that its cliques do not cover. `all` is the lanes' union.
    template <class Words, class Lane>
    void cover(Batch<Lane>& batch, const Set& all) const {
        std::array<std::uint16_t, Set::capacity> listed;
        std::size_t count = 0;
        all.for_each([&](unsigned v) { listed[count++] = static_cast<std::uint16_t>(v); });
        for (unsigned lane = 0; lane < batch.lanes && count > 0;
             lane += sizeof(Words) / sizeof(Lane))
            cover_from<Words>(batch, lane, all, std::span(listed).first(count));
    }

  private:
    static constexpr unsigned group = 4;
    static constexpr unsigned subsets = 1 << group;
    /// The tables of so many vertices are applied together, while they are in the nearest cache.
    static constexpr unsigned block = 32;

    /// For each group of a block, a place in the tables, in 16 bits. It is stored times 8, since an
    /// address can then supply the rest of the scale.
    using Lookups = std::array<std::uint64_t, 2>;

    template <class Words>
    using Tables =
        Words[block / group * subsets];  // NOLINT: std::array would drop the vector type.

    static std::size_t whole_groups(std::size_t n) { return (n + group - 1) / group * group; }

    static Lookups lookups_of(std::uint64_t vertices) {
        Lookups lookups{};
        for (unsigned g = 0; g < block / group; ++g) {
            const std::uint64_t place = subsets * g + (vertices >> group * g) % subsets;
            lookups[g / 4] |= 8 * place << 16 * (g % 4);
        }
        return lookups;
    }

    template <class Words>
    static void unite(Words& cliques, const Tables<Words>& tables, const Lookups& lookups) {
        const auto* const bytes = reinterpret_cast<const char*>(tables);
        Words all = cliques;
        for (const std::uint64_t places : lookups) {
            for (unsigned shift = 0; shift < 64; shift += 16)
                all |= *reinterpret_cast<const Words*>(bytes + (places >> shift & 0xffff) *
                                                                   (sizeof(Words) / 8));
        }
        cliques = all;
    }

    /// For the lanes that one vector holds. `later` lists the vertices of `all`.
    template <class Words, class Lane>
    void cover_from(Batch<Lane>& batch, unsigned lane, const Set& all,
                    std::span<const std::uint16_t> later) const {
        const auto n = static_cast<unsigned>(whole_groups(later.back() + 1));
        Tables<Words> tables;
        Words closed[Set::capacity];  // NOLINT: likewise.
        for (unsigned v = 0; v < n; ++v)
            std::memcpy(&closed[v], &batch.barred[lane], sizeof(Words));
        for (unsigned g = 0; g < block / group; ++g) tables[g * subsets] = Words{};
        for (unsigned begin = 0; begin < n; begin += block) {
            const Lookups* const lookups = &lookups_[begin / block * n_];
            const unsigned end = std::min(begin + block, n);
            for (unsigned first = begin; first < end; first += group) {
                for (unsigned v = first; v < first + group; ++v)
                    unite(closed[v], tables, lookups[v]);
                cover_group(first, closed, &batch.pieces[first / batch.bits][lane],
                            &tables[(first - begin) / group * subsets]);
            }
            const auto done = static_cast<std::uint32_t>(all.words[begin / 64] >> begin % 64);
            later = later.subspan(std::popcount(done));
            for (const unsigned v : later) unite(closed[v], tables, lookups[v]);
        }
    }

    /// Gives a group's vertices their cliques, takes those that get one out of the piece, and fills
    /// the group's table.
    template <class Words, class Lane>
    void cover_group(unsigned first, const Words* closed, Lane* piece, Words* table) const {
        constexpr unsigned bits = Batch<Lane>::bits;
        constexpr std::uint64_t lows = ~std::uint64_t{0} / std::numeric_limits<Lane>::max();
        constexpr std::uint64_t tops = lows << (bits - 1);
        Words vertices;
        std::memcpy(&vertices, piece, sizeof(Words));
        const Words present = vertices >> first % bits & (subsets - 1) * lows;
        Words uncovered{};
        Words unions[subsets]{};  // NOLINT: likewise.
        for (unsigned i = 0; i < group; ++i) {
            Words taken = closed[first + i];
            for (unsigned j = 0; j < i; ++j) taken |= unions[1U << j] & within_group_[first + i][j];
            // Adding 1 carries into the lowest open bit. Without the top bit it stays in its lane.
            const Words sum = (taken & ~tops) + (present >> i & lows);
            unions[1U << i] = sum & ~taken;
            uncovered |= (sum & taken & tops) >> (bits - 1 - i);
        }
        vertices ^= (present ^ uncovered) << first % bits;
        std::memcpy(piece, &vertices, sizeof(Words));
        for (unsigned subset = 1; subset < subsets; ++subset) {
            const unsigned last = std::bit_floor(subset);
            table[subset] = unions[subset] = unions[subset - last] | unions[last];
        }
    }

    std::size_t n_;
    /// For each vertex, all ones for each earlier non-neighbour in its group.
    std::vector<std::array<std::uint64_t, group - 1>> within_group_;
    std::vector<Lookups> lookups_;  ///< By block, and then by vertex.
};

}  // namespace pyrandis::detail
