import itertools
import math
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, from_networkx, independent, small_graph
from scipy.sparse.csgraph import connected_components

import pyrandis as ri
from pyrandis import landscape


def sets_of_size(graph, k):
    return [frozenset(s) for s in all_sets(graph) if len(s) == k]


def random_pairs(count):
    for seed in range(count):
        rng, graph = random.Random(seed), ri.gnm(11, 6 + seed % 12, seed=seed)
        sets = sets_of_size(graph, rng.randint(1, 4))
        if len(sets) > 1:
            yield graph, *rng.sample(sets, 2)


def terminal_sets(graph, rho, v):
    """All of them, straight from Definition 3."""
    near = {u: set(graph.neighbors(u).tolist()) for u in range(graph.n)}
    size = len(near[v] & rho)
    pool = [w for w in near if w != v and len(near[w] & rho) == 1 and near[w] & rho <= near[v]]
    candidates = itertools.combinations(pool, size) if size <= 14 * graph.m / graph.n else []
    return [c for c in candidates if independent(graph, [*c, v])]


def test_augmenting_vertices_and_moves_against_the_definition():
    extra_overlap = meetings = 0
    for graph, sigma, tau in random_pairs(500):
        found = landscape.augmenting_vertices(graph, sigma, tau)
        for v in range(graph.n):
            terminals = [terminal_sets(graph, rho, v) for rho in (sigma, tau)]
            outside = v not in sigma | tau and not set(graph.neighbors(v).tolist()) & sigma & tau
            assert (v in found) == (outside and all(terminals))
            if v not in found:
                continue
            a, b = (set(t.tolist()) for t in found[v])
            assert tuple(sorted(a)) in terminals[0]
            assert tuple(sorted(b)) in terminals[1]
            left, right = (set(s.tolist()) for s in landscape.collide(graph, sigma, tau, v, seed=v))
            assert len(left) == len(right) == len(sigma)
            assert independent(graph, left)
            assert independent(graph, right)
            grown = len(sigma & tau) + 1 + len(a & tau) + len(b & sigma) + len(a & b)
            assert len(left & right) == min(len(sigma), grown)
            extra_overlap += grown > len(sigma & tau) + 1
            meetings += grown > len(sigma)
    assert min(extra_overlap, meetings) > 20


def test_paths_are_walks_of_k_sets():
    large = ri.gnm(1500, d=10, seed=1)
    ends = [set(ri.solve(large, method="greedy", seed=s).vertices[s::2].tolist()) for s in (0, 1)]
    ends = [set(list(s)[:170]) for s in ends]
    outcomes = []
    for graph, sigma, tau in [*random_pairs(300), (large, *ends)]:
        path = landscape.connect(graph, sigma, tau, seed=1)
        sets = [set(s.tolist()) for s in path]
        assert sets[0] == sigma
        assert len(sets) == len(path) == path.length + 1
        assert all(len(s) == len(sigma) and independent(graph, s) for s in sets)
        assert path.largest_hop == max((len(a ^ b) for a, b in itertools.pairwise(sets)), default=0)
        if path.connected:
            assert sets[-1] == tau
        else:
            assert sets[-1] == set(path.stalled_at[0].tolist())
            assert not landscape.augmenting_vertices(graph, *path.stalled_at)
        outcomes.append(path.connected)
    assert outcomes[-1]
    assert not all(outcomes)


def distances(sets):
    members = np.zeros((len(sets), sets.max(initial=0) + 1))
    np.put_along_axis(members, sets, 1, axis=1)
    return 2 * (sets.shape[1] - members @ members.T)


def cluster_cases():
    for seed in range(120):
        graph = small_graph(seed, most=14)
        yield from ((graph, k) for k in range(1, max(map(len, all_sets(graph))) + 1))
    for seed, (n, d) in enumerate([(40, 10), (45, 14), (70, 30), (140, 90)] * 2):
        graph = ri.gnm(n, d=d, seed=seed)
        yield graph, ri.solve(graph).size - 1


def test_clusters_against_all_pairs():
    for graph, k in cluster_cases():
        for distance in (2, 5, 6):
            found = landscape.clusters(graph, k, distance)
            assert len({tuple(s) for s in found.sets}) == ri.count(graph, k)
            apart = distances(found.sets)
            count, labels = connected_components(apart <= distance)
            assert len(found) == count == len(set(zip(labels, found.labels, strict=True)))
            assert (
                found.sizes.tolist()
                == sorted(np.bincount(labels), reverse=True)
                == [len(c) for c in found]
            )
            nearest = [
                apart[found.labels == i][:, found.labels != i].min(initial=math.inf)
                for i in range(count)
            ]
            assert found.separations.tolist() == nearest
        least = next(g for g in itertools.count(0, 2) if connected_components(apart <= g)[0] == 1)
        assert found.connecting_distance == least


