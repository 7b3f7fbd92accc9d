import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from oracles import (
    all_sets,
    by_recursion,
    fits,
    from_networkx,
    king,
    signed_weights,
    small_graph,
    structured,
)

import pyrandis as ri


def levels_of(graph, weights):
    values = Counter(sum(weights[v] for v in s) for s in all_sets(graph))
    return sorted(values.items(), reverse=True)


def test_against_enumeration():
    for seed in range(400):
        graph = (
            small_graph(seed) if seed % 20 else from_networkx(nx.gnp_random_graph(40, 0.4, seed))
        )
        weights = signed_weights(seed // 2, graph.n)
        weighted, plain = levels_of(graph, weights), levels_of(graph, [1] * graph.n)
        for levels in (1, 2, 4, 9, 1000):
            assert ri.degeneracies(graph, levels, weights=weights) == weighted[:levels]
            assert ri.degeneracies(graph, levels) == plain[:levels]


def test_against_recursion_and_with_equal_weights():
    for seed in range(16):
        graph, _ = structured(seed, 60)
        counts = list(enumerate(by_recursion(graph)))[::-1]
        for levels in (2, 3, 6):
            assert ri.degeneracies(graph, levels) == counts[:levels]
        assert ri.degeneracies(graph, weights=[0.5] * graph.n) == [
            (k / 2, c) for k, c in counts[:2]
        ]
        assert [ri.count(graph, k) for k, _ in counts] == [c for _, c in counts]


def test_a_sweep_agrees_with_the_polynomial_and_the_solver_in_any_numbering():
    graph = king(20, 1)
    top = list(enumerate(ri.independence_polynomial(graph)))[:-7:-1]
    shuffled = ri.Graph(np.random.default_rng(1).permutation(graph.n)[graph.edges()], graph.n)
    assert ri.degeneracies(graph, 6) == top
    assert ri.degeneracies(shuffled, threads=1) == ri.degeneracies(shuffled, threads=3) == top[:2]
    weighted = ri.Graph(shuffled, weights=np.random.default_rng(1).random(graph.n))
    assert ri.degeneracies(weighted, 1) == [(ri.solve(weighted, method="exact").weight, 1)]


def test_any_magnitude():
    chain = nx.disjoint_union_all([nx.complete_graph(3)] * 500)
    assert ri.degeneracies(chain) == [(500, 3**500), (499, 500 * 3**499)]
    chain.add_edges_from((v, -1) for v in range(1500))
    assert ri.degeneracies(chain, 5)[-1] == (496, math.comb(500, 4) * 3**496)
    assert ri.degeneracies(ri.Graph([], 300), weights=[0] * 300) == [(0, 2**300)]
    assert ri.degeneracies(ri.Graph([], 0)) == [(0, 1)]


def test_weights_that_cannot_be_told_apart_are_refused():
    with pytest.raises(ri.OutOfReach, match=r"takes \d+ bits, and the limit is 121"):
        ri.degeneracies(ri.Graph([(0, 1)]), weights=[1e-30, 1e30])


@pytest.mark.parametrize("seed", [2, 3, 5])
def test_optimal_samples_are_uniform(seed):
    graph = ri.Graph(
        ri.gnm(16, d=2, seed=seed), weights=[[1, 2, 1, 0, -1][v % 5] for v in range(16)]
    )
    best = levels_of(graph, graph.weights)[0][0]
    law = {s: 1 for s in all_sets(graph) if graph.weights[list(s)].sum() == best}
    samples = [tuple(s.tolist()) for s in ri.sample(graph, 20_000, optimal=True, seed=seed)]
    assert fits(samples, law)
    assert not fits(samples, law | dict.fromkeys(sorted(law)[::2], 1.15))


def test_samples_where_only_the_top_levels_fit():
    graph = king(27, 1)
    (alpha, optima), (_, next_best) = ri.degeneracies(graph)
    with pytest.raises(ri.OutOfReach):
        ri.marginals(graph, fugacity=1, memory_limit=3e8)
    for k, total, limit in ((alpha, optima, 3e8), (alpha - 1, next_best, 6e8)):
        marginals = ri.marginals(graph, k=k, memory_limit=limit)
        v = int(np.argmin(abs(marginals - 0.5)))
        without = ri.count(graph.subgraph(np.delete(range(graph.n), v)), k)
        assert marginals[v] == pytest.approx(1 - without / total, rel=1e-12)
        samples = ri.sample(graph, 4000, k=k, memory_limit=limit, seed=1)
        assert all(len(s) == k and graph.is_independent(s) for s in samples)
        assert (
            abs(np.bincount(np.concatenate(samples), minlength=graph.n) / 4000 - marginals).max()
            < 0.035
        )
