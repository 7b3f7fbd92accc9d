// Local search with vertex penalties, after Pullan and Hoos, "Dynamic local search for the maximum
// clique problem", 2006.
//
// Annealing favours vertices of low degree, and so misses a set hidden among those of high degree.
// Penalties on the vertices of each local optimum make the search try all vertices equally often.
#pragma once

#include "pyrandis/core/cpu.hpp"
#include "pyrandis/search/step.hpp"

namespace pyrandis {
namespace detail {

/// Each step reads all vertices, so it is for small graphs.
class Penalties {
  public:
    explicit Penalties(const Graph& graph)
        : graph_(graph),
          blockers_((graph.n() + 63) / 64 * 64, 2),
          used_(blockers_.size() / 64),
          penalties_(graph.n()) {
        std::fill_n(blockers_.begin(), graph.n(), 0);
    }

    template <class Isa>
    Vertices run(const Bracket<>& start, const Turn& turn) {
        Random& random = turn.random;
        Budget& budget = turn.budget;
        Vertices best = start.vertices;
        for (std::uint64_t round = 1; std::ssize(best) < start.upper_bound && !budget.exhausted();
             ++round) {
            // It adds a vertex or else swaps one, each vertex at most once in a round.
            for (std::size_t swaps = 0;
                 swaps <= chosen_.size() && budget.spend(100 + graph_.n());) {
                Vertex v = least_penalised<Isa>(0, random);
                if (v == no_vertex) v = least_penalised<Isa>(1, random);
                if (v == no_vertex) break;
                swaps +=
                    remove_if([&](Vertex u) { return blockers_[v] != 0 && graph_.adjacent(v, u); });
                chosen_.push_back(v);
                used_[v / 64] |= std::uint64_t{1} << (v % 64);
                shift(v, +1);
                if (chosen_.size() > best.size()) turn.reach((best = chosen_).size());
            }
            for (const Vertex v : chosen_) ++penalties_[v];
            // Forgetting at this rate leaves most vertices with some penalty.
            if (round % (1 + graph_.n() / (1 + best.size())) == 0) {
                for (Vertex& penalty : penalties_) penalty -= penalty > 0 ? 1 : 0;
            }
            remove_if([last = chosen_.empty() ? no_vertex : chosen_.back()](Vertex u) {
                return u != last;
            });
            std::ranges::fill(used_, 0);
            for (const Vertex v : chosen_) used_[v / 64] |= std::uint64_t{1} << (v % 64);
        }
        return best;
    }

    /// Counters are bytes, so sets must stay smaller than this.
    static constexpr std::size_t max_size = 255;

  private:
    /// Among the unused vertices with at most this many neighbours in the set; ties fall at random.
    template <class Isa>
    Vertex least_penalised(std::uint8_t most, Random& random) const {
        constexpr int tie_bits = 12;
        std::uint64_t least = ~std::uint64_t{0};
        for (std::size_t block = 0; block < used_.size() && chosen_.size() < max_size; ++block) {
            for (auto mask = Isa::at_most(&blockers_[64 * block], most) & ~used_[block]; mask != 0;
                 mask &= mask - 1) {
                const std::uint64_t v = 64 * block + std::countr_zero(mask);
                const std::uint64_t tie_break = random.word() >> (64 - tie_bits);
                const std::uint64_t rank = std::uint64_t{penalties_[v]} << tie_bits | tie_break;
                least = std::min(least, rank << 32 | v);
            }
        }
        return static_cast<Vertex>(least);
    }

    template <class Leaves>
    std::size_t remove_if(Leaves leaves) {
        return std::erase_if(chosen_, [&](Vertex u) {
            const bool leaving = leaves(u);
            if (leaving) shift(u, -1);
            return leaving;
        });
    }

    void shift(Vertex v, int change) {
        std::uint8_t* const blockers = blockers_.data();
        for (const Vertex u : graph_.neighbors(v)) blockers[u] += change;
    }

    const Graph& graph_;
    Buffer<std::uint8_t> blockers_;
    std::vector<std::uint64_t> used_;  ///< It includes the members.
    Vertices penalties_;
    Vertices chosen_;
};

}  // namespace detail

class PenaltySearch : public Step<> {
  public:
    explicit PenaltySearch(State<>& state) : Step("penalties", state) {}

    [[nodiscard]] double claim() const override {
        return state.instance.unit() && state.few_candidates() ? 0.5 : 0;
    }

    void run(const Turn& turn) override {
        const auto begin = [&] { return detail::Penalties(state.graph); };
        const auto walk = [&](auto& walker, const Turn& own) {
            return dispatch(
                [&]<class Isa>(Isa) { return walker.template run<Isa>(state.best, own); });
        };
        state.improve(walkers_.run(state, turn, begin, walk), turn);
    }

  private:
    Walkers<detail::Penalties> walkers_;
};

}  // namespace pyrandis
