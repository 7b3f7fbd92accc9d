"""Growing an independent set while keeping most of it (Theorems 3 and 4)."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from .. import _core
from .._arguments import decimal, real, resolve_seed, resolve_threads
from ..graph import Graph, as_graph
from ..graph.labels import Indices, Labels, Vertices
from ..search import EffortOptions, with_defaults


@dataclass(frozen=True, eq=False)
class Expansion:
    """A set that keeps enough of sigma, and a bound on the size of all such sets."""

    vertices: Vertices = field(repr=False)
    size: int
    overlap: int
    optimal: bool
    upper_bound: int
    seed: int


@dataclass(frozen=True, eq=False)
class Verdict:
    """Yes with a witness, no by a proof, or unknown. As a truth value, unknown is an error."""

    answer: bool | None
    witness: Vertices | None = field(repr=False)
    seed: int

    def __bool__(self) -> bool:
        if self.answer is None:
            raise ValueError("the answer is unknown; test .answer, or give more effort")
        return self.answer


def pure_graph(graph: Any, sigma: Iterable[Any]) -> Graph:
    """The graph of the vertices outside sigma with no neighbour in it, with their labels."""
    graph = as_graph(graph)
    adjacency, kept = _core.pure_graph(graph._adjacency, graph._independent_set(sigma, "sigma"))
    return Graph._of(adjacency, Labels(graph._labels.at(kept)))


def expand(
    graph: Any, sigma: Iterable[Any], delta: float = 0, **options: Unpack[EffortOptions]
) -> Expansion:
    """The largest independent set found that keeps at least (1 - delta) |sigma| of sigma."""
    graph = as_graph(graph)
    return _expand(graph, graph._independent_set(sigma, "sigma"), delta, None, options)


def is_expandable(
    graph: Any, sigma: Iterable[Any], gamma: float, delta: float, **options: Unpack[EffortOptions]
) -> Verdict:
    """Whether some set of (1 + gamma) |sigma| vertices keeps (1 - delta) |sigma| of sigma.

    Both sizes are rounded up exactly, and a float such as 0.1 stands for its decimal.
    """
    graph = as_graph(graph)
    start = graph._independent_set(sigma, "sigma")
    target = min(math.ceil((1 + decimal("gamma", gamma)) * len(start)), graph.n + 1)
    found = _expand(graph, start, delta, target, options)
    if found.size >= target:
        return Verdict(True, found.vertices, found.seed)
    return Verdict(False if found.upper_bound < target else None, None, found.seed)


def _expand(
    graph: Graph,
    sigma: Indices,
    delta: float,
    target: int | None,
    options: EffortOptions,
) -> Expansion:
    settings = with_defaults(options, EffortOptions)
    seed, time_limit = resolve_seed(settings["seed"]), settings["time_limit"]
    found, bound = _core.expand(
        graph._adjacency,
        sigma,
        math.ceil((1 - decimal("delta", delta, most=1)) * len(sigma)),
        target,
        None if time_limit is None else real("time_limit", time_limit),
        real("effort", settings["effort"], positive=True),
        resolve_threads(settings["threads"]),
        seed,
    )
    overlap = len(np.intersect1d(found, sigma, assume_unique=True))
    return Expansion(graph._labels.at(found), len(found), overlap, len(found) == bound, bound, seed)
