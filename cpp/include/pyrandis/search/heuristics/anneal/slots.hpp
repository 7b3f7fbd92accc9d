// Renumberings of a graph in the order in which a sweep visits it.
#pragma once

#include "pyrandis/core/build.hpp"
#include "pyrandis/core/threads.hpp"

namespace pyrandis::detail {

/// Gives each vertex a slot.
struct Slots {
    Buffer<Vertex> vertex_at;
    Buffer<Vertex> slot_of;
};

/// In order of degree, which makes the length of the loop over neighbours predictable.
inline Slots slots_by_degree(const Graph& graph) {
    Slots slots{by_degree(graph), Buffer<Vertex>(graph.n())};
    for (Vertex slot = 0; slot < graph.n(); ++slot) slots.slot_of[slots.vertex_at[slot]] = slot;
    return slots;
}

/// The slots form blocks of 64 and the blocks form colour classes, which are independent sets: no
/// move within a class affects another. Each class is in order of degree.
struct ColorClasses : Slots {
    Vertices class_begin{0};  ///< In blocks, with the total at the end.

    ColorClasses(const Graph& graph, Budget& budget) {
        slot_of.resize(graph.n());
        const Buffer<Vertex> order = by_degree(graph);
        const Buffer<Vertex> colors = color(graph, budget);
        const Rows classes = group(std::ranges::max(colors), [&](auto put) {
            for (const Vertex v : order) put(colors[v] - 1, v);
        });
        vertex_at.reserve(graph.n() + std::size_t{64} * classes.size());
        for (Vertex color = 0; color < classes.size(); ++color) {
            for (const Vertex v : classes[color]) {
                slot_of[v] = static_cast<Vertex>(vertex_at.size());
                vertex_at.push_back(v);
            }
            class_begin.push_back(static_cast<Vertex>((vertex_at.size() + 63) / 64));
            vertex_at.resize(std::size_t{64} * class_begin.back(), no_vertex);
        }
    }

  private:
    /// First-fit colours, from 1.
    static Buffer<Vertex> color(const Graph& graph, Budget& budget) {
        Buffer<Vertex> colors(graph.n(), 0);
        Vertices seen_by(2, no_vertex);
        for (Vertex v = 0; v < graph.n(); ++v) {
            budget.spend_or_throw(graph.degree(v));
            for (const Vertex u : graph.neighbors(v)) {
                if (u > v) break;
                seen_by[colors[u]] = v;
            }
            Vertex color = 1;
            while (seen_by[color] == v) ++color;
            if (color + 1 == seen_by.size()) seen_by.push_back(no_vertex);
            colors[v] = color;
        }
        return colors;
    }
};

/// Adjacency lists in terms of slots. `Slot` is 16 bits wide where that suffices.
template <class Slot>
struct SlotRows {
    Buffer<std::uint32_t> offsets;
    Buffer<Slot> entries;

    SlotRows(const Graph& graph, const Slots& slots, unsigned threads, Budget& budget)
        : offsets(slots.vertex_at.size() + 1, 0), entries(2 * graph.m()) {
        for (Vertex v = 0; v < graph.n(); ++v) offsets[slots.slot_of[v] + 1] = graph.degree(v);
        std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
        side_by_side(threads, budget, [&](std::uint64_t index, Budget& lent) {
            const auto end = static_cast<Vertex>(graph.n() * (index + 1) / threads);
            for (auto v = static_cast<Vertex>(graph.n() * index / threads); v < end; ++v) {
                lent.spend_or_throw(2 * std::uint64_t{graph.degree(v)});
                Slot* entry = entries.data() + offsets[slots.slot_of[v]];
                for (const Vertex u : graph.neighbors(v))
                    *entry++ = static_cast<Slot>(slots.slot_of[u]);
            }
        });
    }

    std::span<const Slot> operator[](Vertex slot) const {
        return {entries.data() + offsets[slot], entries.data() + offsets[slot + 1]};
    }
};

}  // namespace pyrandis::detail
