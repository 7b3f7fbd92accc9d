"""Finding large independent sets."""

import inspect
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import (
    Progress,
    one_of,
    progress_reporter,
    real,
    require_known,
    resolve_seed,
    resolve_threads,
)
from .graph import SET_ASIDE, Graph, as_weighted_graph
from .graph.batches import as_batch
from .graph.labels import Vertices
from .graph.weights import Number, Weights
from .ledger import Ledger, Step
from .problems import NO_VERTICES, Mask, Posed, Problem, as_words

METHODS = {name.replace("_", "-"): method for name, method in _core.Method.__members__.items()}
SEARCHES = {"auto", "exact", "anneal"}  # The other methods are greedy rules.

# Values in place of those in search/parameters.hpp. Only bench/ and the tests set any.
_parameters: dict[str, float] = {}


@dataclass(frozen=True, eq=False)
class Solution:
    """A checked set, and bounds between which the optimum lies, under any constraints given."""

    vertices: Vertices = field(repr=False)
    mask: Mask = field(repr=False)
    """For each vertex in vertex order, whether it is in the set. None in a pickle of 0.1.0."""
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
    bound_trace: NDArray[np.float64] = field(repr=False)
    """Likewise, the proved bound on the other side of the optimum."""
    stopped: str | None
    """Why it ended: "proof", "target", "cutoff", "time_limit", "effort", "interrupt" or, for
    `prove`, "shard". None in a pickle from before 0.3.0."""
    steps: list[Step] = field(repr=False)
    """A row for each step that ran, which `pandas.DataFrame` takes."""
    part_proved: float | None = field(repr=False)
    """An estimate of how much of the proof is done, from 0 to 1. None before 0.3.0."""
    seconds_to_prove: float | None = field(repr=False)
    """An estimate for the whole proof, if it was begun and not finished."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Versions before 0.3.0 stored no ledger, and 0.1.0 no mask and only the last bound."""
        is_cover = state["lower_bound"] != state["weight"]
        last_bound = [state["seconds"], state["lower_bound" if is_cover else "upper_bound"]]
        unknown = dict.fromkeys(["mask", "stopped", "part_proved", "seconds_to_prove"])
        bound_trace = np.array([last_bound], float)
        vars(self).update({**unknown, "steps": [], "bound_trace": bound_trace, **state})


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
    include: Iterable[Any]
    exclude: Iterable[Any]
    target: Number | None
    cutoff: Number | None
    progress: bool | Progress
    verbose: bool
    weights: Any
    tiebreak: Any


def solve(
    graph: Any,
    *,
    method: str = "auto",
    time_limit: float | None = None,
    effort: float = 1.0,
    threads: int | None = None,
    seed: int | None = None,
    start: Iterable[Any] | None = None,
    include: Iterable[Any] = (),
    exclude: Iterable[Any] = (),
    target: Number | None = None,
    cutoff: Number | None = None,
    progress: bool | Progress = False,
    verbose: bool = False,
    weights: Any = None,
    tiebreak: Any = None,
) -> Solution:
    """Find a large independent set, and prove it maximum if that is within reach.

    Args:
        method: auto, exact, anneal, greedy, min-degree or karp-sipser.
        time_limit: Seconds for the whole call. Without it the amount of work is fixed, and so
            seed and threads fix the result; "exact" runs to its proof.
        effort: Scales that amount of work, which by default takes a second or so.
        threads: Defaults to all cores.
        start: An independent set. The result is at least as good, and keeps it wherever a change
            gains nothing. What disagrees with `include` or `exclude` is dropped from it.
        include: Vertices that the set must have.
        exclude: Vertices that it must not have.
        target: Return as soon as the set has this size or weight, or for a cover at most this.
        cutoff: Only sets of at least this size or weight matter, or covers of at most this. If
            there is none, return as soon as the bound shows that.
        progress: True for a bar, or a function of the fraction done and the best weight.
        verbose: Log each better set and bound on standard error, and end with a table of the steps.
        weights: As for `Graph`, in place of the graph's own.
        tiebreak: Numbers, given as weights are. Among the optimal sets, the result is one with
            their greatest total, and `optimal` covers that too.

    Raises:
        Interrupted: On Ctrl-C, with the best set so far.
    """
    return _search("independent-set", **locals())


_DEFAULTS = {name: p.default for name, p in inspect.signature(solve).parameters.items()}


def with_defaults(options: EffortOptions, keywords: type) -> dict[str, Any]:
    """The options, and the default of `solve` for each of the other keywords."""
    require_known(options, keywords)
    return {name: options.get(name, _DEFAULTS[name]) for name in keywords.__annotations__}


