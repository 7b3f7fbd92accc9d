"""Writing graph files."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .. import _core
from ..graph import SET_ASIDE, Graph, as_weighted_graph
from ..graph.labels import Labels, show
from .archives import as_archive
from .cells import escape
from .files import FilePath, format_suffix, replacing

# The comment in a file of ours whose rows are names between blanks, whatever else they look like.
VERBATIM = "# Names, separated by blanks"

DELIMITERS = {".csv": ",", ".tsv": "\t"}
TABLE_SUFFIXES = {*DELIMITERS, ".xlsx"}
WRITTEN_FORMATS = ("dimacs", "metis", "pace", "edgelist", "npz", "lp")

_BY_SUFFIX = {
    **dict.fromkeys(["", ".dimacs", ".mis", ".clq", ".col", ".gph"], "dimacs"),
    **dict.fromkeys([".graph", ".metis"], "metis"),
    ".gr": "pace",
    ".npz": "npz",
    ".lp": "lp",
    **dict.fromkeys([".edges", ".edgelist", ".el", ".txt", ".tsv", ".csv"], "edgelist"),
}


def write(graph: Any, path: FilePath, *, format: str | None = None) -> None:
    """Write a graph in the format, and with the compression, that the file's name suggests.

    An edge list keeps the labels. The others number the vertices in vertex order: npz from 0, and
    the rest from 1. A write that fails leaves an existing file as it was.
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
        raise ValueError(f"only dimacs, metis, npz and lp hold vertex weights; {SET_ASIDE}")
    parts: Sequence[str | bytes]
    if format == "dimacs":
        weight_lines = "".join(f"n {v} {weight}\n" for v, weight in enumerate(weights, 1))
        parts = [f"p edge {counts}\n", weight_lines, _core.write_edges(adjacency, "e ", 1)]
    elif format == "pace":
        parts = [f"p td {counts}\n", _core.write_edges(adjacency, "", 1)]
    elif format == "metis":
        parts = [
            counts,
            " 10\n" if weights else "\n",
            _core.write_metis_rows(adjacency, _metis_weights(graph)),
        ]
    elif format == "edgelist":
        parts = _edge_list(graph, DELIMITERS.get(suffix, " "))
    elif format == "npz":
        parts = [as_archive(graph)]
    elif format == "lp":
        parts = _integer_program(graph)
    else:
        raise ValueError(f"format must be one of {', '.join(WRITTEN_FORMATS)}, not {format!r}")
    with replacing(path) as stream:
        for part in parts:
            stream.write(part.encode() if isinstance(part, str) else part)


def _metis_weights(graph: Graph) -> list[str]:
    weights = [] if graph.weights is None else graph.weights.tolist()
    for vertex, weight in zip(graph._labels.values, weights, strict=False):
        if weight % 1 or not 0 <= weight < 2**63:
            raise ValueError(
                f"METIS holds only whole weights from 0 to 2^63 - 1, and vertex {show(vertex)} "
                f"weighs {weight}; write dimacs (.mis), which holds any"
            )
    return [str(int(weight)) for weight in weights]


def _integer_program(graph: Graph) -> list[str]:
    """In CPLEX's LP format, with a constraint for each clique of a cover of the edges."""
    terms_per_line = 8  # Readers limit the length of a line.

    def wrapped(terms: list[str]) -> str:
        starts = range(0, len(terms), terms_per_line)
        return "\n ".join(" ".join(terms[i : i + terms_per_line]) for i in starts)

    names = [f"x{v}" for v in range(1, graph.n + 1)]
    weights = [1] * graph.n if graph.weights is None else graph.weights.tolist()
    shown = (weight if isinstance(weight, int) else float(weight) for weight in weights)
    objective = [f"{weight:+} {name}" for weight, name in zip(shown, names, strict=True)]
    groups = int(graph._origin.memberships[:, 1].max(initial=-1)) + 1
    members, offsets = _core.cover_edges(graph._adjacency, groups, graph._origin.memberships)
    terms = [f"+ {names[v]}" for v in members.tolist()]
    cliques = (terms[a:b] for a, b in itertools.pairwise(offsets.tolist()) if b - a > 1)
    constraints = "".join(f" c{i}: {wrapped(row)} <= 1\n" for i, row in enumerate(cliques, 1))
    return [
        f"Maximize\n weight: {wrapped(objective)}\nSubject To\n",
        constraints,
        f"Binary\n {wrapped(names)}\nEnd\n",
    ]


def as_cells(labels: Labels) -> Labels:
    """The labels as a spreadsheet must be given them: names are escaped and quoted."""
    if labels.numeric:
        return labels
    cells = ['"{}"'.format(escape(name).replace('"', '""')) for name in labels.as_text()]
    return Labels(np.array(cells, dtype=object))


def join_rows(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def _edge_list(graph: Graph, delimiter: str) -> list[str]:
    """A heading, the edges, and then each isolated vertex on a row.

    pandas expects a header and no comments. NetworkX expects no header and no quotes, and passes
    over comments and rows with one name.
    """
    labels, adjacency = graph._labels, graph._adjacency
    if delimiter != " ":
        heading, labels, padding = f"source{delimiter}target\n", as_cells(labels), [""]
    else:
        heading, padding = f"# Nodes: {graph.n} Edges: {graph.m}\n", []
        if not labels.numeric:
            heading += f"{VERBATIM}\n"
            if unfit := next(filter(re.compile(r"[\s#]").search, labels.as_text()), None):
                raise ValueError(
                    f"a list separated by blanks cannot hold the name {unfit!r}, with a blank or "
                    "#; write .csv or .tsv"
                )
    if labels.first in {0, 1}:
        edges = _core.write_edges(adjacency, "", labels.first or 0).replace(" ", delimiter)
    else:
        edges = join_rows(labels.at(adjacency.edges()).tolist(), delimiter)
    isolated = labels.at(np.flatnonzero(graph.degrees() == 0)).tolist()
    return [heading, edges, join_rows(([v, *padding] for v in isolated), delimiter)]
