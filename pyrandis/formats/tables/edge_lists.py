"""Files with a pair of vertices in each row, as programs, people and spreadsheets write them."""

import re
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import _core
from ..._arguments import natural
from ...graph.labels import Indices, Labels
from ...graph.source import Source
from ..files import Hints
from ..writing import VERBATIM
from .cells import is_word
from .columns import is_filled, matches, number_names
from .ends import find_ends, named_ends, unclear
from .joining import with_joined_ids
from .layout import Kind, choose_columns, decide, lay_out
from .matrices import is_matrix, read_matrix
from .names import odd_names, refuse_names
from .pairs import conflicts
from .splitting import split
from .table import BLANKS, TOP_BYTES, Table

# The comment in a file of version 0.1 in which every name has an apostrophe before it.
_APOSTROPHES = "# Names follow an apostrophe"
# Our CSV has a bare header and quotes every name, which no number would be.
_QUOTED_BY_US = re.compile(rb'source[,\t]target(\s*\n".*"[,\t]?)+(\s*\n".*)?')
# In igraph's LGL, a line "# v" comes before rows of a neighbour of v and a weight.
_LGL = re.compile(rb"(# \S+\r?\n(\S+( [\d.]+)?\r?\n)*+){2}|# \d+\r?\n")


class _Counts(NamedTuple):
    """The vertices and edges that a header announces."""

    n: int
    m: int


def read_edge_list(data: bytes, hints: Hints, *, trusted: bool = False) -> Source:
    """Unless `trusted` to be an edge list, it needs evidence that it is one."""
    as_names = f"to take the rows as they stand, give {hints.option('format', 'edgelist')}"
    top = data[:TOP_BYTES]
    comments = re.split(rb"(?m)^\s*[^\s#%]", top, maxsplit=1)[0].decode(errors="replace")
    counts, verbatim = _announced(comments), VERBATIM in comments.splitlines()[:2]
    ours = verbatim or _APOSTROPHES in comments or bool(_QUOTED_BY_US.fullmatch(top.rstrip()))
    table = split(data, hints, BLANKS, quotes=False)[2:] if verbatim else split(data, hints)
    if not (hints.header or hints.columns or ours) and _is_by_networkx(table):
        table, trusted = _without_attributes(table), True
    elif not (trusted or hints.columns or ours) and is_matrix(table):
        return read_matrix(table)
    elif not verbatim:
        if not (trusted or hints.columns) and _LGL.match(top):
            raise table.top[0].fault(f"may be a vertex in LGL, which cannot be read; {as_names}")
        table = lay_out(table, Kind("an edge", named_ends, lambda rows: _headed(rows, counts)))
        table = table if counts else _under_counts(table)
        counts = counts or _counts_in(table)

    table = with_joined_ids(table)
    columns = choose_columns(table, [2, 3], lambda: find_ends(table, trusted=trusted or ours))
    lone = _lone_rows(table, columns, bool(counts), even=not (trusted or hints.columns))
    paired = table[~lone] if lone.any() else table
    cells = paired.cells(*columns[:2])
    paired.refuse(~is_filled(cells), "is not two vertices")
    if lone.any():
        cells = pa.concat_arrays([cells, table[lone].cells(0)])
    if _APOSTROPHES in comments:
        cells, verbatim = pc.utf8_slice_codeunits(cells, 1), True
    labels, places = number_names(cells, ids=not ours, escaped=not verbatim)
    del cells
    pairs, alone = places[: 2 * len(paired)].reshape(-1, 2), places[2 * len(paired) :]

    if counts:
        labels, pairs = _as_announced(counts, labels, pairs)
    elif not (table.header or len(pairs)):
        raise ValueError("the file has no edges and no header")
    elif not ours:
        if lone.any():  # It may be a footer, or an edge that lost an end.
            table[lone].refuse(np.isin(alone, pairs) | (not labels.numeric), "is not two vertices")
        if not (labels.numeric or trusted):
            vouched = bool(hints.columns or (table.header and named_ends(table, table.header)))
            refuse_names(table, labels, places, partial(odd_names, vouched=vouched), as_names)
    return conflicts(paired, columns, labels, pairs, open=not counts)


def _announced(comments: str) -> _Counts | None:
    """The counts in the opening comments of SNAP and KONECT."""
    if re.match(r"\s*%\s*(bip|a?sym\s+dynamic)\b", comments):
        raise ValueError(
            "line 1: KONECT numbers each side of a bipartite graph from 1, and in a dynamic one "
            "rows also remove edges; make it a plain edge list, and remove this line"
        )
    snap = re.search(r"(?i)Nodes:\s*(?P<n>\d+)\s+Edges:\s*(?P<m>\d+)", comments)
    found = snap or re.search(r"%[ \t]*(?P<m>\d+)[ \t]+(?P<n>\d+)[ \t]+\2[ \t]*[\r\n]", comments)
    return _Counts(int(found["n"]), int(found["m"])) if found else None


