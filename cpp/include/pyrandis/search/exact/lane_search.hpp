// Branch and bound on a stack of subproblems, which are bounded a batch at a time.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/search/exact/lane_cover.hpp"

namespace pyrandis::detail {

/// It only says whether there is a better set. That is rare, and the caller then looks for it.
class LaneSearch {
  public:
    using Set = LaneCover::Set;

    /// Whether it proves that no independent set has more than `limit` of the candidates, given
    /// that each would have one of `branching`. It declines what the bound of one at a time does
    /// sooner.
    template <class Wider>
    static bool refutes(const BitGraph<Wider>& graph, const Wider& candidates,
                        const Wider& branching, std::int64_t limit, Budget& budget) {
        const unsigned n = candidates.size();
        if (limit > LaneCover::max_limit || n > Set::capacity ||
            n < least_clique * static_cast<double>(limit) || limit < 2 ||
            branching.size() < least_children ||
            (candidates - graph.adjacency[branching.last()]).size() > largest_child(limit))
            return false;
        Set renumbered{};
        unsigned place = 0;
        candidates.for_each([&](unsigned v) { renumbered.assign(place++, branching.contains(v)); });
        return refutes(graph.template induced<Set>(candidates).adjacency, renumbered,
                       static_cast<unsigned>(limit), budget);
    }

  private:
    /// Among smaller cliques the MaxSAT step saves more than the lanes do.
    static constexpr double least_clique = 3.5;
    /// Fewer leave the lanes empty.
    static constexpr unsigned least_children = 3;
    /// A larger one fills batches by itself, and each costs more the more vertices are in play.
    /// Wide lanes share that cost among fewer.
    static constexpr unsigned largest_child(std::int64_t limit) { return limit > 16 ? 105 : 150; }

    struct Node {
        Set candidates;
        unsigned limit;  ///< Only a set of more candidates than this matters.
    };

    LaneSearch(std::span<const Set> adjacency, Budget& budget)
        : adjacency_(adjacency), cover_(adjacency), budget_(budget) {}

    [[gnu::noinline]] static bool refutes(std::span<const Set> adjacency, const Set& branching,
                                          unsigned limit, Budget& budget) {
        budget.spend(adjacency.size() * adjacency.size() / 2);
        return dispatch([&]<class Isa>(Isa) {
            LaneSearch search(adjacency, budget);
            search.branch({Set::below(static_cast<unsigned>(adjacency.size())), limit}, branching);
            return search.run<typename Isa::Words>();
        });
    }

    template <class Words>
    bool run() {
        while (!found_ && !budget_.exhausted()) {
            // Full batches go first, from the deepest. Others wait for what may still fill them.
            if (ready<std::uint8_t>())
                expand<Words, std::uint8_t>();
            else if (ready<std::uint16_t>())
                expand<Words, std::uint16_t>();
            else if (ready<std::uint32_t>())
                expand<Words, std::uint32_t>();
            else
                return true;
        }
        return false;
    }

    /// Narrower lanes take more subproblems at once, so each width has a stack of its own.
    std::vector<Node>& stack_for(unsigned limit) {
        if (limit <= 8) return stacks_[0];
        return stacks_[limit <= 16 ? 1 : 2];
    }

    template <class Lane>
    bool ready() {
        using Batch = LaneCover::Batch<Lane>;
        const std::vector<Node>& stack = stack_for(Batch::bits);
        const auto is_empty = [](const std::vector<Node>& wider) { return wider.empty(); };
        return stack.size() >= Batch::lanes ||
               (!stack.empty() &&
                std::all_of(&stack + 1, std::to_address(stacks_.cend()), is_empty));
    }

    void branch(Node node, const Set& branching) {
        if (node.limit == 0) {
            found_ = true;
            return;
        }
        std::vector<Node>& stack = stack_for(node.limit - 1);
        node.candidates -= branching;
        branching.for_each([&](unsigned v) {
            stack.push_back({node.candidates - adjacency_[v], node.limit - 1});
            node.candidates.insert(v);
        });
    }

    template <class Words, class Lane>
    void expand() {
        using Batch = LaneCover::Batch<Lane>;
        std::vector<Node>& stack = stack_for(Batch::bits);
        const auto taken = std::span(stack).last(std::min<std::size_t>(stack.size(), Batch::lanes));
        Set all{};
        for (const Node& node : taken) all |= node.candidates;
        const unsigned n = all.any() ? all.last() + 1 : 0;
        const unsigned words = (n + 63) / 64;
        Batch batch;
        for (unsigned lane = 0; lane < taken.size(); ++lane)
            batch.put(lane, taken[lane].candidates, taken[lane].limit, words);
        for (auto lane = static_cast<unsigned>(taken.size()); lane < batch.lanes; ++lane)
            batch.put(lane, {}, 0, words);
        cover_.cover<Words>(batch, all);
        budget_.spend(500 + 8 * n + n * all.size() / 16);

        const Bitset<1> open = batch.occupied(words);
        std::array<Node, Batch::lanes> survivors;
        open.for_each([&](unsigned lane) { survivors[lane] = taken[lane]; });
        stack.resize(stack.size() - taken.size());
        open.for_each([&](unsigned lane) { branch(survivors[lane], batch.get(lane, words)); });
    }

    std::span<const Set> adjacency_;
    LaneCover cover_;
    Budget& budget_;
    std::array<std::vector<Node>, 3> stacks_;
    bool found_ = false;
};

}  // namespace pyrandis::detail
