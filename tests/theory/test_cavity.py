"""The reference values come from a program that shares nothing with this one."""

import math
import pickle

import numpy as np
import pytest

import pyrandis as ri
from pyrandis import theory as th
from pyrandis.theory import _branch, _poisson, _regular, cavity


@pytest.mark.parametrize(
    ("model", "d", "fugacity", "total", "density"),
    [
        ("regular", 20, 1, 0.214065, 0.095926),
        ("regular", 100, 10, 0.182097, 0.048843),
        ("gnm", 20, 1, 0.224929, 0.10534),
        ("gnm", 20, 10, 0.551086, 0.17614),
        ("gnm", 100, 1, 0.090558, 0.03356),
        ("gnm", 100, 10, 0.188649, 0.05186),
    ],
)
def test_bethe(model, d, fugacity, total, density):
    law = th.bethe(d, fugacity, model=model)
    assert law.log_partition_function == pytest.approx(total, abs=3e-6)
    assert law.density == pytest.approx(density, abs=1e-5)
    assert law.entropy == pytest.approx(total - density * math.log(fugacity), abs=3e-5)
    back = th.bethe(d, density=law.density, model=model)
    assert (back.fugacity, back.entropy) == pytest.approx((fugacity, law.entropy), rel=1e-4)


def test_bethe_where_the_graphs_are_paths_and_cycles():
    assert th.bethe(1, 3, model="regular").log_partition_function == pytest.approx(math.log(7) / 2)
    assert th.bethe(2, 1, model="regular").entropy == pytest.approx(math.log((1 + 5**0.5) / 2))
    assert th.bethe(1e-9, 3).density == pytest.approx(0.75)
    assert th.bethe(2, 1e15).density == pytest.approx(float(th.exact_density(2)), abs=1e-5)


@pytest.mark.parametrize(("d", "fugacity"), [(0.5, 100), (3, 5), (20, 10)])
def test_bethe_against_a_simulation(d, fugacity):
    n = 30_000
    graph = ri.gnm(n, d=d, seed=1)
    run = ri.metropolis(graph, fugacity, 200 * n * fugacity, seed=1).resume(200 * n * fugacity)
    assert run.occupancy.mean() == pytest.approx(th.bethe(d, fugacity).density, rel=0.006)
    assert run.occupancy.mean() != pytest.approx(float(th.density(d, fugacity) or 1), rel=0.01)


@pytest.mark.parametrize(
    ("model", "d", "uniqueness", "instability"),
    [
        ("regular", 20, 0.05, 0.18661),
        ("regular", 100, 0.01, 0.09133),
        ("gnm", 20, 0.0526, 0.20222),
        ("gnm", 50, 0.0204, 0.11517),
    ],
)
def test_stability(model, d, uniqueness, instability):
    assert th.uniqueness_density(d, model) == pytest.approx(uniqueness, abs=6e-5)
    assert th.kesten_stigum_density(d, model) == pytest.approx(instability, abs=3e-5)


def test_independence_ratio():
    ratios = th.independence_ratio([10, 20, 50, 100])
    assert ratios == pytest.approx([0.31826, 0.21550, 0.11780, 0.07080], abs=1e-5)
    assert th.independence_ratio(2.72) == pytest.approx(th.independence_ratio(2.718), abs=3e-4)
    assert th.independence_ratio(100, "regular") == pytest.approx(0.0674455, abs=1e-7)
    for d in (3, 1000, 10**6):
        assert th.lower_bound(d) < th.independence_ratio(d) < (1 + 1e-9) * th.upper_bound(d)


@pytest.mark.parametrize(
    ("d", "clustering", "condensation", "overlap"),
    [(20, 0.18293, 0.18336, 0.590), (50, 0.10457, 0.10678, 0.859), (100, 0.06367, 0.06641, 0.928)],
)
def test_regular_transitions(d, clustering, condensation, overlap):
    start, end = th.clustering_density(d, "regular"), th.condensation_density(d, "regular")
    assert (start, end) == pytest.approx((clustering, condensation), abs=3e-5)
    assert th.cluster_overlap(d, end, "regular") == pytest.approx(overlap, abs=0.005)
    assert th.complexity(d, end, "regular") == pytest.approx(0, abs=1e-6)


