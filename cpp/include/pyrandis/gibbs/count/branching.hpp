// Branching on a vertex, splitting into components and remembering each component, for graphs that
// fit a bit matrix.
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
        return multiply_all();
    }

    /// Branches only until at most `most` vertices are left, and takes those gates from
    /// gate_of(them). The gates mean the same as those of `compile`, choice for choice.
    template <class GateOf>
    Circuit::Id compile_top(Set vertices, unsigned most, GateOf gate_of) {
        if (vertices.size() <= most) return gate_of(vertices);
        Set others = vertices;
        const unsigned pivot = split_off(others).pivot;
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
    struct Component {
        Set vertices;
        unsigned pivot;  ///< A vertex of greatest degree.
    };

    struct Entry {
        Set vertices;
        Circuit::Id gate;  ///< Circuit::empty_set marks a free entry.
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

    /// Removes the component of the first vertex from `rest`.
    Component split_off(Set& rest) const {
        const Set all = rest;
        Set frontier{};
        frontier.insert(rest.first());
        unsigned best = 0;
        while (frontier.any()) {
            rest -= frontier;
            Set reached{};
            frontier.for_each([&](unsigned v) {
                const Set neighbors = graph_.adjacency[v] & all;
                reached |= neighbors;
                best = std::max(best, neighbors.size() << 16 | v);
            });
            frontier = reached & rest;
        }
        return {all - rest, best & 0xffff};
    }

    /// Stacks the components of a set, and prefetches their entries.
    void split(Set rest) {
        dispatch_scalar([&] {
            while (rest.any())
                prefetch(&table_[home(stack_.emplace_back(split_off(rest)).vertices)]);
        });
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
                const Component component = stack_.back();
                stack_.pop_back();
                gate = component.vertices.several() ? find(component.vertices).gate
                                                    : singles_[component.pivot];
                if (gate == Circuit::empty_set) {
                    frames.push_back(open(component));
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
        if (3 * ++remembered_ > 2 * table_.size()) grow();
        find(vertices) = {vertices, gate};
        return gate;
    }

    [[nodiscard]] std::size_t home(const Set& vertices) const {
        return vertices.hash() >> std::countl_zero(table_.size() - 1);
    }

    Entry& find(const Set& vertices) {
        std::size_t place = home(vertices);
        while (table_[place].gate != Circuit::empty_set && table_[place].vertices != vertices) {
            place = (place + 1) & (table_.size() - 1);
        }
        return table_[place];
    }

    void grow() {
        // The table must fit in the memory that the values of the gates will take later.
        const double needed =
            3.0 * static_cast<double>(table_.size() * sizeof(Entry)) / Circuit::bytes_per_gate;
        if (needed > circuit_.capacity()) circuit_.refuse("more than", needed);
        const Buffer<Entry> old = std::exchange(table_, Buffer<Entry>(2 * table_.size(), Entry{}));
        for (const Entry& entry : old) {
            control_.throw_if_stopped();
            if (entry.gate != Circuit::empty_set) find(entry.vertices) = entry;
        }
    }

    /// One random path through each component, weighted by the inverse of its probability.
    double follow(Random& random) const {
        double total = 0;
        for (std::vector<std::pair<Set, double>> pending{{graph_.all(), 1}}; !pending.empty();) {
            control_.throw_if_stopped();
            const double weight = pending.back().second;
            auto [vertices, pivot] = split_off(pending.back().first);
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
    std::vector<Component> stack_;
    Buffer<Entry> table_ = Buffer<Entry>(16, Entry{});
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
