// A set of small integers in a fixed number of words.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <tuple>

namespace pyrandis {

template <std::size_t Words>
struct Bitset {
    static constexpr unsigned capacity = 64 * Words;

    std::array<std::uint64_t, Words> words;

    /// The set {0, ..., count - 1}.
    static Bitset below(unsigned count) {
        Bitset set{};
        for (unsigned i = 0; i < count / 64; ++i) set.words[i] = ~std::uint64_t{0};
        if (count % 64 != 0) set.words[count / 64] = bit(count) - 1;
        return set;
    }

    void insert(unsigned i) { words[i / 64] |= bit(i); }

    void erase(unsigned i) {
        if constexpr (Words <= narrow) {
            for (std::size_t j = 0; j < Words; ++j) words[j] &= ~(bit(i) & mask(j == i / 64));
        } else {
            words[i / 64] &= ~bit(i);
        }
    }

    void assign(unsigned i, bool member) {
        words[i / 64] = (words[i / 64] & ~bit(i)) | (member ? bit(i) : 0);
    }
    [[nodiscard]] bool contains(unsigned i) const { return (words[i / 64] & bit(i)) != 0; }

    [[nodiscard]] bool any() const {
        std::uint64_t all = 0;
        for (const std::uint64_t word : words) all |= word;
        return all != 0;
    }

    [[nodiscard]] bool several() const {
        std::uint64_t two_in_a_word = 0;
        unsigned used_words = 0;
        for (const std::uint64_t word : words) {
            two_in_a_word |= word & (word - 1);
            used_words += word != 0 ? 1 : 0;
        }
        return (two_in_a_word | used_words / 2) != 0;
    }

    [[nodiscard]] unsigned size() const {
        unsigned count = 0;
        for (const std::uint64_t word : words) count += std::popcount(word);
        return count;
    }

    /// Its high bits are the well mixed ones.
    [[nodiscard]] std::uint64_t hash() const {
        std::uint64_t result = 0;
        for (const std::uint64_t word : words)
            result = ((result ^ (result >> 29)) + word) * 0x9e3779b97f4a7c15;
        return (result ^ (result >> 32)) * 0xbf58476d1ce4e5b9;
    }

    /// The least member of a set that is not empty.
    [[nodiscard]] unsigned first() const {
        if constexpr (Words <= narrow) {
            std::uint64_t word = 0;
            unsigned skipped = 0;
            for (std::size_t i = Words; i-- > 0;) {
                const std::uint64_t empty = mask(words[i] == 0);
                word = words[i] | (word & empty);
                skipped = (skipped + 64) & empty;
            }
            return skipped + std::countr_zero(word);
        } else {
            for (unsigned i = 0;; i += narrow) {
                const Bitset<narrow> part{{words[i], words[i + 1], words[i + 2], words[i + 3]}};
                if (i + narrow == Words || part.any()) return 64 * i + part.first();
            }
        }
    }

    /// This set or the empty one, without a branch.
    [[nodiscard]] Bitset only_if(bool condition) const {
        Bitset set = *this;
        for (std::uint64_t& word : set.words) word &= mask(condition);
        return set;
    }

    /// The greatest member of a set that is not empty.
    [[nodiscard]] unsigned last() const {
        unsigned i = Words - 1;
        while (i > 0 && words[i] == 0) --i;
        return 64 * i + 63 - std::countl_zero(words[i]);
    }

    template <class Visit>
    void for_each(Visit visit) const {
        for (unsigned i = 0; i < Words; ++i) {
            for (std::uint64_t word = words[i]; word != 0; word &= word - 1) {
                visit(64 * i + std::countr_zero(word));
            }
        }
    }

    Bitset& operator&=(const Bitset& other) {
        for (std::size_t i = 0; i < Words; ++i) words[i] &= other.words[i];
        return *this;
    }

    Bitset& operator|=(const Bitset& other) {
        for (std::size_t i = 0; i < Words; ++i) words[i] |= other.words[i];
        return *this;
    }

    Bitset& operator-=(const Bitset& other) {
        for (std::size_t i = 0; i < Words; ++i) words[i] &= ~other.words[i];
        return *this;
    }

    friend Bitset operator~(Bitset set) {
        for (std::uint64_t& word : set.words) word = ~word;
        return set;
    }

    friend Bitset operator&(Bitset left, const Bitset& right) { return left &= right; }
    friend Bitset operator|(Bitset left, const Bitset& right) { return left |= right; }
    friend Bitset operator-(Bitset left, const Bitset& right) { return left -= right; }

    bool operator==(const Bitset& other) const {
        return !((*this - other) | (other - *this)).any();
    }

  private:
    /// So many words stay in registers, if masks choose among them in place of branches and
    /// indices.
    static constexpr std::size_t narrow = 4;

    static std::uint64_t mask(bool condition) { return 0 - std::uint64_t{condition}; }
    static std::uint64_t bit(unsigned i) { return std::uint64_t{1} << (i % 64); }
};

inline constexpr unsigned max_bitset_capacity = 2048;

/// A Holder for each width that `with_bitset` uses.
template <template <class> class Holder>
using ForEachBitset =
    std::tuple<Holder<Bitset<1>>, Holder<Bitset<2>>, Holder<Bitset<3>>, Holder<Bitset<4>>,
               Holder<Bitset<8>>, Holder<Bitset<max_bitset_capacity / 64>>>;

/// Returns body(Bitset<Words>{}) for the first of the widths that holds 0, ..., n - 1.
template <std::size_t Words, std::size_t... Wider, class Body>
auto with_width(std::size_t n, Body body) {
    if constexpr (sizeof...(Wider) > 0) {
        if (n > Bitset<Words>::capacity) return with_width<Wider...>(n, body);
    }
    return body(Bitset<Words>{});
}

/// Each width is compiled apart. So code that is seldom `hot` gets half of them.
template <bool hot = true, class Body>
auto with_bitset(std::size_t n, Body body) {
    if constexpr (hot)
        return with_width<1, 2, 3, 4, 8, max_bitset_capacity / 64>(n, body);
    else
        return with_width<2, 8, max_bitset_capacity / 64>(n, body);
}

}  // namespace pyrandis
