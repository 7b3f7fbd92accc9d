// The Metropolis process (section 8 of the paper).
//
// A step picks a uniform vertex. A member leaves with probability min(1, 1/fugacity); a vertex with
// no neighbour in the set joins with probability min(1, fugacity); otherwise nothing happens.
#pragma once

#include <cmath>
#include <limits>
#include <memory>

#include "pyrandis/core/graph.hpp"
#include "pyrandis/core/random.hpp"

namespace pyrandis {

/// How steps are simulated. The law is the same.
enum class Simulation : std::uint8_t {
    automatic,
    counters,        ///< Every step, at constant cost if nothing happens.
    rejection_free,  ///< Only the moves, with a geometric wait between them.
};

/// A chain stops when its size or its overlap first equals the target; -1 is never met.
struct Targets {
    std::int64_t size = -1;
    std::int64_t overlap = -1;
};

inline void require_fugacity(double fugacity) {
    require(fugacity > 0 && std::isfinite(fugacity), "fugacity must be positive and finite, not ",
            fugacity);
}

/// `Counter` must hold every degree and one value more. The trajectory does not depend on how the
/// steps are divided among calls.
template <class Counter>
class Metropolis {
  public:
    /// The overlap is measured with `reference`, which may be null.
    Metropolis(const Graph& graph, double fugacity, std::span<const Vertex> start,
               std::shared_ptr<const Membership> reference, Random random,
               Simulation simulation = Simulation::automatic)
        : graph_(&graph),
          reference_(std::move(reference)),
          random_(random),
          simulation_(simulation),
          states_(graph.n(), 0),
          best_(graph.n()),
          steps_inside_(graph.n(), 0) {
        set_fugacity(fugacity);
        for (const Vertex v : start) {
            require(v < graph.n() && states_[v] == 0, "start is not an independent set");
            join<false>(v);
        }
        restart_averages();
        if (simulation == Simulation::rejection_free) begin_waiting();
    }

    void set_fugacity(double fugacity) {
        require_fugacity(fugacity);
        if (fugacity == fugacity_) return;
        fugacity_ = fugacity;
        join_rate_ = std::min(1.0, fugacity);
        leave_rate_ = std::min(1.0, 1 / fugacity);
        if (waiting_) schedule_move();  // The wait has no memory, so it can be drawn again.
    }

    [[nodiscard]] std::uint64_t time() const { return time_; }
    [[nodiscard]] std::int64_t size() const { return size_; }
    [[nodiscard]] std::int64_t overlap() const { return overlap_; }
    [[nodiscard]] bool meets(Targets targets) const {
        return size_ == targets.size || overlap_ == targets.overlap;
    }

    [[nodiscard]] Vertices vertices() const {
        Vertices result;
        for (Vertex v = 0; v < states_.size(); ++v) {
            if (states_[v] == member) result.push_back(v);
        }
        return result;
    }

    /// The first of the largest sets visited.
    [[nodiscard]] Vertices best() const { return members(best_); }

    /// How many vertices have no neighbour in the set, members included.
    [[nodiscard]] std::int64_t unblocked() const {
        if (waiting_) return size_ + std::ssize(free_);
        return std::ranges::count_if(states_, [](Counter state) { return may_move(state); });
    }

    /// The averages below are over the states after each step since this call.
    void restart_averages() {
        averaged_from_ = size_since_ = time_ + 1;
        for (Vertex v = 0; v < states_.size(); ++v)
            steps_inside_[v] = states_[v] == member ? 0 - averaged_from_ : 0;
        std::ranges::fill(steps_at_size_, 0);
    }

    /// The fraction of the time for which each vertex was in the set.
    [[nodiscard]] std::vector<double> occupancy() const {
        std::vector<double> result(states_.size());
        for (Vertex v = 0; v < states_.size(); ++v) {
            const bool inside = states_[v] == member;
            result[v] = fraction_of_time(steps_inside_[v] + (inside ? time_ + 1 : 0), inside);
        }
        return result;
    }

