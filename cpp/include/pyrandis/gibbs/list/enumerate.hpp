// Listing independent sets one at a time, in memory that does not grow with their number.
#pragma once

#include <memory>

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/gibbs/list/set_stream.hpp"
#include "pyrandis/search/bounds/unit_cover.hpp"

namespace pyrandis {

namespace detail {

/// All sets, or all of size k, in lexicographic order.
class Backtracking final : public SetStream {
  public:
    Backtracking(const Graph& graph, std::optional<std::uint64_t> k)
        : graph_(graph), k_(k), blockers_(graph.n()) {}

    const Vertices* next(Control& control) override {
        if (!std::exchange(started_, true) && k_.value_or(0) == 0) return &chosen_;
        while (true) {
            control.throw_if_stopped();
            while (cursor_ < graph_.n() && blockers_[cursor_] != 0) ++cursor_;
            const std::uint64_t needed = k_ ? *k_ - chosen_.size() : 1;
            if (needed > 0 && needed <= graph_.n() - cursor_) {
                chosen_.push_back(cursor_++);
                for (const Vertex u : graph_.neighbors(chosen_.back())) ++blockers_[u];
                if (needed == 1) return &chosen_;
            } else if (chosen_.empty()) {
                return nullptr;
            } else {
                for (const Vertex u : graph_.neighbors(chosen_.back())) --blockers_[u];
                cursor_ = chosen_.back() + 1;
                chosen_.pop_back();
            }
        }
    }

  private:
    const Graph& graph_;
    std::optional<std::uint64_t> k_;
    Vertices blockers_;
    Vertices chosen_;
    Vertex cursor_ = 0;
    bool started_ = false;
};

/// The sets of size k > 0, with the bound of the exact search to avoid dead ends.
template <class Set>
class BoundedListing final : public SetStream {
  public:
    BoundedListing(const Graph& graph, unsigned k) : k_(k) {
        const auto matrix = BitGraph<Set>::of(graph);
        graph_ = matrix.reordered();
        descend(graph_.all());
    }

    const Vertices* next(Control& control) override {
        while (!levels_.empty()) {
            control.throw_if_stopped();
            auto& [candidates, branching] = levels_.back();
            if (!branching.any()) {
                levels_.pop_back();
                continue;
            }
            const unsigned v = branching.last();
            branching.erase(v);
            candidates.erase(v);
            chosen_.resize(levels_.size());
            chosen_.back() = graph_.names[v];
            if (chosen_.size() == k_) return &chosen_;
            descend(candidates - graph_.adjacency[v]);
        }
        return nullptr;
    }

  private:
    struct Level {
        Set candidates;
        Set branching;
    };

    void descend(const Set& candidates) {
        const auto limit = static_cast<unsigned>(k_ - levels_.size() - 1);
        levels_.push_back({candidates, cover_.branching_set(graph_.adjacency, candidates, limit)});
    }

    unsigned k_;
    BitGraph<Set> graph_;
    CliqueCover<Set> cover_;
    std::vector<Level> levels_;
    Vertices chosen_;
};

}  // namespace detail

/// The graph must outlive the stream.
inline std::unique_ptr<SetStream> independent_sets(const Graph& graph,
                                                   std::optional<std::uint64_t> k) {
    if (k.value_or(0) == 0 || k > graph.n() || graph.n() > max_bitset_capacity) {
        return std::make_unique<detail::Backtracking>(graph, k);
    }
    return with_bitset(graph.n(), [&]<class Set>(Set) -> std::unique_ptr<SetStream> {
        return std::make_unique<detail::BoundedListing<Set>>(graph,
                                                             static_cast<unsigned>(k.value_or(0)));
    });
}

}  // namespace pyrandis
