"""The built-in tasks. Each is a pure function of a graph, a seed and its options.

A task with a parameter `sigma` is given the planted set. One that returns `vertices` can label a
kept graph.
"""

import functools
import math
import statistics
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .. import landscape, search
from ..gibbs import counting, listing, process
from ..gibbs.beliefs import belief_propagation
from ..gibbs.mixing import has_settled, mixing_time
from ..graph import Graph
from ..graph.labels import Indices
from ..search.problems import Problem
from .timing import time_to_solution

Result: TypeAlias = dict[str, Any]


def _sized(graph: Graph, vertices: Indices) -> Result:
    return {"size": len(vertices), "density": len(vertices) / max(graph.n, 1), "vertices": vertices}


def solve(
    graph: Graph,
    seed: int,
    sigma: Indices | None = None,
    problem: Problem = "independent-set",
    method: str = "auto",
    time_limit: float | None = None,
    effort: float = 1.0,
    threads: int = 1,
    target: float | str | None = None,
    runs: int = 20,
) -> Result:
    """With a target there are `runs` searches, and the set is their best. For the time to
    solution, a run lasts as long as the mean of those that failed, or else the longest."""
    solver = functools.partial(search.SOLVERS[problem], graph, threads=threads)
    sign = -1 if problem == "cover" else 1
    goal: Any = solver(method="exact", seed=seed).weight if target == "optimum" else target
    found = [
        solver(method=method, time_limit=time_limit, effort=effort, seed=seed + index, target=goal)
        for index in range(1 if goal is None else runs)
    ]
    best = max(found, key=lambda run: sign * run.weight)
    result = {
        **_sized(graph, best.vertices),
        **({} if graph.weights is None else {"weight": best.weight}),
        "optimal": any(run.optimal for run in found),
        **({"lower_bound": max(run.lower_bound for run in found)} if problem == "cover" else {}),
        "upper_bound": min(run.upper_bound for run in found),
        **search.recovery(graph, best, sigma, problem),
    }
    if goal is None:
        return result
    # A success stops early, so only the failures show how long a run is allowed.
    failures = [run.seconds for run in found if sign * run.weight < sign * goal]
    length = statistics.fmean(failures) if failures else max(run.seconds for run in found)
    time, low, high = time_to_solution(runs - len(failures), runs, length)
    return {
        "time_to_solution": time,
        "time_to_solution_low": low,
        "time_to_solution_high": high,
        "success_rate": 1 - len(failures) / runs,
        **result,
    }


def count(graph: Graph, k: int | None = None, memory_limit: float | None = None) -> Result:
    total = counting.count(graph, k, memory_limit=memory_limit, threads=1)
    return {"count": total, "log_count": math.log(total) if total else -math.inf}


def degeneracies(graph: Graph, levels: int = 2, memory_limit: float | None = None) -> Result:
    """`hardness` is D(alpha - 1) / (alpha D(alpha)), where D(k) is the number of k-sets."""
    found = counting.degeneracies(graph, max(levels, 2), memory_limit=memory_limit, threads=1)
    counts = [sets for _, sets in found]
    alpha, optima = int(found[0][0]), counts[0]
    return {
        "hardness": counts[1] / (alpha * optima) if alpha else math.nan,
        "size": alpha,
        "count": optima,
        "counts": counts[:levels],
    }


