// Choosing how to go through the sets of a connected graph: by a tree, a transfer, branching or
// suffixes.
#pragma once

#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/decompose/order_search.hpp"
#include "pyrandis/decompose/transfer_orders.hpp"
#include "pyrandis/decompose/tree.hpp"
#include "pyrandis/gibbs/count/branching.hpp"
#include "pyrandis/gibbs/count/suffixes.hpp"

namespace pyrandis {

/// What the tables are for, which decides the best way to make them.
enum class Use : std::uint8_t {
    numbers,   ///< Of a fixed size.
    integers,  ///< That grow with the graph.
    circuit,
};

namespace detail {

/// Tables that are not kept may have so many entries in all for each byte of the memory limit.
/// More refuses less, and lets a count run for longer than minutes.
inline constexpr double entries_per_byte = 5;

/// In a larger graph, moving single vertices improves an order too slowly.
inline constexpr Vertex largest_searched = 512;

/// The vertices nearest to one, in increasing order.
inline Vertices ball_around(const Graph& graph, Vertex center, std::size_t size) {
    Vertices ball{center};
    Membership seen = membership(graph.n(), ball);
    for (std::size_t next = 0; next < ball.size(); ++next) {
        for (const Vertex u : graph.neighbors(ball[next])) {
            if (ball.size() < size && std::exchange(seen[u], 1) == 0) ball.push_back(u);
        }
    }
    return members(seen);
}

/// Far beyond the limit the estimates of the tables mean little, and some were never made.
[[noreturn]] inline void refuse_plan(double bytes, double memory_limit) {
    if (bytes < 1e5 * memory_limit) refuse_tables("about", bytes, memory_limit);
    throw OutOfReach(text(
        std::setprecision(2), "the graph has too many sets to go through, and is ",
        "so wide that its counting tables would take more than is allowed: ", "memory_limit is ",
        memory_limit / 1e9, " GB"));
}

/// Looking for an order costs far more than the graph takes, so ever larger balls are tried first.
inline void refuse_if_hopeless(const Graph& graph, double memory_limit, Budget& budget) {
    constexpr std::size_t smallest_ball = 2000;
    constexpr std::size_t largest_ball = 130'000;
    constexpr double leniency = 1000;  // An order for the whole may be better than that of a part.
    const double most = leniency * entries_per_byte * memory_limit;
    if (graph.n() <= 2 * smallest_ball) return;
    const Vertex center =
        std::ranges::max(all_vertices(graph), {}, [&](Vertex v) { return graph.degree(v); });
    for (auto size = smallest_ball; size <= std::min<std::size_t>(largest_ball, graph.n() / 2);
         size *= 4) {
        const Graph ball =
            Splitter().subgraph(graph.rows(), ball_around(graph, center, size), budget).graph;
        if (ball.n() < size) return;
        if (best_simple_tree(ball, budget).entries > most &&
            best_transfer(ball, budget).entries > most &&
            !Suffixes::last_resort(ball, memory_limit / Circuit::bytes_per_gate, budget.control()))
            refuse_plan(Budget::unlimited, memory_limit);
    }
}

/// The tree, or a better one if the search for it is likely to pay.
inline EliminationTree searched(const Graph& graph, EliminationTree tree, Budget& budget) {
    if (graph.n() > largest_searched) return tree;
    Vertices order = with_bitset<false>(graph.n(), [&]<class Set>(Set) -> Vertices {
        if constexpr (Set::capacity <= largest_searched) {
            const auto matrix = BitGraph<Set>::of(graph);
            return dispatch_scalar(
                [&] { return OrderSearch(matrix, budget).improve(tree.order()); });
        }
        return {};
    });
    tree.improve({graph, std::move(order), budget});
    return tree;
}

/// A connected graph, with whichever method promises the least work.
class Plan {
  public:
    enum class Method : std::uint8_t { tree, transfer, branching };

    Subgraph part;
    Method method = Method::branching;
    double entries = 0;
    EliminationTree tree;
    Transfer transfer;
    /// In place of the method, if the graph is too wide for that.
    std::optional<Suffixes> suffixes;

    /// Throws OutOfReach if no method fits.
    Plan(Subgraph subgraph, Use use, double memory_limit, Budget& budget)
        : part(std::move(subgraph)) {
        constexpr Vertex tiny = 64;
        const Graph& graph = part.graph;
        if (graph.n() <= tiny) return;
        const double gates = memory_limit / Circuit::bytes_per_gate;
        const double most = use == Use::circuit ? 2 * gates : entries_per_byte * memory_limit;
        tree = best_simple_tree(graph, budget);
        method = Method::tree;
        if (!tree.usable()) suffixes = Suffixes::of_strip(graph, gates, budget.control());
        if (suffixes) return;
        if (tree.entries > quick_entries + quick_entries_per_vertex * graph.n())
            compare_methods(use, most, gates, budget);
        if (method == Method::tree && use == Use::integers) balance(budget);
        if (method == Method::tree) entries = tree.entries;
        if (entries <= most) return;
        suffixes = Suffixes::last_resort(graph, gates, budget.control());
        if (!suffixes) refuse_plan(entries / most * memory_limit, memory_limit);
    }

    Plan(const Plan&) = delete;  // The tree refers to the graph.

  private:
    // Below this, looking for another method takes as long as the tree does.
    static constexpr double quick_entries = 3e5;
    static constexpr double quick_entries_per_vertex = 100;

    /// Costs are in entries of a tree's table. `entries` becomes that of the method, if not the
    /// tree.
    void compare_methods(Use use, double most, double most_gates, Budget& budget) {
        const bool kept = use == Use::circuit;
        const double state_cost = kept ? 1 : 2;
        const double branching_cost = kept ? 1 : 4;
        // What a search for a better order may gain.
        constexpr double transfer_gain = 4;
        constexpr double tree_gain = 30;
        const Graph& graph = part.graph;

        transfer = best_transfer(graph, budget);
        entries = transfer.entries;
        double cost = entries > transfer_gain * most ? Budget::unlimited : state_cost * entries;
        Method other = Method::transfer;
        if (graph.n() <= max_bitset_capacity) {
            const double branchings = estimate_branchings(graph, budget.control());
            // Remembering components saves a factor that grows with the search, to about 20.
            if (branching_cost * branchings < cost / transfer_gain &&
                branchings < 20 * most_gates) {
                other = Method::branching;
                cost = branching_cost * branchings;
                entries = branchings / 20;
            }
        }
        if (other == Method::transfer && graph.n() <= largest_searched &&
            cost < transfer_gain * tree.entries) {
            transfer.improve(TransferSearch(graph, transfer).run(budget));
            entries = transfer.entries;
            cost = state_cost * entries;
        }
        if (tree.entries < tree_gain * std::min(cost, 10 * most))
            tree = searched(graph, std::move(tree), budget);
        if (cost < tree.entries || (tree.entries > most && entries < tree.entries)) method = other;
    }

    /// The wider tables pay if they spare enough additions of long numbers.
    void balance(Budget& budget) {
        constexpr double vertices_per_factor = 4000;
        if (part.graph.n() < 3 * vertices_per_factor || !tree.usable()) return;
        EliminationTree balanced(part.graph, balanced_order(tree), budget);
        if (balanced.entries < tree.entries * part.graph.n() / vertices_per_factor)
            tree = std::move(balanced);
    }
};

}  // namespace detail
}  // namespace pyrandis
