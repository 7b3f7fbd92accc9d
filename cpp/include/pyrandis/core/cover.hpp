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

namespace pyrandis::detail {

template <class Set>
class CliqueCover {
  public:
    std::uint64_t work = 0;

    /// Vertices to branch on: every independent set of more than `limit` candidates has one.
    Set branching_set(std::span<const Set> adjacency, const Set& candidates, unsigned limit) {
        if (limit == 0) return candidates;
        adjacency_ = adjacency.data();
        if (cliques_.size() < limit) {
            clique_of_.resize(Set::capacity);
            cliques_.resize(limit);
            forced_.resize(limit + 2);
            excluded_.resize(limit + 1);
        }
        Set rest = candidates;
        for (unsigned index = 0; index < limit; ++index) {
            cliques_[index] = take_clique(rest, index);
            if (!rest.any()) return rest;
        }
        // Exchanges often succeed among small cliques, and among large ones cost more than they
        // save.
        constexpr double small_clique = 3.5;
        if (candidates.size() <= small_clique * limit) {
            Set(rest).for_each([&](unsigned v) {
                if (insert_by_exchange(v, candidates - rest)) rest.erase(v);
            });
        }
        Set unused = candidates - rest;
        Set branching{};
        while (rest.any()) {
            // One argument serves a whole clique of further vertices: a set has only one of them.
            Set used{};
            take_clique(rest, 0).for_each([&](unsigned v) {
                if (!refute(v, unused, used)) branching.insert(v);
            });
            unused -= used;
        }
        return branching;
    }

  private:
    static constexpr unsigned words = Set::capacity / 64;

    Set take_clique(Set& rest, unsigned index) {
        Set clique{};
        Set open = rest;
        for (unsigned i = 0; i < words; ++i) {
            while (open.words[i] != 0) {
                const int bit = std::countr_zero(open.words[i]);
                clique.words[i] |= std::uint64_t{1} << bit;
                clique_of_[64 * i + bit] = static_cast<std::uint16_t>(index);
                open &= adjacency_[64 * i + bit];
                work += 6 + words;
            }
        }
        rest -= clique;
        return clique;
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

    bool join(unsigned v, unsigned index) {
        if ((cliques_[index] - adjacency_[v]).any()) return false;
        cliques_[index].insert(v);
        clique_of_[v] = static_cast<std::uint16_t>(index);
        return true;
    }

    /// Puts v in a clique, if need be after moving the one member that is in its way to another.
    bool insert_by_exchange(unsigned v, const Set& covered) {
        return any_clique(adjacency_[v] & covered, [&](unsigned index) {
            const Set apart = cliques_[index] - adjacency_[v];
            if (apart.several()) return false;
            if (apart.any()) {
                const unsigned u = apart.first();
                const Set elsewhere = (adjacency_[u] & covered) - cliques_[index];
                if (!any_clique(elsewhere, [&](unsigned other) { return join(u, other); }))
                    return false;
                cliques_[index].erase(u);
            }
            return join(v, index);
        });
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
            for (; step > 0; --step) {
                if ((excluded_[step] & needed).any()) needed |= cliques_[forced_[step]];
            }
            used |= needed;
            return true;
        }
        return false;
    }

    const Set* adjacency_ = nullptr;
    std::vector<Set> cliques_;
    std::vector<std::uint16_t> clique_of_;
    std::vector<unsigned> forced_;
    std::vector<Set> excluded_;
};

}  // namespace pyrandis::detail
