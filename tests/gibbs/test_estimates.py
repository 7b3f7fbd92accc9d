import math

import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx
from scipy import stats

import pyrandis as ri
from pyrandis.gibbs import estimates

INSTANT_TABLES = estimates.INSTANT_TABLES


@pytest.fixture(autouse=True)
def _chains_first(monkeypatch):
    """Only a graph that can be counted shows whether the chains are right."""
    monkeypatch.setattr(estimates, "INSTANT_TABLES", 0)


def test_what_is_quick_to_count_is_not_estimated(monkeypatch):
    graph = ri.gnm(100, d=4, seed=1)
    measured = ri.estimate_curve(graph, 2, points=4, effort=0.02, seed=1)
    monkeypatch.setattr(estimates, "INSTANT_TABLES", INSTANT_TABLES)
    for k in (None, 30):
        exact = math.log(ri.count(graph, k))
        assert ri.estimate_log_count(graph, k).value == pytest.approx(exact, rel=1e-12)
    counted = ri.estimate_curve(graph, 2, points=4)
    assert counted.fugacity.tolist() == pytest.approx(measured.fugacity.tolist())
    assert counted.entropy_error.max() < 1e-8


@pytest.mark.parametrize("k", [None, 6, 12])
def test_error_bars_cover_exact_values(k):
    graph = ri.gnm(40, d=5, seed=1)
    if k is None:
        exact = math.log(ri.partition_function(graph, 3))
        found = [
            ri.estimate_log_partition_function(graph, 3, effort=0.02, seed=s) for s in range(150)
        ]
    else:
        exact = math.log(ri.count(graph, k))
        found = [ri.estimate_log_count(graph, k, effort=0.02, seed=s) for s in range(150)]
    scores = np.array([(e.value - exact) / e.error for e in found])
    assert np.mean(abs(scores) < 2) > 0.92
    assert 0.5 < scores.std() < 1.15
    assert stats.ttest_1samp(scores, 0).pvalue > 1e-4
    assert max(e.error for e in found) < 0.15


def test_estimate_on_a_large_graph_against_the_transfer_matrix():
    estimate = ri.estimate_log_count(from_networkx(nx.cycle_graph(20_000)), effort=0.5, seed=1)
    assert abs(estimate.value - 20_000 * math.log((1 + 5**0.5) / 2)) < 3 * estimate.error < 40


@pytest.mark.parametrize(("n", "d"), [(150, 75), (60, 10), (50, 3)])
def test_bars_cover_up_to_the_maximum_size(n, d):
    scores = []
    for seed in range(12):
        graph = ri.gnm(n, d=d, seed=seed)
        counts = ri.independence_polynomial(graph)
        for k in range(len(counts) - 3, len(counts)):
            estimate = ri.estimate_log_count(graph, k, effort=0.05, seed=seed)
            scores.append(abs(estimate.value - math.log(counts[k])) / estimate.error)
    assert np.mean(np.array(scores) < 2) > 0.88
    assert max(scores) < 4


def test_the_search_for_a_fugacity_does_not_run_away():
    estimate = ri.estimate_log_count(ri.gnm(150, d=75, seed=1), 9, seed=20)
    assert abs(estimate.value - 7.27) < 3 * estimate.error + 0.005 < 0.3


def test_a_size_that_greedy_reaches_on_a_large_graph():
    # The Bethe entropy is exact on large regular graphs at this density, up to O(ln n).
    n, d, x = 2000, 20, 0.15
    entropy = (
        -x * math.log(x)
        + (d - 1) * (1 - x) * math.log(1 - x)
        - d / 2 * (1 - 2 * x) * math.log(1 - 2 * x)
    )
    estimate = ri.estimate_log_count(ri.random_regular(n, d, seed=1), 300, effort=0.3, seed=1)
    assert estimate.value == pytest.approx(n * entropy - 3, abs=3)


