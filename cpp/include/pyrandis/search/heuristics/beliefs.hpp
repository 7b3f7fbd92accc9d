// Finding a set that was planted in a random graph, by belief propagation.
//
// The anneal stays at densities where such a set has no pull. Beliefs can be held at any density,
// and near the Kesten-Stigum density 1 / (1 + sqrt(d - 1)) a planted set draws them to itself,
// while elsewhere they freeze at random. They need a first hint: the degrees or, where those are
// equal, the lowest eigenvector (Krzakala and others, "Spectral redemption in clustering sparse
// networks", 2013).
#pragma once

#include "pyrandis/search/heuristics/greedy.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// Joins value(i) for all i below the count, in four chains that the processor can overlap.
template <class Number, class Join, class Value>
Number fold_in_four(std::size_t count, Number neutral, Join join, Value value) {
    std::array chains{neutral, neutral, neutral, neutral};
    std::size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        for (std::size_t j = 0; j < 4; ++j) chains[j] = join(chains[j], Number{value(i + j)});
    }
    for (; i < count; ++i) chains[0] = join(chains[0], Number{value(i)});
    return join(join(chains[0], chains[1]), join(chains[2], chains[3]));
}

/// By signed walks that never step straight back. It has mean 0 and variance 1, and its long tail,
/// where a planted set lies, is the positive one.
inline std::vector<float> lowest_eigenvector(const Graph& graph, int steps, Random& random,
                                             Budget& budget) {
    const auto shrink = static_cast<float>(1 / std::sqrt(graph.mean_degree() - 1));
    const auto n = static_cast<float>(graph.n());
    std::vector<float> now(graph.n());
    std::vector<float> before(graph.n());
    for (float& x : now) x = static_cast<float>(random.uniform() - 0.5);
    for (int step = 0; step < steps; ++step) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            const auto around = graph.neighbors(v);
            const float sum = fold_in_four(around.size(), 0.0F, std::plus{},
                                           [&](std::size_t i) { return now[around[i]]; });
            before[v] =
                -shrink * (sum + shrink * static_cast<float>(around.size() - 1) * before[v]);
            budget.spend_or_throw(20 + around.size() * 2 / 3);
        }
        now.swap(before);
        const float mean = std::accumulate(now.begin(), now.end(), 0.0F) / n;
        double squares = std::numeric_limits<float>::min();
        double cubes = 0;
        for (float& x : now) {
            x -= mean;
            squares += x * x;
            cubes += x * x * x;
        }
        const auto scale = static_cast<float>(std::copysign(std::sqrt(n / squares), cubes));
        for (float& x : now) x *= scale;
        for (float& x : before) x *= scale;
    }
    return now;
}

/// Beliefs at a given density, in single precision. Each arc keeps only the factor by which it last
/// divided its vertex's odds, since the message the other way follows from that and the odds.
class HeldBeliefs {
  public:
    /// `hints` are logarithms of odds, up to a constant.
    HeldBeliefs(const Graph& graph, const std::vector<float>& hints, double density)
        : graph_(graph), odds_(graph.n()), factors_(2 * graph.m()) {
        std::ranges::transform(hints, odds_.begin(), [](float x) {
            return static_cast<float>(portable::exp(std::min(x, 3.0F)));
        });
        constexpr int refinements = 8;
        for (int i = 0; i < refinements; ++i) {
            const auto scale = static_cast<float>(density / moment(1));
            for (float& odds : odds_) odds *= scale;
        }
        const auto usual = static_cast<float>(usual_factor(density));
        std::ranges::transform(graph.rows().entries, factors_.begin(),
                               [&](Vertex u) { return 1 + usual * odds_[u]; });
    }

    void sweep(double density, Budget& budget) {
        const double d = graph_.mean_degree();
        const double log_fugacity =
            portable::log(density / (1 - density)) + d * portable::log(usual_factor(density));
        double reached = moment(1);
        float* factors = factors_.data();
        for (Vertex v = 0; v < graph_.n(); factors += graph_.degree(v++)) {
            const auto around = graph_.neighbors(v);
            const float own = odds_[v];
            const double product =
                fold_in_four(around.size(), 1.0, std::multiplies{}, [&](std::size_t i) {
                    return factors[i] =
                               std::min(1 + odds_[around[i]] * (1 + own * factors[i]), surest);
                });
            const double pull = stiffness * d * (density - reached);
            odds_[v] = static_cast<float>(std::min<double>(
                portable::exp(std::min(log_fugacity + pull, 600.0)) / product, surest));
            reached += (chance(odds_[v]) - chance(own)) / graph_.n();
            budget.spend_or_throw(60 + around.size() * 3 / 2);
        }
    }

