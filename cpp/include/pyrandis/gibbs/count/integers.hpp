// The algebra of exact integers of any size, with no arithmetic of its own beyond 127 bits.
#pragma once

#include <mutex>

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// An operation whose result would not fit is written into a program instead, for a library of
/// large integers to run. Threads may share it.
class Integers {
  public:
    /// If it is negative, `low` is the line of the program that gives the number.
    using Value = Wide;

    enum class Operation : std::uint8_t { constant, sum, product };

    /// Its operands are two earlier lines, or the two words of a constant.
    struct Line {
        Operation operation;
        std::uint64_t first;
        std::uint64_t second;
    };

    /// Thrown when the program would exceed its lines.
    struct TooLong : std::exception {};

    Integers(std::uint64_t fugacity, std::size_t most_lines)
        : fugacity_(fugacity), most_lines_(most_lines) {}

    [[nodiscard]] const std::vector<Line>& program() const { return program_; }

    static Value one() { return 1; }

    Value sum(Value a, Value b) {
        const Value result = a + b;
        return (a.high | b.high | result.high) >= 0 ? result : defer(Operation::sum, a, b);
    }

    Value product(Value a, Value b) {
        if (a.high > b.high) std::swap(a, b);
        const Value lower = Wide::product(a.low, b.low);
        if ((a.high | b.high) == 0 && lower.high >= 0) return lower;
        const Value upper = Wide::product(a.low, static_cast<std::uint64_t>(b.high));
        const auto carried = static_cast<std::int64_t>(upper.low);
        const Value result = lower + Wide(carried, 0);
        const bool fits = (a.high | upper.high) == 0 && (lower.high | carried | result.high) >= 0;
        return fits ? result : defer(Operation::product, a, b);
    }

    Value with(Vertex /*v*/, Value a) { return fugacity_ == 1 ? a : product({0, fugacity_}, a); }

    /// The line that gives a value. Not while threads are at work.
    std::uint64_t line_of(Value a) {
        if (a.high == deferred) return a.low;
        program_.push_back({Operation::constant, static_cast<std::uint64_t>(a.high), a.low});
        return program_.size() - 1;
    }

  private:
    static constexpr std::int64_t deferred = -1;

    [[gnu::noinline]] Value defer(Operation operation, Value a, Value b) {
        const std::scoped_lock lock(mutex_);
        if (program_.size() > most_lines_) throw TooLong();
        const Line line{operation, line_of(a), line_of(b)};
        program_.push_back(line);
        return {deferred, program_.size() - 1};
    }

    std::uint64_t fugacity_;
    std::size_t most_lines_;
    std::mutex mutex_;
    std::vector<Line> program_;
};

}  // namespace pyrandis
