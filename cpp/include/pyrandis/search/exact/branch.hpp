// Branch and reduce on adjacency lists, for sparse graphs.
#pragma once

#include <tuple>

#include "pyrandis/search/bounds/clique_cover.hpp"
#include "pyrandis/search/bounds/clique_dual.hpp"
#include "pyrandis/search/exact/bit_search.hpp"
#include "pyrandis/search/reduce/reducer.hpp"

namespace pyrandis::detail {

/// The mean weight in a good set, which turns a weight into a number of vertices.
template <class Weight>
double typical_weight(const Instance<Weight>& instance, const Vertices& set) {
    return set.empty() ? static_cast<double>(instance.total()) / std::max(instance.graph.n(), 1U)
                       : static_cast<double>(instance.total(set)) / static_cast<double>(set.size());
}

/// What one thread's searches have in common.
template <class Weight>
struct Workspace {
    template <class Set>
    using Bits = BitInstance<Set, Weight>;

    Budget& budget;
    double typical_weight;
    bool relaxing = false;  ///< Whether to try the dual of the clique relaxation at the nodes.
    ForEachBitset<Bits> bits{};
};

/// The costly steps decide structured graphs and only slow down random ones. So they run on credit,
/// which they earn by removing vertices.
struct Credit {
    std::int64_t reductions = 1 << 16;  ///< In units of work.
    double relaxations = 8;             ///< In calls.

    /// It pays for a first pass of the rules in advance, so a dense graph starts in debt. So does
    /// a small one, which the bit search proves in less time than that pass takes.
    explicit Credit(const Graph& graph) {
        if (graph.n() <= small_graph) reductions = -reductions;
        reductions -=
            static_cast<std::int64_t>(static_cast<double>(graph.m()) * graph.mean_degree());
    }
};

/// Branches live on an explicit stack. A search starts another only on a graph of at most half
/// the size, or once for a ticket, so the call depth is logarithmic.
template <class Weight>
class Brancher {
  public:
    Brancher(const Instance<Weight>& instance, Goal<Weight>& goal, Workspace<Weight>& workspace)
        : graph_(instance),
          reducer_(graph_),
          goal_(goal),
          workspace_(workspace),
          budget_(workspace.budget),
          credit_(instance.graph) {}

    /// `fraction` estimates this tree as a fraction of the whole. If the budget ends, the goal
    /// keeps the best set found.
    void run(double fraction = 1) try {
        graph_.list_vertices(graph_.touched);
        std::vector<Branch> pending;
        double fraction_done = 0;
        while (true) {
            const Vertex v = visit(fraction);
            if (budget_.exhausted()) return goal_.abandon(fraction_done, budget_);
            if (v != no_vertex) {
                const double depth = static_cast<double>(limit()) / workspace_.typical_weight;
                const double with_vertex = fraction_with_vertex(depth + 1, graph_.n());
                pending.push_back({graph_.checkpoint(), v, fraction * (1 - with_vertex)});
                fraction *= with_vertex;
                graph_.take(v);
            } else if (pending.empty()) {
                return;
            } else {
                fraction_done += fraction;
                graph_.restore(pending.back().checkpoint);
                graph_.remove(pending.back().vertex);
                fraction = pending.back().fraction;
                pending.pop_back();
            }
        }
    } catch (const CutShort&) {
        return;
    }

  private:
    /// The branch without a vertex, which waits while the one with it is searched.
    struct Branch {
        typename Residual<Weight>::Checkpoint checkpoint;
        Vertex vertex;
        double fraction;
    };

    static constexpr std::int64_t credit_per_node = 100;
    static constexpr std::int64_t credit_per_vertex = 150;
    static constexpr double relaxations_per_node = 0.01;
    static constexpr double relaxations_per_success = 2;
    static constexpr double relaxation_passes = 8;  ///< More prune more, and cost as much more.
    /// The fraction of the vertices that is a success.
    static constexpr double worth_ruling_out = 0.05;
    /// From this mean degree on, a graph that earns no credit is better off in the bit search.
    static constexpr std::uint64_t dense_degree = 8;

