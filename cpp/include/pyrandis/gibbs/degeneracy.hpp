// The sets of the few best values: how many there are, and which.
#pragma once

#include "pyrandis/gibbs/count/arithmetic.hpp"
#include "pyrandis/gibbs/count/integers.hpp"
#include "pyrandis/gibbs/count/levels.hpp"
#include "pyrandis/gibbs/count/tables.hpp"

namespace pyrandis {
namespace detail {

/// The best levels, by the quickest algebra that holds them. Each one compiled costs build time,
/// so 64-bit weights have one only for two levels, and only counts have one for four.
template <class Sets, class Weight>
std::vector<std::pair<Wide, typename Sets::Value>> best_levels(const Tables& tables, Sets& sets,
                                                               std::span<const Weight> weights,
                                                               std::size_t count,
                                                               Control& control) {
    constexpr bool counts = std::is_same_v<Sets, Integers>;
    std::vector<std::pair<Wide, typename Sets::Value>> result;
    const auto fold = [&](auto levels) {
        for (const auto& level : tables.fold(levels, control, counts))
            result.emplace_back(level.value, level.sets);
        return result;
    };
    if constexpr (std::is_integral_v<Weight>) {
        if (count <= 2) return fold(Levels<Weight, Sets, 2>(sets, weights, count));
    }
    const std::vector<Wide> wide(weights.begin(), weights.end());
    if constexpr (counts) {
        if (count <= 4) return fold(Levels<Wide, Sets, 4>(sets, wide, count));
    }
    return fold(Levels<Wide, Sets, 0>(sets, wide, count));
}

}  // namespace detail

/// A graph of n vertices whose numbers need more lines than this is counted sooner in another way.
inline std::size_t most_lines(const Tables& tables) {
    constexpr double bytes_per_line = 200;
    return static_cast<std::size_t>(
        std::min(5e5 + 30.0 * tables.n(), tables.options().memory_limit / bytes_per_line));
}

struct Degeneracies {
    std::vector<std::pair<Wide, std::uint64_t>> levels;  ///< Each value, and the line of its count.
    std::vector<Integers::Line> program;
};

/// Weights may have any sign, and with none each vertex weighs 1.
template <class Weight>
Degeneracies degeneracies(const Tables& tables, std::span<const Weight> weights, std::size_t count,
                          Control& control) {
    Degeneracies result;
    try {
        Integers integers(1, most_lines(tables));
        for (const auto& [value, sets] :
             detail::best_levels(tables, integers, weights, count, control))
            result.levels.emplace_back(value, integers.line_of(sets));
        result.program = integers.program();
    } catch (const Integers::TooLong&) {
        // Few of the numbers matter in the end, and a circuit shows which.
        Circuit circuit(tables.options().memory_limit);
        auto levels = detail::best_levels(tables, circuit, weights, count, control);
        circuit.keep(1, [&](auto visit) {
            for (auto& level : levels) visit(level.second);
        });
        Integers integers(1, 3 * circuit.gates().size());
        const auto counts = circuit.values(integers, control);
        for (const auto& [value, gate] : levels)
            result.levels.emplace_back(value, integers.line_of(counts[gate]));
        result.program = integers.program();
    }
    return result;
}

/// The sets of one value, which has `level` better ones above it and must exist.
template <class Weight>
Circuit sets_of_level(const Tables& tables, std::span<const Weight> weights, std::size_t level,
                      Control& control) {
    Circuit circuit(tables.options().memory_limit);
    circuit.root =
        detail::best_levels(tables, circuit, weights, level + 1, control).at(level).second;
    circuit.keep(1, [&](auto visit) { visit(circuit.root); });
    return circuit;
}

inline Circuit all_sets(const Graph& graph, const CountOptions& options, Control& control) {
    return std::move(Tables(graph, Use::circuit, options, control).compile(control));
}

struct SetsOfSize {
    Circuit circuit;
    bool has_others;  ///< Whether the circuit also has the sets of all other sizes.
};

inline SetsOfSize sets_of_size(const Graph& graph, std::uint64_t k, const CountOptions& options,
                               Control& control) {
    constexpr std::uint64_t few = 4;  // Further below the best size, the levels outgrow the whole.
    constexpr double small_circuit = 1e6;
    Tables tables(graph, Use::numbers, options, control);
    const std::uint64_t alpha = tables.fold(BestArithmetic<>{}, control);
    require(k <= alpha, "k must be at most the independence number, ", alpha, ", not ", k);
    if (alpha - k < few)
        return {sets_of_level<std::int64_t>(tables, {}, alpha - k, control), false};
    return {tables.work() < small_circuit ? std::move(tables.compile(control))
                                          : all_sets(graph, options, control),
            true};
}

}  // namespace pyrandis
