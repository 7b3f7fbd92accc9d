// Weights from Python.
#pragma once

#include "common.hpp"

namespace pyrandis::bindings {

/// No entries for unit weights, one column for 64 bits, or else a high and a low word.
using WeightArray = Array<std::uint64_t>;

/// Returns body(span of weights).
template <class Body>
auto with_weights(Vertex n, const WeightArray& words, Body body) {
    const std::span<const std::uint64_t> view(words.data(), words.size());
    if (words.ndim() == 1) {
        require(view.empty() || view.size() == n, "there must be a weight for each vertex");
        return body(std::span(reinterpret_cast<const std::int64_t*>(view.data()), view.size()));
    }
    require(view.size() == 2 * std::size_t{n}, "there must be a weight for each vertex");
    std::vector<Wide> weights(n);
    for (Vertex v = 0; v < n; ++v)
        weights[v] = {static_cast<std::int64_t>(view[2 * v]), view[2 * v + 1]};
    return body(std::span<const Wide>(weights));
}

inline WeightArray to_words(const std::vector<std::int64_t>& weights) {
    return WeightArray(std::ssize(weights), reinterpret_cast<const std::uint64_t*>(weights.data()));
}

inline WeightArray to_words(const std::vector<Wide>& weights) {
    WeightArray words({weights.size(), std::size_t{2}});
    for (std::uint64_t* word = words.mutable_data(); const Wide weight : weights) {
        *word++ = static_cast<std::uint64_t>(weight.high);
        *word++ = weight.low;
    }
    return words;
}

}  // namespace pyrandis::bindings
