"""Writing graph files."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _core
from .._arguments import one_of
from ..graph import SET_ASIDE, Graph, as_weighted_graph
from ..graph.labels import Labels, show
from .files import FilePath, format_suffix, replacing
from .tables.cells import escape

# The comment in a file of ours whose rows are names between blanks, whatever else they look like.
VERBATIM = "# Names, separated by blanks"

DELIMITERS = {".csv": ",", ".tsv": "\t"}
TABLE_SUFFIXES = {*DELIMITERS, ".xlsx"}
WRITTEN_FORMATS = ("dimacs", "metis", "pace", "edgelist", "graph6", "sparse6", "npz", "lp")

_BY_SUFFIX = {
    **dict.fromkeys(["", ".dimacs", ".mis", ".clq", ".col", ".gph"], "dimacs"),
    **dict.fromkeys([".graph", ".metis"], "metis"),
    ".gr": "pace",
    ".g6": "graph6",
    ".s6": "sparse6",
    ".npz": "npz",
    ".lp": "lp",
    **dict.fromkeys([".edges", ".edgelist", ".el", ".txt", ".tsv", ".csv"], "edgelist"),
}


def write(graph: Any, path: FilePath, *, format: str | None = None) -> None:
    """Write a graph in the format, and with the compression, that the file's name suggests.

    An edge list keeps the labels. The others number the vertices in vertex order: npz, graph6 and
    sparse6 from 0, and the rest from 1. The last two also take a list of graphs. A write that
    fails leaves an existing file as it was.
    """
    suffix = format_suffix(path)
    if format is None and suffix not in _BY_SUFFIX:
        raise ValueError(
            f"{path}: cannot tell what to write for {suffix}; give the format, "
            f"or use one of {' '.join(filter(None, _BY_SUFFIX))}"
        )
    format = one_of("format", format or _BY_SUFFIX[suffix], WRITTEN_FORMATS)
    several = format in {"graph6", "sparse6"} and isinstance(graph, list | tuple | Iterator)
    with replacing(path) as stream:
        for each in map(as_weighted_graph, graph if several else [graph]):
            if each.weights is not None and format not in {"dimacs", "metis", "npz", "lp"}:
                raise ValueError(f"only dimacs, metis, npz and lp hold vertex weights; {SET_ASIDE}")
            for part in _parts(each, format, suffix):
                stream.write(part.encode() if isinstance(part, str) else part)


def _parts(graph: Graph, format: str, suffix: str) -> list[Any]:
    adjacency, counts = graph._adjacency, f"{graph.n} {graph.m}"
    match format:
        case "dimacs":
            weights = [] if graph.weights is None else graph.weights.tolist()
            weight_lines = "".join(f"n {v} {weight}\n" for v, weight in enumerate(weights, 1))
            edges = _core.RowStyle([], 1, "e ", " ", "\n").edges(adjacency)
            return [f"p edge {counts}\n", weight_lines, edges]
        case "pace":
            return [f"p td {counts}\n", _core.RowStyle([], 1, "", " ", "\n").edges(adjacency)]
        case "metis":
            rows = _core.write_metis_rows(adjacency, _metis_weights(graph))
            return [counts, " 10\n" if graph.weights is not None and graph.n else "\n", rows]
        case "graph6" | "sparse6":
            return [_core.write_graph6(adjacency, format == "sparse6"), "\n"]
        case "npz":
            from .archives import write_archive

            archive = io.BytesIO()
            write_archive(graph, archive, compressed=False)
            return [archive.getbuffer()]
        case "lp":
            return _integer_program(graph)
    return _edge_list(graph, DELIMITERS.get(suffix, " "))


def _metis_weights(graph: Graph) -> list[str]:
    weights = [] if graph.weights is None else graph.weights.tolist()
    for vertex, weight in zip(graph._labels.values, weights, strict=False):
        if weight % 1 or not 0 <= weight < 2**63:
            raise ValueError(
                f"METIS holds only whole weights from 0 to 2^63 - 1, and vertex {show(vertex)} "
                f"weighs {weight}; write dimacs (.mis), which holds any"
            )
    return [str(int(weight)) for weight in weights]


def _integer_program(graph: Graph) -> list[str | bytes]:
    """In CPLEX's LP format, with a constraint for each clique of a cover of the edges. Readers
    limit the length of a line, so each term has its own. They also want a variable and a
    constraint, and so get one that means nothing."""
    weights = [1] * graph.n if graph.weights is None else graph.weights.tolist()
    shown = (weight if isinstance(weight, int) else float(weight) for weight in weights or [0])
    objective = "".join(f" {weight:+} x{v}\n" for v, weight in enumerate(shown, 1))
    groups = int(graph._origin.memberships[:, 1].max(initial=-1)) + 1
    members, offsets = _core.cover_edges(graph._adjacency, groups, graph._origin.memberships)
    sizes = np.diff(offsets)
    members, ends = members[np.repeat(sizes > 1, sizes)], np.cumsum(sizes[sizes > 1])
    constraints = _core.RowStyle([], 1, " x", "\n + x", " <= 1\n").sets(members, ends)
    variables = "".join(f" x{v}\n" for v in range(1, max(graph.n, 1) + 1))
    return [
        f"Maximize\n weight:{objective}Subject To\n",
        constraints or " x1 <= 1\n",
        f"Binary\n{variables}End\n",
    ]


def row_style(labels: Labels, between: str, closing: str = "\n") -> _core.RowStyle:
    """For labels that are already as they are to be written."""
    if labels.first is not None and labels.first >= 0:
        return _core.RowStyle([], labels.first, "", between, closing)
    return _core.RowStyle(list(map(str, labels.all().tolist())), 0, "", between, closing)


def as_cells(labels: Labels) -> Labels:
    """The labels as a spreadsheet must be given them: names are escaped and quoted."""
    if labels.numeric:
        return labels
    cells = ['"{}"'.format(escape(name).replace('"', '""')) for name in labels.as_text()]
    return Labels(np.array(cells, dtype=object))


def _edge_list(graph: Graph, delimiter: str) -> list[str | bytes]:
    """A heading, the edges, and then each isolated vertex on a row.

    pandas expects a header and no comments. NetworkX expects no header and no quotes, and passes
    over comments and rows with one name.
    """
    labels, adjacency = graph._labels, graph._adjacency
    if delimiter != " ":
        heading, labels, padding = f"source{delimiter}target\n", as_cells(labels), delimiter
    else:
        heading, padding = f"# Nodes: {graph.n} Edges: {graph.m}\n", ""
        if not labels.numeric:
            heading += f"{VERBATIM}\n"
            if unfit := next(filter(re.compile(r"[\s#]").search, labels.as_text()), None):
                raise ValueError(
                    f"a list separated by blanks cannot hold the name {unfit!r}, with a blank or "
                    "#; write .csv or .tsv"
                )
    isolated = labels.at(np.flatnonzero(graph.degrees() == 0)).tolist()
    edges = row_style(labels, delimiter).edges(adjacency)
    return [heading, edges, "".join(f"{v}{padding}\n" for v in isolated)]
