"""The table of items again, with the columns that say which were chosen."""

import csv
import io
import itertools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...graph import Graph
from ...graph.labels import Vertices
from ...search.problems import Mask, Problem
from ..files import FilePath, Hints, format_suffix, replacing
from ..tables.cells import Row, as_number, is_word
from ..tables.columns import Vocabulary, matches
from ..tables.items import Items, find_ids, id_cells
from ..tables.layout import Kind, lay_out
from ..tables.quantities import measurements
from ..tables.splitting import split, tidied
from ..tables.table import BLANKS, TOP_BYTES, Table
from ..tables.workbooks import MOST_ROWS, write_sheet
from ..writing import DELIMITERS

HEADINGS = ["chosen", "blocked_by"]

_FORMULA = r"(?s:[=@].+|[+-].*[^\d.,].*)"


def require_room_for_choice(items: Items, path: FilePath) -> None:
    """Before the search, so that its result is not lost."""
    own = set(HEADINGS) & set(items.table.header.cells if items.table.header else [])
    if len(own) == 1:
        raise ValueError(f"{items.path}: it already has a column {own.pop()!r}; rename that")
    if format_suffix(path) == ".xlsx":
        write_sheet([], io.BytesIO())
        if len(items.table) >= MOST_ROWS:
            raise ValueError(f"{path}: a workbook holds only {MOST_ROWS} rows; write .csv")


def write_choice(items: Items, graph: Graph, mask: Mask, problem: Problem, path: FilePath) -> None:
    """The graph may have only some of the items. An earlier choice in the table is replaced."""
    rows, suffix = _with_choice(items, graph, mask, problem), format_suffix(path)
    with replacing(path) as stream:
        if suffix == ".xlsx":
            typed = items.sheet is not None
            write_sheet(rows if typed else ([as_number(x) for x in row] for row in rows), stream)
            return
        # Where a comma is the decimal mark, spreadsheets expect semicolons.
        delimiter = ";" if (suffix, items.table.delimiter) == (".csv", ";") else DELIMITERS[suffix]
        if items.sheet is not None or matches(items.table.pool, f"'?{_FORMULA}").any():
            rows = (list(map(_harmless, row)) for row in rows)
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
        stream.write(text.getvalue().encode())


def _harmless(cell: Any) -> Any:
    """A spreadsheet would run text that looks like a formula, unless an apostrophe comes first."""
    if isinstance(cell, str):
        return (
            f"'{cell}" if re.fullmatch(_FORMULA, cell.strip()) and is_word(cell.strip()) else cell
        )
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _with_choice(items: Items, graph: Graph, mask: Mask, problem: Problem) -> Iterator[list[Any]]:
    vertices = graph._labels.find(items.labels.at(items.places))
    blockers = np.full(graph.n, -1)
    if problem != "cover":
        blockers = graph._adjacency.blockers(np.flatnonzero(mask), problem == "clique")
    names = [*graph.vertices().tolist(), ""]
    chosen = np.append(mask, False)[vertices].tolist()
    blocked_by = [names[v] for v in np.append(blockers, [-1])[vertices].tolist()]

    table = items.table
    width = max(len(table.header.cells) if table.header else 0, table.lengths.max())
    headings = [f"column{i}" for i in range(width)]
    if table.header:
        headings = list(map(table.heading, range(width)))
    ours = [headings.index(heading) for heading in HEADINGS if heading in headings]
    first, second = ours or (width, width + 1)
    for cells, *added in zip(
        itertools.chain([headings], _as_they_came(items)),
        [HEADINGS[0], *chosen],
        [HEADINGS[1], *blocked_by],
        strict=True,
    ):
        row = cells[:width] + [""] * (width + 2 - len(ours) - min(len(cells), width))
        row[first], row[second] = added
        yield row


def _as_they_came(items: Items) -> Iterator[list[Any]]:
    """The table's own cells have lost their types and the blanks around them."""
    table = items.table
    if table.delimiter == BLANKS and items.sheet is None:
        return (row.cells for row in table.rows())
    text = tidied(table.text, table.delimiter).decode()
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    delimiter = table.delimiter if items.sheet is None else "\t"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    lines = set(table.spans[:, 0].tolist())
    # The text of a workbook has a row for each of its own, which are taken in their place.
    rows = (
        reader
        if items.sheet is None
        else (typed for _, typed in zip(reader, items.sheet, strict=True))
    )
    return (row for row in rows if reader.line_num in lines)


def parse_choice(graph: Graph, items: Items | None, data: bytes, hints: Hints) -> Vertices | None:
    """The set in a table that has our two columns. None for any other file."""
    if not all(re.search(heading.encode(), data[:TOP_BYTES]) for heading in HEADINGS):
        return None

    def is_ours(_: Table, row: Row) -> bool:
        return set(HEADINGS) <= set(row.cells)

    whole = split(data, hints)
    if not any(is_ours(whole, row) for row in whole.top):
        return None
    table = lay_out(whole, Kind("an item", is_ours, lambda _: True))
    headings = table.header.cells if table.header else []
    marks = measurements(table, headings.index(HEADINGS[0]), blank=0)
    table.refuse(~np.isin(marks, [0, 1]), f"has neither true nor false under {HEADINGS[0]}")
    known = Vocabulary(graph._labels)
    ids: str | int | None
    if hints.columns:
        ids = hints.columns[0]
    elif items:
        ids = items.ids
    else:
        ids = find_ids(table, known)
    if ids is not None:
        table, column = id_cells(table[marks == 1], ids)
        return graph._labels.at(np.unique(known.indices(table.cells(column), "the set")))
    labels = items.labels if items else graph._labels
    if len(table) != len(labels) or (items and not _same_rows(items.table, table)):
        raise ValueError("its rows have no ids, and are not those of the items in their order")
    return labels.at(np.flatnonzero(marks))


def _same_rows(items: Table, table: Table) -> bool:
    """Whether no column shows that they were sorted. A spreadsheet may also respell cells."""
    for column in items.used_columns():
        if items.heading(column) in HEADINGS:
            continue
        own, other = (
            [str(as_number(x)) for x in rows.cells(column).to_pylist()] for rows in (items, table)
        )
        if own != other and sorted(own) == sorted(other):
            return False
    return True
