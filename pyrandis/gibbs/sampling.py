"""Exact samples."""

from collections.abc import Iterable
from typing import Any

from .. import _core
from .._arguments import (
    Progress,
    exactly_one,
    natural,
    progress_reporter,
    real,
    resolve_seed,
    resolve_threads,
)
from ..graph import as_graph
from ..labels import Vertices
from .counting import resolve_memory, split, suggesting


class Samples(list[Vertices]):
    """A list of vertex arrays, with the seed that gave it."""

    def __init__(self, sets: Iterable[Vertices], seed: int) -> None:
        super().__init__(sets)
        self.seed = seed


def sample(
    graph: Any,
    num: int = 1,
    *,
    k: int | None = None,
    fugacity: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    memory_limit: float | None = None,
    progress: bool | Progress = False,
) -> Samples:
    """Independent exact draws: uniform among the k-sets, or from the hard-core law.

    The result does not depend on `threads`.

    Raises:
        OutOfReach: If the graph is too large to count and, for the hard-core law, the fugacity
            too high for coupling from the past.
    """
    graph, seed = as_graph(graph), resolve_seed(seed)
    exactly_one(k=k, fugacity=fugacity)
    alternative = "metropolis gives approximate samples"
    if k is None:
        alternative = f"coupling from the past needs a lower fugacity; {alternative}"
    with suggesting(alternative), progress_reporter(progress, "sample") as report:
        ragged = _core.sample(
            graph._adjacency,
            natural("num", num, most=_core.usable_memory() // (200 + 4 * graph.n)),
            None if k is None else natural("k", k),
            0 if fugacity is None else real("fugacity", fugacity, positive=True),
            resolve_memory(memory_limit),
            resolve_threads(threads),
            seed,
            report,
        )
    return Samples(split(graph, ragged), seed)