    /// The fraction of the time for which the size was k.
    [[nodiscard]] double frequency(std::uint64_t k) const {
        if (k >= steps_at_size_.size()) return 0;
        const bool now = std::cmp_equal(k, size_);
        return fraction_of_time(steps_at_size_[k] + (now ? time_ + 1 - size_since_ : 0), now);
    }

    /// Runs until time() is `end` or a target is met.
    void advance(std::uint64_t end, Targets targets, const Control& control) {
        if (states_.empty() && !meets(targets)) time_ = end;
        while (time_ < end && !meets(targets)) {
            control.throw_if_stopped();
            if (waiting_)
                jump(end, targets);
            else
                step(end, targets);
        }
    }

  private:
    static constexpr Counter member = std::numeric_limits<Counter>::max();
    static constexpr std::size_t batch = 64;

    // Waiting pays when fewer than about one step in 20 moves. The gap between the two rates
    // keeps a chain from switching to and fro.
    static constexpr double slow_rate = 0.04;
    static constexpr double fast_rate = 0.08;

    static bool may_move(Counter state) { return static_cast<Counter>(state + 1) <= 1; }

    /// Before the first step, the present state stands for the average.
    [[nodiscard]] double fraction_of_time(std::uint64_t steps, bool holds_now) const {
        if (time_ < averaged_from_) return holds_now ? 1 : 0;
        return static_cast<double>(steps) / static_cast<double>(time_ + 1 - averaged_from_);
    }

    /// The next of a stream of uniform vertices. They are drawn ahead, so that the neighbours of
    /// those likely to move are in the cache in time.
    template <class Likely>
    Vertex next_vertex(Likely likely) {
        if (next_draw_ == batch) {
            std::array<Vertex, batch> fetches{};
            std::size_t count = 0;
            for (Vertex& v : draws_) {
                fetches[count] = v = random_.below(graph_->n());
                count += likely(states_[v]) ? 1 : 0;
            }
            for (const Vertex v : std::span(fetches).first(count)) {
                const auto row = graph_->neighbors(v);
                prefetch(row.data());
                prefetch(row.data() + row.size() / 2);
                prefetch(row.data() + row.size());
                prefetch(&steps_inside_[v]);
            }
            next_draw_ = 0;
        }
        return draws_[next_draw_++];
    }

    bool happens(double probability) {
        return probability == 1 || random_.uniform() <= probability;
    }

    void step(std::uint64_t end, Targets targets) {
        const std::uint64_t period = 2 * std::uint64_t{graph_->n()};
        const std::uint64_t pause = std::min({end, reviewed_ + period, time_ + (1 << 14)});
        while (time_ < pause) {
            ++time_;
            const Vertex v = next_vertex([](Counter state) { return may_move(state); });
            if (!may_move(states_[v]) || !happens(states_[v] == 0 ? join_rate_ : leave_rate_))
                continue;
            states_[v] == 0 ? join<false>(v) : leave<false>(v);
            if (meets(targets)) break;
        }
        if (time_ < reviewed_ + period) return;
        const bool slow = static_cast<double>(moves_) < slow_rate * static_cast<double>(period);
        reviewed_ = time_;
        moves_ = 0;
        if (slow && simulation_ == Simulation::automatic) begin_waiting();
    }

    void begin_waiting() {
        waiting_ = true;
        free_.clear();
        places_.resize(states_.size());
        for (Vertex v = 0; v < states_.size(); ++v) {
            if (states_[v] == 0) add_free(v);
        }
        schedule_move();
    }

    [[nodiscard]] double joining() const { return static_cast<double>(free_.size()) * join_rate_; }
    [[nodiscard]] double moving() const {
        return joining() + static_cast<double>(size_) * leave_rate_;
    }

    void schedule_move() { next_move_ = time_ + 1 + Geometric(moving() / graph_->n())(random_); }

