// Listing large sets, and maximal ones, of a graph of any size.
//
// It takes or leaves one vertex after another, and keeps a witness: an independent set of the free
// vertices that is large enough to finish with. Following that, it meets no dead end for lack of
// size, and asks a solver only when the witness is lost.
#pragma once

#include <functional>

#include "pyrandis/core/subgraph.hpp"
#include "pyrandis/gibbs/list/enumerate.hpp"
#include "pyrandis/gibbs/list/maximal_cliques.hpp"

namespace pyrandis {

/// Returns an independent set of at least the given size, or a smaller one if there is none.
using FindSet = std::function<Vertices(const Graph&, std::uint64_t, Control&)>;

namespace detail {

class GuidedListing final : public SetStream {
  public:
    /// The sets of this size or, if `maximal`, the maximal ones of at least this size.
    GuidedListing(const Graph& graph, std::uint64_t size, bool maximal, FindSet find)
        : graph_(graph),
          size_(size),
          maximal_(maximal),
          find_(std::move(find)),
          order_(all_vertices(graph)),
          places_(order_),
          free_(graph.n()),
          blockers_(graph.n()),
          witness_(graph.n()) {}

    const Vertices* next(Control& control) override {
        while (true) {
            control.throw_if_stopped();
            if (const Vertices* const rest = ending_ ? ending_->next(control) : nullptr) {
                result_ = chosen_;
                for (const Vertex v : *rest) result_.push_back(remainder_.original[v]);
                return &result_;
            }
            ending_.reset();
            if (finished_ && !retreat()) return nullptr;
            finished_ = false;
            finished_ = !advance(control);
            if (finished_ && is_complete()) return &chosen_;
        }
    }

  private:
    // With so few vertices free or needed, plain listing beats asking a solver.
    static constexpr Vertex few_free = 100;
    static constexpr std::uint64_t few_needed = 8;

    struct Decision {
        Vertex vertex;
        Vertex free;  ///< Before it.
        bool taken;
    };

    [[nodiscard]] bool is_free(Vertex v) const { return places_[v] < free_; }
    [[nodiscard]] std::uint64_t needed() const {
        return size_ - std::min<std::uint64_t>(size_, chosen_.size());
    }

    [[nodiscard]] bool is_complete() const {
        const auto blocked = [&](Vertex v) { return blockers_[v] > 0; };
        return needed() == 0 &&
               (!maximal_ || (free_ == 0 && std::ranges::all_of(left_out_, blocked)));
    }

    /// Takes a vertex, unless the sets that follow from here are none, or those of `ending_`, or
    /// the one chosen.
    bool advance(Control& control) {
        if (free_ == 0 || free_ < needed() || (!maximal_ && needed() == 0)) return false;
        if (!maximal_ && (free_ <= few_free || needed() <= few_needed)) {
            remainder_ = free_graph(control);
            ending_ = independent_sets(remainder_.graph, needed());
            return false;
        }
        const Vertex pivot = maximal_ ? most_urgent() : order_[free_ - 1];
        if (pivot == no_vertex || (witnesses_ < needed() && !find_witness(control))) return false;
        take(choice_near(pivot));
        return true;
    }

    /// A maximal set has a neighbour of each vertex left out. Of those that lack one, this has the
    /// fewest to choose from; no_vertex if it has none. If none lacks one, it is any free vertex.
    [[nodiscard]] Vertex most_urgent() const {
        Vertex pivot = order_[free_ - 1];
        auto fewest = std::numeric_limits<std::ptrdiff_t>::max();
        for (const Vertex v : left_out_) {
            if (blockers_[v] > 0) continue;
            const auto count =
                std::ranges::count_if(graph_.neighbors(v), [&](Vertex u) { return is_free(u); });
            if (count == 0) return no_vertex;
            if (count < fewest) {
                fewest = count;
                pivot = v;
            }
        }
        return pivot;
    }

    /// The pivot or a neighbour, which is free and, if possible, a witness.
    [[nodiscard]] Vertex choice_near(Vertex pivot) const {
        Vertex choice = pivot;
        for (const Vertex u : graph_.neighbors(pivot)) {
            if (is_free(choice) && (needed() == 0 || witness_[choice] != 0)) break;
            if (is_free(u) && (!is_free(choice) || witness_[u] != 0)) choice = u;
        }
        return choice;
    }

