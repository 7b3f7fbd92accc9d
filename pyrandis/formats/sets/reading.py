"""Reading a file that holds one set of vertices."""

import json
import re

import numpy as np
from numpy.typing import NDArray

from ...graph import Graph
from ...graph.batches import from_bit_strings
from ...graph.labels import Indices, Labels, Vertices
from ..files import Hints, decode
from ..tables.cells import VERTEX_HEADING, Row, integer
from ..tables.columns import Cells, Vocabulary, take, to_cells
from ..tables.layout import Kind, choose_columns, index_column, lay_out, only_reading
from ..tables.splitting import WHOLE_LINES, split
from ..tables.table import BLANKS, Table
from ..writing import TABLE_SUFFIXES
from .writing import SET_COLUMNS

_HEADER = re.compile(r"# pyrandis set 1: (\d+) of (\d+) vertices(?:, numbered from (-?\d+))?")
_PACE_HEADER = re.compile(r"s\s+vc\s+(\d+)\s+(\d+)")
_ZERO_DECIMALS = re.compile(r"\.0*(e\+00)?(?![\de])")
# Runs too long to be ids, or three single digits, of which one would be a repeat.
_BITS = re.compile(r"(?:[01]{19,}+\s*+)++|[01](?:[\s,;]++[01]){2,}+")


def parse_solution(
    graph: Graph, data: bytes, suffix: str, hints: Hints, *, cover: bool
) -> Vertices:
    """The set in a file of any written form, JSON or a bit string, in the graph's labels."""
    text, known = decode(data, hints).strip(), Vocabulary(graph._labels)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    content = [line for line in lines if not line.startswith(("c ", "#", "%")) and line != "c"]
    in_table, told = suffix in TABLE_SUFFIXES, hints.header is not None or hints.columns
    header = _HEADER.fullmatch(lines[0]) if lines else None
    if not (told or header) and (bits := _as_bits(known, content)) is not None:
        return graph._labels.at(np.flatnonzero(bits[::-1] if hints.reverse_bits else bits))
    if hints.reverse_bits:
        raise ValueError(f"--reverse-bits is given, but it does not hold {graph.n} bits")
    if told:
        indices = _from_table(known, data, hints, in_table)
    elif header:
        _check_counts(graph, int(header[2]), int(header[1]), len(lines) - 1)
        indices = _find(known, to_cells(lines[1:]), integer(header[3] or ""), escaped=False)
    elif content and (header := _PACE_HEADER.fullmatch(content[0])):
        _check_counts(graph, int(header[1]), int(header[2]), len(content) - 1)
        indices = _find(Vocabulary(Labels(range(graph.n))), to_cells(content[1:]), 1)
        indices = indices if cover else np.setdiff1d(np.arange(graph.n), indices)
    elif text.startswith(("{", "[")):
        indices = _from_json(known, text)
    elif _BITS.fullmatch(text):
        found = len(re.findall("[01]", text))
        raise ValueError(f"it holds {found} bits, but the graph has {graph.n} vertices")
    else:
        indices = _from_table(known, data, hints, in_table)
    return graph._labels.at(graph._set(graph._labels.at(indices), "the set"))


def _as_bits(known: Vocabulary, lines: list[str]) -> NDArray[np.bool_] | None:
    """If there is a 0 or 1 for each vertex, in one string or each on its own."""
    fields = re.findall(r"[^\s,;\[\]]+", _ZERO_DECIMALS.sub("", " ".join(lines)))
    bits, n = "".join(fields), len(known.labels)
    if len(bits) != n or len(fields) not in {1, n} or (bits.strip("01") and bits.strip("gr")):
        return None
    if len(set(fields)) == len(fields) == len(known.among(fields)):
        raise ValueError(
            "these may be vertices, or a bit for each vertex; write JSON with a list named vertices"
        )
    return from_bit_strings([bits], n, "the set").reshape(n)


def _from_json(known: Vocabulary, text: str) -> Indices:
    if re.fullmatch(r"[\[{][\d\s,]*[\]}]", text):  # As NumPy and Python print a set.
        return _find(known, to_cells(re.findall(r"\d+", text)), None)
    try:
        content = json.loads(text)
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error}); write one vertex on each line") from None
    fields = content if isinstance(content, dict) else {"vertices": content}
    if not isinstance(fields.get("vertices"), list):
        raise ValueError("the JSON has no list named vertices")
    if not isinstance(fields.get("first_vertex"), int | None):
        raise ValueError("first_vertex must be a whole number")
    cells = to_cells(map(str, fields["vertices"]))
    return _find(known, cells, fields.get("first_vertex"), escaped=False)


def _from_table(known: Vocabulary, data: bytes, hints: Hints, in_table: bool) -> Indices:
    """One column, perhaps under a header and beside an index, or one row.

    Args:
        in_table: Whether the file is named as a table, as one that pandas wrote would be.
    """
    table = split(data, hints)
    several = [row for row in table.top if len(row.cells) > 1]
    few = table.delimiter == BLANKS and 2 * len(several) < len(table.top)
    if few or known.among(map(str.strip, table.lines(several))):
        table = split(data, hints, WHOLE_LINES) if in_table or several else table

    def headed(rows: Table) -> bool | None:
        return True if in_table and rows.top[0].cells in (SET_COLUMNS, SET_COLUMNS[:1]) else None

    table = lay_out(table, Kind("a vertex", _names_vertices, headed, known, ragged=True))
    cells, _, columns = table.filled_cells()
    used, first = np.unique(columns).tolist(), None
    if used and table.heading(used[-1]) == SET_COLUMNS[1]:
        first, *others = map(integer, table.cells(used.pop()).unique().to_pylist())
        if others or first is None:
            raise ValueError(f"{SET_COLUMNS[1]} must be one whole number throughout")
    if len(used) == 2 and index_column(table.header, table) == used[0]:
        counts_rows = table.below(used[0]) == list(map(str, range(len(table.top))))
        heading = table.heading(used[1])
        used = used[bool(VERTEX_HEADING.fullmatch(heading) or (counts_rows and heading == "0")) :]
    one_row = len(table) <= 1 and not table.header
    readings = [used] if one_row or not used else [[column] for column in used]
    wanted = "the set, and a file must hold one set"
    chosen = choose_columns(table, [1], lambda: only_reading(table, readings, wanted))
    return _find(known, take(cells, np.flatnonzero(np.isin(columns, chosen))), first)


def _names_vertices(table: Table, row: Row) -> bool:
    return any(map(VERTEX_HEADING.fullmatch, row.cells))


def _check_counts(graph: Graph, n: int, announced: int, found: int) -> None:
    if n != graph.n:
        raise ValueError(f"the set is for a graph of {n} vertices, not of {graph.n}")
    if announced != found:
        raise ValueError(f"the header announces {announced} vertices but the file has {found}")


def _find(known: Vocabulary, cells: Cells, first: int | None, *, escaped: bool = True) -> Indices:
    """`first` is the writer's first id: a graph is numbered from 0 as a model and 1 in DIMACS."""
    if first is not None and known.labels.first is not None:
        known = Vocabulary(Labels(range(first, first + len(known.labels))))
    return known.indices(cells, "the set", escaped=escaped)
