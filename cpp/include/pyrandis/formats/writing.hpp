// Writing rows of vertices: the edges of a graph, or sets.
#pragma once

#include "pyrandis/formats/listing.hpp"

namespace pyrandis {

struct RowStyle {
    std::vector<std::string> names;  ///< With none, the vertices are numbered from `first_id`.
    std::uint64_t first_id = 0;
    std::string opening;
    std::string between;
    std::string closing;

    void append_row(std::string& output, std::span<const Vertex> row) const {
        output += opening;
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (i > 0) output += between;
            if (names.empty())
                append(output, row[i] + first_id);
            else
                output += names.at(row[i]);
        }
        output += closing;
    }
};

inline std::string write_edges(const Graph& graph, const RowStyle& style, const Control& control) {
    std::string output;
    graph.for_each_edge([&](Vertex u, Vertex v) {
        control.throw_if_stopped();
        style.append_row(output, std::array{u, v});
    });
    return output;
}

/// The sets lie end to end.
inline std::string write_sets(std::span<const Vertex> members, std::span<const Vertex> ends,
                              const RowStyle& style, const Control& control) {
    std::string output;
    for (Vertex begin = 0; const Vertex end : ends) {
        control.throw_if_stopped();
        require(begin <= end && end <= members.size(), "the ends of the sets must increase");
        style.append_row(output, members.subspan(begin, end - begin));
        begin = end;
    }
    return output;
}

}  // namespace pyrandis