    /// A set among the remaining vertices matters only if it is heavier than this.
    [[nodiscard]] Weight limit() const { return goal_.floor - graph_.gained; }

    /// Deals with the current node, or returns the vertex to branch on.
    Vertex visit(double fraction) {
        reduce();
        solve_small_components();
        if (graph_.n() > 0 && (goal_.is_grain(fraction) || 2 * graph_.n() <= graph_.original_n())) {
            delegate(fraction);
            return no_vertex;
        }
        if (relax()) return no_vertex;
        if (!graph_.touched.empty()) reducer_.reduce(budget_, [] { return false; });
        if (graph_.n() > 0)
            return bounded_or_handed_over(fraction) ? no_vertex : branching_vertex();
        offer({}, 0);
        return no_vertex;
    }

    void reduce() {
        reducer_.reduce(budget_, [] { return false; });
        credit_.reductions += credit_per_node;
        if (credit_.reductions <= 0) return;
        const auto balance = [&, n = std::int64_t{graph_.n()}, work = graph_.work()] {
            return credit_.reductions + credit_per_vertex * (n - graph_.n()) -
                   static_cast<std::int64_t>(graph_.work() - work);
        };
        // The rules for unit weights are cheap enough to finish on an overdraft.
        reducer_.reduce(budget_, [&] { return graph_.unit() || balance() > 0; });
        credit_.reductions = balance();
    }

    /// Returns whether the dual bound settles the node. If not, it may rule out vertices.
    bool relax() {
        doubtful_ = no_vertex;
        credit_.relaxations += relaxations_per_node;
        if (!workspace_.relaxing || credit_.relaxations < 1 || graph_.n() <= small_graph)
            return false;
        const Part<Weight> rest = remaining();
        Bracket<Weight> bracket{{}, limit(), rest.instance().total()};
        CliqueDual dual(rest.instance());
        dual.run(bracket, relaxation_passes, Pace::fixed, budget_);
        for (Vertex v = 0; !bracket.optimal() && dual.certified() && v < rest.graph.n(); ++v) {
            if (dual.rules_out(v, limit())) graph_.remove(rest.original[v]);
        }
        const auto doubt = [&](Vertex v) {
            const double x = graph_.contains(rest.original[v]) ? dual.presence(v) : 0;
            return x * (1 - x) * static_cast<double>(rest.instance().weight(v)) *
                   rest.graph.degree(v);
        };
        if (dual.certified())
            doubtful_ = rest.original[std::ranges::max(all_vertices(rest.graph), {}, doubt)];
        const bool success =
            bracket.optimal() || graph_.n() < (1 - worth_ruling_out) * rest.graph.n();
        credit_.relaxations += success ? relaxations_per_success - 1 : -1;
        return bracket.optimal();
    }

    /// Leaves only the largest component.
    void solve_small_components() {
        graph_.list_vertices(vertices_);
        std::vector<Vertices> components = splitter_.components(graph_, vertices_, budget_);
        for (std::size_t i = 0; i + 1 < components.size(); ++i) {
            const Part<Weight> component =
                graph_.part(splitter_, std::move(components[i]), budget_);
            Goal<Weight> own;
            Brancher(component.instance(), own, workspace_).run();
            budget_.spend_or_throw(0);
            for (const Vertex v : component.to_original(own.best.value_or(Vertices{})))
                graph_.take(v);
        }
        graph_.touched.clear();
    }

    Part<Weight> remaining() { return graph_.part(splitter_, graph_.vertices(), budget_); }

    /// Continues on a compact copy.
    void delegate(double fraction) {
        Goal<Weight> below = goal_.below(graph_.gained);
        const auto search = [&](Goal<Weight>& goal) {
            const Part<Weight> rest = remaining();
            Brancher inner(rest.instance(), goal, workspace_);
            inner.credit_ = credit_;
            inner.run(fraction);
            // What happens under a ticket must not change the walk that all threads have in common.
            if (goal.walker == goal_.walker) credit_ = inner.credit_;
            if (goal.best) goal.best = rest.to_original(*goal.best);
        };
        if (below.is_grain(fraction))
            below.claim(fraction, budget_, search);
        else
            search(below);
        if (below.best) offer(*below.best, below.value);
    }

