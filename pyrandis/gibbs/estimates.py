"""Estimates with error bars, for graphs too large to count."""

import contextlib
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real, resolve_seed, resolve_threads
from .._core import OutOfReach
from ..graph import Graph, as_graph
from ..search import Interrupted, Solution, solve
from .counting import count, mean_size, partition_function
from .tables import resolve_memory

if TYPE_CHECKING:
    import pandas

Result = TypeVar("Result")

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
# The sweeps that one rare event is allowed to last. More covers longer ones, and widens the errors.
RARE_STAY = 4
# Counting tables of this size take a second or two, and so are tried before a longer attempt.
QUICK_TABLES = 3e8
# Those of this size take less time than the first attempt, and so come before it.
INSTANT_TABLES = 2e7
# In a larger graph, finding that they would not fit takes a good part of an attempt.
LARGEST_INSTANT = 10_000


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


class _Readings(NamedTuple):
    values: Any
    """By leg and chain."""
    grain: float = 0
    """How much one rare event would add to their mean. The scatter does not show an event that no
    chain met, such as a hub that enters the set, so no error is smaller than this."""


class _Stop(NamedTuple):
    """The readings at one fugacity."""

    fugacity: float
    integrals: _Readings
    sizes: _Readings
    frequencies: Any


class _Unsettled(Exception):
    """Says which check the chains fail."""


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

    32 chains rise in fugacity from the empty set, and 32 fall from a set that `solve` finds. Those
    that lag err in opposite directions, and half the difference is the `hysteresis`. The `error`
    combines that with the standard error, and allows for one rare event that no chain met. The two
    legs must agree within chance or 1%, in runs of up to 64 times the usual length.

    Raises:
        OutOfReach: If the chains fail their checks even in longer runs, and Z cannot be counted.
    """
    fugacity = real("fugacity", fugacity, positive=True)
    job = _Integration(graph, effort, seed, threads, progress)
    return job.attempt(
        lambda sweeps: job.log_partition_function(*job.run(sweeps, fugacity)),
        lambda limit: job.exact(_log(partition_function(job.graph, fugacity, memory_limit=limit))),
        "a lower fugacity would",
    )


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
        return estimate_log_partition_function(
            graph, 1, effort=effort, seed=seed, threads=threads, progress=progress
        )
    size = natural("k", k, most=graph.n)
    if size == 0:
        return Estimate(0.0, 0.0, 0.0, seed)
    job = _Integration(graph, effort, seed, threads, progress)
    if size > job.best.upper_bound:
        raise OutOfReach(
            f"there is no set of size {k}: it is proved that none exceeds {job.best.upper_bound}"
        )
    estimate = job.attempt(
        lambda sweeps: job.log_count(size, *job.run(sweeps, None, size)),
        lambda limit: job.exact(_log(count(job.graph, size, memory_limit=limit))),
        f"a smaller k would: the search found a set of {job.best.size}",
    )
    if estimate.value == -math.inf:
        raise OutOfReach(f"there is no set of size {k}: the exact count is 0")
    return estimate


def estimate_curve(
    graph: Any,
    max_fugacity: float,
    *,
    points: int = 20,
    effort: float = 1.0,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> "pandas.DataFrame":
    """Estimate the hard-core law at `points` fugacities up to `max_fugacity`, in one integration.

    Returns:
        A table of `fugacity`, `density`, `log_partition_function` and `entropy`, of which the last
        two are for the whole graph. Each estimate has a column such as `entropy_error`, with one
        standard error. `attrs["seed"]` is the seed.

    Raises:
        OutOfReach: As `estimate_log_partition_function`. The message says how far the checks held.
    """
    import pandas

    top, points = (
        real("max_fugacity", max_fugacity, positive=True),
        natural("points", points, 2, 1000),
    )
    job = _Integration(graph, effort, seed, threads, progress)
    # As the stops of the integration are spaced.
    fugacities = [math.expm1(math.log1p(top) * (i / points) ** 2) for i in range(1, points)] + [top]

    def measured(sweeps: int) -> list[list[Estimate]]:
        stops = job.run(sweeps, top, points=points)
        fugacities[:] = [stop.fugacity for stop in stops]
        return [job.state(stop) for stop in stops]

    def counted(limit: float | None) -> list[list[Estimate]]:
        rows = []
        for fugacity in fugacities:
            size = float(mean_size(job.graph, fugacity, memory_limit=limit))
            total = _log(partition_function(job.graph, fugacity, memory_limit=limit))
            rows.append([job.exact(x) for x in (size, total, total - size * math.log(fugacity))])
        return rows

    rows = job.attempt(measured, counted, "a max_fugacity below that would")
    table = pandas.DataFrame({"fugacity": fugacities})
    units = {"density": max(job.graph.n, 1), "log_partition_function": 1, "entropy": 1}
    for (name, unit), column in zip(units.items(), zip(*rows, strict=True), strict=True):
        table[name] = [estimate.value / unit for estimate in column]
        table[f"{name}_error"] = [estimate.error / unit for estimate in column]
    table.attrs["seed"] = job.seed
    return table


class _Integration:
    """Runs the chains on one graph, and judges their readings."""

    def __init__(
        self,
        graph: Any,
        effort: float,
        seed: int | None,
        threads: int | None,
        progress: bool | Progress,
    ) -> None:
        self.graph, self.seed = Graph._of(as_graph(graph)._adjacency), resolve_seed(seed)
        self.effort = real("effort", effort, positive=True)
        self.threads, self.progress = resolve_threads(threads), progress

    @functools.cached_property
    def best(self) -> Solution:
        effort = SEARCH_EFFORT * max(self.effort, 0.4)
        try:
            return solve(self.graph, effort=effort, seed=self.seed, threads=1)
        except Interrupted:
            raise KeyboardInterrupt from None

    def attempt(
        self,
        measured: Callable[[int], Result],
        counted: Callable[[float | None], Result],
        remedy: str,
    ) -> Result:
        """measured(sweeps) for ever more sweeps, or counted(memory limit) if that is quicker."""
        if INSTANT_TABLES and self.graph.n <= LARGEST_INSTANT:
            with contextlib.suppress(OutOfReach):
                return counted(INSTANT_TABLES)
        sweep = 1 + self.graph.n + self.graph.m / 4
        usual = np.clip(LEG_WORK / sweep, FEWEST_SWEEPS, MOST_SWEEPS)
        first = int(np.clip(self.effort * usual, 16, 1e15))
        longest = max(GROWTH * first, LONGEST_LEG * self.effort * LEG_WORK / sweep)
        lengths = [first * GROWTH**i for i in range(MOST_ATTEMPTS) if first * GROWTH**i <= longest]
        for sweeps in lengths:
            try:
                return measured(sweeps)
            except _Unsettled as failure:
                reason = str(failure)
            if sweeps in {first, lengths[-1]}:
                with contextlib.suppress(OutOfReach):
                    return counted(
                        min(QUICK_TABLES, resolve_memory(None)) if sweeps == first else None
                    )
        raise OutOfReach(
            f"{reason}, in runs of up to {lengths[-1]} sweeps; more effort may help, and {remedy}"
        )

    def run(self, sweeps: int, fugacity: float | None, k: int = 0, points: int = 1) -> list[_Stop]:
        """Up to the fugacity, or else to one at which size k is common."""
        course = fugacity, k, self.best.vertices, sweeps, points
        with progress_reporter(self.progress, "estimate") as report:
            fugacities, readings = _core.integrate(
                self.graph._adjacency, *course, self.threads, self.seed, report
            )
        by_stop = np.moveaxis(readings.reshape(points, 2, -1, 3), 3, 1)
        # A hub that enters the set blocks its neighbours. It can enter only at fugacities up to
        # about 1 / degree, where a sweep spans so much of ln(1 + fugacity).
        degree, top = int(self.graph.degrees().max(initial=1)), math.log1p(fugacities[-1])
        span = 2 * math.sqrt(top * min(top, 1 / degree)) / sweeps
        chains, resting = by_stop[0, 0].size, 1 + sweeps / points / 4
        event = RARE_STAY * degree / chains if self.graph.m else 0
        return [
            _Stop(
                value,
                _Readings(integrals, event * span),
                _Readings(sizes, event * min(value, 1 / degree) / resting),
                frequencies,
            )
            for value, (integrals, sizes, frequencies) in zip(fugacities, by_stop, strict=True)
        ]

    def exact(self, value: float) -> Estimate:
        return Estimate(value, _rounding(value), 0.0, self.seed)

    def log_partition_function(self, stop: _Stop) -> Estimate:
        return self._judged([stop.integrals], self.best.size * math.log1p(stop.fugacity))

    def log_count(self, k: int, stop: _Stop) -> Estimate:
        """|S_k| = Z P(size k) / fugacity^k. The logarithm of P is linearised about the mean."""
        frequencies, size = stop.frequencies, self.best.size
        if np.count_nonzero(frequencies, axis=1).min() < 0.75 * frequencies.shape[1]:
            raise _Unsettled(f"the chains did not settle around size {k}")
        means = frequencies.mean(axis=1, keepdims=True)
        share = np.log(means) + frequencies / means - 1 - k * math.log(stop.fugacity)
        subsets = (
            math.lgamma(size + 1) - math.lgamma(k + 1) - math.lgamma(size - k + 1)
            if k <= size
            else 0
        )
        return self._judged([stop.integrals, _Readings(share)], subsets)

    def state(self, stop: _Stop) -> list[Estimate]:
        """The mean size, ln Z and the entropy."""
        try:
            size, total = self._judged([stop.sizes], 0), self.log_partition_function(stop)
        except _Unsettled as failure:
            raise _Unsettled(f"at fugacity {stop.fugacity:.4g}, {failure}") from None
        energies = _Readings(*(-x * math.log(stop.fugacity) for x in stop.sizes))
        return [size, total, self._pooled([stop.integrals, energies])]

    def _pooled(self, parts: list[_Readings]) -> Estimate:
        """Of a sum. The legs of each part err in opposite directions, and those errors may add."""
        values = _by_chain(parts)
        value, noise = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
        hysteresis = sum(float(abs(np.diff(part.values.mean(axis=1))[0])) for part in parts) / 2
        error = math.hypot(noise, hysteresis, *(part.grain for part in parts))
        return Estimate(value, max(error, _rounding(value)), hysteresis, self.seed)

    def _judged(self, parts: list[_Readings], least: float) -> Estimate:
        """As `_pooled`, if that passes the checks. The subsets of the best set give `least`."""
        estimate = self._pooled(parts)
        value, hysteresis = estimate.value, estimate.hysteresis
        noise = math.sqrt(max(estimate.error**2 - hysteresis**2, 0))
        if hysteresis > max(3 * noise, TOLERANCE * abs(value)):
            raise _Unsettled(
                f"the chains are not in equilibrium: their two legs give {value - hysteresis:.6g} "
                f"and {value + hysteresis:.6g}"
            )
        if noise > max(MOST_NOISE, TOLERANCE * abs(value)):
            values = _by_chain(parts)
            raise _Unsettled(
                f"the chains are not in equilibrium: they give from {values.min():.6g} to "
                f"{values.max():.6g}"
            )
        if value + 3 * estimate.error < least:
            raise _Unsettled(
                f"the chains give {value:.6g}, but one set of {self.best.size} gives at least "
                f"{least:.6g}"
            )
        return estimate


def _by_chain(parts: list[_Readings]) -> Any:
    return np.sum([part.values for part in parts], axis=0).mean(axis=0)


def _rounding(value: float) -> float:
    return 1e-11 * max(abs(value), 1)


def _log(total: Any) -> float:
    import mpmath

    return float(mpmath.log(total))
