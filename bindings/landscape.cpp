#include "common.hpp"
#include "pyrandis/core/cpu.hpp"
#include "pyrandis/landscape/clusters.hpp"
#include "pyrandis/landscape/collider.hpp"

namespace pyrandis::bindings {
namespace {

/// Returns job(collider, control) for the two sets.
template <class Job>
auto with_collider(const Graph& graph, const VertexArray& sigma, const VertexArray& tau, Job job) {
    const std::array sets{to_vertices(sigma), to_vertices(tau)};
    return run([&](Control& control) {
        Collider collider(graph, sets[0], sets[1], control);
        return job(collider, control);
    });
}

/// Returns the k-sets end to end, and job(sets, control).
template <class Job>
auto with_sets(const Graph& graph, unsigned k, std::size_t max_sets, Job job) {
    require(graph.n() <= max_bitset_capacity, "n must be at most ", max_bitset_capacity,
            " to list S_k, not ", graph.n());
    auto [members, result] = run([&](Control& control) {
        return with_bitset(graph.n(), [&]<class Set>(Set) {
            const std::vector<Set> sets = list_sets<Set>(graph, k, max_sets, control);
            std::vector<std::uint16_t> flat;
            flat.reserve(sets.size() * k);
            for (const Set& set : sets)
                set.for_each([&](unsigned v) { flat.push_back(static_cast<std::uint16_t>(v)); });
            return std::pair(std::move(flat),
                             dispatch_scalar([&] { return job(std::span(sets), control); }));
        });
    });
    return std::pair(to_array<std::uint16_t>(members), std::move(result));
}

void bind_collider(py::module_& module) {
    module.def("augmenting_vertices", [](const Graph& graph, const VertexArray& sigma,
                                         const VertexArray& tau) {
        return with_collider(graph, sigma, tau, [&](Collider& collider, Control& control) {
            std::vector<std::pair<Vertex, Collider::Terminals>> found;
            for (Vertex v = 0; v < graph.n(); ++v) {
                control.throw_if_stopped();
                if (auto terminals = collider.terminals(v))
                    found.emplace_back(v, std::move(*terminals));
            }
            return found;
        });
    });
    module.def("collide", [](const Graph& graph, const VertexArray& sigma, const VertexArray& tau,
                             Vertex v, std::uint64_t seed) {
        return with_collider(
            graph, sigma, tau,
            [&](Collider& collider, Control&) -> std::optional<std::array<Vertices, 2>> {
                const auto terminals = collider.terminals(v);
                if (!terminals) return std::nullopt;
                Random random(seed, Purpose::connect);
                collider.collide(v, *terminals, random);
                return std::array{collider.vertices(0), collider.vertices(1)};
            });
    });
    module.def("connect", [](const Graph& graph, const VertexArray& sigma, const VertexArray& tau,
                             std::uint64_t seed) {
        const auto [ends, hops] =
            with_collider(graph, sigma, tau, [&](Collider& collider, Control&) {
                Random random(seed, Purpose::connect);
                collider.connect(random);
                Hops path = collider.hops(0);
                const Hops& back = collider.hops(1);
                for (Vertex i = collider.met() ? back.size() : 0; i-- > 0;)
                    path.append(back.added[i], back.removed[i]);
                return std::pair(std::array{collider.vertices(0), collider.vertices(1)},
                                 std::move(path));
            });
        return py::make_tuple(to_array(ends[0]), to_array(ends[1]), to_array(hops.removed.entries),
                              to_array(hops.added.entries), to_array(hops.added.offsets));
    });
}

}  // namespace

void bind_landscape(py::module_& module) {
    bind_collider(module);

    module.def("clusters",
               [](const Graph& graph, unsigned k, unsigned swaps, std::size_t max_sets) {
                   const auto [members, result] = with_sets(
                       graph, k, max_sets,
                       [&](auto sets, Control& control) { return cluster(sets, swaps, control); });
                   std::vector<std::uint32_t> links;
                   for (const Link& link : result.links)
                       links.insert(links.end(), {link.from, link.to, link.swaps});
                   return py::make_tuple(members, to_array(result.first_member), to_array(links),
                                         result.connecting_swaps);
               });
    module.def("partition", [](const Graph& graph, unsigned k, unsigned inner, unsigned outer,
                               double fraction, std::size_t max_sets) {
        const auto [members, result] =
            with_sets(graph, k, max_sets, [&](auto sets, Control& control) {
                return partition(sets, inner, outer, fraction * static_cast<double>(sets.size()),
                                 control);
            });
        return py::make_tuple(members, to_array<bool>(result.good), to_array(result.classes));
    });
    module.def("overlap_profile", [](const Graph& graph, const Vertices& sigma, std::uint64_t k) {
        return to_array(
            run([&](Control& control) { return overlap_profile(graph, sigma, k, control); }));
    });
}

}  // namespace pyrandis::bindings
