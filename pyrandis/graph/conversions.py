"""The arguments of `Graph`: other libraries' graphs, lists of edges, and weights.

None of those libraries is imported.
"""

import contextlib
import itertools
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .. import _core
from .arrays import advice, as_array, is_frame, with_names
from .labels import Indices, Labels, is_missing, number_objects, occur_sorted, show
from .measurements import Threshold, conflicts_in_sparse
from .source import Source

_CLASSES = {
    "networkx": ["Graph"],
    "igraph": ["Graph"],
    "rustworkx": ["PyGraph", "PyDiGraph"],
    "scipy.sparse": ["sparray", "spmatrix"],
}


def library_of(graph: Any) -> str | None:
    for library, classes in _CLASSES.items():
        if isinstance(
            graph, tuple(getattr(sys.modules.get(library), name, ()) for name in classes)
        ):
            return library
    return None


def as_source(edges: Any, n: int | None, weights: Any, vertices: Any) -> Source:
    """The arguments of `Graph`, with the weights as `as_weights` gives them."""
    listed = None if vertices is None else _as_labels(vertices)
    if type(edges) not in (list, np.ndarray):
        source = edges if isinstance(edges, Source) else from_library(edges)
        if source is None and is_frame(edges):
            source = _from_frame(edges, n if listed is None else None, weights, listed is None)
        if source is not None:
            return source if listed is None else source.on_vertices(listed)
    ends = _ends(edges)
    if listed is not None:
        return Source.of_pairs(listed, listed.indices(ends, "edges").reshape(-1, 2))
    return _from_ends(ends, n, weights)


def _as_labels(vertices: Any) -> Labels:
    nodes = as_array(vertices)
    if isinstance(nodes, str | bytes | set | frozenset) or not isinstance(nodes, Iterable):
        raise TypeError(f"vertices must be labels in an order, not {type(vertices).__name__}")
    return Labels.of(nodes if isinstance(nodes, np.ndarray) else list(nodes))


def _pairs(edges: Iterable[Iterable[int]]) -> Indices:
    return np.fromiter(itertools.chain.from_iterable(edges), np.int64).reshape(-1, 2)


def from_library(graph: Any) -> Source | None:
    """Directions are dropped. None if the graph is of no type known here."""
    # G.edges belongs to G, and a view of all of them stands for it: its ids are labels, and its
    # isolated nodes are vertices.
    if type(graph).__name__.endswith("EdgeView") and (whole := from_library(graph._graph)):
        return replace(whole, attribute=None)
    match library_of(graph):
        case "networkx":
            return from_networkx(graph)
        case "igraph":
            return _from_igraph(graph)
        case "rustworkx":
            return _from_rustworkx(graph)
        case "scipy.sparse":
            return from_sparse(graph, None)
    return None


def from_networkx(graph: Any) -> Source:
    place = {node: i for i, node in enumerate(graph)}
    rows = dict(graph.adjacency())
    tails = np.array([place[node] for node in rows], dtype=np.int64)
    neighbors = itertools.chain.from_iterable(rows.values())
    heads = np.fromiter(map(place.__getitem__, neighbors), np.int64)
    pairs = np.column_stack([np.repeat(tails, list(map(len, rows.values()))), heads])
    source = Source.of_pairs(Labels.of(list(place)), pairs)
    return replace(source, attribute=lambda name: [x for _, x in graph.nodes(data=name)])


def _from_igraph(graph: Any) -> Source:
    names, n = graph.vs.attributes(), graph.vcount()
    labels = Labels.of(graph.vs["name"] if "name" in names else range(n))
    source = Source.of_pairs(labels, _pairs(graph.get_edgelist()))
    return replace(source, attribute=lambda name: graph.vs[name] if name in names else [None] * n)


def _from_rustworkx(graph: Any) -> Source:
    def attribute(name: str) -> list[Any]:
        return [x.get(name) if isinstance(x, Mapping) else None for x in graph.nodes()]

    indices = np.array(graph.node_indices(), dtype=np.int64)
    pairs = np.searchsorted(indices, _pairs(graph.edge_list()))
    return replace(Source.of_pairs(Labels(indices), pairs), attribute=attribute)


def from_sparse(matrix: Any, threshold: Threshold | None) -> Source:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    _core.require_within_limits(matrix.shape[0], 0)
    labels = Labels(range(matrix.shape[0]))
    return Source.of_pairs(labels, conflicts_in_sparse(matrix, labels, threshold))


