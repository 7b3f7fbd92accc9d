// Dynamic programming over an elimination order, for sparse graphs of any size.
//
// Eliminating a vertex joins its remaining neighbours, which are its separator. The part of the
// graph eliminated into v depends on the rest only through that separator, so v needs one table
// entry for each independent subset of it.
#pragma once

#include <bit>
#include <queue>
#include <set>

#include "pyrandis/core/random.hpp"
#include "pyrandis/gibbs/count/circuit.hpp"

namespace pyrandis::detail {

/// With the vertex itself, a state fits in a word.
inline constexpr std::size_t max_separator = 63;

/// Eliminates a vertex of least degree each time. Empty if a separator grows too large.
inline Vertices min_degree_order(const Graph& graph, const Control& control) {
    std::vector<std::set<Vertex>> neighbors(graph.n());
    using Entry = std::pair<std::size_t, Vertex>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    for (Vertex v = 0; v < graph.n(); ++v) {
        control.throw_if_stopped();
        neighbors[v].insert(graph.neighbors(v).begin(), graph.neighbors(v).end());
        queue.emplace(graph.degree(v), v);
    }
    Vertices order;
    Membership eliminated(graph.n());
    while (!queue.empty()) {
        control.throw_if_stopped();
        const auto [degree, v] = queue.top();
        queue.pop();
        if (degree != neighbors[v].size() || std::exchange(eliminated[v], 1) != 0) continue;
        if (degree > max_separator) return {};
        order.push_back(v);
        for (const Vertex u : neighbors[v]) {
            neighbors[u].insert(neighbors[v].begin(), neighbors[v].end());
            neighbors[u].erase(u);
            neighbors[u].erase(v);
            queue.emplace(neighbors[u].size(), u);
        }
        neighbors[v].clear();
    }
    return order;
}

/// Breadth first from a far end of a connected graph, which suits strips and lattices.
inline Vertices sweep_order(const Graph& graph) {
    Vertices order{0};
    for (int pass = 0; pass < 2; ++pass) {
        order = {order.back()};
        Membership seen(graph.n());
        seen[order[0]] = 1;
        for (std::size_t next = 0; next < order.size(); ++next) {
            for (const Vertex u : graph.neighbors(order[next])) {
                if (std::exchange(seen[u], 1) == 0) order.push_back(u);
            }
        }
    }
    return order;
}

/// The tree of an elimination order of a connected graph. A vertex is known here by its rank in
/// the order, and its parent is the first of its separator.
class EliminationTree {
  public:
    /// About the number of table entries; infinite if the order is of no use.
    double entries = Budget::unlimited;
    std::size_t width = 0;

    EliminationTree() = default;

    EliminationTree(const Graph& graph, Vertices order, const Control& control)
        : graph_(&graph), order_(std::move(order)), children_(order_.size()) {
        if (order_.empty()) return;
        Vertices rank(graph.n());
        for (Vertex i = 0; i < graph.n(); ++i) rank[order_[i]] = i;
        Random random(0, Purpose::order);
        double total = 0;
        Vertices bag;
        for (Vertex i = 0; i < graph.n(); ++i) {
            control.throw_if_stopped();
            bag.clear();
            for (const Vertex u : graph.neighbors(order_[i])) bag.push_back(rank[u]);
            for (const Vertex child : children_[i])
                bag.insert(bag.end(), separators_[child].begin(), separators_[child].end());
            std::erase_if(bag, [&](Vertex other) { return other <= i; });
            std::ranges::sort(bag);
            bag.erase(std::unique(bag.begin(), bag.end()), bag.end());
            width = std::max(width, bag.size());
            if (width > max_separator) return;
            separators_.entries.insert(separators_.entries.end(), bag.begin(), bag.end());
            separators_.end_row();
            if (!bag.empty()) children_[bag[0]].push_back(i);
            total += estimate_states(i, random) * (children_[i].size() > 1 ? 3 : 1);
            // The products of the small children repeat, and are then shared.
            std::ranges::stable_sort(children_[i], {},
                                     [&](Vertex child) { return separators_[child].size(); });
        }
        entries = total;
    }

    [[nodiscard]] bool usable() const { return entries < Budget::unlimited; }

    void improve(EliminationTree other) {
        if (other.entries < entries) *this = std::move(other);
    }

    [[nodiscard]] const Vertices& order() const { return order_; }

