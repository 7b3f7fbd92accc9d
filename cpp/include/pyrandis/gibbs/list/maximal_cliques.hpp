// Listing maximal cliques: Bron and Kerbosch's search with Tomita's pivot, in the neighbourhood of
// each vertex of a degeneracy order (Eppstein, Loeffler and Strash, 2010).
#pragma once

#include <bit>

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/degree_order.hpp"
#include "pyrandis/gibbs/list/set_stream.hpp"

namespace pyrandis {

/// The graph must outlive the stream.
class MaximalCliques final : public SetStream {
  public:
    MaximalCliques(const Graph& graph, std::uint64_t min_size, Budget&& budget)
        : graph_(graph),
          min_size_(min_size),
          degeneracy_(graph, budget),
          numbers_(graph.n(), no_vertex) {}

    const Vertices* next(Control& control) override {
        if (graph_.n() == 0) return started_++ == 0 && min_size_ == 0 ? &clique_ : nullptr;
        return dispatch_scalar([&]() -> const Vertices* {
            while (!excluded_begin_.empty() || started_ < graph_.n()) {
                control.throw_if_stopped();
                const bool found =
                    excluded_begin_.empty() ? start(degeneracy_.order[started_++]) : step();
                if (found && clique_.size() >= min_size_) return &clique_;
            }
            return nullptr;
        });
    }

  private:
    using Word = std::uint64_t;

    Word* row(std::size_t i) { return rows_.data() + i * words_; }
    Word* candidates(std::size_t depth) { return levels_.data() + 2 * depth * words_; }
    Word* branching(std::size_t depth) { return candidates(depth) + words_; }

    static bool contains(const Word* set, Vertex i) { return (set[i / 64] >> (i % 64) & 1) != 0; }
    static void flip(Word* set, Vertex i) { set[i / 64] ^= Word{1} << (i % 64); }

    /// no_vertex if the set is empty.
    [[nodiscard]] Vertex first(const Word* set) const {
        for (Vertex i = 0; i < words_; ++i) {
            if (set[i] != 0) return 64 * i + std::countr_zero(set[i]);
        }
        return no_vertex;
    }

    [[nodiscard]] unsigned common(const Word* a, const Word* b) const {
        unsigned count = 0;
        for (std::size_t i = 0; i < words_; ++i) count += std::popcount(a[i] & b[i]);
        return count;
    }

    /// Turns to the cliques whose first vertex is v. Returns whether v alone is one.
    bool start(Vertex v) {
        later_ = degeneracy_.later[v];
        clique_.assign(1, v);
        if (later_.empty() || later_.size() + 1 < min_size_) return graph_.degree(v) == 0;
        const auto count = static_cast<Vertex>(later_.size());
        words_ = (count + 63) / 64;
        rows_.assign(graph_.degree(v) * words_, 0);
        levels_.assign(2 * (count + 2) * words_, 0);
        for (Vertex i = 0; i < count; ++i) {
            numbers_[later_[i]] = i;
            flip(candidates(0), i);
        }
        Vertex rows = count;
        for (const Vertex u : graph_.neighbors(v)) {
            const Vertex i = numbers_[u] == no_vertex ? rows : numbers_[u];
            for (const Vertex w : degeneracy_.later[u]) {
                if (numbers_[w] == no_vertex) continue;
                flip(row(i), numbers_[w]);
                if (i < count) flip(row(numbers_[w]), i);
            }
            if (i == rows && first(row(i)) != no_vertex) excluded_.push_back(rows++);
        }
        for (const Vertex u : later_) numbers_[u] = no_vertex;
        open(0);
        return false;
    }

    /// Adds a level for the candidates at the next depth. Every maximal clique there has a vertex
    /// that is no neighbour of the pivot.
    void open(std::size_t excluded_begin) {
        const std::size_t depth = excluded_begin_.size();
        const Word* const all = candidates(depth);
        Vertex pivot = first(all);
        unsigned most = 0;
        const auto consider = [&](Vertex i) {
            if (const unsigned count = common(all, row(i)); count > most) {
                most = count;
                pivot = i;
            }
        };
        for (const Vertex i : std::span(excluded_).subspan(excluded_begin)) consider(i);
        for (Vertex i = 0; i < words_; ++i) {
            for (Word word = all[i]; word != 0; word &= word - 1)
                consider(64 * i + std::countr_zero(word));
        }
        const bool enough =
            clique_.size() + 1 >= min_size_ || needs_colors(depth, min_size_ - clique_.size());
        for (std::size_t i = 0; i < words_; ++i)
            branching(depth)[i] = enough ? all[i] & ~row(pivot)[i] : 0;
        excluded_begin_.push_back(excluded_begin);
    }

    /// Whether a greedy colouring of the candidates takes so many colours, as any such clique
    /// would.
    bool needs_colors(std::size_t depth, std::uint64_t colors) {
        Word* const rest = candidates(depth + 1);
        Word* const free = branching(depth + 1);
        std::copy_n(candidates(depth), words_, rest);
        for (; colors > 1 && first(rest) != no_vertex; --colors) {
            std::copy_n(rest, words_, free);
            for (Vertex v = first(free); v != no_vertex; v = first(free)) {
                flip(rest, v);
                for (std::size_t i = 0; i < words_; ++i) free[i] &= rest[i] & ~row(v)[i];
            }
        }
        return first(rest) != no_vertex;
    }

    /// Takes the next branch of the deepest level. Returns whether that gives a maximal clique.
    bool step() {
        const std::size_t depth = excluded_begin_.size() - 1;
        const std::size_t begin = excluded_begin_.back();
        const Vertex v = first(branching(depth));
        if (v == no_vertex) {
            excluded_.resize(begin);
            excluded_begin_.pop_back();
            return false;
        }
        flip(branching(depth), v);
        flip(candidates(depth), v);
        clique_.resize(depth + 1);
        clique_.push_back(later_[v]);
        excluded_.push_back(v);
        const std::size_t end = excluded_.size();
        for (std::size_t i = 0; i < words_; ++i)
            candidates(depth + 1)[i] = candidates(depth)[i] & row(v)[i];
        if (first(candidates(depth + 1)) == no_vertex)
            return std::ranges::none_of(std::span(excluded_).subspan(begin),
                                        [&](Vertex i) { return contains(row(i), v); });
        excluded_.resize(2 * end - begin);
        std::size_t kept = end;
        for (std::size_t i = begin; i < end; ++i) {
            excluded_[kept] = excluded_[i];
            kept += contains(row(excluded_[i]), v) ? 1 : 0;
        }
        excluded_.resize(kept);
        open(end);
        return false;
    }

    const Graph& graph_;
    std::uint64_t min_size_;
    detail::Degeneracy degeneracy_;
    Vertex started_ = 0;
    Vertices clique_;

    // For the vertex started last. Its later neighbours are numbered first, and then the earlier.
    std::span<const Vertex> later_;
    Vertices numbers_;
    std::size_t words_ = 0;
    std::vector<Word> rows_;    ///< Each neighbour's neighbours among the later ones.
    std::vector<Word> levels_;  ///< For each depth, its candidates and those left to branch on.
    /// For each depth in turn, the vertices that would extend its cliques to ones listed elsewhere.
    Vertices excluded_;
    std::vector<std::size_t> excluded_begin_;
};

}  // namespace pyrandis
