import itertools
import math
from collections import Counter

import numpy as np
import pytest
from oracles import edge_set, fits

import pyrandis as ri


def graphs_with(n, m, allowed=lambda pair: True):
    pairs = [frozenset(pair) for pair in itertools.combinations(range(n), 2)]
    return [frozenset(edges) for edges in itertools.combinations(filter(allowed, pairs), m)]


def draws(generate, count=6000):
    return [edge_set(generate(seed)) for seed in range(count)]


def tilted(law):
    """The law with graphs that have the edge 01 made 25% more likely."""
    return {g: w * (1.25 if frozenset((0, 1)) in g else 1) for g, w in law.items()}


@pytest.mark.parametrize(("n", "m"), [(5, 1), (4, 3), (6, 14)])
def test_gnm_law(n, m):
    samples, law = (
        draws(lambda seed: ri.gnm(n, m, seed=seed), 15000),
        dict.fromkeys(graphs_with(n, m), 1),
    )
    assert fits(samples, law)
    assert not fits(samples, tilted(law)) or m == 14


def test_gnm_law_where_a_surplus_is_discarded():
    samples = draws(lambda seed: ri.gnm(7, 2, seed=seed), 15000)
    assert fits(samples, dict.fromkeys(graphs_with(7, 2), 1))


@pytest.mark.parametrize("p", [0.1, 0.5, 0.85])
def test_gnp_law(p):
    def law(p):
        return {g: p**m * (1 - p) ** (6 - m) for m in range(7) for g in graphs_with(4, m)}

    samples = draws(lambda seed: ri.gnp(4, p, seed=seed))
    assert fits(samples, law(p))
    assert not fits(samples, law(p + 0.03))


def test_gnm_star_law():
    def law(pairs):
        sequences = itertools.product(pairs, repeat=3)
        return Counter(frozenset(frozenset(e) for e in s if e[0] != e[1]) for s in sequences)

    pairs = list(itertools.product(range(4), repeat=2))
    samples = draws(lambda seed: ri.gnm_star(4, 3, seed=seed))
    assert fits(samples, law(pairs))
    assert not fits(samples, law(pairs[1:]))


def test_planted_law():
    law = {
        (sigma, g): 1
        for sigma in itertools.combinations(range(4), 2)
        for g in graphs_with(4, 2, lambda pair, sigma=sigma: pair != set(sigma))
    }
    pairs = [ri.planted(4, 2, 2, seed=seed) for seed in range(15000)]
    samples = [(tuple(sigma.tolist()), edge_set(g)) for g, sigma in pairs]
    assert fits(samples, law)
    assert not fits(samples, {x: 1.25 if 0 in x[0] else 1 for x in law})


