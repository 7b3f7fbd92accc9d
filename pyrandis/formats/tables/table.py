"""A table as rows of cells."""

import io
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...graph.labels import Indices
from ..files import Hints
from .cells import Row
from .columns import Cells, is_filled, take, to_cells, to_numpy

BLANKS = " "

# The top of a table, by which it is judged. More sees more of an uneven one, and slows each read.
TOP_ROWS, TOP_CELLS, TOP_BYTES = 100, 5000, 1 << 16


def by_rows(columns: Sequence[Cells], lines: Indices) -> tuple[Cells, Indices]:
    """The pool and the spans of a table with these columns."""
    n, width = len(lines), len(columns)
    places = np.append(np.arange(n)[:, None] + n * np.arange(width), n * width)
    pool = take(pa.concat_arrays([*columns, to_cells([""])]), places)
    return pool, np.array([lines, width * np.arange(n), np.full(n, width)]).T


@dataclass(frozen=True)
class Table:
    hints: Hints
    delimiter: str
    text: bytes
    pool: Cells
    """All cells, row after row. The last is empty."""
    spans: Indices
    """For each row its line, the place of its first cell, and its length up to the last filled."""
    header: Row | None = None

    def __len__(self) -> int:
        return len(self.spans)

    def __getitem__(self, rows: Any) -> "Table":
        return replace(self, spans=self.spans[rows])

    @property
    def lengths(self) -> Indices:
        return self.spans[:, 2]

    def rows(self) -> list[Row]:
        return [Row(line, self.pool[i : i + k].to_pylist()) for line, i, k in self.spans.tolist()]

    @cached_property
    def top(self) -> list[Row]:
        return self[: 4 + np.searchsorted(np.cumsum(self.lengths[:TOP_ROWS]), TOP_CELLS)].rows()

    def lines(self, rows: list[Row]) -> list[str]:
        """As they were written. The rows must be in order."""
        lines = list(itertools.islice(io.BytesIO(self.text), rows[-1].line if rows else 0))
        return [lines[row.line - 1].decode().removesuffix("\n") for row in rows]

    def cells(self, *columns: int) -> Cells:
        """Row after row."""
        starts, width = self.spans[:, 1], len(columns)
        whole = columns == tuple(range(width)) and (self.lengths == width).all()
        if whole and len(self) and starts[-1] - starts[0] == width * (len(self) - 1):
            return self.pool.slice(starts[0], width * len(self))
        places = [np.where(self.lengths > i, starts + i, len(self.pool) - 1) for i in columns]
        return take(self.pool, np.column_stack(places))

    def filled_cells(self) -> tuple[Cells, Indices, Indices]:
        """Those that are not empty, with the row and the column of each."""
        rows = np.repeat(np.arange(len(self)), self.lengths)
        columns = np.arange(len(rows)) - (np.cumsum(self.lengths) - self.lengths)[rows]
        places = self.spans[:, 1][rows] + columns
        filled = is_filled(self.pool)[places]
        return take(self.pool, places[filled]), rows[filled], columns[filled]

    def among(self, texts: set[str]) -> set[str]:
        """Those that some row has."""
        found = np.flatnonzero(to_numpy(pc.is_in(self.pool, to_cells(texts - {""}))))
        stops = np.append(0, self.spans[:, 1] + self.lengths)
        inside = found < stops[np.searchsorted(self.spans[:, 1], found, "right")]
        return set(take(self.pool, found[inside]).unique().to_pylist())

    def refuse(self, faulty: Any, fault: str) -> None:
        """Raises for the first faulty row. A mask may have several entries for each."""
        if faulty.any():
            raise self[[faulty.argmax() * len(self) // faulty.size]].top[0].fault(fault)

    def used_columns(self) -> list[int]:
        rows = [self.header, *self.top] if self.header else self.top
        return sorted({column for row in rows for column in row.filled()})

    def below(self, column: int) -> list[str]:
        """The top of a column."""
        return [row.at(column) for row in self.top]

    def heading(self, column: int) -> str:
        return self.header.at(column) if self.header else ""

    def describe(self, *columns: int) -> str:
        """How the table was read, for the user to check."""
        parts = [f"header in line {self.header.line}" if self.header else "no header"]
        unused = [i for i in self.used_columns() if columns and i not in columns]
        for title, places in (("columns", columns), ("not used:", unused)):
            listed = " and ".join(repr(self.heading(i) or i) for i in places)
            parts += [f"{title} {listed}"] if places else []
        return "; ".join(parts)
