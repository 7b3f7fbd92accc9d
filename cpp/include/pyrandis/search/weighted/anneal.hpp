// Annealing with weights. A move inserts a vertex and evicts its neighbours, and is made if what it
// loses is below an exponentially distributed threshold. On a sparse graph many gains lie behind
// a large loss, so a second phase judges a move together with the insertions that it makes room
// for.
#pragma once

#include <ranges>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/weight.hpp"
#include "pyrandis/search/greedy.hpp"

namespace pyrandis {
namespace detail {

class WeightedAnnealer {
  public:
    /// The moves are guided by weights cut to 30 bits a neighbourhood. Results are weighed exactly.
    WeightedAnnealer(const Graph& graph, std::span<const Weight> weights,
                     std::span<const Vertex> start, Budget& budget)
        : graph_(graph),
          weights_(graph.n()),
          losses_((graph.n() + 63) / 64 * 64, member),
          chosen_(graph.n()) {
        double heaviest = 1;
        for (Vertex v = 0; v < graph.n(); ++v) {
            budget.spend_or_throw(2 * std::uint64_t{graph.degree(v)});
            heaviest = std::max(
                heaviest, static_cast<double>(weights[v] + total(weights, graph.neighbors(v))));
        }
        unit_ = heaviest / (member / 4.0);
        for (Vertex v = 0; v < graph.n(); ++v) {
            weights_[v] = static_cast<std::int32_t>(static_cast<double>(weights[v]) / unit_);
            losses_[v] = -weights_[v];
        }
        for (const Vertex v : start) insert(v);
        typical_ = static_cast<double>(value_) / static_cast<double>(start.size());
    }

    template <class Isa>
    Vertices run(Random& random, Budget& budget) {
        std::vector<float> exponentials(pool + 64);
        for (float& draw : exponentials)
            draw = static_cast<float>(-portable::log(random.uniform()));
        std::vector<std::int32_t> thresholds(exponentials.size());
        const double first_phase = std::clamp(graph_.mean_degree() / 50, 0.1, 0.9);
        Membership best = chosen_;
        for (std::int64_t best_value = value_; !budget.exhausted();) {
            const double cooling = budget.fraction() / first_phase;
            const auto scale =
                static_cast<float>(cooling < 1 ? temperature(cooling) : 0.6 * typical_);
            tolerance_ = cooling < 1 ? -1 : 0.07 * (1 - budget.fraction()) / (1 - first_phase);
            std::ranges::transform(exponentials, thresholds.begin(), [&](float draw) {
                return static_cast<std::int32_t>(std::min(draw * scale, float{member} / 2));
            });
            for (work_ = 0; work_ < 1 << 18;) {
                sweep<Isa>(thresholds.data(), random);
                if (value_ > best_value) std::tie(best, best_value) = std::tie(chosen_, value_);
            }
            budget.spend(work_);
            // Each weight was rounded down, so this much is certain.
            budget.report(static_cast<double>(best_value) * unit_ * (1 - 1e-12));
        }
        return members(best);
    }

  private:
    /// Added to the loss of a member, to keep it from moving.
    static constexpr std::int32_t member = 1 << 30;
    static constexpr std::size_t pool = 4096;

    /// Linear for most of the run, and then falling fast to where light vertices settle too.
    [[nodiscard]] double temperature(double fraction) const {
        constexpr double hot = 0.28;
        constexpr double cold = 0.06;
        return typical_ * (hot + (cold - hot) * fraction) *
               portable::exp(-100 * std::max(0.0, fraction - 0.95));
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
                tolerance_ < 0 ? insert(v) : try_with_repair(v, tolerance_ * limit);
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
        losses[v] += (chosen_[v] ^= 1) != 0 ? member : -member;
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
    double tolerance_ = -1;  ///< In the second phase, the part of a threshold that may be lost.
    double unit_;
    double typical_;
    std::int64_t value_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

/// One anneal for each thread, from a maximal set, for the whole budget. Returns the heaviest
/// result.
inline Vertices anneal(const Graph& graph, std::span<const Weight> weights, const Vertices& start,
                       unsigned threads, Random& random, Budget& budget) try {
    const auto search = [&](Random& stream, Budget& share) {
        detail::WeightedAnnealer annealer(graph, weights, start, share);
        return repair(graph, share.lend(share.share(1), [&](Budget& rest) {
            return dispatch([&]<class Isa>(Isa) { return annealer.run<Isa>(stream, rest); });
        }));
    };
    return best_of(threads, random, budget, search,
                   [&](const Vertices& set) { return total(weights, set); });
} catch (const Interrupted&) {
    return start;
}

}  // namespace pyrandis
