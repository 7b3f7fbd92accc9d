"""Lazy lists of sets. Each set comes once, as an array in vertex order."""

from collections.abc import Iterator
from typing import Any

from .. import _core
from .._arguments import natural
from ..graph import Graph, as_graph, as_weighted_graph
from ..graph.labels import Indices, Vertices
from ..search import rules_out
from .tables import resolve_memory

# A graph whose circuit fits this is ranked through it, and any other by the solver. More makes the
# later sets of more graphs quick, and the first one slower.
RANKING_MEMORY = 4e8
RANKING_MEMORY_PER_VERTEX = 1000
LARGEST_BATCH = 4096


def split(graph: Graph, ragged: tuple[Indices, list[int]]) -> list[Vertices]:
    """Sets that the core returns end to end."""
    labels, ends = graph._labels.at(ragged[0]), ragged[1]
    return [labels[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]


def _listed(graph: Graph, stream: _core.SetStream) -> Iterator[Vertices]:
    # The core runs ahead by at most a part of what has been used.
    listed = 0
    while sets := split(graph, stream.take(min(1 + listed // 4, LARGEST_BATCH))):
        listed += len(sets)
        yield from sets


def independent_sets(graph: Any, k: int | None = None) -> Iterator[Vertices]:
    """Every independent set, or every one of size k."""
    graph = as_graph(graph)
    size = None if k is None else natural("k", k)

    def sets() -> Iterator[Vertices]:
        if not size or not rules_out(graph, size, "exact"):
            yield from _listed(graph, _core.independent_sets(graph._adjacency, size))

    return sets()


def best_sets(graph: Any, *, weights: Any = None) -> Iterator[Vertices]:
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


def maximal_sets(graph: Any, min_size: int = 0) -> Iterator[Vertices]:
    """The independent sets of at least this size to which no vertex can be added.

    Weights play no part.
    """
    graph = as_weighted_graph(graph, False)
    return _listed(graph, _core.maximal_sets(graph._adjacency, natural("min_size", min_size)))


def maximal_cliques(graph: Any, min_size: int = 0) -> Iterator[Vertices]:
    """The cliques of at least this size to which no vertex can be added. Weights play no part."""
    graph = as_weighted_graph(graph, False)
    return _listed(graph, _core.maximal_cliques(graph._adjacency, natural("min_size", min_size)))
