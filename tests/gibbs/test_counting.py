import itertools
import math
from collections import Counter
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, from_networkx, small_graph

import pyrandis as ri


def polynomial(graph):
    sizes = Counter(map(len, all_sets(graph)))
    return [sizes[k] for k in range(len(sizes))]


def path(n):
    return from_networkx(nx.path_graph(n))


def test_against_enumeration():
    for seed in range(400):
        graph = small_graph(seed, most=16)
        counts, fugacity = polynomial(graph), Fraction(seed + 1, 7)
        z = sum(c * fugacity**k for k, c in enumerate(counts))
        mean = sum(k * c * fugacity**k for k, c in enumerate(counts)) / z
        assert ri.independence_polynomial(graph) == counts
        assert ri.count(graph) == sum(counts)
        assert [ri.count(graph, k) for k in range(len(counts) + 1)] == [*counts, 0]
        assert (ri.partition_function(graph, fugacity), ri.mean_size(graph, fugacity)) == (z, mean)
        assert ri.partition_function(graph, float(fugacity)) == pytest.approx(float(z), rel=1e-13)
        assert ri.mean_size(graph, float(fugacity)) == pytest.approx(float(mean), rel=1e-13)


@pytest.mark.parametrize(
    ("n", "p"), [(34, 0.25), (40, 0.3), (65, 0.5), (130, 0.75), (200, 0.85), (520, 0.96)]
)
def test_larger_graphs_against_enumeration(n, p):
    graph = ri.gnp(n, p, seed=1)
    assert ri.independence_polynomial(graph) == polynomial(graph)


@pytest.mark.parametrize(
    ("graph", "expected"),
    [  # OEIS A006506, A027683, A027624 and A063443.
        (nx.grid_2d_graph(7, 7), 1280128950),
        (nx.grid_2d_graph(11, 11), 12083401651433651945979),
        (nx.grid_2d_graph(9, 9, periodic=True), 215560806324388),
        (nx.hypercube_graph(6), 19768832143),
        (nx.strong_product(nx.path_graph(10), nx.path_graph(10)), 94707789944544),
    ],
)
def test_published_counts(graph, expected):
    graph = from_networkx(graph)
    shuffled = ri.Graph(np.random.default_rng(1).permutation(graph.n)[graph.edges()])
    assert (
        ri.count(graph)
        == ri.count(shuffled)
        == sum(ri.independence_polynomial(shuffled))
        == expected
    )


def test_any_magnitude():
    assert ri.count(ri.Graph([])) == 1
    assert ri.count(ri.Graph([], n=200)) == 2**200
    assert ri.independence_polynomial(path(600)) == [math.comb(601 - k, k) for k in range(301)]
    star = ri.Graph([(0, v) for v in range(1, 100_001)])
    assert ri.count(star) == 2**100_000 + 1
    assert ri.count(star, 4) == math.comb(100_000, 4)
    assert mpmath.log(ri.partition_function(star, 1e300)) == pytest.approx(3e7 * math.log(10))


def test_kinds_of_fugacity():
    edge, prime = path(2), 2**31 - 1
    assert ri.partition_function(edge, Fraction(1, prime)) == 1 + Fraction(2, prime)
    assert ri.partition_function(edge, 10**400) == 1 + 2 * 10**400
    assert ri.partition_function(edge, np.int64(3)) == 7
    assert isinstance(ri.mean_size(edge, 2), Fraction)
    assert isinstance(ri.mean_size(edge, 2.0), mpmath.mpf)
    with mpmath.workdps(60):
        assert abs(ri.partition_function(edge, +mpmath.pi) - 1 - 2 * mpmath.pi) < 1e-58
    with pytest.raises(ValueError, match="positive"):
        ri.mean_size(edge, 0)


@pytest.mark.parametrize(("n", "d"), [(300, 10), (1000, 200), (20_000, 3)])
def test_a_hopeless_count_is_refused_with_an_estimate(n, d):
    with pytest.raises(ri.OutOfReach, match=r"would take .* GB.*estimate_log_count"):
        ri.count(ri.random_regular(n, d, seed=1))


def test_the_memory_limit_holds():
    with pytest.raises(ri.OutOfReach, match=r"memory_limit is 0\.001 GB"):
        ri.count(ri.gnm(80, d=10, seed=1), memory_limit=1e6)


def test_small_sets_of_a_graph_too_large_to_count():
    graph = ri.gnm(300, d=10, seed=1)
    triangles = sum(nx.triangles(nx.Graph(graph.edges().tolist())).values()) // 3
    wedges = sum(math.comb(d, 2) for d in graph.degrees())
    assert ri.count(graph, 3) == math.comb(300, 3) - graph.m * 298 + wedges - triangles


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
