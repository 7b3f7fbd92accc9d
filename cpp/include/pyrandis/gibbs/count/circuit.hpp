// The counting tables: all independent sets of a graph, as a circuit of choices and products.
// Evaluating it in different arithmetics gives the counts, the partition function and samples.
#pragma once

#include <iomanip>

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// Each gate stands for a family of sets, and refers only to earlier gates.
class Circuit {
  public:
    using Id = std::uint32_t;

    /// A choice is the sets of `first`, and those of `second` with `vertex` added. A product, whose
    /// vertex is no_vertex, is the unions of a set of `first` and one of `second`.
    struct Gate {
        Id first;
        Id second;
        Vertex vertex;

        bool operator==(const Gate&) const = default;
    };

    static constexpr Id empty_set = 0;

    /// A gate, its value in the widest arithmetic, and its share of the tables that make it.
    static constexpr double bytes_per_gate = 80;

    Id root = empty_set;

    explicit Circuit(double memory_limit)
        : max_gates_(std::min(memory_limit / bytes_per_gate, 4e9)),
          gates_(1, Gate{0, 0, no_vertex}) {}

    [[nodiscard]] const Buffer<Gate>& gates() const { return gates_; }
    [[nodiscard]] double capacity() const { return max_gates_; }
    [[nodiscard]] double room() const { return max_gates_ - static_cast<double>(gates_.size()); }

    /// Pages that are reserved but never written cost nothing, and growing by doubling does.
    void expect(double gates) {
        if (gates > 1e5)
            gates_.reserve(gates_.size() + static_cast<std::size_t>(std::min(4 * gates, room())));
    }

    Id choice(Vertex v, Id without, Id with) { return add({without, with, v}); }

    Id product(Id first, Id second) {
        if (first == empty_set || second == empty_set) return first + second;
        return add({first, second, no_vertex});
    }

    /// `amount` says how the number of gates relates to the need: "about" or "more than".
    [[noreturn]] void refuse(const char* amount, double gates) const {
        throw OutOfReach(text(std::setprecision(2), "the counting tables would take ", amount, " ",
                              gates * bytes_per_gate / 1e9, " GB, and memory_limit is ",
                              max_gates_ * bytes_per_gate / 1e9, " GB"));
    }

    /// The value of every gate. An arithmetic has a type Value, and one(), choice(a, b) and
    /// product(a, b).
    template <class Arithmetic>
    void evaluate(const Arithmetic& arithmetic, Buffer<typename Arithmetic::Value>& values,
                  const Control& control) const {
        constexpr std::size_t lookahead = 16;
        values.resize(gates_.size());
        values[empty_set] = arithmetic.one();
        for (std::size_t id = 1; id < gates_.size(); ++id) {
            control.throw_if_stopped();
            if (id + lookahead < gates_.size()) {
                prefetch(&values[gates_[id + lookahead].first]);
                prefetch(&values[gates_[id + lookahead].second]);
            }
            const auto [first, second, vertex] = gates_[id];
            values[id] = vertex == no_vertex ? arithmetic.product(values[first], values[second])
                                             : arithmetic.choice(values[first], values[second]);
        }
    }

    template <class Arithmetic>
    auto evaluate(const Arithmetic& arithmetic, const Control& control) const {
        Buffer<typename Arithmetic::Value> values;
        evaluate(arithmetic, values, control);
        return values[root];
    }

  private:
    /// Equal gates are often made close together, and merging them merges more above them.
    Id add(Gate gate) {
        const std::uint64_t hash =
            (std::uint64_t{gate.first} << 32 | gate.second) * 0x9e3779b97f4a7c15;
        auto& [known, id] = recent_[hash >> (64 - recent_bits)];
        if (known == gate) return id;
        if (room() < 1) refuse("more than", max_gates_);
        known = gate;
        id = static_cast<Id>(gates_.size());
        gates_.push_back(gate);
        return id;
    }

    static constexpr int recent_bits = 13;

    std::vector<std::pair<Gate, Id>> recent_{1 << recent_bits, {{0, 0, no_vertex}, empty_set}};
    double max_gates_;
    Buffer<Gate> gates_;
};

}  // namespace pyrandis
