// Local search with edge weights, after Cai, Su, Luo and Sattar, "NuMVC: an efficient local search
// algorithm for minimum vertex cover", 2013.
//
// It keeps a set one larger than the best so far and swaps vertices to clear the edges inside it.
// An edge that stays inside grows heavier, which pushes the search out of the traps that hold the
// annealer on structured graphs.
#pragma once

#include "pyrandis/search/heuristics/counters.hpp"
#include "pyrandis/search/least_key.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

class EdgeWeighting {
  public:
    EdgeWeighting(const Graph& graph, std::span<const Vertex> start)
        : graph_(graph),
          keys_(graph.n()),
          weights_(2 * graph.m(), 1),
          may_leave_(graph.n(), 1),
          chosen_(graph.n()) {
        for (Vertex v = 0; v < graph.n(); ++v) keys_.set(v, 0);
        for (const Vertex v : start) insert(v);
        best_ = chosen_;
    }

    /// Returns the best set when the budget ends or the upper bound is met.
    Vertices run(std::uint64_t upper_bound, const Turn& turn) {
        for (Vertex tabu = no_vertex; turn.budget.spend(std::exchange(work_, 0) + 60); ++step_) {
            if (conflicts_.empty()) {
                best_ = chosen_;
                turn.reach(size_);
                work_ += graph_.n() / 16;
                if (size_ >= upper_bound) break;
                insert(keys_.find(work_));
                continue;
            }
            if (tabu != no_vertex) keys_.raise(tabu, barred);
            const Vertex joining = keys_.find(work_);
            if (tabu != no_vertex) keys_.set(tabu, keys_[tabu] - barred);
            if (chosen_[joining] != 0) break;  // Every other vertex is in the set.
            insert(joining);
            tabu = end_to_remove(
                conflicts_[turn.random.below(static_cast<Vertex>(conflicts_.size()))]);
            remove(tabu);
            if (conflicts_.empty()) tabu = no_vertex;
            weigh_conflicts();
        }
        return members(best_);
    }

  private:
    // A key orders the vertices for insertion. From the top it holds a bar against members, a bar
    // against the vertex just removed, the weight of the edges into the set, and the last move's
    // step.
    static constexpr std::uint64_t member = std::uint64_t{1} << 63;
    static constexpr std::uint64_t barred = std::uint64_t{1} << 62;
    static constexpr int step_bits = 30;
    static constexpr std::uint64_t step_mask = (std::uint64_t{1} << step_bits) - 1;
    static constexpr std::uint64_t max_added_weight = std::uint64_t{1} << 30;

    /// An edge inside the set, with its places in the rows of both ends.
    struct Conflict {
        Vertex u, v;
        std::uint32_t in_u, in_v;
    };

    [[nodiscard]] std::uint32_t place(Vertex row, Vertex entry) const {
        return static_cast<std::uint32_t>(&*std::ranges::lower_bound(graph_.neighbors(row), entry) -
                                          graph_.rows().entries.data());
    }

    template <class Visit>
    void for_each_arc(Vertex v, Visit visit) {
        const std::uint32_t* weight = weights_.data() + graph_.rows().offsets[v];
        for (const Vertex u : graph_.neighbors(v)) visit(u, std::uint64_t{*weight++} << step_bits);
        work_ += 2 * std::uint64_t{graph_.degree(v)};
    }

    void insert(Vertex v) {
        chosen_[v] = 1;
        ++size_;
        keys_.set(v, (keys_[v] & ~step_mask) | member | (step_ & step_mask));
        may_leave_[v] = 0;
        for_each_arc(v, [&](Vertex u, std::uint64_t weight) {
            keys_.raise(u, weight);
            if (keys_[u] < member) return;
            may_leave_[u] = 1;
            work_ += 60;
            conflicts_.push_back({u, v, place(u, v), place(v, u)});
        });
    }

    void remove(Vertex v) {
        chosen_[v] = 0;
        --size_;
        keys_.set(v, (keys_[v] & ~step_mask & ~member) | (step_ & step_mask));
        for_each_arc(v, [&](Vertex u, std::uint64_t weight) { keys_.set(u, keys_[u] - weight); });
        std::erase_if(conflicts_, [&](const Conflict& edge) {
            if (edge.u != v && edge.v != v) return false;
            may_leave_[edge.u] = may_leave_[edge.v] = 1;
            return true;
        });
    }

    /// The end with more weight on it, or else the older. A vertex may not leave until something
    /// next to it has changed, which keeps the search from undoing its last move.
    [[nodiscard]] Vertex end_to_remove(const Conflict& edge) const {
        if (may_leave_[edge.u] == 0) return edge.v;
        if (may_leave_[edge.v] == 0) return edge.u;
        return (keys_[edge.u] ^ step_mask) > (keys_[edge.v] ^ step_mask) ? edge.u : edge.v;
    }

    void weigh_conflicts() {
        for (const Conflict& edge : conflicts_) {
            weights_[edge.in_v] = ++weights_[edge.in_u];
            for (const Vertex end : {edge.u, edge.v}) keys_.raise(end, step_mask + 1);
        }
        work_ += 8 * conflicts_.size();
        added_weight_ += conflicts_.size();
        if (added_weight_ >= std::min(graph_.m() * graph_.n() / 2, max_added_weight)) forget();
    }

    /// Shrinks the weights, so that recent conflicts count for more than old ones.
    void forget() {
        constexpr std::uint64_t kept_tenths = 3;  // More remembers traps longer, and adapts later.
        added_weight_ = added_weight_ * kept_tenths / 10;
        for (std::uint32_t& weight : weights_)
            weight = static_cast<std::uint32_t>(1 + std::uint64_t{weight} * kept_tenths / 10);
        for (Vertex v = 0; v < graph_.n(); ++v) {
            std::uint64_t key = keys_[v] & (member | step_mask);
            for_each_arc(v, [&](Vertex u, std::uint64_t weight) { key += chosen_[u] * weight; });
            keys_.set(v, key);
        }
    }

    const Graph& graph_;
    LeastKey keys_;
    Buffer<std::uint32_t> weights_;  ///< Beside the graph's rows.
    Membership may_leave_;
    Membership chosen_;
    Membership best_;
    std::vector<Conflict> conflicts_;
    std::uint64_t size_ = 0;
    std::uint64_t step_ = 0;
    std::uint64_t added_weight_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

class LocalSearch : public Step<> {
  public:
    explicit LocalSearch(State<>& state) : Step("edge-weighting", state) {}

    [[nodiscard]] double claim() const override {
        if (!state.instance.unit()) return 0;
        if (!state.looks_random()) return 1;
        return state.few_candidates() ? 0.3 : 0.02;
    }

    [[nodiscard]] double work_to_finish() const override {
        const bool sparse = !detail::Counters::by_matrix(state.graph);
        return sparse && state.nearly_covered() ? 0 : Budget::unlimited;
    }

    void run(const Turn& turn) override {
        const Bracket<>& best = state.best;
        const auto begin = [&](Budget&) {
            return detail::EdgeWeighting(state.graph, best.vertices);
        };
        const auto climb = [&](auto& climber, const Turn& own) {
            return climber.run(best.upper_bound, own);
        };
        state.improve(climbers_.run(state, turn, begin, climb), turn);
    }

  private:
    Climbers<detail::EdgeWeighting> climbers_;
};

}  // namespace pyrandis
