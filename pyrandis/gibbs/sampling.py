"""Exact samples, and the exact marginals of the same laws."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import (
    Progress,
    exactly_one,
    flag,
    natural,
    progress_reporter,
    resolve_seed,
    resolve_threads,
)
from ..graph import Graph, as_graph, as_weighted_graph
from ..graph.labels import Indices, Vertices
from ..graph.weights import NO_WORDS
from .fugacities import Support
from .listing import split
from .tables import resolve_memory, suggesting


class Samples(list[Vertices]):
    """A list of vertex arrays, with the seed that gave it."""

    def __init__(self, sets: Iterable[Vertices], seed: int) -> None:
        super().__init__(sets)
        self.seed = seed


class _Law:
    """One of the three laws, on the vertices that it can choose."""

    whole: Graph
    indices: Indices
    arguments: tuple[_core.Graph, list[float], int | None, NDArray[np.uint64]]

    def __init__(self, graph: Any, k: int | None, fugacity: Any, optimal: bool) -> None:
        exactly_one(k=k, fugacity=fugacity, optimal=flag("optimal", optimal) or None)
        if fugacity is None:
            self.whole = as_weighted_graph(graph) if optimal else as_graph(graph)
            self.indices = np.arange(self.whole.n)
            size = None if k is None else natural("k", k)
            self.arguments = self.whole._adjacency, [], size, self.whole._signed_words()
        else:
            support = Support(graph, fugacity)
            self.whole, self.indices = support.whole, support.indices
            self.arguments = (
                support.graph._adjacency,
                support.floats(),
                None,
                NO_WORDS,
            )


def sample(
    graph: Any,
    num: int = 1,
    *,
    k: int | None = None,
    fugacity: Any = None,
    optimal: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    memory_limit: float | None = None,
    progress: bool | Progress = False,
) -> Samples:
    """Independent exact draws from one of three laws. The result does not depend on `threads`.

    Args:
        k: Uniform among the sets of this size.
        fugacity: The hard-core law. One number, or one for each vertex: a sequence in vertex order
            or a mapping.
        optimal: Uniform among the largest sets or, if the graph has weights, the heaviest.

    Raises:
        OutOfReach: If the graph is too large to count and, for the hard-core law, the fugacity
            too high for coupling from the past.
    """
    law, seed = _Law(graph, k, fugacity, optimal), resolve_seed(seed)
    num = natural("num", num, most=_core.usable_memory() // (200 + 4 * law.whole.n))
    alternative = (
        "best_sets lists optimal sets" if optimal else "metropolis gives approximate samples"
    )
    if fugacity is not None:
        alternative = f"coupling from the past needs a lower fugacity; {alternative}"
    with suggesting(alternative), progress_reporter(progress, "sample") as report:
        vertices, ends = _core.sample(
            *law.arguments,
            num,
            resolve_memory(memory_limit),
            resolve_threads(threads),
            seed,
            report,
        )
    return Samples(split(law.whole, (law.indices[vertices], ends)), seed)


def marginals(
    graph: Any,
    *,
    k: int | None = None,
    fugacity: Any = None,
    optimal: bool = False,
    threads: int | None = None,
    memory_limit: float | None = None,
    progress: bool | Progress = False,
) -> NDArray[np.float64]:
    """For each vertex in vertex order, its exact chance to be in a set that `sample` draws.

    With no law given, it is uniform among all independent sets.

    Raises:
        OutOfReach: If the graph is too large to count.
    """
    law = _Law(graph, k, 1 if k is None and fugacity is None and not optimal else fugacity, optimal)
    result = np.zeros(law.whole.n)
    with (
        suggesting("belief_propagation and the occupancy of metropolis approximate them"),
        progress_reporter(progress, "marginals") as report,
    ):
        result[law.indices] = _core.marginals(
            *law.arguments, resolve_memory(memory_limit), resolve_threads(threads), report
        )
    return np.minimum(result, 1)
