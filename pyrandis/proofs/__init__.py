"""Long proofs, in parts that are recorded in a folder. docs/proofs.md gives the format."""

import math
import time
from pathlib import Path
from typing import Any

from .._arguments import Progress, flag, optional, progress_reporter, real
from ..formats.files import FilePath
from ..graph import as_weighted_graph
from ..graph.weights import Number
from ..search import Solution
from ..search.problems import NOUNS, Posed, Problem


def prove(
    graph: Any,
    folder: FilePath,
    *,
    problem: Problem = "independent-set",
    cutoff: Number | None = None,
    symmetry: bool = False,
    time_limit: float | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    shard: str | None = None,
    progress: bool | Progress = False,
) -> Solution:
    """Prove the optimum in parts, recording each in the folder. A second call goes on from there.

    Args:
        problem: independent-set, clique or cover.
        cutoff: As for `solve`.
        symmetry: Search only one of the parts that a symmetry of the graph maps to each other.
        time_limit: Seconds for this call.
        workers: The number of local processes. The default is all cores.
        scheduler: The address of a Dask scheduler, to use in their place.
        shard: "i/n" runs the i-th of n disjoint shards, counting from 0.
        progress: As for `solve`.

    Raises:
        Interrupted: On Ctrl-C, with the best set so far.
    """
    began = time.perf_counter()
    from ..sweep.pool import parse_shard, resolve_workers
    from .driver import Driver

    if problem not in NOUNS:
        raise ValueError(f"problem must be one of {', '.join(NOUNS)}, not {problem!r}")
    if flag("symmetry", symmetry):
        optional("igraph", "symmetry")
    seconds = math.inf if time_limit is None else real("time_limit", time_limit)
    posed = Posed(problem, as_weighted_graph(graph))
    pool = parse_shard(shard), resolve_workers(workers), scheduler
    with progress_reporter(progress, "prove") as report:
        driver = Driver(posed, Path(folder), posed.cutoff(cutoff), symmetry, began, seconds, report)
        return driver.run(*pool)
