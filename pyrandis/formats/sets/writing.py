"""Writing sets of vertices."""

import re
import textwrap
from collections.abc import Iterable

import numpy as np

from ...graph import Graph
from ...graph.labels import Indices, Labels, Ragged, Vertices
from ..files import FilePath, format_suffix, replacing
from ..writing import DELIMITERS, as_cells, row_style

SOLUTION_FORMATS = ("list", "pace", "kamis", "sat")
SET_COLUMNS = ["vertex", "first_vertex"]


def write_solution(
    graph: Graph,
    vertices: Vertices,
    path: FilePath,
    format: str | None = None,
    *,
    cover: bool = False,
) -> None:
    """Write a set, which is a vertex cover if `cover`.

    A list has a vertex a line, after a comment that says how the graph numbers its vertices. KaMIS
    has a 0 or 1 for each vertex. PACE always holds the cover, numbered from 1. In a file named as a
    table, the list is a column with a header, and a second column says how the graph is numbered.
    """
    labels = graph._labels
    chosen = np.bincount(labels.indices(vertices), minlength=graph.n)
    if format == "kamis":
        lines = chosen.tolist()
    elif format == "pace":
        covering = np.flatnonzero(chosen == cover) + 1
        lines = [f"s vc {graph.n} {len(covering)}", *covering.tolist()]
    elif delimiter := DELIMITERS.get(format_suffix(path)):
        cells = as_cells(labels).at(labels.indices(vertices)).tolist()
        if labels.first is None:
            lines = [SET_COLUMNS[0], *cells]
        else:
            lines = [delimiter.join(SET_COLUMNS), *(f"{v}{delimiter}{labels.first}" for v in cells)]
    else:
        numbering = "" if labels.first is None else f", numbered from {labels.first}"
        lines = [
            f"# pyrandis set 1: {len(vertices)} of {graph.n} vertices{numbering}",
            *vertices.tolist(),
        ]
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())


def write_sets(graph: Graph, batches: Iterable[Ragged], path: FilePath) -> int:
    """Write a set on each row as they come, and return how many."""
    labels, delimiter, written = graph._labels, DELIMITERS.get(format_suffix(path)), 0
    if delimiter:
        labels = as_cells(labels)
    elif not labels.numeric:
        labels = Labels(np.array(list(map(_between_blanks, labels.values)), dtype=object))
    style = row_style(labels, delimiter or " ")
    with replacing(path) as stream:
        for members, ends in batches:
            stream.write(style.sets(members, ends))
            written += len(ends)
    return written


def _between_blanks(label: object) -> str:
    name = str(label)
    return '"{}"'.format(name.replace('"', '""')) if re.search(r'^$|[ "\r\n]', name) else name


def write_verdict(literals: Indices | None, refuted: bool, path: FilePath) -> None:
    """As the SAT competition asks: a status, and any assignment on lines of limited length."""
    if literals is None:
        lines = ["s UNSATISFIABLE" if refuted else "s UNKNOWN"]
    else:
        values = textwrap.wrap(" ".join(map(str, [*literals.tolist(), 0])), 78)
        lines = ["s SATISFIABLE", *(f"v {line}" for line in values)]
    with replacing(path) as stream:
        stream.write("".join(f"{line}\n" for line in lines).encode())
