import networkx as nx
import numpy as np
import pytest
from oracles import (
    alpha,
    edge_set,
    from_networkx,
    independent,
    integer_program,
    small_graph,
    structured,
)

import pyrandis as ri
from pyrandis import _core
from pyrandis.search import METHODS

UNIT = np.empty(0, np.uint64)


def is_clique(graph, vertices):
    edges = edge_set(graph)
    return all(frozenset((u, v)) in edges for u in vertices for v in vertices if u != v)


@pytest.mark.parametrize("threads", [1, 3])
def test_branch_and_bound_alone_against_brute_force(threads):
    for seed in range(2000):
        graph = small_graph(seed, most=32)
        found = _core.prove(graph._adjacency, UNIT, [], threads, 1e9, False)
        assert independent(graph, found), seed
        assert len(found) == alpha(graph), seed


@pytest.mark.parametrize("seed", range(24))
def test_weighted_searches_are_shared_and_resumed(seed):
    graph, weights = (
        structured(seed, 110) if seed < 16 else (ri.gnp(80, 0.2, seed=seed), np.arange(80))
    )
    weights = weights + 1
    best = integer_program(graph, weights)
    narrow = weights.astype(np.uint64)
    for words in (narrow, np.column_stack([narrow, 0 * narrow])):
        for threads, instalment, relaxing in [(1, 1e4, False), (3, 1e12, True), (2, 1e5, True)]:
            found = _core.prove(graph._adjacency, words, [], threads, instalment, relaxing)
            assert (weights[found].sum(), independent(graph, found)) == (best, True)


@pytest.mark.parametrize(
    ("n", "p"), [(130, 0.17), (150, 0.25), (160, 0.4), (230, 0.5), (511, 0.7), (700, 0.8)]
)
def test_dense_proofs_against_igraph(n, p):
    """Lanes of 32, 16 and 8 bits. From one short of the optimum, they must not refute it."""
    igraph = pytest.importorskip("igraph")
    for seed in range(3):
        graph = ri.gnp(n, p, seed=seed)
        if p < 0.3:  # igraph needs minutes. The proof with weights has no lanes.
            words = np.ones(n, np.uint64)
            best = _core.prove(graph._adjacency, words, [], 1, 1e12, False)
        else:
            best = list(igraph.Graph(n, graph.complement().edges().tolist()).largest_cliques()[0])
        for start, threads in [([], 1), (best[1:], 1), (best[1:], 2)]:
            found = _core.prove(graph._adjacency, UNIT, start, threads, 1e12, False)
            assert (len(found), independent(graph, found)) == (len(best), True)


@pytest.mark.parametrize(("n", "p", "k"), [(150, 0.2, 26), (300, 0.4, 17), (500, 0.7, 11)])
def test_a_dense_proof_misses_no_lone_optimum(n, p, k):
    for seed in range(15):
        graph, sigma = ri.planted(n, k, m=round(p * n * (n - 1) / 2), seed=seed)
        found = _core.prove(graph._adjacency, UNIT, sigma[1:].tolist(), 1, 1e12, False)
        assert len(found) >= k


def larger_graphs():
    yield from (ri.random_regular(n, 3, seed=n) for n in (100, 130))
    yield from (ri.gnm(n, d=d, seed=1) for n, d in [(300, 3.6), (280, 4), (400, 3.3), (90, 7)])
    yield from_networkx(nx.grid_2d_graph(11, 13, periodic=True))
    yield from_networkx(nx.random_geometric_graph(300, 0.09, seed=1))
    yield from_networkx(nx.line_graph(nx.random_regular_graph(3, 40, seed=1)))
    pieces = nx.disjoint_union_all(nx.random_regular_graph(4, 20, seed=i) for i in range(10))
    pieces.add_edges_from((200, v) for v in range(0, 200, 7))
    yield from_networkx(pieces)


@pytest.mark.parametrize("graph", list(larger_graphs()), ids=repr)
def test_shared_and_resumed_searches_against_integer_programming(graph):
    best = integer_program(graph)
    optimum = ri.solve(graph, method="exact", seed=1)
    assert (optimum.size, optimum.optimal) == (best, True)
    for start in ([], optimum.vertices[1:].tolist()):
        for threads, instalment in [(1, 1e12), (1, 1e4), (3, 1e12), (2, 1e4)]:
            found = _core.prove(graph._adjacency, UNIT, start, threads, instalment, False)
            assert len(found) == best
            assert independent(graph, found)


@pytest.mark.parametrize(("n", "p"), [(70, 0.3), (130, 0.5), (200, 0.6), (300, 0.75), (600, 0.9)])
@pytest.mark.parametrize("threads", [1, 2])
def test_dense_graphs_against_networkx(n, p, threads):
    graph = ri.gnp(n, p, seed=1)
    best = nx.max_weight_clique(nx.Graph(graph.complement().edges().tolist()), weight=None)[1]
    assert len(_core.prove(graph._adjacency, UNIT, [], threads, 1e5, False)) == best


