// Expanding an independent set while keeping most of it (section 7 of the paper).
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {

/// The graph of the vertices outside sigma that have no neighbour in it.
inline Subgraph pure_graph(const Graph& graph, std::span<const Vertex> sigma, Control& control) {
    const Membership blocked = closed_neighborhood(graph, sigma);
    Budget budget = Budget::until_stopped(control);
    return subgraph_where(graph, [&](Vertex v) { return blocked[v] == 0; }, budget);
}

namespace detail {

class Expander {
  public:
    /// `best` starts as sigma.
    Expander(const Graph& graph, Bracket<>& best, std::uint64_t keep,
             std::optional<std::int64_t> target, const SolveOptions& options, const Turn& turn)
        : graph_(graph),
          in_sigma_(membership(graph.n(), best.vertices)),
          spare_(best.value - static_cast<std::int64_t>(keep)),
          target_(target),
          stages_(options),
          turn_(turn),
          best_(best) {}

    void run() {
        // Shares of what is left. A quick proof settles small graphs, and otherwise finding which
        // vertices to keep is most of the problem.
        constexpr double for_all_of_sigma = 0.1;
        constexpr double for_a_quick_proof = 0.02;
        constexpr double for_wandering = 0.6;
        constexpr double for_what_was_kept = 0.4;
        const Instance<> whole{graph_};
        if (spare_ == best_.value) return stages_.search(whole, best_, turn_);
        if (spare_ == 0) return best_.bound(complete(best_.vertices, 1));
        best_.bound(clique_cover_bound(whole, budget_));
        complete(best_.vertices, for_all_of_sigma);
        prove(for_a_quick_proof);
        if (open()) {
            Vertices kept = budget_.lend(budget_.share(for_wandering),
                                         [&](Budget& lent) { return wander(lent); });
            best_.improve(whole, kept);
            std::erase_if(kept, [&](Vertex v) { return in_sigma_[v] == 0; });
            complete(kept, for_what_was_kept);
        }
        prove(1);
    }

  private:
    static constexpr Vertex max_proof_vertices = 512;

    /// Whether the question, of the maximum or of reaching the target, is still undecided.
    [[nodiscard]] bool open() const {
        const bool decided = target_ && (best_.value >= *target_ || best_.upper_bound < *target_);
        return !decided && !best_.optimal() && !budget_.exhausted();
    }

    /// Searches the sets that contain `kept`, and returns a bound on them.
    std::int64_t complete(Vertices kept, double share) {
        std::vector<std::int64_t> weights;
        for (const std::uint8_t blocked : closed_neighborhood(graph_, kept))
            weights.push_back(1 - blocked);
        const Instance<> pure{graph_, weights};
        auto found = Bracket<>::of(pure, {});
        Report report = turn_.report;
        report.elsewhere = std::ssize(kept);
        report.bound_elsewhere.reset();
        turn_.with(report).lend(budget_.share(share),
                                [&](const Turn& own) { stages_.search(pure, found, own); });
        const std::int64_t bound = std::ssize(kept) + found.upper_bound;
        kept.insert(kept.end(), found.vertices.begin(), found.vertices.end());
        best_.improve({graph_}, std::move(kept));
        return bound;
    }

    /// Anneals by insertions, removals and swaps among the sets that keep enough of sigma.
    Vertices wander(Budget& budget) {
        constexpr double swapping = 0.7;  // A chance. At 1, a swap is at once swapped back.
        Membership chosen(graph_.n());
        Vertices blockers(graph_.n());
        Vertices blocker_sum(graph_.n());  // With one blocker, this is that vertex.
        std::int64_t lost = std::ranges::count(in_sigma_, 1);
        std::int64_t size = 0;
        const auto toggle = [&](Vertex v) {
            chosen[v] ^= 1;
            const int change = chosen[v] != 0 ? 1 : -1;
            for (const Vertex u : graph_.neighbors(v)) {
                blockers[u] += change;
                blocker_sum[u] += change * v;
            }
            size += change;
            lost -= change * in_sigma_[v];
            budget.spend(3 * std::uint64_t{graph_.degree(v)});
        };
        for (const Vertex v : best_.vertices) toggle(v);
        Membership best = chosen;
        // Losing a vertex of sigma has a price, which is adjusted so that the allowance is just
        // used. Without it the allowance would go to whichever vertices happened to move first.
        double price = 0;
        for (std::int64_t best_size = size; budget.spend(2 * std::uint64_t{graph_.n()});) {
            price = std::clamp(price + (lost > 0.99 * spare_ - 0.5 ? 0.02 : -0.02), 0.0, 20.0);
            const double losing = portable::exp(-price);
            const double leaving = portable::exp(-3 - 6 * budget.fraction());
            for (Vertex v = 0; v < graph_.n(); ++v) {
                if (blockers[v] > 1) continue;
                Vertex out = no_vertex;
                double chance = 1;
                if (chosen[v] != 0) {
                    out = v;
                    chance = leaving;
                } else if (blockers[v] == 1) {
                    out = blocker_sum[v];
                    chance = swapping;
                }
                const int loss =
                    (out != no_vertex ? in_sigma_[out] : 0) - (out != v ? in_sigma_[v] : 0);
                if (loss > 0) chance *= losing;
                if (lost + loss > spare_ || turn_.random.uniform() > chance) continue;
                if (out != no_vertex) toggle(out);
                if (out != v) toggle(v);
            }
            if (size > best_size) {
                best = chosen;
                best_size = size;
            }
        }
        return members(best);
    }

    void prove(double share) {
        if (!open() || graph_.n() > max_proof_vertices) return;
        budget_.lend(budget_.share(share), [&](Budget& own) {
            with_width<2, max_proof_vertices / 64>(graph_.n(), [&]<class Set>(Set) {
                const auto whole = BitGraph<Set>::of(graph_);
                const auto matrix = whole.reordered();
                Set sigma{};
                for (Vertex v = 0; v < graph_.n(); ++v) {
                    if (in_sigma_[matrix.names[v]] != 0) sigma.insert(v);
                }
                CliqueCover<Set> cover;
                Vertices chosen;
                branch(matrix, sigma, cover, matrix.all(), spare_, chosen, own);
            });
            if (!own.exhausted() && open()) best_.upper_bound = floor();
        });
    }

    [[nodiscard]] std::int64_t floor() const {
        return std::max(best_.value, target_.value_or(0) - 1);
    }

    /// `spare` more of the candidates in sigma may be lost.
    template <class Set>
    void branch(const BitGraph<Set>& matrix, const Set& sigma, CliqueCover<Set>& cover,
                Set candidates, std::int64_t spare, Vertices& chosen, Budget& budget) {
        const Set left = candidates & sigma;
        if (chosen.size() + left.size() > best_.vertices.size()) {
            best_.vertices = chosen;
            left.for_each([&](unsigned v) { best_.vertices.push_back(matrix.names[v]); });
            best_.value = std::ssize(best_.vertices);
        }
        (candidates - left).for_each([&](unsigned v) {
            if ((matrix.adjacency[v] & left).size() > spare) candidates.erase(v);
        });
        Set branching = cover.branching_set(matrix.adjacency, candidates,
                                            static_cast<unsigned>(floor() - std::ssize(chosen)));
        budget.spend(std::exchange(cover.work, 0) + 4 * candidates.size());
        while (branching.any() && spare >= 0 && !budget.exhausted() && open()) {
            const unsigned v = branching.last();
            branching.erase(v);
            candidates.erase(v);
            const std::int64_t cost = (matrix.adjacency[v] & candidates & sigma).size();
            chosen.push_back(matrix.names[v]);
            if (cost <= spare)
                branch(matrix, sigma, cover, candidates - matrix.adjacency[v], spare - cost, chosen,
                       budget);
            chosen.pop_back();
            spare -= sigma.contains(v) ? 1 : 0;
        }
    }

    const Graph& graph_;
    Membership in_sigma_;
    std::int64_t spare_;  ///< How many vertices of sigma may be lost.
    std::optional<std::int64_t> target_;
    Stages stages_;
    Turn turn_;
    Budget& budget_ = turn_.budget;
    Bracket<>& best_;
};

}  // namespace detail

/// The largest set found that has at least `keep` vertices of sigma, and a bound on all such sets.
/// Given a target size, it may stop as soon as it knows whether that can be reached.
inline Bracket<> expand(const Graph& graph, const Vertices& sigma, std::uint64_t keep,
                        std::optional<std::int64_t> target, SolveOptions options,
                        Control& control) {
    require(!find_conflict(graph, sigma), "sigma is not an independent set");
    require(keep <= sigma.size(), "keep must be at most the size of sigma");
    options.start = sigma;
    options.target = target;
    const Membership in_sigma = membership(graph.n(), sigma);
    return detail::checked(
        Instance<>{graph}, options, control,
        [&](Bracket<>& best, const Turn& turn) {
            detail::Expander(graph, best, keep, target, options, turn).run();
        },
        [&](const Vertices& set) {
            const auto kept =
                std::ranges::count_if(set, [&](Vertex v) { return in_sigma[v] != 0; });
            return std::cmp_greater_equal(kept, keep) && !find_conflict(graph, set);
        });
}

}  // namespace pyrandis
