"""Following the clusters from deep ones to where they first appear.

The depth of a cluster is -ln(1 - Q), where Q is its overlap rescaled from 0 for unrelated sets to 1
for equal ones. As the depth falls so does the density, down to a fold, which is the clustering
density. If there is no fold, the clusters appear continuously at the Kesten-Stigum density.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Progress
from . import _poisson, _regular
from .independence import regular_bound

# The first density, as a fraction of the maximum. The deepest clusters lie about there.
NEAR_THE_MAXIMUM = 0.98
# From one depth to the next, as a fraction of it and at most. Longer steps are fewer, but are
# interpolated worse and may lose the clusters at the fold.
STEP, LONGEST_STEP = 0.15, 0.25
SHALLOWEST = 0.13
POPULATIONS = 8
# In each population, for each unit of degree, at effort 1. Only about one member in 1.5 d is not
# nearly frozen, and those few carry the result.
MEMBERS_PER_DEGREE = 150
SETTLING_SWEEPS, MEASURED_SWEEPS = 40, 60
DENSITY, OVERLAP, COMPLEXITY = range(3)


@dataclass(frozen=True)
class Branch:
    """The density, overlap and complexity of the clusters, in columns, from the fold on."""

    curve: NDArray[np.float64]
    variants: list[NDArray[np.float64]]
    """The same without each population in turn, if there were any."""

    def measure(self, quantity: Callable[[NDArray[np.float64]], float]) -> tuple[float, float]:
        """A quantity of the curve, and its standard error by the jackknife."""
        others = [quantity(variant) for variant in self.variants] or [0]
        return float(quantity(self.curve)), float(np.std(others) * math.sqrt(len(others) - 1))


def condensation(curve: NDArray[np.float64]) -> float:
    """The density at which the complexity reaches 0."""
    return float(np.interp(0, np.maximum.accumulate(-curve[:, COMPLEXITY]), curve[:, DENSITY]))


def _past_the_fold(points: list[Any]) -> int:
    return int(np.argmin(np.mean(points[::-1], axis=1)[:, 1]))


def _follow(
    depth: float, hold: Callable[[float], Any], report: Progress | None
) -> NDArray[np.float64]:
    """hold(depth) gives a row for each population: the depth, what rises with the density, the
    overlap and the complexity. Returns those of each depth, from this one, which must be
    beyond condensation, to two past the fold."""
    points, usual_points = list[Any](), 9
    while depth > SHALLOWEST:
        rows = np.array(hold(depth))
        if rows[:, 0].min() < depth / 3:  # A population has lost its clusters.
            if depth > 1 and (len(points) < 3 or _past_the_fold(points) == 0):
                raise _core.OutOfReach("the populations are too small here; more effort will help")
            break
        points.append(rows)
        if report:
            report(min(len(points) / usual_points, 0.95), None)
        if _past_the_fold(points) == 2:
            break
        depth -= min(STEP * depth, LONGEST_STEP)
    return np.array(points)


def _interpolate(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """By polynomials in the logarithm of the depth, from the fold on."""
    x = np.log(points[:, 0])
    fine, degree = np.linspace(x.min(), x.max(), 4000), min(len(x) - 1, 6)
    curve = np.column_stack(
        [np.polynomial.Polynomial.fit(x, column, degree)(fine) for column in points.T[1:]]
    )
    return curve[np.argmin(curve[:, DENSITY]) :]


def regular(d: float) -> Branch:
    clusters = _regular.Clusters(d, NEAR_THE_MAXIMUM * float(regular_bound(d, dps=4)))
    return Branch(
        _interpolate(_follow(math.log(d) - 1.7, lambda depth: [clusters.hold(depth)], None)[:, 0]),
        [],
    )


def poisson(d: float, seed: int, effort: float, threads: int, report: Progress | None) -> Branch:
    near = NEAR_THE_MAXIMUM * _poisson.independence_ratio(d)
    tree = _poisson.solve_for(d, lambda tree: tree.moment(1) - near)
    size = round(MEMBERS_PER_DEGREE * max(d, 60) * effort)
    populations = _core.Populations(d, tree.log_fugacity, near, size, POPULATIONS, seed)
    deepest = math.log(d) - 2.1
    populations.hold(deepest, SETTLING_SWEEPS, 0, threads)
    points = _follow(
        deepest,
        lambda depth: populations.hold(depth, SETTLING_SWEEPS, MEASURED_SWEEPS, threads),
        report,
    )

    # The populations give fugacities, and the grid gives the density of each without noise.
    def density(log_fugacity: float) -> float:
        tree.solve(log_fugacity)
        return tree.moment(1)

    logs = points[..., 1]
    logs[:] = np.polynomial.Chebyshev.interpolate(
        np.vectorize(density), 4, [logs.min(), logs.max()]
    )(logs)
    return Branch(
        _interpolate(points.mean(axis=1)),
        [_interpolate(np.delete(points, i, axis=1).mean(axis=1)) for i in range(POPULATIONS)],
    )
