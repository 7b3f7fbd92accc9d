"""Tables in which each row is a group: vertices of which at most one may be chosen."""

import re

import numpy as np

from .. import _core
from ..graph import Graph
from .cells import is_word
from .edge_layout import shape_of
from .files import decode
from .matrices import admit_marked_rows, label_names, without_keys
from .tables import BLANKS, Hints, Row, Table

_GROUP_HEADING = re.compile(
    r"(?i)(group|clique|set|constraint|resource|room|machine|slot)s?([ _]?(id|name))?"
)
_MEMBER_HEADING = re.compile(r"(?i)(members?|vertex|vertices|nodes?)[ _]?\d*")


def read_groups(data: bytes, hints: Hints) -> Graph:
    """A row may begin with the group's name, as in "room: a, b" or under a heading that says so.
    Rows with one name are one group."""
    text = decode(data, hints)
    bare = without_keys(text)
    table = Table(bare or text, hints)
    if not table.rows:
        raise ValueError("the file has no rows")
    _take_header(table, keyed=bare is not None)
    admit_marked_rows(table)
    named = int(bare is not None or (table.header is not None and _names_groups(table.header)))
    _refuse_doubtful_cells(table, named)

    numbers: dict[object, int] = {}
    names, groups = [], []
    for row in table.rows:
        if named and not row.cells[0]:
            raise row.fault("does not begin with the name of its group")
        members = list(filter(None, row.cells[named:]))
        names += members
        groups += [numbers.setdefault(row.cells[0] if named else row.line, len(numbers))] * len(
            members
        )
    labels, indices = label_names(names)
    memberships = np.unique(np.column_stack([indices, groups]).astype(np.int64), axis=0)
    header = f"header in line {table.header.line}" if table.header else "no header"
    return Graph._of(
        _core.from_groups(len(labels), len(numbers), memberships),
        labels,
        memberships=memberships,
        reading=f"{len(numbers)} groups{', named in the first column' * named}; {header}",
        open=True,
    )


def _stems(cells: list[str]) -> set[str]:
    return {re.sub(r"[ _.]?\d+$", "", cell) for cell in cells if cell}


def _names_groups(header: Row) -> bool:
    """Whether the first heading is of another kind than the rest, as in exam,student1,student2."""
    first, *rest = header.cells
    series = len(rest) > 1 and len(_stems(rest)) == 1 and _stems([first]) != _stems(rest)
    members = bool(_MEMBER_HEADING.fullmatch(header.at(1))) and not _MEMBER_HEADING.fullmatch(first)
    return not first or bool(_GROUP_HEADING.fullmatch(first)) or series or members


def _take_header(table: Table, *, keyed: bool) -> None:
    first, rest = table.rows[0], table.rows[1:]
    cells = list(filter(None, first.cells))
    below = {cell for row in rest for cell in row.cells} - {""}
    widest = all(len(row.cells) <= len(first.cells) for row in rest)
    if rest and widest and table.has_row_names():
        table.take_header("a group", heads=True, belongs=False)
        return
    heads = bool(_GROUP_HEADING.fullmatch(cells[0])) and not keyed
    heads |= any(map(_MEMBER_HEADING.fullmatch, cells[1:2])) and _names_groups(first)
    heads |= all(map(_MEMBER_HEADING.fullmatch, cells))
    heads |= all(map(is_word, cells)) and bool(below) and not any(map(is_word, below))
    # As pandas heads columns that have no names.
    square = bool(rest) and all(len(row.cells) == len(first.cells) > 1 for row in rest)
    heads |= square and table.delimiter != BLANKS and table.numbers_its_columns(first)

    formed = (shape_of(cell) for cell in cells if len(cell) == 1 or re.search(r"\d", cell))
    alike = not set(map(shape_of, below)).isdisjoint(formed)
    # A header spans all columns, and a title fills one.
    short = not widest and len(cells) > 1
    belongs = not below.isdisjoint(cells) or (not heads and (keyed or alike or short or not rest))
    table.take_header("a group", heads=heads, belongs=belongs)


def _refuse_doubtful_cells(table: Table, named: int) -> None:
    for row in table.rows:
        for cell in row.cells[named:]:
            if re.search(r"[,;|]", cell) and len(row.filled()) <= named + 1 + (not named):
                raise row.fault(f"has {cell!r} as one member; give each a cell of its own")
            if cell.endswith(":") or cell[:1] in {"[", "{"}:
                raise row.fault(
                    f"has {cell!r} as a member; name all groups, as in 'a: b, c', or none"
                )
