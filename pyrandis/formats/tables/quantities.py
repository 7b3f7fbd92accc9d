"""The numbers in a table's columns, with a decimal point or comma and grouped thousands."""

import contextlib
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..files import DECIMAL_MARKS
from .cells import MISSING, weight
from .columns import Cells, matches, plain_integers, to_numpy
from .table import TOP_CELLS, Table

TRUTHS = dict.fromkeys(["true", "yes", "t", "y"], 1) | dict.fromkeys(["false", "no", "f", "n"], 0)

_GROUPING = {".": ", '\xa0\u202f", ",": ". '\xa0\u202f"}
_WRITTEN_WITH = {
    mark: rf"[+-]?([1-9]\d?\d?([{groups}]\d{{3}})+([{mark}]\d*)?|\d*([{mark}]\d*)?([eE][+-]?\d+)?)"
    for mark, groups in _GROUPING.items()
}


def numbers(table: Table, *columns: int) -> NDArray[Any]:
    """Row after row, and exactly. A cell that is no number stays text."""
    cells = table.cells(*columns)
    if (whole := plain_integers(cells)) is not None:
        return whole
    mark = _shown_mark(table, cells[:TOP_CELLS])
    if mark == "." or (mark and not pc.any(pc.match_substring(cells, ".")).as_py()):
        with contextlib.suppress(pa.ArrowInvalid):
            pointed = cells if mark == "." else pc.replace_substring(cells, ",", ".")
            floats = to_numpy(pointed.cast(pa.float64()))
            if not (np.abs(floats) >= 2**53).any():  # It may have been an integer.
                return floats
    encoded = cells.dictionary_encode()
    places = to_numpy(encoded.indices)
    values: NDArray[Any] = np.array(_one_by_one(table, encoded.dictionary, places), dtype=object)
    return values.take(places)


def _shown_mark(table: Table, cells: Cells) -> str | None:
    """The user's, or the only one that some cell needs."""
    if table.hints.decimal:
        return DECIMAL_MARKS[table.hints.decimal]
    point, comma = (matches(cells, pattern) for pattern in _WRITTEN_WITH.values())
    shown = [mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()]
    return shown[0] if len(shown) == 1 else None


def _one_by_one(table: Table, distinct: Cells, places: Any) -> list[object]:
    """A number such as 1.200 has the decimal mark that the others show."""
    distinct = pc.replace_substring(distinct, "\N{MINUS SIGN}", "-")
    point, comma = (matches(distinct, pattern) for pattern in _WRITTEN_WITH.values())
    doubtful, mark = point & comma & matches(distinct, ".*[.,].*"), _shown_mark(table, distinct)
    if not mark and table.delimiter == "," and not matches(distinct, ".*,.*").any():
        # Between commas a point is decimal, but whatever writes 1.200 for 1.2 would write 900.000.
        mark = "." if doubtful.all() or not matches(distinct, r".*\..*0").any() else None
    if not mark:
        marks = " or ".join(table.hints.option("decimal", name) for name in DECIMAL_MARKS)
        fault = f"may have a decimal mark or a thousands separator; give {marks}"
        table.refuse(doubtful[places], fault)
    plain = {x: str.maketrans(x, ".", groups) for x, groups in _GROUPING.items()}
    own = np.select([doubtful, point, comma], [mark or ".", ".", ","], "").tolist()
    cells = zip(distinct.to_pylist(), own, strict=True)
    return [weight(cell.translate(plain.get(mark, {}))) for cell, mark in cells]


def measurements(table: Table, *columns: int, blank: float = np.nan) -> NDArray[Any]:
    """As `numbers`, with yes and no as 1 and 0, and NaN where one is missing."""
    values = numbers(table, *columns)
    if values.dtype != object:
        return values
    meanings = {x: TRUTHS.get(x.lower(), x or blank) for x in set(values) if isinstance(x, str)}
    meanings |= {x: np.nan for x in meanings if MISSING.fullmatch(x)}
    if odd := {x for x in meanings.values() if isinstance(x, str)}:
        table.refuse(np.isin(values, [min(odd)]), f"has {min(odd)!r}, which is not a number")
    return np.fromiter(map(meanings.get, values, values), float, len(values))
