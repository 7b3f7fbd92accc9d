// The geometry of S_k on graphs small enough to list it (section 5 of the paper).
//
// Distances here count swaps, which is half the size of the symmetric difference.
#pragma once

#include <numeric>

#include "pyrandis/core/random.hpp"
#include "pyrandis/gibbs/list/enumerate.hpp"

namespace pyrandis {

/// S_k, as bitsets.
template <class Set>
std::vector<Set> list_sets(const Graph& graph, unsigned k, std::size_t max_sets, Control& control) {
    std::vector<Set> sets;
    for (const auto stream = independent_sets(graph, k);
         const Vertices* vertices = stream->next(control);) {
        if (sets.size() == max_sets)
            throw OutOfReach(
                text("there are more than max_sets = ", max_sets, " sets of size ", k));
        Set& set = sets.emplace_back();
        for (const Vertex v : *vertices) set.insert(v);
    }
    return sets;
}

/// For each overlap from 0 to |sigma|, the number of k-sets that have it with sigma.
inline std::vector<std::uint64_t> overlap_profile(const Graph& graph, std::span<const Vertex> sigma,
                                                  std::uint64_t k, Control& control) {
    const Membership marked = membership(graph.n(), sigma);
    std::vector<std::uint64_t> counts(sigma.size() + 1);
    for (const auto stream = independent_sets(graph, k);
         const Vertices* vertices = stream->next(control);) {
        ++counts[std::ranges::count_if(*vertices, [&](Vertex v) { return marked[v] != 0; })];
    }
    return counts;
}

class DisjointSets {
  public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::uint32_t find(std::uint32_t i) {
        for (; parents_[i] != i; i = parents_[i]) parents_[i] = parents_[parents_[i]];
        return i;
    }

    /// Returns whether they were apart.
    bool unite(std::uint32_t i, std::uint32_t j) {
        i = find(i);
        j = find(j);
        parents_[std::max(i, j)] = std::min(i, j);
        return i != j;
    }

  private:
    std::vector<std::uint32_t> parents_;
};

/// An edge between two sets, given by their places in the list.
struct Link {
    std::uint32_t from;
    std::uint32_t to;
    std::uint32_t swaps;
};

namespace detail {

/// Two k-sets are one swap apart if they share k - 1 vertices, so it hashes all such subsets.
template <class Set>
void link_neighbors(std::span<const Set> sets, DisjointSets& groups, const Control& control) {
    Random random(0, Purpose::order);
    std::vector<std::uint64_t> codes(Set::capacity);
    std::ranges::generate(codes, [&] { return random.word(); });
    const std::size_t subsets = sets.size() * sets[0].size();
    // Several passes over parts of the hash range keep the table small.
    const std::size_t slots =
        std::bit_ceil(std::min(2 * subsets + 2, std::max<std::size_t>(1 << 24, 8 * sets.size())));
    const std::size_t passes = (2 * subsets + slots) / slots;
    struct Entry {
        std::uint32_t tag;
        std::uint32_t set;
    };
    Buffer<Entry> table;
    std::vector<std::pair<std::uint64_t, unsigned>> keys;
    for (std::size_t pass = 0; pass < passes; ++pass) {
        table.assign(slots, {0, no_vertex});
        for (std::uint32_t i = 0; i < sets.size(); ++i) {
            control.throw_if_stopped();
            std::uint64_t whole = 0;
            sets[i].for_each([&](unsigned v) { whole ^= codes[v]; });
            keys.clear();
            sets[i].for_each([&](unsigned v) {
                const std::uint64_t key = whole ^ codes[v];
                if ((key >> 48) * passes >> 16 != pass) return;
                prefetch(&table[key & (slots - 1)]);
                keys.emplace_back(key, v);
            });
            for (const auto& [key, v] : keys) {
                Set subset = sets[i];
                subset.erase(v);
                const auto tag = static_cast<std::uint32_t>(key >> 24);
                std::size_t slot = key & (slots - 1);
                while (table[slot].set != no_vertex &&
                       (table[slot].tag != tag || (subset - sets[table[slot].set]).any())) {
                    slot = (slot + 1) & (slots - 1);
                }
                if (table[slot].set == no_vertex) table[slot] = {tag, i};
                groups.unite(table[slot].set, i);
            }
        }
    }
}

/// A binary tree over the list, in which neighbours are similar, for finding a nearest set of
/// another group.
template <class Set>
class ForeignSearch {
  public:
    ForeignSearch(std::span<const Set> sets, std::span<const std::uint32_t> groups)
        : sets_(sets),
          groups_(groups),
          leaves_(std::bit_ceil((sets.size() + leaf - 1) / leaf)),
          nodes_(2 * leaves_) {
        for (std::size_t i = 0; i < sets.size(); ++i)
            nodes_[leaves_ + i / leaf].absorb({sets[i], sets[i], groups[i]});
        for (std::size_t node = 2 * leaves_ - 1; node > 1; --node)
            nodes_[node / 2].absorb(nodes_[node]);
    }

    /// Shortens `best` if set i has a nearer foreign set, stopping at `enough` swaps.
    void search(std::uint32_t i, Link& best, unsigned enough) const {
        // Going up from the set's own leaf meets the likeliest sets first.
        std::size_t node = leaves_ + i / leaf;
        descend(node, i, best, enough);
        for (; node > 1; node /= 2) descend(node ^ 1, i, best, enough);
    }

