// Dynamic programming over an elimination tree, for graphs that are narrow however large.
#pragma once

#include "pyrandis/core/limits.hpp"
#include "pyrandis/decompose/tree_fold.hpp"
#include "pyrandis/search/instance.hpp"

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
        if (++entries_taken > max_entries) throw Interrupted();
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

/// Solves an instance, if a tree is found whose tables fit the budget and the memory.
template <class Weight>
class TreeSearch {
  public:
    explicit TreeSearch(const Instance<Weight>& instance) : instance_(instance) {}

    /// Does nothing once a call has finished.
    void find_tree(Budget& budget) try {
        if (!looked_) tree_ = detail::best_simple_tree(instance_.graph, budget);
        looked_ = true;
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): a later call has more budget.
    }

    /// What `run` would take: infinite if there is no tree, or its tables would be too large.
    [[nodiscard]] double work() const {
        return tree_.entries < max_entries() ? work_per_entry * tree_.entries : Budget::unlimited;
    }

    void run(Bracket<Weight>& best, Budget& budget) try {
        const detail::EliminationTree tree = std::exchange(tree_, {});
        detail::Heaviest<Weight> heaviest{instance_, tree, max_entries()};
        const detail::FoldOptions options{{}, sizeof(std::uint64_t) * max_entries()};
        const Weight optimum = detail::TreeFold(tree, heaviest, options, budget).run();
        best.improve(instance_, heaviest.best_set());
        best.bound(optimum);
    } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the bracket stays as it was.
    } catch (const OutOfReach&) {   // NOLINT(bugprone-empty-catch): likewise.
    }

  private:
    static constexpr double work_per_entry = 20;

    /// At 8 bytes each, 400 MB or an eighth of the memory.
    static double max_entries() { return std::min(5e7, static_cast<double>(usable_memory()) / 64); }

    Instance<Weight> instance_;
    detail::EliminationTree tree_;
    bool looked_ = false;
};

}  // namespace pyrandis
