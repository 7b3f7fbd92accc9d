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
    const std::uint64_t n = bits.read_n();
    listing.n = n;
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

/// A line without its ending, in sparse6 if `sparse`.
inline std::string write_graph6(const Graph& graph, bool sparse, const Control& control) {
    const std::uint64_t n = graph.n();
    std::string line = sparse ? ":" : "";
    unsigned unused = 0;  // Bits of the last character.
    const auto write = [&](std::uint64_t value, unsigned width) {
        while (width-- > 0) {
            if (unused == 0) line += '?';
            unused = (unused + 5) % 6;
            line.back() = static_cast<char>(line.back() + ((value >> width & 1) << unused));
        }
    };
    const unsigned escapes = n < 63 ? 0 : n < 258'048 ? 1 : 2;
    line.append(escapes, '~');
    write(n, escapes == 0 ? 6 : 18 * escapes);
    if (!sparse) {
        const std::size_t header = line.size();
        const std::uint64_t characters = (n * (n - 1) / 2 + 5) / 6;
        require(characters < usable_memory() / 3, "graph6 would take ", characters >> 20,
                " MB for so many vertices; write sparse6 (.s6)");
        line.append(characters, '?');
        graph.for_each_edge([&](Vertex u, std::uint64_t v) {
            const std::uint64_t bit = v * (v - 1) / 2 + u;
            line[header + bit / 6] = static_cast<char>(line[header + bit / 6] + (32 >> bit % 6));
        });
        return line;
    }
    const auto width = static_cast<unsigned>(std::bit_width(std::max<std::uint64_t>(n, 1) - 1));
    Vertex current = 0;
    for (Vertex v = 0; v < n; ++v) {
        control.throw_if_stopped();
        for (const Vertex u : graph.neighbors(v)) {
            if (u > v) break;
            if (v > current + 1) write(std::uint64_t{1} << width | v, width + 1);
            write(std::uint64_t{v == current + 1} << width | u, width + 1);
            current = v;
        }
    }
    // The padding is ones, unless they would read as a loop at the last vertex.
    if (unused > width && n == std::uint64_t{1} << width && current + 2 == n) write(0, 1);
    write(~std::uint64_t{0}, unused);
    return line;
}

}  // namespace pyrandis
