"""Each heuristic alone, where the reductions and the proof cannot cover for it."""

import networkx as nx
import pytest
from oracles import alpha, from_networkx, independent, small_graph

import pyrandis as ri


def run(name, graph, work, start=(), threads=1, seed=1):
    found = ri._core.run_heuristic(graph._adjacency, name, list(start), threads, work, seed)
    assert independent(graph, found)
    return found


@pytest.mark.parametrize("name", ["local", "penalty"])
def test_local_searches_find_small_optima(name):
    for seed in range(300):
        graph = small_graph(seed, most=26)
        assert len(run(name, graph, 3e5)) == alpha(graph), seed


@pytest.mark.parametrize("name", ["peeling", "reducing"])
def test_subgraph_searches_close_most_of_the_gap_on_small_graphs(name):
    graphs = [small_graph(seed, most=26) for seed in range(300)]
    before, after = (sum(alpha(g) - len(run(name, g, work)) for g in graphs) for work in (0, 3e5))
    assert after < before / 5


@pytest.mark.parametrize("name", ["local", "reducing"])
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


def test_a_population_finds_what_the_proof_does():
    for seed in range(10):
        graph = ri.gnp(150, 0.3, seed=seed)
        annealed = ri.solve(graph, method="anneal", effort=0.02, seed=seed, threads=1)
        assert annealed.size == ri.solve(graph, method="exact").size
