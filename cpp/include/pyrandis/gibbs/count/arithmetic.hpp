// The algebras of numbers of a fixed size.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "pyrandis/core/elementary.hpp"
#include "pyrandis/core/graph.hpp"

namespace pyrandis {

/// mantissa * 2^exponent with a mantissa in [1, 2), for positive numbers beyond the range of a
/// double.
struct Scaled {
    double mantissa;
    std::int64_t exponent;

    static Scaled of(double x) {
        int exponent = 0;
        const double fraction = std::frexp(x, &exponent);
        return {2 * fraction, exponent - 1};
    }

    [[nodiscard]] double log2() const {
        return static_cast<double>(exponent) + portable::log(mantissa) / std::numbers::ln2;
    }

    friend Scaled operator*(Scaled a, Scaled b) {
        return normal(a.mantissa * b.mantissa, a.exponent + b.exponent);
    }

    friend Scaled operator+(Scaled a, Scaled b) {
        if (a.exponent < b.exponent) std::swap(a, b);
        return normal(a.mantissa + b.mantissa * power_of_two(b.exponent - a.exponent), a.exponent);
    }

    friend double operator/(Scaled a, Scaled b) {
        return a.mantissa / b.mantissa * power_of_two(a.exponent - b.exponent);
    }

  private:
    static double power_of_two(std::int64_t exponent) {
        return std::bit_cast<double>(std::clamp<std::int64_t>(exponent + 1023, 0, 2047) << 52);
    }

    static Scaled normal(double mantissa, std::int64_t exponent) {
        return mantissa < 2 ? Scaled{mantissa, exponent} : Scaled{mantissa / 2, exponent + 1};
    }
};

/// One value for all vertices, or one for each.
template <class T>
struct PerVertex {
    std::vector<T> values;

    const T& operator[](Vertex v) const { return values[values.size() == 1 ? 0 : v]; }
};

inline PerVertex<Scaled> scaled(const PerVertex<double>& numbers) {
    PerVertex<Scaled> result;
    for (const double number : numbers.values) result.values.push_back(Scaled::of(number));
    return result;
}

/// The partition function and the mean size. Nothing is subtracted, so each gate adds at most a
/// few units in the last place to the relative error.
struct RealArithmetic {
    struct Value {
        Scaled weight;
        double mean_size;
    };

    PerVertex<Scaled> fugacities;

    static Value one() { return {{1, 0}, 0}; }
    static Value product(const Value& a, const Value& b) {
        return {a.weight * b.weight, a.mean_size + b.mean_size};
    }

    static Value sum(const Value& a, const Value& b) {
        const Scaled total = a.weight + b.weight;
        return {total, a.weight / total * a.mean_size + b.weight / total * b.mean_size};
    }

    [[nodiscard]] Value with(Vertex v, const Value& a) const {
        return {fugacities[v] * a.weight, 1 + a.mean_size};
    }
};

/// The weight of a heaviest set, or with no weights its size.
template <class Weight = std::int64_t>
struct BestArithmetic {
    using Value = Weight;

    std::span<const Weight> weights{};

    static Value one() { return 0; }
    static Value product(Value a, Value b) { return a + b; }
    static Value sum(Value a, Value b) { return std::max(a, b); }
    [[nodiscard]] Value with(Vertex v, Value a) const {
        return a + (weights.empty() ? 1 : weights[v]);
    }
};

/// Several evaluations at once, each modulo its own odd prime below 2^31 and at its own fugacity.
/// Values are held times 2^32, so that a product needs no division (Montgomery, 1985).
template <std::size_t Lanes>
class ModularArithmetic {
  public:
    using Value = std::array<std::uint32_t, Lanes>;

    static constexpr std::size_t lanes = Lanes;

