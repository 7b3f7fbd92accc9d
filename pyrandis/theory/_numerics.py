"""Private precision, argument handling, and root finding for the formulas."""

import functools
import inspect
import itertools
import math
import numbers
import threading
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal, Protocol, TypeAlias, cast

import mpmath
import numpy as np

from .._arguments import natural
from ._interpolation import interpolated

Real: TypeAlias = Any
Function: TypeAlias = Callable[[Real], Real]
Kind: TypeAlias = Literal["exact", "limit", "bound", "asymptotic", "prediction"]

KINDS: dict[Kind, str] = {
    "exact": "Exact for the given arguments.",
    "limit": "Exact in the limit of large n, at this d.",
    "bound": "A proved bound, in the limit of large n unless n is an argument.",
    "asymptotic": "Only asymptotic: it holds for large enough d, and may be far off at this one.",
    "prediction": "A prediction of the cavity method for large n at this d, not a theorem.",
}
DEFAULT_DIGITS = 30


class _Context(threading.local):
    """An mpmath context for each thread, so that no call changes anyone else's precision."""

    def __init__(self) -> None:
        self.own = mpmath.MPContext()
        self.log = self.own.ln
        self.digits: int | None = None  # Those asked for by the outermost call in progress.

    def log1p(self, x: Real) -> Real:
        """mpmath's own is several times slower."""
        if self.own.mag(x) < -self.own.prec:
            return self.own.convert(x)
        return self.log(self.own.fadd(1, x, exact=True))

    def __getattr__(self, name: str) -> Any:
        return getattr(self.own, name)


mp = _Context()


class Formula(Protocol):
    __name__: str
    kind: Kind

    def __call__(self, *arguments: Any, dps: int | None = None, **options: Any) -> Any: ...


def formula(kind: Kind) -> Callable[[Callable[..., Any]], Formula]:
    """Makes a function of `mp` numbers public: it then takes any numbers, arrays and `dps`."""

    def decorate(function: Callable[..., Any]) -> Formula:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def public(*arguments: Any, dps: int | None = None, **options: Any) -> Any:
            if mp.digits is not None:
                return function(*arguments, **options)
            given = signature.bind(*arguments, **options).arguments
            arrays = {name: np.asarray(value) for name, value in given.items() if np.ndim(value)}
            if not arrays:
                return _evaluate(
                    function,
                    given,
                    max(DEFAULT_DIGITS, mpmath.mp.dps) if dps is None else natural("dps", dps, 1),
                )
            pairs = "tuple" in str(signature.return_annotation)
            return _on_arrays(function, given, arrays, pairs=pairs)

        public.__doc__ = f"{inspect.getdoc(function)}\n\n{KINDS[kind]}"
        result = cast(Formula, public)
        result.kind = kind
        return result

    return decorate


def _on_arrays(
    function: Callable[..., Any], given: dict[str, Any], arrays: dict[str, Any], *, pairs: bool
) -> Any:
    shape = np.broadcast(*arrays.values()).shape
    columns = {name: np.broadcast_to(array, shape).ravel() for name, array in arrays.items()}
    results = np.full((math.prod(shape), 2 if pairs else 1), np.nan, dtype=object)
    lacking = np.ones(len(results), dtype=bool)
    (name, points), *others = columns.items()
    is_real = function.__annotations__[name] is Real and points.dtype.kind in "iuf"
    if is_real and not others and ((points > 0) & (points < math.inf)).all():
        distinct, places = np.unique(points.astype(float), return_inverse=True)
        smooth = interpolated(lambda x: _real_value(function, given | {name: x}), distinct)[places]
        results[:, 0], lacking = smooth, np.isnan(smooth)
    for i in np.flatnonzero(lacking):
        point = {name: column[i] for name, column in columns.items()}
        result = _evaluate(function, given | point, 16)
        results[i] = [_float(x) for x in result or (None, None)] if pairs else _float(result)
    return np.array(results.tolist()).reshape(shape + ((2,) if pairs else ()))


def _real_value(function: Callable[..., Any], given: dict[str, Any]) -> float:
    """NaN for any other kind of result, or a point at which the formula is not defined."""
    try:
        result = _evaluate(function, given, 16)
    except (ValueError, ArithmeticError):
        return math.nan
    return float(result) if type(result) is mpmath.mpf else math.nan


