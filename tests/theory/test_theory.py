import functools
import itertools
import json
import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import mpmath
import networkx as nx
import numpy as np
import pytest
from oracles import from_networkx, transition_matrix
from scipy.special import lambertw
from scipy.stats import binom

import pyrandis as ri
from pyrandis import theory as th

# Computed by enumeration or at high precision, by a program that shares nothing with this one.
REFERENCE = json.loads(Path(__file__).with_name("reference_values.json").read_text())

PETERSEN, CYCLE = from_networkx(nx.petersen_graph()), from_networkx(nx.cycle_graph(5))


@functools.cache
def counts_over_all_graphs(n, m, k):
    return [
        ri.count(ri.Graph(edges, n), k)
        for edges in itertools.combinations(itertools.combinations(range(n), 2), m)
    ]


def chance_of_a_set(n, m, k):
    counts = counts_over_all_graphs(n, m, k)
    return Fraction(sum(map(bool, counts)), len(counts))


def total_variation(n, m, k):
    counts, p = counts_over_all_graphs(n, m, k), chance_of_a_set(n, m, k)
    gaps = sum(c * abs(th.uniform_planted_ratio(n, m, k, c, p) - 1) for c in counts if c)
    return gaps * th.planted_probability(n, m, k) / 2


def star_without_a_set(n, m, k):
    total = 0
    for size in range(m + 1):
        # The sequences of m ordered pairs whose edges are exactly a given set of this size.
        ways = sum(
            (-1) ** j * math.comb(size, j) * (n + 2 * (size - j)) ** m for j in range(size + 1)
        )
        total += ways * counts_over_all_graphs(n, size, k).count(0)
    return Fraction(total, n ** (2 * m))


def distance_on_the_cycle(graph, fugacity, start, t):
    sets, step = transition_matrix(CYCLE, float(Fraction(fugacity)))
    z = ri.partition_function(CYCLE, Fraction(fugacity))
    stationary = [float(Fraction(fugacity) ** len(s) / z) for s in sets]
    return float(abs(np.linalg.matrix_power(step, t)[0] - stationary).sum() / 2)


# By the start of a value's name, the longest first: a function of its parameters in order.
COMPUTE = {
    "prob_simple_limit": lambda c: th.simple_probability_limit(2 * int(c)),
    "prob_simple": th.simple_probability,
    "expected_count_gstar_loops_block": lambda *a: th.expected_count_star(*a, loops_block=True),
    "expected_count_gstar": th.expected_count_star,
    "prob_no_k_set": star_without_a_set,
    "expected_count_gnm": th.expected_count,
    "planted_pair": th.planted_probability,
    "prob_alpha": chance_of_a_set,
    "mean_count_uniform": lambda *a: th.expected_count(*a) / chance_of_a_set(*a),
    "mean_count_planted": lambda *a: th.second_moment(*a) / th.expected_count(*a),
    "max_density_ratio": lambda *a: th.uniform_planted_ratio(*a, 1, chance_of_a_set(*a)),
    "total_variation": total_variation,
    "expected_isolated": th.expected_isolated,
    "planted_overlap": lambda n, m, k, t, o: th.expected_overlap_count(n, m, k, o, t),
    "planted_isolated_inside": lambda *a: th.planted_expected_isolated(*a)[0],
    "planted_isolated_outside": lambda *a: th.planted_expected_isolated(*a)[1],
    "planted_pure_vertices": lambda *a: th.expected_pure(*a)[0],
    "planted_pure_edges": lambda *a: th.expected_pure(*a)[1],
    "claim1_mean_usable": lambda n, k, o, p: th.expected_terminals(n, Fraction(p), k, o),
    "claim1_mean": lambda n, k, o, p: th.expected_terminals(n, Fraction(p), k, o, usable=False),
    "greedy_mean": lambda n, p: th.expected_greedy_size(n, Fraction(p)),
    "partition_function": lambda _, f: ri.partition_function(PETERSEN, Fraction(f)),
    "mean_size": lambda _, f: ri.mean_size(PETERSEN, Fraction(f)),
    "metropolis_tv": distance_on_the_cycle,
    "metropolis_mixing": lambda _, f: ri.mixing_time(CYCLE, Fraction(f)),
    "first_moment_bound": th.first_moment_bound,
    "lambert_bound": th.lambert_bound,
    "lambert_expansion": th.lambert_expansion,
    "dani_moore_root": lambda d, _: th.dani_moore_density(d),
    "dani_moore_explicit": lambda d, _: th.lambert_lower_estimate(d),
    "second_moment_degree": th.second_moment_degree,
    "sharp_transfer": th.sharp_transfer_exponent,
    "greedy_density": th.greedy_density,
    "transfer_exponent_equals": th.transfer_least_degree,
    "transfer_exponent": th.transfer_exponent,
    "phi": th.count_exponent,
    "log_expected_count": th.log_expected_count,
    "count_ratio_limit_loops_block": lambda c, s: th.count_ratio(2 * int(c), s, loops_block=True),
    "count_ratio_limit": lambda c, s: th.count_ratio(2 * int(c), s),
    "talagrand": th.concentration_tail,
    "corollary4": lambda s: th.dani_moore_degree(s, 8),
    "psi": th.overlap_bound,
    "overlap_exponent": th.overlap_exponent,
    "xi": th.growth_bound,
    "gap_onset_psi": lambda d: th.gap_onset(d, bound=True),
    "gap_onset": th.gap_onset,
    "gap_least_degree_psi": lambda: th.gap_least_degree(bound=True),
    "gap_least_degree": th.gap_least_degree,
    "proposition4": th.shattering_least_log_degree,
    "planted_isolated_fraction": th.isolated_fraction,
    "planted_pure_fraction": th.pure_fraction,
    "planted_pure_degree": th.pure_degree,
    "f_lambda_first": lambda *a: th.weight_exponent(*a, derivative=1),
    "f_lambda_second": lambda *a: th.weight_exponent(*a, derivative=2),
    "f_lambda": th.weight_exponent,
    "fugacity_for": th.fugacity,
    "density_for": th.density,
}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_value(name):
    parameters, expected = REFERENCE[name]
    value = next(f for start, f in COMPUTE.items() if name.startswith(start))(*parameters.values())
    if isinstance(value, float):
        assert value == pytest.approx(float(Fraction(expected)), rel=1e-13)
    elif "." in expected:
        with mpmath.workdps(40):
            assert abs(value / mpmath.mpf(expected) - 1) < 1e-28
    else:
        assert value == Fraction(expected)