def test_between_the_transitions():
    densities = [0.06, 0.064, 0.065, 0.066, 0.067]
    overlaps = [0.06, 0.847, 0.8957, 0.9203, math.nan]
    complexities = [0, 0.0078, 0.00486, 0.00148, math.nan]
    assert th.cluster_overlap(100, densities, "regular") == pytest.approx(
        overlaps, abs=1e-3, nan_ok=True
    )
    assert th.complexity(100, densities, "regular") == pytest.approx(
        complexities, abs=3e-5, nan_ok=True
    )


def test_population_dynamics():
    fractions = []
    options = {"effort": 0.25, "seed": 5}
    start = th.clustering_density(100, **options, progress=lambda part, _: fractions.append(part))
    end = th.condensation_density(100, **options)
    assert (start, end) == pytest.approx((0.0676, 0.0692), abs=2e-4)
    assert 1e-5 < start.error < 3e-4
    assert th.cluster_overlap(100, end, **options) == pytest.approx(0.885, abs=0.01)
    assert fractions == sorted(fractions)
    assert len(fractions) > 3
    copy = pickle.loads(pickle.dumps(start))
    assert (copy, copy.error, copy.seed) == (start, start.error, 5)


def test_a_seed_fixes_the_populations_whatever_the_threads():
    one, two, other = (_branch.poisson(30, s, 0.05, t, None) for s, t in [(1, 1), (1, 2), (2, 2)])
    assert one.curve.tolist() == two.curve.tolist() != other.curve.tolist()


def test_continuous_and_absent_transitions():
    assert th.clustering_density(20) == th.condensation_density(20) == th.kesten_stigum_density(20)
    assert th.clustering_density(10, "regular") == 0.25
    assert th.clustering_density(2.5) is th.uniqueness_density(2, "regular") is None
    assert th.complexity(10, 0.2) == 0
    assert 0.2 < th.cluster_overlap(10, 0.2) < 0.4
    assert th.bethe.kind == th.complexity.kind == "prediction"


@pytest.mark.parametrize("d", [4, 300])
def test_a_finer_grid_stays_within_the_stated_errors(d, monkeypatch):
    def values():
        cavity._instability.cache_clear()
        return th.bethe(d, 30).density, th.independence_ratio(d), th.kesten_stigum_density(d)

    usual = values()
    monkeypatch.setattr(_poisson, "NODES", 4 * _poisson.NODES)
    monkeypatch.setattr(_poisson, "ONE_STEP_NODES", 4 * _poisson.ONE_STEP_NODES)
    fine = values()
    assert 0 < abs(fine[0] / usual[0] - 1) < cavity.GRID_ERROR
    assert all(0 < abs(a - b) < a.error for a, b in zip(usual[1:], fine[1:], strict=True))


def test_a_finer_grid_leaves_the_regular_transitions(monkeypatch):
    start, end = th.clustering_density(300, "regular"), th.condensation_density(300, "regular")
    monkeypatch.setattr(_regular, "NODES", 4 * _regular.NODES)
    fine = _branch.regular(300).curve
    assert 0 < abs(fine[0, 0] - start) < start.error
    assert 0 < abs(_branch.condensation(fine) - end) < end.error


def test_arrays():
    laws = th.bethe(np.array([[3], [4]]), [1, 2, 5], model="regular")
    assert laws.density.shape == (2, 3)
    assert laws.entropy[1, 2] == th.bethe(4, 5, model="regular").entropy


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: th.bethe(20), "give either fugacity or density"),
        (lambda: th.bethe(20, 1, model="lattice"), "model must be gnm or regular"),
        (lambda: th.bethe(2.5, 1, model="regular"), "d must be a whole number"),
        (lambda: th.bethe(20, -1), "fugacity must be finite and positive"),
        (lambda: th.bethe(3, density=0.5, model="regular"), "density must be below 0.5"),
        (lambda: th.bethe(2, density=0.9), "density must be below 0.608"),
        (lambda: th.clustering_density(5000), "d must be at most 200"),
        (lambda: th.clustering_density(50, effort=1e-9), "effort must be between"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
