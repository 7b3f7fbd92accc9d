import math

import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, fits, from_networkx, independent

import pyrandis as ri

SMALL = ri.gnm(9, 11, seed=1)


def hard_core(graph, fugacity):
    return {s: fugacity ** len(s) for s in all_sets(graph)}


def drawn(graph, num, **options):
    return [tuple(s.tolist()) for s in ri.sample(graph, num, seed=1, **options)]


@pytest.mark.parametrize("fugacity", [0.2, 1, 6])
def test_hard_core_law_from_tables(fugacity):
    samples = drawn(SMALL, 30_000, fugacity=fugacity)
    assert fits(samples, hard_core(SMALL, fugacity))
    assert not fits(samples, hard_core(SMALL, 1.12 * fugacity))


@pytest.mark.parametrize("fugacity", [0.2, 1.5])
def test_hard_core_law_by_coupling(fugacity):
    copies = ri.Graph(np.concatenate([SMALL.edges() + 9 * i for i in range(8)]), n=72)
    # With no memory for tables, only coupling can serve.
    samples = drawn(copies, 5000, fugacity=fugacity, memory_limit=1)
    parts = [tuple(v % 9 for v in s if v // 9 == i) for s in samples for i in range(8)]
    assert fits(parts, hard_core(SMALL, fugacity))
    assert not fits(parts, hard_core(SMALL, 1.1 * fugacity))


@pytest.mark.parametrize("k", range(6))
def test_uniform_law_on_each_size(k):
    graph = ri.gnm(12, 18, seed=2)
    law = {s: 1 for s in all_sets(graph) if len(s) == k}
    samples = drawn(graph, 20_000, k=k)
    assert fits(samples, law)
    assert k == 0 or not fits(samples, {s: 1 + 0.2 * (i % 2) for i, s in enumerate(law)})


def test_sizes_follow_the_polynomial_on_an_eliminated_graph():
    cycle = from_networkx(nx.cycle_graph(50))

    def law(fugacity):
        return {k: 50 / (50 - k) * math.comb(50 - k, k) * fugacity**k for k in range(26)}

    samples = drawn(cycle, 10_000, fugacity=2)
    assert all(independent(cycle, s) for s in samples[:200])
    assert fits(map(len, samples), law(2))
    assert not fits(map(len, samples), law(2.1))
    assert set(drawn(cycle, 50, k=25)) == {tuple(range(0, 50, 2)), tuple(range(1, 50, 2))}


def test_a_large_star():
    star = ri.Graph([(0, v) for v in range(1, 100_001)])
    assert abs(len(ri.sample(star, fugacity=1, seed=1)[0]) - 50_000) < 700
    assert [len(ri.sample(star, k=k, seed=1)[0]) for k in (3, 100_000)] == [3, 100_000]


def test_threads_do_not_change_the_samples():
    assert drawn(SMALL, 50, k=3, threads=1) == drawn(SMALL, 50, k=3, threads=3)


def test_refusals():
    graph = ri.gnm(2000, d=20, seed=1)
    for options in ({"fugacity": 10}, {"k": 300}):
        with pytest.raises(ri.OutOfReach, match="metropolis"):
            ri.sample(graph, **options)
    with pytest.raises(ValueError, match="at most the independence number, 1, not 2"):
        ri.sample(ri.Graph([(0, 1)]), k=2)
    with pytest.raises(ValueError, match="either k or fugacity"):
        ri.sample(SMALL)
