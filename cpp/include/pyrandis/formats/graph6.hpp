// graph6 and sparse6, as defined in formats.txt of McKay's nauty: six bits to a character.
#pragma once

#include <bit>

#include "pyrandis/formats/listing.hpp"

namespace pyrandis {
namespace detail {

class SixBits {
  public:
    explicit SixBits(std::string_view characters) : characters_(characters) {
        require(std::ranges::all_of(characters, [](char c) { return '?' <= c && c <= '~'; }),
                "graph6 and sparse6 use only the characters from ? to ~");
    }

    [[nodiscard]] std::uint64_t remaining() const { return 6 * characters_.size() - position_; }

    std::uint64_t read(unsigned width) {
        require(width <= remaining(), "the graph is cut short");
        std::uint64_t value = 0;
        for (; width > 0; --width, ++position_) {
            value = 2 * value + ((characters_[position_ / 6] - '?') >> (5 - position_ % 6) & 1);
        }
        return value;
    }

    /// n takes 6 bits, or 18 after one ~, or 36 after two.
    std::uint64_t read_n() {
        const unsigned escapes = characters_.starts_with("~~")  ? 2
                                 : characters_.starts_with('~') ? 1
                                                                : 0;
        read(6 * escapes);
        const std::uint64_t n = read(escapes == 0 ? 6 : 18 * escapes);
        require_within_limits(n, 0);
        return n;
    }

  private:
    std::string_view characters_;
    std::uint64_t position_ = 0;
};

}  // namespace detail

/// One graph, from a line without its ending. A sparse6 line begins with a colon.
inline Listing read_graph6(std::string_view line, const Control& control) {
    const bool sparse = line.starts_with(':');
    detail::SixBits bits(line.substr(sparse ? 1 : 0));
    Listing listing;
    listing.first_id = 0;
    const std::uint64_t n = listing.n = bits.read_n();
    if (sparse) {
        const auto width = static_cast<unsigned>(std::bit_width(std::max<std::uint64_t>(n, 1) - 1));
        for (std::uint64_t v = 0; bits.remaining() > width;) {
            control.throw_if_stopped();
            v += bits.read(1);
            const std::uint64_t u = bits.read(width);
            if (std::max(u, v) >= n) break;
            if (u <= v) listing.edges.push_back({static_cast<Vertex>(u), static_cast<Vertex>(v)});
            v = std::max(u, v);
        }
        return listing;
    }
    const std::uint64_t needed = (n * (n - 1) / 2 + 5) / 6;
    require(bits.remaining() / 6 == needed, "a graph6 graph on ", n, " vertices has ", needed,
            " characters after its size, not ", bits.remaining() / 6);
    for (Vertex v = 1; v < n; ++v) {
        control.throw_if_stopped();
        for (Vertex u = 0; u < v; ++u) {
            if (bits.read(1) != 0) listing.edges.push_back({u, v});
        }
    }
    return listing;
}

}  // namespace pyrandis