def _from_frame(frame: Any, n: int | None, weights: Any, unlisted: bool) -> Source:
    """Its integers are ids, as they are in the file that it came from, unless `n` is given."""
    from ..formats.files import Hints
    from ..formats.tables.frames import read_frame

    try:
        source = read_frame(frame, Hints())
    except ValueError as error:
        raise ValueError(f"{error}. For such options, pass the data frame to read") from None
    if n is not None and source.labels.numeric:
        require_below(source.labels.all(), n)
        return source.on_vertices(Labels(range(n)))
    return with_weighted_vertices(source, weights) if unlisted else source


def _ends(edges: Any) -> Any:
    """Those of all pairs, in one array of integers or one list."""
    if type(edges) is list and edges and (integers := _core.integer_ends(edges)) is not None:
        return integers
    edges = as_array(edges)
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "iuf":
        return whole_pairs(edges).ravel()
    if isinstance(edges, str | bytes | Mapping) or not isinstance(edges, Iterable):
        raise TypeError(f"edges must be pairs of vertices or a graph, not {type(edges).__name__}")
    ends: list[Any] = []
    for edge in edges.tolist() if isinstance(edges, np.ndarray) else edges:
        if isinstance(edge, str | bytes) or not isinstance(edge, Collection) or len(edge) != 2:
            raise ValueError(f"edges must be pairs of vertices, not {edge!r}{_row_advice(edges)}")
        if any(map(is_missing, edge)):
            raise ValueError(f"edges: a vertex is missing in row {len(ends) // 2}, {edge!r}")
        ends.extend(edge)
    return ends


def whole_pairs(array: Any) -> Any:
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(
            f"edges must be pairs of vertices, not an array of shape {array.shape}{advice(array)}"
        )
    if array.dtype.kind != "f":
        return array
    if not ((np.abs(array) < 2**53).all() and (array == np.floor(array)).all()):
        raise ValueError(f"edges: an array of vertices must hold whole numbers{advice(array)}")
    return array.astype(np.int64)


def _row_advice(rows: Any) -> str:
    with contextlib.suppress(ValueError, TypeError):
        return advice(np.array(rows, dtype=float))
    return "; for a clique in each row, use Graph.from_groups"


def _from_ends(ends: Any, n: int | None, weights: Any) -> Source:
    """Integers are the vertices 0 to n - 1. Anything else names the vertices that occur."""
    if isinstance(ends, np.ndarray):
        return from_numbers(ends, n, weights)
    named = ends or (weights if isinstance(weights, Mapping) else [])
    if all(issubclass(kind, int | np.integer) for kind in set(map(type, named))):
        return from_numbers(np.array(ends, dtype=object), n, weights)
    labels, places = number_objects(ends)
    source = Source.of_pairs(labels, places.reshape(-1, 2))
    source = with_weighted_vertices(replace(source, ordered=occur_sorted(labels, places)), weights)
    if n not in {None, len(source.labels)}:
        raise ValueError(
            f"n is {n} but the edges name {len(source.labels)} vertices; for isolated ones, list "
            "all in vertices"
        )
    return source


def require_below(ends: Any, n: int | None) -> tuple[int, int]:
    """Returns the least n that would do, and the first number from 0 that is not among them."""
    if ends.dtype.kind in "Ou" and ends.size and max(abs(ends.min()), ends.max()) >= 2**63:
        raise ValueError(
            "edges: vertices must be from 0 to below 2^63; for ids, list all in vertices"
        )
    least, greatest, absent = _core.survey(ends)
    if least < 0:
        raise ValueError(f"edges: vertices must be at least 0, not {least}")
    if n is not None and greatest >= n:
        raise ValueError(f"edges: vertices must be below n = {n}, not {greatest}")
    return greatest + 1, absent


def from_numbers(ends: Any, n: int | None, weights: Any) -> Source:
    """A number that is in no pair is a vertex only if `n`, or a weight for it, says so."""
    needed, absent = require_below(ends, n)
    if n is None and absent < needed:
        weighed = len(weights) if isinstance(weights, Mapping | list | np.ndarray) else 0
        if weighed < needed:
            raise ValueError(
                f"edges: no pair has {absent}. If the vertices are 0 to {needed - 1}, give "
                f"n={needed}; if the numbers are ids, list them all in vertices, as in "
                "vertices=numpy.unique(edges)"
            )
    n = needed if n is None else n
    if n >= 2**31:
        _core.require_within_limits(n, 0)
    return Source.of_pairs(Labels(range(n)), ends)


