"""Tables of items whose conflicts follow from a rule: points, intervals, and who uses what."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph import Graph
from ...graph.arrays import BadRow
from ...graph.intervals import overlapping
from ...graph.labels import Labels
from ...graph.points import close_pairs
from ...graph.source import Origin, Source
from ...graph.times import as_comparable
from ..files import FilePath, Hints, naming
from .cells import is_word
from .columns import Vocabulary, matches
from .items import (
    Column,
    Items,
    describe_items,
    find_columns,
    given_ids,
    id_cells,
    labels_of,
    load_table,
    names_ids,
    open_items,
    own_ids,
)
from .joining import parts_of
from .layout import Kind
from .lists import groups_in, open_groups
from .quantities import measurements, numbers
from .table import Table

_A_NUMBER = r"[+\x{2212}-]?[\d.,' ]*\d([eE][+-]?\d+)?"
_A_DATE = r"\d\d?\.\d\d?\.(\d\d)+"


def read_points(
    path: FilePath,
    hints: Hints,
    ids: Sequence[Column] | None,
    columns: Sequence[Column],
    radius: float,
    metric: str | None,
    values: Sequence[str],
) -> tuple[Graph, Items, str]:
    """`values` may name further columns, which hold no ids."""
    with naming(path):
        items, used = _own_items(path, hints, ids, columns, values)
        points = measurements(items.table, *used).astype(float).reshape(-1, len(used))
        with _naming_lines(items.table):
            adjacency = close_pairs(points, radius, metric, list(map(items.table.heading, used)))
    source = Source(items.labels, adjacency, Origin(coordinates=points))
    return Graph(source), items, describe_items(items, used)


def read_intervals(
    path: FilePath,
    hints: Hints,
    ids: Sequence[Column] | None,
    columns: Sequence[Column],
    values: Sequence[str],
) -> tuple[Graph, Items, str]:
    """The columns are a start and an end for each axis."""
    with naming(path):
        items, used = _own_items(path, hints, ids, columns, values)
        headings = [items.table.heading(i).lower() for i in used[:2]]
        corner = (
            len(used) > 2 and "x" in headings[0] and headings[0].replace("x", "y", 1) == headings[1]
        )
        if len(used) % 2 or corner:
            raise ValueError(
                "intervals take a start and an end for each axis in turn, as in x0,x1,y0,y1"
            )
        with _naming_lines(items.table):
            axes = [_axis(items.table, *used[i : i + 2]) for i in range(0, len(used), 2)]
            source = overlapping(items.labels, axes)
    return Graph(source), items, describe_items(items, used)


def _axis(table: Table, start: int, end: int) -> tuple[NDArray[Any], NDArray[Any]]:
    cells = table.cells(start, end)
    if matches(cells[:1], _A_NUMBER).all() and not matches(cells[:1], _A_DATE).any():
        values = numbers(table, start, end)
        values = measurements(table, start, end) if str in map(type, values) else values
    else:
        values = np.array(cells.to_pylist(), dtype=object)
    return as_comparable(values[::2], values[1::2])


def read_uses(path: FilePath, hints: Hints) -> tuple[Graph, Items, str]:
    """A table of who uses what, whose `columns` are the group and the item."""
    with naming(path):
        data, sheet = load_table(path, hints)
        table, keyed = open_groups(data, hints)
        source, ids = groups_in(table, keyed), [*(hints.columns or ())][1]
        named, column = id_cells(table, ids)
        places = Vocabulary(source.labels).find(named.cells(column))
    items = Items(path, table[places >= 0], sheet, source.labels, places[places >= 0], ids)
    listed = replace(source, origin=replace(source.origin, open=False))
    return Graph(listed), items, str(source.origin.reading)


def _own_items(
    path: FilePath,
    hints: Hints,
    told_ids: Sequence[Column] | None,
    columns: Sequence[Column],
    values: Sequence[str],
) -> tuple[Items, list[int]]:
    """Also the places of the columns, of which "first:last" stands for a run."""
    data, sheet = load_table(path, hints)
    ends = [parts_of(x.replace(":", "+")) if isinstance(x, str) else [x] for x in columns]
    looking = replace(hints, columns=[end for pair in ends for end in pair])

    def headed(table: Table) -> bool:
        """By positions, the columns hold figures in every row but a header."""
        return any(is_word(table.top[0].at(x)) for x in looking.columns or () if isinstance(x, int))

    table = open_items(data, looking, Kind("an item", names_ids, headed))
    places = (find_columns(table, pair) for pair in ends)
    used = [column for pair in places for column in range(pair[0], pair[-1] + 1)]
    if len(set(used)) < len(used) or len(used) < len(ends):
        raise ValueError(
            f"the columns must be different ones, in runs from left to right: {columns}"
        )
    taken = [i for i in table.used_columns() if i in used or table.heading(i) in values]
    ids = given_ids(told_ids) if told_ids else own_ids(table, taken)
    labels = Labels(range(1, len(table) + 1)) if ids is None else labels_of(table, ids)
    return Items(path, table, sheet, labels, np.arange(len(table)), ids), used


@contextmanager
def _naming_lines(table: Table) -> Iterator[None]:
    try:
        yield
    except BadRow as error:
        raise table[[error.row]].top[0].fault(error.fault) from None
