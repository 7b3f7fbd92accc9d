"""The thresholds at one degree, and what a model predicts for a graph drawn from it."""

import contextlib
import math
from typing import Any, NamedTuple

from . import independence as bounds
from ._numerics import Formula, Kind
from .overlaps import gap_onset


class Threshold(NamedTuple):
    name: str
    meaning: str
    kind: Kind
    density: Any


def thresholds(d: Any) -> list[Threshold]:
    """The densities that matter at this degree, without those that do not apply to it."""
    bounds.first_moment_bound(d, dps=1)  # It rejects a d to which nothing applies.
    candidates: list[tuple[Formula, str]] = [
        (bounds.threshold_density, "ln d / d"),
        (bounds.greedy_density, "random greedy"),
        (bounds.second_moment_bound, "second moment: the maximum is at least"),
        (bounds.exact_density, "the maximum"),
        (gap_onset, "an overlap gap around a planted set from"),
        (bounds.first_moment_bound, "first moment: the maximum is at most"),
        (bounds.lambert_bound, "Lambert W: the maximum is at most"),
        (bounds.regular_greedy_density, "regular graphs: random greedy"),
        (bounds.regular_bound, "regular graphs, 1RSB: the maximum is at most"),
    ]
    rows = []
    for function, meaning in candidates:
        with contextlib.suppress(ValueError):
            rows.append(Threshold(function.__name__, meaning, function.kind, function(d, dps=10)))
    return rows


def model_predictions(model: str | None, n: int, m: int) -> dict[str, float]:
    """The sizes that a model predicts for a typical graph: n ln d / d, greedy and an upper bound.

    Any that does not apply is left out.
    """
    d = 2 * m / max(n, 1)
    regular, dense = model == "random_regular", d > n / 50
    if model in {None, "planted"} or not 0 < d < n - 1:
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
        sizes |= {"greedy": n * bounds.greedy_density(d), "upper_bound": n * bounds.upper_bound(d)}
    elif d >= 3 and not dense:
        sizes |= {
            "greedy": n * bounds.regular_greedy_density(d),
            "upper_bound": n * bounds.regular_bound(d),
        }
    return {name: float(size) for name, size in sizes.items()}
