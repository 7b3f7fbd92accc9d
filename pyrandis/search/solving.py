"""Finding large independent sets."""

import functools
import inspect
import time
from collections.abc import Callable, Iterable
from typing import Any, TypedDict, Unpack

import numpy as np

from .. import _core
from .._arguments import (
    Progress,
    flag,
    one_of,
    progress_reporter,
    real,
    require_known,
    resolve_seed,
    resolve_threads,
)
from ..graph import SET_ASIDE, Graph, as_weighted_graph
from ..graph.weights import Number, Weights
from .ledger import Ledger
from .problems import Posed, Problem, as_words
from .solution import Interrupted, Solution

METHODS = {name.replace("_", "-"): method for name, method in _core.Method.__members__.items()}
SEARCHES = {"auto", "exact", "anneal"}  # The other methods are greedy rules.

# Values in place of those in search/parameters.hpp. Only bench/ and the tests set any.
_parameters: dict[str, float] = {}

# After a longer search the whole result is made at once, so that it does not keep the graph alive.
BRIEF_SECONDS = 1e-3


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
    return _search("independent-set", graph, locals())


_DEFAULTS = {name: p.default for name, p in inspect.signature(solve).parameters.items()}


def with_defaults(options: EffortOptions, keywords: type) -> dict[str, Any]:
    """The options, and the default of `solve` for each of the other keywords."""
    require_known(options, keywords)
    return {name: options.get(name, _DEFAULTS[name]) for name in keywords.__annotations__}


def max_clique(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a large clique. The options are those of `solve`."""
    require_known(options, Options)
    return _search("clique", graph, _DEFAULTS | options)


def min_vertex_cover(graph: Any, **options: Unpack[Options]) -> Solution:
    """Find a small set that touches every edge and loop. The options are those of `solve`."""
    require_known(options, Options)
    return _search("cover", graph, _DEFAULTS | options)


def _pose(problem: Problem, given: Any, options: dict[str, Any]) -> Posed:
    method, tiebreak = one_of("method", options["method"], METHODS), options["tiebreak"]
    graph = as_weighted_graph(given, options["weights"])
    if graph._weights and method not in SEARCHES:
        raise ValueError(f"the method {method} cannot use vertex weights; {SET_ASIDE}")
    posed, include, exclude = Posed(problem, graph), options["include"], options["exclude"]
    if include is not _DEFAULTS["include"] or exclude is not _DEFAULTS["exclude"]:
        posed.constrain(include, exclude)
    if tiebreak is not None and tiebreak is not False:
        if method not in SEARCHES:
            raise ValueError(f"the method {method} cannot use a tiebreak")
        posed.break_ties(_as_tiebreak(given if isinstance(tiebreak, str) else graph, tiebreak))
    return posed


def _search(problem: Problem, graph: Any, options: dict[str, Any]) -> Solution:
    threads, began = resolve_threads(options["threads"]), time.perf_counter()
    posed, seed = _pose(problem, graph, options), resolve_seed(options["seed"])
    method, time_limit, verbose = options["method"], options["time_limit"], options["verbose"]
    start = None if options["start"] is None else posed.start(options["start"])
    target, cutoff = posed.target(options["target"]), posed.cutoff(options["cutoff"])
    ledger, words, memberships = Ledger(posed), posed.words(), posed.graph._origin.memberships
    verbose = verbose is not False and flag("verbose", verbose)
    with progress_reporter(options["progress"], method) as report:
        if time_limit is not None:
            time_limit = max(0.0, real("time_limit", time_limit) - (time.perf_counter() - began))
        found, value, bound, interrupted = _core.solve(
            posed.graph._adjacency,
            words,
            memberships if len(memberships) else None,
            problem == "clique",
            METHODS[method],
            time_limit,
            real("effort", options["effort"], positive=True),
            threads,
            seed,
            start,
            as_words(target),
            as_words(cutoff),
            _parameters,
            ledger.control,
            functools.partial(ledger.watch, verbose, report) if verbose or report else None,
        )
    fields = posed.answer(found, value, bound)
    ruled_out = cutoff is not None and bound < cutoff
    if interrupted or fields["optimal"]:
        stopped = "interrupt" if interrupted else "proof"
    elif target is not None and value >= target:
        stopped = "target"
    elif ruled_out:
        stopped = "cutoff"
    else:
        stopped = "time_limit" if time_limit is not None and method in SEARCHES else "effort"
    if verbose:
        ledger.log_end(stopped)
    seconds = time.perf_counter() - began
    fields.update(method=method, seed=seed, stopped=stopped, seconds=seconds)
    rest = functools.partial(ledger.details, found, fields["optimal"] or ruled_out)
    solution = Solution._of(fields, rest)
    if seconds > BRIEF_SECONDS:
        solution._complete()
    if interrupted:
        raise Interrupted(solution)
    return solution


def _as_tiebreak(graph: Any, tiebreak: Any) -> Weights:
    try:
        return Graph(graph, weights=tiebreak)._weights or Weights.of(np.empty(0))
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


SOLVERS: dict[Problem, Callable[..., Solution]] = {
    "independent-set": solve,
    "clique": max_clique,
    "cover": min_vertex_cover,
}
