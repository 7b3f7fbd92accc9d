import math
import pickle
import random
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from oracles import alpha, from_networkx, independent, integer_program, small_graph, structured

import pyrandis as ri

DRAWS = {
    "small": lambda rng: rng.randint(1, 4),
    "signed": lambda rng: rng.randint(-3, 20),
    "huge": lambda rng: 2**70 + rng.randint(0, 3),
    "float": lambda rng: rng.random(),
    "close": lambda rng: 1 + rng.randint(0, 2) * 2.0**-52,
    "fraction": lambda rng: Fraction(rng.randint(0, 9), rng.randint(1, 9)),
}


@pytest.mark.parametrize("kind", DRAWS)
def test_against_brute_force(kind):
    for seed in range(500):
        rng, plain = random.Random(seed), small_graph(seed, most=26)
        weights = [DRAWS[kind](rng) for _ in range(plain.n)]
        graph, exact = ri.Graph(plain, weights=weights), list(map(Fraction, weights))
        best = alpha(plain, exact)
        for solver, expected in [
            (ri.solve, best),
            (ri.max_clique, alpha(plain.complement(), exact)),
            (ri.min_vertex_cover, sum(exact) - best),
        ]:
            found = solver(graph, seed=seed, method=["auto", "exact"][seed % 2])
            assert sum(exact[v] for v in found.vertices) == expected, seed
            assert found.optimal
            assert (
                found.weight == found.lower_bound == found.upper_bound == type(weights[0])(expected)
            )
        annealed = ri.solve(graph, method="anneal", effort=1e-3, seed=seed)
        assert independent(plain, annealed.vertices.tolist())
        assert annealed.weight <= type(weights[0])(best) <= annealed.upper_bound


@pytest.mark.parametrize(("n", "d"), [(70, 12), (120, 6), (150, 4), (300, 4), (2000, 3)])
def test_larger_graphs_against_integer_programming(n, d):
    graph, weights = ri.gnm(n, d=d, seed=1), np.random.default_rng(1).integers(1, 201, n)
    best = integer_program(graph, weights)
    found = ri.solve(graph, weights=weights, method="exact", seed=1)
    assert (found.weight, found.optimal) == (best, True)
    assert (
        ri.solve(graph, weights=weights, method="anneal", effort=0.03, seed=1).weight
        >= 0.998 * best
    )


def test_cliques_of_a_sparse_graph_against_networkx():
    graph = nx.powerlaw_cluster_graph(800, 5, 0.7, seed=1)
    nx.set_node_attributes(graph, {v: v % 17 for v in graph}, "weight")
    found = ri.max_clique(graph)
    assert (found.weight, found.optimal) == (nx.max_weight_clique(graph)[1], True)


def test_weights_of_very_different_size_give_no_false_claim():
    found = ri.solve(ri.Graph([(1, 2), (2, 3)], weights=[1e200, 1e-200, 5e-200, 1e-200]))
    assert 0 in found.vertices
    assert found.vertices.tolist() == [0, 2] or not found.optimal
    assert found.upper_bound >= found.weight == 1e200


def test_stars_and_paths_are_proved():
    star = ri.Graph([(0, v) for v in range(1, 100_001)], weights=[100_001] + [1] * 100_000)
    assert ri.solve(star).vertices.tolist() == [0]
    assert ri.solve(from_networkx(nx.path_graph(100_000)), weights=np.arange(100_000) % 7).optimal


def greedy_by_ratio(graph, weights):
    """The weight of that set, or None if two ratios were ever too close to call."""
    left, total = graph.to_networkx(), 0
    while left:
        ranked = sorted((weights[v] / (1 + degree), v) for v, degree in left.degree)
        ratio, v = ranked[-1]
        if len(ranked) > 1 and ranked[-2][0] > 0.99 * ratio:
            return None
        total += weights[v]
        left.remove_nodes_from([v, *left[v]])
    return total


