// Finding a good order for a transfer.
#pragma once

#include "pyrandis/core/random.hpp"
#include "pyrandis/decompose/orders.hpp"
#include "pyrandis/decompose/transfer.hpp"

namespace pyrandis::detail {

/// Two coordinates that vary slowly along the edges: nearly the Laplacian's lowest eigenvectors.
/// They recover the drawing of a lattice or a map, and a good bisection of other graphs.
inline std::array<std::vector<double>, 2> smooth_coordinates(const Graph& graph, Budget& budget) {
    constexpr std::uint64_t most_work = 3e7;
    const Vertex n = graph.n();
    std::array<std::vector<double>, 2> axes{std::vector<double>(n), std::vector<double>(n)};
    Random random(0, Purpose::order);
    double place = 0;
    for (const Vertex v : breadth_first_order(graph)) {
        axes[0][v] = ++place;
        axes[1][v] = random.uniform();
    }
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    for (std::uint64_t round = 0; round < std::min<std::uint64_t>(n, most_work / (4 * graph.m()));
         ++round) {
        budget.spend_or_throw(4 * graph.m());
        for (auto& axis : axes) {
            for (Vertex v = 0; v < n; ++v) {
                double sum = axis[v];
                for (const Vertex u : graph.neighbors(v)) sum += axis[u];
                axis[v] = sum / (graph.degree(v) + 1);
            }
            const double mean = std::accumulate(axis.begin(), axis.end(), 0.0) / n;
            const double along = &axis == axes.data() ? 0 : dot(axis, axes[0]);
            for (Vertex v = 0; v < n; ++v) axis[v] -= mean + along * axes[0][v];
            const double length = std::sqrt(dot(axis, axis)) + 1e-300;
            for (double& x : axis) x /= length;
        }
    }
    return axes;
}

/// The best transfer of a connected graph among its own order, breadth first, and some directions.
inline Transfer best_transfer(const Graph& graph, Budget& budget) {
    constexpr Vertex largest_drawn = 20'000;
    constexpr int turns = 8;  // For each quarter of the circle.
    Transfer best(graph, all_vertices(graph), budget);
    best.improve({graph, breadth_first_order(graph), budget});
    if (graph.n() > largest_drawn) return best;
    const auto [x, y] = smooth_coordinates(graph, budget);
    Vertices order = all_vertices(graph);
    for (int turn = -2 * turns; turn < 2 * turns; ++turn) {
        // Points on a diamond, since sines differ between systems.
        const double a = 1 - std::abs(turn) / double{turns};
        const double b = (1 - std::abs(a)) * (turn < 0 ? -1 : 1);
        std::ranges::sort(order, {}, [&](Vertex v) { return std::pair(a * x[v] + b * y[v], v); });
        best.improve({graph, order, budget});
    }
    return best;
}

/// Improves a transfer by moving single vertices, for a time that is small beside that of the
/// transfer.
class TransferSearch {
  public:
    TransferSearch(const Graph& graph, const Transfer& transfer) : graph_(graph), front_(graph) {
        for (const Transfer::Step& step : transfer.steps()) {
            order_.push_back(step.vertex);
            front_.toggle(step.vertex);
            total_ += states_.emplace_back(front_.states());
        }
    }

    Transfer run(Budget& budget) {
        Vertices best = order_;
        double least = total_;
        while (trials_ * graph_.mean_degree() < std::min(work_per_state * least, most_work)) {
            budget.spend_or_throw(order_.size() * 1000);
            front_ = Front(graph_);
            for (std::size_t i = 0; i + 1 < order_.size(); ++i) {
                try_move(i);
                front_.toggle(order_[i]);
            }
            total_ = std::accumulate(states_.begin(), states_.end(), 0.0);
            if (total_ < least) {
                best = order_;
                least = total_;
            }
        }
        return {graph_, best, budget};
    }

  private:
    /// Trials times the mean degree. At this rate the search takes about a quarter as long as the
    /// transfer, which it typically halves.
    static constexpr double work_per_state = 0.05;
    static constexpr double most_work = 5e7;
    /// As a fraction of all states. Hotter leaves the order noisy, and colder leaves it as it was.
    static constexpr double temperature = 0.003;
    static constexpr std::size_t longest_move = 20;

    /// Moves the vertex at place i to a later place, or the one from there to i. The front is
    /// before i.
    void try_move(std::size_t i) {
        const std::size_t reach = std::min<std::size_t>(longest_move, order_.size() - 1 - i);
        const auto first = order_.begin() + static_cast<std::ptrdiff_t>(i);
        const auto length = 1 + random_.below(1 + random_.below(static_cast<Vertex>(reach)));
        const bool forward = random_.below(2) == 0;
        std::rotate(first, forward ? first + 1 : first + length, first + length + 1);
        const double allowance = -temperature * total_ * portable::log(random_.uniform());
        double change = 0;
        tried_.clear();
        for (std::size_t j = 0; j < length && change < 2 * allowance; ++j) {
            front_.toggle(order_[i + j]);
            change += tried_.emplace_back(front_.states()) - states_[i + j];
        }
        trials_ += static_cast<double>(tried_.size());
        for (std::size_t j = tried_.size(); j-- > 0;) front_.toggle(order_[i + j]);
        if (change < allowance) {
            std::ranges::copy(tried_, &states_[i]);
            total_ += change;
        } else {
            std::rotate(first, forward ? first + length : first + 1, first + length + 1);
        }
    }

    const Graph& graph_;
    Random random_{0, Purpose::order};
    Front front_;
    Vertices order_;
    std::vector<double> states_;  ///< After each step.
    std::vector<double> tried_;
    double total_ = 0;
    double trials_ = 0;
};

}  // namespace pyrandis::detail
