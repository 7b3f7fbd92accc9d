// A family of sets as a circuit. It is the algebra that keeps everything, for the questions that
// need more than a number: samples, marginals and lists.
#pragma once

#include <bit>

#include "pyrandis/decompose/algebra.hpp"

namespace pyrandis {

/// Each gate stands for a family of sets, and refers only to earlier gates.
class Circuit {
  public:
    using Id = std::uint32_t;
    using Value = Id;

    static constexpr Id empty_set = 0;
    static constexpr Id nothing = ~Id{0};

    /// A product is the unions of a set of `first` and one of `second`. Any other gate is the sets
    /// of `first`, which may be `nothing`, and those of `second` with `vertex` added if there is
    /// one.
    struct Gate {
        Id first;
        Id second;
        Vertex vertex;

        [[nodiscard]] bool is_product() const { return vertex == product_mark; }
        [[nodiscard]] bool has_vertex() const { return vertex < product_mark; }
        bool operator==(const Gate&) const = default;
    };

    /// A gate, its value in the widest arithmetic, and its share of the tables that make it.
    static constexpr double bytes_per_gate = 80;

    Id root = empty_set;

    explicit Circuit(double memory_limit)
        : max_gates_(std::min(memory_limit / bytes_per_gate, 4e9)), gates_(1, blank) {}

    [[nodiscard]] const Buffer<Gate>& gates() const { return gates_; }
    [[nodiscard]] double capacity() const { return max_gates_; }
    [[nodiscard]] double room() const { return max_gates_ - static_cast<double>(gates_.size()); }

    /// Pages that are reserved but never written cost nothing, and growing by doubling does.
    void expect(double gates) {
        if (gates > 1e5)
            gates_.reserve(gates_.size() + static_cast<std::size_t>(std::min(4 * gates, room())));
    }

    static Id one() { return empty_set; }
    Id sum(Id first, Id second) { return add({first, second, no_vertex}); }
    Id with(Vertex v, Id sets) { return add({nothing, sets, v}); }
    Id choice(Vertex v, Id without, Id with) { return add({without, with, v}); }

    Id product(Id first, Id second) {
        if (first == empty_set || second == empty_set) return first + second;
        return add({first, second, product_mark});
    }

    [[noreturn]] void refuse(const char* amount, double gates) const {
        detail::refuse_tables(amount, gates * bytes_per_gate, max_gates_ * bytes_per_gate);
    }

    /// Copies the gates of another circuit, and returns what to add to the number of any but its
    /// first.
    Id append(const Circuit& other) {
        if (room() < static_cast<double>(other.gates_.size())) refuse("more than", max_gates_);
        const auto shift = static_cast<Id>(gates_.size() - 1);
        const auto moved = [&](Id id) {
            return id == empty_set || id == nothing ? id : id + shift;
        };
        for (const auto [first, second, vertex] : std::span(other.gates_).subspan(1))
            gates_.push_back({moved(first), moved(second), vertex});
        return shift;
    }

    /// Drops the gates from `floor` on that no root needs. for_each_root(visit) calls visit(Id&)
    /// for each, and runs twice; the second time they are renumbered.
    template <class ForEach>
    void keep(std::size_t floor, ForEach for_each_root) {
        std::vector<Id> numbers(gates_.size() - floor, nothing);
        const auto mark = [&](Id id) {
            if (id >= floor && id != nothing) numbers[id - floor] = 0;
        };
        const auto renumber = [&](Id& id) {
            if (id >= floor && id != nothing) id = numbers[id - floor];
        };
        for_each_root(mark);
        for (std::size_t i = numbers.size(); i-- > 0;) {
            if (numbers[i] == nothing) continue;
            mark(gates_[floor + i].first);
            mark(gates_[floor + i].second);
        }
        auto end = static_cast<Id>(floor);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (numbers[i] == nothing) continue;
            numbers[i] = end++;
            Gate& gate = gates_[numbers[i]];
            gate = gates_[floor + i];
            renumber(gate.first);
            renumber(gate.second);
        }
        gates_.resize(end);
        std::ranges::fill(recent_, std::pair(blank, empty_set));
        for_each_root(renumber);
    }

    /// The value of every gate, in an algebra.
    template <class Algebra>
    auto values(Algebra& algebra, const Control& control) const {
        constexpr std::size_t lookahead = 16;
        Buffer<typename Algebra::Value> values(gates_.size());
        values[empty_set] = algebra.one();
        detail::run_kernel<Algebra>([&] {
            for (std::size_t id = 1; id < gates_.size(); ++id) {
                control.throw_if_stopped();
                const Gate& ahead = gates_[std::min(id + lookahead, gates_.size() - 1)];
                prefetch(&values[std::min(ahead.first, root)]);
                prefetch(&values[ahead.second]);
                const auto [first, second, vertex] = gates_[id];
                values[id] = vertex == product_mark ? algebra.product(values[first], values[second])
                             : vertex == no_vertex  ? algebra.sum(values[first], values[second])
                             : first == nothing
                                 ? algebra.with(vertex, values[second])
                                 : detail::choose(algebra, vertex, values[first], values[second]);
            }
        });
        return values;
    }

    /// The set that one choice at each gate gives: takes_second(id) makes it, where there is one.
    template <class Choose>
    void descend(Vertices& set, Choose takes_second) const {
        set.clear();
        for (std::vector<Id> pending{root}; !pending.empty();) {
            Id id = pending.back();
            pending.pop_back();
            while (id != empty_set) {
                const Gate& gate = gates_[id];
                if (gate.is_product()) pending.push_back(gate.second);
                const bool second =
                    !gate.is_product() && (gate.first == nothing || takes_second(id));
                if (second && gate.has_vertex()) set.push_back(gate.vertex);
                id = second ? gate.second : gate.first;
            }
        }
    }

  private:
    static constexpr Vertex product_mark = no_vertex - 1;
    static constexpr Gate blank{0, 0, product_mark};
    static constexpr std::size_t most_recent = 1 << 13;

    /// Equal gates are often made close together, and merging them merges more above them.
    Id add(Gate gate) {
        if (recent_.size() < std::min(2 * gates_.size(), most_recent))
            recent_.assign(std::min(8 * recent_.size(), most_recent), {blank, empty_set});
        const std::uint64_t hash =
            (std::uint64_t{gate.first} << 32 | gate.second) * 0x9e3779b97f4a7c15;
        auto& [known, id] = recent_[hash >> std::countl_zero(recent_.size() - 1)];
        if (known == gate) return id;
        if (room() < 1) refuse("more than", max_gates_);
        known = gate;
        id = static_cast<Id>(gates_.size());
        gates_.push_back(gate);
        return id;
    }

    std::vector<std::pair<Gate, Id>> recent_{128, {blank, empty_set}};
    double max_gates_;
    Buffer<Gate> gates_;
};

}  // namespace pyrandis
