"""Recognising a graph file's format and reading it."""

import contextlib
import itertools
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from .. import _core
from .._arguments import flag, natural, one_of
from ..graph import Graph
from ..graph.arrays import is_frame
from ..graph.measurements import Threshold
from ..graph.source import Source
from .files import (
    BLOCK_BYTES,
    DECIMAL_MARKS,
    PICKLE_SUFFIXES,
    Blocks,
    FilePath,
    Hints,
    decode,
    format_suffix,
    load,
    naming,
)
from .graph6 import PREFIX, Lines, SeveralGraphs
from .listings import build
from .writing import DELIMITERS

_READERS: dict[str, Callable[[bytes], _core.Listing]] = {
    "dimacs": _core.read_dimacs,
    "dimacs-binary": _core.read_binary_dimacs,
    "metis": _core.read_metis,
    "pace": _core.read_dimacs,
    "mtx": _core.read_matrix_market,
}
_TABLES = ("edgelist", "adjacency", "matrix", "groups")
FORMATS = (*_READERS, "graph6", "sparse6", *_TABLES, "cnf", "graphml", "gml", "npz")

_BY_SUFFIX = {
    ".adjlist": "adjacency",
    **{f".{x}": x for x in ("groups", "cnf", "graphml", "gml", "npz")},
}
_FOREIGN_SUFFIXES = {".sif", ".gexf", ".dot", ".net", ".json", ".lgl"}

_DIMACS_HEADER = re.compile(rb"\s*p[ \t]+(?:[A-Za-z]\S*[ \t]+)?\d+[ \t]+\d+")
_CONTENT_LINE = re.compile(rb"(?:^|[\r\n])[ \t]*([^\s%#][^\r\n]*)")