    Subgraph free_graph(Control& control) {
        Budget budget = Budget::until_stopped(control);
        return splitter_.subgraph(graph_.rows(), {order_.begin(), order_.begin() + free_}, budget);
    }

    bool find_witness(Control& control) {
        const Subgraph rest = free_graph(control);
        const Vertices found = rest.to_original(find_(rest.graph, needed(), control));
        for (const Vertex v : rest.original) witness_[v] = 0;
        for (const Vertex v : found) witness_[v] = 1;
        witnesses_ = found.size();
        return witnesses_ >= needed();
    }

    void take(Vertex v) {
        decisions_.push_back({v, free_, true});
        chosen_.push_back(v);
        remove(v);
        for (const Vertex u : graph_.neighbors(v)) {
            ++blockers_[u];
            if (is_free(u)) remove(u);
        }
    }

    void remove(Vertex v) {
        const Vertex last = order_[--free_];
        std::swap(order_[places_[v]], order_[free_]);
        std::swap(places_[v], places_[last]);
        witnesses_ -= witness_[v];
    }

    /// Frees the vertices removed last, and adds to the witness those that fit.
    void restore(Vertex free) {
        if (size_ == 0) free_ = free;
        for (; free_ < free; ++free_) {
            const Vertex v = order_[free_];
            const auto witnesses = [&](Vertex u) { return is_free(u) && witness_[u] != 0; };
            witnesses_ += witness_[v] =
                std::ranges::none_of(graph_.neighbors(v), witnesses) ? 1 : 0;
        }
    }

    /// Leaves out the last vertex taken. Returns whether there was one.
    bool retreat() {
        for (; !decisions_.empty() && !decisions_.back().taken; decisions_.pop_back())
            left_out_.pop_back();
        if (decisions_.empty()) return false;
        auto& [v, free, taken] = decisions_.back();
        for (const Vertex u : graph_.neighbors(v)) --blockers_[u];
        restore(free - 1);
        taken = false;
        chosen_.pop_back();
        left_out_.push_back(v);
        return true;
    }

    const Graph& graph_;
    std::uint64_t size_;
    bool maximal_;
    FindSet find_;

    Vertices order_;  ///< The free vertices, and then the others from the last removed.
    Vertices places_;
    Vertex free_;
    Vertices blockers_;
    Membership witness_;  ///< It counts only for the free vertices.
    std::uint64_t witnesses_ = 0;
    std::vector<Decision> decisions_;
    Vertices chosen_;
    Vertices left_out_;
    bool finished_ = false;  ///< With the sets that follow from these decisions.

    Splitter splitter_;
    Subgraph remainder_;
    std::unique_ptr<SetStream> ending_;
    Vertices result_;
};

/// The maximal sets of a dense graph are listed sooner as the cliques of its complement.
class ComplementCliques final : public SetStream {
  public:
    ComplementCliques(const Graph& graph, std::uint64_t min_size, Budget&& budget)
        : complement_(complement(graph, budget)),
          cliques_(complement_, min_size, budget.share(1)) {}

    const Vertices* next(Control& control) override { return cliques_.next(control); }

  private:
    Graph complement_;
    MaximalCliques cliques_;
};

}  // namespace detail

/// As the plain `independent_sets`, but also quick for a k near the largest in a large graph.
inline std::unique_ptr<SetStream> independent_sets(const Graph& graph, std::uint64_t k,
                                                   FindSet find) {
    return std::make_unique<detail::GuidedListing>(graph, k, false, std::move(find));
}

inline std::unique_ptr<SetStream> maximal_sets(const Graph& graph, std::uint64_t min_size,
                                               FindSet find, Control& control) {
    constexpr double dense = 0.1;
    if (graph.mean_degree() >= dense * graph.n())
        return std::make_unique<detail::ComplementCliques>(graph, min_size,
                                                           Budget::until_stopped(control));
    return std::make_unique<detail::GuidedListing>(graph, min_size, true, std::move(find));
}

}  // namespace pyrandis
