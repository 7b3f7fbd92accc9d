"""The hard-core law and the Metropolis process (section 8 of the paper)."""

from ._numerics import Real, formula, mp, need, need_degree, need_density, root
from .counts import count_exponent


def _need_fugacity(fugacity: Real) -> None:
    need(fugacity > 0, "fugacity must be positive", fugacity)


@formula("limit")
def weight_exponent(d: Real, fugacity: Real, s: Real, derivative: int = 0) -> Real:
    """f_lambda(s), ln / n of the mean weight of the sets of density s, or a derivative of it."""
    _need_fugacity(fugacity)
    need_density(s)
    need(derivative <= 2, "derivative must be 0, 1 or 2", derivative)
    return [
        count_exponent(d, s) + s * mp.log(fugacity),
        mp.log(fugacity * (1 - s) / s) - d * s / (1 - s * s),
        -1 / (s * (1 - s)) - d * (1 + s * s) / (1 - s * s) ** 2,
    ][derivative]


@formula("limit")
def fugacity(d: Real, s: Real) -> Real | None:
    """The fugacity at which `weight_exponent` peaks at s (80), or None if no such sets exist.

    Like `density`, it comes from mean counts. For a typical graph, use `bethe`.
    """
    need_density(s)
    return s / (1 - s) * mp.exp(d * s / (1 - s * s)) if count_exponent(d, s) >= 0 else None


def _peak(d: Real, fugacity: Real) -> Real:
    _need_fugacity(fugacity)
    need_degree(d)
    log = mp.log(fugacity)

    def slope(logit: Real) -> Real:
        odds = mp.exp(logit)
        return log - logit - d * odds * (1 + odds) / (1 + 2 * odds)

    # d s / (1 - s^2) lies between d odds / 2 and d odds, which brackets the root.
    low, high = (mp.log(mp.lambertw(c * fugacity) / c) for c in (2 * d, d / 4))
    return 1 / (1 + mp.exp(-root(slope, low, high)))


@formula("limit")
def density(d: Real, fugacity: Real) -> Real | None:
    """The paper's density, from mean counts over all graphs. It is not that of a typical graph.

    For that, which a simulation measures and which is up to a tenth lower, use `bethe`. This is
    where `weight_exponent` peaks, or None if that is above the first-moment bound.
    """
    s = _peak(d, fugacity)
    return s if count_exponent(d, s) >= 0 else None


@formula("bound")
def weight_bound(d: Real, fugacity: Real, s: Real) -> Real:
    """Claim 5: a parabola above `weight_exponent` that touches it at its peak."""
    need_density(s)
    peak = _peak(d, fugacity)
    return weight_exponent(d, fugacity, peak) - d * (s - peak) ** 2 / 2


@formula("asymptotic")
def size_window(n: int, d: Real, mean: Real, inner: bool = False) -> tuple[int, int]:
    """The first and last size of the window K around the mean size (72).

    With `inner` it is the window of the proof, 1.9 n / d to each side instead of 4 n / d.
    """
    need_degree(d)
    need(0 <= mean <= n, f"mean must be between 0 and n = {n}", mean)
    reach = (19 if inner else 40) * n / (10 * d)
    return max(0, int(mp.ceil(mean - reach))), min(n, int(mp.floor(mean + reach)))


@formula("asymptotic")
def window_tail(n: int, d: Real) -> Real:
    """Proposition 5: the stationary mass of the sizes outside `size_window`."""
    need_degree(d)
    return mp.exp(-n / d)
