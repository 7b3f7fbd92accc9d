// Local search that keeps one vertex of each clique of a partition and allows conflicts, after
// Rosin, "Unweighted stochastic local search can be effective for random CSP benchmarks", 2014.
//
// It aims at one vertex more than the best set, so some cliques are idle. An end of a conflict
// gives way to the best other vertex of its own clique or of an idle one.
#pragma once

#include "pyrandis/search/bounds/partition.hpp"
#include "pyrandis/search/heuristics/counters.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// A graph with its vertices in slots, clique by clique, and only the edges between cliques.
struct Slotted {
    Vertices vertex_at;
    Vertices slot_of;
    Vertices clique_at;
    Vertices begins;  ///< Each clique's first slot, and then the end.
    Graph graph;

    Slotted(const Graph& original, const CliquePartition& partition, Budget& budget)
        : vertex_at(all_vertices(original)), slot_of(original.n()) {
        std::ranges::stable_sort(vertex_at, {}, [&](Vertex v) { return partition.clique_of(v); });
        for (Vertex slot = 0; slot < original.n(); ++slot) {
            const Vertex v = vertex_at[slot];
            if (slot == 0 || partition.clique_of(v) != partition.clique_of(vertex_at[slot - 1]))
                begins.push_back(slot);
            slot_of[v] = slot;
            clique_at.push_back(static_cast<Vertex>(begins.size() - 1));
        }
        begins.push_back(original.n());
        Buffer<Edge> edges;
        original.for_each_edge([&](Vertex u, Vertex v) {
            if (partition.clique_of(u) != partition.clique_of(v))
                edges.push_back({slot_of[u], slot_of[v]});
        });
        graph = from_edges(original.n(), std::move(edges), budget.control());
        budget.spend(20 * original.m());
    }
};

class OnePerClique {
  public:
    OnePerClique(const Slotted& slots, const Vertices& start, Budget& budget)
        : slots_(slots),
          counters_(slots.graph, budget),
          members_(slots.begins.size() - 1, no_vertex),
          changed_(members_.size()) {
        for (const Vertex v : start) insert<Plain>(slots.slot_of[v]);
        idle_ = vertices_where(static_cast<Vertex>(members_.size()),
                               [&](Vertex c) { return members_[c] == no_vertex; });
    }

    /// Returns the best set that it finds, if any.
    template <class Isa>
    Vertices run(std::int64_t upper_bound, const Turn& turn) {
        Vertices best;
        Random& random = turn.random;
        while (turn.budget.spend(100 + std::exchange(work_, 0))) {
            if (!conflicts_.empty()) {
                move<Isa>(random);
                continue;
            }
            best.clear();
            for (const Vertex slot : members_) {
                if (slot != no_vertex) best.push_back(slots_.vertex_at[slot]);
            }
            turn.reach(best.size());
            if (idle_.empty() || std::ssize(best) >= upper_bound) break;
            const Vertex clique =
                std::exchange(idle_[random.below(static_cast<Vertex>(idle_.size()))], idle_.back());
            idle_.pop_back();
            insert<Isa>(slots_.begins[clique]);
            work_ += members_.size();
        }
        return best;
    }

  private:
    /// No move adds more conflicts than this.
    static constexpr int most_conflicts = 8;
    /// An idle clique must offer fewer conflicts, or once in so many steps as few. If that is more
    /// often, the search circles among level moves; if less, the idle cliques seldom change.
    static constexpr unsigned idle_period = 5;
    /// Once in so many steps it is taken at any price, or two cliques that clash in every pair
    /// could hold the search for ever.
    static constexpr unsigned jump_period = 101;

    template <class Isa>
    void move(Random& random) {
        auto [older, newer] = conflicts_[random.below(static_cast<Vertex>(conflicts_.size()))];
        if (changed(newer) < changed(older)) std::swap(older, newer);
        ties_.clear();
        if (step_ % jump_period == 0) {
            for (int most = 0; ties_.empty() && most <= most_conflicts; ++most)
                gather_idle<Isa>(most);
        }
        gather_best<Isa>(older, newer);
        ++step_;
        if (ties_.empty()) return;
        const Vertex joining = ties_[random.below(static_cast<Vertex>(ties_.size()))];
        const Vertex clique = slots_.clique_at[joining];
        const Vertex leaving = members_[clique] != no_vertex ? members_[clique] : older;
        std::ranges::replace(idle_, clique, slots_.clique_at[leaving]);
        remove<Isa>(leaving);
        insert<Isa>(joining);
    }

    [[nodiscard]] std::uint64_t changed(Vertex slot) const {
        return changed_[slots_.clique_at[slot]];
    }

