// Simulated annealing. anneal/moves.hpp describes the states and the moves.
#pragma once

#include "pyrandis/search/heuristics/anneal/cooling.hpp"
#include "pyrandis/search/heuristics/anneal/dense.hpp"
#include "pyrandis/search/heuristics/anneal/replicas.hpp"
#include "pyrandis/search/heuristics/anneal/sparse.hpp"
#include "pyrandis/search/heuristics/weighted_anneal.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// Sweeps until the budget ends or the upper bound is met, and returns the best state that it
/// reached by itself: the start is forgotten in the first sweeps, unless it is a deep optimum.
template <class Spins>
Vertices cool(Spins& state, const Cooling& schedule, const Bracket<>& start, const Turn& turn) {
    Random random = turn.random;
    Budget& budget = turn.budget;
    constexpr std::uint64_t work_per_temperature = 1 << 18;  // It repays refilling the lottery.
    // Until this fraction of the run, a state is the start's doing.
    constexpr double forgetting = 0.05;
    struct alignas(64) Member {
        Random random;
        Tally tally;
    };
    std::vector<Member> team;
    while (team.size() < state.team_size()) team.push_back({random.fork(), {}});

    std::int64_t value = start.value;
    std::int64_t best_value = 0;
    Buffer<std::uint64_t> best = state.chosen();
    Lottery lottery;
    std::uint64_t work = work_per_temperature;
    const auto between_sweeps = [&] {
        std::uint64_t longest = 0;
        for (const Member& member : team) {
            value += member.tally.gain;
            longest = std::max(longest, member.tally.work);
        }
        if (value > best_value && (budget.fraction() > forgetting || value > start.value)) {
            best_value = value;
            best = state.chosen();
            turn.reach(value);
        }
        work += longest;
        if (work >= work_per_temperature) {
            lottery.refill(schedule.beta(budget.fraction()), random);
            work = 0;
        }
        return budget.spend(longest) && best_value < start.upper_bound;
    };

    SpinBarrier barrier(state.team_size());
    bool running = between_sweeps();
    run_team(barrier, [&](unsigned index) {
        dispatch([&]<class Isa>(Isa) {
            for (barrier.wait(); running; barrier.wait()) {
                team[index].tally =
                    state.template sweep<Isa>(index, barrier, lottery, team[index].random);
                barrier.wait();
                if (index == 0) running = between_sweeps();
            }
        });
    });

    // In increasing order, the passes that follow read the graph from front to back.
    Membership chosen(64 * best.size());
    for (std::size_t block = 0; block < best.size(); ++block)
        Bitset<1>{best[block]}.for_each(
            [&](unsigned bit) { chosen[state.vertex_at(64 * block + bit)] = 1; });
    return members(chosen);
}

/// The best of one anneal for each thread, each on a state from make_state(budget).
template <class MakeState>
Vertices cool_on_each_thread(const Graph& graph, const Bracket<>& start, const Cooling& schedule,
                             const Turn& turn, MakeState make_state) {
    return best_of(Instance<>{graph}, turn, [&](unsigned, const Turn& own) {
        auto state = make_state(own.budget);
        return repair(graph, own.lend(own.budget.share(1), [&](const Turn& rest) {
            return cool(state, schedule, start, rest);
        }));
    });
}

template <class Slot>
Vertices anneal_sparse(const Graph& graph, const ColorClasses& classes, const Bracket<>& start,
                       const Cooling& schedule, Turn turn) {
    // With fewer vertices of each class for a member, the barriers cost so much that the best of
    // several anneals is as good.
    constexpr std::size_t least_per_member = 3000;
    constexpr unsigned largest_team = 8;  // Each member reads what all the others post.
    const std::size_t mean_class = graph.n() / (classes.class_begin.size() - 1);
    const auto team_size = static_cast<unsigned>(std::clamp<std::size_t>(
        mean_class / least_per_member, 1, std::min(turn.threads, largest_team)));
    const SlotRows<Slot> rows(graph, classes, team_size, turn.budget);
    turn.threads /= team_size;
    return cool_on_each_thread(graph, start, schedule, turn, [&](Budget&) {
        return SparseState<Slot>(classes, rows, start.vertices, team_size);
    });
}

inline Vertices anneal_lone_states(const Graph& graph, const Bracket<>& start,
                                   const Cooling& schedule, const Turn& turn) {
    if (Counters::by_matrix(graph)) {
        return cool_on_each_thread(graph, start, schedule, turn, [&](Budget& lent) {
            return DenseState(graph, start.vertices, lent);
        });
    }
    const ColorClasses classes(graph, turn.budget);
    return classes.vertex_at.size() <= 1 << 16
               ? anneal_sparse<std::uint16_t>(graph, classes, start, schedule, turn)
               : anneal_sparse<std::uint32_t>(graph, classes, start, schedule, turn);
}

inline Vertices anneal_replicas(const Graph& graph, const Bracket<>& start, const Turn& turn) {
    const Cooling schedule(graph, start.vertices.size(), Replicas::fit);
    const Slots slots = slots_by_degree(graph);
    const SlotRows<Replicas::Slot> rows(graph, slots, 1, turn.budget);
    return best_of(Instance<>{graph}, turn, [&](unsigned, const Turn& own) {
        Replicas replicas(graph, slots, rows, own.random);
        return repair(
            graph, dispatch([&](auto) { return replicas.cool(schedule, start.upper_bound, own); }));
    });
}

/// The threads share one anneal if the graph is large enough, and otherwise run one each.
inline Vertices anneal(const Graph& graph, const Bracket<>& start, const Turn& turn) {
    if (Replicas::suits(graph, turn.budget)) return anneal_replicas(graph, start, turn);
    return anneal_lone_states(graph, start, {graph, start.vertices.size()}, turn);
}

}  // namespace detail

/// It cools over its whole turn, and so is the one step that starts afresh each time.
template <class Weight>
class Anneal : public Step<Weight> {
  public:
    explicit Anneal(State<Weight>& state) : Step<Weight>("anneal", state) {}

    [[nodiscard]] double claim() const override { return 1; }

    /// A shorter anneal than an earlier one would not reach its set.
    [[nodiscard]] double least_work() const override { return 0.8 * longest_ + state.passes(40); }

    void run(const Turn& turn) override {
        longest_ = std::max(longest_, turn.budget.work_left());
        if constexpr (std::is_integral_v<Weight>) {
            if (state.instance.unit())
                return state.improve(detail::anneal(state.graph, state.best, turn), turn);
        }
        state.improve(weighted_anneal(state.instance, state.best, turn), turn);
    }

  private:
    using Step<Weight>::state;

    double longest_ = 0;
};

}  // namespace pyrandis
