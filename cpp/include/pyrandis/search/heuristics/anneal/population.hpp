// Annealing 256 states at once, with one bit of each in every word.
//
// A sweep reads every edge, where SparseState reads only those of the vertices that move. So each
// state gets a tenth or less of the sweeps of a lone one, which pays once it still gets thousands:
// the best of many states beats a slightly better single one.
#pragma once

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/core/build.hpp"
#include "pyrandis/search/heuristics/anneal/schedule.hpp"
#include "pyrandis/search/instance.hpp"

namespace pyrandis::detail {

class Population {
  public:
    static bool suits(const Graph& graph, const Budget& budget) {
        return graph.n() <= max_n && budget.work_left() >= few_sweeps * sweep_work(graph);
    }

    /// The vertices are visited in order of degree, which makes the length of a row predictable.
    Population(const Graph& graph, Random& random)
        : graph_(graph), random_(random), order_(by_degree(graph)), states_(graph.n(), Lanes{}) {}

    /// Returns the best independent set seen when the budget ends or the upper bound is met.
    Vertices cool(const Schedule& schedule, std::uint64_t upper_bound, Budget& budget) {
        // A short run needs selection to gather its luck. A long one does better to stay diverse.
        const double shortness = few_sweeps * sweep_work(graph_) / budget.work_left();
        const double replaced = most_replaced * std::min(1.0, shortness * shortness);
        Vertices best;
        while (best.size() < upper_bound && !budget.exhausted()) {
            for (int i = 0; i < sweeps_per_selection && budget.spend(sweep_work(graph_)); ++i) {
                sweep(schedule.beta(budget.fraction()) *
                      (1 - extra_heat * (1 - budget.fraction())));
            }
            const std::array<Vertex, lanes> sizes = measure();
            Vertices ranking(lanes);
            std::iota(ranking.begin(), ranking.end(), 0);
            for (Vertex i = 0; i < lanes; ++i) random_.draw_into(ranking, i);
            std::ranges::stable_sort(ranking, std::greater{}, [&](Vertex i) { return sizes[i]; });
            if (sizes[ranking[0]] > best.size()) budget.report((best = extract(ranking[0])).size());
            const auto count = static_cast<std::size_t>(replaced + random_.uniform());
            replace_worst(ranking, count);
            budget.spend(sweep_work(graph_) + (20 + 3 * count) * graph_.n());
        }
        return best;
    }

  private:
    using Lanes = Bitset<4>;
    static constexpr unsigned lanes = Lanes::capacity;
    static constexpr Vertex max_n = 30'000;          ///< Beyond it the states leave the cache.
    static constexpr double few_sweeps = 3000;       ///< With fewer, a lone state does better.
    static constexpr int sweeps_per_selection = 32;  ///< Measuring the states costs about two.
    static constexpr double most_replaced = 32;  ///< More gathers luck sooner, and loses diversity.
    static constexpr double extra_heat =
        0.1;  ///< At the start, it spreads the states over valleys.

    static std::uint64_t sweep_work(const Graph& graph) { return 2 * graph.m() + 6 * graph.n(); }

    /// The moves of moves.hpp. A quarter of the states may go uphill at a time, so that few
    /// vertices need a count of three, and copies of a state soon part.
    void sweep(double beta) {
        const Geometric wait(4 * portable::exp(-beta));
        std::uint64_t next_uphill = wait(random_);
        Lanes* const states = states_.data();
        for (const Vertex v : order_) {
            Lanes one{};  // The states with at least one neighbour of v,
            Lanes two{};  // and at least two.
            const auto row = graph_.neighbors(v);
            if (next_uphill-- > 0) {
                for (std::size_t i = 1; i < row.size(); i += 2) {
                    const Lanes either = states[row[i - 1]] | states[row[i]];
                    two |= (states[row[i - 1]] & states[row[i]]) | (one & either);
                    one |= either;
                }
                if (row.size() % 2 != 0) {
                    two |= one & states[row.back()];
                    one |= states[row.back()];
                }
                states[v] = ~(two | (states[v] & one));
                continue;
            }
            Lanes three{};
            for (const Vertex u : row) {
                three |= two & states[u];
                two |= one & states[u];
                one |= states[u];
            }
            Lanes uphill;
            for (std::uint64_t& word : uphill.words) word = random_.word() & random_.word();
            states[v] = (states[v] - one - uphill) | ((~two | (uphill - three)) - states[v]);
            next_uphill = wait(random_);
        }
    }

    /// The states that have v and no lower neighbour of v. This makes each state independent.
    [[nodiscard]] Lanes keeping(Vertex v) const {
        Lanes result = states_[v];
        for (const Vertex u : graph_.neighbors(v)) {
            if (u > v) break;
            result -= states_[u];
        }
        return result;
    }

    [[nodiscard]] std::array<Vertex, lanes> measure() const {
        std::array<Lanes, std::bit_width(max_n)> digits{};  // Binary counters, one for each state.
        for (Vertex v = 0; v < graph_.n(); ++v) {
            Lanes carry = keeping(v);
            for (Lanes& digit : digits) {
                const Lanes both = digit & carry;
                digit = (digit | carry) - both;
                carry = both;
            }
        }
        std::array<Vertex, lanes> sizes{};
        for (unsigned place = 0; place < digits.size(); ++place) {
            digits[place].for_each([&](unsigned lane) { sizes[lane] += 1U << place; });
        }
        return sizes;
    }

    [[nodiscard]] Vertices extract(unsigned lane) const {
        Vertices vertices;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            if (states_[v].contains(lane) && keeping(v).contains(lane)) vertices.push_back(v);
        }
        return vertices;
    }

    /// Overwrites the last `count` states of the ranking with the first.
    void replace_worst(const Vertices& ranking, std::size_t count) {
        for (Lanes& state : states_) {
            for (std::size_t i = 0; i < count; ++i) {
                state.assign(ranking[lanes - 1 - i], state.contains(ranking[i]));
            }
        }
    }

    const Graph& graph_;
    Random& random_;
    Buffer<Vertex> order_;
    Buffer<Lanes> states_;  ///< For each vertex, the states that have it.
};

}  // namespace pyrandis::detail
