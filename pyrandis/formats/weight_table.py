"""Tables with a vertex and its weight on each row."""

import re
from typing import Any

from ..graph import Graph
from .files import FilePath, load, naming
from .tables import integer, refuse_tagged_rows, split_rows, weight

_TOTAL = re.compile(r"(grand |sub)?(total|sum)s?:?", re.IGNORECASE)


def with_weights(graph: Graph, path: FilePath) -> Graph:
    """The graph with the table's weights. If it has names, the table's further ones join it."""
    vertices, numeric = set(graph.vertices().tolist()), graph._labels.numeric
    weights: dict[Any, object] = {}
    with naming(path):
        data = load(path)
        rows, delimited = split_rows(data)
        if rows and delimited and not numeric:
            refuse_tagged_rows(data, rows[0])
        for row in rows:
            if len(row.fields) != 2:
                raise row.fault("is not a vertex and then a weight")
            name, value = row.fields[0], weight(row.fields[1])
            vertex = integer(name) if numeric and integer(name) is not None else name
            if row is rows[0] and vertex not in vertices and (isinstance(value, str) or not name):
                continue  # A header.
            if not name or (vertex in weights and weights[vertex] != value):
                raise row.fault("gives a second weight" if name else "names no vertex")
            if vertex not in vertices and _TOTAL.fullmatch(name):
                raise row.fault("may be a total or an isolated vertex; remove or rename it")
            weights[vertex] = value
        further = not numeric and weights.keys() > vertices
        return Graph(graph.edges() if further else graph, weights=weights)