def test_cluster_corners():
    edge = ri.Graph([(0, 1)])
    assert [landscape.clusters(edge, k).sizes.tolist() for k in range(4)] == [[1], [2], [], []]
    with pytest.raises(ri.OutOfReach, match="max_sets = 1000"):
        landscape.clusters(ri.Graph([], 100), 50, max_sets=1000)


def test_overlap_profile():
    for graph, sigma, _ in random_pairs(100):
        for k in (len(sigma), len(sigma) + 1):
            overlaps = [len(s & sigma) for s in sets_of_size(graph, k)]
            assert landscape.overlap_profile(graph, sigma, k).tolist() == [
                overlaps.count(o) for o in range(len(sigma) + 1)
            ]


def test_partition_against_the_definition():
    good_seen = 0
    for graph, k in cluster_cases():
        found = landscape.partition(graph, k, 0.5, 0.3, gamma=0.02)
        overlaps = 10 * (k - distances(found.sets) / 2)
        balls = overlaps > 7 * k
        good = ~((overlaps >= 5 * k) & ~balls).any(axis=1) & (
            balls.mean(axis=1) <= math.exp(-0.02 * graph.n)
        )
        assert found.good.tolist() == good.tolist()
        labels, classes = np.full(len(good), -1), 0
        for i in np.flatnonzero(good):
            if labels[i] < 0:
                labels[balls[i] & (labels < 0)], classes = classes, classes + 1
        assert found.labels.tolist() == np.where(labels < 0, classes, labels).tolist()
        good_seen += good.any() and not good.all()
    assert good_seen > 10


def test_expansion_against_brute_force():
    for seed in range(400):
        rng, graph = random.Random(seed), small_graph(seed, most=17)
        sets = list(map(set, all_sets(graph)))
        sigma, delta = rng.choice(sets), Fraction(rng.randint(0, 10), 10)
        best = max(len(s) for s in sets if len(s & sigma) >= (1 - delta) * len(sigma))
        found = landscape.expand(graph, sigma, float(delta), seed=seed, effort=0.01)
        assert (found.size, found.optimal) == (best, True)
        assert independent(graph, found.vertices.tolist())
        assert (
            found.overlap == len(sigma & set(found.vertices.tolist())) >= (1 - delta) * len(sigma)
        )
        for gamma in (0, 0.2, 0.5, 1):
            verdict = landscape.is_expandable(graph, sigma, gamma, float(delta), effort=0.01)
            assert bool(verdict) == (best >= (1 + Fraction(str(gamma))) * len(sigma))
            assert not verdict or len(verdict.witness) >= (1 + gamma) * len(sigma) - 1e-9
        pure = {v for v in range(graph.n) if sigma | {v} in sets} - sigma
        subgraph = landscape.pure_graph(graph, sigma)
        assert set(subgraph.vertices().tolist()) == pure
        assert subgraph.edges().tolist() == [e for e in graph.edges().tolist() if set(e) <= pure]


def test_expansion_of_a_large_set():
    graph, sigma = ri.planted(3000, 450, d=20, seed=1)
    sizes = [
        landscape.expand(graph, sigma, delta, effort=0.03, seed=1).size for delta in (0, 0.1, 0.3)
    ]
    assert sizes[0] + 10 < sizes[1] < sizes[2]
    verdict = landscape.is_expandable(graph, sigma, 0.6, 0.3, effort=0.001)
    assert verdict.answer is None
    with pytest.raises(ValueError, match="unknown"):
        bool(verdict)


def test_chains_see_a_trap():
    graph, side = from_networkx(nx.complete_bipartite_graph(20, 20)), range(20)
    assert (landscape.chain_overlaps(graph, 1e4, 10**5, 4, start=side, seed=1) >= 19).all()
    assert set(np.unique(landscape.chain_overlaps(graph, 1e6, 10**4, 12, seed=1))) == {0, 20}
    assert np.isinf(landscape.escape_times(graph, side, 50, 10**6, seed=1)).all()
    # A lone vertex leaves after a geometric wait.
    times = landscape.escape_times(ri.Graph([], 1), [0], 50, 10**6, 4000, seed=1)
    assert times.mean() == pytest.approx(50, rel=0.06)