    /// Whether the likely vertices are nearly certain.
    [[nodiscard]] bool frozen() const {
        constexpr double nearly = 0.75;
        return moment(2) >= nearly * moment(1);
    }

    [[nodiscard]] Vertices likeliest_first() const {
        Vertices order = all_vertices(graph_);
        std::ranges::stable_sort(order, std::greater{}, [&](Vertex v) { return odds_[v]; });
        return order;
    }

  private:
    static constexpr float surest = 30;  ///< The greatest odds.
    /// How hard the fugacity holds the density. More follows it closely, and may overshoot.
    static constexpr double stiffness = 2;

    static double chance(double odds) { return odds / (1 + odds); }
    static double usual_factor(double density) { return (1 - density) / (1 - 2 * density); }

    /// The mean of the chances, or of their squares.
    [[nodiscard]] double moment(int power) const {
        double sum = 0;
        for (const float odds : odds_) sum += chance(odds) * (power == 1 ? 1 : chance(odds));
        return sum / graph_.n();
    }

    const Graph& graph_;
    std::vector<float> odds_;
    Buffer<float> factors_;  ///< Beside the graph's rows.
};

}  // namespace detail

/// It has one turn, in which the density rises until the beliefs freeze.
class BeliefSearch : public Step<> {
  public:
    explicit BeliefSearch(State<>& state) : Step("beliefs", state) {}

    [[nodiscard]] double claim() const override {
        constexpr double least_degree = 30;  // Below it the anneal finds what the beliefs would.
        const bool may_hide = state.instance.unit() && state.looks_random() &&
                              !state.few_candidates() && state.graph.mean_degree() >= least_degree;
        return may_hide && !tried_ && least_work() < most_of_work * state.work ? 2 : 0;
    }

    [[nodiscard]] double least_work() const override { return state.passes(regular_ ? 240 : 100); }

    void run(const Turn& turn) override {
        tried_ = true;
        const Graph& graph = state.graph;
        std::vector<float> hints(graph.n());
        if (regular_)
            hints = detail::lowest_eigenvector(graph, walk_steps, turn.random, turn.budget);
        for (float& hint : hints) hint *= hint_strength;
        const double critical = 1 / (1 + std::sqrt(graph.mean_degree() - 1));
        double fraction = regular_ ? first_fraction_if_regular : first_fraction;
        detail::HeldBeliefs beliefs(graph, hints, fraction * critical);
        unless_cut_short([&] {
            for (; fraction < last_fraction && !beliefs.frozen(); fraction += rise)
                beliefs.sweep(fraction * critical, turn.budget);
        });
        state.improve(repair(graph, beliefs.likeliest_first()), turn);
    }

  private:
    /// More finds sets on smaller budgets, and costs a graph without one more of its anneal.
    static constexpr double most_of_work = 0.3;
    /// More find sets nearer the threshold, and cost as much more.
    static constexpr int walk_steps = 60;
    static constexpr float hint_strength = 0.7F;
    // Fractions of the Kesten-Stigum density. Uneven degrees make the beliefs freeze well below it.
    // A slower rise finds smaller sets.
    static constexpr double first_fraction = 0.7;
    static constexpr double first_fraction_if_regular = 0.85;
    static constexpr double last_fraction = 1.2;
    static constexpr double rise = 0.006;

    /// Whether the degrees vary much less than in G(n,m).
    [[nodiscard]] bool nearly_regular() const {
        const Graph& graph = state.graph;
        const double d = graph.mean_degree();
        double squares = 0;
        for (Vertex v = 0; v < graph.n(); ++v)
            squares += (graph.degree(v) - d) * (graph.degree(v) - d);
        return 4 * squares < d * (graph.n() - d);
    }

    bool regular_ = nearly_regular();
    bool tried_ = false;
};

}  // namespace pyrandis
