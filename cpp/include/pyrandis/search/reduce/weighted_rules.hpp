// Exact reductions with weights (Lamm et al., "Exactly solving the maximum weight independent set
// problem on large real-world graphs", 2019; Gu et al., "Towards computing a near-maximum weighted
// independent set on massive graphs", 2021).
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {

/// Each rule looks at one remaining vertex and returns whether it changed the graph.
template <class Weight>
class WeightedRules {
  public:
    explicit WeightedRules(Residual<Weight>& graph)
        : graph_(graph), marks_(graph.unit() ? 0 : graph.size()) {}

    bool low_degree(Vertex v) {
        if (graph_.degree(v) > 2) return false;
        graph_.list_neighbors(v, around_);
        return outweighs(v) || simplicial(v) || fold(v);
    }

    bool local(Vertex v) {
        graph_.list_neighbors(v, around_);
        return outweighs(v) || (around_.size() <= max_degree && (simplicial(v) || replaces(v)));
    }

  private:
    /// The rules look at pairs of neighbours, and at higher degrees they seldom apply.
    static constexpr Vertex max_degree = 12;

    [[nodiscard]] Weight weight(Vertex v) const { return graph_.weight(v); }

    bool outweighs(Vertex v) {
        Weight total = 0;
        for (const Vertex u : around_) total += weight(u);
        if (total > weight(v)) return false;
        graph_.take(v);
        return true;
    }

    /// If v's neighbours are a clique, v is chosen unless one of them is: its weight is certain,
    /// and they are worth that much less.
    bool simplicial(Vertex v) {
        for (std::size_t i = 0; i < around_.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                if (!graph_.adjacent(around_[i], around_[j])) return false;
            }
        }
        graph_.gained += weight(v);
        graph_.lifting.choose(around_, no_vertex, v);
        graph_.remove(v);
        for (const Vertex u : around_)
            weight(u) <= weight(v) ? graph_.remove(u) : graph_.reweigh(u, weight(u) - weight(v));
        return true;
    }

    /// For two neighbours that are not adjacent, the lighter of which does not outweigh v: it is
    /// worth choosing only together with the heavier.
    bool fold(Vertex v) {
        std::ranges::sort(around_, {}, [&](Vertex u) { return std::pair(weight(u), u); });
        Vertex light = around_[0];
        Vertex heavy = around_[1];
        const bool merge = weight(heavy) <= weight(v);
        if (weight(light) > weight(v) || (!merge && graph_.degree(heavy) > max_degree))
            return false;
        // In a merge the two are alike, and the shorter list moves.
        if (merge && graph_.degree(light) < graph_.degree(heavy)) std::swap(light, heavy);
        graph_.gained += weight(v);
        graph_.remove(v);
        graph_.lifting.choose(around_, heavy, v);
        graph_.list_neighbors(heavy, others_);
        graph_.join_all(light, others_, marks_);
        if (merge) {
            graph_.remove(heavy);
            graph_.reweigh(light, weight(light) + weight(heavy) - weight(v));
        } else {
            graph_.reweigh(heavy, weight(heavy) - weight(v));
        }
        return true;
    }

    /// Removes a neighbour u if v outweighs u and all else that a set with u can have around v.
    bool replaces(Vertex v) {
        return std::ranges::any_of(around_, [&](Vertex u) {
            Weight rival = weight(u);
            for (const Vertex w : around_) {
                if (rival <= weight(v) && w != u && !graph_.adjacent(u, w)) rival += weight(w);
            }
            if (rival <= weight(v)) graph_.remove(u);
            return rival <= weight(v);
        });
    }

    Residual<Weight>& graph_;
    Marks marks_;
    Vertices around_;
    Vertices others_;
};

}  // namespace pyrandis
