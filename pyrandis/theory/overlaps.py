"""The landscape (sections 4 to 7 of the paper).

Another set keeps a fraction 1 - x of a set of density s, and is 1 + y times as large.
"""

from fractions import Fraction

from ._numerics import (
    Function,
    Real,
    formula,
    geometric,
    minimum,
    mp,
    need,
    need_degree,
    need_density,
    root,
)
from .counts import avoiding, count_exponent, overlap_rate, pairs, planted_pairs, power
from .independence import (
    first_moment_bound,
    greedy_density,
    second_moment_degree,
    threshold_density,
)


def _need_overlap(d: Real, s: Real, x: Real, y: Real = 0) -> None:
    need_degree(d)
    need_density(s)
    need(0 <= x <= 1, "x must be between 0 and 1", x)
    need(0 <= x + y <= (1 - s) / s, "x + y must be between 0 and (1 - s) / s", x + y)


def _x_log(x: Real) -> Real:
    return x * mp.log(x) if x else x


def _edge_term(d: Real, lost: Real) -> Real:
    return d / 2 * mp.log1p(-lost) if lost < 1 else mp.ninf


def _psi(d: Real, s: Real, x: Real) -> Real:
    return s * (x * (2 - mp.log(s)) - 2 * _x_log(x)) + _edge_term(
        d, s * s * x * (2 - x) / (1 - s * s)
    )


@formula("limit")
def overlap_exponent(d: Real, s: Real, x: Real, y: Real = 0) -> Real:
    """Psi(x, y): ln / n of the mean number of such sets around a planted one."""
    _need_overlap(d, s, x, y)
    return overlap_rate(d, s, x, y)


@formula("bound")
def overlap_bound(d: Real, s: Real, x: Real) -> Real:
    """psi(x), the paper's upper bound on Psi(x, 0) (Lemma 7)."""
    _need_overlap(d, s, x)
    return _psi(d, s, x)


@formula("bound")
def growth_bound(d: Real, s: Real, x: Real, y: Real) -> Real:
    """xi(x, y), for which Psi(x, y) is at most psi(x) + xi(x, y) (Lemma 14)."""
    _need_overlap(d, s, x, y)
    spared = 1 - s * s * (1 + 2 * x - x * x)
    need(spared > 0, "s must be small enough for two such sets to leave room for edges", s)
    return s * (_x_log(x) - _x_log(x + y) + y * (1 - mp.log(s))) + _edge_term(
        d, s * s * y * (2 + y) / spared
    )


def _profile(d: Real, s: Real, bound: bool) -> Function:
    return lambda x: (_psi if bound else overlap_rate)(d, s, x) / s


def _grid(s: Real, top: Real) -> list[Real]:
    return geometric(min(0.1 / (1 - mp.log(s)), top / 10), top, 24)


def _dip(profile: Function, s: Real, top: Real) -> tuple[Real, Real]:
    """Dividing by x keeps the signs, and keeps the search from the root at x = 0."""
    return minimum(lambda x: profile(x) / x, _grid(s, top))


def _peak(profile: Function, s: Real, top: Real) -> Real:
    """The supremum of a profile over (0, top]."""
    return max(0, -minimum(lambda x: -profile(x), geometric(min(s * s, top) / 100, top, 40))[1])


@formula("bound")
def overlap_gap(d: Real, s: Real, bound: bool = False) -> tuple[Real, Real] | None:
    """The interval of x in which a planted set has no other set of its size, or None.

    With `bound` it is found from psi instead of Psi. None does not show that there is no gap.
    """
    need_density(s)
    need(count_exponent(d, s) > 0, "s must be below the first-moment bound", s)
    profile = _profile(d, s, bound)
    place, depth = _dip(profile, s, 1 - s)
    if depth >= 0:
        return None
    first = root(lambda log: profile(mp.exp(log)) / mp.exp(log), 4 * mp.log(s), mp.log(place))
    return mp.exp(first), root(profile, place, 1 - s)


# At the first-moment bound Psi is 0 at x = 1 - s. Every true gap opens to the left of this.
_GAP_OPENS_BELOW = 0.75


