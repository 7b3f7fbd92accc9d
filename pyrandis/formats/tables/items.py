"""A table with an item on each row: people, sites or bookings, among which a set is chosen."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...graph import Graph
from ...graph.labels import Indices, Labels, show
from ...graph.source import Source
from ..files import FilePath, Hints, format_suffix, load, load_bytes, naming
from .cells import AMOUNT, VERTEX_HEADING, Row, integer
from .columns import Vocabulary, is_filled, number_names, to_cells
from .joining import JOINER, plink_ids, with_joined_ids
from .layout import Kind, choose_columns, index_column, lay_out, only_reading
from .quantities import measurements, numbers
from .splitting import split
from .table import Table
from .weight_table import in_vertex_order
from .workbooks import read_sheet, sheet_as_text

ROW_NUMBERS = "row"
"""In place of the column of ids."""

Column = str | int

_TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|average|mean):?")


@dataclass(frozen=True)
class Items:
    path: FilePath
    table: Table
    sheet: list[list[Any]] | None
    """The rows of a workbook, with their types."""
    labels: Labels
    places: Indices
    """Of each row's item among the labels. Only a table of who uses what has an item twice."""
    ids: Column | None
    """The entry of `columns` that names the items. Without one, they are known by their places."""

    def has(self, column: str) -> bool:
        header = self.table.header
        return column in header.cells if header else column.isdecimal()

    def weights(self, column: str) -> NDArray[Any]:
        """In the order of the labels. Yes and no count as 1 and 0."""
        with naming(self.path):
            (place,) = find_columns(self.table, [column if self.table.header else int(column)])
            values = numbers(self.table, place)
            if values.dtype == object and str in map(type, values):
                values = measurements(self.table, place)
                self.table.refuse(np.isnan(values), f"has no {column}")
                values = values.astype(np.int64) if np.isin(values, [0, 1]).all() else values
            return np.asarray(in_vertex_order(self.labels, self.table, self.places, values))


def load_table(path: FilePath, hints: Hints) -> tuple[bytes, list[list[Any]] | None]:
    if format_suffix(path) != ".xlsx":
        return load(path, hints), None
    sheet = read_sheet(load_bytes(path), hints)
    return sheet_as_text(sheet), sheet


def find_columns(table: Table, columns: Sequence[Column]) -> list[int]:
    asking = replace(table, hints=replace(table.hints, columns=columns))
    return choose_columns(asking, [len(columns)], list)


def id_cells(table: Table, ids: Column) -> tuple[Table, int]:
    """The table with any joined id, and the column of the ids."""
    table = with_joined_ids(replace(table, hints=replace(table.hints, columns=[ids])))
    return table, choose_columns(table, [1], list)[0]


def labels_of(table: Table, ids: Column) -> Labels:
    """In the order of the rows."""
    table, column = id_cells(table, ids)
    cells = table.cells(column)
    table.refuse(~is_filled(cells), "has no id")
    labels, places = number_names(cells)
    first_rows = np.unique(places, return_index=True)[1][places]
    repeats = np.flatnonzero(first_rows != np.arange(len(table)))
    if len(repeats):
        row, other = repeats[0], replace(table.hints, subject="items").option("columns", "NAME")
        fault = (
            f"repeats the id {show(labels.values[places[row]])} of line "
            f"{table.spans[first_rows[row], 0]}; if another column has the ids give {other}, and "
            f"to number the rows give {ROW_NUMBERS} as that name"
        )
        raise table[[row]].top[0].fault(fault)
    return Labels(labels.at(places))


def open_items(data: bytes, hints: Hints, kind: Kind) -> Table:
    table = lay_out(split(data, hints), kind)
    if len(table) == 0:
        raise ValueError("the file has no rows")
    last = table[-1:].top[0]
    name = last.cells[last.filled()[0]]
    if _TOTAL.fullmatch(name) and not (kind.known and kind.known.among([name])):
        raise last.fault("may be a total or an item; remove it, or move it up")
    return table


def names_ids(table: Table, row: Row) -> bool:
    return any(map(VERTEX_HEADING.fullmatch, row.cells)) or bool(
        plink_ids(replace(table, header=row))
    )


