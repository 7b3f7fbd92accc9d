// Branching on a vertex, splitting into components and remembering the recent components, for
// graphs that fit a bit matrix.
#pragma once

#include "pyrandis/core/bit_graph.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/core/random.hpp"
#include "pyrandis/core/threads.hpp"
#include "pyrandis/gibbs/count/circuit.hpp"

namespace pyrandis::detail {

template <class Set>
class Branching {
  public:
    /// The graph's vertex v is names[v] in the circuit.
    Branching(const BitGraph<Set>& graph, std::span<const Vertex> names, Circuit& circuit,
              const Control& control)
        : graph_(graph.reordered()), circuit_(circuit), control_(control) {
        for (Vertex& name : graph_.names) name = names[name];
    }

    /// The gate of the sets among some vertices.
    Circuit::Id compile(const Set& vertices) {
        while (singles_.size() < graph_.names.size())
            singles_.push_back(circuit_.choice(graph_.names[singles_.size()], Circuit::empty_set,
                                               Circuit::empty_set));
        split(vertices);
        return dispatch_scalar([&] { return multiply_all(); });
    }

    /// Branches only until at most `most` vertices are left, and takes those gates from
    /// gate_of(them). The gates mean the same as those of `compile`, choice for choice.
    template <class GateOf>
    Circuit::Id compile_top(Set vertices, unsigned most, GateOf gate_of) {
        if (vertices.size() <= most) return gate_of(vertices);
        Set others = vertices;
        const unsigned pivot = pivot_of(split_off(others));
        if (others.any()) return gate_of(vertices);
        vertices.erase(pivot);
        const Circuit::Id with = compile_top(vertices - graph_.adjacency[pivot], most, gate_of);
        return circuit_.choice(graph_.names[pivot], compile_top(vertices, most, gate_of), with);
    }

    /// Knuth's estimate of the number of branchings if nothing were remembered.
    double estimate() {
        constexpr int probes = 200;
        constexpr double hopeless = 1e15;
        Random random(0, Purpose::order);
        double total = 0;
        int probe = 0;
        for (; probe < probes && total < hopeless; ++probe) total += follow(random);
        return total / probe;
    }

  private:
    /// A component replaces any other that has its place in the table. Nearly all that recur do so
    /// soon, so more would spare a few per cent of the gates, and leave the cache.
    static constexpr std::size_t most_remembered = 1 << 16;

    struct Component {
        Set vertices;
        unsigned pivot;  ///< A vertex of greatest degree.
    };

    struct Entry {
        Set vertices;
        Circuit::Id gate;
    };

    /// A component whose two branches are being multiplied out, first the one with the pivot.
    /// Branching goes as deep as the graph has vertices, which is too deep for a thread's stack.
    struct Frame {
        Component component;
        std::size_t without_begin;  ///< Where the components of each branch begin in stack_.
        std::size_t with_begin;
        Circuit::Id without = Circuit::empty_set;
        Circuit::Id with = Circuit::empty_set;
    };

    /// Removes the component of the last vertex from `rest`.
    Set split_off(Set& rest) const {
        const Set all = rest;
        Set frontier{};
        frontier.insert(rest.last());
        rest -= frontier;
        while (frontier.any() && rest.any()) {
            const unsigned v = frontier.first();
            frontier.erase(v);
            frontier |= graph_.adjacency[v] & rest;
            rest -= graph_.adjacency[v];
        }
        return all - rest;
    }

    /// A vertex of greatest degree.
    [[nodiscard]] unsigned pivot_of(const Set& vertices) const {
        unsigned best = 0;
        vertices.for_each([&](unsigned v) {
            best = std::max(best, (graph_.adjacency[v] & vertices).size() << 16 | v);
        });
        return best & 0xffff;
    }

    /// Stacks the components of a set, and prefetches their entries.
    void split(Set rest) {
        while (rest.any()) {
            const Set& component = stack_.emplace_back(split_off(rest));
            if (component.several()) prefetch(&table_[home(component)]);
        }
    }

    /// The product of the stacked components, which it removes.
    Circuit::Id multiply_all() {
        std::vector<Frame> frames{{{}, 0, 0}};
        while (frames.size() > 1 || !stack_.empty()) {
            Circuit::Id gate = Circuit::empty_set;
            if (stack_.size() == frames.back().without_begin) {
                gate = close(frames.back());
                frames.pop_back();
            } else {
                const Set component = stack_.back();
                stack_.pop_back();
                gate = component.several() ? recalled(component) : singles_[component.first()];
                if (gate == Circuit::empty_set) {
                    frames.push_back(open({component, pivot_of(component)}));
                    continue;
                }
            }
            Frame& frame = frames.back();
            Circuit::Id& product = stack_.size() >= frame.with_begin ? frame.with : frame.without;
            product = circuit_.product(product, gate);
        }
        return frames[0].with;
    }

    Frame open(const Component& component) {
        control_.throw_if_stopped();
        Set rest = component.vertices;
        rest.erase(component.pivot);
        const std::size_t without_begin = stack_.size();
        split(rest);
        const std::size_t with_begin = stack_.size();
        split(rest - graph_.adjacency[component.pivot]);
        return {component, without_begin, with_begin};
    }

