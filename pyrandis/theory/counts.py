"""Counts of independent sets and of isolated vertices (sections 2 and 3 of the paper).

The formulas in n, m and k give a Fraction while that is short enough to compute, and an mpf beyond.
"""

import math
from fractions import Fraction

from ._numerics import Real, formula, geometric, minimum, mp, need, need_degree, need_density

_MAX_EXACT_FACTORS = 10_000


def pairs(n: int) -> int:
    return n * (n - 1) // 2


def choose(n: int, k: int) -> Real:
    if not 0 <= k <= n:
        return Fraction(0)
    return Fraction(math.comb(n, k)) if min(k, n - k) <= _MAX_EXACT_FACTORS else mp.binomial(n, k)


def power(base: Real, exponent: int) -> Real:
    return base**exponent if abs(exponent) <= _MAX_EXACT_FACTORS else mp.convert(base) ** exponent


def avoiding(total: int, avoided: int, m: int) -> Real:
    """The chance that m of `total` pairs, drawn without replacement, miss `avoided` given ones."""
    few, many = sorted((avoided, m))
    return choose(total - many, few) / choose(total, few) if few + many <= total else Fraction(0)


def need_gnm(n: int, m: int) -> None:
    need(m <= pairs(n), f"m must be at most n(n-1)/2 = {pairs(n)}", m)


def planted_pairs(n: int, m: int, k: int) -> int:
    """The number of pairs that are not inside the planted set."""
    need(k <= n, f"k must be at most n = {n}", k)
    allowed = pairs(n) - pairs(k)
    need(m <= allowed, f"m must be at most {allowed}, the number of pairs not inside the set", m)
    return allowed


def _sparing(n: int, k: int, loops_block: bool) -> Fraction:
    need(n > 0 and k <= n, "n must be positive and at least k", n)
    return 1 - Fraction(k * k if loops_block else k * (k - 1), n * n)


def h(u: Real) -> Real:
    return mp.mpf(0) if u <= 0 or u >= 1 else -u * mp.log(u) - (1 - u) * mp.log1p(-u)


@formula("exact")
def entropy(u: Real) -> Real:
    """h(u) = -u ln u - (1 - u) ln(1 - u)."""
    need(0 <= u <= 1, "u must be between 0 and 1", u)
    return h(u)


@formula("limit")
def count_exponent(d: Real, s: Real) -> Real:
    """phi(d, s), the limit of ln E|S_k| / n at k = s n (Lemma 2)."""
    need(d >= 0, "d must be at least 0", d)
    need(0 <= s < 1, "s must be at least 0 and below 1", s)
    return h(s) + d / 2 * mp.log1p(-s * s)


@formula("exact")
def expected_count(n: int, m: int, k: int) -> Real:
    """E|S_k| in G(n,m) (Corollary 2)."""
    need_gnm(n, m)
    return choose(n, k) * avoiding(pairs(n), pairs(k), m)


@formula("exact")
def expected_count_gnp(n: int, p: Real, k: int) -> Real:
    """E|S_k| in G(n,p)."""
    need(0 <= p <= 1, "p must be between 0 and 1", p)
    return choose(n, k) * power(1 - p, pairs(k))


@formula("exact")
def expected_count_star(n: int, m: int, k: int, loops_block: bool = False) -> Real:
    """E|S_k| in G*(n,m). With `loops_block` a loop bars its vertex, as in (5) and (7)."""
    return choose(n, k) * power(_sparing(n, k, loops_block), m)


@formula("exact")
def log_expected_count(n: int, m: int, k: int) -> Real:
    """ln E|S_k| in G(n,m)."""
    return mp.log(expected_count(n, m, k))


@formula("exact")
def log_expected_count_gnp(n: int, p: Real, k: int) -> Real:
    """ln E|S_k| in G(n,p)."""
    return mp.log(expected_count_gnp(n, p, k))


@formula("exact")
def log_expected_count_star(n: int, m: int, k: int, loops_block: bool = False) -> Real:
    """ln E|S_k| in G*(n,m)."""
    return mp.log(expected_count_star(n, m, k, loops_block))


@formula("limit")
def count_ratio(d: Real, s: Real, loops_block: bool = False) -> Real:
    """E|S_k| in G*(n,m) over that in G(n,m)."""
    need_degree(d)
    need_density(s)
    c, odds = d / 2, s * s / (1 - s * s)
    return mp.exp(c * c * odds - c * s / (1 + s) if loops_block else c * (1 + c) * odds)


@formula("exact")
def simple_probability(n: int, m: int) -> Real:
    """The chance that G*(n,m) keeps all m edges, and so is a G(n,m) (Lemma 1)."""
    need(n > 0, "n must be positive", n)
    orders = math.factorial(m) if m <= _MAX_EXACT_FACTORS else mp.factorial(m)
    return choose(pairs(n), m) * orders * power(Fraction(2, n * n), m)


@formula("limit")
def simple_probability_limit(d: Real) -> Real:
    """exp(-c - c^2) with c = d / 2. Its inverse is the cost of a transfer from G* (Lemma 1)."""
    need_degree(d)
    return mp.exp(-d / 2 - d * d / 4)


@formula("bound")
def count_threshold(n: int, m: int, more_edges: int, k: int, loops_block: bool = False) -> Real:
    """Lemma 4: G*(n,m) has fewer k-sets than this with at most twice the chance that
    G*(n, more_edges) has none."""
    need(more_edges > m, f"more_edges must exceed m = {m}", more_edges)
    need(k < n, f"k must be below n = {n}", k)
    return power(_sparing(n, k, loops_block), m - more_edges) / 2


