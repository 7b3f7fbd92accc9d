"""The Collider, which joins two k-sets by a path of k-sets (Theorem 1)."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .. import _core
from .._arguments import resolve_seed
from ..graph import Graph, as_graph
from ..graph.labels import Indices, Vertices, show


@dataclass(frozen=True, eq=False)
class Path:
    """A walk from sigma, kept as its moves. Iterating yields its k-sets in order.

    It ends at tau if `connected`. Otherwise it ends where the Collider stalled, which does not
    show that there is no path.
    """

    connected: bool
    length: int
    """The number of hops."""
    largest_hop: int
    """The greatest size of the symmetric difference of consecutive sets."""
    overlap: int
    """That of the two walks when they ended: k if they met."""
    stalled_at: tuple[Vertices, Vertices] | None = field(repr=False)
    """Where the walks from sigma and from tau ended, if they did not meet."""
    seed: int
    _graph: Graph = field(repr=False)
    _start: Indices = field(repr=False)
    _hops: tuple[Indices, Indices, Indices] = field(repr=False)

    def _moves(self) -> Iterator[tuple[Indices, Indices]]:
        removed, added, offsets = self._hops
        return ((removed[a:b], added[a:b]) for a, b in itertools.pairwise(offsets))

    def moves(self) -> Iterator[tuple[Vertices, Vertices]]:
        """The vertices that leave and those that join, hop by hop."""
        for removed, added in self._moves():
            yield _labelled(self._graph, removed), _labelled(self._graph, added)

    def __len__(self) -> int:
        return self.length + 1

    def __iter__(self) -> Iterator[Vertices]:
        chosen = np.zeros(self._graph.n, dtype=bool)
        for removed, added in itertools.chain([(self._start[:0], self._start)], self._moves()):
            chosen[removed], chosen[added] = False, True
            yield self._graph._labels.at(np.flatnonzero(chosen))


def _labelled(graph: Graph, indices: Any) -> Vertices:
    return graph._labels.at(np.sort(np.asarray(indices, dtype=np.int64)))


def _pair(graph: Graph, sigma: Iterable[Any], tau: Iterable[Any]) -> tuple[Indices, Indices]:
    return graph._independent_set(sigma, "sigma"), graph._independent_set(tau, "tau")


def augmenting_vertices(
    graph: Any, sigma: Iterable[Any], tau: Iterable[Any]
) -> dict[Any, tuple[Vertices, Vertices]]:
    """Every augmenting vertex (Definition 3), with a terminal set for sigma and one for tau."""
    graph = as_graph(graph)
    found = _core.augmenting_vertices(graph._adjacency, *_pair(graph, sigma, tau))
    labels = graph.vertices().tolist()
    return {labels[v]: (_labelled(graph, a), _labelled(graph, b)) for v, (a, b) in found}


def collide(
    graph: Any, sigma: Iterable[Any], tau: Iterable[Any], v: Any, *, seed: int | None = None
) -> tuple[Vertices, Vertices]:
    """The two k-sets after one Collider move at an augmenting vertex."""
    graph = as_graph(graph)
    index = int(graph._labels.indices([v], "v")[0])
    sets = _core.collide(graph._adjacency, *_pair(graph, sigma, tau), index, resolve_seed(seed))
    if sets is None:
        raise ValueError(f"v must be an augmenting vertex, and {show(v)} is not")
    return _labelled(graph, sets[0]), _labelled(graph, sets[1])


def connect(
    graph: Any, sigma: Iterable[Any], tau: Iterable[Any], *, seed: int | None = None
) -> Path:
    """Join two independent sets of the same size by Collider moves."""
    graph, seed = as_graph(graph), resolve_seed(seed)
    start, goal = _pair(graph, sigma, tau)
    left, right, removed, added, offsets = _core.connect(graph._adjacency, start, goal, seed)
    overlap = len(np.intersect1d(left, right, assume_unique=True))
    connected = overlap == len(start)
    return Path(
        connected=connected,
        length=len(offsets) - 1,
        largest_hop=2 * int(np.diff(offsets).max(initial=0)),
        overlap=overlap,
        stalled_at=None if connected else (graph._labels.at(left), graph._labels.at(right)),
        seed=seed,
        _graph=graph,
        _start=start,
        _hops=(removed, added, offsets),
    )
