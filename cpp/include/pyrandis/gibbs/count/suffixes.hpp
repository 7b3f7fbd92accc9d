// Going through the sets in one order, for graphs too wide for a word of state.
//
// A state is the list of the vertices that may still be chosen: a first one, and the state of the
// rest. Its sets are those of the rest, and those with the first vertex. Equal lists are one state,
// so there are no more states than sets, and few on a long strip however wide its cliques are.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/core/random.hpp"
#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/decompose/orders.hpp"
#include "pyrandis/gibbs/count/circuit.hpp"

namespace pyrandis::detail {

/// Knuth's estimate of the number of independent sets. It stops once that is far above `enough`.
inline double estimate_sets(const Graph& graph, double enough, const Control& control) {
    constexpr int probes = 30;
    Random random(0, Purpose::order);
    double total = 0;
    for (int probe = 0; probe < probes && total < probes * enough; ++probe) {
        Vertices candidates = all_vertices(graph);
        double sets_of_size = 1;
        for (double size = 1; !candidates.empty() && total < probes * enough; ++size) {
            control.throw_if_stopped();
            sets_of_size *= static_cast<double>(candidates.size()) / size;
            total += sets_of_size;
            const Vertex v = candidates[random.below(static_cast<Vertex>(candidates.size()))];
            Vertices rest;
            std::ranges::set_difference(candidates, graph.neighbors(v), std::back_inserter(rest));
            std::erase(rest, v);
            candidates = std::move(rest);
        }
    }
    return total / probes;
}

class Suffixes {
  public:
    /// For a connected graph, if its sets are few or some order keeps the states few.
    static std::optional<Suffixes> last_resort(const Graph& graph, double most_states,
                                               const Control& control) {
        constexpr double sets_per_state = 30;  // What merging equal lists may save.
        const double few_sets = sets_per_state * most_states;
        const double pace = estimate_sets(graph, few_sets, control) < few_sets
                                ? 4 * most_states / graph.n()
                                : std::min(widest_strip, 2 * most_states / graph.n());
        return attempt(graph, pace, most_states, control);
    }

    /// If the graph is a strip, which is long beside its number of states. It soon sees if not.
    static std::optional<Suffixes> of_strip(const Graph& graph, double most_states,
                                            const Control& control) {
        return attempt(graph, std::min(widest_strip, 10.0 * graph.n()), most_states, control);
    }

    /// Adds the sets to a circuit, in which the graph's vertex v is names[v].
    Circuit::Id compile(std::span<const Vertex> names, Circuit& circuit,
                        const Control& control) const {
        std::vector<Circuit::Id> gates(states_.size(), Circuit::empty_set);
        for (std::size_t place = order_.size(); place-- > 0;) {
            control.throw_if_stopped();
            for (Id id = last_at_[place]; id != none; id = states_[id].previous) {
                const State& state = states_[id];
                gates[id] =
                    circuit.choice(names[order_[place]], gates[state.rest], gates[state.apart]);
            }
        }
        return gates[last_at_[0]];
    }

  private:
    using Id = std::uint32_t;
    static constexpr Id none = 0;  ///< The empty list.

    /// In states for each vertex. More reaches wider strips, and refuses hopeless graphs later.
    static constexpr double widest_strip = 2e4;

    struct State {
        Vertex first = no_vertex;  ///< Its place in the order.
        Id rest = none;
        Id apart = none;     ///< The rest, without the first one's neighbours.
        Id previous = none;  ///< Among the states with this first vertex.
    };

    explicit Suffixes(Vertices order) : order_(std::move(order)), last_at_(order_.size(), none) {}

    static std::optional<Suffixes> attempt(const Graph& graph, double pace, double most_states,
                                           const Control& control) {
        for (const Vertices& order : {all_vertices(graph), breadth_first_order(graph)}) {
            if (Suffixes states(order); states.explore(graph, pace, most_states, control))
                return states;
        }
        return std::nullopt;
    }

    /// Gives up if there are more than `pace` states for each vertex passed.
    bool explore(const Graph& graph, double pace, double most, const Control& control) {
        constexpr double head_start = 20;
        Vertices places(graph.n());
        Id all = none;
        for (Vertex place = graph.n(); place-- > 0;) {
            places[order_[place]] = place;
            all = list(place, all);
        }
        Marks blocked(graph.n());
        Vertices kept;
        for (Vertex place = 0; place < graph.n(); ++place) {
            const double allowed = std::min(most, graph.n() + pace * (place + head_start));
            Vertex last_blocked = place;
            blocked.clear();
            for (const Vertex u : graph.neighbors(order_[place])) {
                blocked.insert(places[u]);
                last_blocked = std::max(last_blocked, places[u]);
            }
            for (Id id = last_at_[place]; id != none; id = states_[id].previous) {
                control.throw_if_stopped();
                Id tail = states_[id].rest;
                for (; states_[tail].first <= last_blocked; tail = states_[tail].rest) {
                    if (!blocked.contains(states_[tail].first)) kept.push_back(states_[tail].first);
                }
                for (; !kept.empty(); kept.pop_back()) tail = list(kept.back(), tail);
                states_[id].apart = tail;
                if (static_cast<double>(states_.size()) > allowed) return false;
            }
        }
        return true;
    }

    Id list(Vertex first, Id rest) {
        if (2 * states_.size() > table_.size()) {
            table_.assign(2 * table_.size(), none);
            for (Id id = 1; id < states_.size(); ++id)
                find(states_[id].first, states_[id].rest) = id;
        }
        Id& known = find(first, rest);
        if (known != none) return known;
        known = static_cast<Id>(states_.size());
        states_.push_back({first, rest, none, std::exchange(last_at_[first], known)});
        return known;
    }

    Id& find(Vertex first, Id rest) {
        const std::uint64_t hash =
            (std::uint64_t{first} * 0xbf58476d1ce4e5b9 + rest) * 0x9e3779b97f4a7c15;
        std::size_t slot = hash >> std::countl_zero(table_.size() - 1);
        while (table_[slot] != none &&
               (states_[table_[slot]].first != first || states_[table_[slot]].rest != rest))
            slot = (slot + 1) & (table_.size() - 1);
        return table_[slot];
    }

    Vertices order_;
    std::vector<Id> last_at_;  ///< For each place, the last state that begins there.
    Buffer<State> states_{State{}};
    Buffer<Id> table_ = Buffer<Id>(16, none);
};

}  // namespace pyrandis::detail
