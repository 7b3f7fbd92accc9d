"""What must hold for every graph, tried on kinds that the search was not tuned for."""

import itertools
import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, from_networkx, independent, integer_program, small_graph, structured

import pyrandis as ri


@pytest.mark.parametrize("seed", range(48))
def test_proofs_against_integer_programming_at_every_scale(seed):
    graph, weights = structured(seed, 130)
    best = integer_program(graph, weights)
    options = {"method": ["exact", "auto"][seed % 2], "threads": 1 + seed % 3, "seed": seed}
    for scale, noise in [(1, 0), (Fraction(1, 7), 0), (2**80, 1), (2**20, 1)]:
        # The noise leaves no common divisor, and is too small to outweigh a unit.
        scaled = [int(w) * scale + noise * (v % 2) for v, w in enumerate(weights)]
        found = ri.solve(graph, weights=scaled, **options)
        assert (weights[found.mask].sum(), found.optimal) == (best, True)
        assert independent(graph, found.vertices.tolist())


@pytest.mark.parametrize("budget", [{"effort": 1e-9}, {"effort": 1e-4}, {"time_limit": 0}])
@pytest.mark.parametrize("p", [0.02, 0.3, 0.7, 0.95])
@pytest.mark.parametrize("search", [ri.solve, ri.max_clique, ri.min_vertex_cover])
def test_a_search_that_is_cut_short_heeds_its_constraints(search, p, budget):
    cover = search is ri.min_vertex_cover
    for seed in range(8):
        graph, rng = ri.gnp(600, p, seed=seed), np.random.default_rng(seed)
        barred = np.flatnonzero(rng.random(graph.n) < [0.1, 0.9][seed % 2])
        constraint = {"include" if cover else "exclude": barred}
        assert (search(graph, seed=1, **constraint, **budget).mask[barred] == cover).all()

        weights = rng.integers(1, 3, graph.n)
        weights[barred] = 0
        assert (search(graph, seed=1, weights=weights, **budget).mask[barred] == cover).all()


@pytest.mark.parametrize("seed", range(16))
def test_never_below_minimum_degree_greedy(seed):
    graph, weights = structured(seed, 4000)
    greedy = ri.solve(graph, method="min-degree", seed=seed)
    for effort, method in itertools.product([1e-6, 1e-4, 3e-3], ["auto", "anneal"]):
        options = {"effort": effort, "method": method, "seed": seed}
        assert ri.solve(graph, **options).size >= greedy.size
        assert ri.solve(graph, weights=weights, **options).weight >= weights[greedy.mask].sum()


@pytest.mark.parametrize("seed", range(8))
def test_scaling_the_weights_changes_nothing(seed):
    graph, weights = structured(seed, 1500)
    options = {"effort": 0.005, "seed": seed, "threads": 2}
    scaled = [weights, weights * 1000, weights / 1024, [int(w) * 3**60 for w in weights]]
    assert len({ri.solve(graph, weights=w, **options).mask.tobytes() for w in scaled}) == 1
    equal = [None, [1] * graph.n, [0.1] * graph.n, [2**90] * graph.n]
    assert len({ri.solve(graph, weights=w, **options).mask.tobytes() for w in equal}) == 1


@pytest.mark.parametrize("method", ["auto", "anneal"])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_small_component_costs_the_rest_nothing(method, weighted):
    large = ri.gnm(5000, d=20, seed=1)
    weights = np.random.default_rng(1).integers(50, 200, 5100) if weighted else np.ones(5100, int)
    options = {"method": method, "effort": 0.05, "seed": 1, "threads": 1}
    alone = ri.solve(large, weights=weights[:5000], **options).weight
    for small in (nx.petersen_graph(), nx.random_regular_graph(6, 100, seed=1)):
        edges = np.vstack([large.edges(), np.array(small.edges) + 5000])
        found = ri.solve(ri.Graph(edges, 5100, weights), **options)
        assert weights[:5000][found.mask[:5000]].sum() > 0.99 * alone


@pytest.mark.parametrize("heavy", [10**9, 10**30])
@pytest.mark.parametrize("count", [1, 30])
def test_heavy_vertices_cost_the_rest_nothing(heavy, count):
    graph = ri.gnm(3000, d=20, seed=1)
    light = np.random.default_rng(1).integers(1, 200, 3000).tolist()
    rivals = [0, *graph.neighbors(0)][:count]
    weights = [heavy + w if v in rivals else w for v, w in enumerate(light)]
    options = {"effort": 0.1, "seed": 1, "threads": 1}
    found = ri.solve(graph, weights=weights, **options)
    chosen = [v for v in rivals if found.mask[v]]
    assert len(chosen) == ri.solve(graph.subgraph(rivals)).size
    rest = ri.solve(graph, weights=light, include=chosen, **options)
    assert found.weight - heavy * len(chosen) > 0.985 * rest.weight


def test_hubs_and_small_budgets():
    sides = np.array([(u, v) for u in range(3) for v in range(3, 50_003)])
    for weights in (None, 1 + np.arange(50_003) % 5):
        assert ri.solve(ri.Graph(sides), weights=weights, effort=0.001).size == 50_000
    assert ri.max_clique(ri.gnm(50_000, d=10, seed=1), effort=1e-5).size == 3


