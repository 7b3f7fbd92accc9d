// The bound of the bit search with weights (after Jiang, Li, Liu and Manya, "A two-stage MaxSAT
// reasoning approach for the maximum weight clique problem", 2018).
//
// Each vertex splits its weight among cliques, and an independent set weighs no more than all the
// cliques. If choosing v leaves some clique with nothing to offer, perhaps after forced choices in
// others, then v can have the least weight among those cliques for nothing, and they all lose it.
#pragma once

#include <span>
#include <vector>

#include "pyrandis/core/bitset.hpp"

namespace pyrandis::detail {

template <class Set, class Weight>
class WeightedCover {
  public:
    std::uint64_t work = 0;

    /// Vertices to branch on: every independent set of candidates above `limit` has one.
    Set branching_set(std::span<const Set> adjacency, std::span<const Weight> weights,
                      const Set& candidates, Weight limit) {
        adjacency_ = adjacency.data();
        spare_ = limit;
        cliques_.clear();
        Set left_over{};
        candidates.for_each([&](unsigned v) {
            if (const Weight lack = weights[v] - joinable(v, weights[v]); lack <= spare_) {
                cover(v, weights[v]);
            } else {
                left_over.insert(v);
            }
        });
        Set branching{};
        unsigned failures = 0;
        left_over.for_each([&](unsigned v) {
            if (failures < most_failures && reason(v, weights[v])) return;
            branching.insert(v);
            ++failures;
        });
        return branching;
    }

  private:
    static constexpr unsigned words = Set::capacity / 64;
    /// Reasoning is costly, and after a few failures it seldom succeeds again.
    static constexpr unsigned most_failures = 2;
    /// Splitting a clique for a sliver of weight slows all later steps more than it tightens them.
    static constexpr double worth_splitting = 1.125;

    struct Clique {
        Set members;
        Set common;  ///< The vertices that could join.
        Weight amount;
    };

    /// Lists cliques that v can join until they weigh enough, and returns their weight.
    Weight joinable(unsigned v, Weight enough) {
        joining_.clear();
        Weight total = 0;
        for (std::uint32_t index = 0; index < cliques_.size() && total < enough; ++index) {
            if (!cliques_[index].common.contains(v) || cliques_[index].amount == 0) continue;
            joining_.push_back(index);
            total += cliques_[index].amount;
        }
        work += 10 + cliques_.size();
        return total;
    }

    /// Joins the listed cliques. The last is split if v needs only some of it, and a new one takes
    /// any weight that is left.
    void cover(unsigned v, Weight weight) {
        for (const std::uint32_t index : joining_) {
            if (weight <= 0) return;
            if (static_cast<double>(cliques_[index].amount) >
                worth_splitting * static_cast<double>(weight)) {
                cliques_.push_back(cliques_[index]);
                cliques_.back().amount -= weight;
                cliques_[index].amount = weight;
            }
            Clique& clique = cliques_[index];
            clique.members.insert(v);
            clique.common &= adjacency_[v];
            weight -= clique.amount;
            work += 4 + words;
        }
        if (weight <= 0) return;
        cliques_.push_back({Set{}, adjacency_[v], weight});
        cliques_.back().members.insert(v);
        spare_ -= weight;
    }

    /// Covers v with the help of conflicts, or changes nothing.
    bool reason(unsigned v, Weight weight) {
        const Weight joined = joinable(v, weight);
        losses_.clear();
        while (weight - joined > spare_ && find_conflict(v)) {
            Weight least = weight - joined;
            for (const std::uint32_t index : conflict_)
                least = std::min(least, cliques_[index].amount);
            for (const std::uint32_t index : conflict_) {
                cliques_[index].amount -= least;
                losses_.emplace_back(index, least);
            }
            weight -= least;
        }
        if (weight - joined <= spare_) {
            cover(v, weight);
            return true;
        }
        for (const auto& [index, loss] : losses_) cliques_[index].amount += loss;
        return false;
    }

    /// Chooses v, and then each vertex that is the last open one of a clique. If that empties a
    /// clique that v cannot join, fills conflict_ with the cliques that were needed for it.
    bool find_conflict(unsigned v) {
        Set open = ~adjacency_[v];
        forced_.clear();
        waiting_.clear();
        for (std::uint32_t index = 0; index < cliques_.size(); ++index) {
            if (cliques_[index].amount > 0 && !cliques_[index].common.contains(v))
                waiting_.push_back(index);
        }
        while (true) {
            const std::size_t forced_before = forced_.size();
            std::size_t kept = 0;
            work += (3 + words) * waiting_.size();
            for (const std::uint32_t index : waiting_) {
                const Set left = cliques_[index].members & open;
                if (left.several()) {
                    waiting_[kept++] = index;
                } else if (!left.any()) {
                    trace_conflict(index);
                    return true;
                } else if (const Set excluded = open & adjacency_[left.first()]; excluded.any()) {
                    forced_.emplace_back(index, excluded);
                    open -= excluded;
                }
            }
            waiting_.resize(kept);
            if (forced_.size() == forced_before) return false;
        }
    }

    void trace_conflict(std::uint32_t emptied) {
        conflict_.assign(1, emptied);
        Set needed = cliques_[emptied].members;
        for (std::size_t step = forced_.size(); step-- > 0;) {
            if (!(forced_[step].second & needed).any()) continue;
            conflict_.push_back(forced_[step].first);
            needed |= cliques_[forced_[step].first].members;
        }
    }

    const Set* adjacency_ = nullptr;
    Weight spare_ = 0;  ///< What further cliques may weigh.
    std::vector<Clique> cliques_;
    std::vector<std::uint32_t> joining_;
    std::vector<std::uint32_t> waiting_;
    std::vector<std::uint32_t> conflict_;
    /// A clique, and what its choice excluded.
    std::vector<std::pair<std::uint32_t, Set>> forced_;
    std::vector<std::pair<std::uint32_t, Weight>> losses_;
};

}  // namespace pyrandis::detail
