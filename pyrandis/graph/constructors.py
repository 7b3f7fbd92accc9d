"""Graphs that are given as groups, a matrix or two rows of ends."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from .._arguments import natural
from .arrays import advice, as_array, as_numbers, columns_of, is_frame, with_names
from .conversions import from_numbers, from_sparse, library_of, whole_pairs
from .labels import Labels, is_missing, number_ids, number_objects, occur_sorted
from .measurements import Threshold, conflicts_in_matrix
from .source import Source


def of_groups(groups: Any, weights: Any) -> Source:
    """Weights may add vertices: a mapping its keys, and a list the numbers below its length."""
    rows = groups.values() if isinstance(groups, Mapping) else groups
    if is_frame(rows) or isinstance(rows, str) or not isinstance(rows, Iterable):
        raise TypeError(
            f"groups must be collections of vertices, not {type(groups).__name__}; for a table "
            "with a member in each row, pass table.groupby('group')['member'].agg(list)"
        )
    members, sizes = _members(as_array(rows))
    further = list(weights) if isinstance(weights, Mapping) else []
    if further or isinstance(members, list):
        labels, places = number_objects([*members, *further])
    else:
        labels, places = number_ids(members)
    places = places[: len(members)]
    ordered = occur_sorted(labels, places)
    if isinstance(weights, list | np.ndarray) and labels.numeric:
        ids = labels.at(places)
        if ((ids >= 0) & (ids < len(weights))).all():
            labels, places, ordered = Labels(range(len(weights))), ids, True
    source = Source.of_groups(labels, places, np.repeat(np.arange(len(sizes)), sizes))
    return replace(source, ordered=ordered)


def _members(rows: Any) -> tuple[Any, list[int]]:
    """Those of all groups, as an array if they are integers, and the size of each group."""
    if isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind == "i":
        return rows.ravel().astype(np.int64), [rows.shape[1]] * len(rows)
    members: list[Any] = []
    sizes = []
    for given in rows:
        group = given if type(given) in (list, tuple) else _as_list(given)
        members += group
        sizes.append(len(group))
    kinds = set(map(type, members))
    if kinds == {int} and max(map(abs, members)) < 2**63:
        return np.array(members, np.int64), sizes
    missing = [] if kinds == {str} else list(map(is_missing, members))
    if any(missing):
        number = np.searchsorted(np.cumsum(sizes), missing.index(True), "right")
        raise ValueError(f"groups: a vertex is missing in group {number}")
    return members, sizes


def _as_list(group: Any) -> list[Any]:
    group = as_array(group)
    if isinstance(group, str | bytes) or not isinstance(group, Iterable):
        raise ValueError(f"groups must be collections of vertices, not {group!r}")
    return list(group.tolist() if isinstance(group, np.ndarray) else group)


def of_matrix(matrix: Any, threshold: Threshold | None) -> Source:
    if library_of(matrix) == "scipy.sparse":
        return from_sparse(matrix, threshold)
    matrix, rows, columns = _with_axes(with_names(matrix))
    array = as_numbers(matrix, "an adjacency matrix")
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(
            f"an adjacency matrix must be square, not of shape {array.shape}{advice(array)}"
        )
    numbers = list(range(len(array)))
    rows, columns = rows or numbers, columns or numbers
    place = {str(name): i for i, name in enumerate(columns)}
    if rows != columns and place.keys() == set(map(str, rows)):
        array = array[:, [place[str(name)] for name in rows]]
    elif rows == numbers:
        rows = columns
    elif columns not in (numbers, rows):
        raise ValueError("the rows and the columns of the matrix name different vertices")
    labels = Labels.of(rows)
    return Source.of_pairs(labels, conflicts_in_matrix(array, labels, threshold))


def _with_axes(matrix: Any) -> tuple[Any, list[Any], list[Any]]:
    """The entries, and any names of the rows and of the columns. A data frame may have the names
    of its rows in its first column."""
    if not is_frame(matrix):
        return matrix, [], []
    columns = columns_of(matrix)
    rows = matrix.index.tolist() if hasattr(matrix, "iloc") else []
    if len(columns) == len(matrix) + 1:
        rows = columns.pop(next(iter(columns))).tolist()
    entries = np.array(list(columns.values())).reshape(len(columns), len(matrix)).T
    return entries, rows, list(columns)


def of_edge_index(edge_index: Any, n: int) -> Source:
    array = as_numbers(edge_index, "edge_index")
    if array.size and (array.ndim != 2 or len(array) != 2):
        raise ValueError(
            f"edge_index must have two rows, not the shape {array.shape}{advice(array)}"
        )
    return from_numbers(whole_pairs(array.T).ravel(), natural("n", n), None)