def with_items(graph: Graph, path: FilePath, hints: Hints) -> tuple[Graph, Items, str]:
    """The graph on all the items, in their order, and how the table was read."""
    known, by_place = Vocabulary(graph._labels), graph._origin.unnamed

    def headed(table: Table) -> bool | None:
        if by_place:
            return len(table) > graph.n
        if known.among([JOINER.join(table.top[0].cells[:2])]):
            return False
        # The first item need not be in any pair, but then it has numbers as the others do.
        return (
            False
            if any(map(AMOUNT.fullmatch, filter(None, table.top[0].cells[1:])))
            and not names_ids(table, table.top[0])
            else None
        )

    with naming(path):
        data, sheet = load_table(path, hints)
        told = replace(hints, columns=None) if hints.columns == [ROW_NUMBERS] else hints
        table = open_items(data, told, Kind("an item", names_ids, headed, known))
        if hints.columns:
            ids = given_ids(hints.columns)
        else:
            ids = own_ids(table, []) if by_place else find_ids(table, known)
        by_place = by_place or ids is None
        if by_place and len(table) != graph.n:
            raise ValueError(f"it has {len(table)} items, and the graph {graph.n} vertices")
        labels = graph._labels if ids is None else labels_of(table, ids)
        places = np.arange(graph.n) if by_place else _places(graph._labels, labels)
    source = Source(graph._labels, graph._adjacency, graph._origin).moved(labels, places)
    weights = None
    if graph.weights is not None:
        if len(labels) > graph.n:
            raise ValueError(f"{path}: the graph has weights, and this lists further items")
        weights = graph.weights[np.argsort(places)]
    items = Items(path, table, sheet, labels, np.arange(len(table)), ids)
    return Graph(source, weights=weights), items, describe_items(items, [])


def given_ids(columns: Sequence[Column]) -> Column | None:
    if len(columns) > 1:
        raise ValueError(f"the ids are one column, or two joined by +, not {columns!r}")
    return None if columns[0] == ROW_NUMBERS else columns[0]


def _places(vertices: Labels, items: Labels) -> Indices:
    """They are matched as text, since either file may have only numbers."""
    cells = to_cells(map(str, vertices.values))
    places = Vocabulary(items).find(cells, escaped=False)
    if (places < 0).any():
        raise ValueError(
            f"it does not list {show(vertices.values[places.argmin()])}, which the graph has"
        )
    return places


def find_ids(table: Table, known: Vocabulary) -> Column | None:
    """The column that names the vertices. None if they are numbers that no column has."""
    if JOINER in str(known.labels.values[:1]) and table.lengths.min() > 1:
        pair = [*plink_ids(table), "0+1"][0]
        named, column = id_cells(table, pair)
        if (known.find(named.cells(column)) >= 0).any():
            return pair
    used, index = table.used_columns(), index_column(table.header, table)
    found = {i: np.count_nonzero(np.unique(known.find(table.cells(i))) >= 0) for i in used}
    headed = [i for i in used if VERTEX_HEADING.fullmatch(table.heading(i))]
    numbered = known.labels.first is not None and len(known.labels) == len(table)
    if numbered and len(table) not in found.values() and not any(map(found.get, headed)):
        return None
    columns = [i for i in used if found[i]] or used
    preferences: list[Callable[[int], object]] = [
        lambda i: i != index or found[i] > max(found[j] * (j != i) for j in used),
        lambda i: i in headed,
        lambda i: found[i] == max(map(found.__getitem__, columns)),
        lambda i: len(table.cells(i).unique()) == len(table),
        lambda i: i == columns[0] and not found[i],
    ]
    for prefers in preferences:
        columns = list(filter(prefers, columns)) or columns
    return only_reading(table, [[i] for i in columns], "the ids")[0]


def own_ids(table: Table, taken: list[int]) -> Column | None:
    """A column that is headed so, or else the first if it seems to tell the rows apart."""
    free = [i for i in table.used_columns() if i not in taken]
    headed = [i for i in free if VERTEX_HEADING.fullmatch(table.heading(i))]
    if headed:
        return min(headed, key=lambda i: not re.search("(?i)id", table.heading(i)))
    if not free or free[0] != table.used_columns()[0]:
        return None
    distinct, top = len(table.cells(free[0]).unique()), table.below(free[0])
    if all(map(AMOUNT.fullmatch, top)):
        return free[0] if distinct == len(table) and None not in map(integer, top) else None
    return free[0] if 2 * distinct > len(table) else None


def describe_items(items: Items, used: list[int]) -> str:
    table, ids = items.table, items.ids
    if isinstance(ids, int):
        ids = table.heading(ids) or ids
    shown = [repr(table.heading(i) or i) for i in used]
    listed = " and ".join(shown) if len(shown) < 7 else f"{shown[0]} to {shown[-1]}"
    parts = [table.describe(), f"columns {listed}" if used else ""]
    parts.append("items known by their rows" if ids is None else f"ids in column {ids!r}")
    return "; ".join(filter(None, parts))
