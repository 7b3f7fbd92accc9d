// DIMACS in text and binary, and PACE, which is DIMACS without the letter before an edge.
#pragma once

#include "pyrandis/formats/listing.hpp"

namespace pyrandis {
namespace detail {

class DimacsReader {
  public:
    DimacsReader(std::string_view data, const Control& control) : scanner_(data, control) {}

    Listing read(bool edges_follow) {
        read_lines();
        require(has_header_, "there is no header such as 'p edge N M'");
        // Some files count each edge twice in the header but list it once.
        const std::uint64_t found = listing_.edges.size();
        require_complete(edges_follow || found >= m_ || (2 * found == m_ && !looks_halved()), found,
                         m_, "edges");
        if (!has_id_zero_) {
            for (Edge& edge : listing_.edges) edge = {edge.u - 1, edge.v - 1};
        }
        listing_.first_id = has_id_zero_ ? 0 : 1;
        if (!listing_.weights.empty()) {
            listing_.weights.erase(has_id_zero_ ? listing_.weights.end() - 1
                                                : listing_.weights.begin());
        }
        return std::move(listing_);
    }

  private:
    [[gnu::flatten]] void read_lines() {
        while (scanner_.next_content("c%#")) {
            if (has_header_ && scanner_.skip("e ")) {
                read_edge();
            } else if (has_header_ && scanner_.at_digit()) {
                read_edge();
                if (!names_a_graph_ && !scanner_.at_line_end())
                    scanner_.fail("an edge has two vertices; this may be a hypergraph");
            } else {
                read_rare_line();
            }
        }
    }

    [[gnu::noinline]] void read_rare_line() {
        const std::string_view kind = scanner_.word();
        if (!has_header_) {
            if (kind != "p") scanner_.fail_expecting("a header such as 'p edge N M'", kind);
            read_header();
        } else if (kind == "e" || kind == "p" || kind == "a") {
            read_edge();
        } else if (kind == "d") {
            geometric_ = true;
        } else if (kind == "x" || (kind == "v" && geometric_)) {
            return;  // The parameters and coordinates from which the edges were made.
        } else if (kind == "n" || kind == "v") {
            listing_.weights.resize(listing_.n + 1);
            const Vertex id = read_id();
            const std::string_view weight = scanner_.number("a weight");
            std::string& known = listing_.weights[id];
            if (!known.empty() && known != weight)
                scanner_.fail("vertex ", id, " has a second weight");
            known = weight;
        } else if (kind.size() < 3 ||
                   listing_.edges.size() < m_) {  // A remark may follow the edges.
            scanner_.fail_expecting("a line that begins with c, e or n", kind);
        }
    }

    void read_edge() {
        const Vertex u = read_id();
        listing_.edges.push_back({u, read_id()});
    }

    void read_header() {
        if (!scanner_.at_digit()) {
            const std::string_view problem = scanner_.word();
            if (problem.ends_with("cnf"))
                scanner_.fail_expecting("a graph, as in 'p edge N M'", problem);
            names_a_graph_ = problem == "td" || problem == "col" || problem.starts_with("edge");
        }
        const std::uint64_t n = scanner_.natural("the number of vertices");
        m_ = scanner_.natural("the number of edges");
        listing_.announce(scanner_, n, m_);
        has_header_ = true;
    }

    /// Ids run from 1 to n, or from 0 to n - 1 in a file that uses 0.
    Vertex read_id() {
        const std::uint64_t id = scanner_.natural("a vertex");
        if (id == 0 || id >= listing_.n) {
            if (id > listing_.n) scanner_.fail("vertex ", id, " exceeds n = ", listing_.n);
            has_id_zero_ = has_id_zero_ || id == 0;
            has_id_n_ = has_id_n_ || id == listing_.n;
            if (has_id_zero_ && has_id_n_) {
                scanner_.fail("ids 0 and ", listing_.n, " both occur, but there are only ",
                              listing_.n, " vertices");
            }
        }
        return static_cast<Vertex>(id);
    }

    /// Whether the edges are the first half of a list that gives each edge both ways.
    [[nodiscard]] bool looks_halved() const {
        std::vector<std::pair<Vertex, Vertex>> pairs;
        for (const auto [u, v] : listing_.edges) pairs.emplace_back(std::minmax(u, v));
        std::ranges::sort(pairs);
        return std::ranges::adjacent_find(pairs) != pairs.end();
    }

    Scanner scanner_;
    Listing listing_;
    std::uint64_t m_ = 0;
    bool has_header_ = false;
    bool names_a_graph_ = false;  ///< Otherwise a third number in a row may be a third vertex.
    bool geometric_ = false;
    bool has_id_zero_ = false;
    bool has_id_n_ = false;
};

}  // namespace detail

inline Listing read_dimacs(std::string_view data, const Control& control) {
    return detail::DimacsReader(data, control).read(false);
}

/// A line with the length of the preamble, the preamble as text, and then row v of the lower
/// triangle in v / 8 + 1 bytes, high bit first.
inline Listing read_binary_dimacs(std::string_view data, const Control& control) {
    Scanner scanner(data, control);
    scanner.next_line();
    const std::uint64_t length = scanner.natural("the length of the preamble");
    scanner.next_line();
    require_complete(length <= scanner.rest().size(), scanner.rest().size(), length,
                     "bytes of preamble");
    Listing listing = detail::DimacsReader(scanner.rest().substr(0, length), control).read(true);
    std::string_view bits = scanner.rest().substr(length);
    for (Vertex v = 0; v < listing.n; ++v) {
        control.throw_if_stopped();
        require_complete(bits.size() > v / 8, v, listing.n, "rows");
        for (Vertex u = 0; u <= v; ++u) {
            if ((bits[u / 8] >> (7 - u % 8) & 1) != 0) listing.edges.push_back({u, v});
        }
        bits.remove_prefix(v / 8 + 1);
    }
    require(bits.empty(), bits.size(), " bytes follow the last row");
    return listing;
}

}  // namespace pyrandis