def _gap_depth(d: Real, s: Real, bound: bool) -> Real:
    return _dip(_profile(d, s, bound), s, mp.mpf(_GAP_OPENS_BELOW))[1]


@formula("bound")
def gap_onset(d: Real, bound: bool = False) -> Real | None:
    """The least density with an `overlap_gap`, or None if that is above the first-moment bound."""
    top = first_moment_bound(d)
    if d < 100 or _gap_depth(d, top, bound) >= 0:
        return None
    return root(lambda s: _gap_depth(d, s, bound), top / 3, top)


@formula("exact")
def gap_least_degree(bound: bool = False) -> Real:
    """The least degree at which `gap_onset` is not None."""
    return root(lambda d: _gap_depth(d, first_moment_bound(d), bound), mp.mpf(120), mp.mpf(500))


@formula("asymptotic")
def transfer_exponent(d: Real) -> Real:
    """T(d) = 14 sqrt(ln^5 d / d^3). An event of planted probability o(exp(-n T)) is unlikely in the
    uniform model too (Proposition 1, Theorem 8)."""
    need_degree(d, 1)
    return 14 * mp.sqrt(mp.log(d) ** 5 / d**3)


@formula("exact")
def transfer_least_degree() -> Real:
    """The degree from which T(d) is below 1 / d, as Lemmas 8 and 9 need."""
    return mp.exp(
        root(lambda log: mp.log(transfer_exponent(mp.exp(log))) + log, mp.mpf(10), mp.mpf(40))
    )


@formula("bound")
def sharp_transfer_exponent(s: Real) -> Real:
    """t(s), which can stand for T(d) at any degree below second_moment_degree(s)."""
    return count_exponent(second_moment_degree(s), s)


@formula("bound")
def typical_count_exponent(d: Real, s: Real) -> Real | None:
    """A lower bound on ln|S_k| / n for a typical graph, or None beyond `second_moment_bound`."""
    limit = second_moment_degree(s)
    return count_exponent(d, s) - count_exponent(limit, s) if d < limit else None


def _margins(d: Real, s: Real, b: Real = None) -> tuple[Real, Real, Real]:
    """By how much (46) and (47) hold, in units of s, and b: by default the best."""
    q, profile = s / threshold_density(d) - 1, _profile(d, s, bound=True)
    need(0 < q < 1, "s must lie strictly between ln d / d and twice that", s)
    if b is None:
        b = minimum(profile, _grid(s, mp.mpf(1)))[0]
    return -18 * q - profile(b), count_exponent(d, s) / s - 20 - _peak(profile, s, b), b


@formula("exact")
def shattering_conditions(d: Real, s: Real, b: Real) -> tuple[bool, bool]:
    """Whether conditions (46) and (47) of Proposition 4 hold."""
    need(0 < b < 1, "b must lie strictly between 0 and 1", b)
    first, second, _ = _margins(d, s, b)
    return first > 0, second > 0


@formula("exact")
def shattering_witness(d: Real, s: Real) -> Real | None:
    """A b for which (46) and (47) both hold, or None."""
    first, second, b = _margins(d, s)
    return b if first > 0 and second > 0 else None


@formula("exact")
def shattering_least_log_degree() -> Real:
    """The least ln d at which `shattering_witness` is not None for some s."""

    # (46) gets easier as s grows and (47) harder, so both first hold where both are tight.
    def margin(log: Real) -> Real:
        d = mp.exp(log)
        s = root(lambda s: _margins(d, s)[1], 1.3 * log / d, 1.7 * log / d)
        return _margins(d, s)[0]

    return root(margin, mp.mpf(90), mp.mpf(110))


@formula("bound")
def shatters(d: Real, s: Real) -> bool:
    """Whether the argument of Proposition 4, with Psi and t(s), shows that S_k shatters."""
    typical = typical_count_exponent(d, s)
    if typical is None:
        return False
    profile, transfer = _profile(d, s, bound=False), count_exponent(d, s) - typical
    place, depth = minimum(profile, _grid(s, 1 - s))
    return bool(s * depth < -transfer and s * _peak(profile, s, place) < typical - transfer)