  private:
    static constexpr std::size_t leaf = 8;
    static constexpr std::uint32_t vacant = no_vertex;
    static constexpr std::uint32_t mixed = no_vertex - 1;

    struct Node {
        Set in_all{};
        Set in_any{};
        std::uint32_t group = vacant;

        void absorb(const Node& other) {
            if (other.group == vacant) return;
            *this = group == vacant ? other
                                    : Node{in_all & other.in_all, in_any | other.in_any,
                                           group == other.group ? group : mixed};
        }
    };

    void descend(std::size_t index, std::uint32_t i, Link& best, unsigned enough) const {
        const Node& node = nodes_[index];
        if (best.swaps <= enough || node.group == vacant || node.group == groups_[i]) return;
        if (std::max((sets_[i] - node.in_any).size(), (node.in_all - sets_[i]).size()) >=
            best.swaps)
            return;
        if (index < leaves_) {
            descend(2 * index, i, best, enough);
            return descend(2 * index + 1, i, best, enough);
        }
        const std::size_t first = (index - leaves_) * leaf;
        for (auto j = static_cast<std::uint32_t>(first); j < std::min(first + leaf, sets_.size());
             ++j) {
            const unsigned swaps = (sets_[i] - sets_[j]).size();
            if (swaps < best.swaps && groups_[j] != groups_[i]) best = {i, j, swaps};
        }
    }

    std::span<const Set> sets_;
    std::span<const std::uint32_t> groups_;
    std::size_t leaves_;
    std::vector<Node> nodes_;
};

/// Joins all groups by a minimum spanning tree, in Boruvka's rounds. The largest group need not
/// look for a neighbour, and often it is nearly everything.
template <class Set>
std::vector<Link> span_groups(std::span<const Set> sets, DisjointSets joined,
                              const Control& control) {
    std::vector<Link> tree;
    while (true) {
        std::vector<std::uint32_t> groups(sets.size());
        std::vector<std::uint32_t> sizes(sets.size());
        for (std::uint32_t i = 0; i < sets.size(); ++i) {
            groups[i] = joined.find(i);
            ++sizes[groups[i]];
        }
        const auto largest =
            static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
        if (sizes[largest] == sets.size()) return tree;
        const ForeignSearch<Set> search(sets, groups);
        std::vector<Link> nearest(sets.size(), {0, 0, no_vertex});
        for (std::uint32_t i = 0; i < sets.size(); ++i) {
            control.throw_if_stopped();
            if (groups[i] != largest) search.search(i, nearest[groups[i]], 2);
        }
        for (const Link& link : nearest) {
            if (joined.unite(link.from, link.to)) tree.push_back(link);
        }
    }
}

}  // namespace detail

struct Clustering {
    std::vector<std::uint32_t> first_member;  ///< For each set, the first set of its cluster.
    std::vector<Link> links;                  ///< A minimum spanning tree of the clusters.
    unsigned connecting_swaps = 0;            ///< The least hop that connects all sets.
};

/// The components of the sets under hops of at most `swaps` >= 1 swaps.
template <class Set>
Clustering cluster(std::span<const Set> sets, unsigned swaps, const Control& control) {
    Clustering result{std::vector<std::uint32_t>(sets.size()), {}};
    if (sets.size() < 2) return result;
    DisjointSets groups(sets.size());
    detail::link_neighbors(sets, groups, control);
    result.connecting_swaps = 1;
    for (const Link& link : detail::span_groups(sets, groups, control)) {
        result.connecting_swaps = std::max(result.connecting_swaps, link.swaps);
        if (link.swaps > swaps) {
            result.links.push_back(link);
        } else {
            groups.unite(link.from, link.to);
        }
    }
    for (std::uint32_t i = 0; i < sets.size(); ++i) result.first_member[i] = groups.find(i);
    return result;
}

struct Partition {
    Membership good;
    std::vector<std::int64_t> classes;  ///< -1 for the sets left over.
};

/// The partition of Proposition 4. A set's ball is the sets less than `inner` swaps away. It is
/// good if its ball has at most `max_ball` sets and no set is from `inner` to `outer` swaps away.
template <class Set>
Partition partition(std::span<const Set> sets, unsigned inner, unsigned outer, double max_ball,
                    Control& control) {
    Partition result{Membership(sets.size()), std::vector<std::int64_t>(sets.size(), -1)};
    std::int64_t classes = 0;
    std::vector<std::size_t> ball;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        control.throw_if_stopped();
        ball.clear();
        bool good = true;
        // From its own place on, a set that is not good soon shows it.
        for (std::size_t step = 0, j = i; step < sets.size() && good;
             ++step, j = j + 1 == sets.size() ? 0 : j + 1) {
            const unsigned swaps = (sets[i] - sets[j]).size();
            if (swaps < inner) ball.push_back(j);
            good = swaps < inner ? static_cast<double>(ball.size()) <= max_ball : swaps > outer;
        }
        result.good[i] = good ? 1 : 0;
        if (!good || result.classes[i] >= 0) continue;
        for (const std::size_t j : ball) {
            if (result.classes[j] < 0) result.classes[j] = classes;
        }
        ++classes;
    }
    return result;
}

}  // namespace pyrandis
