#include "weights.hpp"

#include <cmath>
#include <numeric>

namespace pyrandis::bindings {
namespace {

/// A number as digits * 2^exponent.
struct Binary {
    std::int64_t digits;
    int exponent;

    static Binary of(std::int64_t value) { return {value, 0}; }

    static Binary of(double value) {
        constexpr int precision = std::numeric_limits<double>::digits;
        int exponent = 0;
        const auto digits = static_cast<std::int64_t>(std::frexp(value, &exponent) * 0x1p53);
        const int zeros = digits == 0 ? 0 : std::countr_zero(static_cast<std::uint64_t>(digits));
        return {digits >> zeros, exponent - precision + zeros};
    }

    [[nodiscard]] std::uint64_t magnitude() const {
        return digits < 0 ? 0 - static_cast<std::uint64_t>(digits) : digits;
    }
};

/// In as few words as the absolute values need.
WeightArray narrowest(const std::vector<Wide>& weights, Wide absolute) {
    if (absolute >= Wide{std::int64_t{1} << weight_bits<std::int64_t>}) return to_words(weights);
    WeightArray words(std::ssize(weights));
    std::ranges::transform(weights, words.mutable_data(), &Wide::low);
    return words;
}

/// Finite numbers as whole multiples of divisor * 2^exponent, their greatest common divisor.
/// Returns the multiples, the same with 0 for the negative ones, the divisor, the exponent and the
/// absolute sum; or None if that sum needs too many bits.
template <class Number>
py::object as_multiples(const Array<Number>& values) {
    constexpr int most_bits = weight_bits<Wide> - 1;
    std::uint64_t divisor = 0;
    int least = std::numeric_limits<int>::max();
    for (const Number value : to_span(values)) {
        if (!std::isfinite(value)) return py::none();
        if (value == 0) continue;
        const Binary binary = Binary::of(value);
        if (divisor != 1) divisor = std::gcd(divisor, binary.magnitude());
        least = std::min(least, binary.exponent);
    }
    if (divisor == 0) {
        divisor = 1;
        least = 0;
    }
    std::vector<Wide> multiples;
    multiples.reserve(values.size());
    Wide absolute = 0;
    Wide positive = 0;
    for (const Number value : to_span(values)) {
        const Binary binary = Binary::of(value);
        const std::uint64_t digits = binary.magnitude() / divisor;
        const int shift = value == 0 ? 0 : binary.exponent - least;
        if (static_cast<int>(std::bit_width(digits)) + shift > most_bits) return py::none();
        const Wide size = Wide(0, digits) << shift;
        absolute += size;
        if (absolute >= Wide{1} << most_bits) return py::none();
        if (value > 0) positive += size;
        multiples.push_back(value < 0 ? Wide{} - size : size);
    }
    const WeightArray all = narrowest(multiples, absolute);
    for (Wide& multiple : multiples) multiple = std::max<Wide>(multiple, 0);
    return py::make_tuple(all, positive == absolute ? all : narrowest(multiples, positive), divisor,
                          least, to_int(absolute));
}

}  // namespace

void bind_weights(py::module_& module) {
    module.attr("weight_bits") = py::make_tuple(weight_bits<std::int64_t>, weight_bits<Wide>);
    module.def("as_multiples", &as_multiples<double>, py::arg().noconvert());
    module.def("as_multiples", &as_multiples<std::int64_t>, py::arg().noconvert());
    module.def("total", [](const WeightArray& words) {
        return with_weights(words.shape(0), words, [](auto weights) {
            return to_int(std::accumulate(weights.begin(), weights.end(), Wide{}));
        });
    });
}

}  // namespace pyrandis::bindings
