"""A formula at many points, from its values at a few."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray

# More covers a wider range in one piece, and costs more values for each.
DEGREE = 48
# The most that the last coefficients may be, which is about the relative error of the result.
TOLERANCE = 3e-14


def interpolated(value_at: Callable[[float], Any], points: NDArray[Any]) -> NDArray[np.float64]:
    """For increasing positive points. A stretch is interpolated if the logarithm of the value is a
    polynomial in that of the point, to the tolerance, and is otherwise halved. NaN is left where
    that would not pay. `value_at` gives NaN for anything but a real number."""
    if len(points) < 3 * DEGREE:
        return np.full(len(points), np.nan)
    low, high = np.log(points[[0, -1]])
    nodes = chebyshev.chebpts2(DEGREE + 1)
    places = np.exp(low + (nodes + 1) / 2 * (high - low)).clip(points[0], points[-1])
    values = np.array([value_at(place) for place in places.tolist()])
    if np.isnan(values).all() or low == high:
        return np.full(len(points), np.nan)
    if (values > 0).all() or (values < 0).all():
        logs = np.log(values / values[DEGREE // 2])
        series = chebyshev.chebfit(nodes, logs, DEGREE) if np.isfinite(logs).all() else [np.inf]
        if np.abs(series[-6:]).max() < TOLERANCE:
            scaled = 2 * (np.log(points) - low) / (high - low) - 1
            return np.asarray(values[DEGREE // 2] * np.exp(chebyshev.chebval(scaled, series)))
    return np.concatenate([interpolated(value_at, half) for half in np.array_split(points, 2)])
