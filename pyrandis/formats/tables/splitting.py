"""Splitting text into a table, which Arrow does."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ... import _core
from ..._arguments import resolve_threads
from ...graph.labels import Indices
from ..files import Hints, decode
from .columns import Cells, is_filled, to_cells, to_numpy
from .table import BLANKS, TOP_BYTES, TOP_ROWS, Table

WHOLE_LINES = "\n"
"""As a delimiter."""

# Larger blocks leave the cache, and smaller ones spend their time in Python.
_BLOCK_BYTES = 1 << 20
# The most that reading a table takes, in bytes for each byte of its text.
_MEMORY_PER_BYTE = 20

_ROW_END = "\v\f"
_ENCLOSED = re.compile(r'(?<![^\s,;|"])"[^"]*"|\([^()]*\)|\[[^][]*\]|\{.*\}')


class _Block(NamedTuple):
    cells: Cells
    spans: Indices
    """As in a table, counted from the start of the block."""
    lines: int
    open_line: int | None
    """Where a quote begins that the block does not close."""


def split(data: bytes, hints: Hints, delimiter: str = "", *, quotes: bool = True) -> Table:
    if _MEMORY_PER_BYTE * len(data) > _core.usable_memory():
        raise ValueError("a table of this size needs more memory than this process may use")
    if not data.isascii() or b"\0" in data:
        decode(data, hints)
    text = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    if note := re.match(rb'"?sep=."?[,;]*(?=\n)', text):  # Excel's.
        text = text[note.end() :]
    delimiter = delimiter or _find_delimiter(text)

    def split_block(part: slice) -> _Block:
        return _split_block(text[part], delimiter, quotes)

    parts = list(_parts(text))
    with ThreadPoolExecutor(resolve_threads(None) if parts[1:] else 1) as threads:
        blocks = list((threads.map if parts[1:] else map)(split_block, parts))
    if any(block.open_line for block in blocks[:-1]):  # A cell of several lines was cut.
        blocks = [split_block(slice(None))]
    lines = cells = 0
    for block in blocks:
        if block.open_line:
            raise ValueError(f"line {lines + block.open_line}: a quote is not closed")
        block.spans[:2] += [[lines], [cells]]
        lines, cells = lines + block.lines, cells + len(block.cells)
    pool = pa.concat_arrays([*(block.cells for block in blocks), to_cells([""])])
    return Table(hints, delimiter, text, pool, np.hstack([block.spans for block in blocks]).T)


def _parts(text: bytes) -> Iterator[slice]:
    start = 0
    while (end := text.find(b"\n", start + _BLOCK_BYTES)) >= 0:
        yield slice(start, end)
        start = end + 1
    yield slice(start, None)


def _split_block(data: bytes, delimiter: str, quotes: bool) -> _Block:
    """Arrow reads only rows of one length. So it is given one column, with each cell on a line of
    its own and white space that marks the last of a row. Inside quotes, that is then undone."""
    data = tidied(data, delimiter) if quotes else data
    quotes, row_end = quotes and b'"' in data, f"{_ROW_END}\n"
    column = data if delimiter == WHOLE_LINES else data.replace(delimiter.encode(), b"\r")
    column = (column + b"\n").replace(b"\n", row_end.encode())
    lines = (len(column) - len(data) - 1) // len(_ROW_END)
    cells = csv.read_csv(
        pa.BufferReader(column),
        csv.ReadOptions(
            use_threads=False, column_names=["cell"], block_size=min(len(column), 2**30)
        ),
        csv.ParseOptions(
            delimiter="\x1f",
            quote_char=quotes and '"',
            newlines_in_values=quotes,
            ignore_empty_lines=delimiter == BLANKS,
        ),
        csv.ConvertOptions(check_utf8=False, column_types={"cell": pa.large_string()}),
    )["cell"].combine_chunks()
    ends = np.flatnonzero(to_numpy(pc.ends_with(cells, _ROW_END)))
    numbers = np.arange(1, len(ends) + 1)
    if len(ends) < lines:
        breaks = np.repeat(np.arange(len(cells)), to_numpy(pc.count_substring(cells, row_end)))
        if delimiter == BLANKS or data.count(b'"') % 2 or len(cells) - 1 not in ends[-1:]:
            return _Block(cells, ends, lines, int(np.searchsorted(ends, breaks[0])) + 1)
        cells = pc.replace_substring(cells, row_end, "\n")
        numbers += np.searchsorted(breaks, ends, "right")
    cells = pc.replace_substring(cells, "\r", delimiter) if quotes else cells
    cells = (pc.ascii_trim_whitespace if data.isascii() else pc.utf8_trim_whitespace)(cells)
    starts, filled = np.append(0, ends[:-1] + 1), is_filled(cells)
    stops = np.maximum.accumulate(filled * np.arange(1, len(cells) + 1))[ends]
    spans = np.array([numbers, starts, stops - starts]).compress(stops > starts, axis=1)
    return _Block(cells, spans, lines, None)


def tidied(data: bytes, delimiter: str) -> bytes:
    """Among blanks, brackets hold one name together and a lone # begins a comment. Otherwise
    blanks may stand before an opening quote."""
    if delimiter == BLANKS:
        data = data.replace(b"\t", b" ")
        data = re.sub(rb'(?m)("[^"\n]*")|(?<=\S) +#( .*)?$', rb"\1", data) if b"#" in data else data
        return re.sub(rb'(?<!\S)\([^"\n]*?\)(?!\S)', rb'"\g<0>"', data) if b"(" in data else data
    if b'"' in data and b' "' in data:
        return re.sub(rb'("[^"]*")|(?<![^\n,;|\t]) +(?=")', rb"\1", data)
    return data


def _find_delimiter(data: bytes) -> str:
    """The one that all lines have outside quotes and brackets or, as titles and footers may lack
    it, that most of the later lines have. A comma in a third word is a decimal one."""
    lines = data[:TOP_BYTES].decode(errors="ignore").split("\n")
    content = [line for line in lines if line and line[0] not in "#%"] or lines
    bare = (_ENCLOSED.sub("x", line.rstrip().lstrip(" ")) for line in content[:TOP_ROWS])
    sample = [line for line in bare if re.search(r"[\s;,|]", line)]
    if not any(re.match(r"\S*,", line) for line in sample):
        sample = [re.sub(r"^([^\s,]+ +[^\s,]+ +-?\d+),(?=\d+$)", r"\1.", line) for line in sample]
    later = sample[len(sample) // 2 :]
    everywhere = [mark for mark in "\t;,|" if sample and all(mark in line for line in sample)]
    mostly = [mark for mark in "\t;,|" if 2 * sum(mark in line for line in later) > len(later)]
    mixed_blanks = all(re.fullmatch(r"[\d.\s+-]+", line) for line in sample)
    return (everywhere or ([] if mixed_blanks else mostly) or [BLANKS])[0]