@formula("asymptotic")
def connectivity_distance(d: Real) -> Real:
    """Theorem 1: below `threshold_density`, hops of this distance connect S_k."""
    need_degree(d)
    return 20 * d


@formula("exact")
def expected_terminals(n: int, p: Real, k: int, overlap: int, usable: bool = True) -> Real:
    """Claim 1: the mean number of vertices of G(n,p) that can serve two k-sets as terminals.

    With `usable` false it is the paper's count, which lets them have neighbours in both sets.
    """
    need(0 <= p < 1, "p must be at least 0 and below 1", p)
    need(
        overlap <= k and 2 * k - overlap <= n,
        "two k-sets must be able to have this overlap",
        overlap,
    )
    once = (k - overlap) * p * power(1 - p, k - overlap - 1)
    return (n - 2 * k + overlap) * once * (1 - once) * power(1 - p, overlap if usable else 0)


@formula("exact")
def expected_pure(n: int, m: int, k: int) -> tuple[Real, Real]:
    """The mean numbers of vertices with no neighbour in a planted set, and of edges among them."""
    allowed = planted_pairs(n, m, k)
    vertices = (n - k) * avoiding(allowed, k, m)
    if m == 0:
        return vertices, Fraction(0)
    return vertices, Fraction(pairs(n - k) * m, allowed) * avoiding(allowed - 1, 2 * k, m - 1)


@formula("limit")
def pure_fraction(d: Real, s: Real) -> Real:
    """The fraction of vertices that are outside a planted set and its neighbours (Lemma 8)."""
    need_degree(d)
    need_density(s)
    return (1 - s) * mp.exp(-d * s / (1 - s * s))


@formula("limit")
def pure_degree(d: Real, s: Real) -> Real:
    """The mean degree of the graph of pure vertices (Lemma 8)."""
    return pure_fraction(d, s) * d / (1 - s * s)


@formula("limit")
def greedy_expansion(d: Real, s: Real) -> Real:
    """The gamma by which greedy on the pure vertices expands a planted set."""
    return pure_fraction(d, s) * greedy_density(pure_degree(d, s)) / s


@formula("asymptotic")
def expandable_gamma(epsilon: Real) -> Real:
    """Theorem 3: a typical set of density (1 - epsilon) ln d / d is (gamma, 0)-expandable."""
    need(0 < epsilon < 1, "epsilon must lie strictly between 0 and 1", epsilon)
    return 2 * epsilon / (1 - epsilon)


@formula("asymptotic")
def rigid_delta(d: Real, epsilon: Real, gamma: Real) -> Real | None:
    """Theorem 4: a typical set of density (1 + epsilon) ln d / d is not (gamma, delta)-expandable
    for any smaller delta. None outside the theorem's range, which is empty below d = 2.4e7."""
    need_degree(d, mp.e)
    slack = 3 * mp.log(mp.log(d)) / mp.log(d)
    if d < 1e7 or not (slack <= epsilon <= 1 - slack and gamma > slack):
        return None
    return gamma + 2 * (epsilon - slack) / (1 + epsilon)


@formula("bound")
def expansion_bound(d: Real, s: Real, delta: Real = 0, uniform: bool = False) -> Real | None:
    """A planted set is not (gamma, delta)-expandable for any larger gamma (Lemma 9, with Psi).

    With `uniform` it is for a uniform set of G(n,m), and None beyond `second_moment_bound`.
    """
    _need_overlap(d, s, delta)
    level = mp.mpf(0)
    if uniform:
        if (typical := typical_count_exponent(d, s)) is None:
            return None
        level = typical - count_exponent(d, s)

    def excess(gamma: Real) -> Real:
        def negated(x: Real) -> Real:
            return -max(overlap_rate(d, s, x, gamma), -d) if x + gamma <= (1 - s) / s else d

        least = minimum(negated, geometric(delta / 1e6, delta, 30))[1] if delta else negated(0)
        return (-min(least, negated(0)) - level) / s

    # The exponent is concave in gamma, and at least 0 at gamma = 0.
    high = (1 - s) / s
    if excess(high) >= 0:
        return high
    while excess(high / 2) < 0:
        high /= 2
        if high < mp.eps:
            return mp.mpf(0)
    return root(excess, high / 2, high)
