// Branch and reduce on adjacency lists, for sparse graphs.
#pragma once

#include <tuple>

#include "pyrandis/search/clique_cover.hpp"
#include "pyrandis/search/exact/bit_search.hpp"
#include "pyrandis/search/reduce/rules.hpp"
#include "pyrandis/search/reduce/subgraph.hpp"

namespace pyrandis::detail {

/// What one thread's searches have in common.
struct Workspace {
    template <class Set>
    struct Bits {
        BitGraph<Set> graph;
        CliqueCover<Set> cover;
    };

    Budget& budget;
    ForEachBitset<Bits> bits{};
};

/// Branches live on an explicit stack. A search starts another only on a graph of at most half
/// the size, or once for a ticket, so the call depth is logarithmic.
class Brancher {
  public:
    Brancher(const Graph& graph, Goal& goal, Workspace& workspace,
             std::int64_t credit = initial_credit)
        : graph_(graph),
          reducer_(graph_),
          splitter_(graph_),
          numbers_(graph.n()),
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
                const double with_vertex = part_with_vertex(limit() + 1, graph_.n());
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
        Residual::Checkpoint checkpoint;
        Vertex vertex;
        double part;
    };

    // The costly reductions decide structured graphs and only slow down random ones. So they run
    // on credit, in units of work, which they earn by removing vertices.
    static constexpr std::int64_t initial_credit = 1 << 16;
    static constexpr std::int64_t credit_per_node = 100;
    static constexpr std::int64_t credit_per_vertex = 150;

    /// A set among the remaining vertices matters only if it is larger than this.
    [[nodiscard]] std::int64_t limit() const { return goal_.floor - graph_.lifting.size(); }

    /// Deals with the current node, or returns the vertex to branch on.
    Vertex visit(double part) {
        reduce();
        solve_small_components();
        if (graph_.n() == 0) {
            offer(Vertices{});
        } else if (goal_.is_grain(part) || 2 * graph_.n() <= graph_.original_n()) {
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
        std::vector<Vertices> components = splitter_.components(budget_);
        for (std::size_t i = 0; i + 1 < components.size(); ++i) {
            const Subgraph component = splitter_.extract(std::move(components[i]), budget_);
            Goal own;
            Brancher(component.graph, own, workspace_).run();
            budget_.spend_or_throw(0);
            for (const Vertex v : component.to_original(own.best.value_or(Vertices{})))
                graph_.take(v);
        }
        graph_.touched.clear();
    }

    /// Continues on a compact copy.
    void delegate(double part) {
        Goal below = goal_.below(graph_.lifting.size());
        const auto search = [&](Goal& goal) {
            const Subgraph rest = splitter_.extract_all(budget_);
            Brancher inner(rest.graph, goal, workspace_, credit_);
            inner.run(part);
            // What happens under a ticket must not change the walk that all threads have in common.
            if (goal.walker == goal_.walker) credit_ = inner.credit_;
            if (goal.best) offer(rest.to_original(*goal.best));
        };
        if (below.is_grain(part)) {
            below.claim(part, budget_, search);
        } else {
            search(below);
        }
    }

    bool bounded_or_handed_over(double part) {
        order_by_degree();
        if (graph_.n() > max_bitset_capacity) {
            return std::cmp_less_equal(
                clique_cover_bound(splitter_.extract_all(budget_).graph, budget_), limit());
        }
        return with_bitset(graph_.n(), [&]<class Set>(Set) {
            auto& [matrix, cover] = std::get<Workspace::Bits<Set>>(workspace_.bits);
            matrix.names = order_;
            matrix.adjacency.assign(order_.size(), Set{});
            for (const Vertex v : order_) {
                for (const Vertex u : graph_.neighbors(v))
                    matrix.adjacency[numbers_[v]].insert(numbers_[u]);
            }
            const Set all = matrix.all();
            const auto at_most = [&](std::int64_t size) {
                const bool holds =
                    size > 0 && !cover.branching_set(matrix.adjacency, all, size).any();
                budget_.spend(std::exchange(cover.work, 0) + 3 * graph_.take_work());
                return holds;
            };
            if (at_most(limit())) return true;
            const bool dense = graph_.m() >= 4 * std::uint64_t{graph_.n()} && credit_ <= 0;
            if (graph_.n() > max_bit_search_depth && !(dense && at_most(max_bit_search_depth)))
                return false;
            Goal below = goal_.below(graph_.lifting.size());
            Vertices chosen;
            BitSearch<Set>::run(matrix, all, chosen, below, part, budget_);
            if (below.best) offer(*below.best);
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

    void offer(const Vertices& vertices) {
        if (!goal_.improved_by(std::ssize(vertices) + graph_.lifting.size())) return;
        goal_.record(graph_.lifting.lift(graph_.original_n(), vertices));
    }

    Residual graph_;
    Reducer reducer_;
    Splitter splitter_;
    Vertices vertices_;
    Vertices order_;
    Vertices numbers_;  ///< Each vertex's place in order_.
    Vertices places_;
    Goal& goal_;
    Workspace& workspace_;
    Budget& budget_;
    std::int64_t credit_;
};

}  // namespace pyrandis::detail
