// The algebra of the few best values, each with the sets that have it in some other algebra.
#pragma once

#include "pyrandis/decompose/algebra.hpp"

namespace pyrandis {
namespace detail {

/// A list that needs no memory of its own.
template <class T, std::size_t Capacity>
struct ShortList {
    std::array<T, Capacity> items{};
    std::size_t count = 0;

    [[nodiscard]] std::size_t size() const { return count; }
    T* begin() { return items.data(); }
    T* end() { return items.data() + count; }
    T& operator[](std::size_t i) { return items[i]; }
    const T& operator[](std::size_t i) const { return items[i]; }
    void push_back(const T& item) { items[count++] = item; }
};

}  // namespace detail

/// A `Capacity` of 0 allows any number of levels, and is several times slower.
template <class Weight, class Sets, std::size_t Capacity>
class Levels {
  public:
    struct Level {
        Weight value;
        typename Sets::Value sets;
    };
    /// By falling value.
    using Value =
        std::conditional_t<Capacity == 0, std::vector<Level>, detail::ShortList<Level, Capacity>>;

    /// With no weights, each vertex weighs 1.
    Levels(Sets& sets, std::span<const Weight> weights, std::size_t most)
        : sets_(sets), weights_(weights), most_(most) {}

    [[nodiscard]] double bytes_per_value() const {
        return static_cast<double>(sizeof(Value) + (Capacity == 0 ? 2 * most_ * sizeof(Level) : 0));
    }

    [[nodiscard]] Value one() const {
        Value result;
        result.push_back({0, sets_.one()});
        return result;
    }

    Value with(Vertex v, Value levels) {
        const Weight weight = weights_.empty() ? 1 : weights_[v];
        for (Level& level : levels) level = {level.value + weight, sets_.with(v, level.sets)};
        return levels;
    }

    Value sum(const Value& a, const Value& b) {
        Value result;
        for (std::size_t i = 0, j = 0; result.size() < most_ && (i < a.size() || j < b.size());) {
            if (j == b.size() || (i < a.size() && a[i].value > b[j].value)) {
                result.push_back(a[i++]);
            } else if (i == a.size() || b[j].value > a[i].value) {
                result.push_back(b[j++]);
            } else {
                result.push_back({a[i].value, sets_.sum(a[i].sets, b[j].sets)});
                ++i;
                ++j;
            }
        }
        return result;
    }

    /// Level i of one and level j of the other have at least i + j values above theirs.
    Value product(const Value& a, const Value& b) {
        Value result;
        for (std::size_t i = 0; i < a.size(); ++i) {
            Value row;
            for (std::size_t j = 0; j < b.size() && i + j < most_; ++j) {
                const Weight value = a[i].value + b[j].value;
                if (result.size() == most_ && value < result[most_ - 1].value) break;
                row.push_back({value, sets_.product(a[i].sets, b[j].sets)});
            }
            if (row.size() == 0) break;
            result = i == 0 ? std::move(row) : sum(result, row);
        }
        return result;
    }

    /// Most sets fall below the last level in the end, and a circuit then need not keep them.
    std::size_t mark()
        requires requires(Sets sets) { sets.gates(); }
    {
        return sets_.gates().size();
    }

    template <class ForEach>
    void collect(std::size_t mark, ForEach for_each_value) {
        if (sets_.gates().size() < 2 * kept_ + (1 << 20)) return;
        sets_.keep(mark, [&](auto visit) {
            for_each_value([&](Value& levels) {
                for (Level& level : levels) visit(level.sets);
            });
        });
        kept_ = sets_.gates().size();
    }

  private:
    Sets& sets_;
    std::span<const Weight> weights_;
    std::size_t most_;
    std::size_t kept_ = 0;
};

}  // namespace pyrandis
