// The dual of the clique relaxation.
//
// Give each of some cliques a price y >= 0, and let a vertex's surplus be its weight less the
// prices of its cliques. No independent set weighs more than all prices and all positive surpluses.
// That holds for any prices, so they are found in floating point and then summed in integers.
//
// The prices minimise a smoothed bound, in which a vertex is present to the extent
// exp(surplus / temperature): each in turn is set so that its clique's members sum to 1.
#pragma once

#include "pyrandis/core/marks.hpp"
#include "pyrandis/search/bounds/clique_cover.hpp"

namespace pyrandis {

/// The bound is only good when cold, so with little budget it is best to cool faster. But within a
/// shared proof the result must not depend on the budget.
enum class Pace : std::uint8_t { within_budget, fixed };

template <class Weight>
class CliqueDual {
  public:
    explicit CliqueDual(const Instance<Weight>& instance)
        : instance_(instance), graph_(instance.graph) {}

    /// Cools the prices once, with so many passes at each temperature, and tightens the bracket on
    /// the way. A further call starts from the cliques and prices found, and ends colder.
    /// Returns whether the budget allowed all that.
    bool run(Bracket<Weight>& best, double passes, Pace pace, Budget& budget);

    [[nodiscard]] bool certified() const { return !surpluses_.empty(); }

    /// How far v is in the relaxed solution, from 0 to 1.
    [[nodiscard]] double presence(Vertex v) const { return std::min(presences_[v], 1.0); }

    /// Takes the few most present vertices and lets the others adjust, again and again. Unlike one
    /// sorting, that stays with one of several best sets.
    Vertices dive(double passes, Budget& budget) const {
        // Of the presence that is left. More is quicker, and errs more.
        constexpr double batch = 0.1;
        std::vector<double> presences = presences_;
        std::vector<double> room = rooms();
        Vertices taken;
        for (Vertices open = all_vertices(graph_); !open.empty();) {
            budget.spend_or_throw(100 * open.size());
            std::ranges::stable_sort(open, std::greater{}, [&](Vertex v) { return presences[v]; });
            double doubt = 0;
            for (const Vertex v : open) doubt += presences[v] * std::max(1 - presences[v], 0.0);
            doubt = 0.1 + batch * doubt;
            for (const Vertex v : open) {
                if (presences[v] == 0) continue;
                doubt -= std::max(1 - std::exchange(presences[v], 0), 0.0);
                taken.push_back(v);
                for (const Vertex u : graph_.neighbors(v)) presences[u] = 0;
                if (doubt < 0) break;
            }
            std::erase_if(open, [&](Vertex v) { return presences[v] == 0; });
            scale(presences, room, passes, budget);
        }
        return taken;
    }

    /// Whether it is proved that no set that has v weighs more than `value`.
    [[nodiscard]] bool rules_out(Vertex v, Weight value) const {
        return bound_ + std::min<Wide>(surpluses_[v], 0) < fixed(value + 1);
    }

  private:
    // Temperatures are fractions of the mean weight. A colder end gives a tighter bound if the
    // passes suffice to follow it.
    static constexpr double hottest = 0.3;
    static constexpr double coldest = 0.0015;
    // Weights that spread by less than 1 / this are told apart only at a lower temperature.
    static constexpr double telling_spreads = 10;
    static constexpr double finest_detail = 0.01;
    static constexpr double rewarming = 10;
    static constexpr double further_cooling = 3;
    static constexpr double rounds = 30;
    static constexpr double last_round_at = 0.85;
    /// Presences stay within e to this power, either way, so that no product overflows.
    static constexpr double widest_exponent = 150;
    /// Exact sums have this many binary places. Weights of 128 bits are fine enough without.
    static constexpr int places = std::is_integral_v<Weight> ? 24 : 0;

    static Wide fixed(Weight weight) {
        if constexpr (places == 0)
            return weight;
        else
            return {weight >> (64 - places), static_cast<std::uint64_t>(weight) << places};
    }

    static Weight rounded_down(Wide value) {
        if constexpr (places == 0)
            return value;
        else
            return static_cast<Weight>(static_cast<std::uint64_t>(value.high) << (64 - places) |
                                       value.low >> places);
    }

    [[nodiscard]] double mean_weight() const {
        return static_cast<double>(instance_.total()) / graph_.n();
    }

    [[nodiscard]] double pass_work() const {
        return 3 * static_cast<double>(cliques_.entries.size()) +
               8 * static_cast<double>(prices_.size());
    }

