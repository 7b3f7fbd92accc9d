// Iterated local search with weights, for graphs whose sets are small, such as auctions. There one
// insertion evicts much of the set, and the gain shows only once the room is filled again.
//
// A kick forces a random vertex in, and makes random gaining insertions until there is none. It is
// taken back if it lost more than the temperature allows.
#pragma once

#include <ranges>

#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// Each insertion reads all vertices.
template <class Weight>
class Kicker {
  public:
    Kicker(const Instance<Weight>& instance, const Vertices& start)
        : instance_(instance),
          graph_(instance.graph),
          gains_(instance.weights.begin(), instance.weights.end()),
          candidates_(graph_.n() + 1) {
        for (const Vertex v : start) insert(v);
    }

    Vertices run(Bracket<Weight> best, const Turn& turn) {
        Random& random = turn.random;
        Budget& budget = turn.budget;
        const double typical =
            static_cast<double>(best.value) / static_cast<double>(best.vertices.size());
        while (!best.settled() && !budget.exhausted()) {
            // No one temperature suits all graphs, so it draws one now and then.
            const double temperature =
                typical * hottest * portable::exp(-log_range * random.uniform());
            for (Vertex kicks = 0; kicks < graph_.n() && !best.settled() &&
                                   budget.spend(10 + std::exchange(work_, 0));
                 ++kicks) {
                const Vertex v = random.below(graph_.n());
                if (!is_bearable(Weight{0} - gains_[v], boldness * typical, random) ||
                    std::ranges::count(chosen_, v) > 0)
                    continue;
                const Weight before = value_;
                kick(v, random);
                if (value_ > best.value) turn.reach(best.improve(instance_, chosen_));
                if (!is_bearable(before - value_, temperature, random)) undo();
            }
        }
        return best.vertices;
    }

  private:
    // In typical weights. Hot suits sets of tens of vertices, and cold sets of hundreds.
    static constexpr double hottest = 0.3;
    static constexpr double log_range = 2.5;
    /// The temperature at which a kick is tried at all. Bolder ones leave deep traps, and seldom
    /// pay.
    static constexpr double boldness = 1.5;
    /// An insertion is the best of so many draws. More is greedier, and explores less.
    static constexpr int draws = 4;

    static bool is_bearable(Weight loss, double temperature, Random& random) {
        return static_cast<double>(loss) <= -temperature * portable::log(random.uniform());
    }

    void kick(Vertex forced, Random& random) {
        moved_.clear();
        insert(forced);
        std::size_t count = list_gaining();
        while (count > 0) {
            std::size_t place = random.below(count);
            for (int draw = 1; draw < draws; ++draw) {
                const std::size_t other = random.below(count);
                if (gains_[candidates_[other]] > gains_[candidates_[place]]) place = other;
            }
            const Vertex v = std::exchange(candidates_[place], candidates_[count - 1]);
            --count;
            work_ += 30;
            if (gains_[v] > 0 && !graph_.adjacent(forced, v) && insert(v)) count = list_gaining();
        }
    }

    std::size_t list_gaining() {
        std::size_t count = 0;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            candidates_[count] = v;
            count += gains_[v] > 0 ? 1 : 0;
        }
        work_ += graph_.n();
        return count;
    }

    /// Returns whether it evicted any.
    bool insert(Vertex v) {
        const std::size_t before = moved_.size();
        for (std::size_t i = chosen_.size(); i-- > 0 && gains_[v] < instance_.weight(v);) {
            work_ += 10;
            if (graph_.adjacent(v, chosen_[i])) toggle(moved_.emplace_back(chosen_[i]));
        }
        toggle(moved_.emplace_back(v));
        return moved_.size() > before + 1;
    }

    void undo() {
        for (const Vertex v : moved_ | std::views::reverse) toggle(v);
    }

    void toggle(Vertex v) {
        const bool joins = std::erase(chosen_, v) == 0;
        if (joins) chosen_.push_back(v);
        const Weight change = joins ? instance_.weight(v) : Weight{0} - instance_.weight(v);
        value_ += change;
        gains_[v] -= change;
        for (const Vertex u : graph_.neighbors(v)) gains_[u] -= change;
        work_ += graph_.degree(v) + chosen_.size();
    }

    const Instance<Weight>& instance_;
    const Graph& graph_;
    /// The own weight less that of the neighbours in the set, or 0 for a member.
    std::vector<Weight> gains_;
    Vertices candidates_;
    Vertices chosen_;
    Vertices moved_;
    Weight value_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

template <class Weight>
class KickSearch : public Step<Weight> {
  public:
    explicit KickSearch(State<Weight>& state) : Step<Weight>("kicks", state) {}

    /// A kick reads every vertex, which must cost little more than its insertions.
    [[nodiscard]] double claim() const override {
        constexpr double vertices_per_neighbor = 100;
        const bool dense = state.graph.n() <= vertices_per_neighbor * state.graph.mean_degree();
        if (state.instance.unit() || !dense) return 0;
        return state.looks_random() && !state.few_candidates() ? 0.05 : 1;
    }

    void run(const Turn& turn) override {
        const auto begin = [&](Budget&) {
            return detail::Kicker(state.instance, state.best.vertices);
        };
        const auto climb = [&](auto& climber, const Turn& own) {
            return climber.run(state.best, own);
        };
        state.improve(climbers_.run(state, turn, begin, climb), turn);
    }

  private:
    using Step<Weight>::state;

    Climbers<detail::Kicker<Weight>> climbers_;
};

}  // namespace pyrandis