def metropolis(graph: Graph, seed: int, fugacity: float, steps: int) -> Result:
    """From the empty set. The means and the spread are over the second half of the run.

    `settled` says that this half spans 20 autocorrelation times of the size, and that the quarter
    before it had the same mean. That cannot show a chain to be in the right valley.
    """
    first = process.metropolis(
        graph, fugacity, steps // 2, seed=seed, times=_evenly(steps // 2), threads=1
    )
    run = first.resume(steps - first.steps, times=_evenly(steps - first.steps), threads=1)
    mean = run.occupancy.sum()
    return {
        **_sized(graph, run.vertices),
        "best_size": len(run.best),
        "spread": run.sizes.std(),
        "mean_size": mean,
        "mean_density": mean / max(graph.n, 1),
        "settled": has_settled(first.sizes[len(first.sizes) // 2 :], run.sizes),
    }


def _evenly(steps: int) -> range:
    records = 4000
    return range(0, steps + 1, max(steps // records, 1))


def mixing(graph: Graph, fugacity: float) -> Result:
    return {"mixing_time": mixing_time(graph, fugacity)}


def _cooled(graph: Graph, k: int, seed: int) -> Indices:
    """A k-set, from a chain whose fugacity rises slowly until it meets that size."""
    state = np.empty(0, dtype=np.int64)
    for stage in range(80):
        fugacity = 0.25 * 1.25**stage
        steps = round(10 * graph.n * max(fugacity, 1))
        run = process.metropolis(
            graph,
            fugacity,
            steps,
            start=state,
            seed=seed + stage,
            until_size=k,
            times=[],
            threads=1,
        )
        state = run.vertices
        if len(state) == k:
            return state
    raise ValueError(f"the Metropolis process found no set of size {k}")


def connect(graph: Graph, seed: int, k: int) -> Result:
    """The Collider on two k-sets from independent chains."""
    path = landscape.connect(
        graph, _cooled(graph, k, seed), _cooled(graph, k, seed + 2**48), seed=seed
    )
    return {name: getattr(path, name) for name in ("connected", "length", "largest_hop", "overlap")}


def clusters(graph: Graph, k: int, distance: int = 2) -> Result:
    found = landscape.clusters(graph, k, distance)
    total = int(found.sizes.sum())
    share = found.sizes[0] / total if total else math.nan
    return {
        "count": total,
        "clusters": len(found),
        "largest_share": share,
        "connecting_distance": found.connecting_distance,
    }


def overlap_profile(graph: Graph, sigma: Indices) -> Result:
    return {"profile": landscape.overlap_profile(graph, sigma)}


def escape(
    graph: Graph, seed: int, sigma: Indices, fugacity: float, steps: int, fraction: float = 0.5
) -> Result:
    """When a chain from the planted set has only `fraction` of it left, or infinity."""
    [time] = landscape.escape_times(
        graph, sigma, fugacity, steps, 1, fraction=fraction, seed=seed, threads=1
    )
    return {"escape_time": time, "escaped": time < math.inf}


def overlap_decay(graph: Graph, seed: int, sigma: Indices, fugacity: float, steps: int) -> Result:
    """How much of the planted set a chain from it has, at times evenly spaced in logarithm."""
    times = np.unique(np.geomspace(max(steps / 10**5, 1), max(steps, 1), 61).astype(np.int64))
    run = process.metropolis(
        graph, fugacity, steps, start=sigma, seed=seed, times=np.minimum(times, steps), threads=1
    )
    assert run.overlaps is not None
    overlaps = run.overlaps / max(len(sigma), 1)
    return {"overlap": overlaps[-1], "times": run.times, "overlaps": overlaps}


def cluster(graph: Graph, seed: int, sigma: Indices, fugacity: float) -> Result:
    """The planted set's cluster, by belief propagation from it. The entropy is divided by n."""
    beliefs = belief_propagation(
        graph, fugacity, start=sigma, tolerance=1e-4, max_sweeps=500, seed=seed, threads=1
    )
    return {
        "entropy": beliefs.entropy / max(graph.n, 1),
        "overlap": beliefs.marginals[graph._labels.indices(sigma)].sum() / max(len(sigma), 1),
        "converged": beliefs.converged,
    }


def expand(
    graph: Graph, seed: int, sigma: Indices, delta: float = 0, effort: float = 1.0
) -> Result:
    found = landscape.expand(graph, sigma, delta, effort=effort, seed=seed, threads=1)
    return {
        **_sized(graph, found.vertices),
        "gamma": found.size / len(sigma) - 1,
        "optimal": found.optimal,
    }


def traps(graph: Graph, fugacity: float, depth: int = 1) -> Result:
    """The classes of Lemma 10 for the sizes within `depth` of the maximum: a chain can change class
    only by leaving those sizes. The shares are of the stationary law."""
    polynomial = counting.independence_polynomial(graph, threads=1)
    alpha = len(polynomial) - 1
    parents: dict[frozenset[int], frozenset[int]] = {}

    def find(members: frozenset[int]) -> frozenset[int]:
        while parents[members] != members:
            parents[members] = parents[parents[members]]
            members = parents[members]
        return members

    for k in range(max(alpha - depth, 0), alpha + 1):
        for vertices in listing.independent_sets(graph, k):
            members = frozenset(vertices.tolist())
            parents[members] = members
            for smaller in (members - {v} for v in members):
                if smaller in parents:
                    parents[find(smaller)] = find(members)
    total = sum(sets * float(fugacity) ** (k - alpha) for k, sets in enumerate(polynomial))
    shares: defaultdict[frozenset[int], float] = defaultdict(float)
    for members in parents:
        shares[find(members)] += float(fugacity) ** (len(members) - alpha) / total
    return {
        "classes": len(shares),
        "window_share": sum(shares.values()),
        "largest_share": max(shares.values()),
    }


def isolated(graph: Graph) -> Result:
    return {"isolated_fraction": np.mean(graph.degrees() == 0)}


TASKS: dict[str, Callable[..., Result]] = {
    task.__name__: task
    for task in (
        solve,
        count,
        degeneracies,
        metropolis,
        mixing,
        connect,
        clusters,
        overlap_profile,
        escape,
        overlap_decay,
        cluster,
        expand,
        traps,
        isolated,
    )
}
