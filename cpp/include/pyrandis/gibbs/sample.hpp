// Exact sampling: from the counting tables, and by coupling from the past.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/count.hpp"
#include "pyrandis/gibbs/metropolis.hpp"

namespace pyrandis {

/// Draws from the hard-core law by walking down a circuit.
class TableSampler {
  public:
    TableSampler(const Circuit& circuit, Scaled fugacity, const Control& control)
        : circuit_(circuit), fugacity_(fugacity) {
        circuit.evaluate(RealArithmetic{fugacity}, values_, control);
    }

    /// In no order.
    Vertices draw(Random& random) const {
        Vertices set;
        for (std::vector<Circuit::Id> pending{circuit_.root}; !pending.empty();) {
            Circuit::Id id = pending.back();
            pending.pop_back();
            while (id != Circuit::empty_set) {
                const auto [first, second, vertex] = circuit_.gates()[id];
                const bool chosen =
                    vertex != no_vertex &&
                    random.uniform() <= fugacity_ * values_[second].weight / values_[id].weight;
                if (chosen) set.push_back(vertex);
                if (vertex == no_vertex) pending.push_back(second);
                id = chosen ? second : first;
            }
        }
        return set;
    }

  private:
    const Circuit& circuit_;
    Scaled fugacity_;
    Buffer<RealArithmetic::Value> values_;
};

/// Draws uniform k-sets. Given its size a hard-core set is uniform, so it draws those at the
/// fugacity that makes size k likeliest, and discards the other sizes.
class UniformSampler {
  public:
    UniformSampler(const Circuit& circuit, std::uint64_t k, const Control& control)
        : k_(k), control_(control), sampler_(circuit, fugacity_for(circuit, k, control), control) {}

    Vertices draw(Random& random) const {
        for (int attempt = 0; attempt < 10'000'000; ++attempt) {
            control_.throw_if_stopped();
            if (Vertices set = sampler_.draw(random); set.size() == k_) return set;
        }
        throw OutOfReach(text("sets of size ", k_, " are too rare at every fugacity"));
    }

  private:
    static Scaled fugacity_for(const Circuit& circuit, std::uint64_t k, const Control& control) {
        const std::uint32_t alpha = circuit.evaluate(SizeArithmetic{}, control);
        require(k <= alpha, "k must be at most the independence number, ", alpha, ", not ", k);
        double low = -Budget::unlimited;
        double high = Budget::unlimited;
        for (double log_fugacity = 0;;) {
            const double whole = std::floor(log_fugacity);
            const Scaled fugacity =
                Scaled{1, static_cast<std::int64_t>(whole)} *
                Scaled::of(portable::exp((log_fugacity - whole) * std::numbers::ln2));
            const double excess = circuit.evaluate(RealArithmetic{fugacity}, control).mean_size -
                                  static_cast<double>(k);
            if (std::abs(excess) < 0.5 || high - low < 1e-9) return fugacity;
            (excess < 0 ? low : high) = log_fugacity;
            log_fugacity = high - low < Budget::unlimited
                               ? (low + high) / 2
                               : 2 * log_fugacity + (excess < 0 ? 2 : -2);
        }
    }

    std::uint64_t k_;
    const Control& control_;
    TableSampler sampler_;
};

/// Coupling from the past (Propp and Wilson, 1996) for heat-bath sweeps, with a bounding chain
/// (Huber, 2004): a vertex is undecided while its state depends on where the sweeps started.
class CouplingSampler {
  public:
    /// Nothing if a trial run does not couple. A draw is never abandoned, as that would bias the
    /// law, so the trial, on randomness of its own, decides whether to begin.
    static std::optional<CouplingSampler> attempt(const Graph& graph, double fugacity,
                                                  const Control& control) {
        require_fugacity(fugacity);
        CouplingSampler sampler(graph, fugacity, control);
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

    CouplingSampler(const Graph& graph, double fugacity, const Control& control)
        : graph_(&graph), control_(&control), occupancy_(fugacity / (1 + fugacity)) {}

    /// Returns the number of undecided vertices.
    std::size_t sweep(Membership& states, Random random) const {
        std::size_t left = 0;
        for (Vertex v = 0; v < graph_->n(); ++v) {
            control_->throw_if_stopped();
            unsigned around = 1;
            if (random.uniform() <= occupancy_) {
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
    double occupancy_;
    unsigned depth_ = 1;
};

struct SampleOptions {
    std::uint64_t num = 1;
    double memory_limit = 4e9;
    unsigned threads = 1;
    std::uint64_t seed = 0;
};

/// Each sample has its own stream, so the threads do not affect the result.
template <class Sampler>
std::vector<Vertices> draw_samples(const Sampler& sampler, const SampleOptions& options,
                                   Control& control) {
    std::vector<Vertices> samples(options.num);
    parallel_for(options.num, options.threads, [&](std::size_t index) {
        control.throw_if_stopped();
        Random random(options.seed, Purpose::sample, index);
        samples[index] = sampler.draw(random);
        std::ranges::sort(samples[index]);
        control.progress = static_cast<double>(index) / static_cast<double>(options.num);
    });
    return samples;
}

/// Independent draws from the law proportional to fugacity^|S|. Throws OutOfReach if it cannot.
inline std::vector<Vertices> sample_hard_core(const Graph& graph, double fugacity,
                                              const SampleOptions& options, Control& control) {
    require_fugacity(fugacity);
    if (graph.n() > 60) {
        if (const auto sampler = CouplingSampler::attempt(graph, fugacity, control)) {
            return draw_samples(*sampler, options, control);
        }
    }
    const Circuit circuit = compile(graph, options.memory_limit, control);
    return draw_samples(TableSampler(circuit, Scaled::of(fugacity), control), options, control);
}

/// Independent uniform k-sets. Throws OutOfReach if it cannot.
inline std::vector<Vertices> sample_uniform(const Graph& graph, std::uint64_t k,
                                            const SampleOptions& options, Control& control) {
    const Circuit circuit = compile(graph, options.memory_limit, control);
    return draw_samples(UniformSampler(circuit, k, control), options, control);
}

}  // namespace pyrandis
