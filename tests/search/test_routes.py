"""Oracles on graphs that are large enough to reach the schedule and the search for cliques."""

import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx, independent, integer_program, structured

import pyrandis as ri
from pyrandis import _core


def heaviest_clique(graph, weights):
    network = nx.empty_graph(graph.n)
    network.add_edges_from(graph.edges().tolist())
    nx.set_node_attributes(network, dict(enumerate(weights)), "weight")
    return nx.max_weight_clique(network)[1]


def clique_graph(seed):
    """Sparse, of middling density, with hubs, in dense blocks, or with a large hidden clique."""
    return [
        lambda: ri.gnp(400, 0.05, seed=seed),
        lambda: ri.gnp(170, 0.3, seed=seed),
        lambda: ri.gnp(90, 0.5, seed=seed),
        lambda: from_networkx(nx.powerlaw_cluster_graph(400, 12, 0.8, seed=seed)),
        lambda: from_networkx(nx.planted_partition_graph(6, 40, 0.8, 0.02, seed)),
        lambda: ri.planted(300, 60, 33_000, seed=seed)[0].complement(),
    ][seed % 6]()


@pytest.mark.parametrize("seed", range(24))
def test_cliques_against_networkx(seed):
    graph, rng = clique_graph(seed), np.random.default_rng(seed)
    low, high, shift = [(1, 2, 0), (0, 200, 0), (1000, 1010, 0), (1, 9, 80)][seed // 6]
    weights = [
        (int(w) << shift) + (shift > 0) * int(w) ** 2 for w in rng.integers(low, high, graph.n)
    ]
    best = heaviest_clique(graph, weights)
    for solver, given in [(ri.max_clique, graph), (ri.solve, graph.complement())]:
        for options in ({"threads": 1}, {"threads": 3, "method": "exact"}):
            found = solver(given, weights=weights, seed=seed, **options)
            assert (found.weight, found.optimal) == (best, True)
        for effort in (1e-6, 1e-5, 1e-4, 1e-3):
            found = solver(given, weights=weights, seed=seed, effort=effort)
            assert 0 < found.weight <= best <= found.upper_bound
            assert found.bound_trace[:, 1].min() >= float(best)


def test_a_neighborhood_too_deep_for_the_bit_search():
    """Each block is a clique less a perfect matching, and the last is the largest."""
    blocks = [nx.complete_multipartite_graph(*[2] * pairs) for pairs in (170, 171, 172, 173)]
    found = ri.max_clique(from_networkx(nx.disjoint_union_all(blocks)), method="exact", threads=1)
    assert (found.size, found.optimal) == (173, True)
    assert "neighborhoods" in [step["name"] for step in found.steps]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("spread", [0, 0.01, 1], ids=["unit", "close", "wide"])
def test_sets_and_covers_against_integer_programming(seed, spread):
    rng = np.random.default_rng(seed)
    if seed % 2:
        groups = [rng.choice(220, 4, replace=False).tolist() for _ in range(120)]
        graph = ri.Graph(ri.Graph.from_groups(groups).edges(), n=220)
    else:
        graph = ri.gnm(230, d=5, seed=seed)
    weights = 100 + rng.integers(0, 1 + 900 * spread, graph.n)
    best = integer_program(graph, weights)
    for effort in (1e-4, 1e-3, 0.01, 1):
        found = ri.solve(graph, weights=weights, effort=effort, seed=seed, threads=1)
        assert found.weight <= best <= found.bound_trace[:, 1].min()
        cover = ri.min_vertex_cover(graph, weights=weights, effort=effort, seed=seed, threads=2)
        assert cover.lower_bound <= weights.sum() - best <= cover.weight
    assert (found.weight, found.optimal) == (best, True)


def test_the_proof_on_a_core_against_integer_programming():
    proved = 0
    for seed in range(16):
        graph, weights = structured(seed, 200)
        weights = weights + 1
        best, words = integer_program(graph, weights), weights.astype(np.uint64)
        optimum = ri.solve(graph, weights=weights, method="exact").vertices.tolist()
        for start in ([], optimum[1:], optimum):
            turns = [("dual", 1e9), ("priced-proof", 1e10)]
            _, before = _core.run_steps(graph._adjacency, words, turns[:1], start, 1, seed)
            found, bound = _core.run_steps(graph._adjacency, words, turns, start, 1, seed)
            assert independent(graph, found)
            assert weights[found].sum() == best == bound
            proved += before > best
    assert proved >= 6
