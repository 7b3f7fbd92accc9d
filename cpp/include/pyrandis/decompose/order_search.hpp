// A search for a good elimination order of a small graph, whose tables are exponential in it.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis::detail {

template <class Set>
class OrderSearch {
  public:
    OrderSearch(const BitGraph<Set>& graph, Budget& budget) : graph_(graph), budget_(budget) {}

    /// The best of some noisy minimum-fill orders and `order`, improved by random moves for a time
    /// that is small beside that of the count.
    Vertices improve(Vertices order) {
        double cost = log_cost(order);
        for (int trial = 0; trial < 40; ++trial) {
            Vertices other = min_fill_order();
            if (const double other_cost = log_cost(other); other_cost < cost) {
                cost = other_cost;
                order = std::move(other);
            }
        }
        const auto n = static_cast<Vertex>(order.size());
        Vertices best = order;
        double best_cost = cost;
        for (double work = 0; work < std::min(portable::exp(best_cost), 2e7) && cost < hopeless;
             work += n) {
            budget_.spend_or_throw(100 * std::uint64_t{n});
            // The late places matter most, so one end of a move is drawn near them.
            const Vertex late = n - 1 - random_.below(1 + random_.below(n));
            std::pair places(random_.below(n), late);
            if (random_.below(2) == 0) std::swap(places.first, places.second);
            Vertices other = order;
            other.erase(other.begin() + places.first);
            other.insert(other.begin() + places.second, order[places.first]);
            const double other_cost = log_cost(other);
            if (other_cost - cost > -temperature * portable::log(random_.uniform())) continue;
            cost = other_cost;
            order = std::move(other);
            if (cost < best_cost) {
                best = order;
                best_cost = cost;
            }
        }
        return best;
    }

  private:
    static constexpr double temperature = 0.02;
    static constexpr double hopeless = 24;

    /// The log of a smooth guess at the number of independent subsets of all separators.
    [[nodiscard]] double log_cost(const Vertices& order) const {
        std::vector<Set> filled = graph_.adjacency;
        Set rest = graph_.all();
        double total = 0;
        for (const Vertex v : order) {
            rest.erase(v);
            const Set separator = filled[v] & rest;
            double size = 0;
            double arcs = 0;
            separator.for_each([&](unsigned u) {
                filled[u] |= separator;
                size += 1;
                arcs += (graph_.adjacency[u] & separator).size();
            });
            total += size < 10 ? size * size
                               : portable::exp(std::numbers::ln2 * size / (1 + 0.3 * arcs / size));
        }
        return portable::log(total);
    }

    Vertices min_fill_order() {
        std::vector<Set> filled = graph_.adjacency;
        std::vector<double> scores(filled.size());
        Set rest = graph_.all();
        const auto rescore = [&](unsigned v) {
            const Set separator = filled[v] & rest;
            double missing = 0;
            separator.for_each(
                [&](unsigned u) { missing += (separator - filled[u]).size() - 0.5; });
            scores[v] = missing * (1 + 0.4 * random_.uniform());
        };
        rest.for_each(rescore);
        Vertices order;
        while (rest.any()) {
            budget_.spend_or_throw(20 * scores.size());
            const auto v = static_cast<Vertex>(std::ranges::min_element(scores) - scores.begin());
            order.push_back(v);
            rest.erase(v);
            scores[v] = Budget::unlimited;
            const Set separator = filled[v] & rest;
            Set affected = separator;
            separator.for_each([&](unsigned u) {
                filled[u] |= separator;
                filled[u].erase(u);
                affected |= filled[u];
            });
            (affected & rest).for_each(rescore);
        }
        return order;
    }

    const BitGraph<Set>& graph_;
    Budget& budget_;
    Random random_{0, Purpose::order};
};

}  // namespace pyrandis::detail