    void jump(std::uint64_t end, Targets targets) {
        for (int left = 1 << 10; left > 0 && waiting_ && !meets(targets); --left) {
            time_ = std::min(next_move_, end);
            if (next_move_ > end) return;
            if (random_.uniform() * moving() <= joining() && !free_.empty()) {
                join<true>(free_[random_.below(static_cast<Vertex>(free_.size()))]);
            } else {
                const auto is_member = [](Counter state) { return state == member; };
                Vertex v = next_vertex(is_member);
                while (!is_member(states_[v])) v = next_vertex(is_member);
                leave<true>(v);
            }
            schedule_move();
            if (simulation_ == Simulation::automatic && moving() > fast_rate * graph_->n()) {
                waiting_ = false;
                reviewed_ = time_;
                moves_ = 0;
            }
        }
    }

    void add_free(Vertex v) {
        places_[v] = static_cast<Vertex>(free_.size());
        free_.push_back(v);
    }

    void remove_free(Vertex v) {
        places_[free_.back()] = places_[v];
        free_[places_[v]] = free_.back();
        free_.pop_back();
    }

    template <bool Listed>
    void join(Vertex v) {
        Counter* const states = states_.data();
        states[v] = member;
        if (Listed) remove_free(v);
        for (const Vertex u : graph_->neighbors(v)) {
            if (states[u]++ == 0 && Listed) remove_free(u);
        }
        note(v, +1);
        if (size_ > best_size_) keep_as_best();
    }

    template <bool Listed>
    void leave(Vertex v) {
        Counter* const states = states_.data();
        states[v] = 0;
        if (Listed) add_free(v);
        for (const Vertex u : graph_->neighbors(v)) {
            if (--states[u] == 0 && Listed) add_free(u);
        }
        note(v, -1);
    }

    void note(Vertex v, int change) {
        ++moves_;
        steps_inside_[v] -= change * time_;
        steps_at_size_[size_] += time_ - std::exchange(size_since_, time_);
        size_ += change;
        if (reference_) overlap_ += change * (*reference_)[v];
        if (since_best_.size() < states_.size()) since_best_.push_back(v);
    }

    /// Costs no more than the moves since the last call.
    void keep_as_best() {
        if (since_best_.size() == states_.size())
            std::iota(since_best_.begin(), since_best_.end(), 0);
        for (const Vertex v : since_best_) best_[v] = states_[v] == member ? 1 : 0;
        since_best_.clear();
        best_size_ = size_;
        steps_at_size_.push_back(0);
    }

    const Graph* graph_;
    std::shared_ptr<const Membership> reference_;
    Random random_;
    Simulation simulation_;
    double fugacity_ = 0;
    double join_rate_ = 0;
    double leave_rate_ = 0;

    Buffer<Counter> states_;  ///< `member`, or the number of neighbours in the set.
    std::uint64_t time_ = 0;
    std::int64_t size_ = 0;
    std::int64_t overlap_ = 0;
    std::array<Vertex, batch> draws_{};
    std::size_t next_draw_ = batch;
    std::uint64_t reviewed_ = 0;  ///< When the choice of simulation was last made.
    std::uint64_t moves_ = 0;     ///< Since then.

    bool waiting_ = false;  ///< If so, the next three are up to date.
    Vertices free_;         ///< The vertices that could join.
    Vertices places_;       ///< Their places in free_.
    std::uint64_t next_move_ = 0;

    Membership best_;
    std::int64_t best_size_ = 0;
    Vertices since_best_;  ///< The vertices moved since, until there are n of them.

    std::uint64_t averaged_from_ = 0;
    /// The sum of a vertex's times of leaving less those of joining, modulo 2^64.
    Buffer<std::uint64_t> steps_inside_;
    std::vector<std::uint64_t> steps_at_size_{0};  ///< Without the stay that began at size_since_.
    std::uint64_t size_since_ = 0;
};

/// Returns body(Counter{}) for the narrowest counter that serves the graph.
template <class Body>
auto with_counter(const Graph& graph, Body body) {
    for (Vertex v = 0; v < graph.n(); ++v) {
        if (graph.degree(v) >= std::numeric_limits<std::uint8_t>::max())
            return body(std::uint32_t{});
    }
    return body(std::uint8_t{});
}

}  // namespace pyrandis
