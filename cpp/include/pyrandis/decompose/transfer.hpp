// A transfer: passing the vertices in one order, with a single table, as a transfer matrix does.
//
// The sets among the vertices passed matter to the rest only through the later vertices that they
// block, so a state is such a set of blocked vertices. That merges many more sets than a separator
// does, and suits lattices and maps, whose best trees are paths.
#pragma once

#include <bit>

#include "pyrandis/decompose/front.hpp"

namespace pyrandis::detail {

/// The plan of a transfer. Each vertex has a bit of the state from when it could first be blocked.
class Transfer {
  public:
    using State = std::uint64_t;

    struct Step {
        Vertex vertex;
        State own;     ///< Its bit, which is free again afterwards. 0 if nothing can block it.
        State blocks;  ///< The bits of its later neighbours.
    };

    /// About the number of states, summed over the steps; infinite if the order is of no use.
    double entries = Budget::unlimited;

    Transfer() = default;

    Transfer(const Graph& graph, const Vertices& order, Budget& budget) {
        std::vector<State> bits(graph.n());
        Membership passed(graph.n());
        Front front(graph);
        State used = 0;
        double total = 0;
        for (const Vertex v : order) {
            Step step{v, bits[v], 0};
            used &= ~step.own;
            passed[v] = 1;
            for (const Vertex u : graph.neighbors(v)) {
                if (passed[u] != 0) continue;
                const State lowest_unused = ~used & (used + 1);
                if (bits[u] == 0) bits[u] = lowest_unused;
                if (bits[u] == 0) return;
                used |= bits[u];
                step.blocks |= bits[u];
            }
            steps_.push_back(step);
            front.toggle(v);
            if (front.size() > longest_front) return;
            budget.spend_or_throw(10 * (front.size() + graph.degree(v)));
            total += front.states();
        }
        entries = total;
    }

    void improve(Transfer other) {
        if (other.entries < entries) *this = std::move(other);
    }

    [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

  private:
    static constexpr std::size_t longest_front = 256;

    std::vector<Step> steps_;
};

}  // namespace pyrandis::detail
