// The Collider (section 4 of the paper), which walks two k-sets towards each other.
#pragma once

#include <numeric>

#include "pyrandis/core/marks.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis {

/// A path of sets as the vertices that leave and join in each hop.
struct Hops {
    Rows removed;
    Rows added;

    [[nodiscard]] Vertex size() const { return removed.size(); }

    void append(std::span<const Vertex> leaving, std::span<const Vertex> joining) {
        removed.add_row(leaving);
        added.add_row(joining);
    }
};

class Collider {
  public:
    /// A terminal set for sigma and one for tau.
    using Terminals = std::array<Vertices, 2>;

    Collider(const Graph& graph, std::span<const Vertex> sigma, std::span<const Vertex> tau,
             const Control& control)
        : graph_(graph), control_(control), near_(graph.n()) {
        require(sigma.size() == tau.size(), "sigma and tau must have the same size, not ",
                sigma.size(), " and ", tau.size());
        for (const int side : {0, 1}) {
            const auto start = side == 0 ? sigma : tau;
            require(!find_conflict(graph, start), "sigma and tau must be independent sets");
            sides_[side].contains.assign(graph.n(), 0);
            sides_[side].neighbors_in.assign(graph.n(), 0);
        }
        for (const Vertex v : sigma) toggle(0, v);
        for (const Vertex v : tau) toggle(1, v);
    }

    [[nodiscard]] bool met() const { return distance_ == 0; }
    [[nodiscard]] Vertices vertices(int side) const { return members(sides_[side].contains); }
    [[nodiscard]] const Hops& hops(int side) const { return sides_[side].hops; }

    /// The terminal sets of v if it is augmenting (Definition 3). Finding one is a small search,
    /// which gives up after `patience` steps.
    std::optional<Terminals> terminals(Vertex v, std::uint64_t patience = ~std::uint64_t{0}) {
        require(v < graph_.n(), "v must be below n = ", graph_.n(), ", not ", v);
        const auto in_both = [&](Vertex u) {
            return (sides_[0].contains[u] & sides_[1].contains[u]) != 0;
        };
        if (met() || (sides_[0].contains[v] | sides_[1].contains[v]) != 0) return std::nullopt;
        if (std::ranges::any_of(graph_.neighbors(v), in_both)) return std::nullopt;
        near_.assign(graph_.neighbors(v));
        near_.insert(v);
        Terminals found;
        for (const int side : {0, 1}) {
            if (!find_terminals(sides_[side], v, patience, found[side])) return std::nullopt;
        }
        return found;
    }

    /// One move, which raises the overlap by at least one (Lemma 6).
    void collide(Vertex v, const Terminals& terminals, Random& random) {
        std::array<Vertices, 2> removed;
        Terminals added = terminals;
        for (const int side : {0, 1}) {
            std::ranges::copy_if(graph_.neighbors(v), std::back_inserter(removed[side]),
                                 [&](Vertex u) { return sides_[side].contains[u] != 0; });
            added[side].push_back(v);
            for (const Vertex u : removed[side]) toggle(side, u);
            for (const Vertex u : added[side]) toggle(side, u);
        }
        // Both sets are now one too large. If they have met they give up the same vertex.
        const std::array spare =
            met() ? std::array{v, v} : std::array{draw_own(0, random), draw_own(1, random)};
        for (const int side : {0, 1}) {
            toggle(side, spare[side]);
            if (std::erase(added[side], spare[side]) == 0) removed[side].push_back(spare[side]);
            if (!added[side].empty()) sides_[side].hops.append(removed[side], added[side]);
        }
    }

    /// Tries the vertices in a random order, round after round, until the sets meet or a whole
    /// round finds no augmenting vertex.
    void connect(Random& random) {
        constexpr std::uint64_t patience = 10'000;
        Vertices order(graph_.n());
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
        for (std::uint64_t turn = 0, failures = 0; !met() && failures < graph_.n();
             ++turn, ++failures) {
            control_.throw_if_stopped();
            const Vertex v = order[turn % graph_.n()];
            if (const auto found = terminals(v, patience)) {
                collide(v, *found, random);
                failures = 0;
            }
        }
    }

  private:
    struct Side {
        Membership contains;
        Buffer<Vertex> neighbors_in;
        Vertices own;  ///< Every member that the other set lacks, mixed with stale entries.
        Hops hops;
    };

    void toggle(int side, Vertex v) {
        sides_[side].contains[v] ^= 1;
        const int change = sides_[side].contains[v] != 0 ? 1 : -1;
        for (const Vertex u : graph_.neighbors(v)) sides_[side].neighbors_in[u] += change;
        const bool differ = sides_[0].contains[v] != sides_[1].contains[v];
        distance_ += differ ? 1 : -1;
        if (differ) sides_[sides_[1].contains[v]].own.push_back(v);
    }

    Vertex draw_own(int side, Random& random) {
        Vertices& own = sides_[side].own;
        while (true) {
            std::swap(own.back(), own[random.below(static_cast<Vertex>(own.size()))]);
            const Vertex v = own.back();
            own.pop_back();
            if (sides_[side].contains[v] > sides_[1 - side].contains[v]) return v;
        }
    }

    bool find_terminals(const Side& side, Vertex v, std::uint64_t patience, Vertices& chosen) {
        const std::size_t wanted = side.neighbors_in[v];
        if (static_cast<double>(wanted) > 7 * graph_.mean_degree()) return false;
        pool_.clear();
        for (const Vertex u : graph_.neighbors(v)) {
            if (side.contains[u] == 0) continue;
            std::ranges::copy_if(graph_.neighbors(u), std::back_inserter(pool_), [&](Vertex w) {
                return side.neighbors_in[w] == 1 && !near_.contains(w);
            });
        }
        // Backtracking for an independent set in the pool; its first descent is the greedy choice.
        std::vector<std::size_t> places;
        for (std::size_t next = 0; chosen.size() < wanted; ++next) {
            control_.throw_if_stopped();
            if (pool_.size() < next + wanted - chosen.size()) {
                if (chosen.empty() || patience-- == 0) return false;
                next = places.back();
                places.pop_back();
                chosen.pop_back();
            } else if (std::ranges::none_of(
                           chosen, [&](Vertex w) { return graph_.adjacent(pool_[next], w); })) {
                places.push_back(next);
                chosen.push_back(pool_[next]);
            }
        }
        return true;
    }

    const Graph& graph_;
    const Control& control_;
    std::array<Side, 2> sides_;
    std::int64_t distance_ = 0;
    Marks near_;
    Vertices pool_;
};

}  // namespace pyrandis
