// A uniform subset of a range, in time that follows its own size.
#pragma once

#include "pyrandis/core/graph.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis::detail {

/// `count` of the numbers below `total`, in increasing order.
inline Vertices uniform_subset(Vertex total, Vertex count, Random& random, const Control& control) {
    constexpr std::uint64_t scan_per_member = 16;  // Beyond this, sorting beats a scan.
    Vertices chosen;
    chosen.reserve(count);
    if (total <= scan_per_member * count) {
        for (Vertex x = 0; chosen.size() < count; ++x) {
            control.throw_if_stopped();
            if (random.below(total - x) < count - chosen.size()) chosen.push_back(x);
        }
    }
    // No step favours a number, so all subsets of the final size are equally likely.
    while (chosen.size() < count) {
        control.throw_if_stopped();
        while (chosen.size() < count) chosen.push_back(random.below(total));
        std::ranges::sort(chosen);
        chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    }
    return chosen;
}

}  // namespace pyrandis::detail