    /// Takes the user's groups, and covers each other vertex with a clique.
    void begin(Budget& budget) {
        presences_.resize(graph_.n());
        for (Vertex v = 0; v < graph_.n(); ++v)
            presences_[v] = static_cast<double>(instance_.weight(v));
        Membership covered(graph_.n());
        Rows cliques = given_cliques(instance_, false, budget);
        for (const Vertex v : cliques.entries) covered[v] = 1;
        for (Vertex v = 0; v < graph_.n(); ++v) {
            if (covered[v] != 0) continue;
            grow(v, budget);
            for (const Vertex u : clique_) {
                covered[u] = 1;
                presences_[u] /= 2;  // So that the next cliques prefer other vertices.
            }
            cliques.add_row(clique_);
        }
        cliques_ = std::move(cliques);
        prices_.assign(cliques_.size(), 0);
        std::vector<double> surpluses = surpluses_at(prices_);
        polish(prices_, surpluses);
    }

    /// Fills clique_ with a maximal clique of v, greedily by presence, and returns their sum.
    double grow(Vertex v, Budget& budget) {
        clique_.assign(1, v);
        candidates_.assign(graph_.neighbors(v).begin(), graph_.neighbors(v).end());
        double sum = presences_[v];
        while (!candidates_.empty()) {
            const Vertex u =
                std::ranges::max(candidates_, {}, [&](Vertex w) { return presences_[w]; });
            clique_.push_back(u);
            sum += presences_[u];
            const auto row = graph_.neighbors(u);
            constexpr std::size_t bisection = 16;
            budget.spend_or_throw(10 + 3 * candidates_.size() +
                                  std::min(row.size(), bisection * candidates_.size()));
            if (row.size() > bisection * candidates_.size()) {
                std::erase_if(candidates_, [&](Vertex w) { return !graph_.adjacent(u, w); });
            } else {
                marks_.assign(row);
                std::erase_if(candidates_, [&](Vertex w) { return !marks_.contains(w); });
            }
        }
        return sum;
    }

    [[nodiscard]] std::vector<double> surpluses_at(const std::vector<double>& prices) const {
        std::vector<double> surpluses(graph_.n());
        for (Vertex v = 0; v < graph_.n(); ++v)
            surpluses[v] = static_cast<double>(instance_.weight(v));
        for (Vertex c = 0; c < cliques_.size(); ++c) {
            for (const Vertex v : cliques_[c]) surpluses[v] -= prices[c];
        }
        return surpluses;
    }

    [[nodiscard]] double power(double x) const {
        return portable::exp(std::clamp(x / temperature_, -widest_exponent, widest_exponent));
    }

    /// By how much each clique's members may be scaled up before its price would be negative.
    [[nodiscard]] std::vector<double> rooms() const {
        std::vector<double> rooms(prices_.size());
        std::ranges::transform(prices_, rooms.begin(), [&](double x) { return power(x); });
        return rooms;
    }

    void scale(std::vector<double>& presences, std::vector<double>& room, double passes,
               Budget& budget) const {
        for (int pass = 0; pass < passes && budget.spend(pass_work()); ++pass) {
            for (Vertex c = 0; c < cliques_.size(); ++c) {
                double sum = 0;
                for (const Vertex v : cliques_[c]) sum += presences[v];
                const double factor = std::min(1 / (sum + 1e-100), room[c]);
                room[c] /= factor;
                for (const Vertex v : cliques_[c]) presences[v] *= factor;
            }
        }
    }

    /// A pass only multiplies. The logarithms wait until the passes are over.
    void balance(double temperature, double passes, Budget& budget) {
        temperature_ = temperature;
        std::ranges::transform(surpluses_at(prices_), presences_.begin(),
                               [&](double x) { return power(x); });
        std::vector<double> room = rooms();
        const std::vector<double> room_before = room;
        budget.spend_or_throw(40 * (graph_.n() + prices_.size()));
        scale(presences_, room, passes, budget);
        for (Vertex c = 0; c < cliques_.size(); ++c) {
            const double change =
                portable::log(std::clamp(room[c] / room_before[c], 1e-300, 1e300));
            prices_[c] = std::max(0.0, prices_[c] + temperature * change);
        }
    }

