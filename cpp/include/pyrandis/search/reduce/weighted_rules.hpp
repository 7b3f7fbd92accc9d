// Exact reductions with weights. For proofs see the survey by Grossmann, Langedal and Schulz,
// arXiv:2412.09303.
#pragma once

#include "pyrandis/search/reduce/struction.hpp"

namespace pyrandis {

/// Each rule looks at one remaining vertex and returns whether it changed the graph.
template <class Weight>
class WeightedRules {
  public:
    explicit WeightedRules(Residual<Weight>& graph) : graph_(graph), struction_(graph) {}

    bool low_degree(Vertex v) {
        if (graph_.degree(v) > 2) return false;
        graph_.list_neighbors(v, around_);
        if (total(around_) <= weight(v)) {
            graph_.take(v);
        } else if (around_.size() == 1 || graph_.adjacent(around_[0], around_[1])) {
            transfer(v);
        } else {
            return fold(v);
        }
        return true;
    }

    bool local(Vertex v) { return neighborhood(v) || twin(v) || struction(v); }

    /// Takes v if it outweighs its neighbours, and removes those that it can always replace.
    bool neighborhood(Vertex v) {
        graph_.list_neighbors(v, around_);
        const Weight all = total(around_);
        if (all <= weight(v)) {
            graph_.take(v);
            return true;
        }
        marks_.grow(graph_.size());
        marks_.assign(around_);
        bool clique = true;
        for (const Vertex u : around_) {
            // A set has v or u if v outweighs the other neighbours, and then none that they share.
            const bool alternative = all - weight(u) <= weight(v);
            clique = clique && graph_.degree(u) >= graph_.degree(v);
            if (!clique && !alternative && weight(u) > weight(v)) continue;
            list_shared(u);
            if (all - total(others_) <= weight(v)) {
                graph_.remove(u);
                return true;
            }
            if (alternative && !others_.empty()) {
                for (const Vertex w : others_) graph_.remove(w);
                return true;
            }
            clique = clique && others_.size() + 1 == around_.size();
        }
        if (clique) transfer(v);
        return clique;
    }

    /// Merges into v a vertex with the same neighbours: a best set has both or neither.
    bool twin(Vertex v) {
        graph_.list_neighbors(v, around_);
        if (around_.empty()) return false;
        const Vertex rarest =
            std::ranges::min(around_, {}, [&](Vertex u) { return graph_.degree(u); });
        if (graph_.is_hub(rarest, around_.size())) return false;
        marks_.grow(graph_.size());
        marks_.assign(around_);
        for (const Vertex u : graph_.neighbors(rarest)) {
            if (u == v || graph_.degree(u) != graph_.degree(v) ||
                !std::ranges::all_of(graph_.neighbors(u),
                                     [&](Vertex w) { return marks_.contains(w); }))
                continue;
            graph_.lifting.choose({&v, 1}, u, no_vertex);
            graph_.remove(u);
            graph_.reweigh(v, weight(v) + weight(u));
            return true;
        }
        return false;
    }

    /// The struction, if it leaves fewer vertices.
    bool struction(Vertex v) {
        if (!struction_.prepare(v, graph_.degree(v))) return false;
        struction_.apply();
        return true;
    }

  private:
    [[nodiscard]] Weight weight(Vertex v) const { return graph_.weight(v); }

    [[nodiscard]] Weight total(const Vertices& vertices) const {
        Weight sum = 0;
        for (const Vertex v : vertices) sum += weight(v);
        return sum;
    }

    /// Overwrites others_ with the neighbours of u in around_, which must be marked.
    void list_shared(Vertex u) {
        others_.clear();
        if (graph_.is_hub(u, around_.size())) {
            std::ranges::copy_if(around_, std::back_inserter(others_),
                                 [&](Vertex w) { return graph_.adjacent(u, w); });
        } else {
            std::ranges::copy_if(graph_.row(u), std::back_inserter(others_),
                                 [&](Vertex w) { return marks_.contains(w); });
        }
    }

    /// If v's neighbours are a clique, v is chosen unless one of them is: its weight is certain,
    /// and they are worth that much less.
    void transfer(Vertex v) {
        graph_.gained += weight(v);
        graph_.lifting.choose(around_, no_vertex, v);
        graph_.remove(v);
        for (const Vertex u : around_) {
            if (weight(u) <= weight(v))
                graph_.remove(u);
            else
                graph_.reweigh(u, weight(u) - weight(v));
        }
    }

    /// For two neighbours that are not adjacent, the lighter of which does not outweigh v: it is
    /// worth choosing only together with the heavier.
    bool fold(Vertex v) {
        std::ranges::sort(around_, {}, [&](Vertex u) { return std::pair(weight(u), u); });
        Vertex light = around_[0];
        Vertex heavy = around_[1];
        const bool merge = weight(heavy) <= weight(v);
        if (weight(light) > weight(v) || (!merge && graph_.is_hub(heavy, 1))) return false;
        // In a merge the two are alike, and the shorter list moves.
        if (merge && graph_.degree(light) < graph_.degree(heavy)) std::swap(light, heavy);
        graph_.gained += weight(v);
        graph_.remove(v);
        graph_.lifting.choose(around_, heavy, v);
        graph_.list_neighbors(heavy, others_);
        marks_.grow(graph_.size());
        graph_.join_all(light, others_, marks_);
        if (merge) {
            graph_.remove(heavy);
            graph_.reweigh(light, weight(light) + weight(heavy) - weight(v));
        } else {
            graph_.reweigh(heavy, weight(heavy) - weight(v));
        }
        return true;
    }

    Residual<Weight>& graph_;
    Struction<Weight> struction_;
    Marks marks_{0};
    Vertices around_;
    Vertices others_;
};

}  // namespace pyrandis
