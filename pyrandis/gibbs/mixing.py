"""How fast the Metropolis process mixes: exactly on small graphs, and measured on large ones."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import real
from .._core import OutOfReach
from ..graph import Graph, as_graph
from .listing import independent_sets
from .process import Run

Matrix: TypeAlias = NDArray[np.float64]

MAX_STATES = 4096
# Beyond 2^40 steps, one step changes the distance by less than its rounding error.
MAX_DOUBLINGS = 40
# An autocorrelation time of this many gaps between records is overstated by under 2%.
RESOLVED = 5
# The length of the series when a run is continued in order to be recorded more closely.
RECORDS = 1 << 17


def mixing_time(graph: Any, fugacity: float) -> int:
    """The first t at which, from every start, the total variation distance is below 1/e.

    The paper's definition gives one less.

    Raises:
        OutOfReach: If there are more than 4096 independent sets, or t exceeds 2^40.
    """
    graph, fugacity = as_graph(graph), real("fugacity", fugacity, positive=True)
    if graph.n > 0 and graph.m == 0 and fugacity == 1:
        raise ValueError("with no edges and fugacity 1 the chain is periodic, and never mixes")
    step, stationary = _transitions(graph, fugacity)

    def unmixed(laws: Matrix) -> Matrix:
        return laws.compress(np.abs(laws - stationary).sum(axis=1) / 2 >= 1 / math.e, axis=0)

    laws = unmixed(np.eye(len(step)))
    if len(laws) == 0:
        return 0
    powers = [step]
    while len(unmixed(powers[-1])):
        if len(powers) > MAX_DOUBLINGS:
            raise OutOfReach(f"the mixing time exceeds 2^{MAX_DOUBLINGS} steps")
        powers.append(_multiply(powers[-1], powers[-1]))
    # A start's distance never grows, so only the starts still unmixed are carried on.
    last_unmixed = 0
    for exponent in reversed(range(len(powers) - 1)):
        later = unmixed(_multiply(laws, powers[exponent]))
        if len(later):
            laws, last_unmixed = later, last_unmixed + 2**exponent
    return last_unmixed + 1


def _transitions(graph: Graph, fugacity: float) -> tuple[Matrix, Matrix]:
    index: dict[frozenset[int], int] = {}
    for listed in independent_sets(Graph._of(graph._adjacency)):
        index[frozenset(listed.tolist())] = len(index)
        if max(len(index), 2 ** len(listed)) > MAX_STATES:
            raise OutOfReach(
                f"the graph has more than {MAX_STATES} independent sets; "
                "autocorrelation_time and chain_agreement measure mixing from runs of metropolis"
            )
    step = np.zeros((len(index), len(index)))
    for members, i in index.items():
        for v in members:
            step[i, index[members - {v}]] = min(1, 1 / fugacity) / graph.n
            step[index[members - {v}], i] = min(1, fugacity) / graph.n
    np.fill_diagonal(step, np.maximum(0, 1 - step.sum(axis=1)))
    log_weights = np.array([len(members) for members in index]) * math.log(fugacity)
    weights = np.exp(log_weights - log_weights.max())
    return step, weights / weights.sum()


def _multiply(laws: Matrix, step: Matrix) -> Matrix:
    """In blocks, between which Ctrl-C is heard. Rescaling keeps rounding errors from doubling."""
    product = np.concatenate([laws[row : row + 64] @ step for row in range(0, len(laws), 64)])
    product /= product.sum(axis=1, keepdims=True)
    return product


def _series(run: Run | ArrayLike) -> tuple[Matrix, float]:
    """The values after the burn-in, and the steps between them."""
    if not isinstance(run, Run):
        return np.asarray(run, dtype=float), 1.0
    gaps = np.diff(run.times)
    if len(gaps) == 0 or gaps.max() - gaps.min() > 1:
        raise ValueError("the run must be recorded at evenly spaced times")
    return run.sizes[len(run.sizes) // 2 :].astype(float), float(gaps.mean())


def autocorrelation_time(run: Run | ArrayLike) -> float:
    """The steps after which the size has forgotten its value.

    It is 1 + 2 * (the sum of the autocorrelations), with Sokal's window of five such times.

    For a series of values it is in samples. For a run it is in steps, and is that of the size over
    the second half. If the records are too far apart to show it, the chain is continued for up to
    half as many steps again, and recorded more closely.
    """
    values, gap = _series(run)
    time = _integrated_time(values)
    if isinstance(run, Run):
        span, recorded = int(run.times[-1] - run.times[0]) // 2, gap
        while gap > 1 and (time is None or time < RESOLVED):
            if time is None and len(values) >= RECORDS // 8:
                break
            if run._chain is None:
                raise ValueError(
                    f"records {recorded:.0f} steps apart do not show the autocorrelation time, "
                    "and an unpickled run cannot resume; record more times"
                )
            gap = max(1, min(int(gap) // 8, span // RECORDS))
            steps = min(span, gap * RECORDS)
            values = run.resume(steps, times=range(0, steps + 1, gap)).sizes.astype(float)
            time = _integrated_time(values)
    if time is None:
        raise ValueError(
            "the series does not vary, or is shorter than 20 autocorrelation times; run for longer"
        )
    return time * gap


def _integrated_time(values: Matrix) -> float | None:
    """In samples. None if the series is too short to tell."""
    if len(values) < 20 or values.min() == values.max():
        return None
    spectrum = np.fft.rfft(values - values.mean(), 2 * len(values))
    covariances = np.fft.irfft(np.abs(spectrum) ** 2)[: len(values)]
    sums = 2 * np.cumsum(covariances / covariances[0]) - 1
    window = int(np.argmax(np.arange(len(values)) >= 5 * np.maximum(sums, 1)))
    return None if window > len(values) / 4 else float(sums[window])


def has_settled(earlier: ArrayLike, later: ArrayLike) -> bool:
    """Whether the later series spans many autocorrelation times, and the earlier one, which is
    spaced alike, has the same mean within four standard errors."""
    before, after = np.asarray(earlier, dtype=float), np.asarray(later, dtype=float)
    time = _integrated_time(after)
    if time is None:
        return False
    variance = after.var() * max(time, 1) * (1 / len(before) + 1 / len(after))
    return bool((after.mean() - before.mean()) ** 2 < 4**2 * variance)


def chain_agreement(runs: Sequence[Run | ArrayLike]) -> float:
    """The split R-hat of Gelman and Rubin: near 1 if the chains agree, above 1.05 if they do not.

    For runs it is that of the size over the second half. It can show that chains have not mixed,
    never that they have.
    """
    series = [_series(run)[0] for run in runs]
    half = min(map(len, series), default=0) // 2
    if len(series) < 2 or half < 2:
        raise ValueError("runs must hold at least two chains with at least four values each")
    parts = np.array([part for values in series for part in (values[:half], values[-half:])])
    within, between = parts.var(axis=1, ddof=1).mean(), parts.mean(axis=1).var(ddof=1)
    if within == 0:
        return math.inf if between > 0 else 1.0
    return math.sqrt((half - 1) / half + between / within)
