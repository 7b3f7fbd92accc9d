#include "many.hpp"
#include "pyrandis/gibbs/count.hpp"
#include "pyrandis/gibbs/count/cliques.hpp"
#include "pyrandis/gibbs/list/ranking.hpp"
#include "pyrandis/gibbs/marginals.hpp"
#include "pyrandis/gibbs/sample.hpp"
#include "weights.hpp"

namespace pyrandis::bindings {
namespace {

using Reporter = const py::object&;

/// The size of the job of counting a graph, where that is known to be small.
double counting_size(const Graph& graph) {
    constexpr Vertex always_brief = 32;
    return graph.n() <= always_brief ? graph.n() : Budget::unlimited;
}

/// For lines of graph6: the columns n and m, and each count that is quick to give, or else None.
py::tuple count_each(const std::vector<std::string_view>& lines, bool clique,
                     std::optional<std::uint64_t> k, double memory_limit, unsigned threads) {
    constexpr std::uint32_t prime = 0x7fffffff;
    constexpr Vertex below_prime = 33;  // So many vertices have fewer subsets of any one size.
    constexpr Vertex below_wide = 126;
    std::vector<std::optional<Wide>> counts(lines.size());
    const auto job = [&](std::size_t i, const Graph& graph, const Vertices&, Control& control) {
        if (graph.n() > (k ? below_prime : below_wide)) return;
        Budget budget = Budget::until_stopped(control);
        const Graph gaps = clique ? complement(graph, budget) : Graph{};
        try {
            const Tables tables(clique ? gaps : graph, Use::numbers, {memory_limit / threads},
                                control);
            if (k) {
                const Residues sizes = tables.fold(TruncatedArithmetic{prime, *k}, control);
                counts[i] = *k < sizes.size() ? sizes[*k] : 0;
            } else {
                Integers integers(1, 0);
                counts[i] = tables.fold(integers, control);
            }
        } catch (const OutOfReach&) {
            return;  // It may yet fit all the memory.
        }
    };
    const Sizes sizes = for_each_graph(lines, threads, job);
    py::list column;
    for (const auto& count : counts) column.append(count ? py::object(to_int(*count)) : py::none());
    return py::make_tuple(sizes.n, sizes.m, column);
}

/// A row for each line: the operation and its two operands.
py::array_t<std::uint64_t> to_rows(const std::vector<Integers::Line>& program) {
    py::array_t<std::uint64_t> rows({std::ssize(program), py::ssize_t{3}});
    std::uint64_t* next = rows.mutable_data();
    for (const auto& [operation, first, second] : program)
        next = std::ranges::copy(std::array{static_cast<std::uint64_t>(operation), first, second},
                                 next)
                   .out;
    return rows;
}

/// Z if it fits, or else a program and the line that gives it, or None if that would be too long.
py::object integer(const Tables& tables, std::uint64_t fugacity, Reporter progress) try {
    Integers integers(fugacity, most_lines(tables));
    const auto total = run_sized(tables.work(), progress,
                                 [&](Control& control) { return tables.fold(integers, control); });
    if (integers.program().empty()) return to_int(total);
    const std::uint64_t line = integers.line_of(total);
    return py::make_tuple(to_rows(integers.program()), line);
} catch (const Integers::TooLong&) {
    return py::none();
}

py::tuple levels(const Tables& tables, const WeightArray& words, std::size_t count,
                 Reporter progress) {
    const Degeneracies found = with_weights(tables.n(), words, [&](auto weights) {
        return run_sized(
            tables.work() * static_cast<double>(count), progress,
            [&](Control& control) { return degeneracies(tables, weights, count, control); });
    });
    py::list values;
    py::list lines;
    for (const auto& [value, line] : found.levels) {
        values.append(to_int(value));
        lines.append(line);
    }
    return py::make_tuple(values, to_rows(found.program), lines);
}

/// Z as a mantissa and an exponent, and the mean size. The fugacities are given likewise.
py::tuple real(const Tables& tables, const std::vector<double>& mantissas,
               const std::vector<std::int64_t>& exponents) {
    RealArithmetic arithmetic;
    for (std::size_t i = 0; i < mantissas.size(); ++i)
        arithmetic.fugacities.values.push_back(Scaled::of(mantissas[i]) *
                                               Scaled{1, exponents.at(i)});
    const auto value = run_sized(tables.work(), py::none(), [&](Control& control) {
        return tables.fold(std::as_const(arithmetic), control);
    });
    return py::make_tuple(value.weight.mantissa, value.weight.exponent, value.mean_size);
}

void bind_tables(py::module_& module) {
    py::class_<Tables>(module, "Tables")
        .def(py::init([](const Graph& graph, bool integers, double memory_limit, unsigned threads) {
            return run_sized(counting_size(graph), py::none(), [&](Control& control) {
                return std::make_unique<Tables>(graph, integers ? Use::integers : Use::numbers,
                                                CountOptions{memory_limit, threads}, control);
            });
        }))
        .def("work", &Tables::work)
        .def("alpha",
             [](const Tables& tables) {
                 return run_sized(tables.work(), py::none(), [&](Control& control) {
                     return tables.fold(BestArithmetic<>{}, control);
                 });
             })
        .def("integer", &integer)
        .def("levels", &levels)
        .def("real", &real)
        .def("residues",
             [](Tables& tables, bool moment, Residues primes, Residues residues, Vertices kinds,
                Reporter progress) {
                 const ModularFugacities fugacities{
                     std::move(primes), std::move(residues), {std::move(kinds)}};
                 return run_sized(tables.work() * static_cast<double>(fugacities.primes.size()),
                                  progress, [&](Control& control) {
                                      return (moment ? moment_residues : partition_residues)(
                                          tables, fugacities, control);
                                  });
             })
        .def("polynomial_residues",
             [](Tables& tables, const Residues& primes, std::size_t alpha, Reporter progress) {
                 return run_sized(tables.work() * static_cast<double>(primes.size() * alpha),
                                  progress, [&](Control& control) {
                                      return polynomial_residues(tables, primes, alpha, control);
                                  });
             })
        .def("coefficient_residues", [](Tables& tables, const Residues& primes, std::size_t k) {
            return run_sized(
                tables.work() * static_cast<double>(primes.size() * k), py::none(),
                [&](Control& control) { return coefficient_residues(tables, primes, k, control); });
        });
    module.def("primes_for", [](double bits) {
        return run_sized(bits, py::none(),
                         [&](Control& control) { return primes_for(bits, control); });
    });
}

/// Of the law at the fugacities if there are any, or else on the k-sets, or else on the best sets.
py::tuple sample(const Graph& graph, const std::vector<double>& fugacities,
                 std::optional<std::uint64_t> k, const WeightArray& words, std::uint64_t num,
                 double memory_limit, unsigned threads, std::uint64_t seed, Reporter progress) {
    const double size = counting_size(graph) * static_cast<double>(num + 1);
    const SampleOptions options{num, memory_limit, size > brief_job ? threads : 1, seed};
    return to_ragged(with_weights(graph.n(), words, [&](auto weights) {
        return run_sized(size, progress, [&](Control& control) {
            if (!fugacities.empty()) return sample_hard_core(graph, {fugacities}, options, control);
            return k ? sample_uniform(graph, *k, options, control)
                     : sample_optimal(graph, weights, options, control);
        });
    }));
}

/// Likewise.
py::array_t<double> marginals(const Graph& graph, const std::vector<double>& fugacities,
                              std::optional<std::uint64_t> k, const WeightArray& words,
                              double memory_limit, unsigned threads, Reporter progress) {
    const CountOptions options{memory_limit, threads};
    return to_array<double>(with_weights(graph.n(), words, [&](auto weights) {
        return run_sized(counting_size(graph), progress, [&](Control& control) {
            if (!fugacities.empty())
                return hard_core_marginals(graph, {fugacities}, options, control);
            return k ? uniform_marginals(graph, *k, options, control)
                     : optimal_marginals(graph, weights, options, control);
        });
    }));
}

std::unique_ptr<SetStream> ranked_sets(const Graph& graph, const WeightArray& words,
                                       double memory_limit) {
    return with_weights(graph.n(), words, [&](auto weights) {
        return run_sized(counting_size(graph), py::none(),
                         [&](Control& control) -> std::unique_ptr<SetStream> {
                             return std::make_unique<RankedSets>(
                                 all_sets(graph, {memory_limit}, control),
                                 std::vector<Wide>(weights.begin(), weights.end()), control);
                         });
    });
}

}  // namespace

void bind_counting(py::module_& module) {
    bind_tables(module);
    module.def("count_each", &count_each);
    module.def("clique_leaves", [](const Graph& graph, std::uint64_t most_size, unsigned threads,
                                   Reporter progress) {
        const double size = counting_size(graph);
        return run_sized(size, progress, [&](Control& control) {
            return clique_leaves(graph, most_size, size > brief_job ? threads : 1, control);
        });
    });
    module.def("sample", &sample);
    module.def("marginals", &marginals);
    module.def("ranked_sets", &ranked_sets);
}

}  // namespace pyrandis::bindings
