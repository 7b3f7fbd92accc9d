// The algebra of exact integers of any size, with no arithmetic of its own beyond 127 bits.
#pragma once

#include <mutex>

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// An operation whose result would not fit is written into a program instead, for a library of
/// large integers to run. Threads may share it.
class Integers {
  public:
    /// With the top bit set, `low` is the line of the program that gives the number.
    struct Value {
        std::uint64_t high;
        std::uint64_t low;
    };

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

    static Value one() { return {0, 1}; }

    Value sum(Value a, Value b) {
        const Value result{a.high + b.high + (a.low + b.low < a.low ? 1 : 0), a.low + b.low};
        return ((a.high | b.high | result.high) & deferred) == 0 ? result
                                                                 : defer(Operation::sum, a, b);
    }

    Value product(Value a, Value b) {
        if (a.high > b.high) std::swap(a, b);
        Value result = multiply(a.low, b.low);
        if (b.high == 0 && result.high < deferred) return result;
        const Value carry = multiply(a.low, b.high);
        const std::uint64_t parts = b.high | result.high | carry.low;
        result.high += carry.low;
        const bool fits = (a.high | carry.high) == 0 && (parts | result.high) < deferred;
        return fits ? result : defer(Operation::product, a, b);
    }

    Value with(Vertex /*v*/, Value a) { return fugacity_ == 1 ? a : product({0, fugacity_}, a); }

    /// The line that gives a value. Not while threads are at work.
    std::uint64_t line_of(Value a) {
        if (a.high == deferred) return a.low;
        program_.push_back({Operation::constant, a.high, a.low});
        return program_.size() - 1;
    }

  private:
    static constexpr std::uint64_t deferred = std::uint64_t{1} << 63;

    static Value multiply(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
        __extension__ const auto product = static_cast<unsigned __int128>(a) * b;
        return {static_cast<std::uint64_t>(product >> 64), a * b};
#else
        constexpr std::uint64_t half = 0xffffffff;
        const std::uint64_t middle = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
        const std::uint64_t other = (a & half) * (b >> 32) + (middle & half);
        return {(a >> 32) * (b >> 32) + (middle >> 32) + (other >> 32), a * b};
#endif
    }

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
