"""A data frame of pandas, Polars or Arrow, as a table of pairs."""

import contextlib
from dataclasses import replace
from typing import Any

import narwhals
import numpy as np
import pyarrow as pa

from ...graph.constructors import of_matrix
from ...graph.labels import is_missing, number_objects, occur_sorted
from ...graph.source import Source
from ..files import Hints
from .cells import Row
from .columns import Cells, is_filled, number_names, to_cells
from .ends import find_ends
from .joining import with_joined_ids
from .layout import choose_columns
from .names import refuse_names
from .pairs import conflicts
from .table import Table, by_rows


def read_frame(native: Any, hints: Hints, *, trusted: bool = False) -> Source:
    """Its lines are counted as in its CSV file. Its labels keep their types."""
    frame = narwhals.from_native(native, eager_only=True)
    series, (n, width) = list(frame.iter_columns()), frame.shape
    if (
        hasattr(native, "iloc")
        and n == width
        and list(native.index) == frame.columns != list(range(width))
    ):
        return of_matrix(native, hints.threshold)
    if width < 2:
        raise ValueError("edges must be pairs of vertices, and the data frame has no two columns")
    texts, kinds = zip(*map(_as_text, series), strict=True)
    hints = replace(hints, decimal=hints.decimal or ("point" if float in kinds else None))
    header = Row(1, list(map(str, frame.columns)))
    table = Table(hints, ",", b"", *by_rows(texts, np.arange(2, n + 2)), header)
    table = with_joined_ids(table)
    columns = choose_columns(table, [2, 3], lambda: find_ends(table, trusted=trusted))
    cells = table.cells(*columns[:2])
    held = {kinds[i] if table.heading(i) == str(frame.columns[i]) else str for i in columns[:2]}
    if not (filled := is_filled(cells)).all():
        raise ValueError(f"edges: a vertex is missing in row {filled.argmin() // 2}")
    if held in ({int}, {str}):
        labels, places = number_names(cells, ids=held == {int}, escaped=False)
    else:
        rows = zip(*(_whole(series[column].to_list()) for column in columns[:2]), strict=True)
        labels, places = number_objects(end for row in rows for end in row)
    if held == {str} and not trusted:
        remedy = f"to take all as names, give {hints.option('format', 'edgelist')}"
        refuse_names(table, labels, places, lambda _: {}, remedy)
    source = conflicts(table, columns, labels, places.reshape(-1, 2))
    return replace(source, ordered=occur_sorted(labels, places))


def _as_text(series: Any) -> tuple[Cells, type]:
    """The cells, and whether they were int64, float, str or other objects."""
    with contextlib.suppress(pa.ArrowException, OverflowError):
        array = pa.table([series.to_arrow()], ["x"])[0].combine_chunks()
        array = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
        kinds = {"int": int, "string": str, "large_string": str, "double": float, "float": float}
        kind = next((x for name, x in kinds.items() if str(array.type).startswith(name)), object)
        return array.cast(pa.large_string()).fill_null(""), kind
    return to_cells("" if is_missing(x) else str(x) for x in series.to_list()), object


def _whole(column: list[Any]) -> list[Any]:
    """A column of ids becomes floats when it has had a gap."""
    if not all(isinstance(x, float) and x.is_integer() for x in column):
        return column
    if any(abs(x) >= 2**53 for x in column):
        raise ValueError("edges: ids of 2^53 or more lose digits as floats; load them as integers")
    return list(map(int, column))
