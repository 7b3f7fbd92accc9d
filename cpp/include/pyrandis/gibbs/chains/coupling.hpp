// Exact samples of the hard-core law on graphs too wide to count.
#pragma once

#include "pyrandis/gibbs/chains/metropolis.hpp"
#include "pyrandis/gibbs/count/arithmetic.hpp"

namespace pyrandis {

/// Coupling from the past (Propp and Wilson, 1996) for heat-bath sweeps, with a bounding chain
/// (Huber, 2004): a vertex is undecided while its state depends on where the sweeps started.
class CouplingSampler {
  public:
    /// Nothing if a trial run does not couple. A draw is never abandoned, as that would bias the
    /// law, so the trial, on randomness of its own, decides whether to begin.
    static std::optional<CouplingSampler> attempt(const Graph& graph,
                                                  const PerVertex<double>& fugacities,
                                                  const Control& control) {
        CouplingSampler sampler(graph, fugacities, control);
        Membership states(graph.n(), undecided);
        // A run that will couple shows it by halving the undecided vertices again and again.
        constexpr unsigned patience = 64;
        std::size_t to_halve = graph.n();
        for (unsigned last_halving = 0; sampler.depth_ <= last_halving + patience;
             ++sampler.depth_) {
            const std::size_t left =
                sampler.sweep(states, Random(0, Purpose::pilot, sampler.depth_));
            if (left == 0) return sampler;
            if (2 * left > to_halve) continue;
            to_halve = left;
            last_halving = sampler.depth_;
        }
        return std::nullopt;
    }

    Vertices draw(Random& random) const {
        const std::uint64_t seed = random.word();
        for (std::uint64_t depth = depth_ + depth_ / 4;; depth *= 2) {
            Membership states(graph_->n(), undecided);
            std::size_t left = 0;
            for (std::uint64_t ago = depth; ago > 0; --ago)
                left = sweep(states, Random(seed, Purpose::sample, ago));
            if (left == 0) return members(states);
        }
    }

  private:
    // A vertex that is not undecided is 1 in the set and 0 outside it.
    static constexpr std::uint8_t undecided = 2;

    CouplingSampler(const Graph& graph, PerVertex<double> fugacities, const Control& control)
        : graph_(&graph), control_(&control), occupancies_(std::move(fugacities)) {
        for (double& value : occupancies_.values) value /= 1 + value;
    }

    /// Returns the number of undecided vertices.
    std::size_t sweep(Membership& states, Random random) const {
        std::size_t left = 0;
        for (Vertex v = 0; v < graph_->n(); ++v) {
            control_->throw_if_stopped();
            unsigned around = 1;
            if (random.uniform() <= occupancies_[v]) {
                around = 0;
                for (const Vertex u : graph_->neighbors(v)) around |= states[u];
            }
            states[v] = around == 0 ? 1 : around == undecided ? undecided : 0;
            left += states[v] / undecided;
        }
        return left;
    }

    const Graph* graph_;
    const Control* control_;
    PerVertex<double> occupancies_;
    unsigned depth_ = 1;
};

}  // namespace pyrandis