def max_clique(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a large clique. The options are those of `solve`."""
    return _search("clique", graph, **with_defaults(options, Options))


def min_vertex_cover(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a small set that touches every edge and loop. The options are those of `solve`."""
    return _search("cover", graph, **with_defaults(options, Options))


def _search(
    problem: Problem,
    graph: Any,
    method: str,
    time_limit: float | None,
    effort: float,
    threads: int | None,
    seed: int | None,
    start: Iterable[Any] | None,
    include: Iterable[Any],
    exclude: Iterable[Any],
    target: Number | None,
    cutoff: Number | None,
    progress: bool | Progress,
    verbose: bool,
    weights: Any,
    tiebreak: Any,
) -> Solution:
    began = time.perf_counter()
    one_of("method", method, METHODS)
    given, graph, seed = graph, as_weighted_graph(graph, weights), resolve_seed(seed)
    if graph._weights and method not in SEARCHES:
        raise ValueError(f"the method {method} cannot use vertex weights; {SET_ASIDE}")
    posed = Posed(problem, graph)
    posed.constrain(include, exclude)
    if ties := _as_tiebreak(given if isinstance(tiebreak, str) else graph, tiebreak):
        if method not in SEARCHES:
            raise ValueError(f"the method {method} cannot use a tiebreak")
        posed.break_ties(ties)
    first = NO_VERTICES if start is None else posed.start(start)
    words, workers = posed.words(), resolve_threads(threads)
    ledger, goal, least = Ledger(posed), posed.target(target), posed.cutoff(cutoff)

    def watch(fraction: float, best: int | None) -> None:
        if verbose:
            ledger.log_news()
        if report:
            fraction = max(fraction, ledger.control.part_proved())
            report(fraction, None if best is None else ledger.shown(best))

    with progress_reporter(progress, method) as report:
        if time_limit is not None:
            time_limit = max(0.0, real("time_limit", time_limit) - (time.perf_counter() - began))
        found, value, bound, interrupted = _core.solve(
            graph._adjacency,
            words,
            graph._origin.memberships,
            problem == "clique",
            METHODS[method],
            time_limit,
            real("effort", effort, positive=True),
            workers,
            seed,
            first,
            as_words(goal),
            as_words(least),
            _parameters,
            ledger.control,
            watch if verbose or report else None,
        )
    answer = posed.answer(found, bound)
    trace, bound_trace = ledger.traces()
    reasons = {
        "interrupt": interrupted,
        "proof": answer["optimal"],
        "target": goal is not None and value >= goal,
        "cutoff": least is not None and bound < least,
        "time_limit": time_limit is not None and method in SEARCHES,
        "effort": True,
    }
    stopped = next(reason for reason, holds in reasons.items() if holds)
    settled = reasons["proof"] or reasons["cutoff"]
    if verbose:
        ledger.log_end(stopped)
    solution = Solution(
        **answer,
        method=method,
        seed=seed,
        trace=trace,
        bound_trace=bound_trace,
        stopped=stopped,
        steps=ledger.steps(),
        part_proved=1.0 if settled else ledger.control.part_proved(),
        seconds_to_prove=None if settled else ledger.seconds_to_prove(),
        seconds=time.perf_counter() - began,
    )
    if interrupted:
        raise Interrupted(solution)
    return solution


def _as_tiebreak(graph: Any, tiebreak: Any) -> Weights | None:
    if tiebreak is None:
        return None
    try:
        return Graph(graph, weights=tiebreak)._weights
    except (ValueError, TypeError) as error:
        raise type(error)(f"tiebreak is given as weights are: {error}") from None


def rules_out(graph: Graph, k: int, method: str = "auto") -> bool:
    """Whether a search proves that no independent set has k vertices."""
    found = solve(graph, weights=False, method=method, target=k, cutoff=k, threads=1, seed=0)
    return found.upper_bound < k


def recovery(
    graph: Graph, found: Solution, sigma: Iterable[Any] | None, problem: Problem
) -> dict[str, Any]:
    """The size of a planted set, and the part of it that was found, or left out of a cover."""
    if sigma is None or problem == "clique":
        return {}
    planted = found.mask[graph._set(sigma, "sigma")] != (problem == "cover")
    return {"planted_size": len(planted), "overlap": float(planted.mean()) if len(planted) else 1.0}


def repair(graph: Any, scores: Any) -> Mask:
    """Masks of maximal independent sets, from a batch of another solver's scores or bits.

    Vertices are taken by falling score, unless a neighbour was. Of equal scores, the greater
    weight / (1 + degree) comes first. So a valid set of bits loses nothing.

    Args:
        scores: An array of shape (B, n) or (n,) in vertex order, anything that NumPy converts to
            one, or strings of n bits. The result has the same shape.
    """
    graph = as_weighted_graph(graph)
    array = as_batch(scores, graph._labels, "scores")
    weights = 1.0 if graph.weights is None else graph.weights.astype(float)
    ties = np.argsort(-weights / (1 + graph.degrees()), kind="stable")
    return _core.repair(graph._adjacency, np.atleast_2d(array), ties).reshape(array.shape)


SOLVERS: dict[Problem, Callable[..., Solution]] = {
    "independent-set": solve,
    "clique": max_clique,
    "cover": min_vertex_cover,
}
