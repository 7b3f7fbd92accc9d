// A priority queue for keys that change far more often than the least is asked for.
#pragma once

#include <bit>

#include "pyrandis/core/graph.hpp"

namespace pyrandis::detail {

/// Finds the least of n keys. Each group of about sqrt(n) has a bound below its keys, so raising a
/// key costs nothing and lowering one costs no branch.
class LeastKey {
  public:
    explicit LeastKey(Vertex n)
        : shift_(std::bit_width(n) / 2),
          bounds_((n >> shift_) + 1, 0),
          keys_(bounds_.size() << shift_, ~std::uint64_t{0}) {}

    std::uint64_t operator[](Vertex v) const { return keys_[v]; }
    void raise(Vertex v, std::uint64_t amount) { keys_[v] += amount; }

    void set(Vertex v, std::uint64_t key) {
        keys_[v] = key;
        bounds_[v >> shift_] = std::min(bounds_[v >> shift_], key);
    }

    Vertex find(std::uint64_t& work) {
        while (true) {
            const std::size_t group = position_of_least(bounds_);
            const std::size_t first = group << shift_;
            const std::size_t v =
                first + position_of_least({&keys_[first], std::size_t{1} << shift_});
            work += bounds_.size() + (1U << shift_);
            if (std::exchange(bounds_[group], keys_[v]) == keys_[v]) return static_cast<Vertex>(v);
        }
    }

  private:
    static std::size_t position_of_least(std::span<const std::uint64_t> keys) {
        std::size_t position = 0;
        std::uint64_t least = keys[0];
        for (std::size_t i = 1; i < keys.size(); ++i) {
            position = keys[i] < least ? i : position;
            least = std::min(least, keys[i]);
        }
        return position;
    }

    unsigned shift_;
    Buffer<std::uint64_t> bounds_;
    Buffer<std::uint64_t> keys_;
};

}  // namespace pyrandis::detail
