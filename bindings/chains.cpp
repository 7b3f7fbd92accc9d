#include <variant>

#include "common.hpp"
#include "pyrandis/gibbs/chains/tempering.hpp"
#include "pyrandis/gibbs/estimate.hpp"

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
        std::vector<Chain> chains;
        with_counter(graph, [&]<class Counter>(Counter) {
            while (chains.size() < count) {
                control.throw_if_stopped();
                const Random random(seed, Purpose::metropolis, chains.size());
                chains.push_back(
                    {Metropolis<Counter>(graph, fugacity, first, shared, random, simulation)});
            }
        });
        return chains;
    });
}

/// Returns the chains, which are copies, `steps` later. The times count from now.
std::vector<Chain> advance_chains(std::vector<Chain> chains, double fugacity, std::uint64_t steps,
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
                    chain.set_fugacity(fugacity);
                    chain.restart_averages();
                    const std::uint64_t now = chain.time();
                    for (const std::uint64_t time : times) {
                        chain.advance(now + time, targets, control);
                        if (chain.time() < now + time) break;
                        records.insert(records.end(), {static_cast<std::int64_t>(chain.time()),
                                                       chain.size(), chain.overlap()});
                        const double fraction =
                            static_cast<double>(time) / static_cast<double>(steps + 1);
                        control.progress = (static_cast<double>(index) + fraction) /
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
                                  to_array(state.best()), to_array(chain.records),
                                  to_array<double>(state.occupancy()));
        },
        chain.state);
}

py::tuple temper(const Graph& graph, const std::vector<double>& fugacities,
                 const VertexArray& start, std::uint64_t steps,
                 const std::vector<std::uint64_t>& times, unsigned threads, std::uint64_t seed,
                 const py::object& progress) {
    const Vertices first = to_vertices(start);
    const Tempered result = run(progress, [&](Control& control) {
        return tempering(graph, fugacities, first, {steps, times, threads, seed}, control);
    });
    py::list states;
    for (const Vertices& state : result.states) states.append(to_array(state));
    return py::make_tuple(states, to_array(result.sizes), to_array(result.best), result.round_trips,
                          to_array<double>(result.swap_rates));
}

/// The fugacity of each stop, and the readings by stop, leg and chain. With no fugacity given, one
/// is found that suits k.
py::tuple integrate_to(const Graph& graph, std::optional<double> given, std::uint64_t k,
                       const VertexArray& start, std::uint64_t sweeps, unsigned count,
                       unsigned threads, std::uint64_t seed, const py::object& progress) {
    const EstimateOptions options{
        .sweeps = sweeps, .stops = count, .threads = threads, .seed = seed};
    const Vertices dense = to_vertices(start);
    const std::vector<Stop> stops = run(progress, [&](Control& control) {
        const double fugacity = given ? *given : fugacity_for_size(graph, k, options, control);
        return integrate(graph, fugacity, k, dense, options, control);
    });
    std::vector<double> fugacities;
    std::vector<double> readings;
    for (const Stop& stop : stops) {
        fugacities.push_back(stop.fugacity);
        for (const auto* leg : {&stop.rising, &stop.falling}) {
            for (const auto [integral, size, frequency] : *leg)
                readings.insert(readings.end(), {integral, size, frequency});
        }
    }
    return py::make_tuple(fugacities, to_array<double>(readings));
}

}  // namespace

void bind_chains(py::module_& module) {
    py::enum_<Simulation>(module, "Simulation")
        .value("automatic", Simulation::automatic)
        .value("counters", Simulation::counters)
        .value("rejection_free", Simulation::rejection_free);
    py::class_<Chain>(module, "Chain").def("describe", &describe_chain);
    module.def("start_chains", &start_chains);
    module.def("advance_chains", &advance_chains);
    module.def("tempering", &temper);
    module.def("integrate", &integrate_to);
}

}  // namespace pyrandis::bindings
