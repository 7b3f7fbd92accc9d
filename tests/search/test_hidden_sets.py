"""Sets that the anneal misses, in graphs whose numbering gives nothing away."""

import math

import numpy as np
import pytest
from oracles import alpha, independent, small_graph

import pyrandis as ri

ONE = {"seed": 1, "threads": 1}


def relabelled(graph, seed):
    names = np.random.default_rng(seed).permutation(graph.n)
    return ri.Graph(names[graph.edges()], graph.n)


def run(name, graph, work, threads=1, weights=()):
    words = np.array(weights, np.uint64)
    found, bound = ri._core.run_steps(graph._adjacency, words, [(name, work)], [], threads, 1)
    assert independent(graph, found)
    return found, bound


@pytest.mark.parametrize("name", ["partition", "beliefs"])
def test_the_steps_keep_a_true_bracket_on_any_small_graph(name):
    for seed in range(500):
        graph = small_graph(seed, most=26)
        if name == "partition" or graph.m >= graph.n > 0:
            found, bound = run(name, graph, 1e6)
            assert len(found) <= alpha(graph) <= bound, seed


@pytest.mark.parametrize(("groups", "size", "p"), [(35, 17, 0.25), (14, 70, 0.3), (30, 10, 0.5)])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_forced_set_is_found_and_proved(groups, size, p, threads):
    for seed in range(3):
        graph = relabelled(ri.model_rb(groups, size, p, forced=True, seed=seed), seed)
        found = ri.solve(graph, seed=seed, threads=threads)
        assert (found.size, found.optimal) == (groups, True)


def test_the_partition_search_may_leave_cliques_out():
    short = 0
    for seed in range(10):
        graph = relabelled(ri.model_rb(16, 4, 0.6, seed=seed), seed)
        found, bound = run("partition", graph, 1e7)
        assert len(found) == alpha(graph) <= bound <= 17
        short += len(found) < 15
    assert short >= 3


@pytest.mark.parametrize("weighted", [False, True])
def test_penalties_find_a_set_among_vertices_of_high_degree(weighted):
    rng = np.random.default_rng(1)
    chances = np.full((400, 400), 0.35)
    chances[:22] = 0.39
    chances[:22, :22] = 0
    graph = ri.Graph(np.argwhere(np.triu(rng.random((400, 400)) < chances, 1)), 400)
    found, _ = run("penalties", graph, 5e8, weights=rng.integers(90, 110, 400) if weighted else ())
    assert sorted(found) == list(range(22))


@pytest.mark.parametrize(("model", "multiple"), [(ri.planted_regular, 1.2), (ri.planted, 0.8)])
def test_beliefs_find_a_planted_set_that_the_anneal_misses(model, multiple):
    n, d = 10_000, 150
    k = round(multiple * n / (1 + math.sqrt(d - 1)))
    recovered = {"auto": 0, "anneal": 0}
    for seed in range(4):
        graph, sigma = model(n, k, d=d, seed=seed)
        for method in recovered:
            found = ri.solve(graph, method=method, effort=0.4, **ONE)
            recovered[method] += found.mask[sigma].mean() > 0.95
    assert recovered["auto"] == 4 > recovered["anneal"]


@pytest.mark.parametrize(
    ("d", "effort", "most"), [(10, 1, 0), (100, 0.05, 0), (100, 1, 0.04)], ids=str
)
def test_an_ordinary_graph_pays_little_for_them(d, effort, most):
    found = ri.solve(ri.gnm(10_000, d=d, seed=1), effort=effort, **ONE)
    work = {step["name"]: step["work"] for step in found.steps}
    assert work.get("beliefs", 0) + work.get("partition", 0) <= most * sum(work.values())
