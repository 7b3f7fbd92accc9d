"""Ids that take two columns, as a family and a person do in PLINK's files."""

import re
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from .cells import Row
from .columns import is_filled, matches, to_cells
from .table import Table, by_rows

JOINER = ":"
"""It stands between the two parts of such an id."""

_FAMILY, _PERSON = re.compile(r"#?FID([12]?)"), re.compile(r"I?ID([12]?)")


def parts_of(column: str | int) -> list[str | int]:
    """The names or positions in an entry of `columns`, such as "family+person" or "0+1"."""
    if isinstance(column, int) or "+" not in column:
        return [column]
    return [int(part) if part.isdecimal() else part for part in column.split("+")]


def plink_ids(table: Table) -> list[str]:
    """The entries of `columns` for any ids that the header names as PLINK and KING do."""
    headings = table.header.cells if table.header else []
    return [
        f"{family[0]}+{person[0]}"
        for family in filter(None, map(_FAMILY.fullmatch, headings))
        for person in filter(None, map(_PERSON.fullmatch, headings))
        if family[1] == person[1]
    ]


def with_joined_ids(table: Table) -> Table:
    """Each id that the user or PLINK's headings join takes the place of its first column."""
    headings = list(table.header.cells) if table.header else []
    asked = list(table.hints.columns or plink_ids(table))
    joined = [x for x in asked if len(parts_of(x)) > 1 and x not in headings]
    if not joined:
        return table
    width = max(len(headings), table.lengths.max(initial=0))
    columns = [table.cells(i) for i in range(width)]
    headings += [""] * (width - len(headings))
    for entry in joined:
        places = [headings.index(x) if x in headings else x for x in parts_of(entry)]
        first, second = [i for i in places if isinstance(i, int) and i < width][:2] or (0, 0)
        if places != [first, second] or first == second:
            raise ValueError(f"columns: {entry!r} does not join two columns of the table")
        table.refuse(
            ~(is_filled(columns[first]) & is_filled(columns[second])), "lacks part of an id"
        )
        table.refuse(matches(columns[first], f".*{JOINER}.*"), f"has {JOINER!r} in a joined id")
        joiner = to_cells([JOINER])[0]
        columns[first] = pc.binary_join_element_wise(columns[first], columns[second], joiner)
        columns[second] = pc.utf8_slice_codeunits(columns[second], 0, 0)
        headings[first], headings[second] = str(entry), ""
        asked[asked.index(entry)] = entry if table.header else first
    pool, spans = by_rows(columns, np.asarray(table.spans[:, 0]))
    header = table.header and Row(table.header.line, headings)
    hints = replace(table.hints, columns=asked) if table.hints.columns else table.hints
    return replace(table, hints=hints, pool=pool, spans=spans, header=header)
