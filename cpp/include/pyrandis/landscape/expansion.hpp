// Expanding an independent set while keeping most of it (section 7 of the paper).
#pragma once

#include "pyrandis/search/solve.hpp"

namespace pyrandis {

/// The vertices outside sigma that have no neighbour in it.
inline Vertices pure_vertices(const Graph& graph, std::span<const Vertex> sigma) {
    Membership pure(graph.n(), 1);
    for (const Vertex v : sigma) {
        require(v < graph.n(), "vertices must be below n = ", graph.n(), ", not ", v);
        pure[v] = 0;
        for (const Vertex u : graph.neighbors(v)) pure[u] = 0;
    }
    return members(pure);
}

namespace detail {

class Expander {
  public:
    Expander(const Graph& graph, const Vertices& sigma, std::uint64_t keep,
             std::optional<std::uint64_t> target, const SolveOptions& options, Budget& budget)
        : graph_(graph),
          in_sigma_(membership(graph.n(), sigma)),
          spare_(static_cast<std::int64_t>(sigma.size() - keep)),
          target_(target),
          options_(options),
          budget_(budget),
          random_(options.seed, Purpose::solve),
          best_{sigma, graph.n()} {}

    Bracket run() {
        const Vertices sigma = best_.vertices;
        if (spare_ == 0) return complete(sigma, 1);
        if (spare_ == std::ssize(sigma)) return search(graph_, sigma, options_, random_, budget_);
        best_.upper_bound = clique_cover_bound(graph_, budget_);
        best_.improve(complete(sigma, 0.1).vertices);
        prove(0.02);
        if (open()) {
            Vertices kept =
                budget_.lend(budget_.share(0.6), [&](Budget& share) { return wander(share); });
            best_.improve(kept);
            std::erase_if(kept, [&](Vertex v) { return in_sigma_[v] == 0; });
            best_.improve(complete(kept, 0.4).vertices);
        }
        prove(1);
        return best_;
    }

  private:
    static constexpr Vertex max_proof_vertices = 512;

    /// Whether the question, of the maximum or of reaching the target, is still undecided.
    [[nodiscard]] bool open() const {
        const bool decided =
            target_ && (best_.vertices.size() >= *target_ || best_.upper_bound < *target_);
        return !decided && !best_.optimal() && !budget_.exhausted();
    }

    /// The best set that contains `kept`: that and a largest set of its pure graph.
    Bracket complete(Vertices kept, double part) {
        const Vertices pure = pure_vertices(graph_, kept);
        const Bracket found = budget_.lend(budget_.share(part), [&](Budget& share) {
            share.value_elsewhere = static_cast<double>(kept.size());
            return search(induced(graph_, pure, budget_.control()), {}, options_, random_, share);
        });
        const std::uint64_t bound = kept.size() + found.upper_bound;
        for (const Vertex v : found.vertices) kept.push_back(pure[v]);
        return {std::move(kept), bound};
    }

    /// Anneals by insertions, removals and swaps among the sets that keep enough of sigma.
    Vertices wander(Budget& budget) {
        Membership chosen(graph_.n());
        Vertices blockers(graph_.n());
        Vertices blocker_sum(graph_.n());  // With one blocker, this is that vertex.
        std::int64_t lost = std::ranges::count(in_sigma_, 1);
        std::int64_t size = 0;
        const auto toggle = [&](Vertex v) {
            const int change = (chosen[v] ^= 1) != 0 ? 1 : -1;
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
                const Vertex out = chosen[v] != 0     ? v
                                   : blockers[v] == 1 ? blocker_sum[v]
                                                      : no_vertex;
                const int loss =
                    (out != no_vertex ? in_sigma_[out] : 0) - (out != v ? in_sigma_[v] : 0);
                const double chance = (out == v           ? leaving
                                       : out == no_vertex ? 1
                                                          : 0.7) *
                                      (loss > 0 ? losing : 1);
                if (lost + loss > spare_ || random_.uniform() > chance) continue;
                if (out != no_vertex) toggle(out);
                if (out != v) toggle(v);
            }
            if (size > best_size) std::tie(best, best_size) = std::tie(chosen, size);
        }
        return members(best);
    }

    void prove(double part) {
        if (!open() || graph_.n() > max_proof_vertices) return;
        budget_.lend(budget_.share(part), [&](Budget& share) {
            with_bitset(graph_.n(), [&]<class Set>(Set) {
                const auto whole = BitGraph<Set>::of(graph_);
                const auto matrix = whole.template reordered<Set>(whole.all());
                Set sigma{};
                for (Vertex v = 0; v < graph_.n(); ++v) {
                    if (in_sigma_[matrix.names[v]] != 0) sigma.insert(v);
                }
                CliqueCover<Set> cover;
                Vertices chosen;
                branch(matrix, sigma, cover, matrix.all(), spare_, chosen, share);
            });
            if (!share.exhausted() && open()) best_.upper_bound = floor();
        });
    }

    [[nodiscard]] std::size_t floor() const {
        return std::max<std::size_t>(best_.vertices.size(),
                                     std::max<std::uint64_t>(target_.value_or(0), 1) - 1);
    }

    /// `spare` more of the candidates in sigma may be lost.
    template <class Set>
    void branch(const BitGraph<Set>& matrix, const Set& sigma, CliqueCover<Set>& cover,
                Set candidates, std::int64_t spare, Vertices& chosen, Budget& budget) {
        const Set left = candidates & sigma;
        if (chosen.size() + left.size() > best_.vertices.size()) {
            best_.vertices = chosen;
            left.for_each([&](unsigned v) { best_.vertices.push_back(matrix.names[v]); });
        }
        (candidates - left).for_each([&](unsigned v) {
            if ((matrix.adjacency[v] & left).size() > spare) candidates.erase(v);
        });
        Set branching = cover.branching_set(matrix.adjacency, candidates,
                                            static_cast<unsigned>(floor() - chosen.size()));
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
    std::optional<std::uint64_t> target_;
    const SolveOptions& options_;
    Budget& budget_;
    Random random_;
    Bracket best_;
};

}  // namespace detail

/// The largest set found that has at least `keep` vertices of sigma, and a bound on all such sets.
/// Given a target size, it may stop as soon as it knows whether that can be reached.
inline Bracket expand(const Graph& graph, const Vertices& sigma, std::uint64_t keep,
                      std::optional<std::uint64_t> target, const SolveOptions& options,
                      Control& control) {
    require(!find_conflict(graph, sigma), "sigma is not an independent set");
    require(keep <= sigma.size(), "keep must be at most the size of sigma");
    Budget budget = options.budget(graph, control);
    const Membership in_sigma = membership(graph.n(), sigma);
    return detail::checked(
        graph, detail::Expander(graph, sigma, keep, target, options, budget).run(), budget,
        [&](const Vertices& set) {
            const auto kept =
                std::ranges::count_if(set, [&](Vertex v) { return in_sigma[v] != 0; });
            return std::cmp_greater_equal(kept, keep) && !find_conflict(graph, set);
        });
}

}  // namespace pyrandis
