// Proving the heaviest clique of a sparse graph. In a degeneracy order each vertex leads the
// cliques among its later neighbours, which are few, and a colouring settles nearly all of those at
// once.
#pragma once

#include "pyrandis/core/degree_order.hpp"
#include "pyrandis/search/exact/prover.hpp"

namespace pyrandis::detail {

template <class Weight>
class CliqueProof {
  public:
    CliqueProof(const Instance<Weight>& instance, const Degeneracy& degeneracy,
                Bracket<Weight>& best)
        : instance_(instance), later_(degeneracy.later), best_(best) {
        for (const Vertex v : degeneracy.order)
            open_.push_back({v, instance.weight(v) + instance.total(later_[v])});
        close();
        whole_ = difficulty();
    }

    /// A rough measure of the work that is left, in no unit.
    [[nodiscard]] double difficulty() const {
        double sum = 0;
        for (const Lead& lead : open_) sum += difficulty(lead);
        return sum;
    }

    /// The vertices that may still lead a better clique.
    [[nodiscard]] Membership leaders() const {
        Membership leaders(instance_.graph.n());
        for (const Lead& lead : open_) leaders[lead.vertex] = 1;
        return leaders;
    }

    /// Takes a bound on the cliques among some vertices, which include their later neighbours.
    void bound_among(const Membership& vertices, Weight bound) {
        for (Lead& lead : open_) {
            if (vertices[lead.vertex] != 0) lead.bound = std::min(lead.bound, bound);
        }
        close();
    }

    void run(const Turn& turn);

  private:
    struct Lead {
        Vertex vertex;
        Weight bound;
        bool hard = false;  ///< It waits for the others, which may have the clique that prunes it.
    };

    /// The work of a first attempt, and more for each pair of neighbours.
    static constexpr double patience = 1e6;
    static constexpr double patience_per_pair = 50;

    [[nodiscard]] double difficulty(const Lead& lead) const {
        const auto size = static_cast<double>(later_[lead.vertex].size());
        return size * size * size;
    }

    void close() {
        std::erase_if(open_, [&](const Lead& lead) { return lead.bound <= best_.bar(); });
        std::ranges::stable_partition(open_, [](const Lead& lead) { return !lead.hard; });
        best_.bound(open_.empty() ? best_.bar() : std::ranges::max(open_, {}, &Lead::bound).bound);
    }

    Weight bar() {
        const std::scoped_lock lock(mutex_);
        return best_.bar();
    }

    void attempt(Lead& lead, Splitter& splitter, Workspace<Weight>& workspace, const Turn& turn) {
        const Weight own_weight = instance_.weight(lead.vertex);
        Goal<Weight> goal{bar() - own_weight};
        if (lead.bound - own_weight <= goal.floor) return;
        const auto around = later_[lead.vertex];
        const Rows edges = splitter.rows_among(later_, around, turn.budget);
        const auto pairs = static_cast<double>(around.size() * around.size());
        const double work = lead.hard ? Budget::unlimited : patience + patience_per_pair * pairs;
        const bool settled = turn.budget.lend(turn.budget.slice(work), [&](Budget& lent) {
            find_clique(edges, around, goal, workspace, lent);
            return !lent.exhausted();
        });
        lead.hard = !settled;
        if (settled) lead.bound = own_weight + goal.value;
        const std::scoped_lock lock(mutex_);
        if (settled) left_ -= difficulty(lead);
        turn.report.advance(1 - left_ / whole_, turn.budget);
        if (!goal.best) return;
        goal.best->push_back(lead.vertex);
        turn.reach(best_.improve(instance_, std::move(*goal.best)));
    }

    /// `edges` has each edge among the vertices once, by their places.
    void find_clique(const Rows& edges, std::span<const Vertex> vertices, Goal<Weight>& goal,
                     Workspace<Weight>& workspace, Budget& budget) const {
        // A clique of more than k vertices has k (k + 1) / 2 edges.
        const auto k = static_cast<double>(goal.floor);
        if (instance_.unit() && 2 * static_cast<double>(edges.entries.size()) < k * (k + 1)) return;
        const auto by_bits = [&]<class Set>(Set) {
            auto& bits = std::get<BitInstance<Set, Weight>>(workspace.bits);
            bits.graph.assign_complement(edges, vertices);
            bits.weigh(instance_.weights);
            const bool bounded =
                goal.floor >= 0 && !bits.branching_set(bits.graph.all(), goal.floor).any();
            const bool shallow = !bounded && bits.shallow();
            budget.spend(bits.take_work() + 3 * edges.entries.size());
            Descent<Weight> descent{instance_.weights, workspace.typical_weight, budget};
            if (shallow)
                BitSearch<Set, Weight>::run(bits.graph, bits.graph.all(), 0, goal, 1, descent);
            return bounded || shallow;
        };
        if (vertices.size() <= max_bitset_capacity &&
            with_bitset<std::is_integral_v<Weight>>(vertices.size(), by_bits))
            return;
        const Part<Weight> gaps({complement(from_lower_rows(edges, budget.control()), budget),
                                 {vertices.begin(), vertices.end()}},
                                instance_.weights);
        auto found = Bracket<Weight>::of(gaps.instance(), {});
        prove_alone(gaps.instance(), found, goal.floor, budget);
        if (found.value > goal.value)
            goal.record(gaps.to_original(found.vertices), found.value, budget);
    }

    Instance<Weight> instance_;
    const Rows& later_;
    Bracket<Weight>& best_;
    std::vector<Lead> open_;
    double whole_ = 0;  ///< The difficulty at first, and what is left of it.
    double left_ = 0;
    std::mutex mutex_;
};

template <class Weight>
void CliqueProof<Weight>::run(const Turn& turn) {
    while (!open_.empty() && !turn.budget.exhausted()) {
        left_ = difficulty();
        std::atomic<std::size_t> next = 0;
        turn.on_each_thread([&](unsigned, const Turn& own) {
            Splitter splitter;
            Workspace<Weight> workspace{own.budget, typical_weight(instance_, {})};
            for (std::size_t i = next++; i < open_.size() && !own.budget.exhausted(); i = next++)
                attempt(open_[i], splitter, workspace, own);
        });
        close();
    }
}

}  // namespace pyrandis::detail
