"""Parallel tempering."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real, resolve_seed, resolve_threads
from ..graph import as_graph
from ..graph.labels import Indices, Vertices
from .process import MAX_STEPS, most_chains, recording_times


@dataclass(frozen=True, eq=False)
class Tempering:
    """The result of `tempering`. `states` and `sizes` are in the order of `fugacities`."""

    fugacities: NDArray[np.float64] = field(repr=False)
    states: list[Vertices] = field(repr=False)
    """The last set at each fugacity."""
    times: Indices = field(repr=False)
    sizes: Indices = field(repr=False)
    """A row for each fugacity, with the size at each of `times`."""
    best: Vertices = field(repr=False)
    """A largest set visited."""
    swap_rates: NDArray[np.float64] = field(repr=False)
    """The mean chance of an exchange between each fugacity and the next. Where it is near 0, the
    ladder needs more rungs."""
    round_trips: int
    """How often a set went from the first fugacity to the last and back. Without many, the high
    fugacities may be out of equilibrium."""
    steps: int
    seed: int


def tempering(
    graph: Any,
    fugacities: Iterable[float],
    steps: int,
    *,
    start: Iterable[Any] | None = None,
    times: Iterable[int] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> Tempering:
    """Run a Metropolis chain at each fugacity, and let neighbouring ones exchange their sets.

    Each fugacity keeps its hard-core law, and a set that is stuck at a high one can come loose at a
    low one.

    Args:
        fugacities: In rising or falling order.
        steps: For each chain.
        start: The first set of every chain. The default is the empty set.
        times: When to record the sizes. The default is 100 even intervals.
        threads: They do not affect the result.
    """
    graph, seed = as_graph(graph), resolve_seed(seed)
    if not isinstance(fugacities, Iterable):
        raise TypeError(f"fugacities must be a sequence of numbers, not {fugacities!r}")
    ladder = [real("each of fugacities", value, positive=True) for value in fugacities]
    natural("the number of fugacities", len(ladder), 1, most_chains(graph))
    if sorted(ladder) not in (ladder, ladder[::-1]):
        raise ValueError(f"fugacities must be in rising or falling order, not {ladder}")
    steps = natural("steps", steps, most=MAX_STEPS)
    first, recorded = graph._independent_set(start, "start"), recording_times(times, steps)
    with progress_reporter(progress, "tempering") as report:
        states, sizes, best, round_trips, swap_rates = _core.tempering(
            graph._adjacency, ladder, first, steps, recorded, resolve_threads(threads), seed, report
        )
    return Tempering(
        fugacities=np.array(ladder),
        states=[graph._labels.at(state) for state in states],
        times=np.array(recorded, dtype=np.int64),
        sizes=sizes.reshape(len(ladder), len(recorded)),
        best=graph._labels.at(best),
        swap_rates=swap_rates,
        round_trips=round_trips,
        steps=steps,
        seed=seed,
    )
