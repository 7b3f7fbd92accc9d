// The bound of exact search and enumeration: a cover by cliques, tightened as in MaxSAT solvers.
//
// An independent set has at most one vertex of each clique. If choosing v leaves some clique with
// no vertex to offer, perhaps after forced choices in others, then v and those cliques together
// offer no more than the cliques alone (Li and Quan, "An efficient branch-and-bound algorithm based
// on MaxSAT for the maximum clique problem", 2010). Each clique can take part in one such argument.
#pragma once

#include <span>
#include <vector>

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/core/cpu.hpp"

namespace pyrandis::detail {

template <class Set>
class CliqueCover {
  public:
    std::uint64_t work = 0;

    /// Vertices to branch on: every independent set of more than `limit` candidates has one.
    Set branching_set(std::span<const Set> adjacency, const Set& candidates, unsigned limit);

  private:
    static constexpr unsigned words = Set::capacity / 64;
    /// Exchanges often succeed among cliques this small, and among larger ones cost more than they
    /// save.
    static constexpr double small_clique = 3.5;

    Set uncovered(Set candidates, unsigned limit) {
        Set rest = candidates;
        for (unsigned index = 0; index < limit && rest.any(); ++index) {
            cliques_[index] = take_clique(
                rest, rest, [&](unsigned v) { clique_of_[v] = static_cast<std::uint16_t>(index); });
        }
        const unsigned count = candidates.size();
        work += (6 + words) * count;
        if (rest.any() && count <= small_clique * limit) exchange(candidates, rest, limit);

        Set unused = candidates - rest;
        Set branching{};
        while (rest.any()) {
            // One argument serves a whole clique of further vertices: a set has only one of them.
            Set used{};
            take_clique(rest, rest, [&](unsigned v) {
                if (!refute(v, unused, used)) branching.insert(v);
            });
            unused -= used;
        }
        return branching;
    }

    /// Removes from `rest` a greedy clique among `open`, a part of it that is not empty. Calls
    /// visit(v) for each member, and returns them all.
    template <class Visit>
    Set take_clique(Set open, Set& rest, Visit visit) {
        const Set before = rest;
        do {
            const unsigned v = open.first();
            rest.erase(v);
            open &= adjacency_[v];
            visit(v);
        } while (open.any());
        return before - rest;
    }

    /// Those of `among` that are adjacent to all the members.
    [[nodiscard]] Set common_neighbors(Set members, Set among) const {
        while (members.any()) {
            const unsigned v = members.first();
            members.erase(v);
            among &= adjacency_[v];
        }
        return among;
    }

    /// Moves vertices that fit a second clique there, if that makes room for some of the rest.
    void exchange(const Set& candidates, Set& rest, unsigned limit) {
        Set movable{};
        for (unsigned index = 0; index < limit; ++index) {
            Set fitting = common_neighbors(cliques_[index], candidates);
            movable |= fitting;
            while (fitting.any()) {
                const unsigned v = fitting.first();
                fitting.erase(v);
                second_clique_[v] = static_cast<std::uint16_t>(index);
            }
        }
        work += (6 + words) * (candidates.size() + 3 * movable.size());
        // The cliques are maximal among the rest, so each of these is in one.
        movable.for_each([&](unsigned v) {
            const std::uint16_t from = clique_of_[v];
            const std::uint16_t to = second_clique_[v];
            Set staying = cliques_[from];
            staying.erase(v);
            const Set entering = common_neighbors(staying, rest);
            // An earlier move may have changed the second clique.
            if (!entering.any() || (cliques_[to] - adjacency_[v]).any()) return;
            cliques_[to].insert(v);
            clique_of_[v] = to;
            cliques_[from] =
                staying | take_clique(entering, rest, [&](unsigned u) { clique_of_[u] = from; });
        });
    }

    /// Calls visit(index) for each clique that has one of the vertices, until it returns true.
    template <class Visit>
    bool any_clique(Set vertices, Visit visit) {
        while (vertices.any()) {
            const unsigned index = clique_of_[vertices.first()];
            vertices -= cliques_[index];
            work += 6 + 2 * words;
            if (visit(index)) return true;
        }
        return false;
    }

    /// Chooses v, and then each vertex that is the last open one of its clique. If that empties a
    /// clique, adds the cliques that were needed for it to `used`.
    bool refute(unsigned v, Set open, Set& used) {
        // Step 0 is v, and step i > 0 the choice forced in clique forced_[i].
        unsigned steps = 1;
        for (unsigned step = 0; step < steps; ++step) {
            if (step > 0) v = (cliques_[forced_[step]] & open).first();
            excluded_[step] = open & adjacency_[v];
            open -= adjacency_[v];
            Set needed;
            const bool emptied = any_clique(excluded_[step], [&](unsigned index) {
                needed = cliques_[index];
                const Set left = needed & open;
                if (!left.any()) return true;
                forced_[steps] = index;
                steps += left.several() ? 0 : 1;
                return false;
            });
            if (!emptied) continue;
            for (; step > 0; --step)
                needed |= cliques_[forced_[step]].only_if((excluded_[step] & needed).any());
            used |= needed;
            return true;
        }
        return false;
    }

    const Set* adjacency_ = nullptr;
    std::vector<Set> cliques_;
    std::vector<std::uint16_t> clique_of_;
    std::vector<std::uint16_t> second_clique_;
    std::vector<unsigned> forced_;
    std::vector<Set> excluded_;
};

template <class Set>
Set CliqueCover<Set>::branching_set(std::span<const Set> adjacency, const Set& candidates,
                                    unsigned limit) {
    if (limit == 0) return candidates;
    adjacency_ = adjacency.data();
    if (cliques_.size() < limit) {
        clique_of_.resize(Set::capacity);
        second_clique_.resize(Set::capacity);
        cliques_.resize(limit);
        forced_.resize(limit + 2);
        excluded_.resize(limit + 1);
    }
    return dispatch_scalar([&] { return uncovered(candidates, limit); });
}

}  // namespace pyrandis::detail
