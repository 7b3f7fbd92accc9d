// Branch and reduce on adjacency lists, for sparse graphs.
#pragma once

#include <tuple>

#include "pyrandis/search/bounds/clique_cover.hpp"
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
    ForEachBitset<Bits> bits{};
};

/// Branches live on an explicit stack. A search starts another only on a graph of at most half
/// the size, or once for a ticket, so the call depth is logarithmic.
template <class Weight>
class Brancher {
  public:
    Brancher(const Instance<Weight>& instance, Goal<Weight>& goal, Workspace<Weight>& workspace,
             std::int64_t credit = initial_credit)
        : graph_(instance),
          reducer_(graph_),
          numbers_(graph_.size()),
          goal_(goal),
          workspace_(workspace),
          budget_(workspace.budget),
          credit_(credit) {}

    /// `part` estimates this tree as a part of the whole. If the budget ends, the goal keeps the
    /// best set found.
    void run(double part = 1) try {
        graph_.list_vertices(graph_.touched);
        std::vector<Branch> pending;
        while (!budget_.exhausted()) {
            if (const Vertex v = visit(part); v != no_vertex) {
                const double depth = static_cast<double>(limit()) / workspace_.typical_weight;
                const double with_vertex = part_with_vertex(depth + 1, graph_.n());
                pending.push_back({graph_.checkpoint(), v, part * (1 - with_vertex)});
                part *= with_vertex;
                graph_.take(v);
            } else if (pending.empty()) {
                return;
            } else {
                graph_.restore(pending.back().checkpoint);
                graph_.remove(pending.back().vertex);
                part = pending.back().part;
                pending.pop_back();
            }
        }
    } catch (const Interrupted&) {
        return;
    }

  private:
    /// The branch without a vertex, which waits while the one with it is searched.
    struct Branch {
        typename Residual<Weight>::Checkpoint checkpoint;
        Vertex vertex;
        double part;
    };

    // The costly reductions decide structured graphs and only slow down random ones. So they run
    // on credit, in units of work, which they earn by removing vertices.
    static constexpr std::int64_t initial_credit = 1 << 16;
    static constexpr std::int64_t credit_per_node = 100;
    static constexpr std::int64_t credit_per_vertex = 150;
    /// From this mean degree on, a graph that earns no credit is better off in the bit search.
    static constexpr std::uint64_t dense_degree = 8;

    /// A set among the remaining vertices matters only if it is heavier than this.
    [[nodiscard]] Weight limit() const { return goal_.floor - graph_.gained; }

    /// Deals with the current node, or returns the vertex to branch on.
    Vertex visit(double part) {
        reduce();
        solve_small_components();
        if (graph_.n() == 0) {
            offer({}, 0);
        } else if (goal_.is_grain(part) || 2 * graph_.n() <= graph_.size()) {
            delegate(part);
        } else if (!bounded_or_handed_over(part)) {
            return branching_vertex();
        }
        return no_vertex;
    }

    void reduce() {
        reducer_.reduce(budget_, [] { return false; });
        credit_ += credit_per_node;
        if (credit_ <= 0) return;
        const Vertex n = graph_.n();
        const std::uint64_t work = graph_.work();
        reducer_.reduce(budget_, [] { return true; });
        credit_ +=
            credit_per_vertex * (n - graph_.n()) - static_cast<std::int64_t>(graph_.work() - work);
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
    void delegate(double part) {
        Goal<Weight> below = goal_.below(graph_.gained);
        const auto search = [&](Goal<Weight>& goal) {
            const Part<Weight> rest = remaining();
            Brancher inner(rest.instance(), goal, workspace_, credit_);
            inner.run(part);
            // What happens under a ticket must not change the walk that all threads have in common.
            if (goal.walker == goal_.walker) credit_ = inner.credit_;
            if (goal.best) goal.best = rest.to_original(*goal.best);
        };
        below.is_grain(part) ? below.claim(part, budget_, search) : search(below);
        if (below.best) offer(*below.best, below.value);
    }

    bool bounded_or_handed_over(double part) {
        order_by_degree();
        if (graph_.n() > max_bitset_capacity)
            return clique_cover_bound(remaining().instance(), budget_) <= limit();
        return with_bitset(graph_.n(), [&]<class Set>(Set) {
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
            const bool dense = 2 * graph_.m() >= dense_degree * graph_.n() && credit_ <= 0;
            const bool shallow =
                !bounded &&
                (graph_.n() <= max_bit_search_depth ||
                 (dense &&
                  !bits.unit_cover.branching_set(matrix.adjacency, all, max_bit_search_depth)
                       .any()));
            budget_.spend(bits.take_work() + 3 * graph_.take_work());
            if (!shallow) return bounded;
            Goal<Weight> below = goal_.below(graph_.gained);
            Descent<Weight> descent{graph_.weights(), workspace_.typical_weight, budget_};
            BitSearch<Set, Weight>::run(matrix, all, 0, below, part, descent);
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
        for (const Vertex v : vertices_) {
            numbers_[v] = places_[graph_.degree(v)]++;
            order_[numbers_[v]] = v;
        }
    }

    /// One of greatest degree, whose neighbours have the least: they are the nearest to reducing.
    [[nodiscard]] Vertex branching_vertex() const {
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
            goal_.record(graph_.lifting.lift(graph_.size(), vertices), value + graph_.gained,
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
    std::int64_t credit_;
};

}  // namespace pyrandis::detail
