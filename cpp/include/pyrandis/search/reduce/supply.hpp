// A maximum flow in which each vertex gives up to its weight to its neighbours, and receives up to
// its weight from them. Its minimum cut solves the linear relaxation.
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis::detail {

struct Supply {
    Rows suppliers;   ///< For each vertex, those from which it receives anything.
    Membership full;  ///< Whether it receives its whole weight.
};

/// Dinic's algorithm. A path alternates between giving more to a neighbour and taking back what
/// another vertex gives to that neighbour.
template <class Weight>
class Flow {
  public:
    Flow(const Residual<Weight>& graph, Budget& budget)
        : graph_(graph), budget_(budget), vertices_(graph.vertices()), nodes_(graph.size()) {
        for (const Vertex v : vertices_) nodes_[v].to_give = nodes_[v].to_receive = graph.weight(v);
    }

    Supply run() {
        while (find_levels()) {
            for (const Vertex v : vertices_) {
                while (nodes_[v].to_give > 0 && find_path(v)) augment();
            }
        }
        Supply supply{{}, Membership(graph_.size())};
        for (Vertex v = 0; v < graph_.size(); ++v) {
            for (const Gift& gift : nodes_[v].gifts) supply.suppliers.entries.push_back(gift.giver);
            supply.suppliers.end_row();
            supply.full[v] = nodes_[v].to_receive == 0 ? 1 : 0;
        }
        return supply;
    }

  private:
    struct Gift {
        Vertex giver;
        Weight amount;
    };

    struct Node {
        Weight to_give = 0;
        Weight to_receive = 0;
        std::vector<Gift> gifts;
        Vertex giver_level = 0;
        Vertex receiver_level = 0;
        std::uint32_t next_neighbor = 0;  ///< Those before it lead nowhere in this phase.
        std::uint32_t next_gift = 0;
    };

    /// Returns whether any path is left.
    bool find_levels() {
        Vertices queue;
        for (const Vertex v : vertices_) {
            Node& node = nodes_[v];
            std::erase_if(node.gifts, [](const Gift& gift) { return gift.amount == 0; });
            node.giver_level = node.to_give > 0 ? 0 : no_vertex;
            node.receiver_level = no_vertex;
            node.next_neighbor = node.next_gift = 0;
            if (node.to_give > 0) queue.push_back(v);
        }
        budget_.spend_or_throw(6 * vertices_.size());
        bool found = false;
        for (std::size_t next = 0; next < queue.size(); ++next) {
            const Vertex level = nodes_[queue[next]].giver_level;
            budget_.spend_or_throw(10 + 4 * graph_[queue[next]].size());
            for (const Vertex u : graph_.neighbors(queue[next])) {
                if (nodes_[u].receiver_level != no_vertex) continue;
                nodes_[u].receiver_level = level;
                found = found || nodes_[u].to_receive > 0;
                for (const Gift& gift : nodes_[u].gifts) {
                    if (nodes_[gift.giver].giver_level != no_vertex) continue;
                    nodes_[gift.giver].giver_level = level + 1;
                    queue.push_back(gift.giver);
                }
            }
        }
        return found;
    }

    [[nodiscard]] Node& receiver_of(Vertex giver) {
        return nodes_[graph_[giver][nodes_[giver].next_neighbor]];
    }

    /// Fills path_ with givers, of which the last has a neighbour with room.
    bool find_path(Vertex root) {
        for (path_.assign(1, root); !path_.empty();) {
            budget_.spend_or_throw(8);
            Node& giver = nodes_[path_.back()];
            if (giver.next_neighbor == graph_[path_.back()].size()) {
                giver.giver_level = no_vertex;
                path_.pop_back();
                continue;
            }
            Node& receiver = receiver_of(path_.back());
            const bool usable = graph_.contains(graph_[path_.back()][giver.next_neighbor]) &&
                                receiver.receiver_level == giver.giver_level;
            if (usable && receiver.to_receive > 0) return true;
            if (!usable || receiver.next_gift == receiver.gifts.size()) {
                ++giver.next_neighbor;
            } else if (const Gift& gift = receiver.gifts[receiver.next_gift];
                       gift.amount > 0 && nodes_[gift.giver].giver_level == giver.giver_level + 1) {
                path_.push_back(gift.giver);
            } else {
                ++receiver.next_gift;
            }
        }
        return false;
    }

    void augment() {
        const auto taken_back = [&](Vertex giver) -> Weight& {
            Node& receiver = receiver_of(giver);
            return giver == path_.back() ? receiver.to_receive
                                         : receiver.gifts[receiver.next_gift].amount;
        };
        Weight amount = nodes_[path_[0]].to_give;
        for (const Vertex giver : path_) amount = std::min(amount, taken_back(giver));
        nodes_[path_[0]].to_give -= amount;
        for (const Vertex giver : path_) {
            taken_back(giver) -= amount;
            std::vector<Gift>& gifts = receiver_of(giver).gifts;
            if (gifts.empty() || gifts.back().giver != giver) gifts.push_back({giver, 0});
            gifts.back().amount += amount;
        }
    }

    const Residual<Weight>& graph_;
    Budget& budget_;
    Vertices vertices_;
    std::vector<Node> nodes_;
    Vertices path_;
};

/// With unit weights the flow is a matching, which needs neither levels nor amounts.
template <class Weight>
class Matching {
  public:
    Matching(const Residual<Weight>& graph, Budget& budget)
        : graph_(graph), budget_(budget), partner_(graph.size(), no_vertex), seen_(graph.size()) {}

    Supply run() {
        Vertices free = graph_.vertices();
        for (bool backwards = false;; backwards = !backwards) {
            seen_.clear();
            if (std::erase_if(free, [&](Vertex v) { return augment(v, backwards); }) == 0) break;
        }
        Supply supply;
        for (const Vertex partner : partner_) {
            supply.full.push_back(partner != no_vertex ? 1 : 0);
            if (partner != no_vertex) supply.suppliers.entries.push_back(partner);
            supply.suppliers.end_row();
        }
        return supply;
    }

  private:
    struct Frame {
        Vertex vertex;
        std::uint32_t position;
    };

    /// A depth-first search for a way to make `root` a partner, which looks for a free neighbour
    /// before it descends (Pothen and Fan, 1990).
    bool augment(Vertex root, bool backwards) {
        const auto entry = [&](Frame frame) {
            const auto row = graph_.row(frame.vertex);
            return row[backwards ? row.size() - frame.position : frame.position - 1];
        };
        for (path_.assign(1, {root, 0}); !path_.empty();) {
            budget_.spend_or_throw(8);
            Frame& frame = path_.back();
            if (frame.position == 0) {
                for (const Vertex u : graph_.neighbors(frame.vertex)) {
                    if (partner_[u] != no_vertex) continue;
                    partner_[u] = frame.vertex;
                    for (path_.pop_back(); !path_.empty(); path_.pop_back()) {
                        partner_[entry(path_.back())] = path_.back().vertex;
                    }
                    return true;
                }
            }
            if (frame.position++ == graph_.row(frame.vertex).size()) {
                path_.pop_back();
            } else if (const Vertex u = entry(frame); graph_.contains(u) && !seen_.contains(u)) {
                seen_.insert(u);
                path_.push_back({partner_[u], 0});
            }
        }
        return false;
    }

    const Residual<Weight>& graph_;
    Budget& budget_;
    Vertices partner_;
    Marks seen_;
    std::vector<Frame> path_;
};

template <class Weight>
Supply maximum_supply(const Residual<Weight>& graph, Budget& budget) {
    return graph.unit() ? Matching(graph, budget).run() : Flow(graph, budget).run();
}

}  // namespace pyrandis::detail