def test_a_hidden_optimum_is_found_in_any_subtree():
    for seed in range(40):
        graph, sigma = ri.planted(200, 16, 9000, seed=seed)
        assert (
            len(_core.prove(graph._adjacency, UNIT, sigma[1:].tolist(), 1 + seed % 3, 1e5, False))
            >= 16
        )


def test_bipartite_graphs_are_proved_by_matching():
    graph = nx.bipartite.gnmk_random_graph(3000, 3100, 15000, seed=1)
    matching = nx.bipartite.hopcroft_karp_matching(graph, top_nodes=range(3000))
    found = ri.solve(from_networkx(graph))
    assert (found.size, found.optimal) == (6100 - len(matching) // 2, True)

    torus = from_networkx(nx.grid_2d_graph(200, 200, periodic=True))
    found = ri.solve(ri.Graph(np.random.default_rng(1).permutation(torus.n)[torus.edges()]))
    assert (found.size, found.optimal) == (20_000, True)


def test_many_components_and_deep_searches():
    petersen = np.array(nx.petersen_graph().edges)
    found = ri.solve(ri.Graph(np.concatenate([petersen + 10 * i for i in range(20_000)])))
    assert (found.size, found.optimal) == (80_000, True)
    assert ri.solve(ri.gnm(15_000, 21_000, seed=1)).optimal
    ladder = from_networkx(nx.circular_ladder_graph(20_001))
    assert ri.solve(ladder, method="exact").size == 20_000


def test_stopped_early_the_bound_still_holds():
    graph, sigma = ri.planted(3000, 100, d=300, seed=1)
    found = ri.solve(graph, method="exact", time_limit=0.3)
    assert not found.optimal
    assert found.upper_bound >= len(sigma)


def test_a_set_hidden_among_vertices_of_high_degree_is_found():
    rng = np.random.default_rng(1)
    pairs = np.array([(u, v) for u in range(500) for v in range(max(u + 1, 28), 500)])
    graph = ri.Graph(pairs[rng.random(len(pairs)) < np.where(pairs[:, 0] < 28, 0.33, 0.3)])
    assert ri.solve(graph, seed=1, threads=1).vertices.tolist() == list(range(28))


@pytest.mark.parametrize("method", METHODS)
def test_cliques_and_covers(method):
    for seed in range(150):
        graph = small_graph(seed, most=20)
        options = {"method": method, "seed": seed, "effort": 1e-3}
        clique, cover = ri.max_clique(graph, **options), ri.min_vertex_cover(graph, **options)
        assert is_clique(graph, clique.vertices.tolist())
        assert clique.size == clique.lower_bound <= alpha(graph.complement()) <= clique.upper_bound
        assert all(edge & set(cover.vertices.tolist()) for edge in edge_set(graph))
        assert cover.lower_bound <= graph.n - alpha(graph) <= cover.upper_bound == cover.size
        assert cover.trace[-1, 1] == cover.size
        assert method not in {"auto", "exact"} or (clique.optimal and cover.optimal)


@pytest.mark.parametrize("method", METHODS)
def test_cliques_of_sparse_graphs(method):
    for seed in range(10):
        graph = nx.powerlaw_cluster_graph(1500, 2 + seed, 0.7, seed=seed)
        best = max(map(len, nx.find_cliques(graph)))
        found = ri.max_clique(from_networkx(graph), method=method, seed=1)
        assert is_clique(from_networkx(graph), found.vertices.tolist())
        assert found.size <= best <= found.upper_bound
        assert method not in {"auto", "exact"} or found.optimal


def test_a_clique_search_does_not_build_a_huge_complement():
    hidden = np.arange(12) * 20_000
    edges = np.concatenate([ri.gnm(300_000, d=6, seed=1).edges(), hidden[ri.gnp(12, 1).edges()]])
    found = ri.max_clique(ri.Graph(edges, 300_000))
    assert (found.vertices.tolist(), found.optimal) == (hidden.tolist(), True)
    assert [ri.max_clique(ri.Graph([], n)).size for n in (0, 1, 5)] == [0, 1, 1]


def test_starts_are_checked_for_their_problem():
    path = ri.Graph([(0, 1), (1, 2)])
    with pytest.raises(ValueError, match="not a clique: vertices 0 and 2 are not adjacent"):
        ri.max_clique(path, start=[0, 2])
    with pytest.raises(ValueError, match="not a vertex cover: vertices 1 and 2"):
        ri.min_vertex_cover(path, start=[0])
    assert ri.min_vertex_cover(path, start=[0, 2]).vertices.tolist() == [1]
