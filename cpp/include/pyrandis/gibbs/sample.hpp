// Exact sampling: from the counting tables, and by coupling from the past.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/chains/coupling.hpp"
#include "pyrandis/gibbs/count/law.hpp"
#include "pyrandis/gibbs/degeneracy.hpp"

namespace pyrandis {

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
