// Annealing 256 states at once, with one bit of each in every word.
//
// A sweep reads every edge, where SparseState reads only those of the vertices that move. So each
// state gets a tenth or less of the sweeps of a lone one, which pays once it still gets thousands:
// the best of many states beats a slightly better single one.
#pragma once

#include "pyrandis/core/bitset.hpp"
#include "pyrandis/search/heuristics/anneal/cooling.hpp"
#include "pyrandis/search/heuristics/anneal/slots.hpp"
#include "pyrandis/search/instance.hpp"

namespace pyrandis::detail {

class Replicas {
  public:
    using Slot = std::uint16_t;  ///< Narrow rows leave more of the cache to the states.

    /// Against a lone state's, the start is a tenth hotter, which spreads the states over valleys,
    /// and above degree 10 the cold is shorter, since selection does its work.
    static constexpr ScheduleFit fit{.start = 0.63,
                                     .start_per_log_d = 0.62,
                                     .start_over_d = 11,
                                     .small_start = 3.65,
                                     .lingering = -0.58,
                                     .lingering_per_log_d = 0.45,
                                     .knee_at = 0.55};

    static bool suits(const Graph& graph, const Budget& budget) {
        const double sweeps = std::max(few_sweeps, few_sweeps_per_degree * graph.mean_degree());
        return graph.n() <= max_n && budget.work_left() >= sweeps * sweep_work(graph);
    }

    Replicas(const Graph& graph, const Slots& slots, const SlotRows<Slot>& rows, Random& random)
        : graph_(graph), slots_(slots), rows_(rows), random_(random), states_(graph.n(), Lanes{}) {}

    /// Returns the best independent set seen when the budget ends or the upper bound is met.
    Vertices cool(const Cooling& schedule, std::uint64_t upper_bound, const Turn& turn) {
        Budget& budget = turn.budget;
        // A short run needs selection to gather its luck. A long one does better to stay diverse.
        const double short_run = std::max(few_sweeps, short_run_per_vertex * graph_.n());
        const double shortness = short_run * sweep_work(graph_) / budget.work_left();
        const double replaced = most_replaced * std::min(1.0, shortness * shortness);
        Vertices best;
        while (best.size() < upper_bound && !budget.exhausted()) {
            for (int i = 0; i < sweeps_per_selection && budget.spend(sweep_work(graph_)); ++i) {
                sweep(schedule.beta(budget.fraction()));
            }
            make_independent();
            const std::array<Vertex, lanes> sizes = measure();
            Vertices ranking(lanes);
            std::iota(ranking.begin(), ranking.end(), 0);
            for (Vertex i = 0; i < lanes; ++i) random_.draw_into(ranking, i);
            std::ranges::stable_sort(ranking, std::greater{}, [&](Vertex i) { return sizes[i]; });
            if (sizes[ranking[0]] > best.size()) {
                best = extract(ranking[0]);
                turn.reach(best.size());
            }
            const auto count = static_cast<std::size_t>(replaced + random_.uniform());
            replace_worst(ranking, count);
            budget.spend(sweep_work(graph_) + (20 + 3 * count) * graph_.n());
        }
        return best;
    }

  private:
    using Lanes = Bitset<4>;
    static constexpr unsigned lanes = Lanes::capacity;
    static constexpr Vertex max_n = std::numeric_limits<Slot>::max();
    // With fewer sweeps a lone state does better. The denser the graph, the fewer vertices move,
    // and the greater its lead in sweeps.
    static constexpr double few_sweeps = 3000;
    static constexpr double few_sweeps_per_degree = 150;
    /// In sweeps. A larger graph has more luck to gather, and so needs selection for longer.
    static constexpr double short_run_per_vertex = 0.3;
    static constexpr int sweeps_per_selection = 32;  ///< Measuring the states costs about two.
    static constexpr double most_replaced = 32;  ///< More gathers luck sooner, and loses diversity.

    static std::uint64_t sweep_work(const Graph& graph) { return 2 * graph.m() + 6 * graph.n(); }

    /// The moves of moves.hpp. A quarter of the states may go uphill at a time, so that few
    /// vertices need a count of three, and copies of a state soon part.
    void sweep(double beta) {
        const Geometric wait(4 * portable::exp(-beta));
        std::uint64_t next_uphill = wait(random_);
        Lanes* const states = states_.data();
        for (Vertex v = 0; v < states_.size(); ++v) {
            Lanes one{};  // The states with at least one neighbour of v,
            Lanes two{};  // and at least two.
            const auto row = rows_[v];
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

    /// Removes one end of each edge inside a state, which is a move that loses nothing.
    void make_independent() {
        for (Vertex v = 0; v < states_.size(); ++v) {
            Lanes blocked{};
            for (const Vertex u : rows_[v]) blocked |= states_[u];
            states_[v] -= blocked;
        }
    }

    [[nodiscard]] std::array<Vertex, lanes> measure() const {
        std::array<Lanes, std::bit_width(max_n)> digits{};  // Binary counters, one for each state.
        for (Lanes carry : states_) {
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
        return vertices_where(graph_.n(),
                              [&](Vertex v) { return states_[slots_.slot_of[v]].contains(lane); });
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
    const Slots& slots_;
    const SlotRows<Slot>& rows_;
    Random& random_;
    Buffer<Lanes> states_;  ///< For each slot, the states that have its vertex.
};

}  // namespace pyrandis::detail
