// Counting the cliques of a sparse graph without listing them (Jain and Seshadhri, "The power of
// pivoting for exact clique counting", 2020).
//
// Each leaf of the search for maximal cliques has some vertices that were held and some pivots. It
// stands for the cliques with all of the former and any of the latter, and each clique has one
// leaf.
#pragma once

#include <bit>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/degree_order.hpp"
#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/core/threads.hpp"

namespace pyrandis {

/// How many leaves have so many held vertices and pivots, as leaves[held][pivots].
using CliqueLeaves = std::vector<std::vector<std::uint64_t>>;

namespace detail {

class PivotSearch {
  public:
    CliqueLeaves leaves;

    PivotSearch(std::uint64_t most_held, const Control& control)
        : most_held_(most_held), control_(control) {}

    /// Among the later neighbours of one vertex, which is held. `edges` has each edge once.
    void run(const Rows& edges) {
        const Vertex n = edges.size();
        words_ = n / 64 + 1;
        rows_.assign(n * words_, 0);
        stack_.assign(words_, 0);
        for (Vertex v = 0; v < n; ++v) {
            flip(stack_.data(), v);
            for (const Vertex u : edges[v]) {
                flip(row(v), u);
                flip(row(u), v);
            }
        }
        nodes_.assign(1, {1, 0});
        dispatch_scalar([&] {
            while (!nodes_.empty()) expand();
        });
    }

  private:
    using Word = std::uint64_t;

    struct Node {
        Vertex held;
        Vertex pivots;
    };

    Word* row(Vertex v) { return rows_.data() + v * words_; }
    static void flip(Word* set, Vertex v) { set[v / 64] ^= Word{1} << (v % 64); }

    template <class Visit>
    void for_each_candidate(Visit visit) {
        for (Vertex i = 0; i < words_; ++i) {
            for (Word word = candidates_[i]; word != 0; word &= word - 1)
                visit(64 * i + std::countr_zero(word));
        }
    }

    void count(Node leaf) {
        if (leaves.size() <= leaf.held) leaves.resize(leaf.held + 1);
        if (leaves[leaf.held].size() <= leaf.pivots) leaves[leaf.held].resize(leaf.pivots + 1);
        ++leaves[leaf.held][leaf.pivots];
    }

    /// Adds the node of the candidates that are adjacent to v.
    void push(Node node, Vertex v) {
        nodes_.push_back(node);
        for (std::size_t i = 0; i < words_; ++i) stack_.push_back(candidates_[i] & row(v)[i]);
    }

    void expand() {
        control_.throw_if_stopped();
        const Node node = nodes_.back();
        nodes_.pop_back();
        candidates_.assign(stack_.end() - static_cast<std::ptrdiff_t>(words_), stack_.end());
        stack_.resize(stack_.size() - words_);
        if (node.held >= most_held_) return count(node);
        Vertex size = 0;
        Vertex arcs = 0;
        std::pair<Vertex, Vertex> best{0, 0};
        for_each_candidate([&](Vertex v) {
            Vertex degree = 0;
            for (std::size_t i = 0; i < words_; ++i)
                degree += std::popcount(candidates_[i] & row(v)[i]);
            ++size;
            arcs += degree;
            best = std::max(best, {degree, v});
        });
        if (arcs == size * (size - 1)) return count({node.held, node.pivots + size});
        const Vertex pivot = best.second;
        push({node.held, node.pivots + 1}, pivot);
        flip(candidates_.data(), pivot);
        for_each_candidate([&](Vertex v) {
            if ((row(pivot)[v / 64] >> (v % 64) & 1) != 0) return;
            flip(candidates_.data(), v);
            push({node.held + 1, node.pivots}, v);
        });
    }

    std::uint64_t most_held_;
    const Control& control_;
    std::size_t words_ = 0;
    std::vector<Word> rows_;
    std::vector<Node> nodes_;
    std::vector<Word> stack_;  ///< The candidates of each of the nodes.
    std::vector<Word> candidates_;
};

}  // namespace detail

/// Those of each thread. They count the cliques of 1 to `most_size` vertices, and maybe no others.
inline std::vector<CliqueLeaves> clique_leaves(const Graph& graph, std::uint64_t most_size,
                                               unsigned threads, Control& control) {
    Budget budget = Budget::until_stopped(control);
    const detail::Degeneracy degeneracy(graph, budget);
    std::vector<CliqueLeaves> result(threads);
    std::atomic<std::uint64_t> next = 0;
    side_by_side(threads, budget, [&](unsigned thread, Budget& own) {
        detail::PivotSearch search(most_size, control);
        Splitter splitter;
        for (std::uint64_t v = next++; v < graph.n(); v = next++) {
            search.run(splitter.rows_among(degeneracy.later, degeneracy.later[v], own));
            if (thread == 0) control.progress = static_cast<double>(v) / graph.n();
        }
        result[thread] = std::move(search.leaves);
    });
    return result;
}

}  // namespace pyrandis
