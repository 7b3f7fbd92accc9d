"""Recognising a graph file's format and reading it."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from zipfile import BadZipFile

import numpy as np

from .. import _core
from ..graph import Graph
from ..labels import Labels
from .edge_list import first_row, read_edge_list
from .files import FilePath, format_suffix, load, naming
from .tables import weight

_READERS: dict[str, Callable[[bytes], _core.Listing]] = {
    "dimacs": _core.read_dimacs,
    "dimacs-binary": _core.read_binary_dimacs,
    "metis": _core.read_metis,
    "pace": _core.read_dimacs,
    "mtx": _core.read_matrix_market,
}
FORMATS = (*_READERS, "graph6", "sparse6", "edgelist", "npz")

_HEAD = 1 << 20
_DIMACS_HEADER = re.compile(rb"\s*p[ \t]+(?:[A-Za-z]\S*[ \t]+)?\d+[ \t]+\d+")
_GRAPH6_PREFIX = re.compile(rb">>(?:graph|sparse)6<<")


def read(path: FilePath, *, format: str | None = None, header: bool | None = None) -> Graph:
    """Read the graph in a file, which may be compressed. "-" is standard input.

    Args:
        format: One of FORMATS, for a file whose contents and name do not settle it.
        header: Whether an edge list's first row is a header, where that is ambiguous.
    """
    graphs = _graphs(path, format, header)
    first, second = next(graphs, None), next(graphs, None)
    if first is None or second is not None:
        found = "no graph" if first is None else "several graphs; use read_all, or --index"
        raise ValueError(f"{path}: holds {found}")
    return first


def read_all(
    path: FilePath, *, format: str | None = None, header: bool | None = None
) -> list[Graph]:
    """Read all graphs in a file. Only graph6 and sparse6 files hold more than one."""
    return list(_graphs(path, format, header))


def _graphs(path: FilePath, format: str | None, header: bool | None) -> Iterator[Graph]:
    if format is not None and format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    with naming(path):
        data = load(path)
        format = format or _recognise(data[:_HEAD], format_suffix(path))
        if format is None:
            yield _read_bare_rows(data, header)
        elif format == "edgelist":
            yield read_edge_list(data, header, trusted=True)
        elif format == "npz":
            yield _read_archive(data)
        elif format in _READERS:
            listing = _READERS[format](data)
            del data  # The text is larger than the graph, and need not share the memory with it.
            yield _build(listing)
        else:
            yield from _read_graph6(data)


def _recognise(head: bytes, suffix: str) -> str | None:
    """The format, or None for rows of ids with nothing to mark them."""
    if suffix == ".npz":
        return "npz"
    lines = [line.strip() for line in head.splitlines()[:20_000]]
    content = [line for line in lines if line and not line.startswith((b"%", b"#"))]
    if not any(lines):
        raise ValueError("the file is empty")
    if suffix in {".adjlist", ".sif", ".gml", ".graphml", ".gexf", ".dot", ".net", ".json"}:
        raise ValueError(f"{suffix} is not a format that can be read; convert it with NetworkX")
    problem = next((line for line in content if not line.startswith(b"c")), b"")
    if _DIMACS_HEADER.match(problem):
        return "dimacs"
    if lines[0].isdigit() and any(map(_DIMACS_HEADER.match, content)):
        return "dimacs-binary"
    if b"\0" in head:
        raise ValueError("this is not a text file in UTF-8, nor binary DIMACS")
    if re.match(rb"\s*%%matrixmarket", head, re.IGNORECASE) or (
        content and re.fullmatch(rb"(\d+)\s+\1\s+\d+", content[0]) and suffix == ".mtx"
    ):
        return "mtx"
    if suffix in {".g6", ".s6"} or _GRAPH6_PREFIX.match(head):
        return "graph6"
    if (
        content
        and re.fullmatch(rb":?[?-~]+", content[0])
        and all(len(x.split()) == 1 for x in content[:9])
        and b"," not in head
        and suffix not in {".csv", ".tsv"}
    ):
        return "graph6"
    if any(map(_DIMACS_HEADER.match, content)) or _has_edge_marks(content):
        return "dimacs"
    return "metis" if suffix in {".graph", ".metis", ".mgraph"} else None


def _has_edge_marks(lines: list[bytes]) -> bool:
    return 2 * sum(bool(re.match(rb"[ep]\s+\d+\s+\d+", line)) for line in lines[-20:]) > len(
        lines[-20:]
    )


def _build(listing: _core.Listing) -> Graph:
    """A weight that is not written is 1, as in DIMACS."""
    written = listing.weights
    adjacency, loops = listing.build()
    labels = Labels(range(listing.first_id, listing.first_id + adjacency.n))
    graph = Graph._of(adjacency, labels, loops_dropped=loops)
    return Graph(graph, weights=(weight(text or "1") for text in written)) if written else graph


def _read_graph6(data: bytes) -> Iterator[Graph]:
    for number, line in enumerate(_GRAPH6_PREFIX.sub(b"", data).splitlines(), 1):
        if line.strip():
            with naming(f"line {number}"):
                graph = _build(_core.read_graph6(line.strip()))
            yield graph


def _read_archive(data: bytes) -> Graph:
    """A graph that a sweep kept."""
    try:
        arrays = np.load(io.BytesIO(data))
        return Graph(arrays["edge_index"].T, len(arrays["x"]))
    except (LookupError, TypeError, ValueError, EOFError, BadZipFile, zlib.error):
        raise ValueError("this is not a whole npz file with the arrays edge_index and x") from None


def _read_bare_rows(data: bytes, header: bool | None) -> Graph:
    """An edge list, or METIS or MatrixMarket under another name."""
    counts = first_row(data).split()
    if header is not None or not all(map(bytes.isdigit, counts)):
        return read_edge_list(data, header)
    if (
        len(counts) == 3
        and counts[0] == counts[1]
        and (matrix := _attempt(_core.read_matrix_market, data))
    ):
        return matrix
    metis = _attempt(_core.read_metis, data)
    if metis is None or metis.loops_dropped or metis.m != int(counts[1]):
        return read_edge_list(data, header)
    try:
        listed = read_edge_list(data, header)
    except ValueError:
        return metis
    if listed.n != metis.n or not np.array_equal(listed.edges(), metis.edges()):
        raise ValueError(
            "it reads both as METIS and as an edge list; give the format, metis or edgelist"
        )
    return metis


def _attempt(reader: Callable[[bytes], _core.Listing], data: bytes) -> Graph | None:
    try:
        listing = reader(data)
    except ValueError:
        return None
    return _build(listing)
