"""Files that hold many sets: the shots of another solver."""

import io
import json
import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..batches import as_batch, from_bit_strings
from ..graph import Graph
from ..labels import Indices
from .cells import integer, is_word
from .files import decode, naming_damage
from .tables import Hints, Row, Table
from .weight_table import Vocabulary

_COUNT_HEADING = re.compile(r"(?i)(num[ _]?)?(counts?|occurrences|shots|frequency)")
_BIT = re.compile(r"(?i)(1(?:\.0*(?:e\+00)?)?|true)|0(?:\.0*(?:e\+00)?)?|false")


class Shots(NamedTuple):
    masks: NDArray[np.bool_]
    counts: Indices
    """How often each was seen."""


def parse_shots(graph: Graph, data: bytes, hints: Hints) -> Shots | None:
    """None if the file does not have the form of several sets."""
    if data.startswith(b"\x93NUMPY"):
        with naming_damage("an array"):
            array = np.load(io.BytesIO(data), allow_pickle=False)
        return _once(np.atleast_2d(as_batch(array, graph._labels, "the shots", bits=True)))
    contents = decode(data, hints)
    text = contents.strip()
    if text.startswith(("{", "[")):
        return _from_json(graph, text)
    if text.startswith("# pyrandis set") or re.search(r"(?m)^s\s+vc\s", text):
        return None
    lines = text.split()
    if (
        len(lines) > 1
        and graph.n > 2
        and set(map(len, lines)) == {graph.n}
        and not text.strip("01\r\n")
    ):
        return _once(from_bit_strings(lines, graph.n, "the shots"))
    if max(map(len, lines), default=0) < graph.n and not re.search(r"[ \t,;|]", text):
        return None  # One column of vertices or bits, which may be long.
    table = Table(contents, hints)
    if not table.rows or hints.columns:
        return None
    return _from_strings(graph, table) or _from_cells(graph, table) or _from_lists(graph, table)


def _once(masks: NDArray[Any]) -> Shots:
    return Shots(masks.astype(bool), np.ones(len(masks), np.int64))


def _from_json(graph: Graph, text: str) -> Shots | None:
    """A list of bit strings or of masks, or bit strings with their counts."""
    try:
        content = json.loads(text)
    except ValueError:
        return None
    if isinstance(content, dict) and content and all(re.fullmatch("[01 ]+", x) for x in content):
        counts = [_count(str(count), Row(1, [key])) for key, count in content.items()]
        strings = [key.replace(" ", "") for key in content]
        return Shots(from_bit_strings(strings, graph.n, "the shots"), np.array(counts))
    if isinstance(content, list) and content:
        written = all(isinstance(x, str) and _is_string(x, graph) for x in content)
        if written or all(isinstance(x, list) for x in content):
            return _once(as_batch(content, graph._labels, "the shots", bits=True))
    return None


def _is_string(cell: str, graph: Graph) -> bool:
    return len(cell) == graph.n > 1 and not cell.strip("01")


def _count(cell: str, row: Row) -> int:
    if (count := integer(cell)) is None or count < 0:
        raise row.fault(f"has {cell!r}, which is not a count")
    return count


def _counts(table: Table, others: list[int]) -> Indices:
    """From the column that is headed so, or without a header from the one other column."""
    if table.header:
        others = [i for i in others if _COUNT_HEADING.fullmatch(table.header.at(i))]
    elif others and (len(others) > 1 or others == [0]):
        raise table.rows[0].fault(
            "has cells beside the shot; add a header, with any counts under 'count'"
        )
    return np.array([_count(row.at(others[0]), row) if others else 1 for row in table.rows])


