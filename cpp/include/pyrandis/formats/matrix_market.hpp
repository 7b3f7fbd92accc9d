// MatrixMarket coordinate files: "rows columns entries", then "row column [value]" for each entry.
#pragma once

#include "pyrandis/formats/listing.hpp"

namespace pyrandis {

/// Each entry is an edge, unless its value is zero.
inline Listing read_matrix_market(std::string_view data, const Control& control) {
    Scanner scanner(data, control);
    require(scanner.next_content("%#"), "there is no line 'ROWS COLUMNS ENTRIES'");
    const std::uint64_t rows = scanner.natural("the number of rows");
    const std::uint64_t columns = scanner.natural("the number of columns");
    if (scanner.at_line_end())
        scanner.fail("only the coordinate form is a graph, not the dense array form");
    const std::uint64_t entries = scanner.natural("the number of entries");
    if (rows != columns) scanner.fail("an adjacency matrix is square, not ", rows, " by ", columns);
    Listing listing;
    listing.announce(scanner, rows, entries);

    std::uint64_t found = 0;
    for (; scanner.next_content("%#"); ++found) {
        const Vertex u = listing.read_vertex(scanner);
        const Vertex v = listing.read_vertex(scanner);
        bool nonzero = scanner.at_line_end();
        while (!scanner.at_line_end()) {
            const std::string_view value = scanner.word();
            const std::string_view mantissa = value.substr(0, value.find_first_of("eE"));
            nonzero = nonzero || mantissa.find_first_not_of("+-0.,") != std::string_view::npos;
        }
        if (nonzero) listing.edges.push_back({u, v});
    }
    require_complete(found >= entries, found, entries, "entries");
    return listing;
}

}  // namespace pyrandis
