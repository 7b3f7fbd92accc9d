// What the readers return, and the checks that they share.
#pragma once

#include <charconv>

#include "pyrandis/core/build.hpp"
#include "pyrandis/formats/scanner.hpp"

namespace pyrandis {

/// A graph as a file lists it, with any repeats and loops. It does not refer to the text, which
/// can be freed before the graph is built.
struct Listing {
    std::uint64_t n = 0;
    Buffer<Edge> edges;  ///< Numbered from 0, whatever the file's first id.
    Vertex first_id = 1;
    std::vector<std::string> weights;  ///< As written; empty where none is given.

    /// Takes n and m from the header on the scanner's line.
    void announce(const Scanner& scanner, std::uint64_t vertices, std::uint64_t edge_count) {
        try {
            require_within_limits(vertices, edge_count);
        } catch (const std::invalid_argument& error) {
            scanner.fail(error.what());
        }
        n = vertices;
        edges.reserve(std::min<std::uint64_t>(edge_count, scanner.rest().size() / 4));
    }

    /// Reads an id from 1 to n.
    Vertex read_vertex(Scanner& scanner) const {
        const std::uint64_t id = scanner.natural("a vertex");
        if (id == 0 || id > n) scanner.fail("vertex ", id, " is not between 1 and n = ", n);
        return static_cast<Vertex>(id - 1);
    }
};

inline void require_complete(bool complete, std::uint64_t found, std::uint64_t announced,
                             const char* what) {
    require(complete, "the header announces ", announced, " ", what, " but the file has ", found,
            found < announced ? "; it may be cut short" : "");
}

/// Appends a number to a text.
inline void append(std::string& output, std::uint64_t number) {
    std::array<char, 20> digits{};
    output.append(digits.data(),
                  std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

}  // namespace pyrandis