def _from_strings(graph: Graph, table: Table) -> Shots | None:
    """A column of bit strings. One with the wrong length is an error, not a vertex."""
    rows = table.rows[1:] or table.rows
    found = {i for row in rows for i, cell in enumerate(row.cells) if _is_string(cell, graph)}
    if len(found) != 1 or (len(table.rows) == 1 and len(rows[0].cells) == 1):
        return None
    column = found.pop()
    known = Vocabulary(graph)
    if all(row.at(column) in known for row in rows):
        return None
    first = table.rows[0].at(column)
    heads = is_word(first) or (first == "0" and table.numbers_its_columns(table.rows[0]))
    table.take_header("a shot", heads=heads, belongs=not heads)
    for row in table.rows:
        if row.at(column).strip("01"):
            raise row.fault("is not a string of 0 and 1")
        if len(row.at(column)) != graph.n:
            raise row.fault(
                f"has {len(row.at(column))} bits, for {graph.n} vertices; a spreadsheet drops "
                "leading zeros, unless the cells are text"
            )
    masks = from_bit_strings(table.column(column), graph.n, "the shots")
    return Shots(masks, _counts(table, [i for i in table.used_columns() if i != column]))


def _from_cells(graph: Graph, table: Table) -> Shots | None:
    """A column for each vertex: under its label if the header has them all, or else in order."""
    first, known = table.rows[0], Vocabulary(graph)
    if len(table.rows) < 2 or len(first.cells) < graph.n or graph.n < 3:
        return None
    columns = list(range(graph.n))
    named = {known.label(cell): i for i, cell in enumerate(first.cells) if cell in known}
    if len(named) == graph.n and len(set(first.cells)) == len(first.cells):
        columns = [named[vertex] for vertex in graph.vertices().tolist()]
    elif len(first.cells) == graph.n + 1 and table.has_row_names():
        columns = list(range(1, graph.n + 1))
    elif len(first.cells) > graph.n:
        return None
    if not any(all(_BIT.fullmatch(row.at(i)) for i in columns) for row in table.rows[:2]):
        return None
    heads = not all(_BIT.fullmatch(first.at(i)) for i in columns)
    table.take_header("a shot", heads=heads, belongs=not heads)
    places = [named[vertex] for vertex in graph.vertices().tolist() if vertex in named]
    if table.header and len(places) < graph.n and places != sorted(places):
        raise first.fault("names only some of the vertices, and not in their order")
    bits = {cell: _BIT.fullmatch(cell) for cell in {x for row in table.rows for x in row.cells}}
    ones = {cell for cell, bit in bits.items() if bit and bit[1]}
    for row in table.rows:
        if any(row.cells[len(first.cells) :]) or not all(bits.get(row.at(i)) for i in columns):
            raise row.fault(f"does not have a 0 or 1 for each of the {graph.n} vertices")
    masks = np.array([[row.cells[i] in ones for i in columns] for row in table.rows])
    return Shots(masks, _counts(table, sorted(set(table.used_columns()) - set(columns))))


def _from_lists(graph: Graph, table: Table) -> Shots | None:
    """The vertices of a set on each row, as `sample` and `list` write them."""
    known = Vocabulary(graph)
    rows = [list(filter(None, row.cells)) for row in table.rows]
    several = sum(len(cells) > 1 for cells in rows)
    if (
        table.hints.header
        or several < 2
        or any(table.text(row).strip() in known for row in table.rows if len(row.cells) > 1)
    ):
        return None
    if not all(cell in known for cells in rows[:2] for cell in cells) or table.has_row_names():
        return None
    if {cell for cells in rows for cell in cells} <= {"0", "1"}:
        return None
    # With no repeats it may be one set on several lines, and with pairs a vertex and its value.
    if len({cell for cells in rows for cell in cells}) == sum(map(len, rows)) or (
        max(map(len, rows)) == 2 and len({cells[0] for cells in rows}) == len(rows)
    ):
        return None
    masks = np.zeros((len(rows), graph.n), dtype=bool)
    for mask, row, cells in zip(masks, table.rows, rows, strict=True):
        mask[graph._set(map(known.label, cells), f"line {row.line}")] = True
    return _once(masks)
