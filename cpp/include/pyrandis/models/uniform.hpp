// The paper's four models: G(n,p), G(n,m), G*(n,m) and the planted model.
#pragma once

#include <cmath>
#include <numeric>

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/random.hpp"
#include "pyrandis/models/planted.hpp"

namespace pyrandis {

inline std::uint64_t pairs_among(std::uint64_t n) { return n * (n - 1) / 2; }

namespace detail {

/// Keeps each pair u < v with first <= v < n with probability p, skipping from one to the next.
inline Rows bernoulli_pairs(Vertex n, Vertex first, double p, Random& random,
                            const Control& control) {
    const double mean = p * static_cast<double>(pairs_among(n) - pairs_among(first));
    const Geometric gap(p);
    std::array<std::uint64_t, 64> gaps{};  // Drawn in batches, so that the logarithms overlap.
    std::size_t unused = 0;
    const auto next_gap = [&] {
        if (unused == 0) {
            control.throw_if_stopped();
            for (; unused < gaps.size(); ++unused) gaps[unused] = gap(random);
        }
        return gaps[--unused];
    };
    Rows lower;
    lower.offsets.reserve(std::size_t{n} + 1);
    lower.entries.reserve(static_cast<std::size_t>(mean + 6 * std::sqrt(mean)));
    std::uint64_t u = p > 0 ? next_gap() : pairs_among(n);
    for (Vertex v = 0; v < n; ++v) {
        if (v >= first) {
            for (; u < v; u += 1 + next_gap()) lower.entries.push_back(static_cast<Vertex>(u));
            u -= v;
        }
        lower.end_row();
    }
    return lower;
}

/// A uniform m-subset of the pairs u < v with first <= v < n. Given its size a Bernoulli sample is
/// uniform, so it draws one a little too large and discards a uniform surplus.
inline Rows uniform_pairs(Vertex n, Vertex first, std::uint64_t m, Random& random,
                          const Control& control) {
    const auto pairs = static_cast<double>(pairs_among(n) - pairs_among(first));
    const double wanted = static_cast<double>(m) + 4 * std::sqrt(static_cast<double>(m));
    Rows lower;
    do {
        lower = bernoulli_pairs(n, first, wanted < pairs ? wanted / pairs : 1, random, control);
    } while (lower.entries.size() < m);
    for (std::uint64_t surplus = lower.entries.size() - m; surplus > 0;) {
        Vertex& entry = lower.entries[random.below(static_cast<Vertex>(lower.entries.size()))];
        surplus -= std::exchange(entry, no_vertex) != no_vertex ? 1 : 0;
    }
    keep_entries(lower, control, [](Vertex, Vertex entry, Vertex) { return entry != no_vertex; });
    return lower;
}

}  // namespace detail

// Each check throws what its generator would, without generating anything.

inline void check_gnp(std::uint64_t n, double p) {
    require(0 <= p && p <= 1, "p must be between 0 and 1, not ", p);
    require_within_limits(n, 0);
    require_within_limits(n, static_cast<std::uint64_t>(p * static_cast<double>(pairs_among(n))));
}

inline void check_gnm(std::uint64_t n, std::uint64_t m) {
    require_within_limits(n, 0);
    require(m <= pairs_among(n), "m must be at most n(n-1)/2 = ", pairs_among(n), ", not ", m);
    require_within_limits(n, m);
}

inline void check_gnm_star(std::uint64_t n, std::uint64_t m) {
    require_within_limits(n, m);
    require(n > 0 || m == 0, "m must be 0 when n is 0, not ", m);
}

inline void check_planted(std::uint64_t n, std::uint64_t k, std::uint64_t m) {
    require_within_limits(n, 0);
    require(k <= n, "k must be at most n = ", n, ", not ", k);
    const std::uint64_t allowed = pairs_among(n) - pairs_among(k);
    require(m <= allowed, "m must be at most ", allowed,
            ", the number of pairs not inside the planted set, not ", m);
    require_within_limits(n, m);
}

/// Each pair is an edge with probability p, independently.
inline Graph gnp(std::uint64_t n, double p, std::uint64_t seed, const Control& control) {
    check_gnp(n, p);
    Random random(seed, Purpose::edges);
    return from_lower_rows(detail::bernoulli_pairs(static_cast<Vertex>(n), 0, p, random, control),
                           control);
}

/// Uniform among the simple graphs with m edges.
inline Graph gnm(std::uint64_t n, std::uint64_t m, std::uint64_t seed, const Control& control) {
    check_gnm(n, m);
    Random random(seed, Purpose::edges);
    return from_lower_rows(detail::uniform_pairs(static_cast<Vertex>(n), 0, m, random, control),
                           control);
}

/// m independent uniform ordered pairs.
inline Buffer<Edge> gnm_star_pairs(std::uint64_t n, std::uint64_t m, std::uint64_t seed,
                                   const Control& control) {
    check_gnm_star(n, m);
    Random random(seed, Purpose::edges);
    Buffer<Edge> edges(m);
    for (Edge& edge : edges) {
        control.throw_if_stopped();
        edge = {random.below(static_cast<Vertex>(n)), random.below(static_cast<Vertex>(n))};
    }
    return edges;
}

/// G*(n,m): those pairs, with loops discarded and repeats merged.
inline Graph gnm_star(std::uint64_t n, std::uint64_t m, std::uint64_t seed,
                      const Control& control) {
    return from_edges(n, gnm_star_pairs(n, m, seed, control), control);
}

/// A uniform k-set sigma, and m uniform edges among the pairs that are not inside it.
inline Planted planted(std::uint64_t n, std::uint64_t k, std::uint64_t m, std::uint64_t seed,
                       const Control& control) {
    check_planted(n, k, m);
    Random random(seed, Purpose::edges);
    const auto size = static_cast<Vertex>(k);
    return detail::scatter(detail::uniform_pairs(static_cast<Vertex>(n), size, m, random, control),
                           size, seed, control);
}

}  // namespace pyrandis