@pytest.mark.parametrize(("n", "d"), [(6, 2), (6, 3), (6, 1)])
def test_regular_law(n, d):
    regular = [
        g for g in graphs_with(n, n * d // 2) if set(Counter(itertools.chain(*g)).values()) == {d}
    ]
    samples, law = (
        draws(lambda seed: ri.random_regular(n, d, seed=seed), 12000),
        dict.fromkeys(regular, 1),
    )
    assert fits(samples, law)
    assert not fits(samples, tilted(law))


def test_switched_regular_graphs_have_the_triangles_of_uniform_ones():
    def triangles(adjacency):
        return np.einsum("kij,kjl,kli->k", adjacency, adjacency, adjacency, optimize=True) / 6

    n, d, rng = 12, 5, np.random.default_rng(1)
    uniform = []
    for _ in range(10):
        pairs = np.sort(
            rng.permuted(np.tile(np.arange(n).repeat(d), (100_000, 1)), axis=1).reshape(-1, 30, 2)
        )
        keys = np.sort(pairs[..., 0] * n + pairs[..., 1])
        uniform += list(pairs[(np.diff(keys) > 0).all(axis=1) & (keys % (n + 1) > 0).all(axis=1)])
    ours = [ri.random_regular(n, d, seed=seed).edges() for seed in range(2000)]
    counts = []
    for graphs in (uniform, ours):
        adjacency = np.zeros((len(graphs), n, n))
        for matrix, edges in zip(adjacency, graphs, strict=True):
            matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = 1
        counts.append(triangles(adjacency))
    error = math.sqrt(sum(c.var() / len(c) for c in counts))
    assert error < 0.12
    assert abs(counts[0].mean() - counts[1].mean()) < 4 * error


def test_every_feasible_regular_graph_is_generated():
    cases = [(n, d) for n in range(1, 25) for d in range(n)] + [(400, 199), (400, 397), (5000, 30)]
    for n, d in cases:
        if n * d % 2 == 0:
            graph = ri.random_regular(n, d, seed=n)
            assert set(ri.Graph(graph.edges(), n).degrees()) == {d}


@pytest.mark.parametrize(("n", "k", "d"), [(6, 2, 2), (6, 2, 3), (6, 3, 1)])
def test_planted_regular_law(n, k, d):
    law = {
        (sigma, g): 1
        for sigma in itertools.combinations(range(n), k)
        for g in graphs_with(n, n * d // 2, lambda pair, sigma=sigma: not pair <= set(sigma))
        if Counter(itertools.chain(*g)) == dict.fromkeys(range(n), d)
    }
    pairs = [ri.planted_regular(n, k, d, seed=seed) for seed in range(15000)]
    samples = [(tuple(sigma.tolist()), edge_set(g)) for g, sigma in pairs]
    assert fits(samples, law)
    assert not fits(samples, {x: 1.3 if frozenset((0, 1)) in x[1] else 1 for x in law})


def test_a_switched_planted_graph_is_a_regular_one_weighted_by_its_sets():
    n, k, d = 12, 4, 5
    uniform = [ri.count(ri.random_regular(n, d, seed=seed), k) for seed in range(6000)]
    planted = [ri.count(ri.planted_regular(n, k, d, seed=seed)[0], k) for seed in range(2000)]
    weighted = np.average(uniform, weights=uniform)
    assert np.mean(planted) == pytest.approx(weighted, rel=0.04)
    assert np.mean(uniform) < 0.92 * weighted


def test_every_feasible_planted_regular_graph_is_generated():
    cases = [
        (n, k, d) for n in range(1, 17) for d in range(n) for k in {0, 1, n // 3, n // 2, n - d}
    ]
    for n, k, d in [*cases, (200, 100, 100), (200, 60, 140), (4000, 260, 100), (1000, 500, 3)]:
        if n * d % 2 == 0 and (d == 0 or k <= min(n // 2, n - d)):
            graph, sigma = ri.planted_regular(n, k, d, seed=n)
            assert set(ri.Graph(graph.edges(), n).degrees()) == {d}
            assert len(set(sigma)) == k
            assert not np.isin(graph.edges(), sigma).all(axis=1).any()
        else:
            with pytest.raises(ValueError, match=r"must be even|k must be at most"):
                ri.planted_regular(n, k, d)


def test_extreme_densities():
    assert [ri.gnm(n, 0).n for n in (0, 1)] == [0, 1]
    assert ri.gnm(60, 1770).m == ri.gnp(60, 1).m == 1770
    assert ri.gnp(60, 0).m == ri.gnp(60, 1e-320).m == ri.planted(9, 9, 0)[0].m == 0
    assert ri.gnm(200_000, 3).m == 3
    assert ri.gnm(1000, d=np.uint8(70)).m == 35_000
    assert abs(ri.gnp(100_000, d=10, seed=1).m - 499_995) < 4 * math.sqrt(500_000)


def test_a_drawn_seed_is_reported():
    graph = ri.gnm(100, d=4)
    assert edge_set(ri.gnm(100, d=4, seed=graph.seed)) == edge_set(graph)
    assert ri.gnm(100, d=4).seed != graph.seed


def test_a_solver_does_not_replay_the_planted_set():
    graph, sigma = ri.planted(3000, 300, d=50, seed=5)
    found = ri.solve(graph, method="greedy", seed=5).vertices
    assert len(np.intersect1d(found, sigma)) < 100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ri.gnm(4, 7), r"at most n\(n-1\)/2 = 6, not 7"),
        (lambda: ri.gnm(4, d=4), "d must be at most n - 1 = 3"),
        (lambda: ri.gnm(4), "give either m or d"),
        (lambda: ri.gnm(4, 2, d=1), "not both"),
        (lambda: ri.gnm(-1, 0), "n must be at least 0, not -1"),
        (lambda: ri.gnm(4.5, 1), "n must be a whole number"),
        (lambda: ri.gnm(4, 1, seed=-1), "seed must be at least 0"),
        (lambda: ri.gnm(10**12, d=3), "n must be at most"),
        (lambda: ri.gnp(10**6, 0.5), "m must be at most"),
        (lambda: ri.gnp(4, 1.5), "between 0 and 1, not 1.5"),
        (lambda: ri.gnp(4, math.nan), "p must be finite"),
        (lambda: ri.gnm_star(0, 1), "m must be 0"),
        (lambda: ri.random_regular(5, 3), "must be even"),
        (lambda: ri.random_regular(4, 4), "below n = 4"),
        (lambda: ri.planted(4, 5, 0), "k must be at most n = 4"),
        (lambda: ri.planted(4, 3, 4), "m must be at most 3"),
    ],
)
def test_impossible_parameters(call, message):
    with pytest.raises(ValueError, match=message):
        call()
