"""Files that hold many sets: the shots of another solver."""

import contextlib
import io
import itertools
import json
import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...graph import Graph
from ...graph.batches import as_batch, from_bit_strings
from ...graph.labels import Indices
from ..files import Hints, decode, naming_damage
from ..tables.cells import integer, is_word
from ..tables.columns import Vocabulary, matches, to_cells, to_numpy
from ..tables.layout import Kind, index_column, lay_out
from ..tables.splitting import split
from ..tables.table import Table

_COUNT_HEADING = re.compile(r"(?i)(num[ _]?)?(counts?|occurrences|shots|freq(uency)?|[n01])")
_ONE, _ZERO = r"(?i:1(\.0*(e\+00)?)?|true)", r"(?i:0(\.0*(e\+00)?)?|false)"
_BIT, _STRING = re.compile(f"{_ONE}|{_ZERO}"), re.compile(r"[01 ]+|[erg]+")


class Shots(NamedTuple):
    masks: NDArray[np.bool_]
    counts: Indices
    """How often each was seen."""


def parse_shots(graph: Graph, data: bytes, hints: Hints) -> Shots | None:
    """None if the file does not have the form of several sets."""
    known, shots = Vocabulary(graph._labels), None
    if data.startswith(b"\x93NUMPY"):
        with naming_damage("an array"):
            shots = _of_rows(graph, np.load(io.BytesIO(data), allow_pickle=False))
    elif re.match(rb"\s*[{\[]", data):
        shots = _from_json(graph, decode(data, hints))
    elif not (hints.columns or re.search(rb"(?m)\A\s*# pyrandis set|^s\s+vc\s", data[:10_000])):
        shots = _from_table(known, split(data, hints))
    return shots._replace(masks=shots.masks[:, ::-1]) if shots and hints.reverse_bits else shots


def _from_table(known: Vocabulary, table: Table) -> Shots | None:
    """The header can be told only once it is known which columns hold the bits."""
    unheaded = replace(table, hints=replace(table.hints, header=False))
    rows = lay_out(unheaded, Kind("a shot", lambda *_: False, known=known, ragged=True))
    titles = itertools.takewhile(lambda row: len(row.cells) == 1 and " " in row.cells[0], rows.top)
    table = replace(rows[sum(is_word(row.cells[0]) for row in titles) :], hints=table.hints)
    if len(table) == 0:
        return None
    return _from_strings(known, table) or _from_cells(known, table) or _from_lists(known, table)


def _of_rows(graph: Graph, rows: Any) -> Shots:
    masks = np.atleast_2d(as_batch(rows, graph._labels, "the shots", bits=True))
    return Shots(masks.astype(bool), np.ones(len(masks), np.int64))


def _from_json(graph: Graph, text: str) -> Shots | None:
    """A list of bit strings or of masks, or bit strings with their counts."""
    content = None
    with contextlib.suppress(ValueError):
        content = json.loads(text)
    if isinstance(content, dict) and content and all(map(_STRING.fullmatch, content)):
        counts = [integer(str(count)) for count in content.values()]
        if any(count is None or count < 0 for count in counts):
            raise ValueError("each string must have a whole number, which is how often it was seen")
        return Shots(from_bit_strings(list(content), graph.n, "the shots"), np.array(counts))
    rows = content if isinstance(content, list) else []
    if rows and all(isinstance(x, list) or _is_string(str(x), graph.n) for x in rows):
        return _of_rows(graph, content)
    return None


def _is_string(cell: str, n: int) -> bool:
    return len(cell.replace(" ", "")) == n > 1 and bool(_STRING.fullmatch(cell))


def _below_header(table: Table, headed: bool) -> Table:
    headed = headed if table.hints.header is None else table.hints.header
    return replace(table[1:], header=table.top[0]) if headed else table


