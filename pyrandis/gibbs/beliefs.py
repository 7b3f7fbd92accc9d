"""Belief propagation."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real, resolve_seed, resolve_threads
from .fugacities import Support


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The Bethe approximation to the hard-core law of one graph."""

    marginals: NDArray[np.float64] = field(repr=False)
    """For each vertex in vertex order, the chance that it is in the set."""
    log_partition_function: float
    entropy: float
    """Like ln Z, it is that of the whole graph."""
    converged: bool
    """If not, the values are those of the last sweep, and approximate nothing."""
    sweeps: int
    seed: int


def belief_propagation(
    graph: Any,
    fugacity: Any,
    *,
    start: Iterable[Any] | None = None,
    tolerance: float = 1e-9,
    max_sweeps: int = 1000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> Beliefs:
    """Approximate the marginals, ln Z and the entropy of the hard-core law.

    It is exact on forests, close on large random graphs below condensation, and may be far off on a
    graph with many short cycles.

    Args:
        fugacity: One number, or one for each vertex: a sequence in vertex order or a mapping.
        start: An independent set. If it lies in a cluster, the result describes that cluster alone.
        tolerance: It has converged when no message changes by this fraction of itself in a sweep.
        seed: For the order of the updates. The `threads` do not affect the result.
    """
    support, seed = Support(graph, fugacity), resolve_seed(seed)
    graph, fugacities = support.whole, support.spread(support.floats())
    first = None if start is None else graph._independent_set(start, "start")
    if real("tolerance", tolerance, positive=True) >= 1:
        raise ValueError(f"tolerance must be below 1, not {tolerance}")
    limits = float(tolerance), natural("max_sweeps", max_sweeps, 1)
    with progress_reporter(progress, "belief propagation") as report:
        found = _core.belief_propagation(
            graph._adjacency, fugacities, first, *limits, resolve_threads(threads), seed, report
        )
    return Beliefs(*found, seed)
