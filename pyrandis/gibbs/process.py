"""The Metropolis process."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict, Unpack, overload

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import (
    Progress,
    natural,
    progress_reporter,
    real,
    require_known,
    resolve_seed,
    resolve_threads,
)
from ..graph import Graph, as_graph
from ..graph.labels import Indices, Vertices

# The rejection-free form waits at most 2^62 steps, and no run may outlast such a wait.
MAX_STEPS = 10**18


class RunOptions(TypedDict, total=False):
    """The keywords that `metropolis` and `Run.resume` share."""

    times: Iterable[int] | None
    until_size: int | None
    until_overlap: int | None
    threads: int | None
    progress: bool | Progress


@dataclass(frozen=True)
class _Process:
    graph: Graph
    fugacity: float
    seed: int
    has_reference: bool


@dataclass(frozen=True, eq=False)
class Run:
    """One chain. All its times count steps from the very start, also after `resume`."""

    vertices: Vertices = field(repr=False)
    """The last state."""
    best: Vertices = field(repr=False)
    """The first of the largest sets visited."""
    times: Indices = field(repr=False)
    sizes: Indices = field(repr=False)
    overlaps: Indices | None = field(repr=False)
    """The number of vertices shared with the reference at each time, if there is a reference."""
    occupancy: NDArray[np.float64] = field(repr=False)
    """For each vertex in vertex order, the part of this call's steps after which it was in the set.
    To leave out the approach to equilibrium, take that of a resumed run.
    None in a pickle of 0.1.0."""
    steps: int
    hitting_time: int | None
    """When `until_size` or `until_overlap` was met, which ended the run."""
    fugacity: float
    seed: int
    _process: _Process = field(repr=False)
    _chain: _core.Chain | None = field(repr=False)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the results, but neither the graph nor the state of the simulation."""
        return {**vars(self), "_process": None, "_chain": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"occupancy": None, **state})

    def resume(
        self, steps: int, *, fugacity: float | None = None, **options: Unpack[RunOptions]
    ) -> "Run":
        """The same chain after more steps, exactly as if it had not stopped.

        A `fugacity` holds from here on. `times` counts from here. This run stays as it is.
        """
        require_known(options, RunOptions)
        if self._chain is None:
            raise ValueError("an unpickled run cannot resume; start a new one from its vertices")
        steps = natural("steps", steps, most=MAX_STEPS - self.steps)
        process = self._process
        if fugacity is not None:
            process = replace(process, fugacity=real("fugacity", fugacity, positive=True))
        return _advance(process, [self._chain], steps, **options)[0]


@overload
def metropolis(
    graph: Any,
    fugacity: float,
    steps: int,
    *,
    start: Iterable[Any] | None = None,
    seed: int | None = None,
    reference: Iterable[Any] | None = None,
    chains: None = None,
    **options: Unpack[RunOptions],
) -> Run: ...
@overload
def metropolis(
    graph: Any,
    fugacity: float,
    steps: int,
    *,
    start: Iterable[Any] | None = None,
    seed: int | None = None,
    reference: Iterable[Any] | None = None,
    chains: int,
    **options: Unpack[RunOptions],
) -> list[Run]: ...
def metropolis(
    graph: Any,
    fugacity: float,
    steps: int,
    *,
    start: Iterable[Any] | None = None,
    seed: int | None = None,
    reference: Iterable[Any] | None = None,
    chains: int | None = None,
    **options: Unpack[RunOptions],
) -> Run | list[Run]:
    """Run the Metropolis process, whose stationary law is proportional to fugacity^|S|.

    Args:
        start: An independent set. The default is the empty set.
        reference: The set with which overlaps are measured. The default is `start`, if given.
        chains: Run this many independent chains, across `threads`, and return a list.
        times: When to record the size and overlap. The default is 100 even intervals.
        until_size: Stop when the size first equals this.
        until_overlap: Stop when the overlap first equals this.
    """
    require_known(options, RunOptions)
    graph, seed = as_graph(graph), resolve_seed(seed)
    fugacity = real("fugacity", fugacity, positive=True)
    steps = natural("steps", steps, most=MAX_STEPS)
    first = graph._independent_set(start, "start")
    marked = None if start is None else first
    if reference is not None:
        marked = graph._set(reference, "reference")
    count = 1 if chains is None else natural("chains", chains, 1, most_chains(graph))
    automatic = _core.Simulation.__members__["automatic"]
    started = _core.start_chains(graph._adjacency, fugacity, first, marked, count, seed, automatic)
    runs = _advance(_Process(graph, fugacity, seed, marked is not None), started, steps, **options)
    return runs[0] if chains is None else runs


def most_chains(graph: Graph) -> int:
    """How many fit into memory, with the copies and results that a call makes of each."""
    return _core.usable_memory() // (64 * graph.n + 4000)


def recording_times(times: Iterable[int] | None, steps: int) -> list[int]:
    if times is None:
        times = (steps * i // 100 for i in range(101))
    if isinstance(times, str) or not isinstance(times, Iterable):
        raise TypeError(f"times must be a collection of step counts, not {times!r}")
    return sorted({natural("each of times", time, most=steps) for time in times})


def _advance(
    process: _Process,
    chains: list[_core.Chain],
    steps: int,
    *,
    times: Iterable[int] | None = None,
    until_size: int | None = None,
    until_overlap: int | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> list[Run]:
    if until_overlap is not None and not process.has_reference:
        raise ValueError("until_overlap needs a reference or a start")
    recorded = recording_times(times, steps)
    size, overlap = (
        -1 if target is None else natural(name, target, most=process.graph.n)
        for name, target in (("until_size", until_size), ("until_overlap", until_overlap))
    )
    with progress_reporter(progress, "metropolis") as report:
        chains = _core.advance_chains(
            chains,
            process.fugacity,
            steps,
            recorded,
            size,
            overlap,
            resolve_threads(threads),
            report,
        )

    def finish(chain: _core.Chain) -> Run:
        time, last_overlap, vertices, best, records, occupancy = chain.describe()
        return Run(
            vertices=process.graph._labels.at(vertices),
            best=process.graph._labels.at(best),
            times=records[::3],
            sizes=records[1::3],
            overlaps=records[2::3] if process.has_reference else None,
            occupancy=occupancy,
            steps=time,
            hitting_time=time if len(vertices) == size or last_overlap == overlap else None,
            fugacity=process.fugacity,
            seed=process.seed,
            _process=process,
            _chain=chain,
        )

    return list(map(finish, chains))
