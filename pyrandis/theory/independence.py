"""The independence number (section 3 of the paper). A density is a size divided by n."""

import bisect
from fractions import Fraction

from ._numerics import Real, formula, geometric, minimum, mp, need, need_degree, need_density, root
from .counts import count_exponent, expected_count, h, need_gnm, pairs


@formula("asymptotic")
def threshold_density(d: Real) -> Real:
    """ln d / d: where greedy stops and shattering begins. The maximum is twice this."""
    need_degree(d, 1)
    return mp.log(d) / d


@formula("limit")
def greedy_density(d: Real) -> Real:
    """ln(1 + d) / d, what random greedy reaches."""
    need(d >= 0, "d must be at least 0", d)
    return mp.log1p(d) / d if d else mp.mpf(1)


@formula("exact")
def expected_greedy_size(n: int, p: Real) -> Real:
    """The mean size of the random greedy set in G(n,p). It takes up to n^2 steps."""
    need(0 <= p <= 1, "p must be between 0 and 1", p)
    need(n <= 2000, "n must be at most 2000; beyond, use greedy_density", n)
    p = p if n <= 40 else mp.convert(p)
    joins = [(1 - p) ** size for size in range(n + 1)]
    law = joins[:1]  # Certainty, in the type of p.
    for _ in range(n):
        moved = [chance * join for chance, join in zip(law, joins, strict=False)]
        law = [a - b + c for a, b, c in zip([*law, 0], [*moved, 0], [0, *moved], strict=True)]
        if n > 40 and law[-1] < mp.eps:
            law.pop()
    return sum(size * chance for size, chance in enumerate(law))


@formula("limit")
def exact_density(d: Real) -> Real:
    """The maximum density for d up to e, where Karp-Sipser is optimal."""
    need(0 < d <= mp.e, "d must be above 0 and at most e", d)
    w = mp.lambertw(d)
    return (2 * w + w * w) / (2 * d)


@formula("bound")
def first_moment_bound(d: Real) -> Real:
    """An upper bound on the maximum density: the root of `count_exponent`."""
    need_degree(d)
    high = min(2 * mp.lambertw(mp.e * d / 2) / d * 1.01, 1 - min(d, 1) / 100)
    return root(lambda s: count_exponent(d, s) / s, greedy_density(d) / 2, high)


@formula("exact")
def first_moment_degree(s: Real) -> Real:
    """The inverse of `first_moment_bound`."""
    need_density(s)
    return -2 * h(s) / mp.log1p(-s * s)


@formula("bound")
def first_moment_tail(n: int, m: int, k: int) -> Real:
    """An upper bound on the chance that G(n,m) has an independent set of size k."""
    return min(expected_count(n, m, k), Fraction(1))


@formula("bound")
def first_moment_size(n: int, m: int, risk: Real = 0.01) -> int:
    """A size that the independence number of G(n,m) exceeds with probability at most `risk`."""
    need_gnm(n, m)
    need(n < 2**63, "n must be below 2^63", n)
    need(0 < risk < 1, "risk must lie strictly between 0 and 1", risk)

    def unlikely(k: int) -> bool:
        allowed = pairs(n) - pairs(k)
        return allowed < m or bool(
            mp.binomial(n, k) * mp.binomial(allowed, m) <= risk * mp.binomial(pairs(n), m)
        )

    return bisect.bisect_left(range(1, n + 1), True, key=unlikely)


@formula("bound")
def lambert_bound(d: Real) -> Real:
    """(2 / d) W(e d / 2), an upper bound just above `first_moment_bound` (Corollary 3)."""
    need_degree(d, 2)
    return 2 * mp.lambertw(mp.e * d / 2) / d


@formula("asymptotic")
def lambert_expansion(d: Real) -> Real:
    """The expansion of W(e d / 2) in Corollary 3. Times 2 / d, it approximates `lambert_bound`."""
    need_degree(d, mp.e)
    big = mp.log(d)
    small, a = mp.log(big), 1 - mp.ln2
    second_order = small * small / 2 - (1 + a) * small + a * (a + 2) / 2
    return big - small + a + (small - a) / big + second_order / (big * big)


@formula("asymptotic")
def dani_moore_degree(s: Real, x: Real = None) -> Real | None:
    """The degree up to which sets of density s exist by Theorem 6, or None if it is not positive.

    x defaults to its least value, 4 / e. At x = 8 this is the degree of Corollary 4.
    """
    need_density(s)
    degree = 2 * (1 - mp.log(s)) / s - _constant("x", x, 4 / mp.e) / mp.sqrt(s)
    return degree if degree > 0 else None


