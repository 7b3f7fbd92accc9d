"""A fugacity for all vertices, or one for each."""

import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._arguments import real
from ..graph import Graph, as_graph, as_weighted_graph
from ..graph.labels import Indices, show


class Support:
    """The vertices that a set can have: those whose fugacity is not 0.

    A graph's weights are no obstacle to a fugacity for each vertex, which may well come from them.
    """

    whole: Graph
    given: list[Any]
    """One fugacity, or one for each vertex of the whole graph."""
    indices: Indices
    graph: Graph
    fugacities: list[Any]
    """One, or one for each vertex of `graph`."""

    def __init__(self, graph: Any, fugacity: Any) -> None:
        common = isinstance(fugacity, str) or not isinstance(fugacity, Iterable)
        self.whole = as_graph(graph) if common else as_weighted_graph(graph)
        self.given = [fugacity] if common else _in_vertex_order(self.whole, fugacity)
        for i, value in enumerate(self.given):
            number = type(value) is float or isinstance(value, numbers.Real)
            if not (number and 0 < value < math.inf) or isinstance(value, bool):
                name = (
                    "fugacity"
                    if common
                    else f"the fugacity of vertex {show(self.whole._labels.values[i])}"
                )
                real(name, value, positive=common)
        self.indices = np.flatnonzero(
            np.broadcast_to([value != 0 for value in self.given], self.whole.n)
        )
        adjacency = self.whole._adjacency
        self.graph = Graph._of(
            adjacency.subgraph(self.indices) if len(self.indices) < adjacency.n else adjacency
        )
        self.fugacities = [value for value in self.given if value != 0] or [1]

    def floats(self) -> list[float]:
        floats = list(map(float, self.fugacities))
        real("fugacity", min(floats), positive=True)
        real("fugacity", max(floats))
        return floats

    def spread(self, values: Any) -> Any:
        """Values of the support's vertices, with 0 for each other vertex."""
        result = np.zeros(self.whole.n)
        result[self.indices] = values
        return result


def _in_vertex_order(graph: Graph, fugacity: Any) -> list[Any]:
    if hasattr(fugacity, "items"):
        pairs = list(fugacity.items())
        indices = graph._labels.indices([vertex for vertex, _ in pairs], "fugacity")
        for index in np.setdiff1d(np.arange(graph.n), indices)[:1]:
            raise ValueError(
                f"fugacity has no entry for vertex {show(graph._labels.values[index])}"
            )
        fugacity = [pairs[i][1] for i in np.argsort(indices)]
    values = list(fugacity.tolist() if isinstance(fugacity, np.ndarray) else fugacity)
    if len(values) != graph.n:
        raise ValueError(f"fugacity must have {graph.n} entries, one a vertex, not {len(values)}")
    return values
