// Applying the reductions until none applies.
#pragma once

#include "pyrandis/search/reduce/unit_rules.hpp"
#include "pyrandis/search/reduce/weighted_rules.hpp"

namespace pyrandis {

/// Each set of rules has three tiers. The cheap ones cost time in proportion to what they remove.
/// The local ones read the neighbours' rows, and follow changes through a queue. The distant one
/// can come to apply through a change far away, so it goes round until a whole round has failed.
template <class Weight>
class Reducer {
  public:
    explicit Reducer(Residual<Weight>& graph)
        : graph_(graph), unit_(graph), weighted_(graph), queued_(graph.size()) {}

    /// Looks at every vertex. The rules that are not cheap are tried only while `worthwhile()`.
    template <class Worthwhile>
    void reduce_all(Budget& budget, Worthwhile worthwhile) {
        for (Vertex v = 0; v < graph_.size() && budget.spend(1); ++v) {
            if (graph_.contains(v) && cheap(v)) settle(budget);
        }
        graph_.list_vertices(graph_.touched);
        reduce(budget, worthwhile);
    }

    /// As `reduce_all`, for a graph that was reduced before its touched vertices changed.
    template <class Worthwhile>
    void reduce(Budget& budget, Worthwhile worthwhile) {
        const auto proceed = [&] { return budget.spend(graph_.take_work()) && worthwhile(); };
        settle(budget);
        Vertex cursor = 0;
        for (Vertex failures = 0; failures < graph_.size() && proceed();) {
            bool applied = false;
            if (!queue_.empty()) {
                const Vertex v = queue_.back();
                queue_.pop_back();
                queued_[v] = 0;
                applied =
                    graph_.contains(v) && (graph_.unit() ? unit_.local(v) : weighted_.local(v));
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
    bool cheap(Vertex v) { return graph_.unit() ? unit_.low_degree(v) : weighted_.low_degree(v); }

    /// Applies the cheap rules at the touched vertices, and queues those at which they fail.
    void settle(Budget& budget) {
        while (!graph_.touched.empty() && budget.spend(1 + graph_.take_work())) {
            const Vertex v = graph_.touched.back();
            graph_.touched.pop_back();
            if (graph_.contains(v) && !cheap(v) && std::exchange(queued_[v], 1) == 0)
                queue_.push_back(v);
        }
    }

    Residual<Weight>& graph_;
    UnitRules<Weight> unit_;
    WeightedRules<Weight> weighted_;
    Membership queued_;
    Vertices queue_;
};

}  // namespace pyrandis
