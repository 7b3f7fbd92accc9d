"""Graphs of intervals and boxes, in which those that overlap are adjacent."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .arrays import BadRow, as_array, with_names
from .crowding import require_room, require_room_by_sampling
from .labels import Labels
from .source import Origin, Source
from .times import as_comparable


def of_intervals(starts: Any, ends: Any) -> Source:
    starts, ends = with_names(starts), with_names(ends)
    indexes = [x.index for x in (starts, ends) if hasattr(x, "iloc")]
    if indexes[1:] and not indexes[0].equals(indexes[1]):
        raise ValueError("starts and ends must have the same index")
    if all(hasattr(getattr(x, "dtype", None), "tz") for x in (starts, ends)):
        starts, ends = (np.asarray(x, "datetime64[ns]") for x in (starts, ends))  # In UTC.
    first, last = _columns(starts, "starts"), _columns(ends, "ends")
    shapes = [(*map(len, columns[:1]), len(columns)) for columns in (first, last)]
    if shapes[0] != shapes[1] or not first:
        raise ValueError(f"starts and ends must have one shape, not {shapes[0]} and {shapes[1]}")
    labels = Labels.of(indexes[0]) if indexes else Labels(range(len(first[0])))
    return overlapping(labels, list(map(as_comparable, first, last)))


def _columns(values: Any, name: str) -> list[NDArray[Any]]:
    """Each keeps its own type, so that a box may have a time and a place."""
    if hasattr(values, "iloc") and values.ndim == 2:
        return [np.asarray(column) for _, column in values.items()]
    try:
        array = np.asarray(as_array(values))
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array: {error}") from None
    if array.ndim not in {1, 2}:
        raise ValueError(f"{name} must have the shape (n,) or (n, k), not {array.shape}")
    return list(np.atleast_2d(array.T))


def overlapping(labels: Labels, axes: list[tuple[NDArray[Any], NDArray[Any]]]) -> Source:
    """From the starts and the ends on each axis."""
    for starts, ends in axes:
        BadRow.refuse(ends < starts, "ends before it starts")
    if len(axes) == 1:
        return _on_a_line(labels, *axes[0])
    # Ranks are exact as floats, which times and large integers are not.
    ranks = [np.unique(np.concatenate(axis), return_inverse=True)[1] for axis in axes]
    starts, ends = np.split(np.column_stack(ranks).astype(float), 2)
    require_room_by_sampling(len(labels), lambda rows: _core.from_boxes(starts[rows], ends[rows]).m)
    return Source(labels, _core.from_boxes(starts, ends))


def _on_a_line(labels: Labels, starts: NDArray[Any], ends: NDArray[Any]) -> Source:
    """In order of their starts, each interval overlaps a run of the next ones."""
    order = np.argsort(starts)
    starts, ends = starts[order], ends[order]
    if (empty := starts == ends).any():
        order, starts, ends = order[~empty], starts[~empty], ends[~empty]
    beyond = np.searchsorted(starts, ends)
    require_room(len(labels), int(beyond.sum()) - len(order) * (len(order) + 1) // 2)
    adjacency, memberships = _core.from_runs(len(labels), order, beyond)
    return Source(labels, adjacency, Origin(memberships=memberships))