def _evaluate(function: Callable[..., Any], given: dict[str, Any], digits: int) -> Any:
    annotations = function.__annotations__
    mp.own.dps = digits
    reals = [
        name for name, value in given.items() if annotations[name] is Real and value is not None
    ]
    whole = {
        name: natural(name, value, most=10**300)
        for name, value in given.items()
        if annotations[name] in (int, int | None) and value is not None
    }
    # Terms as large as the square of an argument, or of its inverse, cancel in several formulas.
    sizes = [
        abs(mp.mag(x))
        for x in [*whole.values(), *(_convert(name, given[name]) for name in reals)]
        if x
    ]
    mp.own.dps = digits + 20 + math.ceil(2 * math.log10(2) * max(sizes, default=0))
    converted = {name: _convert(name, given[name]) for name in reals}
    if annotations.get("p") is Real and isinstance(given.get("p"), numbers.Rational):
        converted["p"] = Fraction(given["p"])
    mp.digits = digits
    try:
        result = function(**given | whole | converted)
    finally:
        mp.digits = None
    mp.own.dps = digits + 3
    return tuple(map(_export, result)) if isinstance(result, tuple) else _export(result)


def _convert(name: str, value: Any) -> Real:
    try:
        number = mp.convert(value.item() if isinstance(value, np.generic | np.ndarray) else value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {value!r}") from None
    if not isinstance(number, mp.mpf) or not mp.isfinite(number):
        raise ValueError(f"{name} must be a finite real number, not {value}")
    return number


def _export(value: Any) -> Any:
    return mpmath.mp.make_mpf((+value)._mpf_) if hasattr(value, "_mpf_") else value


def _float(value: Any) -> float | bool:
    if value is None:
        return math.nan
    return value if isinstance(value, bool) else float(mp.convert(value))


def need(holds: bool, rule: str, value: Real) -> None:
    if not holds:
        raise ValueError(f"{rule}, not {mp.nstr(value, 8)}")


def need_degree(d: Real, above: Real = 0) -> None:
    need(d > above, f"d must be above {mp.nstr(above, 6)}", d)


def need_density(s: Real) -> None:
    need(0 < s < 1, "s must lie strictly between 0 and 1", s)


def root(f: Function, low: Real, high: Real, precision: float = 1) -> Real:
    """Where f changes sign, by Ridders' method, which at least halves the bracket in each step."""
    tolerance = mp.mpf(10) ** -int(precision * (mp.digits or DEFAULT_DIGITS) + 4)
    (a, fa), (b, fb) = (low, f(low)), (high, f(high))
    if fa * fb > 0:
        raise ArithmeticError(f"no sign change between {mp.nstr(a)} and {mp.nstr(b)}")
    best = None
    while fa * fb != 0:
        middle = (a + b) / 2
        fm = f(middle)
        previous, best = best, middle + (middle - a) * mp.sign(fa) * fm / mp.sqrt(fm * fm - fa * fb)
        if previous is not None and abs(best - previous) <= tolerance * abs(best):
            return best
        points = sorted([(a, fa), (middle, fm), (best, f(best)), (b, fb)])
        (a, fa), (b, fb) = next(
            pair for pair in itertools.pairwise(points) if pair[0][1] * pair[1][1] <= 0
        )
    return a if fa == 0 else b


def minimum(f: Function, grid: Iterable[Real]) -> tuple[Real, Real]:
    """The place and value of the least of f over the span of an increasing grid of positive
    points, which must be fine enough to single out the right dip."""
    points = list(grid)
    value, index = min((f(x), i) for i, x in enumerate(points))
    step = mp.mpf(10) ** -(mp.dps // 3)

    def slope(x: Real) -> Real:
        return f(x * (1 + step)) - f(x * (1 - step))

    low = points[max(index - 1, 0)] * (1 + 2 * step)
    high = points[min(index + 1, len(points) - 1)] * (1 - 2 * step)
    if slope(low) < 0 < slope(high):
        place = root(slope, low, high, 0.5)  # The value then has twice as many correct digits.
        return place, f(place)
    return points[index], value


def geometric(low: Real, high: Real, count: int) -> list[Real]:
    return [low * (high / low) ** (mp.mpf(i) / count) for i in range(count)] + [high]
