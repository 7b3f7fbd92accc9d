import math
import random
from collections import Counter
from fractions import Fraction

import mpmath
import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, by_recursion, from_networkx, king, small_graph, structured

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


@pytest.mark.parametrize(("n", "d"), [(300, 10), (1000, 200), (20_000, 3), (100_000, 10)])
def test_a_hopeless_count_is_refused_with_an_estimate(n, d):
    with pytest.raises(ri.OutOfReach, match=r"would take .* GB.*estimate_log_count"):
        ri.count(ri.random_regular(n, d, seed=1))


def test_the_memory_limit_holds():
    with pytest.raises(ri.OutOfReach, match=r"memory_limit is 0\.001 GB"):
        ri.count(ri.gnm(100, d=10, seed=1), memory_limit=1e6)


def test_small_sets_of_a_graph_too_large_to_count():
    graph = ri.gnm(300, d=10, seed=1)
    triangles = sum(nx.triangles(nx.Graph(graph.edges().tolist())).values()) // 3
    wedges = sum(math.comb(d, 2) for d in graph.degrees())
    assert ri.count(graph, 3) == math.comb(300, 3) - graph.m * 298 + wedges - triangles


def test_a_fugacity_for_each_vertex():
    for seed in range(150):
        graph, rng = small_graph(seed), random.Random(seed)
        pool = [0, 1, 3, Fraction(2, 7), Fraction(5, 3), Fraction(1, 2**31 - 1), 10**30][
            : 2 + seed % 6
        ]
        fugacities = [rng.choice(pool) for _ in range(graph.n)]
        terms = [(len(s), math.prod(fugacities[v] for v in s)) for s in all_sets(graph)]
        z = sum(term for _, term in terms)
        assert ri.partition_function(graph, fugacities) == z
        assert ri.mean_size(graph, dict(enumerate(fugacities))) == Fraction(
            sum(k * term for k, term in terms), z
        )
        assert ri.partition_function(graph, np.array(fugacities, float)) == pytest.approx(
            float(z), rel=1e-13
        )


def test_every_method_gives_the_count_of_an_independent_recursion():
    for seed in range(16):
        graph, _ = structured(seed, 60)
        assert ri.independence_polynomial(graph) == by_recursion(graph)
        assert ri.count(graph) == sum(by_recursion(graph))


@pytest.mark.parametrize(
    "graph",
    [ri.random_regular(120, 3, seed=1), king(16, 1), ri.gnp(90, 0.2, seed=1)],
    ids=["tree", "sweep", "branching"],
)
def test_threads_change_no_result(graph):
    total = ri.count(graph, threads=1)
    assert total == ri.count(graph, threads=3) == sum(ri.independence_polynomial(graph, threads=3))
    assert total == pytest.approx(ri.partition_function(graph, 1.0), rel=1e-12)

    one, three = (ri.sample(graph, 20, k=5, seed=1, threads=threads) for threads in (1, 3))
    assert np.array_equal(one, three)


def test_tables_that_do_not_fit_are_folded_in_slices():
    torus = from_networkx(nx.grid_2d_graph(9, 9, periodic=True))
    graph = ri.gnm(110, d=4, seed=1)
    assert ri.count(torus, memory_limit=4e5) == 215560806324388
    assert ri.count(graph, memory_limit=1e6) == ri.count(graph)
    assert ri.degeneracies(graph, memory_limit=1e6) == ri.degeneracies(graph)


def test_long_graphs_against_their_recurrences():
    n, a, b = 50_000, 1, 2
    for _ in range(n):
        a, b = b, a + b
    assert ri.count(path(n)) == a
    assert ri.count(path(n), 3) == math.comb(n - 2, 3)
    assert ri.count(path(n), n // 2 - 3) == math.comb(n // 2 + 4, 7)
    a, b = 1, 3
    for _ in range(n // 2):
        a, b = b, a + 2 * b
    assert ri.count(from_networkx(nx.ladder_graph(n // 2))) == a
    triangles = ri.Graph([(v, v - v % 3 + (v + 1) % 3) for v in range(30_000)])
    assert ri.partition_function(triangles, 5) == 16**10_000


def test_a_large_tree_against_a_pass_from_its_leaves():
    rng, n = random.Random(1), 30_000
    parents = [max(0, v - rng.randint(1, 6)) for v in range(n)]
    without, inside = [1] * n, [1] * n
    for v in range(n - 1, 0, -1):
        without[parents[v]] *= without[v] + inside[v]
        inside[parents[v]] *= without[v]
        without[v] = inside[v] = None
    assert ri.count(ri.Graph([(v, parents[v]) for v in range(1, n)])) == without[0] + inside[0]