    Circuit::Id close(const Frame& frame) {
        const auto& [vertices, pivot] = frame.component;
        const Circuit::Id gate = circuit_.choice(graph_.names[pivot], frame.without, frame.with);
        if (++remembered_ > table_.size() / 2 && table_.size() < most_remembered) grow();
        table_[home(vertices)] = {vertices, gate};
        return gate;
    }

    [[nodiscard]] std::size_t home(const Set& vertices) const {
        return vertices.hash() >> std::countl_zero(table_.size() - 1);
    }

    /// Circuit::empty_set if it is not there.
    [[nodiscard]] Circuit::Id recalled(const Set& vertices) const {
        const Entry& entry = table_[home(vertices)];
        return entry.vertices == vertices ? entry.gate : Circuit::empty_set;
    }

    [[gnu::noinline]] void grow() {
        const Buffer<Entry> old = std::exchange(table_, Buffer<Entry>(4 * table_.size(), Entry{}));
        for (const Entry& entry : old) table_[home(entry.vertices)] = entry;
    }

    /// One random path through each component, weighted by the inverse of its probability.
    double follow(Random& random) const {
        double total = 0;
        for (std::vector<std::pair<Set, double>> pending{{graph_.all(), 1}}; !pending.empty();) {
            control_.throw_if_stopped();
            const double weight = pending.back().second;
            Set vertices = split_off(pending.back().first);
            const unsigned pivot = pivot_of(vertices);
            if (!pending.back().first.any()) pending.pop_back();
            if (!vertices.several()) continue;
            total += weight;
            vertices.erase(pivot);
            const Set apart = vertices - graph_.adjacency[pivot];
            // The branch with the pivot is the smaller, and is followed less often.
            const double kept = static_cast<double>(apart.size() + 1) / (vertices.size() + 1);
            const double with = std::max(0.02, 0.45 * kept * kept * kept);
            if (random.uniform() > with) {
                pending.emplace_back(vertices, weight / (1 - with));
            } else if (apart.any()) {
                pending.emplace_back(apart, weight / with);
            }
        }
        return total;
    }

    BitGraph<Set> graph_;
    Circuit& circuit_;
    const Control& control_;
    std::vector<Circuit::Id> singles_;
    std::vector<Set> stack_;
    Buffer<Entry> table_ = Buffer<Entry>(64, Entry{});
    std::size_t remembered_ = 0;
};

/// Each thread takes some of the top branches, with a circuit and a memory of its own.
template <class Set>
Circuit::Id branch_in_threads(const BitGraph<Set>& graph, std::span<const Vertex> names,
                              Circuit& circuit, unsigned threads, const Control& control) {
    // Smaller jobs share out more evenly, but neighbouring ones meet the same components.
    const auto most =
        static_cast<unsigned>(names.size()) - std::min<unsigned>(names.size() / 5, 40);
    const double memory = circuit.room() * Circuit::bytes_per_gate;
    std::vector<Set> jobs;
    Circuit unused(memory);
    Branching(graph, names, unused, control).compile_top(graph.all(), most, [&](const Set& job) {
        jobs.push_back(job);
        return Circuit::empty_set;
    });

    std::vector<Circuit> parts(threads, Circuit(memory / threads));
    std::vector<std::pair<unsigned, Circuit::Id>> gates(jobs.size());
    std::atomic<std::size_t> next{0};
    run_threads(threads, [&](unsigned thread) {
        Branching branching(graph, names, parts[thread], control);
        for (std::size_t i = next++; i < jobs.size(); i = next++)
            gates[i] = {thread, branching.compile(jobs[i])};
    });
    std::vector<Circuit::Id> shifts;
    shifts.reserve(threads);
    for (Circuit& part : parts) shifts.push_back(circuit.append(std::exchange(part, Circuit(0))));
    auto job = gates.begin();
    return Branching(graph, names, circuit, control)
        .compile_top(graph.all(), most, [&](const Set&) {
            const auto [thread, gate] = *job++;
            return gate == Circuit::empty_set ? gate : gate + shifts[thread];
        });
}

/// Adds the sets of a connected graph to a circuit, in which its vertex v is names[v].
inline Circuit::Id branch(const Graph& graph, std::span<const Vertex> names, Circuit& circuit,
                          unsigned threads, const Control& control) {
    return with_bitset(graph.n(), [&]<class Set>(Set) {
        const auto matrix = BitGraph<Set>::of(graph);
        return threads > 1 ? branch_in_threads(matrix, names, circuit, threads, control)
                           : Branching(matrix, names, circuit, control).compile(matrix.all());
    });
}

inline double estimate_branchings(const Graph& graph, const Control& control) {
    Circuit unused(0);
    return with_bitset(graph.n(), [&]<class Set>(Set) {
        return Branching(BitGraph<Set>::of(graph), all_vertices(graph), unused, control).estimate();
    });
}

}  // namespace pyrandis::detail