    /// The newer end is considered only if every move of the older one makes things worse.
    template <class Isa>
    void gather_best(Vertex older, Vertex newer) {
        const int now = counters_[older];
        for (int most = 0; ties_.empty() && most <= now; ++most) {
            gather<Isa>(slots_.clique_at[older], most);
            if (most < now || step_ % idle_period == 0) gather_idle<Isa>(most);
        }
        const bool both = changed(newer) != step_;
        for (int rise = -counters_[newer]; ties_.empty() && rise <= most_conflicts; ++rise) {
            if (both) gather<Isa>(slots_.clique_at[newer], counters_[newer] + rise);
            if (rise > 0) gather<Isa>(slots_.clique_at[older], now + rise);
        }
    }

    template <class Isa>
    void gather_idle(int most) {
        for (const Vertex clique : idle_) gather<Isa>(clique, most);
    }

    /// Lists the clique's other vertices that have at most so many conflicts.
    template <class Isa>
    void gather(Vertex clique, int most) {
        const Vertex end = slots_.begins[clique + 1];
        for (Vertex first = slots_.begins[clique]; first < end; first += 64) {
            Bitset<1> found{Isa::at_most(counters_.from(first), std::min(most, 127))};
            found &= Bitset<1>::below(std::min<Vertex>(end - first, 64));
            if (members_[clique] - first < 64) found.erase(members_[clique] - first);
            found.for_each([&](unsigned i) { ties_.push_back(first + i); });
            work_ += 10;
        }
    }

    template <class Isa>
    void insert(Vertex slot) {
        counters_.for_each_member_near(slot,
                                       [&](Vertex other) { conflicts_.push_back({slot, other}); });
        work_ += counters_.toggle<Isa>(slot);
        members_[slots_.clique_at[slot]] = slot;
        changed_[slots_.clique_at[slot]] = step_;
    }

    template <class Isa>
    void remove(Vertex slot) {
        std::size_t kept = 0;
        for (const auto [u, v] : conflicts_) {
            conflicts_[kept] = {u, v};
            kept += u != slot && v != slot ? 1 : 0;
        }
        work_ += 2 * conflicts_.size() + counters_.toggle<Isa>(slot);
        conflicts_.resize(kept);
        members_[slots_.clique_at[slot]] = no_vertex;
    }

    const Slotted& slots_;
    Counters counters_;
    Vertices members_;  ///< For each clique, its slot in the set, if it has one.
    std::vector<std::uint64_t> changed_;
    Vertices idle_;
    std::vector<Edge> conflicts_;
    Vertices ties_;
    std::uint64_t step_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

/// Its first turns go to the partition, which it gives up once that is far from the best set.
class PartitionSearch : public Step<> {
  public:
    explicit PartitionSearch(State<>& state) : Step("partition", state) {}

    [[nodiscard]] double claim() const override {
        // In a dense graph only the partition itself shows that it is not a random one.
        const bool unexamined = dense_ && !(partition_ && partition_->complete());
        const bool suits = state.instance.unit() && (unexamined || !state.looks_random());
        return suits && promising() ? 1 : 0;
    }

    /// On a sparse graph, such as a formula's, edge weighting is the quicker to meet the bound.
    [[nodiscard]] double work_to_finish() const override {
        return slots_ && dense_ && state.nearly_covered() ? 0 : Budget::unlimited;
    }

    void run(const Turn& turn) override {
        if (!partition_)
            partition_ = std::make_unique<detail::CliquePartition>(state.instance, turn.budget);
        while (!partition_->complete()) {
            if (turn.budget.exhausted() || !promising()) return;
            partition_->extend(turn.budget);
        }
        state.best.bound(partition_->size());
        turn.bound(state.best.upper_bound);
        if (state.best.settled() || claim() == 0) return;
        if (!slots_)
            slots_ = std::make_unique<detail::Slotted>(state.graph, *partition_, turn.budget);

        const auto begin = [&](Budget& budget) {
            return detail::OnePerClique(*slots_, state.best.vertices, budget);
        };
        const auto climb = [&](detail::OnePerClique& climber, const Turn& own) {
            return dispatch(
                [&]<class Isa>(Isa) { return climber.run<Isa>(state.best.upper_bound, own); });
        };
        state.improve(climbers_.run(state, turn, begin, climb), turn);
    }

  private:
    [[nodiscard]] bool promising() const {
        constexpr Vertex sample = 4;  // Of cliques. More is less often misled, and wastes more.
        if (!partition_ || (partition_->size() < sample && !partition_->complete())) return true;
        // Times the best set. More serves looser partitions, and badly. On a dense graph the first
        // sets are further off.
        const double reach = dense_ || !partition_->complete() ? 1.5 : 1.05;
        return partition_->least_size() < reach * static_cast<double>(state.best.value);
    }

    bool dense_ = detail::Counters::by_matrix(state.graph);
    std::unique_ptr<detail::CliquePartition> partition_;
    std::unique_ptr<detail::Slotted> slots_;
    Climbers<detail::OnePerClique> climbers_;
};

}  // namespace pyrandis
