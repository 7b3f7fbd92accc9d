// Belief propagation for the hard-core law.
//
// The message from v to u is the chance that v is outside the set once u is removed: 1 / (1 + R),
// where R is v's fugacity times the messages from its other neighbours. Updating all at once would
// oscillate, so the vertices send theirs one after another, in a random order.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/chains/metropolis.hpp"

namespace pyrandis {

struct BeliefOptions {
    /// It has converged when no message changes by this fraction of itself.
    double tolerance = 1e-9;
    std::uint64_t max_sweeps = 1000;
    unsigned threads = 1;  ///< They do not affect the result.
    std::uint64_t seed = 0;
};

struct Beliefs {
    std::vector<double> marginals;
    double log_partition_function = 0;
    double entropy = 0;
    bool converged = false;
    std::uint64_t sweeps = 0;
};

namespace detail {

/// The vertices outside the 2-core, each with at most one neighbour that is not before it.
inline Vertices peel_trees(const Graph& graph, const Control& control) {
    Vertices order = vertices_where(graph.n(), [&](Vertex v) { return graph.degree(v) <= 1; });
    Vertices peeled_neighbors(graph.n());
    for (std::size_t i = 0; i < order.size(); ++i) {
        control.throw_if_stopped();
        for (const Vertex u : graph.neighbors(order[i])) {
            if (graph.degree(u) - ++peeled_neighbors[u] == 1) order.push_back(u);
        }
    }
    return order;
}

/// Splits an order into waves, so that each vertex is in a later wave than its earlier neighbours.
/// Updating wave by wave then equals updating in that order, and threads can share a wave.
inline Rows waves_of(const Graph& graph, std::span<const Vertex> order, const Control& control) {
    Vertices wave(graph.n());  // From 1.
    Vertex count = 0;
    for (const Vertex v : order) {
        control.throw_if_stopped();
        Vertex latest = 0;
        for (const Vertex u : graph.neighbors(v)) latest = std::max(latest, wave[u]);
        wave[v] = latest + 1;
        count = std::max(count, wave[v]);
    }
    return group(count, [&](auto put) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            if (wave[v] > 0) put(wave[v] - 1, v);
        }
    });
}

class Messages {
  public:
    /// From the set `start`, or if that is null from a law spread evenly over each neighbourhood.
    Messages(const Graph& graph, std::span<const double> fugacities, const Membership* start,
             const Control& control)
        : graph_(graph),
          offsets_(graph.rows().offsets.data()),
          fugacities_(fugacities),
          control_(control),
          received_(2 * graph.m()),
          opposite_(2 * graph.m()) {
        // Rows are sorted, so a vertex meets its neighbours in the order of its own row.
        Vertices next(offsets_, offsets_ + graph.n());
        for (Vertex v = 0; v < graph.n(); ++v) {
            control.throw_if_stopped();
            std::uint32_t arc = offsets_[v];
            for (const Vertex u : graph.neighbors(v)) opposite_[arc++] = next[u]++;
        }
        for (Vertex v = 0; v < graph.n(); ++v) {
            control.throw_if_stopped();
            const double odds = start != nullptr ? fugacities[v] * (*start)[v]
                                                 : 1 / (1 / fugacities[v] + graph.degree(v));
            for (auto arc = offsets_[v]; arc < offsets_[v + 1]; ++arc)
                received_[opposite_[arc]] = 1 / (1 + odds);
        }
    }

    /// Updates the messages from each vertex in turn. Returns the largest relative change.
    double send(std::span<const Vertex> senders) {
        constexpr std::size_t ahead = 2;  // Vertices; their messages are written all over memory.
        double change = 0;
        for (std::size_t i = 0; i < senders.size(); ++i) {
            control_.throw_if_stopped();
            if (i + 2 * ahead < senders.size()) fetch_row(senders[i + 2 * ahead]);
            if (i + ahead < senders.size()) fetch_targets(senders[i + ahead]);
            const Vertex v = senders[i];
            const double all = odds(v);
            for (auto arc = offsets_[v]; arc < offsets_[v + 1]; ++arc) {
                const double inverse = 1 + all / received_[arc];
                double& message = received_[opposite_[arc]];
                change = std::max(change, std::abs(message * inverse - 1));
                message = 1 / inverse;
            }
        }
        return change;
    }

    /// The marginals, and the Bethe formula for ln Z.
    void read(Beliefs& beliefs) const {
        for (Vertex v = 0; v < graph_.n(); ++v) {
            control_.throw_if_stopped();
            if (v + 1 < graph_.n()) fetch_targets(v + 1);
            const double all = odds(v);
            const double marginal = beliefs.marginals.emplace_back(all / (1 + all));
            double term = portable::log1p(all);
            for (auto arc = offsets_[v]; arc < offsets_[v + 1]; ++arc) {
                if (opposite_[arc] > arc)
                    term -= log_not_both(received_[arc], received_[opposite_[arc]]);
            }
            beliefs.log_partition_function += term;
            beliefs.entropy += term - (marginal > 0 ? marginal * portable::log(fugacities_[v]) : 0);
        }
    }

