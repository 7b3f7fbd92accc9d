"""The landscape of a large graph, as the Metropolis process sees it."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import decimal
from ..gibbs.process import metropolis
from ..graph import as_graph
from ..graph.labels import Indices


def chain_overlaps(
    graph: Any,
    fugacity: float,
    steps: int,
    chains: int = 8,
    *,
    start: Iterable[Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Indices:
    """How many vertices the last states of independent chains share, pair by pair.

    The diagonal holds their sizes.
    """
    graph = as_graph(graph)
    runs = metropolis(
        graph, fugacity, steps, start=start, seed=seed, chains=chains, times=[], threads=threads
    )
    states = [graph._labels.indices(run.vertices) for run in runs]
    overlaps = np.empty((len(states), len(states)), dtype=np.int64)
    for row, state in zip(overlaps, states, strict=True):
        chosen = np.bincount(state, minlength=graph.n)
        row[:] = [chosen[other].sum() for other in states]
    return overlaps


def escape_times(
    graph: Any,
    sigma: Iterable[Any],
    fugacity: float,
    steps: int,
    chains: int = 8,
    *,
    fraction: float = 0.5,
    seed: int | None = None,
    threads: int | None = None,
) -> NDArray[np.float64]:
    """For chains started at sigma, the step at which each has at most `fraction` of it left.

    It is infinite for a chain that is still nearer after `steps`.
    """
    start = sigma if isinstance(sigma, np.ndarray) else list(sigma)
    left = math.floor(decimal("fraction", fraction, most=1) * len(start))
    runs = metropolis(
        graph,
        fugacity,
        steps,
        start=start,
        seed=seed,
        chains=chains,
        times=[],
        until_overlap=left,
        threads=threads,
    )
    return np.array(
        [math.inf if run.hitting_time is None else run.hitting_time for run in runs], dtype=float
    )
