// Parallel tempering: a Metropolis chain at each of a ladder of fugacities, and exchanges between
// neighbouring rungs that leave each rung's hard-core law as it is.
//
// Even and odd pairs of rungs take turns, so that a chain whose exchanges succeed keeps travelling
// in one direction.
#pragma once

#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/chains/metropolis.hpp"

namespace pyrandis {

struct TemperingOptions {
    std::uint64_t steps = 0;           ///< For each chain.
    std::vector<std::uint64_t> times;  ///< When to record the sizes: increasing, and up to `steps`.
    unsigned threads = 1;              ///< They do not affect the result.
    std::uint64_t seed = 0;
};

struct Tempered {
    std::vector<Vertices> states;     ///< The last set on each rung.
    std::vector<std::int64_t> sizes;  ///< Rung by rung, at each of the times.
    Vertices best;                    ///< A largest set visited.
    std::uint64_t round_trips = 0;    ///< From the first rung to the last and back, by any chain.
    std::vector<double> swap_rates;   ///< The mean chance of an exchange above each rung.
};

namespace detail {

template <class Counter>
class Ladder {
  public:
    Ladder(const Graph& graph, std::span<const double> fugacities, std::span<const Vertex> start,
           const TemperingOptions& options)
        : graph_(graph),
          fugacities_(fugacities),
          options_(options),
          random_(options.seed, Purpose::tempering),
          chances_(fugacities.size() - 1),
          tries_(fugacities.size() - 1) {
        for (const double fugacity : fugacities) {
            on_rung_.push_back(climbers_.size());
            climbers_.push_back(
                {{graph, fugacity, start, nullptr, random_.fork()}, on_rung_.back()});
        }
        result_.sizes.resize(fugacities.size() * options.times.size());
    }

    Tempered run(Control& control) {
        // In a round, the most mobile chain renews its set about once.
        const double round =
            std::max(graph_.n(), 1U) * std::max(1.0, std::ranges::min(fugacities_));
        const auto length = static_cast<std::uint64_t>(std::min(round, 0x1p62));
        const std::size_t worthwhile = graph_.n() * climbers_.size() / vertices_per_thread;
        SpinBarrier barrier(static_cast<unsigned>(
            std::clamp<std::size_t>(std::min(worthwhile, climbers_.size()), 1, options_.threads)));
        run_team(barrier, [&](unsigned thread) {
            for (std::uint64_t end = 0, turn = 0;; ++turn) {
                end = std::min(end + length, options_.steps);
                for (std::size_t i = thread; i < climbers_.size(); i += barrier.size())
                    advance(climbers_[i], end, control);
                if (end == options_.steps) return;
                barrier.wait();
                if (thread == 0) {
                    exchange(turn % 2);
                    control.throw_if_stopped();
                    control.progress =
                        static_cast<double>(end) / static_cast<double>(options_.steps);
                }
                barrier.wait();
            }
        });
        return finish();
    }

  private:
    /// Summed over a thread's chains. With fewer, the threads spend their time waiting.
    static constexpr std::size_t vertices_per_thread = 2000;

    enum class Heading : std::uint8_t { none, up, down };

    struct alignas(64) Climber {
        Metropolis<Counter> chain;
        std::size_t rung;
        std::size_t recorded = 0;
        Heading heading = Heading::none;
    };

    void advance(Climber& climber, std::uint64_t end, const Control& control) {
        const auto& times = options_.times;
        for (std::size_t& i = climber.recorded; i < times.size() && times[i] <= end; ++i) {
            climber.chain.advance(times[i], {}, control);
            result_.sizes[climber.rung * times.size() + i] = climber.chain.size();
        }
        climber.chain.advance(end, {}, control);
    }

    void exchange(std::size_t first) {
        note_ends();
        for (std::size_t rung = first; rung + 1 < on_rung_.size(); rung += 2) {
            Climber& lower = climbers_[on_rung_[rung]];
            Climber& upper = climbers_[on_rung_[rung + 1]];
            const double gain =
                static_cast<double>(lower.chain.size() - upper.chain.size()) *
                (portable::log(fugacities_[rung + 1]) - portable::log(fugacities_[rung]));
            const double chance = portable::exp(std::clamp(gain, -600.0, 0.0));
            chances_[rung] += chance;
            ++tries_[rung];
            if (random_.uniform() > chance) continue;
            std::swap(on_rung_[rung], on_rung_[rung + 1]);
            lower.chain.set_fugacity(fugacities_[++lower.rung]);
            upper.chain.set_fugacity(fugacities_[--upper.rung]);
        }
    }

    void note_ends() {
        if (climbers_.size() == 1) return;
        Heading& bottom = climbers_[on_rung_.front()].heading;
        Heading& top = climbers_[on_rung_.back()].heading;
        if (bottom == Heading::down) ++result_.round_trips;
        bottom = Heading::up;
        if (top == Heading::up) top = Heading::down;
    }

    Tempered finish() {
        note_ends();
        for (const std::size_t i : on_rung_) {
            result_.states.push_back(climbers_[i].chain.vertices());
            Vertices best = climbers_[i].chain.best();
            if (best.size() > result_.best.size()) result_.best = std::move(best);
        }
        for (std::size_t rung = 0; rung < tries_.size(); ++rung)
            result_.swap_rates.push_back(chances_[rung] / std::max(tries_[rung], 1.0));
        return std::move(result_);
    }

    const Graph& graph_;
    std::span<const double> fugacities_;
    const TemperingOptions& options_;
    Random random_;
    std::vector<Climber> climbers_;
    std::vector<std::size_t> on_rung_;  ///< Which climber is on each rung.
    std::vector<double> chances_;
    std::vector<double> tries_;
    Tempered result_;
};

}  // namespace detail

/// All chains begin at `start`.
inline Tempered tempering(const Graph& graph, std::span<const double> fugacities,
                          std::span<const Vertex> start, const TemperingOptions& options,
                          Control& control) {
    require(!fugacities.empty(), "fugacities must not be empty");
    return with_counter(graph, [&]<class Counter>(Counter) {
        return detail::Ladder<Counter>(graph, fugacities, start, options).run(control);
    });
}

}  // namespace pyrandis