  private:
    /// That v is in the set. Beginning with the fugacity, the product vanishes only if it is
    /// negligible even without one factor.
    [[nodiscard]] double odds(Vertex v) const {
        double product = fugacities_[v];
        for (auto arc = offsets_[v]; arc < offsets_[v + 1]; ++arc) product *= received_[arc];
        return product;
    }

    /// ln(1 - (1 - a)(1 - b)), without cancellation at either end.
    static double log_not_both(double a, double b) {
        const double both = (1 - a) * (1 - b);
        return both < 0.5 ? portable::log1p(-both) : portable::log(a + b - a * b);
    }

    void fetch_row(Vertex v) const {
        for (auto arc = offsets_[v]; arc < offsets_[v + 1]; arc += 8) {
            prefetch(&received_[arc]);
            prefetch(&opposite_[arc]);
        }
    }

    void fetch_targets(Vertex v) const {
        for (auto arc = offsets_[v]; arc < offsets_[v + 1]; ++arc)
            prefetch(&received_[opposite_[arc]]);
    }

    const Graph& graph_;
    const std::uint32_t* offsets_;
    std::span<const double> fugacities_;
    const Control& control_;
    Buffer<double> received_;  ///< By each vertex from each neighbour, as in the graph's rows.
    Buffer<std::uint32_t> opposite_;  ///< The place of the message in the other direction.
};

/// Sweeps over the waves until the messages converge or the sweeps run out.
inline void converge(Messages& messages, const Rows& waves, const BeliefOptions& options,
                     Beliefs& beliefs, Control& control) {
    constexpr std::size_t vertices_per_thread = 100;  // In a wave. Fewer do not repay the waiting.
    const std::size_t worthwhile = waves.entries.size() / (waves.size() + 1) / vertices_per_thread;
    SpinBarrier barrier(
        static_cast<unsigned>(std::clamp<std::size_t>(worthwhile, 1, options.threads)));
    std::vector<double> changes(barrier.size());
    run_team(barrier, [&](unsigned thread) {
        while (!beliefs.converged && beliefs.sweeps < options.max_sweeps) {
            double change = 0;
            for (Vertex i = 0; i < waves.size(); ++i) {
                const std::size_t begin = waves[i].size() * thread / barrier.size();
                const std::size_t end = waves[i].size() * (thread + 1) / barrier.size();
                change = std::max(change, messages.send(waves[i].subspan(begin, end - begin)));
                changes[thread] = change;
                barrier.wait();
            }
            if (thread == 0) {
                const double largest = std::ranges::max(changes);
                beliefs.converged = largest <= options.tolerance;
                const double spent =
                    static_cast<double>(++beliefs.sweeps) / static_cast<double>(options.max_sweeps);
                const double digits = portable::log(largest) / portable::log(options.tolerance);
                control.progress =
                    std::clamp(std::max({spent, digits, control.progress.load()}), 0.0, 1.0);
            }
            barrier.wait();
        }
    });
}

}  // namespace detail

/// `fugacities` has one for each vertex, and `start` may be null. Trees are passed once from the
/// leaves and once back, which is exact, and only the 2-core is iterated.
inline Beliefs belief_propagation(const Graph& graph, std::span<const double> fugacities,
                                  const Membership* start, const BeliefOptions& options,
                                  Control& control) {
    constexpr double max_fugacity = 1e250;  // Above it, a product that matters could vanish.
    require(fugacities.size() == graph.n(), "there must be one fugacity for each of ", graph.n(),
            " vertices, not ", fugacities.size());
    for (const double fugacity : fugacities) {
        require(0 <= fugacity && fugacity <= max_fugacity, "fugacity must be between 0 and ",
                max_fugacity, ", not ", fugacity);
    }
    Vertices trees = detail::peel_trees(graph, control);
    const Membership in_tree = membership(graph.n(), trees);
    Vertices core = vertices_where(graph.n(), [&](Vertex v) { return in_tree[v] == 0; });
    Random(options.seed, Purpose::order).shuffle(core);

    Beliefs beliefs;
    detail::Messages messages(graph, fugacities, start, control);
    messages.send(trees);
    detail::converge(messages, detail::waves_of(graph, core, control), options, beliefs, control);
    std::ranges::reverse(trees);
    messages.send(trees);
    messages.read(beliefs);
    return beliefs;
}

}  // namespace pyrandis
