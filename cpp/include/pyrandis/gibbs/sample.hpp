// Exact sampling: from the counting tables, and by coupling from the past.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/degeneracy.hpp"
#include "pyrandis/gibbs/law.hpp"
#include "pyrandis/gibbs/metropolis.hpp"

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

struct SampleOptions {
    std::uint64_t num = 1;
    double memory_limit = 4e9;
    unsigned threads = 1;
    std::uint64_t seed = 0;

    [[nodiscard]] CountOptions counting() const { return {memory_limit, threads}; }
};

/// Each sample has its own stream, so the threads do not affect the result.
inline std::vector<Vertices> draw_samples(const SampleOptions& options, Control& control,
                                          const std::function<Vertices(Random&)>& draw) {
    std::vector<Vertices> samples(options.num);
    parallel_for(options.num, options.threads, [&](std::size_t index) {
        control.throw_if_stopped();
        Random random(options.seed, Purpose::sample, index);
        samples[index] = draw(random);
        std::ranges::sort(samples[index]);
        control.progress = static_cast<double>(index) / static_cast<double>(options.num);
    });
    return samples;
}

/// Independent draws from the law proportional to the product of the members' fugacities. Each of
/// these functions throws OutOfReach if it cannot.
inline std::vector<Vertices> sample_hard_core(const Graph& graph,
                                              const PerVertex<double>& fugacities,
                                              const SampleOptions& options, Control& control) {
    constexpr Vertex always_counted = 60;
    std::ranges::for_each(fugacities.values, require_fugacity);
    if (graph.n() > always_counted) {
        if (const auto sampler = CouplingSampler::attempt(graph, fugacities, control))
            return draw_samples(options, control,
                                [&](Random& random) { return sampler->draw(random); });
    }
    const Circuit circuit = all_sets(graph, options.counting(), control);
    const Law law(circuit, scaled(fugacities), control);
    return draw_samples(options, control, [&](Random& random) { return law.draw(random); });
}

/// Independent uniform k-sets.
inline std::vector<Vertices> sample_uniform(const Graph& graph, std::uint64_t k,
                                            const SampleOptions& options, Control& control) {
    const Circuit circuit = sets_of_size(graph, k, options.counting(), control).circuit;
    const Law law(circuit, {{fugacity_of_mean(circuit, k, control)}}, control);
    return draw_samples(options, control, [&](Random& random) { return law.draw(k, random); });
}

/// Independent uniform sets of the greatest weight.
template <class Weight>
std::vector<Vertices> sample_optimal(const Graph& graph, std::span<const Weight> weights,
                                     const SampleOptions& options, Control& control) {
    const Circuit circuit = sets_of_level(Tables(graph, Use::numbers, options.counting(), control),
                                          weights, 0, control);
    const Law law(circuit, {{Scaled::of(1)}}, control);
    return draw_samples(options, control, [&](Random& random) { return law.draw(random); });
}

}  // namespace pyrandis
