#include "common.hpp"
#include "pyrandis/gibbs/enumerate.hpp"
#include "pyrandis/gibbs/sample.hpp"

namespace pyrandis::bindings {
namespace {

/// Up to `count` more sets, or fewer if they are large.
py::tuple next_sets(SetStream& stream, std::size_t count) {
    return to_ragged(run([&](Control& control) {
        std::vector<Vertices> sets;
        for (std::size_t entries = 0; sets.size() < count && entries < 1 << 20;
             entries += sets.back().size()) {
            const Vertices* const set = stream.next(control);
            if (set == nullptr) break;
            std::ranges::sort(sets.emplace_back(*set));
        }
        return sets;
    }));
}

}  // namespace

void bind_counting(py::module_& module) {
    using Reporter = const py::object&;
    py::class_<Circuit>(module, "Circuit")
        .def(py::init([](const Graph& graph, double memory_limit) {
            return run([&](Control& control) { return compile(graph, memory_limit, control); });
        }))
        .def("__len__", [](const Circuit& circuit) { return circuit.gates().size(); })
        .def("alpha",
             [](const Circuit& circuit) {
                 return run(
                     [&](Control& control) { return circuit.evaluate(SizeArithmetic{}, control); });
             })
        .def("real",
             [](const Circuit& circuit, double mantissa, std::int64_t exponent) {
                 const RealArithmetic arithmetic{Scaled::of(mantissa) * Scaled{1, exponent}};
                 const auto value =
                     run([&](Control& control) { return circuit.evaluate(arithmetic, control); });
                 return py::make_tuple(value.weight.mantissa, value.weight.exponent,
                                       value.mean_size);
             })
        .def("residues",
             [](const Circuit& circuit, bool moment, const Residues& primes,
                const Residues& fugacities, Reporter progress) {
                 const auto evaluate = moment ? moment_residues : partition_residues;
                 return run(progress, [&](Control& control) {
                     return evaluate(circuit, primes, fugacities, control);
                 });
             })
        .def("polynomial_residues",
             [](const Circuit& circuit, const Residues& primes, Reporter progress) {
                 return run(progress, [&](Control& control) {
                     return polynomial_residues(circuit, primes, control);
                 });
             })
        .def("coefficient_residues",
             [](const Circuit& circuit, const Residues& primes, std::size_t k) {
                 return run([&](Control& control) {
                     return coefficient_residues(circuit, primes, k, control);
                 });
             });
    module.def("primes_for", [](double bits) {
        return run([&](Control& control) { return primes_for(bits, control); });
    });

    py::class_<SetStream>(module, "SetStream")
        .def(py::init(&independent_sets), py::keep_alive<1, 2>())
        .def("take", &next_sets)
        .def("count", [](SetStream& stream) {
            return run([&](Control& control) {
                std::uint64_t count = 0;
                while (stream.next(control) != nullptr) ++count;
                return count;
            });
        });

    module.def("sample", [](const Graph& graph, std::uint64_t num, std::optional<std::uint64_t> k,
                            double fugacity, double memory_limit, unsigned threads,
                            std::uint64_t seed, const py::object& progress) {
        const SampleOptions options{num, memory_limit, threads, seed};
        return to_ragged(run(progress, [&](Control& control) {
            return k ? sample_uniform(graph, *k, options, control)
                     : sample_hard_core(graph, fugacity, options, control);
        }));
    });
}

}  // namespace pyrandis::bindings
