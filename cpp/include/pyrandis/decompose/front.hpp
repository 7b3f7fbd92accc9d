// The front of a transfer: the vertices passed that have a neighbour still to come.
#pragma once

#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

class Front {
  public:
    explicit Front(const Graph& graph) : graph_(&graph), nodes_(graph.n()) {}

    [[nodiscard]] std::size_t size() const { return members_.size(); }

    /// Passes a vertex, or takes that back.
    void toggle(Vertex v) {
        Node& node = nodes_[v];
        node.passed = !node.passed;
        set_across(v, graph_->degree(v) - node.across);
        for (const Vertex u : graph_->neighbors(v)) {
            const int change = nodes_[u].passed == node.passed ? -1 : 1;
            set_across(u, nodes_[u].across + change);
        }
    }

    /// A guess at the number of different sets of vertices that the sets so far can block. Each
    /// vertex of the front gives a bit, but shares it with those that block the same vertices, and
    /// loses some to its neighbours in the front.
    double states() {
        constexpr float loss_per_neighbor = 0.25;  // Nearly exact for paths and small cliques.
        for (const Vertex v : members_) {
            const float own = nodes_[v].inverse;
            float portion = 0;
            for (const Vertex u : graph_->neighbors(v))
                portion += std::min(own, nodes_[u].inverse_ahead);
            nodes_[v].portion = portion;
        }
        float bits = 0;
        for (const Vertex v : members_) {
            float beside = 0;
            for (const Vertex u : graph_->neighbors(v)) {
                // An edge costs little unless both its ends are needed.
                const float both = nodes_[u].portion * nodes_[v].portion;
                beside += both * both;
            }
            bits += nodes_[v].portion / (1 + loss_per_neighbor * beside);
        }
        // Between powers of 2, a parabola is close enough.
        const int whole = std::min(static_cast<int>(bits), 62);
        const double rest = bits - static_cast<float>(whole);
        return static_cast<double>(std::int64_t{1} << whole) * (1 + rest * (2 + rest) / 3);
    }

  private:
    struct Node {
        bool passed = false;
        Vertex across = 0;  ///< Its neighbours on the other side.
        Vertex place = no_vertex;
        float inverse = 0;        ///< Of `across`, or 0.
        float inverse_ahead = 0;  ///< The same, but 0 once passed.
        float portion = 0;        ///< 0 outside the front.
    };

    void set_across(Vertex v, Vertex across) {
        Node& node = nodes_[v];
        node.across = across;
        node.inverse = across == 0 ? 0 : 1 / static_cast<float>(across);
        node.inverse_ahead = node.passed ? 0 : node.inverse;
        if ((node.passed && across > 0) == (node.place != no_vertex)) return;
        if (node.place == no_vertex) {
            node.place = static_cast<Vertex>(members_.size());
            members_.push_back(v);
            return;
        }
        nodes_[members_.back()].place = node.place;
        members_[node.place] = members_.back();
        members_.pop_back();
        node.place = no_vertex;
        node.portion = 0;
    }

    const Graph* graph_;
    std::vector<Node> nodes_;
    Vertices members_;
};

}  // namespace pyrandis::detail