def with_weighted_vertices(source: Source, weights: Any) -> Source:
    """A mapping's further keys are isolated vertices."""
    if not isinstance(weights, Mapping) or len(weights) <= len(source.labels):
        return source
    labels, _ = number_objects([*source.labels.all().tolist(), *weights])
    return source.on_vertices(labels)


class _Column(Mapping[Any, Any]):
    """A pandas Series, which becomes a dict only if it has to."""

    def __init__(self, series: Any) -> None:
        self.series = series

    @cached_property
    def _dict(self) -> dict[Any, Any]:
        return dict(self.series.items())

    def __getitem__(self, key: Any) -> Any:
        return self._dict[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self.series.index

    def __len__(self) -> int:
        return len(self.series)


def as_weights(weights: Any) -> Any:
    """What has names, such as a pandas Series, as a mapping, and others as a list or array."""
    if weights is None or type(weights) is np.ndarray:
        return weights
    if type(weights) is list and not (weights and isinstance(weights[0], tuple)):
        return weights
    weights = with_names(weights)
    if hasattr(weights, "iloc") and weights.ndim == 1 and weights.index.is_unique:
        return _Column(weights)
    if is_frame(weights):
        raise TypeError("weights must be one column, as in table.set_index('name')['weight']")
    weights = weights if hasattr(weights, "items") else as_array(weights)
    kept = (np.ndarray, str, Mapping, set, frozenset)
    if isinstance(weights, kept) or not isinstance(weights, Iterable):
        return weights
    items = list(weights.items() if hasattr(weights, "items") else weights)
    if not items or not all(isinstance(item, tuple) and len(item) == 2 for item in items):
        return items
    if len(mapping := dict(items)) < len(items):
        name = Counter(name for name, _ in items).most_common(1)[0][0]
        raise ValueError(f"weights has several weights of vertex {show(name)}")
    return mapping


def weight_values(source: Source, weights: Any) -> Any:
    """The `weights` argument as a sequence in vertex order, or None."""
    if weights is False or (weights is None and source.attribute is None):
        return None
    if weights is None or isinstance(weights, str):
        values = source.attribute(weights or "weight") if source.attribute else []
        if any(value is not None for value in values):
            return values
        if weights is None or len(source.labels) == 0:
            return None
        raise ValueError(f"weights: no vertex has the attribute {weights!r}")
    is_sequence = type(weights) in (list, np.ndarray)
    if not is_sequence and isinstance(weights, Mapping):
        return _look_up(weights, source.labels)
    if not is_sequence and (
        isinstance(weights, set | frozenset) or not isinstance(weights, Iterable)
    ):
        raise TypeError(
            f"weights must be numbers, a mapping, an attribute's name or False, not {weights!r}"
        )
    if not source.ordered:
        raise ValueError(
            "weights: nothing lists the vertices, so a sequence does not say which has which "
            "weight; give a mapping, as in dict(zip(names, weights))"
        )
    return weights


def _look_up(weights: Mapping[Any, Any], labels: Labels) -> Any:
    if isinstance(weights, _Column) and len(weights) == len(labels) and labels.ids is None:
        rows = weights.series.index.get_indexer(labels.all())
        if (rows >= 0).all():
            return weights.series.to_numpy()[rows]
    if labels.ids is not None and set(labels.ids.values) == weights.keys():
        labels = labels.ids
    nodes = labels.all().tolist()
    numbered = labels.first is not None and nodes
    implied = f"; the vertices are {nodes[0]} to {nodes[-1]}" if numbered else ""
    if missing := [node for node in nodes if node not in weights]:
        raise ValueError(f"weights has no weight of vertex {show(missing[0])}{implied}")
    if len(weights) > len(nodes):
        name = next(iter(weights.keys() - set(nodes)))
        remedy = implied or "; Graph(pairs, weights=...) makes such names isolated vertices"
        raise ValueError(f"weights has a weight of {show(name)}, which is not a vertex{remedy}")
    return [weights[node] for node in nodes]
