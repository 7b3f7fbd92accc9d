import itertools
import random

import numpy as np
import pandas as pd
import pytest
from oracles import edge_set, integer_program
from scipy import sparse
from scipy.spatial.distance import pdist

import pyrandis as ri


def cliques(groups):
    pairs = (pair for group in groups for pair in itertools.combinations(set(group), 2))
    return frozenset(map(frozenset, pairs))


@pytest.mark.parametrize("dimension", [1, 2, 3, 7, 100])
@pytest.mark.parametrize("radius", [0, 0.1, 0.8, 1e9])
def test_points(dimension, radius):
    rng = np.random.default_rng(dimension)
    points = rng.normal(size=(200, dimension)) * rng.uniform(0.01, 1, dimension)
    points[:5], points[5] = points[6:11], 1e150
    pairs = itertools.compress(itertools.combinations(range(200), 2), pdist(points) <= radius)
    assert edge_set(ri.Graph.from_points(points, radius)) == frozenset(map(frozenset, pairs))


def test_rounding_does_not_decide_a_lattice():
    sites = 5.3e-6 * np.array(list(itertools.product(range(20), repeat=2)))
    assert ri.Graph.from_points(sites, 5.3e-6).m == 2 * 20 * 19
    assert ri.Graph.from_points(sites, 5.3e-6 * 2**0.5).m == ri.king(20, 1).m


def test_named_points():
    table = pd.DataFrame({"x": [0, 5, 1], "y": [0, 0, 0]}, index=[30, 10, 20])
    for points in (table, {30: (0, 0), 10: (5, 0), 20: (1, 0)}):
        g = ri.Graph.from_points(points, 1, weights=[3, 1, 2])
        assert (g.edges().tolist(), g.weights.tolist()) == ([[30, 20]], [3, 1, 2])
        assert g.coordinates[:, 0].tolist() == [0, 5, 1]


def test_groups():
    g = ri.Graph.from_groups([[*"xyzx"], [*"zw"], []])
    assert edge_set(g) == cliques(["xyz", "zw"])
    assert ri.Graph.from_groups([[102, 101], [7]]).vertices().tolist() == [7, 101, 102]
    g = ri.Graph.from_groups(np.array([[3, 1], [1, 0]]), weights=[1, 2, 3, 4, 5])
    assert (edge_set(g), ri.solve(g).weight) == (cliques([[3, 1], [1, 0]]), 13)
    g = ri.Graph.from_groups({"room": ["a", "b"]}, weights={"a": 1, "b": 2, "c": 4})
    assert ri.solve(g).vertices.tolist() == ["b", "c"]


@pytest.mark.parametrize("seed", range(60))
def test_groups_never_mislead_the_bound(seed):
    rng = random.Random(seed)
    n = rng.choice([15, 90, 120])
    groups = [
        rng.sample(range(n), rng.choice([2, 2, 3, 5])) for _ in range(rng.randint(n // 2, 2 * n))
    ]
    weights = [rng.randint(0, 9) if seed % 2 else 1 for _ in range(n)]
    g = ri.Graph.from_groups(groups, weights)
    assert edge_set(g) == cliques(groups)
    for graph in (g, g.subgraph(range(n - 3))):
        best = integer_program(graph, graph.weights)
        assert ri.solve(graph, method="exact", threads=1).weight == best
        brief = ri.solve(graph, effort=1e-4, seed=seed, threads=1)
        assert brief.weight <= best <= brief.upper_bound


def test_groups_are_the_first_cliques():
    rb, name = ri.model_rb(40, 20, 0.3, seed=1), np.random.default_rng(1).permutation(800)
    groups = [*name[rb.edges()].tolist(), *name.reshape(40, 20).tolist()]
    assert ri.solve(ri.Graph.from_groups(groups), effort=0.002, seed=1).upper_bound == 40
    assert ri.solve(ri.Graph(name[rb.edges()]), effort=0.002, seed=1).upper_bound > 40


def test_matrices_and_edge_index():
    g = ri.gnm(12, 20, seed=1)
    dense = g.to_scipy().toarray()
    forms = dense, dense.tolist(), dense > 0, np.triu(dense) * -0.5, sparse.coo_array(dense)
    assert all(edge_set(ri.Graph.from_matrix(form)) == edge_set(g) for form in forms)
    table = pd.DataFrame([[1, 0, 0], [0, 0, 1], [0, 0, 0]], index=[*"abc"], columns=[*"bca"])
    assert edge_set(ri.Graph.from_matrix(table)) == cliques(["ab"])
    both = ri.Graph.from_edge_index(np.hstack([g.edges().T, g.edges().T[::-1]]), 14)
    assert (both.n, edge_set(both)) == (14, edge_set(g))
    assert ri.Graph.from_edge_index([[0, 1], [2, 3]], 4).edges().tolist() == [[0, 2], [1, 3]]
    assert ri.Graph.from_edge_index([[], []], 3).n == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ri.Graph(np.eye(4)), "from_matrix"),
        (lambda: ri.Graph(np.eye(4, dtype=bool)), "from_matrix"),
        (lambda: ri.Graph([[0, 1, 0], [1, 0, 1], [0, 1, 0]]), "from_matrix"),
        (lambda: ri.Graph(np.zeros((2, 9), int)), "from_edge_index"),
        (lambda: ri.Graph(np.full((9, 2), 0.5)), "from_points"),
        (lambda: ri.Graph(np.full((9, 3), 0.5)), "from_points"),
        (lambda: ri.Graph([["a", "b", "c"], ["a", "d"]]), "from_groups"),
        (lambda: ri.solve(np.eye(4)), "from_matrix"),
        (lambda: ri.Graph.from_edge_index(np.zeros((9, 2), int), 4), r"Graph\(edges\)"),
        (lambda: ri.Graph.from_edge_index([[0], [4]], 4), "below n = 4"),
        (lambda: ri.Graph.from_matrix(np.zeros((2, 9))), "from_edge_index"),
        (lambda: ri.Graph.from_matrix([[0, np.nan], [1, 0]]), "NaN in row 0"),
        (lambda: ri.Graph.from_points([[0, 1], [np.inf, 0]], 1), "row 1"),
        (lambda: ri.Graph.from_points([[0, 1], [0]], 1), "rectangular"),
        (lambda: ri.Graph.from_points(np.zeros((300_000, 2)), 1), r"about 4.5e\+10 pairs"),
        (lambda: ri.Graph.from_groups(["ab"]), "collections of vertices"),
        (lambda: ri.Graph.from_groups([["a", None]]), "missing"),
        (lambda: ri.Graph.from_groups([range(100_000)]), r"about 5e\+09 pairs"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.parametrize("spacing", [1, 0.03, 5.3, 7000])
@pytest.mark.parametrize("rounded", [lambda x: x.round(6), np.float32])
@pytest.mark.parametrize("side", [4, 60])
def test_a_rounded_lattice_keeps_its_edges(spacing, rounded, side):
    cells = np.array(list(itertools.product(range(side), repeat=2)))
    sites = rounded(spacing * cells @ [[1, 0], [0.5, 0.75**0.5]])
    assert ri.Graph.from_points(sites, spacing).m == (side - 1) * (3 * side - 1)
    assert ri.Graph.from_points(sites, spacing * 0.999).m == 0


def test_scattered_points_are_not_widened():
    points = np.random.default_rng(1).uniform(50, 50.02, (2000, 2)).round(6)
    gaps, radius = pdist(points), 0.0020000001
    assert (
        (gaps <= radius).sum() == ri.Graph.from_points(points, radius).m < (gaps < 0.002001).sum()
    )
