"""Writing graph files."""

import csv
import io
from typing import Any

import numpy as np

from .. import _core
from ..graph import SET_ASIDE, Graph, as_weighted_graph
from ..labels import Labels
from .edge_list import ESCAPED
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
    graph, suffix = as_weighted_graph(graph), format_suffix(path)
    if format is None and suffix not in _BY_SUFFIX:
        raise ValueError(
            f"{path}: cannot tell what to write for {suffix}; give the format, "
            f"or use one of {' '.join(filter(None, _BY_SUFFIX))}"
        )
    format = format or _BY_SUFFIX[suffix]
    adjacency, counts = graph._adjacency, f"{graph.n} {graph.m}"
    weights = [] if graph.weights is None else list(map(str, graph.weights.tolist()))
    if weights and format in {"pace", "edgelist"}:
        raise ValueError(f"only dimacs and metis hold vertex weights; {SET_ASIDE}")
    if format == "dimacs":
        weight_lines = "".join(f"n {v} {weight}\n" for v, weight in enumerate(weights, 1))
        parts = [f"p edge {counts}\n", weight_lines, _core.write_edges(adjacency, "e ", 1)]
    elif format == "pace":
        parts = [f"p td {counts}\n", _core.write_edges(adjacency, "", 1)]
    elif format == "metis":
        parts = [counts, " 10\n" if weights else "\n", _core.write_metis_rows(adjacency, weights)]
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
    rows.write(f"# Nodes: {graph.n} Edges: {graph.m}\n")
    writer = csv.writer(rows, delimiter=delimiter, lineterminator="\n")
    labels, adjacency = graph._labels, graph._adjacency
    if not labels.numeric:
        names = labels.as_text()
        # Such a name would be taken for a number, a comment or, by a spreadsheet, a formula.
        if any(not name[0].isalpha() for name in names):
            rows.write(f"{ESCAPED}\n")
            names = [f"'{name}" for name in names]
        labels = Labels(np.array(names, dtype=object))
        writer = csv.writer(rows, delimiter=delimiter, lineterminator="\n", quoting=csv.QUOTE_ALL)
        writer.writerow(["source", "target"])
    if labels.first in {0, 1}:
        rows.write(_core.write_edges(adjacency, "", labels.first or 0).replace(" ", delimiter))
    else:
        writer.writerows(labels.at(adjacency.edges()).tolist())
    writer.writerows([v] for v in labels.at(np.flatnonzero(graph.degrees() == 0)).tolist())
    return [rows.getvalue()]
