// Parts of a residual graph as graphs of their own.
#pragma once

#include "pyrandis/search/reduce/residual.hpp"

namespace pyrandis {

struct Subgraph {
    Graph graph;
    Vertices original;  ///< Each vertex's number in the whole, increasing.

    /// The graph on the vertices for which keep(v) holds.
    template <class Keep>
    static Subgraph where(const Graph& graph, Keep keep, Budget& budget) {
        Buffer<Vertex> numbers(graph.n());
        Vertices kept(graph.n() + 1);
        Vertex count = 0;
        std::size_t arcs = 0;
        for (Vertex v = 0; v < graph.n(); ++v) {
            const Vertex wanted = keep(v) ? 1 : 0;
            numbers[v] = count | (wanted - 1);  // Or no_vertex, without a branch.
            kept[count] = v;
            count += wanted;
            arcs += std::size_t{wanted} * graph.degree(v);
        }
        kept.resize(count);
        Rows rows;
        rows.offsets.reserve(count + 1);
        rows.entries.resize(arcs);
        std::uint32_t end = 0;
        for (const Vertex v : kept) {
            budget.spend_or_throw(10 + 2 * std::uint64_t{graph.degree(v)});
            // In two passes, so that the cache misses of the first overlap.
            const std::span row(rows.entries.data() + end, graph.degree(v));
            std::ranges::transform(graph.neighbors(v), row.begin(),
                                   [&](Vertex u) { return numbers[u]; });
            for (const Vertex u : row) {
                rows.entries[end] = u;
                end += u != no_vertex ? 1 : 0;
            }
            rows.offsets.push_back(end);
        }
        rows.entries.resize(end);
        return {Graph(std::move(rows)), std::move(kept)};
    }

    [[nodiscard]] Vertices to_original(Vertices vertices) const {
        for (Vertex& v : vertices) v = original[v];
        return vertices;
    }

    /// The members of a set of the whole that lie in this part.
    [[nodiscard]] Vertices restrict(const Membership& set) const {
        Vertices vertices;
        for (Vertex v = 0; v < graph.n(); ++v) {
            if (set[original[v]] != 0) vertices.push_back(v);
        }
        return vertices;
    }
};

class Splitter {
  public:
    explicit Splitter(const Residual& graph) : graph_(graph), numbers_(graph.original_n()) {}

    /// The connected components from smallest to largest, each in increasing order.
    std::vector<Vertices> components(Budget& budget) {
        graph_.list_vertices(vertices_);
        for (const Vertex v : vertices_) numbers_[v] = no_vertex;
        std::vector<Vertices> parts;
        std::size_t unseen = vertices_.size();
        for (const Vertex root : vertices_) {
            if (numbers_[root] != no_vertex) continue;
            numbers_[root] = static_cast<Vertex>(parts.size());
            queue_.assign(1, root);
            for (std::size_t next = 0; next < queue_.size() && queue_.size() < unseen; ++next) {
                budget.spend_or_throw(graph_.take_work());
                for (const Vertex u : graph_.neighbors(queue_[next])) {
                    if (std::exchange(numbers_[u], numbers_[root]) == no_vertex)
                        queue_.push_back(u);
                }
            }
            unseen -= queue_.size();
            parts.emplace_back().reserve(queue_.size());
        }
        for (const Vertex v : vertices_) parts[numbers_[v]].push_back(v);
        std::ranges::stable_sort(parts, {}, &Vertices::size);
        return parts;
    }

    /// Whether the middle vertex reaches a tenth of the others, which is quicker to learn than
    /// all components.
    bool has_giant_component(Budget& budget) {
        graph_.list_vertices(vertices_);
        Membership seen(graph_.original_n());
        queue_.assign(1, vertices_[vertices_.size() / 2]);
        for (std::size_t next = 0; next < queue_.size(); ++next) {
            if (queue_.size() > vertices_.size() / 10) return true;
            budget.spend_or_throw(graph_.take_work());
            for (const Vertex u : graph_.neighbors(queue_[next])) {
                if (std::exchange(seen[u], 1) == 0) queue_.push_back(u);
            }
        }
        return false;
    }

    /// The graph on a union of components, given in increasing order.
    Subgraph extract(Vertices vertices, Budget& budget) {
        std::size_t arcs = 0;
        for (Vertex i = 0; i < vertices.size(); ++i) {
            numbers_[vertices[i]] = i;
            arcs += graph_.degree(vertices[i]);
        }
        Rows rows;
        rows.offsets.reserve(vertices.size() + 1);
        rows.entries.reserve(arcs);
        for (const Vertex v : vertices) {
            budget.spend_or_throw(graph_.take_work());
            graph_.list_neighbors(v, queue_);
            if (!std::ranges::is_sorted(queue_)) std::ranges::sort(queue_);
            for (const Vertex u : queue_) rows.entries.push_back(numbers_[u]);
            rows.end_row();
        }
        return {Graph(std::move(rows)), std::move(vertices)};
    }

    Subgraph extract_all(Budget& budget) {
        graph_.list_vertices(vertices_);
        return extract(vertices_, budget);
    }

    /// The components as graphs, from smallest to largest.
    std::vector<Subgraph> extract_components(Budget& budget) {
        std::vector<Subgraph> parts;
        for (Vertices& component : components(budget))
            parts.push_back(extract(std::move(component), budget));
        return parts;
    }

  private:
    const Residual& graph_;
    Buffer<Vertex> numbers_;
    Vertices vertices_;
    Vertices queue_;
};

/// Calls search(i, share) to improve the bracket of each component, from smallest to largest, and
/// returns all their vertices. `gained` is the value that the lifting will add.
template <class Brackets, class Search>
Vertices search_components(std::span<const Subgraph> components, const Brackets& brackets,
                           double gained, Budget& budget, Search search) {
    double value = gained;
    double edges_left = 0;
    for (std::size_t i = 0; i < components.size(); ++i) {
        value += brackets[i].value();
        edges_left += static_cast<double>(components[i].graph.m());
    }
    Vertices vertices;
    for (std::size_t i = 0; i < components.size(); ++i) {
        const auto& [graph, original] = components[i];
        // What the small components leave of their shares goes to the larger.
        const auto edges = static_cast<double>(graph.m());
        Budget share = budget.share(graph.n() <= 64 || edges == 0 ? 1 : edges / edges_left);
        share.value_elsewhere += value -= brackets[i].value();
        if (!brackets[i].optimal() && !share.exhausted()) search(i, share);
        budget.settle(share);
        value += brackets[i].value();
        edges_left -= edges;
        for (const Vertex v : brackets[i].vertices) vertices.push_back(original[v]);
    }
    return vertices;
}

}  // namespace pyrandis