    /// Drops the slack cliques that have no price, and adds violated ones.
    void renew_cliques(Budget& budget) {
        // Lower thresholds find more cliques, and each costs in every pass.
        constexpr double worth_growing = 0.02;
        constexpr double violated = 1.01;
        constexpr double slack = 0.7;
        const double negligible_price = 1e-9 * mean_weight();
        Rows kept;
        std::vector<double> prices;
        const auto keep = [&](std::span<const Vertex> members, double price) {
            kept.add_row(members);
            prices.push_back(price);
        };
        for (Vertex c = 0; c < cliques_.size(); ++c) {
            double sum = 0;
            for (const Vertex v : cliques_[c]) sum += presences_[v];
            if (sum > slack || prices_[c] > negligible_price) keep(cliques_[c], prices_[c]);
        }
        for (Vertex v = 0; v < graph_.n(); ++v) {
            if (presences_[v] < worth_growing) continue;
            if (const double sum = grow(v, budget); sum > violated) {
                keep(clique_, 0);
                for (const Vertex u : clique_)
                    presences_[u] /= sum;  // Or its next member finds it again.
            }
        }
        cliques_ = std::move(kept);
        prices_ = std::move(prices);
    }

    /// Gives each price its best value for the others: between its clique's two largest surpluses.
    void polish(std::vector<double>& prices, std::vector<double>& surpluses) const {
        for (Vertex c = 0; c < cliques_.size(); ++c) {
            double largest = -prices[c];
            double second = -prices[c];
            for (const Vertex v : cliques_[c]) {
                second = std::max(second, std::min(largest, surpluses[v]));
                largest = std::max(largest, surpluses[v]);
            }
            const double change = (largest + second) / 2;
            prices[c] += change;
            for (const Vertex v : cliques_[c]) surpluses[v] -= change;
        }
    }

    /// Sums the bound of a polished copy of the prices exactly, and keeps it if it is the best.
    void certify(Bracket<Weight>& best, Budget& budget) {
        constexpr int polishes = 3;
        std::vector<double> prices = prices_;
        std::vector<double> rough = surpluses_at(prices);
        for (int i = 0; i < polishes; ++i) polish(prices, rough);
        budget.spend((2 + polishes) * static_cast<std::uint64_t>(pass_work()));
        double estimate = std::accumulate(prices.begin(), prices.end(), 0.0);
        for (const double surplus : rough) estimate += std::max(surplus, 0.0);
        // This also keeps the exact sums far from overflowing.
        if (!(estimate < static_cast<double>(instance_.total()))) return;

        Wide bound = 0;
        std::vector<Wide> surpluses(graph_.n());
        for (Vertex v = 0; v < graph_.n(); ++v) surpluses[v] = fixed(instance_.weight(v));
        for (Vertex c = 0; c < cliques_.size(); ++c) {
            const Wide price = Wide::rounded_down(std::ldexp(std::max(prices[c], 0.0), places));
            bound += price;
            for (const Vertex v : cliques_[c]) surpluses[v] -= price;
        }
        for (const Wide& surplus : surpluses) bound += std::max<Wide>(surplus, 0);
        if (certified() && bound >= bound_) return;
        bound_ = bound;
        surpluses_ = std::move(surpluses);
        best.bound(rounded_down(bound));
    }

    Instance<Weight> instance_;
    const Graph& graph_;
    Rows cliques_;
    std::vector<double> prices_;
    std::vector<double> presences_;
    double temperature_ = 1;
    int runs_ = 0;
    Wide bound_;  ///< The best so far and its surpluses, in fixed point.
    std::vector<Wide> surpluses_;
    Marks marks_{graph_.n()};
    Vertices clique_;
    Vertices candidates_;
};

template <class Weight>
bool CliqueDual<Weight>::run(Bracket<Weight>& best, double passes, Pace pace, Budget& budget) try {
    if (prices_.empty()) begin(budget);
    const double mean = mean_weight();
    const double first = mean * hottest / (runs_ == 0 ? 1 : rewarming);
    const double detail =
        instance_.unit() ? 1 : std::clamp(instance_.spread() * telling_spreads, finest_detail, 1.0);
    const double last = mean * detail * coldest / (1 + runs_ * runs_ * further_cooling);
    double rounds_skipped = 0;
    for (double done = 0; done < 1 && !best.settled();) {
        done = std::min(done + 1 / rounds, 1.0);
        double affordable = passes;
        if (pace == Pace::within_budget) {
            const double due = std::min(budget.fraction() / last_round_at, 1.0);
            rounds_skipped += std::max(due - done, 0.0) * rounds;
            done = std::max(done, due);
            affordable = std::clamp(budget.work_left() / rounds / pass_work(), 2.0, passes);
            rounds_skipped += 1 - affordable / passes;
        }
        balance(first * portable::exp(done * portable::log(last / first)), affordable, budget);
        certify(best, budget);
        if (done < 1) renew_cliques(budget);
    }
    const bool unhurried = rounds_skipped < rounds / 3;
    runs_ += unhurried ? 1 : 0;
    return unhurried;
} catch (const CutShort&) {
    return false;
}

}  // namespace pyrandis
