// Exact reductions with weights (Lamm et al., "Exactly solving the maximum weight independent set
// problem on large real-world graphs", 2019; Gu et al., "Towards computing a near-maximum weighted
// independent set on massive graphs", 2021).
#pragma once

#include "pyrandis/core/weight.hpp"
#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {

/// A residual graph with positive weights, and the weight that its lifting will add.
class WeightedResidual {
  public:
    struct Checkpoint {
        Residual::Checkpoint graph;
        std::size_t changes;
        Weight gained;
    };

    Residual graph;
    Weights weights;
    Weight gained;

    WeightedResidual(const Graph& whole, Weights initial)
        : graph(whole), weights(std::move(initial)), marks_(whole.n()) {
        graph.list_vertices(graph.touched);
    }

    [[nodiscard]] Checkpoint checkpoint() const {
        return {graph.checkpoint(), old_weights_.size(), gained};
    }

    void restore(const Checkpoint& checkpoint) {
        graph.restore(checkpoint.graph);
        for (; old_weights_.size() > checkpoint.changes; old_weights_.pop_back()) {
            weights[old_weights_.back().first] = old_weights_.back().second;
        }
        gained = checkpoint.gained;
    }

    void take(Vertex v) {
        gained += weights[v];
        graph.take(v);
    }

    /// Applies the rules at the touched vertices until none is left.
    void reduce(Budget& budget) {
        while (!graph.touched.empty() && budget.spend(4 + graph.take_work())) {
            const Vertex v = graph.touched.back();
            graph.touched.pop_back();
            if (!graph.contains(v) || graph.degree(v) > max_degree) continue;
            graph.list_neighbors(v, around_);
            if (total(weights, around_) <= weights[v]) {
                take(v);
            } else if (!simplicial(v) && !fold(v)) {
                remove_replaceable(v);
            }
        }
    }

  private:
    /// The rules look at pairs of neighbours, and at higher degrees they seldom apply.
    static constexpr Vertex max_degree = 12;

    void reweigh(Vertex v, Weight weight) {
        old_weights_.emplace_back(v, std::exchange(weights[v], weight));
        graph.touched.push_back(v);
        if (graph.degree(v) <= max_degree)
            std::ranges::copy(graph.neighbors(v), std::back_inserter(graph.touched));
    }

    /// If v's neighbours are a clique, v is chosen unless one of them is: its weight is certain,
    /// and they are worth that much less.
    bool simplicial(Vertex v) {
        for (std::size_t i = 0; i < around_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                if (!graph.adjacent(around_[i], around_[j])) return false;
            }
        }
        gained += weights[v];
        graph.lifting.choose(around_, no_vertex, v);
        graph.remove(v);
        for (const Vertex u : around_)
            weights[u] <= weights[v] ? graph.remove(u) : reweigh(u, weights[u] - weights[v]);
        return true;
    }

    /// For two neighbours that are not adjacent, the lighter of which does not outweigh v: it is
    /// worth choosing only together with the heavier.
    bool fold(Vertex v) {
        if (around_.size() != 2) return false;
        std::ranges::sort(around_, {}, [&](Vertex u) { return std::pair(weights[u], u); });
        Vertex light = around_[0];
        Vertex heavy = around_[1];
        const bool merge = weights[heavy] <= weights[v];
        if (weights[light] > weights[v] || (!merge && graph.degree(heavy) > max_degree))
            return false;
        // In a merge the two are alike, and the shorter list moves.
        if (merge && graph.degree(light) < graph.degree(heavy)) std::swap(light, heavy);
        gained += weights[v];
        graph.remove(v);
        graph.lifting.choose(around_, heavy, v);
        graph.list_neighbors(heavy, others_);
        graph.join_all(light, others_, marks_);
        if (merge) {
            graph.remove(heavy);
            reweigh(light, weights[light] + weights[heavy] - weights[v]);
        } else {
            reweigh(heavy, weights[heavy] - weights[v]);
        }
        return true;
    }

    /// Removes a neighbour u if v outweighs u and all else that a set with u can have around v.
    void remove_replaceable(Vertex v) {
        for (const Vertex u : around_) {
            Weight rival = weights[u];
            for (const Vertex w : around_) {
                if (rival <= weights[v] && w != u && !graph.adjacent(u, w)) rival += weights[w];
            }
            if (rival <= weights[v]) return graph.remove(u);
        }
    }

    std::vector<std::pair<Vertex, Weight>> old_weights_;
    Marks marks_;
    Vertices around_;
    Vertices others_;
};

}  // namespace pyrandis
