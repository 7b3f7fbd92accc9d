"""Finding large independent sets."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Progress, progress_reporter, real, resolve_seed, resolve_threads
from .graph import as_graph
from .labels import Vertices

METHODS = {name.replace("_", "-"): method for name, method in _core.Method.__members__.items()}


@dataclass(frozen=True, eq=False)
class Solution:
    """A checked set, and bounds between which the optimum of this graph lies."""

    vertices: Vertices = field(repr=False)
    size: int
    weight: int | float
    optimal: bool
    """True only if it is proved that no set is better."""
    lower_bound: int | float
    upper_bound: int | float
    method: str
    seed: int
    seconds: float
    trace: NDArray[np.float64] = field(repr=False)
    """Rows of (seconds, weight): the best weight so far against time."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `solution` is the best so far."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.solution = solution


def solve(
    graph: Any,
    *,
    method: str = "auto",
    time_limit: float | None = None,
    effort: float = 1.0,
    threads: int | None = None,
    seed: int | None = None,
    start: Iterable[Any] | None = None,
    progress: bool | Progress = False,
) -> Solution:
    """Find a large independent set.

    Args:
        method: auto, anneal, greedy, min-degree or karp-sipser.
        time_limit: Seconds for the whole call. Without it the amount of work is fixed, and so
            seed and threads fix the result.
        effort: Scales that amount of work, which by default takes seconds.
        threads: Defaults to all cores.
        start: An independent set; the result is at least as large.
        progress: True for a bar, or a function of the fraction done and the best weight.

    Raises:
        Interrupted: On Ctrl-C, with the best set so far.
    """
    began = time.perf_counter()
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    graph, seed = as_graph(graph), resolve_seed(seed)
    first = graph._independent_set(start, "start")
    with progress_reporter(progress, method) as report:
        if time_limit is not None:
            time_limit = max(0.0, real("time_limit", time_limit) - (time.perf_counter() - began))
        indices, upper_bound, trace, interrupted = _core.solve(
            graph._adjacency,
            METHODS[method],
            time_limit,
            real("effort", effort, positive=True),
            resolve_threads(threads),
            seed,
            first,
            report,
        )
    size = len(indices)
    solution = Solution(
        vertices=graph._labels.at(indices),
        size=size,
        weight=size,
        optimal=size == upper_bound,
        lower_bound=size,
        upper_bound=upper_bound,
        method=method,
        seed=seed,
        seconds=time.perf_counter() - began,
        trace=trace.reshape(-1, 2),
    )
    if interrupted:
        raise Interrupted(solution)
    return solution