@formula("exact")
def expected_overlap_count(n: int, m: int, k: int, overlap: int, t: int | None = None) -> Real:
    """The mean number of independent t-sets, by default k-sets, that share exactly `overlap`
    vertices with a planted k-set (Lemmas 7, 9 and 14)."""
    t, allowed = k if t is None else t, planted_pairs(n, m, k)
    sets = choose(k, overlap) * choose(n - k, t - overlap)
    return sets and sets * avoiding(allowed, pairs(t) - pairs(overlap), m)


@formula("exact")
def log_expected_overlap_count(n: int, m: int, k: int, overlap: int, t: int | None = None) -> Real:
    """The logarithm of `expected_overlap_count`."""
    return mp.log(expected_overlap_count(n, m, k, overlap, t))


@formula("exact")
def planted_expected_count(n: int, m: int, k: int) -> Real:
    """E|S_k| in the planted model, which is E|S_k|^2 / E|S_k| in G(n,m)."""
    allowed = planted_pairs(n, m, k)
    if k <= 60:
        return sum(expected_overlap_count(n, m, k, overlap) for overlap in range(k + 1))
    need(k <= 100_000, "k must be at most 100000; beyond, use second_moment_exponent", k)
    return mp.fsum(
        mp.binomial(k, o)
        * mp.binomial(n - k, k - o)
        * mp.binomial(allowed - pairs(k) + pairs(o), m)
        for o in range(k + 1)
        if allowed - pairs(k) + pairs(o) >= m
    ) / mp.binomial(allowed, m)


@formula("exact")
def second_moment(n: int, m: int, k: int) -> Real:
    """E|S_k|^2 in G(n,m)."""
    mean = expected_count(n, m, k)
    return mean and mean * planted_expected_count(n, m, k)


def overlap_rate(d: Real, s: Real, x: Real, y: Real = 0) -> Real:
    """Psi(x, y), unchecked."""
    lost = s * s * (x + y) * (2 + y - x) / (1 - s * s)
    return (
        mp.ninf
        if lost >= 1
        else s * h(x) + (1 - s) * h((x + y) * s / (1 - s)) + d / 2 * mp.log1p(-lost)
    )


@formula("limit")
def second_moment_exponent(d: Real, s: Real) -> Real:
    """ln(E|S_k|^2 / (E|S_k|)^2) / n. It is positive for all d and s: the second moment fails."""
    need_degree(d)
    need_density(s)
    # The peak is near x = 0 if close pairs dominate, and otherwise a little below x = 1 - s.
    with mp.extradps(mp.dps):
        grid = geometric(min(d, 1) * s**3 / 100, (1 - s) / 2, 60)
        near = minimum(lambda x: -overlap_rate(d, s, x), grid)
        far = minimum(lambda below: -overlap_rate(d, s, 1 - s - below), grid)
        return max(0, -near[1], -far[1]) - count_exponent(d, s)


@formula("exact")
def planted_probability(n: int, m: int, k: int) -> Real:
    """The chance of each pair of a graph and a k-set in the planted model (16)."""
    return 1 / (choose(n, k) * choose(planted_pairs(n, m, k), m))


@formula("exact")
def uniform_planted_ratio(n: int, m: int, k: int, count: int, p: Real = 1) -> Real:
    """How much likelier a graph with `count` k-sets, and one of them, are in the uniform model than
    in the planted one. p is the chance that G(n,m) has a k-set at all."""
    need(count > 0, "count must be positive", count)
    need(0 < p <= 1, "p must be above 0 and at most 1", p)
    return (
        expected_count(n, m, k)
        / count
        * (Fraction(1) / p if isinstance(p, int | Fraction) else 1 / p)
    )


@formula("exact")
def expected_isolated(n: int, m: int) -> Real:
    """The mean number of isolated vertices in G(n,m) (Lemma 3)."""
    need_gnm(n, m)
    return n * avoiding(pairs(n), max(n - 1, 0), m)


@formula("exact")
def planted_expected_isolated(n: int, m: int, k: int) -> tuple[Real, Real]:
    """The mean numbers of isolated vertices inside and outside the planted set."""
    allowed = planted_pairs(n, m, k)
    return k * avoiding(allowed, n - k, m), (n - k) * avoiding(allowed, max(n - 1, 0), m)


@formula("limit")
def planted_degrees(d: Real, s: Real) -> tuple[Real, Real]:
    """The mean degree inside and outside the planted set (Lemma 5)."""
    need_degree(d)
    need(0 <= s < 1, "s must be at least 0 and below 1", s)
    return d / (1 + s), d / (1 - s * s)


@formula("limit")
def isolated_fraction(d: Real, s: Real = 0) -> Real:
    """The fraction of isolated vertices with a planted set of density s (Lemma 5).

    At s = 0 it is exp(-d), that of the uniform model (Lemma 3); the excess gives Corollary 6.
    """
    inside, outside = planted_degrees(d, s)
    return s * mp.exp(-inside) + (1 - s) * mp.exp(-outside)


@formula("bound")
def chernoff_lower_tail(mean: Real, delta: Real) -> Real:
    """The chance that a sum of independent indicators is below (1 - delta) mean (Theorem 5)."""
    need(mean >= 0, "mean must be at least 0", mean)
    need(0 < delta <= 1, "delta must be above 0 and at most 1", delta)
    return mp.exp(-mean * delta * delta / 2)


@formula("bound")
def chernoff_upper_tail(mean: Real, delta: Real) -> Real:
    """The chance that a sum of independent indicators is above (1 + delta) mean (Theorem 5)."""
    need(mean >= 0, "mean must be at least 0", mean)
    need(0 < delta <= 4.11, "delta must be above 0 and at most 4.11", delta)
    return mp.exp(-mean * delta * delta / 4)
