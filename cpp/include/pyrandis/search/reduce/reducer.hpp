// Applying the reductions until none applies.
#pragma once

#include "pyrandis/search/reduce/unit_rules.hpp"
#include "pyrandis/search/reduce/weighted_rules.hpp"

namespace pyrandis {

/// The cheap rules cost time in proportion to what they remove. The local ones read the neighbours'
/// rows, and follow changes through a queue. A vertex can become unconfined through a distant
/// change, so that rule goes round the graph until a whole round has failed.
template <class Weight>
class Reducer {
  public:
    explicit Reducer(Residual<Weight>& graph) : graph_(graph), unit_(graph), weighted_(graph) {}

    /// Looks at every vertex, and gives up all checkpoints. The rules that are not cheap are tried
    /// only while `worthwhile()`.
    template <class Worthwhile>
    void reduce_all(Budget& budget, Worthwhile worthwhile) {
        for (Vertex v = 0; v < graph_.size() && budget.spend(1); ++v) {
            if (graph_.contains(v) && cheap(v)) settle(budget);
        }
        graph_.list_vertices(graph_.touched);
        reduce(budget, [&] {
            if (!graph_.unit()) graph_.commit([](Vertex) {});  // Structions would clog the rows.
            return worthwhile();
        });
    }

    /// As `reduce_all`, for a graph that was reduced before its touched vertices changed.
    template <class Worthwhile>
    void reduce(Budget& budget, Worthwhile worthwhile) {
        const auto proceed = [&] { return budget.spend(graph_.take_work()) && worthwhile(); };
        settle(budget);
        Vertex cursor = 0;
        for (Vertex failures = 0; failures < graph_.size() && proceed();) {
            bool applied = false;
            if (filled_ != 0) {
                const Vertex v = dequeue();
                applied = v < graph_.size() && graph_.contains(v) &&
                          (graph_.unit() ? unit_.local(v) : weighted_.local(v));
            } else {
                if (!graph_.unit()) return;
                applied = graph_.contains(cursor) && unit_.unconfined(cursor);
                cursor = cursor + 1 == graph_.size() ? 0 : cursor + 1;
                ++failures;
            }
            if (applied) {
                failures = 0;
                settle(budget);
            }
        }
    }

  private:
    static constexpr unsigned levels = 32;

    bool cheap(Vertex v) { return graph_.unit() ? unit_.low_degree(v) : weighted_.low_degree(v); }

    /// Applies the cheap rules at the touched vertices, and queues those at which they fail.
    void settle(Budget& budget) {
        while (!graph_.touched.empty() && budget.spend(1 + graph_.take_work())) {
            const Vertex v = graph_.touched.back();
            graph_.touched.pop_back();
            if (graph_.contains(v) && !cheap(v)) enqueue(v);
        }
    }

    /// The weighted rules cost the square of the degree, and so go by it, in half octaves.
    void enqueue(Vertex v) {
        if (queued_at_.size() <= v) queued_at_.resize(graph_.size(), levels);
        const std::uint64_t degree = graph_.unit() ? 0 : graph_.degree(v);
        const auto level = std::min<unsigned>(std::bit_width(degree * degree), levels - 1);
        if (level >= queued_at_[v]) return;
        queued_at_[v] = static_cast<std::uint8_t>(level);
        queues_[level].push_back(v);
        filled_ |= 1U << level;
    }

    /// Returns no_vertex for an entry that a lower one has overtaken.
    Vertex dequeue() {
        const int level = std::countr_zero(filled_);
        const Vertex v = queues_[level].back();
        queues_[level].pop_back();
        if (queues_[level].empty()) filled_ &= filled_ - 1;
        if (queued_at_[v] != level) return no_vertex;
        queued_at_[v] = levels;
        return v;
    }

    Residual<Weight>& graph_;
    UnitRules<Weight> unit_;
    WeightedRules<Weight> weighted_;
    std::array<Vertices, levels> queues_;
    std::uint32_t filled_ = 0;  ///< A bit for each queue that is not empty.
    std::vector<std::uint8_t> queued_at_;
};

}  // namespace pyrandis
