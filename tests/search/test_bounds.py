"""Each bound, and the dynamic programme, alone."""

import random

import numpy as np
import pytest
from oracles import (
    DRAWS,
    all_sets,
    independent,
    integer_program,
    small_graph,
    structured,
    words,
)

import pyrandis as ri
from pyrandis import _core

TREE = [("tree", 1e12)] * 2  # It finds the tree in one turn, and folds it in the next.
KINDS = {"unit": lambda rng: 1, "spread": lambda rng: rng.randint(1, 200), **DRAWS}


def cases(kind, count):
    """Graphs, their weights for the core, and all sets with their weights, the heaviest first."""
    for seed in range(count):
        graph, rng = small_graph(seed, most=14), random.Random(seed)
        weights = [KINDS[kind](rng) for _ in range(graph.n)]
        sets = sorted(((sum(weights[v] for v in s), s) for s in all_sets(graph)), reverse=True)
        yield graph._adjacency, words([] if kind == "unit" else weights), sets


@pytest.mark.parametrize("kind", KINDS)
def test_every_heavier_set_meets_the_branching_set(kind):
    tight = 0
    for graph, weights, sets in cases(kind, 2000):
        for value, reference in (sets[len(sets) // 8], sets[0]):
            for less in (1, 0):
                branching = set(_core.branching_set(graph, weights, reference, less))
                assert all(branching.intersection(s) for x, s in sets if x > max(value - less, 0))
        tight += not branching
    assert tight > 1000


@pytest.mark.parametrize("kind", KINDS)
def test_the_cover_and_the_dual_hold_and_rule_out_nothing_better(kind):
    close = ruled = 0
    for graph, weights, sets in cases(kind, 1200):
        value, reference = sets[min(2, len(sets) - 1)]
        cover, dual, ruled_out = _core.bounds(graph, weights, reference)
        assert min(cover, dual) >= sets[0][0]
        assert not any(set(ruled_out).intersection(s) for x, s in sets if x > value)
        close += 1000 * dual <= 1001 * sets[0][0]
        ruled += len(ruled_out) > 0
    assert min(close, ruled) > 700


@pytest.mark.parametrize("seed", [0, 1, 8, 9, 16, 17])
def test_the_dual_is_close_on_geometric_graphs(seed):
    graph, weights = structured(seed, 400)
    best = integer_program(graph, weights + 1)
    assert best <= _core.bounds(graph._adjacency, words(weights + 1), [])[1] < 1.015 * best


@pytest.mark.parametrize("kind", KINDS)
def test_the_tree_search_against_brute_force(kind):
    for graph, weights, sets in cases(kind, 1000):
        found, bound = _core.run_steps(graph, weights, TREE, [], 1, 1)
        assert (bound, tuple(sorted(found))) in sets
        assert bound == sets[0][0]


@pytest.mark.parametrize("seed", [0, 1, 6])
def test_the_tree_search_against_integer_programming(seed):
    graph, weights = structured(seed, 300)
    found, bound = _core.run_steps(graph._adjacency, words(weights), TREE, [], 1, 1)
    assert weights[found].sum() == bound == integer_program(graph, weights)
    assert independent(graph, found)


def test_a_run_stopped_early_has_a_true_and_useful_bound():
    graph, _ = structured(1, 20_000)
    weights = np.random.default_rng(1).integers(95, 105, graph.n)
    runs = [ri.solve(graph, weights=weights, effort=x, seed=1) for x in (1e-4, 3e-3, 0.03, 0.4)]
    assert min(run.upper_bound for run in runs) >= max(run.weight for run in runs)
    assert runs[-1].upper_bound < 1.02 * runs[-1].weight