    /// Vertex v has the fugacities of kind kinds[v].
    ModularArithmetic(const Value& primes, std::vector<Value> fugacities,
                      const PerVertex<Vertex>& kinds)
        : primes_(primes), fugacities_(std::move(fugacities)), kinds_(&kinds) {
        for (std::size_t i = 0; i < Lanes; ++i) {
            std::uint32_t inverse = primes[i];  // Each Newton step doubles its correct low bits.
            for (int step = 0; step < 4; ++step) inverse *= 2 - primes[i] * inverse;
            negated_inverses_[i] = 0 - inverse;
            one_[i] = (std::uint64_t{1} << 32) % primes[i];
            for (Value& fugacity : fugacities_)
                fugacity[i] = (std::uint64_t{fugacity[i]} << 32) % primes[i];
        }
    }

    [[nodiscard]] Value one() const { return one_; }
    [[nodiscard]] Value with(Vertex v, const Value& a) const {
        return product(fugacities_[(*kinds_)[v]], a);
    }

    [[nodiscard]] Value sum(Value a, const Value& b) const {
        for (std::size_t i = 0; i < Lanes; ++i)
            a[i] = std::min(a[i] + b[i], a[i] + b[i] - primes_[i]);
        return a;
    }

    [[nodiscard]] Value product(Value a, const Value& b) const {
        for (std::size_t i = 0; i < Lanes; ++i) {
            const std::uint32_t multiple = a[i] * b[i] * negated_inverses_[i];
            const auto reduced = static_cast<std::uint32_t>(
                (std::uint64_t{a[i]} * b[i] + std::uint64_t{multiple} * primes_[i]) >> 32);
            a[i] = std::min(reduced, reduced - primes_[i]);
        }
        return a;
    }

    [[nodiscard]] Value residues(const Value& value) const {
        Value ones{};
        ones.fill(1);
        return product(value, ones);
    }

  private:
    Value primes_;
    Value negated_inverses_{};
    Value one_{};
    std::vector<Value> fugacities_;
    const PerVertex<Vertex>* kinds_;
};

/// The weight of the sets, and the same with each set's weight multiplied by its size.
template <std::size_t Lanes>
struct MomentArithmetic {
    struct Value {
        typename ModularArithmetic<Lanes>::Value weight, moment;
    };

    static constexpr std::size_t lanes = Lanes;

    ModularArithmetic<Lanes> base;

    [[nodiscard]] Value one() const { return {base.one(), {}}; }

    [[nodiscard]] Value product(const Value& a, const Value& b) const {
        return {base.product(a.weight, b.weight),
                base.sum(base.product(a.weight, b.moment), base.product(a.moment, b.weight))};
    }

    [[nodiscard]] Value sum(const Value& a, const Value& b) const {
        return {base.sum(a.weight, b.weight), base.sum(a.moment, b.moment)};
    }

    [[nodiscard]] Value with(Vertex v, const Value& a) const {
        return {base.with(v, a.weight), base.with(v, base.sum(a.weight, a.moment))};
    }
};

/// The counts of the sets of each size up to `most`, modulo a prime.
struct TruncatedArithmetic {
    using Value = std::vector<std::uint32_t>;

    std::uint32_t prime;
    std::size_t most;

    [[nodiscard]] double bytes_per_value() const { return 48 + 4 * static_cast<double>(most); }

    static Value one() { return {1}; }

    [[nodiscard]] Value product(const Value& a, const Value& b) const {
        Value result(std::min(a.size() + b.size() - 1, most + 1));
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t j = 0; j < b.size() && i + j <= most; ++j) {
                result[i + j] = (result[i + j] + std::uint64_t{a[i]} * b[j]) % prime;
            }
        }
        return result;
    }

    [[nodiscard]] Value sum(Value a, const Value& b) const {
        a.resize(std::max(a.size(), b.size()));
        for (std::size_t i = 0; i < b.size(); ++i)
            a[i] = std::min(a[i] + b[i], a[i] + b[i] - prime);
        return a;
    }

    [[nodiscard]] Value with(Vertex /*v*/, const Value& a) const {
        Value result(std::min(a.size(), most) + 1);
        std::copy_n(a.begin(), result.size() - 1, result.begin() + 1);
        return result;
    }
};

}  // namespace pyrandis