    /// Adds the gates for the graph, whose vertex v is names[v] in the circuit.
    Circuit::Id compile(Circuit& circuit, std::span<const Vertex> names,
                        const Control& control) const {
        std::vector<std::vector<Circuit::Id>> gates(order_.size());
        std::vector<std::vector<State>> states(order_.size());
        for (Vertex i = 0; i < order_.size(); ++i) {
            states[i] = list_states(i, circuit, control);
            const State neighbors = neighbors_among(i, separators_[i]);
            // For each state, the products over the children without and with the vertex.
            std::vector<std::array<Circuit::Id, 2>> products(states[i].size());
            for (const Vertex child : children_[i]) {
                const Projection project(separators_[i], separators_[child]);
                std::size_t place = 0;
                for (std::size_t s = 0; s < states[i].size(); ++s) {
                    control.throw_if_stopped();
                    // The state with the parent chosen, if it is allowed, is the one after this.
                    place = locate(project(states[i][s]), states[child], place);
                    const int options = (states[i][s] & neighbors) == 0 ? 2 : 1;
                    for (int chosen = 0; chosen < options; ++chosen) {
                        products[s][chosen] =
                            circuit.product(products[s][chosen], gates[child][place + chosen]);
                    }
                }
                release(states[child]);
                release(gates[child]);
            }
            for (std::size_t s = 0; s < states[i].size(); ++s) {
                const auto [without, with] = products[s];
                const bool blocked = (states[i][s] & neighbors) != 0;
                gates[i].push_back(blocked ? without
                                           : circuit.choice(names[order_[i]], without, with));
            }
        }
        return gates.back()[0];
    }

  private:
    /// Bit j says whether the j-th vertex of a separator is chosen.
    using State = std::uint64_t;

    [[nodiscard]] State neighbors_among(Vertex i, std::span<const Vertex> others) const {
        State mask = 0;
        for (std::size_t j = 0; j < others.size(); ++j) {
            mask |= State{graph_->adjacent(order_[i], order_[others[j]])} << j;
        }
        return mask;
    }

    /// Maps a state to the child's state in which the parent, its bit 0, is not chosen.
    class Projection {
      public:
        Projection(std::span<const Vertex> separator, std::span<const Vertex> child) {
            for (std::size_t j = 0, place = 1; j < separator.size(); ++j) {
                if (j % 8 == 0) bytes_.push_back({0});
                const State bit =
                    place < child.size() && child[place] == separator[j] ? State{1} << place++ : 0;
                for (std::size_t i = 0, count = bytes_.back().size(); i < count; ++i)
                    bytes_.back().push_back(bytes_.back()[i] | bit);
            }
        }

        State operator()(State state) const {
            State result = 0;
            for (const auto& table : bytes_)
                result |= table[std::exchange(state, state >> 8) & 0xff];
            return result;
        }

      private:
        std::vector<std::vector<State>> bytes_;
    };

    /// The place of a state, which is often just after the last one looked up.
    static std::size_t locate(State state, const std::vector<State>& states, std::size_t last) {
        for (std::size_t place = last; place < std::min(last + 3, states.size()); ++place) {
            if (states[place] == state) return place;
        }
        return std::ranges::lower_bound(states, state) - states.begin();
    }

    /// The independent subsets of a separator, in increasing order.
    [[nodiscard]] std::vector<State> list_states(Vertex i, const Circuit& circuit,
                                                 const Control& control) const {
        const auto separator = separators_[i];
        std::vector<State> states{0};
        for (std::size_t j = 0; j < separator.size(); ++j) {
            control.throw_if_stopped();
            const State neighbors = neighbors_among(separator[j], separator.first(j));
            for (std::size_t s = 0, count = states.size(); s < count; ++s) {
                if ((states[s] & neighbors) == 0) states.push_back(states[s] | State{1} << j);
            }
            if (static_cast<double>(states.size()) > 2 * circuit.room())
                circuit.refuse("about", entries);
        }
        return states;
    }

    /// Knuth's estimate of the length of list_states, from a few random subsets.
    double estimate_states(Vertex i, Random& random) const {
        const auto separator = separators_[i];
        std::array<std::pair<State, double>, 16> probes{};
        probes.fill({0, 1.0 / probes.size()});
        for (std::size_t j = 0; j < separator.size(); ++j) {
            const State neighbors = neighbors_among(separator[j], separator.first(j));
            std::uint64_t coins = random.word();
            for (auto& [state, weight] : probes) {
                if ((state & neighbors) != 0) continue;
                weight *= 2;
                state |= ((coins >>= 1) & 1) << j;
            }
        }
        double total = 0;
        for (const auto& [state, weight] : probes) total += weight;
        return total;
    }

    const Graph* graph_ = nullptr;
    Vertices order_;
    Rows separators_;
    std::vector<Vertices> children_;
};

}  // namespace pyrandis::detail
