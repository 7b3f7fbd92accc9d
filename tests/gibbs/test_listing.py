import itertools
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, from_networkx, independent, signed_weights, small_graph

import pyrandis as ri
from pyrandis.gibbs import listing


def tuples(sets, count=None):
    return [tuple(s.tolist()) for s in itertools.islice(sets, count)]


def test_enumeration_lists_every_set_once():
    for seed in range(150):
        graph = small_graph(seed, most=13)
        sets = all_sets(graph)
        for k in [None, *range(graph.n + 2)]:
            listed = sorted(tuple(s.tolist()) for s in ri.independent_sets(graph, k))
            assert listed == sorted(s for s in sets if k in {None, len(s)})


def test_enumeration_is_lazy():
    for n, k in [(200, None), (200, 100), (5000, 3), (5000, 2500)]:
        sets = list(itertools.islice(ri.independent_sets(ri.Graph([], n), k), 100))
        assert len({tuple(s) for s in sets}) == 100
        assert k is None or set(map(len, sets)) == {k}


def cliques_beside_a_grid(count):
    """Its largest sets are few, and it has too many vertices to be listed without the solver."""
    parts = [nx.grid_2d_graph(11, 11), *[nx.complete_graph(3)] * count]
    graph = from_networkx(nx.disjoint_union_all(parts))
    return ri.Graph(np.random.default_rng(1).permutation(graph.n)[graph.edges()])


@pytest.mark.parametrize("below", [0, 1])
def test_the_large_sets_of_a_large_graph_are_all_listed(below):
    graph = cliques_beside_a_grid(3)
    counts = ri.independence_polynomial(graph)
    k = len(counts) - 1 - below
    listed = tuples(ri.independent_sets(graph, k))
    assert len(listed) == len(set(listed)) == counts[k]
    assert all(len(s) == k and independent(graph, s) for s in listed[::10])
    assert tuples(ri.independent_sets(graph, len(counts))) == []


def test_a_hundred_optima_of_a_graph_too_wide_to_count():
    graph = ri.gnm(1000, d=3, seed=1)
    for sets in (ri.independent_sets(graph, 527), ri.best_sets(graph), ri.maximal_sets(graph, 527)):
        listed = set(tuples(sets, 100))
        assert len(listed) == 100
        assert all(len(s) == 527 and independent(graph, s) for s in listed)


@pytest.mark.parametrize("by_solver", [False, True])
def test_best_sets_are_all_sets_in_order(by_solver, monkeypatch):
    if by_solver:
        monkeypatch.setattr(listing, "resolve_memory", lambda _: 1)
    for seed in range(120):
        graph = small_graph(seed, most=10)
        weights = signed_weights(seed, graph.n) if seed % 5 else None
        listed = tuples(ri.best_sets(graph, weights=weights))
        values = [sum(weights[v] for v in s) if weights else len(s) for s in listed]
        assert sorted(listed) == sorted(all_sets(graph))
        assert values == sorted(values, reverse=True)
    assert tuples(ri.best_sets(ri.Graph([], 0))) == [()]


@pytest.mark.parametrize("by_solver", [False, True])
def test_best_sets_fill_the_counted_levels(by_solver, monkeypatch):
    if by_solver:
        monkeypatch.setattr(listing, "resolve_memory", lambda _: 1)
    weights = np.random.default_rng(1).integers(-3, 30, 90)
    graph = ri.Graph(ri.gnm(90, d=4, seed=1), weights=weights)
    levels = ri.degeneracies(graph, 8)
    listed = tuples(ri.best_sets(graph), sum(sets for _, sets in levels))
    assert len(set(listed)) == len(listed)
    assert list(Counter(weights[list(s)].sum() for s in listed).items()) == levels


def test_maximal_sets_and_cliques_against_igraph():
    graphs = [small_graph(seed, most=18) for seed in range(120)]
    graphs += [ri.gnm(n, d=d, seed=n) for n in (26, 28, 30) for d in (1, 2, 2.5)]
    for graph in graphs:
        peer = igraph.Graph(graph.n, graph.edges().tolist())
        for ours, theirs in [
            (ri.maximal_cliques, peer.maximal_cliques()),
            (ri.maximal_sets, peer.complementer(loops=False).maximal_cliques()),
        ]:
            largest = max(map(len, theirs))
            for least in (0, largest - 1, largest, largest + 1):
                expected = sorted(tuple(sorted(s)) for s in theirs if len(s) >= least)
                assert sorted(tuples(ours(graph, least))) == expected


@pytest.mark.parametrize("least", [0, 5])
def test_cliques_in_neighbourhoods_of_several_words(least):
    hubs = from_networkx(nx.powerlaw_cluster_graph(2000, 8, 0.7, seed=1))
    for graph in (ri.gnp(500, 0.18, seed=1), hubs):
        theirs = igraph.Graph(graph.n, graph.edges().tolist()).maximal_cliques(min=least)
        assert sorted(tuples(ri.maximal_cliques(graph, least))) == sorted(
            tuple(sorted(s)) for s in theirs
        )


def test_maximal_sets_of_a_large_sparse_graph_come_lazily():
    graph = ri.gnm(100_000, d=5, seed=1)
    for members in itertools.islice(ri.maximal_sets(graph), 5):
        mask = np.isin(range(graph.n), members)
        assert ((graph.to_scipy() @ mask.astype(int) == 0) == mask).all()


def test_labels_and_the_empty_graph():
    graph = nx.Graph([("a", "b"), ("b", "c")])
    nx.set_node_attributes(graph, {"a": 1, "b": 2.5, "c": 1}, "weight")
    assert tuples(ri.best_sets(graph), 2) == [("b",), ("a", "c")]
    assert sorted(tuples(ri.maximal_sets(graph))) == [("a", "c"), ("b",)]
    for lister in (ri.maximal_sets, ri.maximal_cliques):
        assert [tuples(lister(ri.Graph([], 0), least)) for least in (0, 1)] == [[()], []]
