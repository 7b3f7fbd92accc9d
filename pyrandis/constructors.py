"""Graphs that are given as points, groups, a matrix or two rows of ends."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import natural, real
from .conversions import Source, advice, from_edges, from_library
from .labels import is_missing

_NO_ENDS = np.empty((0, 2), np.int64)


def as_numbers(values: Any, name: str) -> NDArray[Any]:
    """An array of booleans, integers or floats."""
    try:
        array = np.asarray(values)
        return array if array.dtype.kind in "biuf" else np.array(array.tolist(), dtype=float)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None


def of_points(points: Any, radius: float) -> Source:
    nodes: Sequence[Hashable] | None = None
    if isinstance(points, Mapping):
        nodes, points = list(points), list(points.values())
    elif hasattr(points, "iloc"):
        nodes = points.index.tolist()
    array = as_numbers(points, "points").astype(np.float64)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        raise ValueError(f"points must have a row for each vertex, not the shape {array.shape}")
    for row in np.flatnonzero(~np.isfinite(array).all(axis=1))[:1]:
        raise ValueError(f"points must be finite, and row {row} is {array[row].tolist()}")
    adjacency = _core.from_points(array, real("radius", radius))
    return Source(nodes or range(len(array)), _NO_ENDS, adjacency=adjacency, coordinates=array)


def of_groups(groups: Any, weights: Any) -> Source:
    """Weights may add vertices: a mapping its keys, and a list the numbers below its length."""
    place: dict[Hashable, int] = {}
    pairs = []
    rows = groups.values() if isinstance(groups, Mapping) else groups
    if hasattr(rows, "columns") or isinstance(rows, str) or not isinstance(rows, Iterable):
        raise TypeError(
            f"groups must be collections of vertices, not {type(groups).__name__}; for a table "
            "with a member in each row, pass table.groupby('group')['member'].agg(list)"
        )
    count = 0
    for count, group in enumerate(rows, 1):
        if isinstance(group, str | bytes) or not isinstance(group, Iterable):
            raise ValueError(f"groups must be collections of vertices, not {group!r}")
        for member in dict.fromkeys(group.tolist() if hasattr(group, "tolist") else group):
            if is_missing(member):
                raise ValueError(f"groups: a vertex is missing in group {count - 1}, {group!r}")
            pairs.append((place.setdefault(member, len(place)), count - 1))
    memberships = np.array(pairs, dtype=np.int64).reshape(-1, 2)
    nodes: Sequence[Hashable] = list(place)
    if isinstance(weights, Mapping):
        nodes = list({**place, **weights})
    elif isinstance(weights, list | np.ndarray) and place.keys() <= set(range(len(weights))):
        memberships[:, 0] = np.array(nodes, dtype=np.int64)[memberships[:, 0]]
        nodes = range(len(weights))
    adjacency = _core.from_groups(len(nodes), count, memberships)
    return Source(nodes, _NO_ENDS, adjacency=adjacency, memberships=memberships)


def of_matrix(matrix: Any) -> Source:
    if sparse := from_library(matrix):
        return sparse
    array = as_numbers(matrix, "an adjacency matrix")
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, not of shape {array.shape}{advice(array)}"
        )
    for row, column in np.argwhere(array != array)[:1]:
        raise ValueError(f"the matrix has NaN in row {row} and column {column}; 0 is no edge")
    nodes: Sequence[Hashable] = range(len(array))
    if hasattr(matrix, "iloc"):
        nodes, columns = matrix.index.tolist(), matrix.columns.tolist()
        place = {str(name): i for i, name in enumerate(columns)}
        if place.keys() == set(map(str, nodes)):
            array = array[:, [place[str(name)] for name in nodes]]
        elif nodes == list(range(len(array))):
            nodes = columns
        elif columns != list(range(len(array))):
            raise ValueError("the rows and the columns of the matrix name different vertices")
    return Source(nodes, np.argwhere(array))


def of_edge_index(edge_index: Any, n: int) -> Source:
    array = as_numbers(edge_index, "edge_index")
    if array.size and (array.ndim != 2 or len(array) != 2):
        raise ValueError(
            f"edge_index must have two rows, not the shape {array.shape}{advice(array)}"
        )
    return from_edges(array.T, natural("n", n), None)
