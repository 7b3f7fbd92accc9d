// Listing the sets of a circuit by falling weight.
//
// The best set takes the better side of every gate. Any other is known by its detours: the gates at
// which it takes the worse side, each at a loss that does not depend on the others.
#pragma once

#include <queue>

#include "pyrandis/gibbs/count/arithmetic.hpp"
#include "pyrandis/gibbs/count/circuit.hpp"
#include "pyrandis/gibbs/list/set_stream.hpp"

namespace pyrandis {

class RankedSets final : public SetStream {
  public:
    /// Weights may have any sign, and with none each vertex weighs 1.
    RankedSets(Circuit circuit, std::vector<Wide> weights, const Control& control)
        : circuit_(std::move(circuit)),
          weights_(std::move(weights)),
          arithmetic_{weights_},
          best_(circuit_.values(arithmetic_, control)) {
        queue_.push({0, 0, Circuit::empty_set});
    }

    /// A set's successors are its least further detour, and the next least in place of its last.
    const Vertices* next(Control& control) override {
        control.throw_if_stopped();
        if (queue_.empty()) return nullptr;
        const Route route = routes_.emplace_back(queue_.top());
        queue_.pop();
        if (route.detour != Circuit::empty_set)
            follow(route.parent, {route.loss - routes_[route.parent].loss, route.detour});
        follow(routes_.size() - 1, {0, Circuit::empty_set});
        return &set_;
    }

  private:
    /// Its parent's detours, and one at a gate that is met after them.
    struct Route {
        Wide loss;
        std::size_t parent;
        Circuit::Id detour;

        /// Among equals the newest come first, which keeps the queue short.
        bool operator<(const Route& other) const {
            return std::tie(other.loss, parent, detour) <
                   std::tie(loss, other.parent, other.detour);
        }
    };

    /// Makes set_ that of a route, and queues its least further detour above `after`.
    void follow(std::size_t route, std::pair<Wide, Circuit::Id> after) {
        std::vector<Circuit::Id> detours;
        for (std::size_t i = route; i != 0; i = routes_[i].parent)
            detours.push_back(routes_[i].detour);
        std::optional<std::pair<Wide, Circuit::Id>> least;
        circuit_.descend(set_, [&](Circuit::Id id) {
            const Circuit::Gate& gate = circuit_.gates()[id];
            const Wide first = best_[gate.first];
            const Wide second = gate.has_vertex()
                                    ? arithmetic_.with(gate.vertex, best_[gate.second])
                                    : best_[gate.second];
            if (detours.empty()) {
                const std::pair option(best_[id] - std::min(first, second), id);
                if (after < option && (!least || option < *least)) least = option;
            } else if (detours.back() == id) {
                detours.pop_back();
                return second <= first;
            }
            return second > first;
        });
        if (least) queue_.push({routes_[route].loss + least->first, route, least->second});
    }

    Circuit circuit_;
    std::vector<Wide> weights_;
    BestArithmetic<Wide> arithmetic_;
    Buffer<Wide> best_;
    std::vector<Route> routes_;  ///< Of the sets listed.
    std::priority_queue<Route> queue_;
    Vertices set_;
};

}  // namespace pyrandis
