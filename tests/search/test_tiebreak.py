import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import pyrandis as ri

DRAWS = [
    lambda rng: 1,
    lambda rng: rng.randint(0, 1),
    lambda rng: rng.randint(-2, 3),
    lambda rng: rng.choice([0.1, 0.2, 0.3, -0.5]),
    lambda rng: Fraction(rng.randint(1, 4), 3),
]
PROBLEMS = {
    ri.solve: lambda g, s: not any(g.has_edge(*e) for e in itertools.combinations(s, 2)),
    ri.max_clique: lambda g, s: all(g.has_edge(*e) for e in itertools.combinations(s, 2)),
    ri.min_vertex_cover: lambda g, s: all(u in s or v in s for u, v in g.edges),
}


def total(values, vertices):
    return sum(Fraction(values[v]) for v in vertices)


def solutions(solver, g, include=(), exclude=()):
    subsets = (set(s) for k in range(len(g) + 1) for s in itertools.combinations(g, k))
    allowed = (s for s in subsets if s >= set(include) and s.isdisjoint(exclude))
    return [s for s in allowed if PROBLEMS[solver](g, s)]


@pytest.mark.parametrize("solver", PROBLEMS)
@pytest.mark.parametrize("seed", range(50))
def test_against_brute_force(solver, seed):
    rng, sign = random.Random(seed), -1 if solver is ri.min_vertex_cover else 1
    g = nx.gnp_random_graph(9, rng.uniform(0.1, 0.7), seed=seed)
    weights, ties = ([draw(rng) for _ in g] for draw in (DRAWS[seed % 5], DRAWS[seed // 5 % 5]))
    forced = {"include": [0], "exclude": [1]} if seed > 24 else {}
    best = max((sign * total(weights, s), total(ties, s)) for s in solutions(solver, g, **forced))
    found = solver(g, weights=weights, tiebreak=ties, **forced)
    assert (sign * total(weights, found.vertices), total(ties, found.vertices)) == best
    assert found.optimal
    assert found.lower_bound == found.weight == found.upper_bound
    assert found.trace[-1, 1] == float(found.weight)
    reached = solver(g, weights=weights, tiebreak=ties, target=found.weight, **forced)
    assert reached.weight == found.weight
    beyond = found.weight + sign
    assert solver(g, weights=weights, tiebreak=ties, cutoff=beyond, **forced).stopped != "effort"


def test_without_a_proof_the_bounds_are_those_of_the_weight():
    graph, ties = ri.gnm(3000, d=12, seed=1), np.random.default_rng(1).random(3000)
    found, plain = (ri.solve(graph, tiebreak=x, effort=0.05, seed=1) for x in (ties, None))
    assert not found.optimal
    assert 0.99 * plain.size < found.size == found.weight < found.upper_bound < graph.n
    assert ties[found.mask].mean() > ties[plain.mask].mean()


def test_prices_and_ratings_fit_together():
    rng, graph = np.random.default_rng(1), ri.gnm(5000, d=1.5, seed=1)
    prices, ratings = rng.choice([0.99, 19.99, 499.99], 5000), rng.integers(1, 50, 5000)
    found = ri.solve(graph, weights=prices, tiebreak=ratings / 10)
    whole = ri.solve(graph, weights=prices, tiebreak=ratings)
    assert found.optimal
    assert ratings[found.mask].sum() == ratings[whole.mask].sum()


def test_a_tiebreak_too_fine_for_a_proof_is_not_called_optimal():
    found = ri.solve(ri.Graph([(0, 1), (2, 3)]), tiebreak=[1e-60, 2e-60, 1, 1e60])
    assert (found.optimal, found.lower_bound, found.upper_bound) == (False, 2, 2)


def test_a_tiebreak_is_given_as_weights_are():
    g = nx.Graph([("a", "b")])
    nx.set_node_attributes(g, {"a": 1, "b": 2}, "age")
    for ties in ("age", {"b": True, "a": False}, [0, 0.5]):
        assert ri.solve(g, tiebreak=ties).vertices.tolist() == ["b"]
    with pytest.raises(ValueError, match=r"tiebreak .* 2 entries"):
        ri.solve(g, tiebreak=[1])


@pytest.mark.parametrize("solver", PROBLEMS)
@pytest.mark.parametrize("seed", range(30))
def test_no_change_to_a_start_can_be_undone_for_free(solver, seed):
    rng, sign = random.Random(seed), -1 if solver is ri.min_vertex_cover else 1
    g = nx.gnp_random_graph(11, 0.75 if solver is ri.max_clique else 0.25, seed=seed)
    weights = [rng.randint(1, 1 + seed % 3) for _ in g]
    start, forced = rng.choice(solutions(solver, g)), {"include": [0], "exclude": [1]}
    allowed = solutions(solver, g, **forced)
    found = set(solver(g, weights=weights, start=start, **forced).vertices.tolist())
    best = max(sign * total(weights, s) for s in allowed)
    optimal = [s for s in allowed if sign * total(weights, s) == best]
    assert found in optimal
    assert not any(s ^ start < found ^ start for s in optimal)


def test_forcing_one_vertex_moves_few():
    graph = ri.unit_disk(3000, 7, seed=1)
    first = ri.solve(graph, seed=1)
    for v in np.flatnonzero(~first.mask)[:8]:
        second = ri.solve(graph, start=first.vertices, include=[v], seed=2)
        assert second.optimal
        assert second.size == ri.solve(graph, include=[v]).size
        assert (first.mask != second.mask).sum() < 30
