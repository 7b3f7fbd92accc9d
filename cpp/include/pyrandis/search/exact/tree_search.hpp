// Dynamic programming over an elimination tree, for graphs that are narrow however large.
#pragma once

#include "pyrandis/decompose/tree_fold.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// The algebra of the heaviest set. It notes the states in which taking a vertex is better.
template <class Weight>
struct Heaviest {
    using Value = Weight;
    using State = EliminationTree::State;

    const Instance<Weight>& instance;
    const EliminationTree& tree;
    double max_entries;
    std::vector<std::vector<State>> taken{tree.order().size()};  ///< By rank.
    double entries_taken = 0;

    static Value one() { return 0; }
    static Value product(Value first, Value second) { return first + second; }

    Value decide(Vertex rank, State state, Value without, Value with) {
        with += instance.weight(tree.order()[rank]);
        if (with <= without) return without;
        taken[rank].push_back(state);
        if (++entries_taken > max_entries) throw OutOfBudget();
        return with;
    }

    /// From the root down, each vertex's separator is decided before it is.
    [[nodiscard]] Vertices best_set() const {
        Membership chosen(taken.size());
        Vertices set;
        for (auto rank = static_cast<Vertex>(taken.size()); rank-- > 0;) {
            State state = 0;
            const auto separator = tree.separator(rank);
            for (std::size_t j = 0; j < separator.size(); ++j)
                state |= State{chosen[separator[j]]} << j;
            chosen[rank] = std::ranges::find(taken[rank], state) != taken[rank].end() ? 1 : 0;
            if (chosen[rank] != 0) set.push_back(tree.order()[rank]);
        }
        return set;
    }
};

}  // namespace detail

/// First looks for a tree, and then folds it if its tables are small enough.
template <class Weight>
class TreeSearch : public Step<Weight> {
  public:
    explicit TreeSearch(State<Weight>& state) : Step<Weight>("tree", state) {}

    [[nodiscard]] double claim() const override {
        const bool may_fit = !looked_ || tree_.entries < max_entries;
        return state.short_cycles && may_fit ? 1 : 0;
    }

    [[nodiscard]] double least_work() const override {
        return looked_ ? work_to_finish() : state.passes(passes_to_look_);
    }

    [[nodiscard]] double work_to_finish() const override { return work_per_entry * tree_.entries; }

    void run(const Turn& turn) override {
        if (!looked_) {
            passes_to_look_ *= 4;  // For the next turn, if this one is cut short.
            tree_ = detail::best_simple_tree(state.graph, turn.budget);
            looked_ = true;
            return;
        }
        const detail::EliminationTree tree = std::exchange(tree_, {});
        detail::Heaviest<Weight> heaviest{state.instance, tree, max_entries};
        const detail::FoldOptions options{{}, Budget::unlimited};
        const Weight optimum = detail::TreeFold(tree, heaviest, options, turn.budget).run();
        state.improve(heaviest.best_set(), turn);
        state.best.bound(optimum);
    }

  private:
    using Step<Weight>::state;

    static constexpr double work_per_entry = 20;
    /// Some 400 MB. It does not depend on the machine, since a seed must give one result on all.
    static constexpr double max_entries = 5e7;

    detail::EliminationTree tree_;
    double passes_to_look_ = 4000;
    bool looked_ = false;
};

}  // namespace pyrandis
