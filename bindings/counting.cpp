#include <variant>

#include "common.hpp"
#include "pyrandis/gibbs/enumerate.hpp"
#include "pyrandis/gibbs/estimate.hpp"
#include "pyrandis/gibbs/sample.hpp"

namespace pyrandis::bindings {
namespace {

/// A chain with the narrowest counters that the degrees allow. Python keeps its graph alive.
struct Chain {
    std::variant<Metropolis<std::uint8_t>, Metropolis<std::uint32_t>> state;
    std::vector<std::int64_t> records{};  ///< The time, size and overlap at each time asked for.
};

std::vector<Chain> start_chains(const Graph& graph, double fugacity, const VertexArray& start,
                                const std::optional<VertexArray>& reference, std::size_t count,
                                std::uint64_t seed, Simulation simulation) {
    const Vertices first = to_vertices(start);
    const auto shared =
        reference
            ? std::make_shared<const Membership>(membership(graph.n(), to_vertices(*reference)))
            : nullptr;
    return run([&](Control& control) {
        bool narrow = true;
        for (Vertex v = 0; v < graph.n(); ++v) narrow = narrow && graph.degree(v) < 255;
        std::vector<Chain> chains;
        while (chains.size() < count) {
            control.throw_if_stopped();
            const Random random(seed, Purpose::metropolis, chains.size());
            chains.push_back(narrow ? Chain{Metropolis<std::uint8_t>(graph, fugacity, first, shared,
                                                                     random, simulation)}
                                    : Chain{Metropolis<std::uint32_t>(graph, fugacity, first,
                                                                      shared, random, simulation)});
        }
        return chains;
    });
}

/// Returns the chains, which are copies, `steps` later. The times count from now.
std::vector<Chain> advance_chains(std::vector<Chain> chains, std::uint64_t steps,
                                  const std::vector<std::uint64_t>& times, std::int64_t until_size,
                                  std::int64_t until_overlap, unsigned threads,
                                  const py::object& progress) {
    const Targets targets{until_size, until_overlap};
    run(progress, [&](Control& control) {
        parallel_for(chains.size(), threads, [&](std::size_t index) {
            auto& records = chains[index].records;
            records.clear();
            std::visit(
                [&](auto& chain) {
                    const std::uint64_t now = chain.time();
                    for (const std::uint64_t time : times) {
                        chain.advance(now + time, targets, control);
                        if (chain.time() < now + time) break;
                        records.insert(records.end(), {static_cast<std::int64_t>(chain.time()),
                                                       chain.size(), chain.overlap()});
                        const double part =
                            static_cast<double>(time) / static_cast<double>(steps + 1);
                        control.progress = (static_cast<double>(index) + part) /
                                           static_cast<double>(chains.size());
                    }
                    chain.advance(now + steps, targets, control);
                },
                chains[index].state);
        });
    });
    return chains;
}

py::tuple describe_chain(const Chain& chain) {
    return std::visit(
        [&](const auto& state) {
            return py::make_tuple(state.time(), state.overlap(), to_array(state.vertices()),
                                  to_array(state.best()), to_array(chain.records));
        },
        chain.state);
}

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
}

}  // namespace

void bind_gibbs(py::module_& module) {
    py::enum_<Simulation>(module, "Simulation")
        .value("automatic", Simulation::automatic)
        .value("counters", Simulation::counters)
        .value("rejection_free", Simulation::rejection_free);
    py::class_<Chain>(module, "Chain").def("describe", &describe_chain);
    module.def("start_chains", &start_chains);
    module.def("advance_chains", &advance_chains);

    bind_counting(module);

    module.def("sample", [](const Graph& graph, std::uint64_t num, std::optional<std::uint64_t> k,
                            double fugacity, double memory_limit, unsigned threads,
                            std::uint64_t seed, const py::object& progress) {
        const SampleOptions options{num, memory_limit, threads, seed};
        return to_ragged(run(progress, [&](Control& control) {
            return k ? sample_uniform(graph, *k, options, control)
                     : sample_hard_core(graph, fugacity, options, control);
        }));
    });

    module.def("integrate", [](const Graph& graph, std::optional<double> given, std::uint64_t k,
                               const VertexArray& start, std::uint64_t sweeps, unsigned threads,
                               std::uint64_t seed, const py::object& progress) {
        const EstimateOptions options{.sweeps = sweeps, .threads = threads, .seed = seed};
        const Vertices dense = to_vertices(start);
        return run(progress, [&](Control& control) {
            const double fugacity = given ? *given : fugacity_for_size(graph, k, options, control);
            std::vector<std::array<double, 4>> rows;
            for (const auto& [up, down] : integrate(graph, fugacity, k, dense, options, control))
                rows.push_back({up.integral, down.integral, up.frequency, down.frequency});
            return std::pair(fugacity, rows);
        });
    });
}

}  // namespace pyrandis::bindings
