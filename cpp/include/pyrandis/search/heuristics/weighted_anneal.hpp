// Annealing with weights. A move inserts a vertex and evicts its neighbours, and is made if what it
// loses is below an exponentially distributed threshold. On a sparse graph many gains lie behind
// a large loss, so a second phase judges a move together with the insertions that it makes room
// for.
#pragma once

#include <functional>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/search/heuristics/greedy.hpp"

namespace pyrandis {
namespace detail {

class WeightedAnnealer {
  public:
    /// The moves are guided by weights cut to 28 bits a neighbourhood.
    template <class Weight>
    WeightedAnnealer(const Instance<Weight>& instance, std::span<const Vertex> start,
                     Budget& budget)
        : graph_(instance.graph),
          weights_(graph_.n()),
          losses_((graph_.n() + 63) / 64 * 64, member),
          chosen_(graph_.n()) {
        Weight heaviest = 1;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            budget.spend_or_throw(2 * std::uint64_t{graph_.degree(v)});
            heaviest = std::max(heaviest, instance.weight(v) + instance.total(graph_.neighbors(v)));
        }
        const double scale = member / 4.0 / static_cast<double>(heaviest);
        for (Vertex v = 0; v < graph_.n(); ++v) {
            weights_[v] =
                static_cast<std::int32_t>(static_cast<double>(instance.weight(v)) * scale);
            losses_[v] = -weights_[v];
        }
        for (const Vertex v : start) insert(v);
        typical_ = static_cast<double>(value_) / static_cast<double>(start.size());
    }

    /// Returns the best set, and now and then calls report(it).
    Vertices run(Random& random, Budget& budget,
                 const std::function<void(const Vertices&)>& report) {
        std::vector<float> exponentials(pool + 64);
        for (float& draw : exponentials)
            draw = static_cast<float>(-portable::log(random.uniform()));
        std::vector<std::int32_t> thresholds(exponentials.size());
        const double first_phase =
            std::clamp(graph_.mean_degree() / plain_moves_suffice, least_phase, 1 - least_phase);
        Membership best = chosen_;
        for (std::int64_t best_value = value_; !budget.exhausted();) {
            repairing_ = budget.fraction() >= first_phase;
            const auto scale = static_cast<float>(temperature(budget.fraction() / first_phase));
            tolerance_ = first_tolerance * (1 - budget.fraction()) / (1 - first_phase);
            std::ranges::transform(exponentials, thresholds.begin(), [&](float draw) {
                return static_cast<std::int32_t>(std::min(draw * scale, float{member} / 2));
            });
            const std::int64_t before = best_value;
            for (work_ = 0; work_ < work_per_temperature + reporting_passes * graph_.n();) {
                dispatch([&]<class Isa>(Isa) { sweep<Isa>(thresholds.data(), random); });
                if (value_ > best_value) {
                    best = chosen_;
                    best_value = value_;
                }
            }
            budget.spend(work_);
            if (best_value > before) report(members(best));
        }
        return members(best);
    }

  private:
    /// Added to the loss of a member, to keep it from moving.
    static constexpr std::int32_t member = 1 << 30;
    static constexpr std::size_t pool = 4096;
    // These repay making the thresholds, and weighing the best set exactly.
    static constexpr std::uint64_t work_per_temperature = 1 << 18;
    static constexpr std::uint64_t reporting_passes = 20;
    /// The first phase takes d / this of the run: a repair costs more the denser the graph.
    static constexpr double plain_moves_suffice = 50;
    static constexpr double least_phase = 0.1;
    /// The fraction of its threshold that a repaired move may lose at first. More forgets the first
    /// phase.
    static constexpr double first_tolerance = 0.07;

    /// Linear for most of the first phase, and then falling fast to where light vertices settle
    /// too. In the second it says which moves are worth a repair: more tries more, at greater cost.
    [[nodiscard]] double temperature(double fraction) const {
        constexpr double hot = 0.28;
        constexpr double cold = 0.06;
        constexpr double quench_at = 0.95;
        constexpr double quench_rate = 100;
        constexpr double worth_a_repair = 0.6;
        if (repairing_) return typical_ * worth_a_repair;
        return typical_ * (hot + (cold - hot) * fraction) *
               portable::exp(-quench_rate * std::max(0.0, fraction - quench_at));
    }

    template <class Isa>
    void sweep(const std::int32_t* thresholds, Random& random) {
        // The candidates of a few blocks are listed first, so that their rows arrive in time.
        std::array<std::pair<Vertex, std::int32_t>, 256> candidates{};
        std::size_t count = 0;
        for (Vertex first = 0; first < losses_.size(); first += 64) {
            const std::int32_t* const limits = thresholds + random.word() % pool;
            std::array<std::uint8_t, 64> stays{};
            for (std::size_t i = 0; i < 64; ++i) stays[i] = losses_[first + i] > limits[i] ? 1 : 0;
            for (std::uint64_t mask = Isa::at_most(stays.data(), 0); mask != 0; mask &= mask - 1) {
                const int bit = std::countr_zero(mask);
                candidates[count++] = {first + bit, limits[bit]};
                prefetch(graph_.neighbors(first + bit).data());
            }
            work_ += 24;
            if (count < 8 && first + 64 < losses_.size()) continue;
            for (const auto& [v, limit] : std::span(candidates).first(std::exchange(count, 0))) {
                if (losses_[v] > limit) continue;
                if (repairing_)
                    try_with_repair(v, tolerance_ * limit);
                else
                    insert(v);
            }
        }
    }

