"""Tables that are square matrices, whose rows, columns or both may have names."""

import re
from dataclasses import replace

import numpy as np

from ... import _core
from ...graph.labels import Labels
from ...graph.measurements import conflicts_in_matrix, conflicts_in_sparse
from ...graph.source import Source
from ..files import Hints
from .cells import MISSING, Row, are_figures, is_word
from .columns import number_names, to_cells
from .layout import Kind, index_column, lay_out
from .quantities import measurements
from .splitting import split
from .table import BLANKS, Table

# The rows and columns that must mirror each other. More is surer, and slower.
_CORNER = 4
_TRUTH = re.compile(r"(?i)true|false|yes|no|-?inf")


def _is_name(cell: str) -> bool:
    return is_word(cell) and not (_TRUTH.fullmatch(cell) or MISSING.fullmatch(cell))


def _names_both_axes(table: Table, row: Row) -> bool:
    """A few numbers would not show it: a data frame of edges has them too."""
    below = table[np.searchsorted(table.spans[:, 0], row.line, "right") :]
    if len(below) < 2 or len(row.filled()) - len(below) not in {0, 1}:
        return False
    names = below.cells(below.used_columns()[0]).to_pylist()
    same = sorted(set(names)) == sorted(row.cells[-len(names) :])
    corner = row.cells[: -len(names)]
    numbered = len(names) > 4 and not are_figures(corner)  # Or it is the first row's own entry.
    return same and (numbered or any(map(_is_name, names)))


def is_matrix(table: Table) -> bool:
    """Whether numbers fill a square under the same names as beside it or, with a threshold, a
    symmetric one that is no list of pairs."""
    entries = [row.cells[i] for row in table.top[-2:] for i in row.filled()[1:]]
    if table.hints.header is False or len(table) < 2 or all(map(_is_name, entries)):
        return False
    n = len(table.top[-1].cells)
    if table.hints.threshold and len(table) - n in {0, 1} and n > 2:
        corner = table[-n:][:_CORNER].top
        square = [[row.at(i) for i in range(len(corner))] for row in corner]
        if square == list(map(list, zip(*square, strict=True))):
            return True
    return any(_names_both_axes(table, row) for row in table.top[:4])


def _headed(table: Table) -> bool:
    first, width = table.top[0], table.lengths.max()
    indexed = index_column(first, table[1:]) is not None and len(table) == width
    named = any(map(_is_name, first.cells[1:])) or _names_both_axes(table, first)
    return bool(named or indexed or len(table) == width + 1)


def read_matrix(table: Table) -> Source:
    table = lay_out(table, Kind("a row of the matrix", _names_both_axes, _headed))
    if len(table) == 0:
        raise ValueError("the file has no rows")
    n, used, first = len(table), table.used_columns(), table.header or table.top[0]
    width = max(used[-1] + 1, table.lengths.max())
    if width - used[0] - n not in {0, 1}:
        raise first.fault(f"begins {n} rows of {width - used[0]} columns, which are not a square")
    table.refuse((table.lengths < width) & (not table.header), f"has fewer than {n} entries")
    columns, counts = range(width - n, width), [[str(i + k) for i in range(n)] for k in (0, 1)]
    headings = list(map(table.heading, columns)) if table.header else []
    names = table.cells(used[0]).to_pylist() if used[0] < columns[0] else headings or counts[0]
    unnamed = not headings and used[0] == columns[0]
    if names in counts and any(map(_is_name, headings)):
        names = headings  # The first column only counts the rows.
    elif headings in ([], [f"V{i}" for i in counts[1]]) and set(names) != set(headings):
        headings = names  # R heads columns that have no names V1, V2 and so on.
    labels, places = number_names(to_cells([*names, *headings]))
    rows, heads = places.reshape(2, n)
    if not len(labels) == len(set(rows)) == len(set(heads)) == n or "" in names:
        raise first.fault("begins a matrix whose rows and columns do not name each vertex once")

    threshold = table.hints.threshold
    # A blank is no conflict, unless it may be a hidden zero that would be one.
    values = measurements(table, *columns, blank=np.nan if threshold and threshold.holds(0) else 0)
    matrix = values.reshape(n, n)[:, np.argsort(heads)[rows]]
    pairs = rows[conflicts_in_matrix(matrix, Labels(labels.at(rows)), threshold)]
    return Source.of_pairs(labels, pairs, reading=f"a matrix; {table.describe()}", unnamed=unnamed)


def read_valued_entries(data: bytes, hints: Hints) -> Source:
    """MatrixMarket with a value for each entry. The core checks all but the values."""
    from scipy.sparse import coo_array

    _core.read_matrix_market(data)
    text = re.sub(rb"[%#][^\r\n]*", b"", data).replace(b",", b".").replace(b"D", b"E")
    table = split(text, replace(hints, decimal="point"), BLANKS)
    n, entries = int(table.top[0].cells[0]), table[1:]
    values = measurements(entries, 2, blank=1)
    if (entries.lengths > 3).any():  # Complex ones.
        values = np.hypot(values, measurements(entries, 3, blank=0))
    places = measurements(entries, 0, 1).astype(np.int64).reshape(-1, 2).T - 1
    labels = Labels(range(1, n + 1))
    pairs = conflicts_in_sparse(coo_array((values, places), (n, n)), labels, hints.threshold)
    return Source.of_pairs(labels, pairs)
