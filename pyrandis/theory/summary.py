"""The thresholds at one degree, and what a model predicts for a graph drawn from it."""

import contextlib
import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, Unpack

from ..families import law_of
from . import cavity
from . import independence as bounds
from ._numerics import Formula, Kind
from .overlaps import gap_onset


class Threshold(NamedTuple):
    name: str
    meaning: str
    kind: Kind
    density: Any


def thresholds(
    d: Any, *, slow: bool = False, **sampling: Unpack[cavity.Sampling]
) -> list[Threshold]:
    """The densities that matter at this degree, without those that do not apply to it.

    With `slow` they include the transitions of the cavity method, whose options this takes.
    """
    bounds.first_moment_bound(d, dps=1)  # It rejects a d to which nothing applies.
    rows = []

    def add(name: str, meaning: str, kind: Kind, density: Callable[[Any], Any]) -> None:
        with contextlib.suppress(ValueError):
            rows.append(Threshold(name, meaning, kind, density(d)))

    def formula(function: Formula, meaning: str) -> None:
        add(function.__name__, meaning, function.kind, functools.partial(function, dps=10))

    def transitions(model: str, prefix: str, heading: str) -> None:
        if not slow:
            return
        for function, meaning, options in [
            (cavity.uniqueness_density, "uniqueness ends", {}),
            (cavity.clustering_density, "the sets shatter", sampling),
            (cavity.condensation_density, "the clusters condense", sampling),
            (cavity.kesten_stigum_density, "Kesten-Stigum instability", {}),
        ]:
            density = functools.partial(function, model=model, **options)
            add(prefix + function.__name__, heading + meaning, function.kind, density)

    formula(bounds.threshold_density, "ln d / d")
    formula(bounds.greedy_density, "random greedy")
    transitions("gnm", "", "")
    formula(bounds.second_moment_bound, "second moment: the maximum is at least")
    formula(bounds.exact_density, "the maximum")
    if float(d) > math.e:
        add("independence_ratio", "1RSB: the maximum", "prediction", cavity.independence_ratio)
    formula(gap_onset, "an overlap gap around a planted set from")
    formula(bounds.first_moment_bound, "first moment: the maximum is at most")
    formula(bounds.lambert_bound, "Lambert W: the maximum is at most")
    formula(bounds.regular_greedy_density, "regular graphs: random greedy")
    transitions("regular", "regular_", "regular graphs: ")
    formula(bounds.regular_bound, "regular graphs, 1RSB: the maximum is at most")
    return rows


def model_predictions(model: str | None, n: int, m: int) -> dict[str, float]:
    """Sizes for a typical graph of a model: n ln d / d, greedy, the maximum and an upper bound.

    Any that does not apply is left out, as the maximum is if d exceeds n / 50.
    """
    d = 2 * m / max(n, 1)
    regular, dense = law_of(model) == "regular", d > n / 50
    if law_of(model) is None or not 0 < d < n - 1:
        return {}
    sizes = {"threshold": n * math.log(d) / d} if d > 1 else {}
    if not regular and dense:
        # The limits at fixed d are far off here. An edge is absent with probability exp(-rate / n).
        rate = -n * math.log1p(-d / (n - 1))
        sizes |= {
            "greedy": n * bounds.greedy_density(rate),
            "upper_bound": bounds.first_moment_size(n, m),
        }
    elif not regular:
        sizes |= {
            "greedy": n * bounds.greedy_density(d),
            "maximum": n * cavity.independence_ratio(d),
            "upper_bound": n * bounds.upper_bound(d),
        }
    elif d >= 3 and not dense:
        maximum = n * cavity.independence_ratio(d, "regular")
        sizes |= {
            "greedy": n * bounds.regular_greedy_density(d),
            "maximum": maximum,
            "upper_bound": maximum,
        }
    return {name: float(size) for name, size in sizes.items()}
