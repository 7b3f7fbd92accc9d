"""Estimates with error bars, for graphs too large to count."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real, resolve_seed, resolve_threads
from ..graph import Graph, as_graph


@dataclass(frozen=True)
class Estimate:
    """An estimate of a natural logarithm."""

    value: float
    error: float
    """One standard error, with `hysteresis` added in quadrature."""
    hysteresis: float
    """Half the difference between the way up and the way down. If it makes up most of the error,
    the chains were out of equilibrium, and more effort will help."""
    seed: int


def estimate_log_partition_function(
    graph: Any,
    fugacity: float,
    *,
    effort: float = 1.0,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> Estimate:
    """Estimate ln Z by thermodynamic integration."""
    fugacity = real("fugacity", fugacity, positive=True)
    return _estimate(as_graph(graph), fugacity, 0, effort, resolve_seed(seed), threads, progress)


def estimate_log_count(
    graph: Any,
    k: int | None = None,
    *,
    effort: float = 1.0,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> Estimate:
    """Estimate the logarithm of `count(graph, k)` by thermodynamic integration."""
    graph, seed = as_graph(graph), resolve_seed(seed)
    if k is None:
        return _estimate(graph, 1.0, 0, effort, seed, threads, progress)
    if natural("k", k, most=graph.n) == 0:
        return Estimate(0.0, 0.0, 0.0, seed)
    return _estimate(graph, None, int(k), effort, seed, threads, progress)


def _estimate(
    graph: Graph,
    fugacity: float | None,
    k: int,
    effort: float,
    seed: int,
    threads: int | None,
    progress: bool | Progress,
) -> Estimate:
    effort = real("effort", effort, positive=True)
    with progress_reporter(progress, "estimate") as report:
        used, trips = _core.integrate(
            graph._adjacency, fugacity, k, effort, resolve_threads(threads), seed, report
        )
    rising, falling, frequency = np.array(trips).T
    values = (rising + falling) / 2
    if fugacity is None:
        # |S_k| = Z P(size k) / fugacity^k. The logarithm of P is linearised about the mean.
        if np.count_nonzero(frequency) < len(frequency) / 2:
            raise _core.OutOfReach(
                f"the chains rarely or never reached a set of size {k}; there may be none"
            )
        values += math.log(frequency.mean()) + frequency / frequency.mean() - 1 - k * math.log(used)
    hysteresis = float(abs(falling.mean() - rising.mean()) / 2)
    error = math.hypot(values.std(ddof=1) / math.sqrt(len(values)), hysteresis)
    return Estimate(float(values.mean()), error, hysteresis, seed)
