// The one shape of a step, and the state that all steps improve.
#pragma once

#include <memory>

#include "pyrandis/search/bounds/clique_dual.hpp"
#include "pyrandis/search/parameters.hpp"
#include "pyrandis/search/shape.hpp"

namespace pyrandis {

/// With a wider gap than this, the dual says little about the sets.
inline constexpr double hopeless_gap = 0.1;

/// The whole search, for a step to call on a part.
template <class Weight>
using Search = std::function<void(const Instance<Weight>&, Bracket<Weight>&, const Turn&)>;

/// A connected kernel, with what is known of it. Features say what is worth trying, never what is
/// true.
template <class Weight = std::int64_t>
struct State {
    static constexpr double few_vertices = 3.5;

    Instance<Weight> instance;
    Bracket<Weight>& best;
    const Parameters& parameters;
    unsigned proof_threads;
    double work = 0;                   ///< All that the search has.
    bool reduced_from_random = false;  ///< Folding makes hubs and cycles that mean nothing.
    Search<Weight> search_part{};      ///< Empty within such a search.

    const Graph& graph = instance.graph;
    CliqueDual<Weight> dual{instance};
    bool short_cycles = Shape(graph).short_cycles;
    bool hubs = has_hubs(graph);

    /// The work of reading the graph so many times.
    [[nodiscard]] double passes(double count) const {
        return count * static_cast<double>(graph.n() + graph.m());
    }

    [[nodiscard]] double gap() const {
        return static_cast<double>(best.upper_bound - best.bar()) / static_cast<double>(best.value);
    }

    /// The same, in vertices of the set.
    [[nodiscard]] double vertices_short() const {
        return gap() * static_cast<double>(best.vertices.size());
    }

    /// Whether a cover by cliques, well above two vertices each, comes close to the best set, as in
    /// meshes and encodings of other problems.
    [[nodiscard]] bool made_of_cliques() const {
        constexpr double close = 0.25;
        constexpr double clique_size = 2.5;
        return gap() <= close &&
               clique_size * (1 + gap()) * static_cast<double>(best.vertices.size()) < graph.n();
    }

    /// Whether the set misses only a few of those cliques, as for a satisfiable formula. A local
    /// search that meets the bound would then end the search.
    [[nodiscard]] bool nearly_covered() const {
        return made_of_cliques() && vertices_short() < few_vertices;
    }

    [[nodiscard]] bool looks_random() const {
        return (reduced_from_random || (!short_cycles && !hubs)) && !made_of_cliques();
    }

    /// Whether there are so few sets of the best size that a proof takes seconds or minutes.
    [[nodiscard]] bool few_candidates() const {
        constexpr double log_candidates = 80;
        const auto size = static_cast<double>(best.vertices.size());
        return size * portable::log(graph.n() / size) < log_candidates;
    }

    /// Offers a set, and tells the ledger.
    void improve(Vertices set, const Turn& turn) {
        best.improve(instance, std::move(set));
        turn.reach(best.value);
    }
};

/// A step narrows the bracket within its turn, going on from where its last turn ended.
template <class Weight = std::int64_t>
class Step {
  public:
    Step(std::string_view name, State<Weight>& state) : name(name), state(state) {}
    virtual ~Step() = default;

    /// Its share of the budget before any gains are known, where 1 is usual and 0 says that it
    /// does not apply now.
    [[nodiscard]] virtual double claim() const = 0;

    /// A turn with less would be wasted, so the schedule saves up for it. Like the next, it is
    /// asked only of a step with a claim.
    [[nodiscard]] virtual double least_work() const { return state.passes(40); }

    /// An estimate, for a step that would close the bracket.
    [[nodiscard]] virtual double work_to_finish() const { return Budget::unlimited; }

    virtual void run(const Turn& turn) = 0;

    const std::string_view name;

  protected:
    State<Weight>& state;
};

/// A local search for each thread. They go on where they stopped, unless they have been overtaken.
template <class Climber>
class Climbers {
  public:
    /// Returns the best set of climb(climber, turn). A new climber comes from begin(budget).
    template <class Weight, class Begin, class Climb>
    Vertices run(const State<Weight>& state, const Turn& turn, Begin begin, Climb climb) {
        if (state.best.value > reached_) climbers_.clear();
        climbers_.resize(turn.threads);
        Vertices found = best_of(state.instance, turn, [&](unsigned index, const Turn& own) {
            if (!climbers_[index]) climbers_[index] = std::make_unique<Climber>(begin(own.budget));
            return climb(*climbers_[index], own);
        });
        reached_ = std::max<Wide>(state.best.value, state.instance.total(found));
        return found;
    }

  private:
    std::vector<std::unique_ptr<Climber>> climbers_;
    Wide reached_ = 0;
};

}  // namespace pyrandis