@pytest.mark.parametrize(
    ("function", "table"),
    [
        (th.regular_bound, {3: 0.45085965, 5: 0.37926817, 20: 0.19480887, 100: 0.06744546}),
        (th.regular_greedy_density, {3: 0.375, 5: 0.301575, 20: 0.139515}),
        (th.exact_density, {1: 0.727969, 2: 0.608037}),
        (th.second_moment_bound, {10: 0.230763, 100: 0.0620351, 1e4: 1.49094e-3, 1e9: 3.62646e-8}),
    ],
)
def test_published_tables(function, table):
    assert function(list(table)) == pytest.approx(list(table.values()), rel=3e-5)


def mean_agrees(samples, expected):
    """Within four standard errors, which must be few enough to notice a formula that is 15% off."""
    error = np.std(samples) / math.sqrt(len(samples))
    return abs(np.mean(samples) - float(expected)) < 4 * error < 0.15 * expected


def test_finite_formulas_against_the_generators():
    seeds = range(2500)
    graphs = [ri.gnm(12, 18, seed=s) for s in seeds]
    counts = [ri.count(g, 4) for g in graphs]
    assert mean_agrees(counts, th.expected_count(12, 18, 4))
    assert mean_agrees(np.square(counts), th.second_moment(12, 18, 4))
    isolated = [sum(ri.gnm(12, 8, seed=s).degrees() == 0) for s in seeds]
    assert mean_agrees(isolated, th.expected_isolated(12, 8))
    graphs = [ri.gnp(12, 0.3, seed=s) for s in seeds]
    assert mean_agrees([ri.count(g, 4) for g in graphs], th.expected_count_gnp(12, 0.3, 4))
    assert mean_agrees(
        [ri.solve(g, method="greedy", seed=g.seed).size for g in graphs],
        th.expected_greedy_size(12, 0.3),
    )
    graphs = [ri.gnm_star(12, 5, seed=s) for s in seeds]
    assert mean_agrees([ri.count(g, 4) for g in graphs], th.expected_count_star(12, 5, 4))
    assert mean_agrees([g.m == 5 for g in graphs], th.simple_probability(12, 5))
    pairs = [ri.planted(12, 5, 12, seed=s) for s in seeds]
    assert mean_agrees([ri.count(g, 5) for g, _ in pairs], th.planted_expected_count(12, 12, 5))
    assert mean_agrees(
        [sum(g.degrees() == 0) for g, _ in pairs], sum(th.planted_expected_isolated(12, 12, 5))
    )


