"""Which of a table's pairs are conflicts: all in an edge list, and in measurements those beyond a
threshold."""

import math
from typing import Any

import numpy as np

from ...graph.labels import Indices, Labels
from ...graph.measurements import THRESHOLD_ADVICE
from ...graph.source import Source
from .cells import MISSING, is_word
from .columns import matches
from .layout import index_column, only_reading, options
from .quantities import TRUTHS, measurements
from .table import TOP_ROWS, Table

# A table of this part of all pairs holds measurements. Less refuses more dense networks.
_NEARLY_ALL = 0.9

_ZERO = r"(?i)[+-]?0+([.,]0*)?(e[+-]?\d+)?|no|false"


def conflicts(
    table: Table, columns: list[int], labels: Labels, pairs: Indices, **origin: Any
) -> Source:
    """`columns` are those of the ends, and perhaps that of the value."""
    threshold, used = table.hints.threshold, table.used_columns()
    serial = [i for i in used if table.heading(i).lower() in {"id", "index", "key"}]
    further = [i for i in used if i not in [*columns, *serial, index_column(table.header, table)]]
    if threshold and len(columns) == 2:
        readings = [[*columns, column] for column in further if _holds_values(table, column)]
        columns = list(only_reading(table, readings, "a pair and its value"))
    if threshold:
        values, apart = measurements(table, columns[2]), pairs[:, 0] != pairs[:, 1]
        table.refuse(apart & np.isnan(values), "has no value; fill it in, or remove the row")
        pairs = pairs.compress(apart & threshold.holds(values), axis=0)
    elif len(columns) > 2:
        raise ValueError(f"columns names a value; {THRESHOLD_ADVICE}")
    source = Source.of_pairs(labels, pairs, reading=table.describe(*columns), **origin)
    if not (threshold or table.hints.columns):
        advice = f"{THRESHOLD_ADVICE}. If each row is an edge, give {options(table, [columns])}"
        full = source.adjacency.m >= _NEARLY_ALL * math.comb(len(labels), 2)
        for cells in map(table.cells, further):
            letters = set(cells[:TOP_ROWS].to_pylist()) in ({"Y", "N"}, {"y", "n"}, {"T", "F"})
            zeros = matches(cells, _ZERO + ("|n|f" if letters else ""))
            table.refuse(zeros, f"has a zero or a no beside its pair; {advice}")
            if full and len(cells.unique()) > 1:
                raise table.top[0].fault(f"begins a list of values for nearly every pair; {advice}")
    return source


def _holds_values(table: Table, column: int) -> bool:
    cells = table.below(column)
    words = [
        x for x in cells if is_word(x) and x.lower() not in TRUTHS and not MISSING.fullmatch(x)
    ]
    return any(cells) and 2 * len(words) < len(cells)
