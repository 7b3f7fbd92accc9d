"""Finding large independent sets."""

import inspect
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    Progress,
    progress_reporter,
    real,
    require_known,
    resolve_seed,
    resolve_threads,
)
from .graph import SET_ASIDE, Graph, as_weighted_graph
from .labels import Indices, Vertices, show
from .weights import Number

Problem: TypeAlias = Literal["independent-set", "clique", "cover"]

NOUNS = {"independent-set": "an independent set", "clique": "a clique", "cover": "a vertex cover"}
METHODS = {name.replace("_", "-"): method for name, method in _core.Method.__members__.items()}


@dataclass(frozen=True, eq=False)
class Solution:
    """A checked set, and bounds between which the optimum of this graph lies."""

    vertices: Vertices = field(repr=False)
    size: int
    weight: Number
    optimal: bool
    """True only if it is proved that no set is better."""
    lower_bound: Number
    upper_bound: Number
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


class EffortOptions(TypedDict, total=False):
    """The keywords of `solve` that every search takes."""

    time_limit: float | None
    effort: float
    threads: int | None
    seed: int | None


class Options(EffortOptions, total=False):
    """All keywords of `solve`."""

    method: str
    start: Iterable[Any] | None
    progress: bool | Progress
    weights: Any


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
    weights: Any = None,
) -> Solution:
    """Find a large independent set, and prove it maximum if that is within reach.

    Args:
        method: auto, exact, anneal, greedy, min-degree or karp-sipser.
        time_limit: Seconds for the whole call. Without it the amount of work is fixed, and so
            seed and threads fix the result; "exact" runs to its proof.
        effort: Scales that amount of work, which by default takes seconds.
        threads: Defaults to all cores.
        start: An independent set; the result is at least as good.
        progress: True for a bar, or a function of the fraction done and the best weight.
        weights: As for `Graph`, in place of the graph's own.

    Raises:
        Interrupted: On Ctrl-C, with the best set so far.
    """
    return _search("independent-set", **locals())


def with_defaults(options: EffortOptions, keywords: type) -> dict[str, Any]:
    """The options, and the default of `solve` for each of the other keywords."""
    require_known(options, keywords)
    defaults = inspect.signature(solve).parameters
    return {name: options.get(name, defaults[name].default) for name in keywords.__annotations__}


def max_clique(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a large clique. The options are those of `solve`."""
    return _search("clique", graph, **with_defaults(options, Options))


def min_vertex_cover(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a small set that touches every edge. The options are those of `solve`."""
    return _search("cover", graph, **with_defaults(options, Options))


def find_fault(problem: Problem, graph: Graph, indices: Indices) -> tuple[list[Any], str] | None:
    """Two vertices that show that a set is no solution, and a sentence that says so."""
    if problem == "clique":
        pair, fault = _core.find_gap(graph._adjacency, indices), "are not adjacent"
    elif problem == "cover":
        pair = graph._adjacency.find_conflict(_others(graph, indices))
        fault = "are adjacent and both left out"
    else:
        pair, fault = graph._adjacency.find_conflict(indices), "are adjacent"
    if pair is None:
        return None
    u, v = graph._labels.at(np.sort(pair)).tolist()
    return [u, v], f"vertices {show(u)} and {show(v)} {fault}"


def _others(graph: Graph, indices: Indices) -> Indices:
    kept = np.ones(graph.n, dtype=bool)
    kept[indices] = False
    return np.flatnonzero(kept)


def _search(
    problem: Problem,
    graph: Any,
    method: str,
    time_limit: float | None,
    effort: float,
    threads: int | None,
    seed: int | None,
    start: Iterable[Any] | None,
    progress: bool | Progress,
    weights: Any,
) -> Solution:
    began = time.perf_counter()
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    graph, seed = as_weighted_graph(graph, weights), resolve_seed(seed)
    scale, cover = graph._weights, problem == "cover"
    if scale and method not in {"auto", "exact", "anneal"}:
        raise ValueError(f"the method {method} cannot use vertex weights; {SET_ASIDE}")
    first = graph._set(start, "start")
    if start is not None:
        if fault := find_fault(problem, graph, first):
            raise ValueError(f"start is not {NOUNS[problem]}: {fault[1]}")
        first = _others(graph, first) if cover else first

    # The core counts in its own unit, and for a cover finds what the cover leaves out.
    unit = (scale.unit if scale else Fraction(1)) * (-1 if cover else 1)
    origin = Fraction(0) if not cover else scale.total(slice(None)) if scale else Fraction(graph.n)

    def converted(value: Any) -> Any:
        return None if value is None else float(origin) + float(unit) * value

    with progress_reporter(progress, method) as report:
        if time_limit is not None:
            time_limit = max(0.0, real("time_limit", time_limit) - (time.perf_counter() - began))
        indices, bound, trace, interrupted = _core.solve(
            graph._adjacency,
            scale.words if scale else None,
            problem == "clique",
            METHODS[method],
            time_limit,
            real("effort", effort, positive=True),
            resolve_threads(threads),
            seed,
            first,
            report and (lambda fraction, best: report(fraction, converted(best))),
        )
    indices = _others(graph, indices) if cover else indices
    if scale:
        exact, limit = scale.total(indices), origin + unit * bound
        weight, optimal = scale.shown(exact), exact == limit
        shown_bound = weight if optimal else scale.shown(limit, -1 if cover else 1)
    else:
        weight, shown_bound = len(indices), int(origin + unit * bound)
        optimal = weight == shown_bound
    solution = Solution(
        vertices=graph._labels.at(indices),
        size=len(indices),
        weight=weight,
        optimal=optimal,
        lower_bound=shown_bound if cover else weight,
        upper_bound=weight if cover else shown_bound,
        method=method,
        seed=seed,
        seconds=time.perf_counter() - began,
        trace=np.column_stack([trace[::2], converted(trace[1::2])]),
    )
    if interrupted:
        raise Interrupted(solution)
    return solution


SOLVERS: dict[Problem, Callable[..., Solution]] = {
    "independent-set": solve,
    "clique": max_clique,
    "cover": min_vertex_cover,
}
