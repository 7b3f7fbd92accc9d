// The hard-core law on the sets of a circuit: draws and marginals.
#pragma once

#include <complex>

#include "pyrandis/core/random.hpp"
#include "pyrandis/gibbs/count/arithmetic.hpp"
#include "pyrandis/gibbs/count/circuit.hpp"

namespace pyrandis {

/// The fugacity at which the mean size is within a half of k, which must not exceed the largest.
inline Scaled fugacity_of_mean(const Circuit& circuit, std::uint64_t k, const Control& control) {
    double low = -Budget::unlimited;
    double high = Budget::unlimited;
    for (double log_fugacity = 0;;) {
        const double whole = std::floor(log_fugacity);
        const Scaled fugacity =
            Scaled{1, static_cast<std::int64_t>(whole)} *
            Scaled::of(portable::exp((log_fugacity - whole) * std::numbers::ln2));
        const RealArithmetic arithmetic{{{fugacity}}};
        const double excess =
            circuit.values(arithmetic, control)[circuit.root].mean_size - static_cast<double>(k);
        if (std::abs(excess) < 0.5 || high - low < 1e-9) return fugacity;
        if (excess < 0)
            low = log_fugacity;
        else
            high = log_fugacity;
        log_fugacity = high - low < Budget::unlimited ? (low + high) / 2
                                                      : 2 * log_fugacity + (excess < 0 ? 2 : -2);
    }
}

class Law {
  public:
    Law(const Circuit& circuit, PerVertex<Scaled> fugacities, const Control& control)
        : circuit_(circuit), control_(control), chances_(circuit.gates().size()) {
        const RealArithmetic arithmetic{std::move(fugacities)};
        const auto values = circuit.values(arithmetic, control);
        for (std::size_t id = 1; id < values.size(); ++id) {
            const Circuit::Gate& gate = circuit.gates()[id];
            if (gate.is_product()) continue;
            const auto second = gate.has_vertex()
                                    ? arithmetic.with(gate.vertex, values[gate.second])
                                    : values[gate.second];
            chances_[id] = {
                gate.first == Circuit::nothing ? 0 : values[gate.first].weight / values[id].weight,
                second.weight / values[id].weight};
        }
    }

    /// In no order.
    Vertices draw(Random& random) const {
        Vertices set;
        circuit_.descend(set,
                         [&](Circuit::Id id) { return random.uniform() <= chances_[id].second; });
        return set;
    }

    /// Given its size, a set at one fugacity is uniform. So this discards the other sizes.
    Vertices draw(std::uint64_t k, Random& random) const {
        for (int attempt = 0; attempt < 10 / least_chance; ++attempt) {
            control_.throw_if_stopped();
            if (Vertices set = draw(random); set.size() == k) return set;
        }
        refuse_size(k);
    }

    /// The chance of each of n vertices to be in the set.
    [[nodiscard]] std::vector<double> marginals(Vertex n) const {
        std::vector<double> result(n);
        add_marginals(1.0, 1.0, result);
        return result;
    }

    /// The same given that the size is k, by a Fourier transform over the sizes.
    [[nodiscard]] std::vector<double> marginals(Vertex n, std::uint64_t k, Control& control) const {
        constexpr double most_operations = 1e11;
        const BestArithmetic<> sizes;
        const std::uint64_t alpha = circuit_.values(sizes, control)[circuit_.root];
        // Odd, and so many that no other size looks like k.
        const std::uint64_t angles = (std::max(k, alpha - k) + 1) | 1;
        const double operations = 10.0 * static_cast<double>(angles * chances_.size());
        if (operations > most_operations)
            throw OutOfReach(text(std::setprecision(1), "the marginals would take about ",
                                  operations, " operations"));
        std::vector<double> result(n);
        double chance = 0;
        const auto root_of_unity = [&](std::uint64_t j) {
            return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(j % angles) /
                                       static_cast<double>(angles));
        };
        // Each angle also stands for its conjugate.
        for (std::uint64_t j = 0; 2 * j < angles; ++j) {
            const auto factor = std::conj(root_of_unity(j * k)) * (j == 0 ? 1.0 : 2.0) /
                                static_cast<double>(angles);
            chance += add_marginals(root_of_unity(j), factor, result);
            control.progress = static_cast<double>(2 * j) / static_cast<double>(angles);
        }
        if (chance < least_chance) refuse_size(k);
        for (double& marginal : result) marginal = std::clamp(marginal / chance, 0.0, 1.0);
        return result;
    }

  private:
    static constexpr double least_chance = 1e-6;

    /// Of a gate's two families. Both are kept, since either may be tiny.
    struct Chances {
        double first;
        double second;
    };

    [[noreturn]] static void refuse_size(std::uint64_t k) {
        throw OutOfReach(text("sets of size ", k, " are too rare at every fugacity"));
    }

    /// Returns the real part of factor * E phase^size, and adds to each vertex's sum the part of
    /// that which comes from the sets that have it: one pass up the circuit, and one down.
    template <class Number>
    double add_marginals(Number phase, Number factor, std::vector<double>& sums) const {
        const auto& gates = circuit_.gates();
        std::vector<Number> below(gates.size(), 1);
        const auto turn = [&](std::size_t id) {
            return chances_[id].second * (gates[id].has_vertex() ? phase : 1);
        };
        for (std::size_t id = 1; id < gates.size(); ++id) {
            control_.throw_if_stopped();
            const auto [first, second, vertex] = gates[id];
            if (gates[id].is_product())
                below[id] = below[first] * below[second];
            else
                below[id] = turn(id) * below[second] +
                            (first == Circuit::nothing ? 0 : chances_[id].first * below[first]);
        }
        std::vector<Number> above(gates.size());
        above[circuit_.root] = factor;
        for (std::size_t id = gates.size(); id-- > 1;) {
            control_.throw_if_stopped();
            const auto [first, second, vertex] = gates[id];
            const bool product = gates[id].is_product();
            const Number passed = above[id] * (product ? below[first] : turn(id));
            above[second] += passed;
            if (gates[id].has_vertex()) sums[vertex] += std::real(passed * below[second]);
            if (first != Circuit::nothing)
                above[first] += above[id] * (product ? below[second] : chances_[id].first);
        }
        return std::real(factor * below[circuit_.root]);
    }

    const Circuit& circuit_;
    const Control& control_;
    Buffer<Chances> chances_;
};

}  // namespace pyrandis