def test_a_phase_that_the_chains_miss_is_not_left_out():
    graph, _ = ri.planted(1000, 25, d=500, seed=1)
    with pytest.raises(ri.OutOfReach, match="not in equilibrium"):
        ri.estimate_log_partition_function(graph, 10, effort=0.02, seed=1)
    sides = from_networkx(nx.complete_bipartite_graph(30, 40))
    estimate = ri.estimate_log_partition_function(sides, 5, effort=0.02, seed=1)
    assert abs(estimate.value - math.log(6**30 + 6**40 - 1)) < 3 * estimate.error < 1


def test_only_a_proof_says_that_there_are_no_sets():
    with pytest.raises(ri.OutOfReach, match="it is proved that none exceeds 4"):
        ri.estimate_log_count(nx.petersen_graph(), 5)
    with pytest.raises(ri.OutOfReach, match="did not settle around size 260") as refusal:
        ri.estimate_log_count(ri.gnm(1000, d=20, seed=1), 260, effort=0.002, seed=1)
    assert "no set" not in str(refusal.value)


def test_the_bars_of_a_curve_cover_exact_values():
    graph = ri.gnm(40, d=5, seed=1)
    curves = [ri.estimate_curve(graph, 8, points=5, effort=0.03, seed=seed) for seed in range(80)]
    fugacities = curves[0].fugacity
    assert fugacities.is_monotonic_increasing
    assert fugacities.iloc[-1] == 8
    weights = np.array(ri.independence_polynomial(graph), float)
    k = np.arange(len(weights))
    weights = weights * fugacities.to_numpy()[:, None] ** k
    total, size = np.log(weights.sum(axis=1)), weights @ k / weights.sum(axis=1)
    exact = {
        "density": size / 40,
        "log_partition_function": total,
        "entropy": total - size * np.log(fugacities),
    }
    for name, values in exact.items():
        scores = np.array([(curve[name] - values) / curve[f"{name}_error"] for curve in curves])
        assert np.mean(abs(scores) < 2) > 0.92
        assert 0.5 < scores.std() < 1.15
        assert stats.ttest_1samp(scores, 0).pvalue.min() > 1e-4


def test_the_curve_of_a_large_graph_is_the_bethe_curve():
    curve = ri.estimate_curve(ri.random_regular(3000, 10, seed=1), 5, effort=0.3, seed=1)
    law = ri.theory.bethe(10, curve.fugacity, model="regular")
    assert (abs(curve.density - law.density) < 4 * curve.density_error + 1e-4).all()
    assert (abs(curve.entropy - 3000 * law.entropy) < 4 * curve.entropy_error + 1).all()


def test_a_curve_is_counted_or_refused_where_the_chains_fail():
    sides = from_networkx(nx.complete_bipartite_graph(30, 40))
    curve = ri.estimate_curve(sides, 5, effort=0.02, seed=1)
    exact = np.log((1 + curve.fugacity) ** 30 + (1 + curve.fugacity) ** 40 - 1)
    assert (
        abs(curve.log_partition_function - exact) < 3 * curve.log_partition_function_error
    ).all()
    with pytest.raises(ri.OutOfReach, match=r"at fugacity [\d.]+, the chains"):
        ri.estimate_curve(ri.planted(1000, 25, d=500, seed=1)[0], 10, effort=0.02, seed=1)


@pytest.mark.parametrize(("leaves", "fugacity"), [(300, 5), (300, 0.2), (1000, 100)])
def test_bars_allow_for_a_hub_that_no_chain_met(leaves, fugacity):
    star = ri.Graph([(0, leaf) for leaf in range(1, leaves + 1)])
    truth = leaves * math.log1p(fugacity) + math.log1p(fugacity * (1 + fugacity) ** -leaves)
    for seed in range(1, 9):
        estimate = ri.estimate_log_partition_function(star, fugacity, effort=0.02, seed=seed)
        assert abs(estimate.value - truth) < 3 * estimate.error < 1e-3 * truth