    /// Inserts v and then whatever gains nearby, and takes it all back if too much is lost.
    void try_with_repair(Vertex v, double allowed_loss) {
        const std::int64_t before = value_;
        moved_.clear();
        const auto record_insertion = [&](Vertex u) {
            insert(u);
            moved_.push_back(u);
            moved_.insert(moved_.end(), evicted_.begin(), evicted_.end());
        };
        record_insertion(v);
        // NOLINTNEXTLINE(modernize-loop-convert): the list grows while it is read.
        for (std::size_t next = 0; next < moved_.size(); ++next) {
            if (chosen_[moved_[next]] != 0) continue;
            for (const Vertex u : graph_.neighbors(moved_[next])) {
                if (losses_[u] < 0 && !graph_.adjacent(v, u)) record_insertion(u);
            }
        }
        if (static_cast<double>(before - value_) <= allowed_loss) return;
        for (const Vertex u : moved_ | std::views::reverse) {
            shift(u, chosen_[u] != 0 ? -weights_[u] : weights_[u], [](Vertex) {});
        }
    }

    void insert(Vertex v) {
        evicted_.clear();
        shift(v, weights_[v], [&](Vertex u) {
            evicted_.push_back(u);
            prefetch(graph_.neighbors(u).data());
        });
        for (const Vertex u : evicted_) shift(u, -weights_[u], [](Vertex) {});
    }

    /// Moves v in or out, and calls on_member(u) for its neighbours in the set.
    template <class OnMember>
    void shift(Vertex v, std::int32_t weight, OnMember on_member) {
        std::int32_t* const losses = losses_.data();
        chosen_[v] ^= 1;
        losses[v] += chosen_[v] != 0 ? member : -member;
        value_ += weight;
        for (const Vertex u : graph_.neighbors(v)) {
            losses[u] += weight;
            if (losses[u] > member / 2) on_member(u);
        }
        work_ += 30 + graph_.degree(v);
    }

    const Graph& graph_;
    Buffer<std::int32_t> weights_;
    Buffer<std::int32_t> losses_;  ///< The weight of the neighbours in the set, less the own.
    Membership chosen_;
    Vertices evicted_;
    Vertices moved_;
    bool repairing_ = false;
    double tolerance_ = 0;
    double typical_;
    std::int64_t value_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

/// One anneal for each thread, from a maximal set, for the whole budget. Returns the heaviest
/// result. One range of temperatures serves one scale of weights, so vertices far above the median
/// are settled first, and the rest is annealed around them.
template <class Weight>
Vertices weighted_anneal(const Instance<Weight>& instance, const Bracket<Weight>& start,
                         const Turn& turn) {
    constexpr std::int64_t scale_apart = 30;
    const Graph& graph = instance.graph;
    const auto cool = [&](const Turn& whole) {
        return best_of(instance, whole, [&](unsigned, const Turn& own) {
            detail::WeightedAnnealer annealer(instance, start.vertices, own.budget);
            return repair(graph, own.lend(own.budget.share(1), [&](const Turn& rest) {
                return annealer.run(rest.random, rest.budget,
                                    [&](const Vertices& set) { rest.reach(instance.total(set)); });
            }));
        });
    };
    Vertices order = start.vertices;
    const auto middle = order.begin() + std::ssize(order) / 2;
    std::ranges::nth_element(order, middle, {}, [&](Vertex v) { return instance.weight(v); });
    const double cut = scale_apart * static_cast<double>(instance.weight(*middle));
    const auto is_heavy = [&](Vertex v) { return static_cast<double>(instance.weight(v)) > cut; };
    const auto heavy = static_cast<double>(vertices_where(graph.n(), is_heavy).size());
    if (heavy == 0) return cool(turn);

    Bracket<Weight> best = start;
    best.improve(instance,
                 turn.lend(turn.budget.share(std::min(0.5, std::sqrt(heavy / graph.n()))), cool));
    Vertices settled = best.vertices;
    std::erase_if(settled, std::not_fn(is_heavy));
    const Membership blocked = closed_neighborhood(graph, settled);
    unless_cut_short([&] {
        const auto is_light = [&](Vertex v) { return blocked[v] == 0 && !is_heavy(v); };
        const Part<Weight> rest(subgraph_where(graph, is_light, turn.budget), instance.weights);
        if (rest.graph.n() == 0) return;
        const Vertices kept = rest.restrict(membership(graph.n(), best.vertices));
        const auto light = Bracket<Weight>::of(rest.instance(), repair(rest.graph, kept));
        const Turn around = turn.with(turn.report.inside(instance.total(settled)));
        for (const Vertex v : weighted_anneal(rest.instance(), light, around))
            settled.push_back(rest.original[v]);
        best.improve(instance, repair(graph, settled));
    });
    return best.vertices;
}

}  // namespace pyrandis