    bool bounded_or_handed_over(double fraction) {
        order_by_degree();
        if (graph_.n() > max_bitset_capacity) {
            // On a dense graph this bound is weak, and its copy costs more than the branch.
            const bool sparse = 8 * graph_.m() < std::uint64_t{graph_.n()} * graph_.n();
            return sparse && clique_cover_bound(remaining().instance(), budget_) <= limit();
        }
        return with_bitset<std::is_integral_v<Weight>>(graph_.n(), [&]<class Set>(Set) {
            auto& bits = std::get<BitInstance<Set, Weight>>(workspace_.bits);
            BitGraph<Set>& matrix = bits.graph;
            matrix.names = order_;
            matrix.adjacency.assign(order_.size(), Set{});
            for (const Vertex v : order_) {
                for (const Vertex u : graph_.neighbors(v))
                    matrix.adjacency[numbers_[v]].insert(numbers_[u]);
            }
            bits.weigh(graph_.weights());
            const Set all = matrix.all();
            const bool bounded = !bits.branching_set(all, limit()).any();
            const bool dense =
                2 * graph_.m() >= dense_degree * graph_.n() && credit_.reductions <= 0;
            const bool shallow =
                !bounded && (graph_.n() <= max_bit_search_depth || dense) && bits.shallow();
            budget_.spend(bits.take_work() + graph_.take_work());
            if (!shallow || (doubtful_ != no_vertex && graph_.n() > max_bit_search_depth))
                return bounded;
            Goal<Weight> below = goal_.below(graph_.gained);
            Descent<Weight> descent{graph_.weights(), workspace_.typical_weight, budget_};
            BitSearch<Set, Weight>::run(matrix, all, 0, below, fraction, descent);
            if (below.best) offer(*below.best, below.value);
            return true;
        });
    }

    void order_by_degree() {
        graph_.list_vertices(vertices_);
        places_.assign(graph_.n() + 1, 0);
        for (const Vertex v : vertices_) ++places_[graph_.degree(v) + 1];
        std::partial_sum(places_.begin(), places_.end(), places_.begin());
        order_.resize(vertices_.size());
        numbers_.resize(graph_.size());
        for (const Vertex v : vertices_) {
            numbers_[v] = places_[graph_.degree(v)]++;
            order_[numbers_[v]] = v;
        }
    }

    /// Unless the relaxation suggests one: one of greatest degree, whose neighbours have the least:
    /// they are the nearest to reducing.
    [[nodiscard]] Vertex branching_vertex() const {
        if (doubtful_ != no_vertex && graph_.contains(doubtful_)) return doubtful_;
        const auto degree = [&](Vertex v) { return graph_.degree(v); };
        return std::ranges::min(std::ranges::equal_range(order_, degree(order_.back()), {}, degree),
                                {}, [&](Vertex v) {
                                    std::uint64_t sum = 0;
                                    for (const Vertex u : graph_.neighbors(v)) sum += degree(u);
                                    return sum;
                                });
    }

    /// A set of the remaining vertices, with its weight.
    void offer(const Vertices& vertices, Weight value) {
        if (value + graph_.gained > goal_.value)
            goal_.record(graph_.lifting.lift(graph_.original_n(), vertices), value + graph_.gained,
                         budget_);
    }

    Residual<Weight> graph_;
    Reducer<Weight> reducer_;
    Splitter splitter_;
    Vertices vertices_;
    Vertices order_;
    Vertices numbers_;  ///< Each vertex's place in order_.
    Vertices places_;
    Goal<Weight>& goal_;
    Workspace<Weight>& workspace_;
    Budget& budget_;
    Credit credit_;
    Vertex doubtful_ = no_vertex;  ///< Where the relaxation of this node is furthest from a set.
};

}  // namespace pyrandis::detail