@pytest.mark.parametrize("p", [0.1, 0.3, 0.6])
def test_the_first_set_is_no_lighter_than_greedy_by_ratio(p):
    pairs = []
    for seed in range(100):
        graph = ri.gnp(100, p, seed=seed)
        weights = np.random.default_rng(seed).integers(1, 10**6, graph.n)
        if expected := greedy_by_ratio(graph, weights):
            first = ri.solve(graph, weights=weights, effort=1e-9, seed=1).steps[0]
            assert first["name"] == "greedy"
            pairs.append((first["value_gained"], expected))
    assert all(found >= expected for found, expected in pairs)
    assert sum(found == expected for found, expected in pairs) >= 5


def test_a_time_limit_and_a_start():
    graph, sigma = ri.planted(3000, 100, d=300, seed=1)
    found = ri.solve(graph, weights=np.full(3000, 0.5), time_limit=0, start=sigma)
    assert 50 <= found.weight < found.upper_bound


def test_weights_are_never_silently_ignored(tmp_path):
    graph = ri.Graph([(0, 1), (1, 2)], weights=[1, 5, 1])
    for call in [
        lambda: ri.solve(graph, method="greedy"),
        lambda: ri.count(graph),
        lambda: ri.metropolis(graph, 1, 1),
        lambda: ri.write(graph, tmp_path / "g.txt"),
    ]:
        with pytest.raises(ValueError, match="weights=False"):
            call()
    assert ri.solve(graph, weights=False).size == 2


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, math.nan], "weight of vertex 'b' must be a finite number, not nan"),
        ([1, "2"], "weight of vertex 'b'"),
        ({"a": 1}, "weight of vertex 'b'"),
        ([1e308, 1e308], "at most 1e300"),
        ([1], "must have 2 entries"),
        ("cost", "no vertex has the attribute 'cost'"),
    ],
)
def test_bad_weights(weights, message):
    with pytest.raises(ValueError, match=message):
        ri.Graph([("a", "b")], weights=weights)


@pytest.mark.parametrize(
    ("name", "weights"),
    [("g.mis", [0.1, -2, 2**70 + 1, Fraction(1, 3)]), ("g.graph", [1, 0, 2**40, 3])],
)
def test_weights_survive_files_and_pickles(tmp_path, name, weights):
    ri.write(pickle.loads(pickle.dumps(ri.Graph([(0, 1)], 4, weights))), tmp_path / name)
    assert ri.read(tmp_path / name).weights.tolist() == weights


@pytest.mark.parametrize(
    "text",
    [
        "p edge 3 2\nn 2 5\ne 1 2\ne 2 3\n",
        "p edge 3 2\ne 1 2\ne 2 3\nn 1 1\nn 2 5\nn 3 1\n",
        "3 2 10\n1 2\n5 1 3\n1 2\n",
        "3 2 011\n1 2 9\n5 1 9 3 9\n1 2 9\n",
    ],
)
def test_the_command_uses_a_files_weights(command, text):
    Path("g.graph").write_text(text)
    assert command("solve g.graph --json -o set").json["vertices"] == [2]
    assert command("verify g.graph set --json").json["weight"] == 5
    assert command("solve g.graph --json --unweighted").json["vertices"] == [1, 3]


def test_the_trace_counts_every_component_from_the_start():
    part = ri.gnm(3000, d=12, seed=1).edges()
    graph = ri.Graph(np.vstack([part, part + 3000]), weights=np.arange(6000) % 9 + 1)
    found = ri.solve(graph, method="anneal", effort=0.1, seed=1, threads=1)
    first, last = ri.solve(graph, method="anneal", effort=1e-9, seed=1).weight, found.weight
    # Each anneal makes half of the gain over the greedy set.
    assert any(first < value < (first + last) / 2 for value in found.trace[:, 1])


@pytest.mark.parametrize("bits", [57, 58, 59, 121, 122])
def test_weights_that_nearly_fill_the_words(bits):
    for seed in (0, 1, 2, 7):
        graph, small = structured(seed, 150)
        unit = (2**bits - 1) // int(small.sum() + 1)
        weights = [int(w) * unit + (v % 2) for v, w in enumerate(small)]
        found = ri.solve(graph, weights=weights, method="exact", seed=1)
        assert small[found.mask].sum() == integer_program(graph, small)
        assert found.upper_bound >= found.weight
