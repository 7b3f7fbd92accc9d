"""The graph type."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import natural
from . import constructors
from .arrays import advice
from .batches import as_batch
from .conversions import as_source, as_weights, library_of, weight_values
from .intervals import of_intervals
from .labels import Indices, Labels, Vertices, show
from .measurements import Threshold
from .points import of_points
from .source import PLAIN, Formula, Origin, Source
from .weights import NO_WORDS, Weights

SET_ASIDE = "to set them aside, use Graph(graph, weights=False) or --unweighted"


class Graph:
    """An immutable simple graph. Repeated edges are merged, and loops and directions dropped.

    Args:
        edges: Pairs of vertices, a data frame of them, a NetworkX, igraph or rustworkx graph, or a
            SciPy sparse matrix. In pairs, integers are the vertices 0 to n - 1 and anything else
            is a label. In a data frame without `n`, integers are labels too.
        n: The number of vertices. Integer pairs that leave out a number need it, or `vertices`.
        weights: A mapping from vertices to numbers, or such pairs; a number for each vertex, in
            vertex order; the name of a node attribute; or False for none. By default the node
            attribute "weight" is used if there is one. Beside pairs of labels, a mapping's
            further keys are isolated vertices.
        vertices: Every label, in vertex order. Those without an edge are isolated.
    """

    _adjacency: _core.Graph
    _labels: Labels
    _weights: Weights | None = None
    _origin: Origin

    def __init__(
        self, edges: Any, n: int | None = None, weights: Any = None, *, vertices: Any = None
    ) -> None:
        n = None if n is None else natural("n", n)
        if isinstance(edges, Graph):
            if weights is None and vertices is None:
                self._weights = edges._weights
            elif weights is None and edges.weights is not None:
                weights = zip(edges._labels.values, edges.weights.tolist(), strict=True)
            edges = Source(edges._labels, edges._adjacency, edges._origin)
        weights = as_weights(weights)
        source = as_source(edges, n, weights, vertices)
        self._adjacency, self._labels, self._origin = source.adjacency, source.labels, source.origin
        if n is not None and n != len(source.labels):
            raise ValueError(f"n is {n} but the graph has {self.n} vertices")
        if (values := weight_values(source, weights)) is not None:
            self._weights = Weights(values, self._labels)

    @staticmethod
    def from_points(
        points: Any, radius: float, weights: Any = None, *, metric: str | None = None
    ) -> "Graph":
        """Points, in any dimension, are adjacent if their distance is at most the radius.

        Args:
            points: The rows of an array or data frame, or the values of a mapping from labels.
            metric: "euclidean"; "cosine", for 1 minus the cosine of the angle; or "haversine", for
                kilometres between degrees of latitude and longitude. The first is the default,
                unless the columns are named as latitude and longitude.
        """
        return Graph(of_points(points, radius, metric), weights=weights)

    @staticmethod
    def from_intervals(starts: Any, ends: Any, weights: Any = None) -> "Graph":
        """Intervals of numbers, dates or times are adjacent if they overlap.

        An interval holds its start and not its end, so two that only touch do not conflict.
        Starts and ends of the shape (n, k) are the opposite corners of boxes.
        """
        return Graph(of_intervals(starts, ends), weights=weights)

    @staticmethod
    def from_groups(groups: Any, weights: Any = None) -> "Graph":
        """Each group is a collection of vertices, of which a set may have at most one.

        The vertices are the members, whether numbers or names, and any others that have a weight.
        """
        weights = as_weights(weights)
        return Graph(constructors.of_groups(groups, weights), weights=weights)

    @staticmethod
    def from_matrix(
        a: Any, weights: Any = None, *, above: float | None = None, below: float | None = None
    ) -> "Graph":
        """From a dense or sparse matrix, or a square data frame. The diagonal is not used.

        Two items conflict if their entry is greater than `above` or less than `below`. Of a sparse
        matrix, only the stored entries count. With neither, an entry other than zero is an edge,
        and a matrix that seems to hold measurements is refused.
        """
        return Graph(constructors.of_matrix(a, Threshold.of(above, below)), weights=weights)

    @staticmethod
    def from_edge_index(edge_index: Any, n: int, weights: Any = None) -> "Graph":
        """From an array or tensor of shape (2, m), as PyTorch Geometric has it."""
        return Graph(constructors.of_edge_index(edge_index, n), weights=weights)

    @classmethod
    def _of(cls, adjacency: _core.Graph, labels: Labels | None = None, **origin: Any) -> "Graph":
        graph = cls.__new__(cls)
        graph._adjacency, graph._origin = adjacency, Origin(**origin) if origin else PLAIN
        graph._labels = Labels(range(adjacency.n)) if labels is None else labels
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
    def weights(self) -> Vertices | None:
        """The weights in vertex order, if there are any."""
        return None if self._weights is None else self._weights.values

    @property
    def seed(self) -> int | None:
        """The seed of a generated graph."""
        return self._origin.seed

    @property
    def model(self) -> str | None:
        """The name of the function that generated the graph."""
        return self._origin.model

    @property
    def coordinates(self) -> Vertices | None:
        """A row for each vertex in vertex order, if the graph was made from points."""
        points = self._origin.coordinates
        if points is not None:
            points.flags.writeable = False
        return points

    @property
    def loops_dropped(self) -> int:
        """How many vertices had a self-loop in the source of the graph."""
        return self._origin.loops_dropped + len(self._origin.looped)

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
        graph = Graph._of(self._adjacency.complement(), self._labels)
        graph._weights = self._weights
        return graph

    def subgraph(self, vertices: Iterable[Any]) -> "Graph":
        """The graph on some of the vertices, with their labels, weights and coordinates."""
        kept = self._set(vertices, "vertices")
        ids, memberships = self._labels.ids, self._origin.memberships
        labels = Labels(self._labels.at(kept), ids and Labels(ids.at(kept)))
        looped = np.flatnonzero(np.isin(kept, self._origin.looped))
        pairs = memberships[np.isin(memberships[:, 0], kept)]
        graph = Graph._of(
            self._adjacency.subgraph(kept),
            labels,
            looped=looped,
            coordinates=None if self.coordinates is None else self.coordinates[kept],
            memberships=np.column_stack([np.searchsorted(kept, pairs[:, 0]), pairs[:, 1]]),
        )
        graph._weights = self._weights and Weights(self._weights.values[kept], labels)
        return graph

    def to_networkx(self) -> Any:
        """A NetworkX graph with the same labels, and any weights as the attribute "weight"."""
        import networkx

        graph, labels = networkx.Graph(), self.vertices().tolist()
        graph.add_nodes_from(labels)
        if self.weights is not None:
            networkx.set_node_attributes(
                graph, dict(zip(labels, self.weights.tolist(), strict=True)), "weight"
            )
        graph.add_edges_from(self.edges().tolist())
        return graph

    def to_scipy(self) -> Any:
        """The symmetric adjacency matrix in vertex order, as a SciPy CSR array."""
        from scipy.sparse import csr_array

        rows = self._adjacency.entries(), self._adjacency.offsets()
        return csr_array((np.ones(2 * self.m, dtype=np.int64), *rows), shape=(self.n, self.n))

    def to_qubo(self) -> Any:
        """An upper triangular SciPy CSR array Q, whose minimisers of x'Qx are the optimal sets.

        The diagonal has the negated weights, so the minimum is minus the optimal weight. An edge
        has twice the larger weight of its ends, and so never less than dropping one would lose.
        """
        from scipy.sparse import csr_array

        self._labels.in_qubo = True
        weights = np.ones(self.n, np.int64) if self.weights is None else self.weights
        if weights.dtype == object or not (np.abs(weights.astype(float)) < 2**62).all():
            weights = weights.astype(float)
        edges, diagonal = self._adjacency.edges(), np.arange(self.n)
        penalties = 2 * np.abs(weights)[edges].max(axis=1)
        entries = np.concatenate([-weights, np.where(penalties > 0, penalties, 1)])
        places = tuple(np.concatenate([diagonal, ends]) for ends in edges.T)
        return csr_array((entries, places), shape=(self.n, self.n))

    def conflicts(self, masks: Any) -> Any:
        """The number of edges inside each of a batch of sets, or inside one.

        Args:
            masks: An array of shape (B, n) or (n,) with 0 and 1 in vertex order, strings of n
                bits, or their counts. A data frame or a dimod SampleSet is read by its names.
                A shot that was seen several times has as many rows.
        """
        array = as_batch(masks, self._labels, "masks", bits=True)
        counts = _core.conflicts(self._adjacency, np.atleast_2d(array))
        return counts if array.ndim == 2 else int(counts[0])

    def assignment(self, vertices: Iterable[Any]) -> Indices:
        """For the graph of a CNF file and a set with a vertex of each clause: the literals, such
        as 1, -2, 3, that satisfy the formula. A variable that the set leaves open is false."""
        if self._origin.formula is None:
            raise ValueError("only a graph that was read from a CNF file has an assignment")
        variables, clauses, literals = self._origin.formula
        chosen = literals[self._independent_set(vertices, "vertices")]
        if len(chosen) < clauses:
            raise ValueError(f"the set satisfies only {len(chosen)} of the {clauses} clauses")
        numbers = np.arange(1, variables + 1)
        return np.where(np.isin(numbers, chosen), numbers, -numbers)

    def find_conflict(self, vertices: Iterable[Any]) -> tuple[Any, Any] | None:
        """An edge with both ends among the vertices, or None."""
        edge = self._adjacency.find_conflict(self._set(vertices, "vertices"))
        if edge is None:
            return None
        u, v = self._labels.at(np.sort(edge)).tolist()
        return u, v

    def is_independent(self, vertices: Iterable[Any]) -> bool:
        """Whether no two of the vertices are adjacent."""
        return self.find_conflict(vertices) is None

    def _signed_words(self) -> NDArray[np.uint64]:
        """The exact weights for the core: none if there are none."""
        return self._weights.signed_words() if self._weights else NO_WORDS

    def _set(self, vertices: Iterable[Any] | None, name: str) -> Indices:
        """The increasing indices of an argument that is a set of vertices."""
        indices = np.sort(self._labels.indices(() if vertices is None else vertices, name))
        repeats = self._labels.at(indices[1:][indices[1:] == indices[:-1]])
        if len(repeats):
            may_be_bits = len(indices) == self.n
            hint = "; for a 0/1 vector, use graph.vertices()[bits == 1]" if may_be_bits else ""
            raise ValueError(f"{name} lists vertex {show(repeats[0])} more than once{hint}")
        return indices

    def _independent_set(self, vertices: Iterable[Any] | None, name: str) -> Indices:
        indices = self._set(vertices, name)
        if edge := self._adjacency.find_conflict(indices):
            u, v = map(show, self._labels.at(np.sort(edge)))
            raise ValueError(f"{name} is not an independent set: vertices {u} and {v} are adjacent")
        return indices

    def __repr__(self) -> str:
        parts = [f"{self.n} vertices", f"{self.m} edges"]
        if self._weights is not None:
            parts.append("weighted")
        if self._labels.first != 0:
            shown = [show(label) for label in self._labels.values[:3]]
            parts.append(f"labelled {', '.join(shown)}{', ...' if self.n > 3 else ''}")
        if self.model:
            parts.append(f"{self.model} with seed {self.seed}")
        return f"<Graph: {', '.join(parts)}>"

    def __getstate__(self) -> dict[str, Any]:
        formula, ids = self._origin.formula, self._labels.ids
        return {
            "version": 1,
            "edges": self._adjacency.edges().astype(np.uint32),
            "labels": self._labels.values,
            "ids": ids and ids.values,
            "weights": self.weights,
            "origin": {**vars(self._origin), "formula": formula and tuple(formula)},
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        formula, ids = state["origin"].get("formula"), state.get("ids")
        self._labels = Labels(state["labels"], None if ids is None else Labels(ids))
        self._adjacency = _core.Graph(len(self._labels), state["edges"])
        self._origin = Origin(**{**state["origin"], "formula": formula and Formula(*formula)})
        if state["weights"] is not None:
            self._weights = Weights(state["weights"], self._labels)


def as_weighted_graph(graph: Any, weights: Any = None) -> Graph:
    """The `graph` argument of a function that uses weights."""
    if isinstance(graph, Graph):
        return graph if weights is None else Graph(graph, weights=weights)
    if library_of(graph) is None:
        raise TypeError(
            "graph must be a Graph, a NetworkX, igraph or rustworkx graph or a SciPy sparse "
            f"matrix, not {type(graph).__name__}; Graph(edges) and read(path) make one"
            + (advice(graph) if isinstance(graph, np.ndarray) else "")
        )
    return Graph(graph, weights=weights)


def as_graph(graph: Any) -> Graph:
    """The `graph` argument of a function that cannot use weights."""
    converted = as_weighted_graph(graph)
    if converted._weights is not None:
        raise ValueError(f"this cannot use vertex weights; {SET_ASIDE}")
    return converted