def test_limits_against_finite_formulas():
    n, d, s = 10**12, 10, Fraction(1, 5)
    m, k = n * d // 2, n // 5
    assert th.log_expected_count(n, m, k) / n == pytest.approx(th.count_exponent(d, s))
    assert th.log_expected_count_gnp(n, d / n, k) / n == pytest.approx(th.entropy(s) - d * 0.02)
    assert th.log_expected_count_star(n, m, k) - th.log_expected_count(n, m, k) == pytest.approx(
        math.log(th.count_ratio(d, s))
    )
    assert th.simple_probability(n, m) == pytest.approx(
        th.simple_probability_limit(d), rel=1e-6, abs=0
    )
    assert th.log_expected_overlap_count(n, m, k, k // 2, k * 11 // 10) / n == pytest.approx(
        th.overlap_exponent(d, s, 0.5, 0.1)
    )
    assert th.first_moment_size(n, m) / n == pytest.approx(th.first_moment_bound(d))
    vertices, edges = th.expected_pure(n, m, k)
    assert (vertices / n, 2 * edges / vertices) == pytest.approx(
        (th.pure_fraction(d, s), th.pure_degree(d, s))
    )
    excess = mpmath.log(th.second_moment(5000, 25_000, 1000)) - 2 * th.log_expected_count(
        5000, 25_000, 1000
    )
    assert excess / 5000 == pytest.approx(th.second_moment_exponent(d, s), rel=0.02)


@pytest.mark.parametrize("d", [0.001, 0.5, 1.5, 2.7, 3, 30, 1e4, 1e20, 1e100])
def test_the_bounds_are_in_order_at_every_degree(d):
    chain = [
        f(d, dps=70)
        for f in (th.greedy_density, th.lower_bound, th.upper_bound, th.first_moment_bound)
    ]
    assert chain == sorted(chain)
    assert th.first_moment_degree(chain[-1]) == pytest.approx(d)
    s = chain[0]
    assert th.density(d, th.fugacity(d, s)) == pytest.approx(s, rel=1e-12, abs=0)
    assert th.second_moment_exponent(d, s) > 0
    assert th.weight_bound(d, 2, s) >= th.weight_exponent(d, 2, s)
    if d >= 3:
        assert (
            th.regular_greedy_density(d)
            < th.regular_bound(d, dps=120)
            < th.first_moment_bound(d, dps=120)
        )
        assert th.dani_moore_density(d, dps=70) < th.lambert_bound(d, dps=70)
    if d >= 1e4:
        onset = th.gap_onset(d)
        assert th.threshold_density(d) < onset < chain[-1]
        assert th.overlap_gap(d, onset * 0.999) is None
        low, high = th.overlap_gap(d, onset * 1.01)
        signs = [
            th.overlap_exponent(d, onset * 1.01, x) > 0
            for x in (low * 0.99, low * 1.01, high * 0.99, high * 1.01)
        ]
        assert signs == [True, False, False, True]


def test_where_the_theorems_begin_to_apply():
    assert th.gap_onset(143) is None
    assert th.gap_onset(144) > 0
    assert th.shatters(1e4, [1.294e-3, 1.296e-3, 1.475e-3, 1.477e-3]).tolist() == [
        False,
        True,
        True,
        False,
    ]
    for log, holds in [(100.5, False), (101.5, True)]:
        d = math.exp(log)
        assert (th.shattering_witness(d, 1.524 * log / d) is not None) == holds
        assert all(th.shattering_conditions(d, 1.524 * log / d, 0.363)) == holds
    assert th.rigid_delta(2.3e7, 0.5, 0.9) is None
    assert th.rigid_delta(2.6e7, 0.5, 0.9) == pytest.approx(0.9, abs=0.01)
    assert th.density(20, 1e9) is th.fugacity(20, 0.3) is th.typical_count_exponent(20, 0.2) is None


