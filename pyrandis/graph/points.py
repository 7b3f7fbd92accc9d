"""Graphs of points, in which those within a radius are adjacent."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import one_of, real
from .arrays import BadRow, as_numbers, columns_of, is_frame, with_names
from .crowding import require_room_by_sampling
from .labels import Labels
from .source import Origin, Source

Points: TypeAlias = NDArray[np.float64]

METRICS = ("euclidean", "cosine", "haversine")
EARTH_RADIUS = 6371.0088
"""The mean one, in kilometres."""

# Coordinates that are written as text commonly keep this many decimals.
DECIMALS = 6

_LATITUDE = re.compile(r"(?i:(.*[\W_]|decimal)?lat(itude)?([\W_].*)?)|.*[a-z]Lat(itude)?")
_LONGITUDE = re.compile(
    r"(?i:(.*[\W_]|decimal)?(lon|long|lng|longitude)([\W_].*)?)|.*[a-z]L(on|ong|ng|ongitude)"
)
# How far apart arithmetic may put two unit vectors that should be equal.
_UNIT_ERROR = 1e-14
# The rows in a block of a matrix product. More leave the cache, and fewer slow the product.
_BLOCK = 1024
# Working out one distance takes as long as so many entries of such a product, in any dimension.
_PRODUCTS_PER_DISTANCE = 8


def of_points(points: Any, radius: float, metric: str | None) -> Source:
    points, nodes, headings = with_names(points), None, []
    if isinstance(points, Mapping):
        nodes, points = list(points), list(points.values())
    elif hasattr(points, "iloc"):
        nodes = points.index
    if is_frame(points):
        headings = list(map(str, columns_of(points)))
    array = np.array(as_numbers(points, "points"), np.float64, order="C")
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        raise ValueError(f"points must have a row for each vertex, not the shape {array.shape}")
    labels = Labels(range(len(array))) if nodes is None else Labels.of(nodes)
    return Source(labels, close_pairs(array, radius, metric, headings), Origin(coordinates=array))


def close_pairs(
    points: Points, radius: float, metric: str | None, headings: Sequence[str]
) -> _core.Graph:
    """On a sphere, angles and arcs grow with the straight distance, so one search serves all."""
    radius, rounding = real("radius", radius), 0.0
    latitudes = [i for i, heading in enumerate(headings) if _LATITUDE.fullmatch(heading)]
    longitudes = [i for i, heading in enumerate(headings) if _LONGITUDE.fullmatch(heading)]
    if metric is None and latitudes and longitudes:
        raise ValueError(
            "the columns are named as latitude and longitude; for a radius in kilometres give "
            "metric='haversine' (--metric haversine), and to take them as a plane 'euclidean'"
        )
    metric = one_of("metric", "euclidean" if metric is None else metric, METRICS)
    BadRow.refuse(~np.isfinite(points), "has a missing or infinite coordinate")
    if metric == "euclidean":
        rounding = _rounding(points)
    elif metric == "cosine":
        points, radius = _directions(points), math.sqrt(2 * min(radius, 2)) + _UNIT_ERROR
    else:
        points = _on_the_globe(points[:, ::-1] if 0 in longitudes or 1 in latitudes else points)
        radius = 2 * math.sin(min(radius / EARTH_RADIUS, math.pi) / 2) + _UNIT_ERROR
    require_room_by_sampling(len(points), lambda rows: _within(points[rows], radius, 0).m)
    return _within(points, radius, rounding)


def _directions(points: Points) -> Points:
    largest = np.abs(points).max(axis=1, keepdims=True, initial=0)
    BadRow.refuse(largest == 0, "is all zeros, and so has no direction")
    scaled: Points = points / largest  # So that no square overflows.
    scaled /= np.sqrt(np.einsum("ij,ij->i", scaled, scaled))[:, None]
    return scaled


def _on_the_globe(degrees: Points) -> Points:
    if degrees.shape[1] != 2:
        raise ValueError(
            f"haversine takes a latitude and a longitude, not {degrees.shape[1]} coordinates"
        )
    BadRow.refuse(np.abs(degrees[:, 0]) > 90, "has a latitude beyond 90 degrees")
    BadRow.refuse(np.abs(degrees[:, 1]) > 360, "has a longitude beyond 360 degrees")
    latitude, longitude = np.radians(degrees).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def _rounding(points: Points) -> float:
    """How much a distance may have grown, if the points were rounded to decimals or float32."""

    def unchanged_by(rounded: Any) -> bool:
        return all((rows == rounded(rows)).all() for rows in (points[:10], points))

    with np.errstate(over="ignore"):
        if unchanged_by(np.round):
            return 0
        step = 10.0**-DECIMALS * unchanged_by(lambda rows: np.round(rows, DECIMALS))
        if unchanged_by(np.float32):
            step += max(points.max(), -points.min()) * float(np.finfo(np.float32).eps)
    return float(step) * math.sqrt(points.shape[1])


def _within(points: Points, radius: float, rounding: float) -> _core.Graph:
    pairs = _core.ClosePairs(points, radius, rounding)
    if pairs.comparisons() * _PRODUCTS_PER_DISTANCE < len(points) ** 2 / 2 + _BLOCK:
        pairs.search()
    else:
        _offer_by_products(points, radius, pairs)
    return pairs.graph()


def _offer_by_products(points: Points, radius: float, pairs: _core.ClosePairs) -> None:
    """In many dimensions no cut divides the points. A matrix product in single precision then
    bounds every distance, and only those too near the radius are worked out in full."""
    n, dimension = points.shape
    centre = np.median(points[:: max(1, n // 30)], axis=0)
    left = np.ones((n, dimension + 2), np.float32)
    scaled = left[:, :dimension]
    with np.errstate(over="ignore"):
        np.divide(points - centre, max(radius, 1e-300), out=scaled, casting="same_kind")
    np.clip(scaled, -1e15, 1e15, out=scaled)  # This lengthens no distance.
    squares = np.einsum("ij,ij->i", scaled, scaled, dtype=np.float64)
    # What a point may add to the error of a squared distance (Higham, "Accuracy and stability of
    # numerical algorithms", section 3.1).
    errors = 2 * (dimension + 8) * float(np.finfo(np.float32).eps) * squares
    right = left.copy()
    right[:, :dimension] *= -2
    left[:, -1] = right[:, -2] = squares - errors
    for first in range(0, n, _BLOCK):
        for second in range(first, n, _BLOCK):
            least = left[first : first + _BLOCK] @ right[second : second + _BLOCK].T
            places = np.flatnonzero(least <= (1 + 2 * pairs.most_widening) ** 2)
            u, v = np.divmod(places, least.shape[1])
            u, v = u + first, v + second
            sure = least.ravel()[places] + 2 * (errors[u] + errors[v]) < 1
            for kind in (True, False):
                chosen = (sure == kind) & (u < v)
                pairs.offer(np.column_stack([u[chosen], v[chosen]]), kind)
