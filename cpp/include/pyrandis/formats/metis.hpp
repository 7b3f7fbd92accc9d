// METIS: a header "n m [fmt [ncon]]", then a line of neighbours for each vertex.
#pragma once

#include "pyrandis/formats/listing.hpp"

namespace pyrandis {

inline Listing read_metis(std::string_view data, const Control& control) {
    Scanner scanner(data, control);
    require(scanner.next_content("%#"), "there is no header 'N M'");
    const std::uint64_t n = scanner.natural("the number of vertices");
    const std::uint64_t m = scanner.natural("the number of edges");
    const std::uint64_t fmt = scanner.at_line_end() ? 0 : scanner.natural("fmt");
    const std::uint64_t ncon = scanner.at_line_end() ? 1 : scanner.natural("ncon");
    scanner.expect_line_end();
    if (fmt % 10 > 1 || fmt / 10 % 10 > 1 || fmt / 100 > 1) {
        scanner.fail("fmt must be up to three binary digits, not ", fmt);
    }
    if (ncon > 1) scanner.fail("a vertex may have one weight, not ", ncon);
    const bool has_sizes = fmt / 100 == 1;
    const bool has_weights = fmt / 10 % 10 == 1;
    const bool has_edge_weights = fmt % 10 == 1;
    Listing listing;
    listing.announce(scanner, n, m);

    Vertex v = 0;
    std::uint64_t loops = 0;
    while (scanner.next_line()) {
        if (scanner.at_any_of("%#") || (v == n && scanner.at_line_end())) continue;
        if (v == n)
            scanner.fail("the header announces only ", n, " vertices (a blank line counts as one)");
        if (has_sizes) scanner.natural("the size of a vertex");
        if (has_weights) listing.weights.emplace_back(scanner.number("a weight"));
        while (!scanner.at_line_end()) {
            listing.edges.push_back({v, listing.read_vertex(scanner)});
            loops += listing.edges.back().v == v ? 1 : 0;
            if (has_edge_weights) scanner.number("the weight of an edge");
        }
        ++v;
    }
    // Editors drop the blank lines of isolated vertices at the end; then all edges are there.
    const std::uint64_t arcs = listing.edges.size();
    require_complete(
        v == n || (!has_weights && arcs == 2 * m &&
                   std::ranges::all_of(listing.edges, [&](Edge edge) { return edge.v < v; })),
        v, n, "vertices");
    // With edges listed one way only, or counted twice in m, the header is harder to check.
    if (arcs != 2 * m && arcs + loops != 2 * m && arcs != m) {
        const std::uint64_t distinct = from_edges(n, listing.edges, control).m();
        require_complete(distinct >= m, distinct, m, "edges");
    }
    return listing;
}

/// A line of neighbours for each vertex, after its weight if there are weights.
inline std::string write_metis_rows(const Graph& graph, std::span<const std::string> weights,
                                    const Control& control) {
    require(weights.empty() || weights.size() == graph.n(),
            "there must be a weight for each vertex");
    std::string output;
    for (Vertex v = 0; v < graph.n(); ++v) {
        control.throw_if_stopped();
        const std::size_t line_begin = output.size();
        if (!weights.empty()) output += weights[v];
        for (const Vertex u : graph.neighbors(v)) {
            if (output.size() > line_begin) output += ' ';
            append(output, u + 1);
        }
        output += '\n';
    }
    return output;
}

}  // namespace pyrandis