def _constant(name: str, value: Real, least: Real) -> Real:
    if value is None:
        return least
    need(value >= least * (1 - 1e-15), f"{name} must be at least {mp.nstr(least)}", value)
    return value


@formula("asymptotic")
def dani_moore_density(d: Real, x: Real = None) -> Real:
    """The inverse of `dani_moore_degree`."""
    high = lambert_bound(d)
    low = high / (2 + _constant("x", x, 4 / mp.e)) ** 2
    return root(lambda s: (dani_moore_degree(s, x) or 0) - d, low, high)


@formula("asymptotic")
def lambert_lower_estimate(d: Real, y: Real = None) -> Real | None:
    """The lower end in Corollary 3, or None if it is not positive. y defaults to 4 sqrt(2) / e."""
    density = lambert_bound(d) - _constant("y", y, 4 * mp.sqrt(2) / mp.e) * mp.sqrt(
        mp.log(d) / d**3
    )
    return density if density > 0 else None


@formula("bound")
def second_moment_degree(s: Real) -> Real:
    """The degree up to which a weighted second moment shows that sets of density s exist."""
    need(0 < s <= 0.5, "s must be above 0 and at most 1/2", s)

    def degree(x: Real) -> Real:
        excess = (s * (1 - x - s)) ** 2 / (1 - s) ** 4
        if abs(1 - x - s) < mp.mpf(10) ** -(mp.dps // 4):
            return ((1 - s) / s) ** 2
        return 2 * (h(s) - s * h(x) - (1 - s) * h(x * s / (1 - s))) / mp.log1p(excess)

    return minimum(degree, geometric(mp.sqrt(s) / 30, mp.mpf(1), 24))[1]


@formula("bound")
def second_moment_bound(d: Real) -> Real:
    """A lower bound on the maximum density: the inverse of `second_moment_degree`."""
    need_degree(d, 1)
    high = min(first_moment_bound(d) * 1.001, mp.mpf(0.5))
    return root(lambda s: second_moment_degree(s) - d, high / 2, high)


@formula("bound")
def lower_bound(d: Real) -> Real:
    """The best lower bound here on the maximum density."""
    return exact_density(d) if d <= mp.e else max(greedy_density(d), second_moment_bound(d))


@formula("bound")
def upper_bound(d: Real) -> Real:
    """The best upper bound here on the maximum density."""
    return exact_density(d) if d <= mp.e else first_moment_bound(d)


@formula("asymptotic")
def concentration_tail(k: int, t: int) -> Real:
    """Theorem 7: where Theorem 6 gives k-sets, the chance that there is no set of size t."""
    need(t < k, f"t must be below k = {k}", t)
    return min(mp.mpf(1), 12 * mp.exp(-(mp.mpf(k - t + 1) ** 2) / (4 * k)))


@formula("asymptotic")
def shortfall_tail(n: int, s: Real) -> Real | None:
    """Corollary 4: the chance of no set of density s, at any degree up to dani_moore_degree(s, 8).

    None if that degree is not above 1.
    """
    d = dani_moore_degree(s, 8) or 0
    return min(mp.mpf(1), 12 * mp.exp(-n / (d * d * mp.log(d) ** 5))) if d > 1 else None


@formula("asymptotic")
def lower_tail(n: int, d: Real) -> tuple[Real, Real]:
    """Corollary 5: a density, and the chance that the maximum of G(n,m) falls below it."""
    need_degree(d, mp.e)
    log = mp.log(d)
    return lambert_bound(d) - 4 * mp.log(log) / (d * log), mp.exp(-8 * n / (d * log**3))


def _need_regular(d: Real) -> None:
    need(d >= 3 and mp.isint(d), "d must be a whole number, at least 3", d)


@formula("limit")
def regular_greedy_density(d: Real) -> Real:
    """What random greedy reaches on a random d-regular graph."""
    _need_regular(d)
    return -mp.expm1(-2 * mp.log(d - 1) / (d - 2)) / 2


@formula("bound")
def regular_bound(d: Real) -> Real:
    """The 1RSB upper bound for random d-regular graphs, conjectured to be exact from d = 20."""
    _need_regular(d)

    # With t = -d ln(1 - q), which is of the order of ln d.
    def activity(t: Real) -> Real:
        return -mp.expm1(-t / d) * (mp.exp(t) - mp.exp(t / d))

    def bound(t: Real) -> Real:
        q, b = -mp.expm1(-t / d), activity(t)
        return (mp.log1p((b - 1) * mp.exp(-t)) - d / 2 * mp.log1p(-q * q * (1 - 1 / b))) / mp.log(b)

    grid = mp.linspace(1, 3 * mp.log(d) + 12, 60)
    return minimum(bound, [t for t in grid if activity(t) > 1.01])[1]
