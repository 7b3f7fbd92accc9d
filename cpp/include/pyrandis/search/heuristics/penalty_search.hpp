// Local search with vertex penalties, after Pullan and Hoos, "Dynamic local search for the maximum
// clique problem", 2006.
//
// Annealing favours vertices of low degree, and so misses a set hidden among those of high degree.
// Penalties on the vertices of each local optimum make the search try all vertices equally often.
#pragma once

#include "pyrandis/search/heuristics/counters.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// Each step reads all vertices, so it is for small graphs. The moves take no notice of weights,
/// which only decide which set is kept.
class Penalties {
  public:
    Penalties(const Graph& graph, Budget& budget)
        : counters_(graph, budget), used_(counters_.members()), penalties_(graph.n()) {}

    /// Builds a set around the vertex that joined last, until no move is left.
    const Vertices& round(Random& random, Budget& budget) {
        return *dispatch([&]<class Isa>(Isa) {
            restart<Isa>();
            // It adds a vertex or else swaps one, each vertex at most once in a round.
            for (std::size_t swaps = 0; swaps <= chosen_.size() && chosen_.size() < max_size;) {
                Vertex v = least_penalised<Isa>(0, random);
                if (v == no_vertex) v = least_penalised<Isa>(1, random);
                if (v == no_vertex) break;
                if (counters_[v] > 0) {
                    counters_.for_each_member_near(v, [&](Vertex u) {
                        std::erase(chosen_, u);
                        work_ += counters_.toggle<Isa>(u);
                    });
                    ++swaps;
                }
                chosen_.push_back(v);
                used_[v / 64] |= std::uint64_t{1} << (v % 64);
                work_ += 80 + counters_.toggle<Isa>(v);
            }
            budget.spend(std::exchange(work_, 0));
            return &chosen_;
        });
    }

  private:
    /// Counters are bytes, so sets must stay smaller than this.
    static constexpr std::size_t max_size = 255;
    /// Penalties fade once they have been given so many times to each vertex. More spreads the
    /// search more evenly, and follows the degrees less.
    static constexpr double fading = 1;

    template <class Isa>
    void restart() {
        if (chosen_.empty()) return;
        for (const Vertex v : chosen_) ++penalties_[v];
        given_ += static_cast<double>(chosen_.size());
        if (given_ > fading * static_cast<double>(penalties_.size())) {
            given_ = 0;
            for (Vertex& penalty : penalties_) penalty -= penalty > 0 ? 1 : 0;
        }
        const Vertex last = chosen_.back();
        counters_.clear();
        work_ += 100 + 2 * counters_.toggle<Isa>(last);
        chosen_.assign(1, last);
        used_ = counters_.members();
    }

    /// Among the unused vertices with at most this many neighbours in the set; ties fall at random.
    template <class Isa>
    Vertex least_penalised(std::uint8_t most, Random& random) {
        constexpr int tie_bits = 12;
        const std::uint64_t salt = random.word() | 1;
        std::uint64_t least = ~std::uint64_t{0};
        for (std::size_t block = 0; block < used_.size(); ++block) {
            const Bitset<1> open{Isa::at_most(counters_.from(64 * block), most) & ~used_[block]};
            work_ += 3 + 4 * open.size();
            open.for_each([&](unsigned bit) {
                const std::uint64_t v = 64 * block + bit;
                const std::uint64_t tie_break = (v + 1) * salt >> (64 - tie_bits);
                const std::uint64_t rank = std::uint64_t{penalties_[v]} << tie_bits | tie_break;
                least = std::min(least, rank << 32 | v);
            });
        }
        return static_cast<Vertex>(least);
    }

    Counters counters_;
    Buffer<std::uint64_t> used_;  ///< It includes the members.
    Vertices penalties_;
    Vertices chosen_;
    double given_ = 0;
    std::uint64_t work_ = 0;
};

}  // namespace detail

template <class Weight>
class PenaltySearch : public Step<Weight> {
  public:
    explicit PenaltySearch(State<Weight>& state) : Step<Weight>("penalties", state) {}

    /// Among so few candidates the other searches soon have all that they can find.
    [[nodiscard]] double claim() const override { return state.few_candidates() ? 3 : 0; }

    void run(const Turn& turn) override {
        const auto begin = [&](Budget& budget) { return detail::Penalties(state.graph, budget); };
        const auto climb = [&](detail::Penalties& climber, const Turn& own) {
            Bracket<Weight> best = state.best;
            while (!best.settled() && !own.budget.exhausted()) {
                const Vertices& set = climber.round(own.random, own.budget);
                if (state.instance.total(set) > best.value)
                    own.reach(best.improve(state.instance, set));
            }
            return best.vertices;
        };
        state.improve(climbers_.run(state, turn, begin, climb), turn);
    }

  private:
    using Step<Weight>::state;

    Climbers<detail::Penalties> climbers_;
};

}  // namespace pyrandis
