// Peeling: the reductions for degree at most 2, with a vertex deleted whenever they are stuck
// (Chang, Li and Zhang, "Computing a near-maximum independent set in linear time by
// reducing-peeling", 2017). The result is a maximum set of the vertices that were not deleted.
#pragma once

#include <array>

#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// Unlike Reducer it undoes nothing and leaves parallel edges and loops in place, so a fold takes
/// constant time and each row is read once.
class Peeler {
  public:
    explicit Peeler(const Graph& graph)
        : graph_(graph), nodes_(graph.n()), ring_(graph.n()), chosen_(graph.n()) {
        for (Vertex v = 0; v < graph.n(); ++v) {
            nodes_[v] = {v, graph.degree(v)};
            ring_[v] = v;
            light_.push_if(v, graph.degree(v) <= 2);
        }
    }

    /// Deletes in the given order, which lists all vertices.
    Vertices run(std::span<const Vertex> order, Budget& budget) {
        // Deleting a few at a time lets their cache misses overlap, and deletes some needlessly.
        constexpr std::size_t batches = 2000;
        const std::size_t batch = 1 + order.size() / batches;
        for (std::size_t first = 0; first < order.size(); first += batch) {
            while (!light_.empty() || !removed_.empty()) {
                drain(removed_, budget, [&](Vertex v) { withdraw_edges(v); });
                drain(light_, budget, [&](Vertex v) { reduce(v); });
            }
            for (const Vertex v : order.subspan(first, std::min(batch, order.size() - first)))
                remove(find(v));
        }
        for (std::size_t i = folds_.size(); i-- > 0;) {
            const auto [middle, kept, merged] = folds_[i];
            chosen_[merged] = chosen_[kept];
            chosen_[middle] = 1 - chosen_[kept];
        }
        return members(chosen_);
    }

  private:
    /// The degree of a removed vertex. No true degree reaches it, since 2m is even.
    static constexpr std::uint32_t gone = ~std::uint32_t{0};

    struct Node {
        Vertex parent;  ///< Folded vertices form a tree, whose root stands for them all.
        std::uint32_t degree;
    };

    struct Fold {
        Vertex middle, kept, merged;
    };

    struct Queue {
        Buffer<Vertex> items;
        std::size_t head = 0;
        std::size_t tail = 0;

        [[nodiscard]] bool empty() const { return head == tail; }

        void push_if(Vertex v, bool condition) {
            items[tail] = v;
            tail += condition ? 1 : 0;
        }
    };

    [[nodiscard]] bool present(Vertex v) const { return nodes_[v].degree != gone; }

    Vertex find(Vertex v) {
        for (; nodes_[v].parent != v; v = nodes_[v].parent)
            nodes_[v].parent = nodes_[nodes_[v].parent].parent;
        return v;
    }

    template <class Visit>
    void drain(Queue& queue, Budget& budget, Visit visit) {
        for (; !queue.empty(); ++queue.head) {
            const auto ahead = [&](std::size_t steps) {
                return queue.items[std::min(queue.head + steps, queue.tail - 1)];
            };
            prefetch(&graph_.rows().offsets[ahead(12)]);
            prefetch(&ring_[ahead(12)]);
            prefetch(graph_.neighbors(ahead(8)).data());
            for (const Vertex u : graph_.neighbors(ahead(4))) prefetch(&nodes_[u]);
            visit(ahead(0));
            budget.spend_or_throw(std::exchange(work_, 0));
        }
    }

    /// Visits the far end of each edge of v and of what was folded into it, present or not.
    template <class Visit>
    void for_each_end(Vertex v, Visit visit) {
        Vertex member = v;
        do {
            for (const Vertex u : graph_.neighbors(member)) visit(find(u));
            work_ += 30 + 8 * std::uint64_t{graph_.degree(member)};
        } while ((member = ring_[member]) != v);
    }

    /// The degrees of its neighbours stay too high until its edges are withdrawn.
    void remove(Vertex v) { removed_.push_if(v, std::exchange(nodes_[v].degree, gone) != gone); }

    void withdraw_edges(Vertex v) {
        for_each_end(v, [&](Vertex u) {
            nodes_[u].degree -= present(u) ? 1 : 0;
            light_.push_if(u, nodes_[u].degree == 2);
        });
    }

    void reduce(Vertex v) {
        if (nodes_[v].degree > 2) return;
        std::array<Vertex, 3> ends{};
        std::size_t count = 0;
        for_each_end(v, [&](Vertex u) {
            ends[count] = u;
            count += present(u) ? 1 : 0;
        });
        nodes_[v].degree = gone;
        if (count == 2 && ends[0] != ends[1]) return fold(v, ends[0], ends[1]);
        if (count > 0 && ends[0] == v) return;  // A loop: adjacent vertices were folded together.
        chosen_[v] = 1;
        if (count > 0) remove(ends[0]);
    }

    void fold(Vertex middle, Vertex kept, Vertex merged) {
        if (nodes_[kept].degree < nodes_[merged].degree) std::swap(kept, merged);
        nodes_[kept].degree += nodes_[merged].degree - 2;
        nodes_[merged] = {kept, gone};
        std::swap(ring_[kept], ring_[merged]);
        folds_.push_back({middle, kept, merged});
        light_.push_if(kept, nodes_[kept].degree <= 2);
    }

    const Graph& graph_;
    Buffer<Node> nodes_;
    Buffer<Vertex> ring_;  ///< Links the vertices that are folded together.
    Membership chosen_;
    std::vector<Fold> folds_;
    Queue removed_{Buffer<Vertex>(std::size_t{graph_.n()} + 1)};
    /// A vertex enters once for reaching degree 2, and once for each fold that keeps it.
    Queue light_{Buffer<Vertex>(2 * std::size_t{graph_.n()} + 1)};
    std::uint64_t work_ = 0;
};

}  // namespace pyrandis::detail
