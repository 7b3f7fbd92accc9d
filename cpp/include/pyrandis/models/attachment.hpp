// Preferential attachment (Barabasi and Albert, "Emergence of scaling in random networks", 1999).
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/marks.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis {

inline void check_barabasi_albert(std::uint64_t n, std::uint64_t attach) {
    require_within_limits(n, 0);
    require(0 < attach && attach < n, "attach must be at least 1 and below n = ", n, ", not ",
            attach);
    require_within_limits(n, attach * (n - attach));
}

/// It begins with a star of `attach` edges, as NetworkX does. Each further vertex draws earlier
/// ones in proportion to their degrees, until it has `attach` different neighbours.
inline Graph barabasi_albert(std::uint64_t n, std::uint64_t attach, std::uint64_t seed,
                             const Control& control) {
    check_barabasi_albert(n, attach);
    Random random(seed, Purpose::edges);
    Buffer<Edge> edges;
    edges.reserve(attach * (n - attach));
    for (Vertex leaf = 1; leaf <= attach; ++leaf) edges.push_back({0, leaf});
    Marks drawn(static_cast<Vertex>(n));
    for (auto v = static_cast<Vertex>(attach + 1); v < n; ++v) {
        control.throw_if_stopped();
        drawn.clear();
        for (const auto earlier = static_cast<Vertex>(edges.size());
             edges.size() < earlier + attach;) {
            const Vertex end = random.below(2 * earlier);
            const Vertex u = end % 2 == 0 ? edges[end / 2].u : edges[end / 2].v;
            if (!drawn.contains(u)) edges.push_back({u, v});
            drawn.insert(u);
        }
    }
    return from_edges(n, std::move(edges), control);
}

}  // namespace pyrandis
