"""The clusters of S_k, on graphs small enough to list it (Theorem 2)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import decimal, natural, real
from ..graph import Graph, as_graph
from ..graph.labels import Indices, Vertices

MAX_SETS = 5_000_000


@dataclass(frozen=True, eq=False)
class _Classes:
    labels: Indices = field(repr=False)
    """The class of each row of `sets`."""
    sizes: Indices
    """The number of sets in each class."""
    _graph: Graph = field(repr=False)
    _members: NDArray[np.uint16] = field(repr=False)

    @cached_property
    def sets(self) -> Vertices:
        """S_k, a set to a row."""
        width = len(self._members) // max(len(self.labels), 1)
        return self._graph._labels.at(
            self._members.reshape(len(self.labels), width).astype(np.int64)
        )

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> Vertices:
        """The sets of one class."""
        return self.sets.compress(self.labels == range(len(self))[index], axis=0)


@dataclass(frozen=True, eq=False)
class Clusters(_Classes):
    """The components of S_k, the largest first. Distance is the size of a symmetric difference."""

    separations: NDArray[np.float64]
    """The distance from each cluster to the nearest other; infinite if there is none."""
    connecting_distance: int
    """The least distance at which S_k is one cluster."""


@dataclass(frozen=True, eq=False)
class Partition(_Classes):
    """The classes of Proposition 4. The last holds the sets left over, and may be empty."""

    good: NDArray[np.bool_] = field(repr=False)
    """Whether each row of `sets` is good."""


def _limit(graph: Graph, k: int, max_sets: int) -> int:
    """No more than fit the memory."""
    fitting = _core.usable_memory() // (graph.n + 4 * k + 150)
    return min(natural("max_sets", max_sets, most=2**31), fitting)


def clusters(graph: Any, k: int, distance: int = 2, *, max_sets: int = MAX_SETS) -> Clusters:
    """The components of S_k under hops of at most `distance`; 2 is a swap of one vertex.

    Raises:
        OutOfReach: If there are more than `max_sets` sets, or than fit the memory.
    """
    graph = as_graph(graph)
    k = min(natural("k", k), graph.n + 1)
    swaps = min(natural("distance", distance, 2) // 2, graph.n + 1)
    members, firsts, links, connecting = _core.clusters(
        graph._adjacency, k, swaps, _limit(graph, k, max_sets)
    )
    _, found, sizes = np.unique(firsts, return_inverse=True, return_counts=True)
    order = np.argsort(-sizes, kind="stable")
    labels = np.argsort(order)[found]
    # In a minimum spanning tree each cluster has a link to a nearest neighbour.
    separations = np.full(len(sizes), math.inf)
    for end in (links[::3], links[1::3]):
        np.minimum.at(separations, labels[end], 2 * links[2::3])
    return Clusters(labels, sizes[order], graph, members, separations, 2 * connecting)


def partition(
    graph: Any, k: int, b1: float, b2: float, gamma: float = 0, *, max_sets: int = MAX_SETS
) -> Partition:
    """The good sets and the partition of Proposition 4, in time up to the square of |S_k|.

    A set is good if no k-set has overlap from (1 - b1) k to (1 - b2) k with it, and those with
    greater overlap are at most a fraction exp(-gamma n) of S_k.
    """
    graph = as_graph(graph)
    k = min(natural("k", k, 1), graph.n + 1)
    far, near = decimal("b1", b1, most=1), decimal("b2", b2)
    if not 0 < near < far:
        raise ValueError(f"b2 must lie strictly between 0 and b1 = {b1}, not {b2}")
    fraction = math.exp(-real("gamma", gamma) * graph.n)
    members, good, classes = _core.partition(
        graph._adjacency,
        k,
        math.ceil(near * k),
        math.floor(far * k),
        fraction,
        _limit(graph, k, max_sets),
    )
    leftover = classes.max(initial=-1) + 1
    labels = np.where(classes < 0, leftover, classes)
    return Partition(labels, np.bincount(labels, minlength=leftover + 1), graph, members, good)


def overlap_profile(graph: Any, sigma: Iterable[Any], k: int | None = None) -> Indices:
    """Entry o is the number of k-sets that share exactly o vertices with sigma.

    k defaults to the size of sigma. The time is in proportion to |S_k|.
    """
    graph = as_graph(graph)
    centre = graph._independent_set(sigma, "sigma").tolist()
    return _core.overlap_profile(
        graph._adjacency, centre, len(centre) if k is None else natural("k", k)
    )
