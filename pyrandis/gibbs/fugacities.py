"""A fugacity for all vertices, or one for each."""

import math
import numbers
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._arguments import as_float, real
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
        if isinstance(fugacity, float | int | str) or not isinstance(fugacity, Iterable):
            self.whole = self.graph = as_graph(graph)
            self.given = self.fugacities = [_checked("fugacity", fugacity, positive=True)]
            self.indices = np.arange(self.whole.n)
            return
        self.whole = as_weighted_graph(graph)
        self.given = _in_vertex_order(self.whole, fugacity)
        for label, value in zip(self.whole._labels.values, self.given, strict=True):
            if not (type(value) is float and 0 <= value < math.inf):
                _checked(f"the fugacity of vertex {show(label)}", value, positive=False)
        self.indices = np.flatnonzero([value != 0 for value in self.given])
        adjacency = self.whole._adjacency
        if len(self.indices) < adjacency.n:
            adjacency = adjacency.subgraph(self.indices)
        self.graph = Graph._of(adjacency)
        self.fugacities = [value for value in self.given if value != 0] or [1]

    def floats(self) -> list[float]:
        floats = [as_float("fugacity", value) for value in self.fugacities]
        real("fugacity", min(floats), positive=True)
        real("fugacity", max(floats))
        return floats

    def spread(self, values: Any) -> Any:
        """Values of the support's vertices, with 0 for each other vertex."""
        result = np.zeros(self.whole.n)
        result[self.indices] = values
        return result


def _checked(name: str, value: Any, *, positive: bool) -> Any:
    """An exact number may lie beyond the range of floats."""
    number: Any = value
    if isinstance(value, bool) or not (
        isinstance(value, float | numbers.Real) and 0 < number < math.inf
    ):
        real(name, value, positive=positive)
    return value


def _in_vertex_order(graph: Graph, fugacity: Any) -> list[Any]:
    if hasattr(fugacity, "items"):
        pairs = list(fugacity.items())
        indices = graph._labels.indices([vertex for vertex, _ in pairs], "fugacity")
        lacking = graph._labels.at(np.setdiff1d(np.arange(graph.n), indices))
        if len(lacking):
            raise ValueError(f"fugacity has no entry for vertex {show(lacking[0])}")
        fugacity = [pairs[i][1] for i in np.argsort(indices)]
    values = list(fugacity.tolist() if isinstance(fugacity, np.ndarray) else fugacity)
    if len(values) != graph.n:
        raise ValueError(f"fugacity must have {graph.n} entries, one a vertex, not {len(values)}")
    return values
