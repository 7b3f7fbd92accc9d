// All independent sets of a graph, ready to be folded in any algebra.
#pragma once

#include <deque>

#include "pyrandis/decompose/transfer_fold.hpp"
#include "pyrandis/decompose/tree_fold.hpp"
#include "pyrandis/gibbs/count/plan.hpp"

namespace pyrandis {

struct CountOptions {
    double memory_limit = 4e9;  ///< In bytes.
    unsigned threads = 1;       ///< They affect no result.
};

namespace detail {

/// A graph without a vertex, and perhaps its neighbours, under the same order and names.
struct Slice {
    Subgraph part;
    Vertices names;
    EliminationTree tree;

    Slice(const Graph& graph, const EliminationTree& whole, std::span<const Vertex> whole_names,
          const Membership& removed, Budget& budget)
        : part(subgraph_where(graph, [&](Vertex v) { return removed[v] == 0; }, budget)) {
        for (const Vertex v : part.original) names.push_back(whole_names[v]);
        Vertices order;
        for (const Vertex v : whole.order()) {
            if (removed[v] == 0)
                order.push_back(std::ranges::lower_bound(part.original, v) - part.original.begin());
        }
        tree = searched(part.graph, {part.graph, std::move(order), budget}, budget);
    }
};

/// If the tables do not fit, it folds the sets without one vertex and those with it in turn.
template <class Algebra>
typename Algebra::Value fold_in_slices(const Graph& graph, const EliminationTree& tree,
                                       Algebra& algebra, FoldOptions options, int depth,
                                       Budget& budget) {
    constexpr int most_depth = 12;
    constexpr double margin = 1.5;  // For the error of the estimate.
    if (depth == most_depth || margin * tree.peak * bytes_per_value(algebra) < options.memory_limit)
        return TreeFold(tree, algebra, options, budget).run();
    const Vertices pivot{tree.costliest_vertex()};
    const auto fold_without = [&](const Membership& removed) {
        const Slice slice(graph, tree, options.names, removed, budget);
        return fold_in_slices(slice.part.graph, slice.tree, algebra,
                              {slice.names, options.memory_limit, options.threads}, depth + 1,
                              budget);
    };
    const auto without = fold_without(membership(graph.n(), pivot));
    return choose(algebra, options.names[pivot[0]], without,
                  fold_without(closed_neighborhood(graph, pivot)));
}

/// A transfer cannot be sliced, so if it does not fit the tree gets its turn.
template <class Algebra>
typename Algebra::Value fold_plan(const Plan& plan, Algebra& algebra, const FoldOptions& options,
                                  Budget& budget) {
    try {
        if (plan.method == Plan::Method::transfer)
            return TransferFold(plan.transfer, algebra, options, budget.control()).run();
    } catch (const OutOfReach&) {
        if (plan.tree.entries > entries_per_byte * options.memory_limit) throw;
    }
    return fold_in_slices(plan.part.graph, plan.tree, algebra, options, 0, budget);
}

}  // namespace detail

/// The components that have a tree or a transfer are held as plans, and the others as a circuit.
class Tables {
  public:
    /// Throws OutOfReach if the tables would not fit, as may any later call.
    Tables(const Graph& graph, Use use, const CountOptions& options, Control& control)
        : n_(graph.n()), options_(options), circuit_(options.memory_limit) {
        Budget budget = Budget::until_stopped(control);
        detail::refuse_if_hopeless(graph, options.memory_limit, budget);
        Splitter splitter;
        std::vector<Circuit::Id> roots;
        auto components = splitter.components(graph.rows(), all_vertices(graph), budget);
        // The largest comes first, as it is the likeliest to be refused.
        for (; !components.empty(); components.pop_back()) {
            Subgraph part = splitter.subgraph(graph.rows(), std::move(components.back()), budget);
            if (2 * part.graph.n() <= graph.n())
                detail::refuse_if_hopeless(part.graph, options.memory_limit, budget);
            const auto& plan =
                plans_.emplace_back(std::move(part), use, options.memory_limit, budget);
            if (!plan.suffixes && plan.method != detail::Plan::Method::branching) continue;
            roots.push_back(plan.suffixes
                                ? plan.suffixes->compile(plan.part.original, circuit_, control)
                                : branch(plan, control));
            plans_.pop_back();
        }
        circuit_.root = detail::product_of(circuit_, std::move(roots));
    }

    [[nodiscard]] Vertex n() const { return n_; }
    [[nodiscard]] const CountOptions& options() const { return options_; }

    /// About the number of operations in one fold.
    [[nodiscard]] double work() const {
        auto total = static_cast<double>(circuit_.gates().size());
        for (const auto& plan : plans_) total += plan.entries;
        return total;
    }

    /// The threads are used only if they can share the algebra.
    template <class Algebra>
    auto fold(Algebra&& algebra, Control& control, bool shared = true) const {
        const double bytes =
            static_cast<double>(circuit_.gates().size()) * detail::bytes_per_value(algebra);
        if (bytes > options_.memory_limit)
            detail::refuse_tables("about", bytes, options_.memory_limit);
        auto branched = circuit_.values(algebra, control)[circuit_.root];
        return fold_plans(algebra, std::move(branched), shared ? options_.threads : 1, control);
    }

    /// Puts everything into the circuit.
    Circuit& compile(Control& control) {
        if (work() > 2 * circuit_.capacity()) circuit_.refuse("about", work());
        circuit_.expect(work());
        circuit_.root = fold_plans(circuit_, circuit_.root, 1, control);
        plans_.clear();
        return circuit_;
    }

    /// Small tables cost more to lay out than to fill, so for many folds a circuit is quicker.
    void expect_folds(std::size_t count, Control& control) {
        constexpr double small_table = 200;
        if (count > 2 && work() < std::min(small_table * n_, circuit_.capacity() / 3))
            compile(control);
    }

  private:
    Circuit::Id branch(const detail::Plan& plan, const Control& control) {
        circuit_.expect(20 * plan.entries);
        // Threads repeat some of each other's gates, and so need room to spare.
        const bool shared = plan.entries > 1e4 && 20 * plan.entries < circuit_.room();
        const auto on = [&](unsigned threads) {
            return detail::branch(plan.part.graph, plan.part.original, circuit_, threads, control);
        };
        try {
            return on(shared ? options_.threads : 1);
        } catch (const OutOfReach&) {
            if (!shared || options_.threads == 1) throw;
        }
        return on(1);
    }

    template <class Algebra, class Value>
    Value fold_plans(Algebra& algebra, Value branched, unsigned threads, Control& control) const {
        Budget budget = Budget::until_stopped(control);
        std::vector<Value> factors{std::move(branched)};
        for (const auto& plan : plans_) {
            const detail::FoldOptions options{plan.part.original, options_.memory_limit, threads};
            factors.push_back(detail::fold_plan(plan, algebra, options, budget));
        }
        return detail::product_of(algebra, std::move(factors));
    }

    Vertex n_;
    CountOptions options_;
    Circuit circuit_;
    std::deque<detail::Plan> plans_;
};

}  // namespace pyrandis
