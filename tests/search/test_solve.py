import math
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from oracles import alpha, fits, from_networkx, independent, small_graph
from scipy.special import lambertw

import pyrandis as ri
from pyrandis.search import METHODS

BASELINES = ["greedy", "min-degree", "karp-sipser"]


@pytest.mark.parametrize("method", METHODS)
def test_bounds_hold_and_sets_are_maximal(method):
    for seed in range(400):
        graph = small_graph(seed, most=22)
        found, best = ri.solve(graph, method=method, seed=seed, effort=1e-3), alpha(graph)
        vertices = found.vertices.tolist()
        assert independent(graph, vertices)
        assert vertices == sorted(vertices)
        assert found.size == found.lower_bound == len(vertices) <= best <= found.upper_bound
        assert found.optimal == (found.size == found.upper_bound)
        assert len(set(vertices).union(*map(graph.neighbors, vertices))) == graph.n
        assert method in BASELINES or found.size == best


@pytest.mark.parametrize("d", [1, 5, 20])
def test_greedy_density(d):
    size = ri.solve(ri.gnm(200_000, d=d, seed=d), method="greedy", seed=1).size
    assert size / 200_000 == pytest.approx(math.log1p(d) / d, abs=0.002)


def test_greedy_order_is_uniform():
    star = from_networkx(nx.star_graph(3))
    sizes = [ri.solve(star, method="greedy", seed=seed).size for seed in range(5000)]
    assert fits(sizes, {1: 0.25, 3: 0.75})
    assert not fits(sizes, {1: 0.29, 3: 0.71})


@pytest.mark.parametrize("d", [1, 2, 2.6])
def test_karp_sipser_meets_the_exact_ratio_below_e(d):
    found = ri.solve(ri.gnm(200_000, d=d, seed=1), method="karp-sipser", seed=1)
    w = lambertw(d).real
    assert found.size / 200_000 == pytest.approx((2 * w + w * w) / (2 * d), abs=0.002)
    assert found.upper_bound - found.size < 100


def test_min_degree_meets_wormalds_ratio_on_cubic_graphs():
    size = ri.solve(ri.random_regular(200_000, 3, seed=1), method="min-degree", seed=1).size
    assert size / 200_000 == pytest.approx(6 * math.log(1.5) - 2, abs=0.001)


@pytest.mark.parametrize(
    ("graph", "size"),
    [
        (lambda: ri.Graph([]), 0),
        (lambda: ri.Graph([], n=1), 1),
        (lambda: ri.Graph([(0, 1)]), 1),
        (lambda: ri.gnp(4, 1), 1),
        (lambda: ri.gnp(700, 1), 1),
        (lambda: ri.Graph([], n=1200), 1200),
        (lambda: ri.Graph([(0, v) for v in range(1, 100_001)]), 100_000),
        (lambda: ri.Graph(np.arange(10**6).repeat(2)[1:-1].reshape(-1, 2)), 500_000),
        (lambda: from_networkx(nx.cycle_graph(20_001)), 10_000),
        (lambda: from_networkx(nx.wheel_graph(50_002)), 25_000),
    ],
)
@pytest.mark.parametrize("method", ["auto", "anneal"])
def test_trivial_graphs_are_proved(graph, size, method):
    found = ri.solve(graph(), method=method, time_limit=3600)
    assert (found.size, found.optimal) == (size, True)


@pytest.mark.parametrize("n", [63, 64, 65, 127, 128, 129, 191, 193, 255, 256, 257, 511, 512, 513])
def test_word_boundaries(n):
    """The only maximum set has the vertices at both ends of each word, and no rule finds it."""
    hidden = sorted({v for v in range(n) if v % 64 in {0, 63}} | {*range(20, 32), n - 1})
    edges = [edge for edge in ri.gnp(n, 0.6, seed=n).edges() if not set(edge) <= set(hidden)]
    graph = ri.Graph(edges, n)
    for weights in (None, 100 + np.arange(n) % 3):
        for method in ("exact", "anneal"):
            found = ri.solve(graph, weights=weights, method=method, seed=1, effort=0.05)
            assert set(found.vertices) >= set(hidden)
        words = np.array([] if weights is None else weights, np.uint64)
        assert set(ri._core.prove(graph._adjacency, words, [], 1, 1e12, False)) >= set(hidden)


@pytest.mark.parametrize(
    ("graph", "least"),
    [
        (lambda: ri.random_regular(20_000, 3, seed=1), 0.4470 * 20_000),
        (lambda: ri.random_regular(10_000, 20, seed=1), 0.1905 * 10_000),
        (lambda: ri.gnp(750, 0.15, seed=1), 44),
    ],
)
@pytest.mark.parametrize("threads", [1, 3])
def test_annealing_finds_large_sets(graph, least, threads):
    assert ri.solve(graph(), method="anneal", effort=0.1, seed=1, threads=threads).size >= least


