"""The numbers in a table's columns, with a decimal point or comma and grouped thousands."""

import contextlib
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .cells import MISSING, weight
from .columns import matches, plain_integers, to_numpy
from .files import DECIMAL_MARKS
from .tables import TOP_CELLS, Table

TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}

_GROUPS = " '\xa0\u202f"
_POINT, _COMMA = (
    rf"[+-]?([1-9]\d{{0,2}}([{_GROUPS}{other}]\d{{3}})+([{mark}]\d*)?|\d*([{mark}]\d*)?([eE][+-]?\d+)?)"
    for mark, other in (".,", ",.")
)


def numbers(table: Table, *columns: int) -> NDArray[Any]:
    """Row after row, and exactly. One such as 1.200 has the decimal mark that the others show. A
    cell that is no number stays text."""
    cells = table.cells(*columns)
    if (whole := plain_integers(cells)) is not None:
        return whole
    top = cells[:TOP_CELLS]
    if not table.hints.decimal and (matches(top, _POINT) & ~matches(top, _COMMA)).any():
        with contextlib.suppress(pa.ArrowInvalid):
            floats = to_numpy(cells.cast(pa.float64()))
            if not (np.abs(floats) >= 2**53).any():  # It may have been an integer.
                return floats
    encoded = cells.dictionary_encode()
    distinct, places = encoded.dictionary, to_numpy(encoded.indices)
    point, comma = matches(distinct, _POINT), matches(distinct, _COMMA)
    doubtful = point & comma & matches(distinct, ".*[.,].*")
    shown = [mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()]
    if table.hints.decimal:
        shown = [DECIMAL_MARKS[table.hints.decimal]]
    # Between commas a point is decimal, but whatever writes 1.200 for 1.2 would write 900.000.
    elif not shown and table.delimiter == "," and not matches(distinct, ".*,.*").any():
        shown = ["."] if doubtful.all() or not matches(distinct, r".*\..*0").any() else []
    if len(shown) != 1:
        marks = " or ".join(table.hints.option("decimal", name) for name in DECIMAL_MARKS)
        table.refuse(
            doubtful[places], f"may have a decimal mark or a thousands separator; give {marks}"
        )
    plain = [{}, str.maketrans("", "", f"{_GROUPS},"), str.maketrans(",", ".", f"{_GROUPS}.")]
    forms = np.select([comma & (~point | (shown == [","])), point], [2, 1]).tolist()
    values = [
        weight(x.translate(plain[i])) for x, i in zip(distinct.to_pylist(), forms, strict=True)
    ]
    return np.array(values, dtype=object)[places]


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
