"""Estimates with error bars, for graphs too large to count."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real, resolve_seed, resolve_threads
from .._core import OutOfReach
from ..graph import Graph, as_graph
from ..search import Interrupted, Solution, solve
from .counting import count, partition_function, resolve_memory

# The work of one leg at effort 1, in vertices and quarter edges visited, and its range in sweeps.
LEG_WORK = 1e7
FEWEST_SWEEPS, MOST_SWEEPS = 100, 20_000
# An attempt that fails its checks is repeated at this many times the length, and so on while a
# leg stays below the limit, in multiples of LEG_WORK. More answers more, and refuses later.
GROWTH = 4
MOST_ATTEMPTS = 4
LONGEST_LEG = 64
# The legs agree if they differ by chance, or by less than this part of the value.
TOLERANCE = 0.005
# Chains that scatter more than this and that part are stuck in different places.
MOST_NOISE = 0.15
# The effort of the search for a large set, as a part of the estimate's.
SEARCH_EFFORT = 0.25
# Counting tables of this size take a second or two, and so are tried before a longer attempt.
QUICK_TABLES = 3e8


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
    """Estimate ln Z by thermodynamic integration.

    Raises:
        OutOfReach: If the chains fail their checks even in longer runs, and Z cannot be counted.
    """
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
    """Estimate the logarithm of `count(graph, k)` by thermodynamic integration.

    Raises:
        OutOfReach: As `estimate_log_partition_function`, and if it is proved that the count is 0.
    """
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
    """Of ln Z at a fugacity, or else of the logarithm of the number of k-sets."""
    effort, workers = real("effort", effort, positive=True), resolve_threads(threads)
    graph = Graph._of(graph._adjacency)
    try:
        best = solve(graph, effort=SEARCH_EFFORT * max(effort, 0.4), seed=seed, threads=1)
    except Interrupted:
        raise KeyboardInterrupt from None
    if k > best.upper_bound:
        raise OutOfReach(
            f"there is no set of size {k}: it is proved that none exceeds {best.upper_bound}"
        )

    work = 1 + graph.n + graph.m / 4
    sweeps = int(np.clip(effort * np.clip(LEG_WORK / work, FEWEST_SWEEPS, MOST_SWEEPS), 16, 1e15))
    longest = max(GROWTH * sweeps, LONGEST_LEG * effort * LEG_WORK / work)
    lengths = [sweeps * GROWTH**i for i in range(MOST_ATTEMPTS) if sweeps * GROWTH**i <= longest]
    for length in lengths:
        with progress_reporter(progress, "estimate") as report:
            used, rows = _core.integrate(
                graph._adjacency, fugacity, k, best.vertices, length, workers, seed, report
            )
        outcome = _judge(np.array(rows).T, used, k, best, seed)
        if isinstance(outcome, Estimate):
            return outcome
        if length in {lengths[0], lengths[-1]}:
            memory = None if length == lengths[-1] else min(QUICK_TABLES, resolve_memory(None))
            if exact := _counted(graph, fugacity, k, memory, seed):
                return exact
    raise OutOfReach(
        f"{outcome}, in runs of up to {lengths[-1]} sweeps; more effort may help, and "
        + (
            f"a smaller k would: the search found a set of {best.size}"
            if k
            else "a lower fugacity would"
        )
    )


def _judge(legs: Any, fugacity: float, k: int, best: Solution, seed: int) -> Estimate | str:
    """The estimate from the chains' integrals and frequencies, or the check that they fail."""
    parts = [legs[:2]]
    if k:
        # |S_k| = Z P(size k) / fugacity^k. The logarithm of P is linearised about the mean.
        frequencies = legs[2:]
        if np.count_nonzero(frequencies, axis=1).min() < 0.75 * frequencies.shape[1]:
            return f"the chains did not settle around size {k}"
        means = frequencies.mean(axis=1, keepdims=True)
        parts.append(np.log(means) + frequencies / means - 1 - k * math.log(fugacity))
    values = np.sum(parts, axis=0).mean(axis=0)
    value, noise = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    hysteresis = sum(float(abs(np.diff(part.mean(axis=1))[0])) for part in parts) / 2
    if hysteresis > max(3 * noise, TOLERANCE * abs(value)):
        return (
            f"the chains are not in equilibrium: their two legs give {value - hysteresis:.6g} "
            f"and {value + hysteresis:.6g}"
        )
    if noise > max(MOST_NOISE, TOLERANCE * abs(value)):
        spread = f"from {values.min():.6g} to {values.max():.6g}"
        return f"the chains are not in equilibrium: they give {spread}"
    # The subsets of one set are a part of the whole.
    if k > best.size:
        least = 0.0
    elif k:
        least = math.lgamma(best.size + 1) - math.lgamma(k + 1) - math.lgamma(best.size - k + 1)
    else:
        least = best.size * math.log1p(fugacity)
    error = max(math.hypot(noise, hysteresis), _rounding(value))
    if value + 3 * error < least:
        return f"the chains give {value:.6g}, but one set of {best.size} gives at least {least:.6g}"
    return Estimate(value, error, hysteresis, seed)


def _rounding(value: float) -> float:
    return 1e-11 * max(abs(value), 1)


def _counted(
    graph: Graph, fugacity: float | None, k: int, memory_limit: float | None, seed: int
) -> Estimate | None:
    import mpmath

    try:
        if fugacity is None:
            total = count(graph, k, memory_limit=memory_limit)
        else:
            total = partition_function(graph, fugacity, memory_limit=memory_limit)
    except OutOfReach:
        return None
    if total == 0:
        raise OutOfReach(f"there is no set of size {k}: the exact count is 0")
    value = float(mpmath.log(total))
    return Estimate(value, _rounding(value), 0.0, seed)