@pytest.mark.parametrize(("n", "k", "d"), [(1500, 700, 600), (14_000, 6300, 500)])
def test_counters_that_wrap_do_no_harm(n, k, d):
    graph, sigma = ri.planted(n, k, d=d, seed=1)
    assert np.array_equal(ri.solve(graph, method="anneal", effort=0.5, seed=1).vertices, sigma)


def test_a_start_is_kept_or_improved():
    graph, sigma = ri.planted(3000, 100, d=300, seed=1)
    assert ri.solve(graph, effort=0.001, seed=1).size < 100
    assert ri.solve(graph, effort=0.001, seed=1, start=sigma).size >= 100


def test_trace_rises_to_the_result():
    found = ri.solve(ri.gnm(3000, d=5, seed=1), effort=0.02, seed=1)
    assert (np.diff(found.trace[:, 0]) >= 0).all()
    assert (np.diff(found.trace[:, 1]) > 0).all()
    assert found.trace[-1, 1] == found.size


def test_a_drawn_seed_repeats_the_run():
    graph = ri.gnm(60_000, d=6, seed=1)
    first = ri.solve(graph, effort=0.03, threads=2)
    assert np.array_equal(
        ri.solve(graph, effort=0.03, threads=2, seed=first.seed).vertices, first.vertices
    )
    assert not np.array_equal(ri.solve(graph, effort=0.03, threads=2).vertices, first.vertices)


REPEATABLE = """
import hashlib, pyrandis as ri
sizes = [(400, 10), (1000, 200), (5000, 8), (70000, 5)]  # One for each form of the annealer.
graphs = [ri.random_regular(n, d, seed=1) for n, d in sizes]
sets = [ri.solve(g, effort=0.03, seed=2, threads=t).vertices for g in graphs for t in (1, 2)]
print(ri._core.active_variant(), hashlib.sha256(b"".join(map(bytes, sets))).hexdigest())
"""


def test_all_kernels_give_one_result():
    on_arm = ri._core.active_variant() == "neon"
    variants = ["plain", "neon"] if on_arm else ["plain", "avx2", "avx512"]
    digests = set()
    for index, variant in enumerate(variants[: variants.index(ri._core.active_variant()) + 1]):
        environment = {**os.environ, "PYRANDIS_KERNEL": variant, "PYTHONHASHSEED": str(index)}
        used, digest = subprocess.check_output(
            [sys.executable, "-c", REPEATABLE], env=environment, text=True
        ).split()
        assert used == variant
        digests.add(digest)
    assert len(digests) == 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("time_limit", [0, 0.02, 0.3])
def test_a_time_limit_leaves_a_true_result(method, time_limit):
    graph, sigma = ri.planted(30_000, 9000, d=10, seed=1)
    found = ri.solve(graph, method=method, time_limit=time_limit, effort=1e9)
    assert independent(graph, found.vertices.tolist())
    assert found.upper_bound >= len(sigma)


def test_an_interrupt_carries_the_best_set():
    def interrupt(fraction, best):
        if best is not None and best > 900:
            raise KeyboardInterrupt

    graph = ri.gnm(5000, d=20, seed=1)
    with pytest.raises(KeyboardInterrupt) as caught:
        ri.solve(graph, effort=1000, progress=interrupt)
    assert caught.value.solution.size > 900
    assert independent(graph, caught.value.solution.vertices.tolist())


def test_an_error_in_the_callback_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        ri.solve(ri.gnm(5000, d=20), time_limit=3600, progress=lambda *_: 1 / 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "method must be one of auto"),
        ({"time_limit": -1}, "time_limit must be finite and at least 0, not -1"),
        ({"effort": 0}, "effort must be finite and positive"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"start": [1, 2]}, "start is not an independent set: vertices 1 and 2 are adjacent"),
        ({"start": [0, 0]}, "start lists vertex 0 more than once"),
        ({"start": [9]}, "start: 9 is not a vertex"),
        ({"start": [0], "method": "greedy"}, "start has no meaning"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(ValueError, match=message):
        ri.solve(ri.Graph([(0, 1), (1, 2)]), **options)


@pytest.mark.parametrize(
    "call",
    [
        ri.max_clique,
        ri.min_vertex_cover,
        lambda graph, **options: ri.metropolis(graph, 1, 1, **options),
        lambda graph, **options: ri.metropolis(graph, 1, 1).resume(1, **options),
        lambda graph, **options: ri.landscape.expand(graph, [], **options),
        lambda _, **options: ri.sweep.run({}, "out", **options),
        lambda _, **options: ri.reproduce.run("out", **options),
    ],
)
def test_an_unknown_keyword_is_named_with_the_known_ones(call):
    with pytest.raises(TypeError, match=r"argument 'thread'; the options are .*(threads|workers)"):
        call(ri.Graph([(0, 1)]), thread=1)


def test_the_reductions_leave_a_short_anneal_its_work():
    graph = ri.gnm(100_000, d=5, seed=2)
    greedy = ri.solve(graph, method="min-degree", seed=1).size
    assert all(ri.solve(graph, effort=x, threads=1, seed=1).size >= greedy for x in (0.011, 0.02))