def test_expansion_bound_is_where_the_exponent_turns_negative():
    gamma = th.expansion_bound(1000, 0.009, 0.1)
    xs = np.linspace(0, 0.1, 50)
    assert (
        th.overlap_exponent(1000, 0.009, xs, gamma * 1.001).max()
        < 0
        < th.overlap_exponent(1000, 0.009, xs, gamma * 0.999).max()
    )
    assert th.expansion_bound(1000, 0.009, 0.1, uniform=True) > gamma
    s = 0.5 * th.threshold_density(1e100)
    assert th.expansion_bound(1e100, s) == pytest.approx(th.expandable_gamma(0.5), rel=0.1)
    assert th.greedy_expansion(1e100, s) == pytest.approx(1)
    assert 0 < th.greedy_expansion(1e20, 0.5) < 1e-300


def test_tail_bounds():
    assert (
        binom.cdf(79, 1000, 0.1) < th.chernoff_lower_tail(100, 0.2) == pytest.approx(math.exp(-2))
    )
    assert (
        binom.sf(120, 1000, 0.1) < th.chernoff_upper_tail(100, 0.2) == pytest.approx(math.exp(-1))
    )
    assert (
        th.count_threshold(5, 3, 8, 3)
        == th.expected_count_star(5, 3, 3) / th.expected_count_star(5, 8, 3) / 2
    )
    assert chance_of_a_set(6, 10, 3) <= th.first_moment_tail(6, 10, 3) < 1
    assert th.size_window(1000, 100, 60.5) == (21, 100)


def test_asymptotic_statements_against_double_precision():
    n, d, s, log = 10**6, 100, 0.001, math.log(100)
    degree = 2 * (1 - math.log(s)) / s - 8 / math.sqrt(s)
    shortfall = 12 * math.exp(-1e14 / (degree**2 * math.log(degree) ** 5))
    assert th.shortfall_tail(10**14, s) == pytest.approx(shortfall)
    assert (th.shortfall_tail(n, s), th.shortfall_tail(n, 0.5)) == (1, None)
    level, chance = th.lower_tail(n // 100, d)
    assert level == pytest.approx(2 / d * (lambertw(math.e * d / 2).real - 2 * math.log(log) / log))
    assert math.log(chance) == pytest.approx(-8 * n / 100 / (d * log**3))
    assert th.window_tail(500, d) == pytest.approx(math.exp(-5))
    assert th.connectivity_distance(d) == 2000


def test_precision_is_private_and_arbitrary():
    def digits(dps):
        return th.first_moment_bound(10, dps=dps)

    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(digits, [5, 200] * 8))
    assert mpmath.mp.dps == 15
    with mpmath.workdps(210):
        for s in values[1::2]:
            assert (
                abs(5 * mpmath.log(1 - s * s) - s * mpmath.log(s) - (1 - s) * mpmath.log(1 - s))
                < 1e-199
            )
        assert abs(th.greedy_density(1) - mpmath.log(2)) < 1e-209


def test_arrays():
    values = th.count_exponent(np.array([[10], [20]]), [0.1, 0.2, 0.3])
    assert (values.shape, values.dtype) == ((2, 3), float)
    assert values[1, 0] == float(th.count_exponent(20, 0.1))
    assert np.isnan(th.overlap_gap(1000, [0.009, 0.0105])).tolist() == [
        [True, True],
        [False, False],
    ]
    assert th.expected_count(6, 8, range(4)) == pytest.approx([1, 6, 7, 20 / 13])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: th.exact_density(3), "at most e, not 3"),
        (lambda: th.regular_bound(3.5), "whole number"),
        (lambda: th.lambert_bound(1), "above 2"),
        (lambda: th.first_moment_bound(math.nan), "finite"),
        (lambda: th.expected_count(4, 7, 2), "m must be at most"),
        (lambda: th.expected_count(4, 2, 1.5), "k must be a whole number"),
        (lambda: th.overlap_exponent(10, 0.2, 1.5), "x must be between"),
        (lambda: th.overlap_gap(1000, 0.02), "below the first-moment bound"),
        (lambda: th.shattering_conditions(1e50, 1e-60, 0.3), "between ln d / d and twice"),
        (lambda: th.chernoff_upper_tail(100, 4.4), "at most 4.11"),
    ],
)
def test_out_of_range(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("name", ["first_moment_bound", "upper_bound", "lambert_lower_estimate"])
def test_long_arrays_agree_with_single_values(name):
    formula, degrees = getattr(ri.theory, name), np.geomspace(2.01, 1e4, 700)
    singly = [np.nan if (x := formula(d)) is None else float(x) for d in degrees[::9]]
    np.testing.assert_allclose(formula(degrees)[::9], singly, rtol=1e-12)
    with pytest.raises(ValueError, match="d must be above"):
        ri.theory.lambert_bound(degrees / 2)
