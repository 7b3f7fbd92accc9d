// The plainest edge lists, in which every row begins with two whole numbers.
#pragma once

#include <vector>

#include "pyrandis/formats/scanner.hpp"

namespace pyrandis {

struct IdPairs {
    std::vector<std::int64_t> ids;   ///< Two for each row.
    std::size_t fewest_numbers = 0;  ///< The range of the count of numbers that begin a row and
    std::size_t most_numbers = 0;    ///< are separated by blanks alone.
};

/// Returns nothing if any row is other than that, so that a fuller reader can take over.
inline std::optional<IdPairs> read_id_pairs(std::string_view data, const Control& control) {
    IdPairs pairs;
    Scanner scanner(data, control);
    const auto read_id = [&] {
        const bool zero = scanner.peek() == '0';
        const std::size_t before = scanner.rest().size();
        const auto id = scanner.try_natural(",;");
        if (!id || (zero && before - scanner.rest().size() > 1)) return false;  // 007 is a name.
        pairs.ids.push_back(static_cast<std::int64_t>(*id));
        return true;
    };
    char first_delimiter = 0;
    while (scanner.next_content("%#")) {
        if (!read_id()) return std::nullopt;
        const char delimiter = scanner.at_any_of(",;") ? scanner.peek() : ' ';
        scanner.skip({&delimiter, 1});
        if (!read_id()) return std::nullopt;
        // A change of delimiter, as in 1,000;2,000, means that it was not one.
        if (first_delimiter == 0) first_delimiter = delimiter;
        if (delimiter != first_delimiter ||
            (scanner.at_any_of(",;") && scanner.peek() != delimiter)) {
            return std::nullopt;
        }
        std::size_t numbers = 2;
        while (scanner.try_natural()) ++numbers;
        pairs.fewest_numbers =
            pairs.ids.size() == 2 ? numbers : std::min(pairs.fewest_numbers, numbers);
        pairs.most_numbers = std::max(pairs.most_numbers, numbers);
    }
    return pairs;
}

}  // namespace pyrandis
