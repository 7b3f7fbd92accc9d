// The constants of the schedule. Shares are fractions of the budget that is left.
#pragma once

#include <array>
#include <map>
#include <string>

#include "pyrandis/core/error.hpp"

namespace pyrandis {

struct Parameter {
    std::string_view name;
    double value;
    std::string_view trade;
};

inline constexpr auto default_parameters = std::to_array<Parameter>({
    {"first_trial", 50, "In passes over the graph. More wastes less, and delays easy proofs."},
    {"growth", 3, "From one trial to the next. More wastes less on restarts, and judges later."},
    {"trials", 0.2, "The longest trial's share. More judges better, and shortens the long anneal."},
    {"random_trials", 0.02, "The same on a graph that looks random, where the anneal will win."},
    {"ample", 5e4, "A budget of so many passes can spare long trials on a random graph too."},
    {"leading_anneal", 0.6, "The long anneal's share, if it gained fastest in the last trial."},
    {"trailing_anneal", 0.25, "The same if not. More finds a better valley, and descends it less."},
    {"rounds", 8, "After the long anneal. More follow the gains better, and cut the turns short."},
    {"memory", 0.6,
     "The fraction of its credit that a step keeps in each round. More reacts later."},
    {"idle_credit", 0.2, "That of a step that gains nothing. More lets it recover sooner."},
    {"finishing", 16, "The claim of a step that seems able to finish. More starves the others."},
    {"exact", 50, "That of the proof in the method exact. More delays the set that prunes best."},
    {"tickets", 96, "A proof's subtrees for each thread. More balance better, and cost more."},
    {"optimism", 4, "How much a proof is expected to speed up. More finishes and wastes more."},
    {"even_weights", 0.06, "Weights that spread by less than this fraction are ignored at first."},
    {"unweighted_share", 0.7, "For that search. More finds a larger set, and mends it less."},
    {"small_proof", 3e6, "The work of the first try at a small graph. More delays the reductions."},
    {"struction_share", 0.4, "For the kernel of a graph on which structions have put weights."},
    {"unreduced_share", 0.1, "For a formula's graph as it came. More delays the kernel's search."},
    {"patience", 200, "In passes, for a gain there. More gives up later, and delays easy proofs."},
    {"keeping_share", 0.03, "For undoing needless changes to a start. More suits larger graphs."},
    {"sparse", 0.35, "The density up to which cliques are sought vertex by vertex."},
    {"clique_trial", 0.2, "The share after which that search must seem able to finish."},
});

/// The defaults, and any values that a benchmark has set. A step's name stands for a factor on its
/// claim, so that 0 switches it off.
class Parameters {
  public:
    std::map<std::string, double, std::less<>> given;

    double operator[](std::string_view name) const {
        if (const auto found = given.find(name); found != given.end()) return found->second;
        const auto* const known = std::ranges::find(default_parameters, name, &Parameter::name);
        return known != default_parameters.end() ? known->value : 1;
    }
};

}  // namespace pyrandis