def test_equal_weights_are_proved_by_matching():
    graph = from_networkx(nx.bipartite.gnmk_random_graph(3000, 3100, 15000, seed=1))
    found = ri.solve(graph, weights=[2.5] * graph.n)
    assert (found.weight, found.optimal) == (2.5 * ri.solve(graph).size, True)


def test_constraints_against_brute_force():
    refused = 0
    for seed in range(900):
        rng, graph = random.Random(seed), small_graph(seed, most=11)
        weights = [rng.randint(-2, 6) for _ in range(graph.n)] if seed % 2 else None
        weigh = (lambda s, w=weights: sum(w[v] for v in s)) if weights else len
        everything, cut = set(range(graph.n)), rng.randint(0, 2)
        picked = rng.sample(range(graph.n), rng.randint(0, 4))
        include, exclude = set(picked[:cut]), set(picked[cut:])
        for solver, pick, solutions in [
            (ri.solve, max, map(set, all_sets(graph))),
            (ri.max_clique, max, map(set, all_sets(graph.complement()))),
            (ri.min_vertex_cover, min, (everything - set(s) for s in all_sets(graph))),
        ]:
            allowed = [s for s in solutions if include <= s and not exclude & s]
            options = {"weights": weights, "include": include, "exclude": exclude}
            if allowed:
                found = solver(graph, **options)
                assert set(found.vertices) == set(np.flatnonzero(found.mask))
                assert set(found.vertices) in allowed, seed
                assert (found.weight, found.optimal) == (pick(map(weigh, allowed)), True), seed
                assert found.trace[-1, 1] == found.weight
            else:
                refused += 1
                with pytest.raises(ValueError, match=r"no solution: vertices \d+ and \d+ are"):
                    solver(graph, **options)
    assert refused > 100


def test_constraints_that_cannot_be_met():
    path = ri.Graph([("a", "b"), ("b", "c"), ("c", "c")])
    with pytest.raises(ValueError, match="vertex 'a' is in both"):
        ri.solve(path, include=["a"], exclude=["a"])
    with pytest.raises(ValueError, match="vertex 'c' has a loop"):
        ri.min_vertex_cover(path, exclude=["c"])
    assert ri.solve(path, method="greedy", include=["c"]).vertices.tolist() == ["a", "c"]


def test_a_cover_has_the_vertices_with_loops(command):
    graph = ri.Graph([(0, 1), (1, 2), (2, 2), (3, 3)], weights=[5, 1, 7, 2])
    cover = ri.min_vertex_cover(graph)
    assert (cover.vertices.tolist(), cover.weight, cover.optimal) == ([1, 2, 3], 10, True)
    assert ri.min_vertex_cover(graph.subgraph([1, 3])).vertices.tolist() == [3]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("weighted", [False, True])
def test_a_target_ends_a_run_that_would_not_end(threads, weighted):
    edges = ri.gnm(2000, d=12, seed=1).edges()
    weights = np.random.default_rng(1).random(4000) if weighted else None
    graph = ri.Graph(np.vstack([edges, edges + 2000]), 4000, weights)
    target = 0.97 * ri.solve(graph, effort=0.02, seed=1).weight
    options = {"target": target, "threads": threads, "seed": 2}
    runs = [ri.solve(graph, effort=1e5, **options) for _ in range(3)]
    assert len({run.mask.tobytes() for run in runs}) == 1
    for run in [*runs, ri.solve(graph, method="exact", **options)]:
        assert target <= run.weight < run.upper_bound
    total = graph.n if weights is None else weights.sum()
    assert (
        ri.min_vertex_cover(graph, target=total - target, time_limit=1e4).weight <= total - target
    )
    assert ri.max_clique(ri.gnp(900, 0.9, seed=1), target=55, method="exact").size >= 55


@pytest.mark.parametrize("offset", [0, 2**70])
def test_progress_and_trace_give_weights_that_sets_have(offset):
    graph, seen = ri.gnm(3000, d=12, seed=1), []
    weights = [10 * (v % 7) + 10 + offset * 10 + (v == 0) for v in range(3000)]
    found = ri.solve(graph, weights=weights, effort=0.3, progress=lambda _, x: seen.append(x))
    values = [x for x in seen if x is not None]
    assert values
    assert all(isinstance(x, int) and x % 10 < 2 and x <= found.weight for x in values)
    assert found.trace[-1, 1] == float(found.weight)
    assert offset or (found.trace[:, 1] % 10 < 2).all()


def test_a_subgraph_keeps_labels_and_weights():
    graph = ri.Graph([("a", "b"), ("b", "c"), ("c", "d")], weights=[1, 2, Fraction(1, 3), 4])
    part = graph.subgraph(["d", "a", "c"])
    assert (part.vertices().tolist(), part.edges().tolist()) == (["a", "c", "d"], [["c", "d"]])
    assert part.weights.tolist() == [1, Fraction(1, 3), 4]
    assert ri.solve(graph.subgraph([])).size == 0
    assert ri.gnm(9, 0).subgraph([7, 2]).vertices().tolist() == [2, 7]
