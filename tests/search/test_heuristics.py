"""Each heuristic alone, where the reductions and the proof cannot cover for it."""

import networkx as nx
import numpy as np
import pytest
from oracles import alpha, from_networkx, independent, integer_program, small_graph, structured
from scipy import optimize

import pyrandis as ri


def run(name, graph, work, start=(), threads=1, seed=1, weights=()):
    words = np.array(weights, np.uint64)
    found, _ = ri._core.run_steps(
        graph._adjacency, words, [(name, work)], list(start), threads, seed
    )
    assert independent(graph, found)
    return found


@pytest.mark.parametrize("name", ["edge-weighting", "penalties"])
def test_local_searches_find_small_optima(name):
    for seed in range(300):
        graph = small_graph(seed, most=26)
        assert len(run(name, graph, 3e5)) == alpha(graph), seed


@pytest.mark.parametrize("name", ["peeling", "reducing"])
def test_subgraph_searches_close_most_of_the_gap_on_small_graphs(name):
    graphs = [small_graph(seed, most=26) for seed in range(300)]
    before, after = (sum(alpha(g) - len(run(name, g, work)) for g in graphs) for work in (0, 3e5))
    assert after < before / 5


@pytest.mark.parametrize("name", ["edge-weighting", "reducing"])
def test_a_mesh(name):
    mesh = from_networkx(nx.triangular_lattice_graph(12, 24, periodic=True))
    assert len(run(name, mesh, 3e7)) == mesh.n // 3


@pytest.mark.parametrize("name", ["peeling", "reducing"])
@pytest.mark.parametrize("threads", [1, 3])
def test_subgraph_searches_reach_konigs_bound(name, threads):
    network = nx.bipartite.gnmk_random_graph(2000, 2000, 5000, seed=1)
    matching = nx.bipartite.maximum_matching(network, range(2000))
    found = run(name, from_networkx(network), 3e7, threads=threads)
    assert len(found) == len(network) - len(matching) // 2


def test_peeling_leaves_no_vertex_free():
    for seed in range(20):
        graph = ri.gnm(2000, d=12, seed=seed)
        found = run("peeling", graph, 4e5, seed=seed)
        assert len(set(found).union(*map(graph.neighbors, found))) == graph.n


def test_peeling_gains_more_than_further_annealing():
    graph = ri.gnm(40_000, d=6, seed=1)
    short, longer = (
        ri.solve(graph, method="anneal", effort=x, seed=1, threads=1) for x in (0.1, 0.2)
    )
    assert len(run("peeling", graph, 2e8, short.vertices.tolist())) > longer.size


@pytest.mark.parametrize("p", [0.2, 0.3], ids=["population", "lone state"])
def test_an_anneal_finds_what_the_proof_does(p):
    for seed in range(10):
        graph = ri.gnp(150, p, seed=seed)
        annealed = ri.solve(graph, method="anneal", effort=0.02, seed=seed, threads=1)
        assert annealed.size == ri.solve(graph, method="exact").size


@pytest.mark.parametrize("n", [2**16 - 2, 2**16 + 2])
def test_long_anneals_on_either_side_of_the_largest_population(n):
    graph = ri.random_regular(n, 3, seed=1)
    found = ri.solve(graph, method="anneal", effort=1.5, seed=1, threads=1)
    assert independent(graph, found.vertices.tolist())
    assert found.size > 0.448 * n  # Greedy reaches 0.433, and the maximum is 0.451.


@pytest.mark.parametrize("name", ["kicks", "regions"])
def test_weighted_searches_find_small_optima(name):
    missed = 0
    for seed in range(200):
        graph = small_graph(seed, most=26)
        weights = np.random.default_rng(seed).integers(1, 50, graph.n)
        missed += weights[run(name, graph, 1e6, weights=weights)].sum() != alpha(graph, weights)
    assert missed <= 2


@pytest.mark.parametrize("seed", [0, 1])
def test_regions_solve_a_geometric_graph(seed):
    graph, weights = structured(seed, 900)
    found = run("regions", graph, 1e8, weights=weights, threads=2)
    assert weights[found].sum() == integer_program(graph, weights)


def test_kicks_solve_an_auction():
    rng = np.random.default_rng(1)
    bids = rng.random((400, 60)) < 0.08
    weights = (bids @ rng.integers(10, 99, 60) * rng.uniform(0.8, 1.3, 400)).astype(int) + 1
    graph = ri.Graph(np.argwhere(bids.astype(int) @ bids.T), 400)
    best = -optimize.milp(
        -weights,
        integrality=1,
        bounds=(0, 1),
        constraints=optimize.LinearConstraint(bids.T, ub=1),
        options={"mip_rel_gap": 0},
    ).fun
    assert weights[run("kicks", graph, 2e8, weights=weights)].sum() == round(best)
