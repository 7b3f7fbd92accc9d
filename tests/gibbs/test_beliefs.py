import math

import networkx as nx
import numpy as np
import pandas
import pytest
from oracles import all_sets, from_networkx

import pyrandis as ri


def exact(graph, fugacities):
    """The marginals, ln Z and the entropy."""
    masks = np.array([np.isin(range(graph.n), s) for s in all_sets(graph)])
    weights = np.where(masks, fugacities, 1).prod(axis=1)
    law = weights[weights > 0] / weights.sum()
    return weights @ masks / weights.sum(), math.log(weights.sum()), -law @ np.log(law)


@pytest.mark.parametrize("seed", range(60))
def test_exact_on_forests(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(1, 14))
    order = rng.permutation(n)
    graph = ri.Graph(
        [(order[rng.integers(v)], order[v]) for v in range(1, n) if rng.random() < 0.9], n
    )
    fugacities = 10 ** rng.uniform(-3, 3 + seed % 2 * 12, n) * (rng.random(n) < 0.9)
    beliefs = ri.belief_propagation(graph, fugacities, start=[0] if seed % 3 else None, seed=seed)
    marginals, total, entropy = exact(graph, fugacities)
    assert beliefs.converged
    assert beliefs.marginals == pytest.approx(marginals, rel=1e-10)
    assert (beliefs.log_partition_function, beliefs.entropy) == pytest.approx(
        (total, entropy), abs=1e-10
    )


def test_a_long_path_and_a_hub_need_one_sweep():
    n, fugacity = 100_001, 1e12
    path = ri.belief_propagation(ri.Graph(np.column_stack([range(n - 1), range(1, n)])), fugacity)
    high, low = (0.5 + sign * math.sqrt(0.25 + fugacity) for sign in (1, -1))
    total = (n + 2) * math.log(high) + math.log1p(abs(low / high) ** (n + 2)) - math.log(high - low)
    assert (path.sweeps, path.log_partition_function) == (1, pytest.approx(total, rel=1e-11))
    star = ri.belief_propagation(nx.star_graph(5000), 3)
    assert star.log_partition_function == pytest.approx(5000 * math.log(4))
    assert star.marginals[:2] == pytest.approx([0, 0.75])


def test_a_cycle_with_trees_on_it_is_nearly_exact():
    graph = nx.cycle_graph(40)
    graph.add_edges_from([(0, 40), (40, 41), (40, 42), (7, 43)])
    beliefs = ri.belief_propagation(graph, 1, seed=1)
    assert beliefs.log_partition_function == pytest.approx(math.log(ri.count(graph)), abs=1e-8)
    assert beliefs.marginals.sum() == pytest.approx(float(ri.mean_size(graph, 1)), abs=1e-6)


def test_a_random_graph_against_the_chain():
    graph = ri.gnm(2000, d=8, seed=1)
    beliefs = ri.belief_propagation(graph, 3, seed=1)
    occupancy = ri.metropolis(graph, 3, 10**6, seed=1).resume(10**8).occupancy
    assert beliefs.converged
    assert np.abs(beliefs.marginals - occupancy).mean() < 0.006
    assert np.abs(ri.belief_propagation(graph, 4).marginals - occupancy).mean() > 0.009


def test_it_says_when_it_has_not_converged():
    beliefs = ri.belief_propagation(ri.gnm(2000, d=8, seed=1), 1000, max_sweeps=200, seed=1)
    assert (beliefs.converged, beliefs.sweeps) == (False, 200)


@pytest.mark.parametrize(
    ("density", "overlap", "entropy"), [(0.06, 0.06, None), (0.066, 0.9203, 0.00831)]
)
def test_a_planted_set_has_a_cluster_of_its_own_only_above_clustering(density, overlap, entropy):
    n, law = 10_000, ri.theory.bethe(100, density=density, model="regular")
    graph, sigma = ri.planted_regular(n, round(density * n), 100, seed=1)
    beliefs = ri.belief_propagation(graph, law.fugacity, start=sigma, seed=1)
    assert beliefs.converged
    assert beliefs.marginals[sigma].mean() == pytest.approx(overlap, abs=0.03)
    assert beliefs.entropy / n == pytest.approx(entropy or law.entropy, abs=0.001)
    neutral = ri.belief_propagation(graph, law.fugacity, seed=1)
    assert neutral.entropy / n == pytest.approx(law.entropy)


def test_threads_change_nothing():
    graph = ri.gnm(30_000, d=5, seed=1)
    one, three = (ri.belief_propagation(graph, 2, seed=1, threads=t) for t in (1, 3))
    assert (one.sweeps, one.marginals.tolist()) == (three.sweeps, three.marginals.tolist())


def test_fugacities_by_label():
    graph, given = nx.Graph([("a", "b")]), {"b": 3, "a": 1}
    for fugacity in (given, pandas.Series(given), [1, 3]):
        assert ri.belief_propagation(graph, fugacity).marginals == pytest.approx([0.2, 0.6])
    assert ri.belief_propagation(ri.Graph([], 0), 1).log_partition_function == 0


@pytest.mark.parametrize(
    ("fugacity", "message"),
    [
        ([1, 2], "must have 3 entries"),
        ({0: 1, 2: 1}, "no entry for vertex 1"),
        (np.array([1, -1, 1]), "vertex 1 must be finite and at least 0"),
        ([1, 1, math.nan], "vertex 2 must be finite"),
        (1e300, "between 0 and 1e"),
    ],
)
def test_bad_fugacities(fugacity, message):
    with pytest.raises(ValueError, match=message):
        ri.belief_propagation(from_networkx(nx.path_graph(3)), fugacity)
