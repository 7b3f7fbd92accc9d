import random

import networkx as nx
import numpy as np
import pytest
from oracles import (
    DRAWS,
    all_sets,
    alpha,
    from_networkx,
    independent,
    integer_program,
    small_graph,
    structured,
    words,
)

import pyrandis as ri
from pyrandis import Graph, _core

UNIT_RULES = ["low_degree", "domination", "funnel", "twin", "unconfined", "crown"]
WEIGHTED_RULES = [
    "low_degree",
    "neighborhood",
    "weighted_twin",
    "struction",
    "growing",
    "crown",
    "all",
]


@pytest.mark.parametrize(
    ("rule", "kind"),
    [(rule, None) for rule in UNIT_RULES] + [(r, kind) for r in WEIGHTED_RULES for kind in DRAWS],
)
def test_a_rule_keeps_the_optimum_and_lifts_it(rule, kind):
    applications = 0
    for seed in range(1500):
        graph, rng = small_graph(seed, most=12), random.Random(seed)
        weights = [DRAWS[kind](rng) if kind else 1 for _ in range(graph.n)]
        given = words(weights if kind else [])
        for v in range(graph.n):
            if applied := _core.apply_rule(graph._adjacency, given, rule, v):
                left, new_weights, gained, lift = applied
                value, chosen = max(
                    (sum(new_weights[u] for u in s), s) for s in all_sets(Graph._of(left))
                )
                lifted = lift(chosen)
                assert independent(graph, lifted), seed
                assert sum(weights[u] for u in lifted) == value + gained == alpha(graph, weights), (
                    seed
                )
                applications += 1
                break
    assert applications > 250


@pytest.mark.parametrize("seed", range(16))
def test_a_whole_kernel_against_integer_programming(seed):
    graph, weights = structured(seed, 200 if seed % 8 in {0, 1, 5, 6} else 100)
    weights = weights + 1
    left, new_weights, gained, lift = _core.apply_rule(graph._adjacency, words(weights), "all", 0)
    kernel, best = Graph._of(left), integer_program(graph, weights)
    assert gained + (integer_program(kernel, np.array(new_weights)) if kernel.n else 0) == best
    lifted = lift(ri.solve(kernel, weights=new_weights, method="exact").vertices.tolist())
    assert (weights[lifted].sum(), independent(graph, lifted)) == (best, True)


def test_the_critical_set_solves_a_bipartite_graph_also_with_ties():
    for seed in range(40):
        graph = from_networkx(nx.bipartite.random_graph(40, 40, 0.12, seed=seed))
        weights = np.random.default_rng(seed).integers(3, 5 + seed % 2 * 50, graph.n)
        left, _, gained, _ = _core.apply_rule(graph._adjacency, words(weights), "crown", 0)
        assert (left.n, gained) == (0, integer_program(graph, weights))


def test_intervals_and_lattices_vanish():
    rng = np.random.default_rng(1)
    starts = np.sort(rng.uniform(0, 100, 2000))
    ends, weights = starts + rng.uniform(0.2, 2, 2000), rng.integers(1, 100, 2000)
    edges = [(u, v) for u in range(2000) for v in range(u + 1, np.searchsorted(starts, ends[u]))]
    best = np.zeros(2001, int)  # The heaviest schedule from each job on.
    for u in reversed(range(2000)):
        best[u] = max(best[u + 1], weights[u] + best[np.searchsorted(starts, ends[u])])
    left, _, gained, _ = _core.apply_rule(Graph(edges, 2000)._adjacency, words(weights), "all", 0)
    assert (left.n, gained) == (0, best[0])
    lattice, weights = structured(1, 5000)
    assert _core.apply_rule(lattice._adjacency, words(weights), "all", 0)[0].n == 0
