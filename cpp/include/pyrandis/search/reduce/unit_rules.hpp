// Exact reductions for unit weights, which leave the weights as they are.
// For proofs see Akiba and Iwata, "Branch-and-reduce exponential/FPT algorithms in practice", 2016.
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {

/// Each rule looks at one remaining vertex and returns whether it changed the graph.
template <class Weight>
class UnitRules {
  public:
    explicit UnitRules(Residual<Weight>& graph)
        : graph_(graph), marks_(graph.unit() ? graph.size() : 0), inner_(marks_) {}

    bool local(Vertex v) { return domination(v) || funnel(v) || twin(v); }

    /// Takes a vertex of degree 0 or 1, and takes or folds one of degree 2.
    bool low_degree(Vertex v) {
        if (graph_.degree(v) > 2) return false;
        graph_.list_neighbors(v, around_);
        if (around_.size() < 2 || graph_.adjacent(around_[0], around_[1])) {
            graph_.take(v);
        } else {
            // The smaller list moves into the larger, so a long series of folds stays cheap.
            either(v, std::ranges::min(around_, {}, [&](Vertex u) { return graph_.degree(u); }));
        }
        return true;
    }

    /// Removes the neighbours u with N[v] inside N[u]: v can always replace them.
    bool domination(Vertex v) {
        graph_.list_neighbors(v, around_);
        others_ = around_;
        for (const Vertex w : around_) {
            const bool hub = graph_.is_hub(w, others_.size());
            if (!hub) marks_.assign(graph_.row(w));
            std::erase_if(others_, [&](Vertex u) {
                return u != w && !(hub ? graph_.adjacent(u, w) : marks_.contains(u));
            });
            if (others_.empty()) return false;
        }
        for (const Vertex u : others_) graph_.remove(u);
        return !others_.empty();
    }

    /// If v's neighbours are a clique and one more vertex u, some maximum set has v or u.
    bool funnel(Vertex v) {
        const Vertex degree = graph_.degree(v);
        if (degree < 3 || degree > max_funnel_degree) return false;
        graph_.list_neighbors(v, around_);
        marks_.assign(around_);
        Vertex outsider = no_vertex;
        for (const Vertex u : around_) {
            const Vertex common = count_marked(u);
            if (common == 0 && outsider == no_vertex) {
                outsider = u;
            } else if (common != degree - 2) {
                return false;
            }
        }
        if (outsider == no_vertex) return false;
        if ((degree - 1) * (std::uint64_t{graph_.degree(outsider)} - 1) > max_funnel_edges)
            return false;
        either(v, outsider);
        return true;
    }

    /// If two vertices have the same three neighbours, some maximum set has both or all three.
    bool twin(Vertex v) {
        if (graph_.degree(v) != 3) return false;
        graph_.list_neighbors(v, around_);
        std::ranges::sort(around_, {}, [&](Vertex u) { return std::pair(graph_.degree(u), u); });
        const Vertex a = around_[0];
        const Vertex b = around_[1];
        const Vertex kept = around_[2];
        marks_.assign(around_);
        auto candidates = graph_.neighbors(a);
        const auto found = std::ranges::find_if(candidates, [&](Vertex u) {
            return u != v && graph_.degree(u) == 3 && count_marked(u) == 3;
        });
        if (found == candidates.end()) return false;
        const Vertex u = *found;
        if (count_marked(a) + count_marked(b) > 0) {
            graph_.take(v);
            graph_.take(u);
            return true;
        }
        graph_.remove(v);
        graph_.remove(u);
        tie({&kept, 1}, a, v);
        tie({&kept, 1}, b, u);
        return true;
    }

    /// Supposes that every maximum set has v, grows a set S that they must then all contain, and
    /// removes v on a contradiction (Xiao and Nagamochi, "Confining sets and avoiding bottleneck
    /// cases", 2013).
    bool unconfined(Vertex v) {
        inner_.clear();  // S
        marks_.clear();  // S and its neighbours
        around_.clear();
        std::size_t next = 0;
        for (Vertex joining = v; joining != no_vertex;) {
            inner_.insert(joining);
            marks_.insert(joining);
            for (const Vertex u : graph_.neighbors(joining)) {
                if (!marks_.contains(u)) around_.push_back(u);
                marks_.insert(u);
            }
            joining = no_vertex;
            for (std::size_t left = around_.size(); left > 0 && joining == no_vertex; --left) {
                next = next == 0 ? around_.size() - 1 : next - 1;
                const auto [exits, exit] = exits_from(around_[next]);
                if (exits == 0) {
                    graph_.remove(v);
                    return true;
                }
                if (exits == 1) joining = exit;
            }
        }
        return false;
    }

  private:
    // A funnel joins two neighbourhoods completely, which must not make the graph much denser.
    static constexpr Vertex max_funnel_degree = 8;
    static constexpr std::uint64_t max_funnel_edges = 64;

    /// The neighbours of v in around_, which must be marked.
    [[nodiscard]] Vertex count_marked(Vertex v) const {
        if (graph_.is_hub(v, around_.size()))
            return std::ranges::count_if(around_, [&](Vertex u) { return graph_.adjacent(u, v); });
        Vertex count = 0;
        for (const Vertex u : graph_.row(v)) count += marks_.contains(u) ? 1 : 0;
        return count;
    }

    /// For a neighbour of S: how many of its neighbours lie beyond S and its neighbours, and one
    /// of them. The count is 2 if there are more, or if u has two neighbours in S.
    [[nodiscard]] std::pair<int, Vertex> exits_from(Vertex u) const {
        int entries = 0;
        int exits = 0;
        Vertex exit = no_vertex;
        for (const Vertex w : graph_.neighbors(u)) {
            if (marks_.contains(w)) {
                entries += inner_.contains(w) ? 1 : 0;
            } else {
                ++exits;
                exit = w;
            }
            if (entries > 1 || exits > 1) return {2, no_vertex};
        }
        return {exits, exit};
    }

    /// Removes adjacent v and u, which share no neighbour, given that a maximum set has one of
    /// them.
    void either(Vertex v, Vertex u) {
        graph_.remove(v);
        std::erase(around_, u);
        tie(around_, u, v);
    }

    /// Removes u, which will be chosen if any witness is, and `otherwise` if none is. So every
    /// witness inherits u's neighbours.
    void tie(std::span<const Vertex> witnesses, Vertex u, Vertex otherwise) {
        graph_.lifting.choose(witnesses, u, otherwise);
        graph_.gained += 1;
        graph_.list_neighbors(u, others_);
        graph_.remove(u);
        for (const Vertex w : witnesses) graph_.join_all(w, others_, marks_);
    }

    Residual<Weight>& graph_;
    Marks marks_;
    Marks inner_;
    Vertices around_;
    Vertices others_;
};

}  // namespace pyrandis
