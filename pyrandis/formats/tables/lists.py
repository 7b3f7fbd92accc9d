"""Tables with a list of vertices in each row: a vertex and its neighbours, or a group."""

import io
import itertools
import re
from dataclasses import replace

import numpy as np

from ...graph.labels import Indices, Labels
from ...graph.source import Source
from ..files import Hints
from .cells import Row
from .columns import Cells, is_filled, number_names, take
from .joining import with_joined_ids
from .layout import Kind, choose_columns, index_column, lay_out, only_reading
from .names import refuse_names
from .splitting import split
from .table import TOP_ROWS, Table

_NEIGHBORS = re.compile(r"(?i)(neighbou?rs?|adjacen(t|cy)|conflicts).*")
_GROUP = re.compile(
    r"(?i)(group|clique|set|constraint|resource|room|machine|slot)s?[ _]?(id|name)?"
)
_MEMBER = re.compile(r"(?i)(members?|vertex|vertices|nodes?)[ _]?\d*")
_KEYED = re.compile(rb"(?m)^([^#%:\r\n][^:\r\n]*):[ \t]*\[?([^\r\n]*?)\]?[ \t]*(?=\r|$)")
_ODD = r".*:|[\[{].*"


def _open(data: bytes, hints: Hints, kind: Kind) -> tuple[Table, bool]:
    """Also whether the rows are like "v: a, b" or "v: [a, b]", in which v becomes a first cell."""
    lines = list(itertools.islice(io.BytesIO(data.replace(b"\r", b"\n")), TOP_ROWS))
    top = b"".join(line for line in lines if not line.startswith((b"#", b"%")))
    keyed = bool(re.search(rb":(\s|$)", top)) and not _KEYED.sub(b"", top).strip()
    if keyed:
        data = _KEYED.sub(rb'"\1",\2' if b"," in top else rb'"\1" \2', data)
        kind = replace(kind, headed=lambda _: False)
    table = lay_out(split(data, hints), replace(kind, ragged=True))
    if len(table) == 0:
        raise ValueError("the file has no rows")
    return table, keyed


def _number(table: Table, cells: Cells, rows: Indices, odd: str = _ODD) -> tuple[Labels, Indices]:
    labels, places = number_names(cells)
    remedy = "give each vertex a cell of its own, and name all rows as in 'a: b, c' or none"
    refuse_names(table, labels, places, lambda _: {"is not one vertex": odd}, remedy, rows)
    return labels, places


def read_adjacency(data: bytes, hints: Hints) -> Source:
    kind = Kind("a vertex with its neighbours", lambda _, row: _NEIGHBORS.fullmatch(row.at(1)))
    table, _ = _open(data, hints, kind)
    cells, rows, columns = table.filled_cells()
    first = columns.min()
    table.refuse(~is_filled(table.cells(first)), "does not begin with a vertex")
    labels, places = _number(table, cells, rows)
    pairs = np.column_stack([places[columns == first][rows], places]).compress(columns > first, 0)
    return Source.of_pairs(labels, pairs, reading=f"neighbours; {table.describe()}", open=True)


def _names_groups(table: Table, row: Row) -> bool:
    named = any(map(_GROUP.fullmatch, row.cells)) or _MEMBER.fullmatch(row.at(1))
    return len(row.cells) > 1 and bool(named)


def _naming_column(table: Table) -> list[int]:
    """Any that names the groups. The others must be headed alike, as in exam,who1,who2."""
    if not table.header:
        return []
    stems = {i: re.sub(r"[ _.]?\d+$", "", table.heading(i)) for i in table.header.filled()}
    first, *rest = stems
    naming = [column for column in stems if _GROUP.fullmatch(table.heading(column))][:1]
    if (index := index_column(table.header, table)) is not None:
        naming = naming or [index]
    if len(rest) > 1 or _MEMBER.fullmatch(table.heading(first + 1)):
        naming = naming or ([] if stems[first] in map(stems.get, rest) else [first])
    if len({stem for column, stem in stems.items() if column not in naming}) > 1:
        readings = [] if rest[1:] else [(first, rest[0]), (rest[0], first)]
        only_reading(table, readings, "a group and its member")
    return naming


def read_groups(data: bytes, hints: Hints) -> Source:
    return groups_in(*open_groups(data, hints))


def open_groups(data: bytes, hints: Hints) -> tuple[Table, bool]:
    return _open(data, hints, Kind("a group", _names_groups))


def groups_in(table: Table, keyed: bool) -> Source:
    """A row may begin with the group's name, as in "room: a, b" or under a heading that says so.
    Rows with one name are one group."""
    table, hints = with_joined_ids(table), table.hints
    if hints.columns:
        chosen = choose_columns(table, [2], list)
    else:
        chosen = [0] if keyed else _naming_column(table)
    cells, rows, columns = table.filled_cells()
    members = np.flatnonzero(columns == chosen[1] if chosen[1:] else ~np.isin(columns, chosen))
    groups = rows = rows[members]
    if chosen:
        table.refuse(~is_filled(table.cells(chosen[0])), "lacks the name of its group")
        groups = number_names(table.cells(chosen[0]))[1][rows]
    # Under a heading in the singular, "Smith, J" is one name.
    plural = not table.header or table.header.cells[-1].lower().endswith("s")
    odd = f"{_ODD}|.*[,;|].*" if plural and len(rows) <= len(table) else _ODD
    labels, places = _number(table, take(cells, members), rows, odd)
    reading = f"groups; {table.describe(*chosen) if hints.columns else table.describe()}"
    return Source.of_groups(labels, places, groups.astype(np.int64), reading=reading, open=True)
