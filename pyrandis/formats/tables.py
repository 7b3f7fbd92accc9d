"""A table as rows of cells. Arrow splits its text, and holds the cells."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from .. import _core
from ..graph.labels import Indices
from .cells import Row
from .columns import Cells, take, to_cells, to_numpy
from .files import Hints, decode

BLANKS, WHOLE_LINES = " ", "\n"

# The top of a table, by which it is judged. More sees more of an uneven one, and slows each read.
TOP_ROWS, TOP_CELLS, TOP_BYTES = 100, 5000, 1 << 16
_MEMORY_PER_BYTE, _MEMORY_PER_CELL = 5, 50

_MARK = "\v\f"
_ENCLOSED = re.compile(r'(?<![^\s,;|"])"[^"]*"|\([^()]*\)|\[[^][]*\]|\{.*\}')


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
        lines = self.text.split(b"\n", rows[-1].line) if rows else []
        return [lines[row.line - 1].decode() for row in rows]

    def cells(self, *columns: int) -> Cells:
        """Row after row."""
        places = self.spans[:, 1:2] + columns
        places[self.spans[:, 2:] <= columns] = len(self.pool) - 1
        return take(self.pool, places)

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


def is_filled(cells: Cells) -> Any:
    return to_numpy(pc.binary_length(cells)) > 0


def split(data: bytes, hints: Hints, delimiter: str = "", *, quotes: bool = True) -> Table:
    """Arrow reads only rows of one length. So it is given one column, with each cell on a line of
    its own and a mark after each row. Inside quotes, that change is then undone."""
    decode(b"" if data.isascii() and b"\0" not in data else data, hints)
    text = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    text = re.sub(rb'^"?sep=."?[,;]*(?=\n)', b"", text) if b"sep=" in text[:5] else text  # Excel's.
    delimiter, row_end = delimiter or _find_delimiter(text), f"\r{_MARK}\n"
    data = _tidied(text, delimiter) if quotes else text
    breaks, quotes = data.count(b"\n"), quotes and b'"' in data
    count = data.count(delimiter.encode()) + 2 * breaks
    if _MEMORY_PER_BYTE * len(data) + _MEMORY_PER_CELL * count > _core.usable_memory():
        raise ValueError("a table of so many cells needs more memory than this process may use")
    data = data if delimiter == WHOLE_LINES else data.replace(delimiter.encode(), b"\r")
    options = csv.ParseOptions(delimiter="\x1f", quote_char=quotes and '"')
    options.newlines_in_values, options.ignore_empty_lines = quotes, delimiter == BLANKS
    pool = csv.read_csv(
        pa.BufferReader((data + b"\n").replace(b"\n", row_end.encode())),
        csv.ReadOptions(column_names=["cell"]),
        options,
        csv.ConvertOptions(check_utf8=False, column_types={"cell": pa.large_string()}),
    )["cell"].combine_chunks()
    ends = np.flatnonzero(to_numpy(pc.equal(pool, to_cells([_MARK])[0])))
    lines = np.arange(1, len(ends) + 1)
    if len(ends) <= breaks:
        inner = np.repeat(np.arange(len(pool)), to_numpy(pc.count_substring(pool, row_end)))
        if delimiter == BLANKS or data.count(b'"') % 2 or inner[-1] == len(pool) - 1:
            raise ValueError(f"line {np.searchsorted(ends, inner[0]) + 1}: a quote is not closed")
        pool, lines = (
            pc.replace_substring(pool, row_end, "\n"),
            lines + np.searchsorted(inner, ends),
        )
    pool = pc.replace_substring(pool, "\r", delimiter) if quotes else pool
    pool = (pc.ascii_trim_whitespace if data.isascii() else pc.utf8_trim_whitespace)(pool)
    starts = np.append(0, ends[:-1] + 1)
    stops = np.maximum.reduceat(is_filled(pool) * np.arange(1, len(pool) + 1), starts)
    spans = np.array([lines, starts, stops - starts]).compress(stops > 0, axis=1)
    return Table(hints, delimiter, text, pool, spans.T)


def _tidied(data: bytes, delimiter: str) -> bytes:
    """Among blanks, brackets hold one name together and a lone # begins a comment."""
    if delimiter != BLANKS:
        return re.sub(rb'("[^"]*")|(?<![^\n,;|\t]) +(?=")', rb"\1", data) if b' "' in data else data
    data = data.replace(b"\t", b" ")
    data = re.sub(rb"(?m)(?<=\S) +#( .*)?$", b"", data) if b" #" in data else data
    return re.sub(rb'(?<!\S)\([^"\n]*?\)(?!\S)', rb'"\g<0>"', data) if b", " in data else data


def _find_delimiter(data: bytes) -> str:
    """The one that all lines have outside quotes and brackets or, as titles and footers may lack
    it, that most of the later lines have. A comma between digits, after blanks, is a decimal one."""
    lines = data[:TOP_BYTES].decode(errors="ignore").split("\n")
    content = [line for line in lines if line and line[0] not in "#%"] or lines
    bare = (_ENCLOSED.sub("x", line.rstrip().lstrip(" ")) for line in content[:TOP_ROWS])
    sample = [
        re.sub(r"^([^\s,]+ +[^\s,]+ +-?\d+),", r"\1.", x) for x in bare if re.search(r"[\s;,|]", x)
    ]
    later = sample[len(sample) // 2 :]
    everywhere = [mark for mark in "\t;,|" if sample and all(mark in line for line in sample)]
    mostly = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in later) > len(later)]
    mixed_blanks = all(re.fullmatch(r"[\d.\s+-]+", line) for line in sample)
    return (everywhere or ([] if mixed_blanks else mostly) or [BLANKS])[0]
