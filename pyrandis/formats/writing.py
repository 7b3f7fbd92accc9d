"""Writing graph files."""

import csv
import io
from typing import Any

import numpy as np

from .. import _core
from ..graph import Graph, as_graph
from .files import FilePath, format_suffix, replacing

WRITTEN_FORMATS = ("dimacs", "metis", "pace", "edgelist")

_BY_SUFFIX = {
    **dict.fromkeys(["", ".dimacs", ".mis", ".clq", ".col", ".gph"], "dimacs"),
    **dict.fromkeys([".graph", ".metis"], "metis"),
    ".gr": "pace",
    **dict.fromkeys([".edges", ".edgelist", ".el", ".txt", ".tsv", ".csv"], "edgelist"),
}


def write(graph: Any, path: FilePath, *, format: str | None = None) -> None:
    """Write a graph in the format, and with the compression, that the file's name suggests.

    An edge list keeps the labels. The other formats number the vertices from 1, in vertex order.
    A write that fails leaves an existing file as it was.
    """
    graph, suffix = as_graph(graph), format_suffix(path)
    if format is None and suffix not in _BY_SUFFIX:
        raise ValueError(
            f"{path}: cannot tell what to write for {suffix}; give the format, "
            f"or use one of {' '.join(filter(None, _BY_SUFFIX))}"
        )
    format = format or _BY_SUFFIX[suffix]
    adjacency, counts = graph._adjacency, f"{graph.n} {graph.m}"
    if format == "dimacs":
        parts = [f"p edge {counts}\n", _core.write_edges(adjacency, "e ", 1)]
    elif format == "pace":
        parts = [f"p td {counts}\n", _core.write_edges(adjacency, "", 1)]
    elif format == "metis":
        parts = [f"{counts}\n", _core.write_metis_rows(adjacency, [])]
    elif format == "edgelist":
        parts = _edge_list(graph, {".csv": ",", ".tsv": "\t"}.get(suffix, " "))
    else:
        raise ValueError(f"format must be one of {', '.join(WRITTEN_FORMATS)}, not {format!r}")
    with replacing(path) as stream:
        for part in parts:
            stream.write(part.encode())


def _edge_list(graph: Graph, delimiter: str) -> list[str]:
    """SNAP's comment with the counts, the edges, and then each isolated vertex on a row."""
    rows = io.StringIO()
    labels = graph._labels
    # Quoted, a name cannot be taken for a comment.
    writer = csv.writer(
        rows, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC
    )
    if labels.first in {0, 1}:
        rows.write(
            _core.write_edges(graph._adjacency, "", labels.first or 0).replace(" ", delimiter)
        )
    else:
        if not labels.numeric:
            rows.write(f"source{delimiter}target\n")
        writer.writerows(graph.edges().tolist())
    writer.writerows([v] for v in labels.at(np.flatnonzero(graph.degrees() == 0)).tolist())
    return [f"# Nodes: {graph.n} Edges: {graph.m}\n", rows.getvalue()]
