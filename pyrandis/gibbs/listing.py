"""Lazy lists of sets. Each set comes once, as an array in vertex order."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .. import _core
from .._arguments import natural
from ..graph import Graph, as_graph, as_weighted_graph
from ..graph.labels import Ragged, Vertices
from ..search import rules_out
from .tables import resolve_memory

# A graph whose circuit fits this is ranked through it, and any other by the solver. More makes the
# later sets of more graphs quick, and the first one slower.
RANKING_MEMORY = 4e8
RANKING_MEMORY_PER_VERTEX = 1000
LARGEST_BATCH = 4096
# No set of a graph with so few vertices is slow to come.
TINY = 32


def split(graph: Graph, ragged: Ragged) -> list[Vertices]:
    """Sets that the core returns end to end."""
    labels, ends = graph._labels.at(ragged[0]), ragged[1]
    return [labels[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]


class Listed(Iterator[Vertices]):
    """The sets one by one or, for a writer, as the core's batches."""

    def __init__(self, graph: Graph, begin: Callable[[], _core.SetStream | None]) -> None:
        self.batches = _batches(begin, tiny=graph.n <= TINY)
        self._sets = itertools.chain.from_iterable(map(partial(split, graph), self.batches))

    def __iter__(self) -> Iterator[Vertices]:
        return self._sets

    def __next__(self) -> Vertices:
        return next(self._sets)


def _batches(begin: Callable[[], _core.SetStream | None], *, tiny: bool) -> Iterator[Ragged]:
    """The core runs ahead by at most a part of what has been used."""
    stream, listed = begin(), 0
    while stream:
        batch = stream.take(min((64 if tiny else 1) + listed // 4, LARGEST_BATCH), tiny)
        if not batch[1]:
            return
        listed += len(batch[1])
        yield batch


def _listed(graph: Graph, stream: _core.SetStream) -> Listed:
    return Listed(graph, lambda: stream)


def independent_sets(graph: Any, k: int | None = None) -> Listed:
    """Every independent set, or every one of size k."""
    graph = as_graph(graph)
    size = None if k is None else natural("k", k)

    def begin() -> _core.SetStream | None:
        if size and rules_out(graph, size, "exact"):
            return None
        return _core.independent_sets(graph._adjacency, size)

    return Listed(graph, begin)


def best_sets(graph: Any, *, weights: Any = None) -> Listed:
    """Every independent set, in order of falling size or weight. The order is proved.

    It suits any graph that `solve` proves. Unless the graph is also easy to count, a set that is
    worse than the last takes up to one proof for each vertex of that one.

    Args:
        weights: As for `Graph`, in place of the graph's own.
    """
    graph = as_weighted_graph(graph, weights)
    words = graph._signed_words()
    memory = min(RANKING_MEMORY + RANKING_MEMORY_PER_VERTEX * graph.n, resolve_memory(None))
    try:
        return _listed(graph, _core.ranked_sets(graph._adjacency, words, memory))
    except _core.OutOfReach:
        return _listed(graph, _core.best_sets(graph._adjacency, words))


def maximal_sets(graph: Any, min_size: int = 0) -> Listed:
    """The independent sets of at least this size to which no vertex can be added.

    Weights play no part.
    """
    graph = as_weighted_graph(graph, False)
    return _listed(graph, _core.maximal_sets(graph._adjacency, natural("min_size", min_size)))


def maximal_cliques(graph: Any, min_size: int = 0) -> Listed:
    """The cliques of at least this size to which no vertex can be added. Weights play no part."""
    graph = as_weighted_graph(graph, False)
    return _listed(graph, _core.maximal_cliques(graph._adjacency, natural("min_size", min_size)))
