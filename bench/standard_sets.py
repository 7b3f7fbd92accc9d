"""The data sets of the machine-learning literature, beside KaMIS, and judging a batch of shots."""

import argparse
import itertools
import statistics
from pathlib import Path

import make_applied
import numpy as np
import peers
from harness import heading, row, timed

import pyrandis as ri
from pyrandis.sweep.plan import Plan

EXAMPLES = Path(__file__).parents[1] / "examples"
SETS = ["rb-200-300", "rb-800-1200", "ba-200-300", "ba-800-1200"]


def graphs(name: str, count: int) -> list[ri.Graph]:
    """Only their edges, as the peer gets them."""
    tasks = itertools.islice(Plan(EXAMPLES / f"{name}.toml"), count)
    made = [task.recipe.make(task.graph_seed).graph for task in tasks]
    return [ri.Graph(graph.edges(), graph.n) for graph in made]


def summary(found: list[ri.Solution]) -> list[object]:
    return [
        f"{statistics.fmean(x.size for x in found):.2f}",
        f"{statistics.fmean(x.optimal for x in found):.0%}",
        statistics.fmean(x.seconds for x in found),
    ]


def race(names: list[str], count: int, seconds: float) -> None:
    """Our limit on each graph is a tenth of the time that the peer took."""
    heading("set", "mean size", "proved", "seconds", "KaMIS: mean size", "seconds")
    for name in names:
        sample = graphs(name, count)
        theirs = [peers.kamis(graph.n, graph.edges(), seconds) for graph in sample]
        ours = [
            ri.solve(graph, time_limit=other.seconds / 10, threads=1, seed=1)
            for graph, other in zip(sample, theirs, strict=True)
        ]
        value, taken = (statistics.fmean(x[i] for x in theirs) for i in (0, 2))
        row(name, *summary(ours), f"{value:.2f}", taken)


def proofs(names: list[str], count: int, seconds: float) -> None:
    heading("set", "mean size", "proved", "seconds", "longest")
    for name in names:
        if name.startswith("sat"):
            built = (make_applied.build(f"{name}-{seed}") for seed in range(1, count + 1))
            sample = [ri.Graph(edges, n) for n, edges, _ in built]
        else:
            sample = graphs(name, count)
        found = [ri.solve(graph, time_limit=seconds, threads=1, seed=1) for graph in sample]
        row(name, *summary(found), max(x.seconds for x in found))


def shots() -> None:
    graph, scores = ri.king(35, seed=1), np.random.default_rng(1).random((1000, 980))
    heading("1,000 shots on king-35", "ms")
    for name, call, batch in [
        ("`conflicts`", ri.Graph.conflicts, scores < 0.3),
        ("`repair` of bits", ri.repair, scores < 0.3),
        ("`repair` of scores", ri.repair, scores),
    ]:
        row(name, 1000 * min(timed(call, graph, batch)[1] for _ in range(5)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["race", "proofs", "shots"])
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seconds", type=float)
    given = parser.parse_args()
    if given.part == "race":
        race(given.sets or SETS, given.count, given.seconds or 1)
    elif given.part == "proofs":
        proofs(given.sets or ["rb-200-300", "sat-100"], given.count, given.seconds or 5)
    else:
        shots()


if __name__ == "__main__":
    main()
