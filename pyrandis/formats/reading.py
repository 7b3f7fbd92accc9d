"""Recognising a graph file's format and reading it."""

import re
from collections.abc import Callable, Iterator, Sequence

from .. import _core
from .._arguments import natural
from ..graph import Graph
from ..labels import Labels
from .archives import read_archive
from .cells import weight
from .cnf import read_cnf
from .edge_list import read_edge_list
from .files import FilePath, format_suffix, load, naming, not_text
from .foreign import read_gml, read_graphml
from .groups import read_groups
from .matrices import read_adjacency, read_matrix
from .tables import Hints

_READERS: dict[str, Callable[[bytes], _core.Listing]] = {
    "dimacs": _core.read_dimacs,
    "dimacs-binary": _core.read_binary_dimacs,
    "metis": _core.read_metis,
    "pace": _core.read_dimacs,
    "mtx": _core.read_matrix_market,
}
_GRAPH_READERS: dict[str, Callable[[bytes, Hints], Graph]] = {
    "edgelist": lambda data, hints: read_edge_list(data, hints, trusted=True),
    "adjacency": read_adjacency,
    "matrix": read_matrix,
    "groups": read_groups,
    "cnf": read_cnf,
    "graphml": read_graphml,
    "gml": read_gml,
    "npz": read_archive,
}
FORMATS = (*_READERS, "graph6", "sparse6", *_GRAPH_READERS)

_BY_SUFFIX = {
    ".adjlist": "adjacency",
    **{f".{x}": x for x in ("groups", "cnf", "graphml", "gml", "npz")},
}
_FOREIGN_SUFFIXES = {".sif", ".gexf", ".dot", ".net", ".json", ".lgl"}

_HEAD = 1 << 20
_DIMACS_HEADER = re.compile(rb"\s*p[ \t]+(?:[A-Za-z]\S*[ \t]+)?\d+[ \t]+\d+")
_GRAPH6_PREFIX = re.compile(rb">>(?:graph|sparse)6<<")
_CONTENT_LINE = re.compile(rb"(?:^|[\r\n])[ \t]*([^\s%#][^\r\n]*)")


def read(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: Sequence[str | int] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Graph:
    """Read the graph in a file, which may be compressed. "-" is standard input.

    A table that could be read in two ways is refused, with the option for each.

    Args:
        format: One of FORMATS, for a file whose contents and name do not settle it.
        header: Whether a table's first row is a header.
        columns: The two columns of an edge list that hold the ends: names, or positions from 0.
        encoding: That of the text, such as cp1252 or utf-16.
        sheet: The name of the sheet, in an .xlsx file that has several.
    """
    graphs = _graphs(path, format, Hints(header, _checked(columns), encoding, sheet))
    first, second = next(graphs, None), next(graphs, None)
    if first is None or second is not None:
        found = "no graph" if first is None else "several graphs; use read_all, or --index"
        raise ValueError(f"{path}: holds {found}")
    return first


def read_all(
    path: FilePath,
    *,
    format: str | None = None,
    header: bool | None = None,
    columns: Sequence[str | int] | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> list[Graph]:
    """Read all graphs in a file. Only graph6 and sparse6 files hold more than one."""
    return list(_graphs(path, format, Hints(header, _checked(columns), encoding, sheet)))


def _checked(columns: Sequence[str | int] | None) -> list[str | int] | None:
    if columns is None:
        return None
    if isinstance(columns, str) or not hasattr(columns, "__len__") or len(columns) != 2:
        raise ValueError(f"columns must be two names or two positions, not {columns!r}")
    return [x if isinstance(x, str) else natural("each of columns", x) for x in columns]


def _graphs(path: FilePath, format: str | None, hints: Hints) -> Iterator[Graph]:
    if format is not None and format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not {format!r}")
    if hints.columns is not None and format not in {None, "edgelist"}:
        raise ValueError(f"columns are those of an edge list, and the format is {format}")
    with naming(path):
        data = load(path, hints)
        if format is None and hints.columns is None:
            format = _recognise(data[:_HEAD], format_suffix(path), hints)
        if format is None:
            yield _read_bare_rows(data, hints)
        elif format in _GRAPH_READERS:
            yield _GRAPH_READERS[format](data, hints)
        elif format in _READERS:
            listing = _READERS[format](data)
            del data  # The text is larger than the graph, and need not share the memory with it.
            yield _build(listing)
        else:
            yield from _read_graph6(data)


def _recognise(head: bytes, suffix: str, hints: Hints) -> str | None:
    """The format, or None for rows with nothing to mark them."""
    if suffix in _BY_SUFFIX and (head.strip() or suffix == ".npz"):
        return _BY_SUFFIX[suffix]
    if suffix == ".npy":
        raise ValueError("load an array with numpy.load, and pass it to Graph or Graph.from_matrix")
    if suffix == ".lp":
        raise ValueError("an LP file can be written, but not read")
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
        raise ValueError(not_text(hints))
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
        and not head.startswith(b"# Nodes:")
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
    adjacency, looped = listing.build()
    labels = Labels(range(listing.first_id, listing.first_id + adjacency.n))
    graph = Graph._of(adjacency, labels, looped=looped)
    return Graph(graph, weights=(weight(text or "1") for text in written)) if written else graph


def _read_graph6(data: bytes) -> Iterator[Graph]:
    for number, line in enumerate(_GRAPH6_PREFIX.sub(b"", data).splitlines(), 1):
        if line.strip():
            with naming(f"line {number}"):
                graph = _build(_core.read_graph6(line.strip()))
            yield graph


def _read_bare_rows(data: bytes, hints: Hints) -> Graph:
    """An edge list, or METIS or MatrixMarket under another name."""
    first = _CONTENT_LINE.search(data)
    counts = first[1].split() if first else []
    ours = data.startswith(b"# Nodes:")
    if ours or hints.header is not None or hints.columns or not all(map(bytes.isdigit, counts)):
        return read_edge_list(data, hints)
    if len(counts) == 3 and counts[0] == counts[1] != b"0":
        entries = sum(1 for _ in _CONTENT_LINE.finditer(data)) - 1
        if entries == int(counts[2]) and (matrix := _attempt(_core.read_matrix_market, data)):
            return _unless_edge_list(matrix, "MatrixMarket", "mtx", data, hints)
    metis = _attempt(_core.read_metis, data)
    if metis is None or metis.n == 0 or metis.loops_dropped or metis.m != int(counts[1]):
        return read_edge_list(data, hints)
    return _unless_edge_list(metis, "METIS", "metis", data, hints)


def _unless_edge_list(graph: Graph, name: str, format: str, data: bytes, hints: Hints) -> Graph:
    """The graph, unless every row, with the first, could be an edge."""
    widths = {len(line[1].split()) for line in _CONTENT_LINE.finditer(data)}
    if len(widths) > 1:
        return graph
    raise ValueError(
        f"it reads both as {name} and as an edge list; give {hints.option('format', format)} "
        f"or {hints.option('format', 'edgelist')}"
    )


def _attempt(reader: Callable[[bytes], _core.Listing], data: bytes) -> Graph | None:
    try:
        listing = reader(data)
    except ValueError:
        return None
    return _build(listing)