def _counts(table: Table, bits: list[int]) -> Indices:
    """From the column that is headed so, or without a header from the one other column."""
    others = sorted(set(table.used_columns()) - set(bits))
    if table.header:
        if any(re.match(r"(?i)(quasi.?)?prob", table.heading(i)) for i in others[:1]):
            raise table.header.fault(
                "has probabilities; give how often each was seen, under 'count'"
            )
        others = [i for i in others if _COUNT_HEADING.fullmatch(table.heading(i))]
    elif len(others) > 1 or others == [0]:
        raise table.top[0].fault(
            "has cells beside the shot; add a header, with any counts under 'count'"
        )
    cells = table.cells(others[0]).to_pylist() if others else ["1"] * len(table)
    counts = np.array([-1 if x is None else x for x in map(integer, cells)], np.int64)
    table.refuse(counts < 0, "has a cell that is not a count")
    return counts


def _from_strings(known: Vocabulary, table: Table) -> Shots | None:
    """A column of bit strings. One with the wrong length is an error, not a vertex."""
    n, first, rows = len(known.labels), table.top[0], table.top[1:] or table.top
    found = {i for row in rows for i, cell in enumerate(row.cells) if _is_string(cell, n)}
    if len(found) != 1 or len(table) == len(first.cells) == 1:
        return None
    column = found.pop()
    if (known.find(table.cells(column)[len(table) > 1 :]) >= 0).all():
        return None
    table = _below_header(table, first.at(column) == "0" or not _STRING.fullmatch(first.at(column)))
    strings = table.cells(column).to_pylist()
    fault = f"is not {n} bits; a spreadsheet drops leading zeros, unless the cells are text"
    table.refuse(np.array([not _is_string(string, n) for string in strings]), fault)
    return Shots(from_bit_strings(strings, n, "the shots"), _counts(table, [column]))


def _from_cells(known: Vocabulary, table: Table) -> Shots | None:
    """A column for each vertex: under its label if the header has them all, or else in order."""
    n, first = len(known.labels), table.top[0]
    vertices = known.find(to_cells(first.cells))
    named = np.flatnonzero(vertices >= 0)
    by_name = len(named) == len(set(vertices[named])) == n
    in_order = range(index_column(first, table[1:]) == 0, len(first.cells))
    columns = named[np.argsort(vertices[named])].tolist() if by_name else list(in_order)
    are_bits = [all(_BIT.fullmatch(row.at(i)) for i in columns) for row in table.top[:2]]
    if len(table) < 2 or n < 3 or len(columns) != n or not any(are_bits):
        return None
    table = _below_header(table, not are_bits[0])
    if table.header and not by_name and (np.diff(vertices[named]) < 0).any():
        raise first.fault("names only some of the vertices, and not in their order")
    if by_name and table.hints.reverse_bits:
        raise first.fault("names the vertices, so its bits cannot be reversed")
    cells = table.cells(*columns).dictionary_encode()
    places = to_numpy(cells.indices).reshape(len(table), n)
    faulty = ~matches(cells.dictionary, _BIT.pattern)[places].all(axis=1)
    table.refuse(faulty | (table.lengths > len(first.cells)), f"does not have {n} bits")
    return Shots(matches(cells.dictionary, _ONE)[places], _counts(table, columns))


def _from_lists(known: Vocabulary, table: Table) -> Shots | None:
    """The vertices of a set on each row, as `sample` and `list` write them."""
    several = [row for row in table.top if len(row.cells) > 1]
    if table.hints.header or table.hints.reverse_bits or (table.lengths > 1).sum() < 2:
        return None
    if known.among(map(str.strip, table.lines(several))) or not table.top[0].at(0):
        return None
    cells, rows, columns = table.filled_cells()
    vertices, distinct = known.find(cells), set(cells.unique().to_pylist())
    # With no repeats it may be one set on several lines, and with pairs a vertex and its value.
    keyed = columns.max() == 1 and len(set(vertices[columns == 0])) == len(table)
    if keyed or len(distinct) == len(cells) or distinct <= {"0", "1"} or -1 in vertices[rows < 2]:
        return None
    masks = np.zeros((len(table), len(known.labels)), dtype=bool)
    masks[rows[vertices >= 0], vertices[vertices >= 0]] = True
    table.refuse(masks.sum(axis=1) != np.bincount(rows), "has a repeated or an unknown vertex")
    return Shots(masks, np.ones(len(masks), np.int64))
