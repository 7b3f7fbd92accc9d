"""The graph type."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _core
from ._arguments import natural
from .labels import Indices, Labels, Vertices, show


class Graph:
    """An immutable simple graph.

    `edges` is an array or iterable of pairs of vertices from 0 to n - 1. Repeats are merged and
    loops dropped. `n` defaults to one more than the largest vertex.
    """

    _adjacency: _core.Graph
    _labels: Labels
    _origin: dict[str, Any]

    def __init__(self, edges: Iterable[Any], n: int | None = None) -> None:
        ends = _edge_array(edges)
        largest = int(ends.max(initial=-1))
        n = largest + 1 if n is None else natural("n", n)
        if largest >= n:
            raise ValueError(f"edges: vertices must be below n = {n}, not {largest}")
        _core.require_within_limits(n, len(ends))
        self._adopt(_core.Graph(n, ends))

    def _adopt(self, adjacency: _core.Graph, labels: Labels | None = None, **origin: Any) -> None:
        self._adjacency = adjacency
        self._labels = Labels(range(adjacency.n)) if labels is None else labels
        self._origin = origin

    @classmethod
    def _of(cls, adjacency: _core.Graph, labels: Labels | None = None, **origin: Any) -> "Graph":
        graph = cls.__new__(cls)
        graph._adopt(adjacency, labels, **origin)
        return graph

    @property
    def n(self) -> int:
        """The number of vertices."""
        return self._adjacency.n

    @property
    def m(self) -> int:
        """The number of edges."""
        return self._adjacency.m

    @property
    def seed(self) -> int | None:
        """The seed of a generated graph."""
        return self._origin.get("seed")

    @property
    def model(self) -> str | None:
        """The name of the function that generated the graph."""
        return self._origin.get("model")

    @property
    def loops_dropped(self) -> int:
        """How many vertices had a self-loop in the file that the graph was read from."""
        return int(self._origin.get("loops_dropped", 0))

    def vertices(self) -> Vertices:
        """The labels of all vertices, in vertex order."""
        return self._labels.all()

    def edges(self) -> Vertices:
        """An array of shape (m, 2), in vertex order."""
        return self._labels.at(self._adjacency.edges())

    def neighbors(self, v: Any) -> Vertices:
        """The neighbours of a vertex, in vertex order."""
        return self._labels.at(self._adjacency.neighbors(int(self._labels.indices([v], "v")[0])))

    def degrees(self) -> Indices:
        """The degree of each vertex, in vertex order."""
        return np.diff(self._adjacency.offsets())

    def complement(self) -> "Graph":
        """The graph with the same vertices and exactly the other edges."""
        return Graph._of(self._adjacency.complement(), self._labels)

    def find_conflict(self, vertices: Iterable[Any]) -> tuple[Any, Any] | None:
        """An edge with both ends among the vertices, or None."""
        edge = self._adjacency.find_conflict(self._labels.indices(vertices))
        if edge is None:
            return None
        u, v = self._labels.at(np.sort(edge)).tolist()
        return u, v

    def is_independent(self, vertices: Iterable[Any]) -> bool:
        """Whether no two of the vertices are adjacent."""
        return self.find_conflict(vertices) is None

    def _set(self, vertices: Iterable[Any] | None, name: str) -> Indices:
        """The increasing indices of an argument that is a set of vertices."""
        indices = np.sort(self._labels.indices(() if vertices is None else vertices, name))
        repeats = self._labels.at(indices[1:][indices[1:] == indices[:-1]])
        if len(repeats):
            raise ValueError(f"{name} lists vertex {show(repeats[0])} more than once")
        return indices

    def _independent_set(self, vertices: Iterable[Any] | None, name: str) -> Indices:
        indices = self._set(vertices, name)
        if edge := self._adjacency.find_conflict(indices):
            u, v = map(show, self._labels.at(np.sort(edge)))
            raise ValueError(f"{name} is not an independent set: vertices {u} and {v} are adjacent")
        return indices

    def __repr__(self) -> str:
        origin = f", {self.model} with seed {self.seed}" if self.model else ""
        return f"<Graph: {self.n} vertices, {self.m} edges{origin}>"

    def __getstate__(self) -> dict[str, Any]:
        edges = self._adjacency.edges().astype(np.uint32)
        return {"version": 1, "edges": edges, "labels": self._labels.values, "origin": self._origin}

    def __setstate__(self, state: dict[str, Any]) -> None:
        labels = Labels(state["labels"])
        self._adopt(_core.Graph(len(labels), state["edges"]), labels, **state["origin"])


def _edge_array(edges: Iterable[Any]) -> Indices:
    ends = np.asarray(edges if isinstance(edges, np.ndarray) else list(edges))
    if ends.size == 0:
        return np.empty((0, 2), dtype=np.int64)
    if ends.ndim != 2 or ends.shape[1] != 2:
        raise ValueError(f"edges must be pairs of vertices, not an array of shape {ends.shape}")
    if ends.dtype.kind not in "iu":
        raise TypeError(f"edges must hold integers, not {ends.dtype}")
    if ends.min() < 0:
        raise ValueError(f"edges: vertices must be at least 0, not {ends.min()}")
    return ends.astype(np.int64, copy=False)


def as_graph(graph: Any) -> Graph:
    """The `graph` argument of a public function as a Graph."""
    if not isinstance(graph, Graph):
        raise TypeError(f"graph must be a Graph, not {type(graph).__name__}")
    return graph