def read(
    path: Any,
    *,
    above: float | None = None,
    below: float | None = None,
    format: str | None = None,
    header: bool | None = None,
    columns: Sequence[str | int] | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Graph:
    """Read the graph in a file, which may be compressed, or in a data frame of pairs.

    "-" is standard input. A table that could be read in two ways is refused, with the option for
    each.

    Args:
        above: In a matrix or a table of pairs with a value, those with a greater value conflict.
        below: Those with a smaller value conflict.
        format: One of FORMATS, for a file whose contents and name do not settle it.
        header: Whether a table's first row is a header.
        columns: Names, or positions from 0: the two ends of an edge and perhaps its value, or for
            groups the group and its member. An id may join two columns, as in "family+person".
        decimal: "point" or "comma", if the values could be read with either.
        encoding: That of the text, such as cp1252 or utf-16.
        sheet: The name of the sheet, in an .xlsx file that has several.
    """
    found = open_graphs(**locals())
    if isinstance(found, Graph):
        return found
    if found.has(2):
        raise SeveralGraphs(found)
    if not found.has(1):
        raise ValueError(f"{path}: holds no graph")
    return found.at(0)


def read_all(path: FilePath, **options: Any) -> list[Graph]:
    """Read all graphs in a file. Only graph6 and sparse6 files hold more than one.

    The options are those of `read`.
    """
    found = open_graphs(path, **options)
    return [found] if isinstance(found, Graph) else list(itertools.starmap(found.graph, found))


def _hints(above: Any = None, below: Any = None, **told: Any) -> Hints:
    columns = told.get("columns")
    if columns is not None:
        if (
            isinstance(columns, str)
            or not hasattr(columns, "__len__")
            or len(columns) not in {2, 3}
        ):
            raise ValueError(f"columns must be two or three names or positions, not {columns!r}")
        told["columns"] = [
            x if isinstance(x, str) else natural("each of columns", x) for x in columns
        ]
    if told.get("header") is not None:
        told["header"] = flag("header", told["header"])
    if told.get("decimal") is not None:
        one_of("decimal", told["decimal"], DECIMAL_MARKS)
    if not isinstance(told.get("encoding", ""), str):
        raise TypeError(f"encoding must be a name, not {told['encoding']!r}")
    return Hints(threshold=Threshold.of(above, below), **told)


def open_graphs(path: Any, format: str | None = None, **options: Any) -> Graph | Lines:
    """The options are those of `read`. A file that may hold many graphs is left unread."""
    hints = _hints(**options)
    if format is not None:
        one_of("format", format, FORMATS)
    if hints.columns is not None and format not in {None, "edgelist", "groups"}:
        raise ValueError(
            f"columns are those of an edge list or of groups, and the format is {format}"
        )
    if is_frame(path):
        from .tables.frames import read_frame

        if format not in {None, "edgelist"}:
            raise ValueError("a data frame is read as pairs; see Graph.from_matrix and from_groups")
        return Graph(read_frame(path, hints, trusted=format is not None))
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file or a data frame, not {type(path).__name__}")
    with naming(path):
        blocks = Blocks(path)
        if hints == Hints() and is_graph6(blocks, format):
            return Lines(path, blocks)
        data = load(blocks, hints)
        del blocks
        if format is None and hints.columns is None:
            format = _recognise(data[:BLOCK_BYTES], format_suffix(path)) or _unmarked(data, hints)
        valued = format == "mtx" and _has_values(data)
        if hints.threshold and not valued and format not in {None, "edgelist", "matrix"}:
            raise ValueError(
                f"above and below need values between pairs, and this {format} has none"
            )
        if format in {"graph6", "sparse6"}:
            return Lines(path, [data])
        if format in _READERS and not valued:
            listing = _READERS[format](data)
            del data  # The text is larger than the graph, and need not share the memory with it.
            return build(listing, loops=format != "mtx")
        return Graph(_read_source(data, format, hints))


def is_graph6(blocks: Blocks, format: str | None) -> bool:
    """Whether the file is one as it stands, with nothing to decode."""
    head, suffix = blocks.head, format_suffix(blocks.path)
    if not re.match(rb"[:>?-~]", head) or suffix in {".xlsx", *PICKLE_SUFFIXES}:
        return False
    return (format or _recognise(head, suffix)) in {"graph6", "sparse6"}


def _read_source(data: bytes, format: str | None, hints: Hints) -> Source | Graph:
    """Each reader is imported only for its own format."""
    match format:
        case "npz":
            from .archives import read_archive

            return read_archive(data)
        case "cnf":
            from .cnf import read_cnf

            return read_cnf(decode(data, hints))
        case "graphml" | "gml":
            from .attributed import read_gml, read_graphml

            return read_graphml(data) if format == "graphml" else read_gml(decode(data, hints))
    from .tables import edge_lists, lists, matrices, splitting

    match format:
        case "mtx":
            return matrices.read_valued_entries(data, hints)
        case "adjacency":
            return lists.read_adjacency(data, hints)
        case "groups":
            return lists.read_groups(data, hints)
        case "matrix":
            return matrices.read_matrix(splitting.split(data, hints))
    return edge_lists.read_edge_list(data, hints, trusted=format is not None)


def _has_values(data: bytes) -> bool:
    """Whether the first entry of a MatrixMarket file is other than a row and a column."""
    entries = itertools.islice(_CONTENT_LINE.finditer(data), 1, 2)
    return any(len(entry[1].split()) != 2 for entry in entries)


def _recognise(head: bytes, suffix: str) -> str | None:
    """The format, or None for rows with nothing to mark them."""
    if suffix in _BY_SUFFIX and (head.strip() or suffix == ".npz"):
        return _BY_SUFFIX[suffix]
    if suffix == ".npy":
        raise ValueError("load an array with numpy.load, and pass it to Graph or Graph.from_matrix")
    if suffix == ".lp":
        raise ValueError("an LP file can be written, but not read")
    if suffix in DELIMITERS and head.strip():
        return None
    lines = [line.strip() for line in head.splitlines()[:20_000]]
    content = [line for line in lines if line and not line.startswith((b"%", b"#"))]
    if not any(lines):
        raise ValueError("the file is empty")
    if re.match(rb"\s*<", head) and b"<graphml" in head:
        return "graphml"
    if suffix in _FOREIGN_SUFFIXES:
        raise ValueError(
            f"{suffix} is not a format that can be read; convert it with NetworkX or igraph"
        )
    problem = next((line for line in content if not line.startswith(b"c")), b"")
    if re.match(rb"p\s+cnf\s", problem):
        return "cnf"
    if _DIMACS_HEADER.match(problem):
        return "dimacs"
    if lines[0].isdigit() and any(map(_DIMACS_HEADER.match, content)):
        return "dimacs-binary"
    if b"\0" in head:
        return None
    if re.match(rb"\s*%%matrixmarket", head, re.IGNORECASE) or (
        content and re.fullmatch(rb"(\d+)\s+\1\s+\d+", content[0]) and suffix == ".mtx"
    ):
        return "mtx"
    if suffix in {".g6", ".s6"} or PREFIX.match(head):
        return "graph6"
    if (
        content
        and re.fullmatch(rb":?[?-~]+", content[0])
        and all(len(x.split()) == 1 for x in content[:9])
        and b"," not in head
        and not head.startswith(b"# Nodes:")
    ):
        return "graph6"
    if any(map(_DIMACS_HEADER.match, content)) or _has_edge_marks(content):
        return "dimacs"
    return "metis" if suffix in {".graph", ".metis", ".mgraph"} else None


def _has_edge_marks(lines: list[bytes]) -> bool:
    return 2 * sum(bool(re.match(rb"[ep]\s+\d+\s+\d+", line)) for line in lines[-20:]) > len(
        lines[-20:]
    )


def _unmarked(data: bytes, hints: Hints) -> str | None:
    """METIS or MatrixMarket under another name, or else None."""
    first = _CONTENT_LINE.search(data)
    counts = first[1].split() if first else []
    if (
        data.startswith(b"# Nodes:")
        or hints.header is not None
        or not all(map(bytes.isdigit, counts))
    ):
        return None
    format = None
    with contextlib.suppress(ValueError):
        square = len(counts) == 3 and counts[0] == counts[1] != b"0"
        if square and sum(1 for _ in _CONTENT_LINE.finditer(data)) - 1 == int(counts[2]):
            _core.read_matrix_market(data)
            format = "mtx"
    with contextlib.suppress(ValueError):
        metis = None if format else build(_core.read_metis(data))
        if metis and metis.n and not metis.loops_dropped and metis.m == int(counts[1]):
            format = "metis"
    if format and len({len(line[1].split()) for line in _CONTENT_LINE.finditer(data)}) == 1:
        raise ValueError(
            f"it reads both in the format {format} and as an edge list; give "
            f"{hints.option('format', format)} or {hints.option('format', 'edgelist')}"
        )
    return format
