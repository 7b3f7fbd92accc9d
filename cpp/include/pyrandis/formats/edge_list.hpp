// The rows of an edge list whose layout is known, if each begins with two whole numbers.
#pragma once

#include <vector>

#include "pyrandis/formats/scanner.hpp"

namespace pyrandis {

struct IdPairs {
    std::vector<std::int64_t> ends;  ///< Two for each edge.
    std::vector<std::int64_t> lone;  ///< The ids that have a row to themselves.
};

namespace detail {

inline std::optional<std::int64_t> read_id(Scanner& scanner, std::string_view delimiter) {
    const bool zero = scanner.peek() == '0';
    const std::size_t before = scanner.rest().size();
    const auto id = scanner.try_natural(delimiter);
    if (!id || (zero && before - scanner.rest().size() > 1)) return std::nullopt;  // 007 is a name.
    return static_cast<std::int64_t>(*id);
}

/// The fields in the rest of the line. NetworkX's attributes in braces count as none.
inline std::optional<std::size_t> count_fields(Scanner& scanner, char delimiter) {
    std::size_t count = 0;
    while (!scanner.at_line_end() && scanner.peek() != '{') {
        const std::string_view word = scanner.word();
        if (word.find('"') != std::string_view::npos) return std::nullopt;
        count += delimiter == ' ' ? 1 : std::ranges::count(word, delimiter);
    }
    return count;
}

}  // namespace detail

/// Reads the rows from `first_line` on, which must have one field or `width` of them. A delimiter
/// of ' ' stands for any blanks. Returns nothing if a row is other than that, so that a fuller
/// reader can take over.
inline std::optional<IdPairs> read_id_pairs(std::string_view data, std::uint64_t first_line,
                                            char delimiter, std::size_t width,
                                            const Control& control) {
    IdPairs pairs;
    Scanner scanner(data, control);
    const std::string_view separator(&delimiter, 1);
    while (scanner.next_content("%#")) {
        if (scanner.line() < first_line) continue;
        const auto first = detail::read_id(scanner, separator);
        if (!first) return std::nullopt;
        const bool separated = scanner.skip(separator) || delimiter == ' ';
        if (scanner.at_line_end()) {
            pairs.lone.push_back(*first);
            continue;
        }
        const auto second = detail::read_id(scanner, separator);
        if (!separated || !second || detail::count_fields(scanner, delimiter) != width - 2)
            return std::nullopt;
        pairs.ends.push_back(*first);
        pairs.ends.push_back(*second);
    }
    return pairs;
}

}  // namespace pyrandis
