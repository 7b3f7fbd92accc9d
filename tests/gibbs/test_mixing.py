import math
import pickle

import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx, small_graph, transition_matrix
from scipy.signal import lfilter

import pyrandis as ri


@pytest.mark.parametrize("fugacity", [0.1, 1, 7])
def test_mixing_time_step_by_step(fugacity):
    for seed in range(25):
        graph = small_graph(seed, most=7)
        if graph.m == 0:
            continue
        sets, step = transition_matrix(graph, fugacity)
        weights = np.array([fugacity ** len(s) for s in sets])
        laws, time = np.eye(len(sets)), 0
        while abs(laws - weights / weights.sum()).sum(axis=1).max() >= 2 / math.e:
            laws, time = laws @ step, time + 1
        assert ri.mixing_time(graph, fugacity) == time


def test_slow_mixing_on_one_edge():
    # The gap between the two ends shrinks by the factor 1 - 1 / (2 fugacity) a step.
    expected = math.log(2 / math.e) / math.log1p(-0.5e-8)
    assert ri.mixing_time(ri.Graph([(0, 1)]), 1e8) == pytest.approx(expected, abs=3)


def test_mixing_time_refusals():
    with pytest.raises(ValueError, match="periodic"):
        ri.mixing_time(ri.Graph([], n=3), 1)
    with pytest.raises(ri.OutOfReach, match="more than 4096"):
        ri.mixing_time(ri.gnm(100_000, d=3), 2)
    with pytest.raises(ri.OutOfReach, match="exceeds"):
        ri.mixing_time(ri.Graph([(0, 1)]), 1e30)


def test_autocorrelation_time():
    series = lfilter([1], [1, -0.9], np.random.default_rng(1).normal(size=400_000))
    assert ri.autocorrelation_time(series) == pytest.approx(1.9 / 0.1, rel=0.08)
    # Without edges the size relaxes by the factor 1 - (1 + 1 / fugacity) / n a step.
    run = ri.metropolis(ri.Graph([], n=300), 2, 8 * 10**6, times=range(0, 8 * 10**6, 50), seed=1)
    assert ri.autocorrelation_time(run) == pytest.approx(399, rel=0.15)
    with pytest.raises(ValueError, match="run for longer"):
        ri.autocorrelation_time(np.arange(1000))


def test_chain_agreement():
    graph = from_networkx(nx.complete_bipartite_graph(30, 40))
    mixed = ri.metropolis(graph, 0.02, 10**6, chains=8, seed=1)
    stuck = [
        ri.metropolis(graph, 5, 10**6, start=side, seed=1) for side in (range(30), range(30, 70))
    ]
    assert ri.chain_agreement(mixed) < 1.05
    assert ri.chain_agreement(stuck) > 1.5


@pytest.mark.parametrize("steps", [10**6, 10**8])
def test_autocorrelation_time_of_a_default_run(steps):
    run = ri.metropolis(ri.Graph([], n=300), 2, steps, seed=1)
    assert ri.autocorrelation_time(run) == pytest.approx(399, rel=0.3)
    with pytest.raises(ValueError, match="record more times"):
        ri.autocorrelation_time(pickle.loads(pickle.dumps(run)))