def _is_by_networkx(table: Table) -> bool:
    ends = [row.cells[-1].endswith("}") for row in table.top if row.cells[0][:1] != "#"]
    return all(ends) and any(row.at(2) and row.cells[-1].endswith("}") for row in table.top)


def _without_attributes(table: Table) -> Table:
    """NetworkX's default list has no header, and attributes in braces after each edge."""
    fit = matches(table.cells(2), r"\{.*")
    fault = "does not show where the first name ends; write the graph with another delimiter"
    table.refuse(~fit & ~matches(table.cells(0), "#.*"), fault)
    edges = table[fit]
    edges.lengths[:] = 2
    return edges


def _headed(table: Table, counts: _Counts | None) -> bool | None:
    first = table.top[0]
    headings = {cell.lower() for cell in first.cells if cell}
    if {"source", "target"} <= headings and all(map(is_word, headings)):
        return True
    if first.cells[:2] == ["", ""] and all(table[1:].below(0)):  # An index of two levels.
        return True
    if counts and counts.m == (table.lengths > 1).sum():
        return False
    if first.cells[:2] != ["0", "1"] or table.delimiter == BLANKS:
        return None
    # It is no header of pandas if that edge recurs, or if 0,2 and 0,3 and so on follow for longer
    # than chance explains, as where vertices were numbered as they were found.
    zero, one = (matches(table[1:].cells(0, 1), end).reshape(-1, 2).any(axis=1) for end in "01")
    in_line = [row.cells[:2] == ["0", str(i)] for i, row in enumerate(table.top[1:], 2)]
    run, chance = [*in_line, False].index(False), zero.sum() / len(table.cells(1).unique())
    return False if (zero & one).any() or (run > 2 and chance**run < 1e-9) else None


def _under_counts(table: Table) -> Table:
    """A first row "n m" is a header if the rows are longer, or m counts them and is no vertex."""
    if table.header or table.hints.header is False or len(table) < 2:
        return table
    first, rest = table.top[0], table[1:]
    if len(first.cells) != 2 or not all(map(str.isdecimal, first.cells)):
        return table
    n, m = map(int, first.cells)
    if rest.lengths.min() > 2:
        return replace(rest, header=first)
    ids = number_names(rest[rest.lengths > 1].cells(0, 1))[0] if 2 * m >= len(rest) else None
    if not ids or not ids.numeric:
        return table
    within, no_vertex = ids.values[-1] <= n, m > max(n, ids.values[-1]) + 1
    agrees = len(rest) in {m, 2 * m} and (within or len(ids) == n)
    cut_short = within and no_vertex and 2 * len(ids) >= n and len(rest) < m <= n * (n - 1)
    heads = decide(table, "an edge", heads=agrees or cut_short, belongs=not (agrees and no_vertex))
    return replace(rest, header=first) if heads else table


def _counts_in(table: Table) -> _Counts | None:
    cells = table.header.cells if table.header else []
    if len(cells) != 2 or not all(map(str.isdecimal, cells)) or cells == ["0", "1"]:
        return None
    return _Counts(*map(int, cells)) if 2 * int(cells[1]) >= len(table) else None


def _lone_rows(table: Table, columns: list[int], counted: bool, *, even: bool) -> Any:
    """Those with an isolated vertex, as in the files that we write. Without headings, the others
    may have to be `even` in length."""
    allowed = counted or bool(table.header and table.header.cells == ["source", "target"])
    lone = (table.lengths == 1) & allowed
    faulty, fault = ~lone & (table.lengths <= max(columns[:2])), "is not two vertices"
    if even and not (faulty.any() or lone.all() or is_word(table.heading(columns[0]))):
        faulty = ~lone & (table.lengths != table.lengths[lone.argmin()])
        fault = "has another length than the rows above"
    if faulty.any():
        raise unclear(table, table[faulty].top[0], fault)
    return lone


def _as_announced(counts: _Counts, labels: Labels, pairs: Indices) -> tuple[Labels, Indices]:
    """With the vertices that only the header implies: from 0 if 0 occurs, and otherwise from 1."""
    n, m = counts
    if len(pairs) < m and 2 * len(pairs) != m:
        raise ValueError(
            f"the header announces {m} edges but the file has {len(pairs)}; it may be cut short"
        )
    if n <= len(labels):
        return labels, pairs
    _core.require_within_limits(natural("n", n), 0)
    ids = labels.all()
    first = 0 if labels.numeric and 0 in ids[:1] else 1
    if not labels.numeric or np.any((ids < first) | (ids >= first + n)):
        raise ValueError(f"the header announces {n} vertices but the file names {len(labels)}")
    return Labels(range(first, first + n)), ids[pairs] - first
