"""Sets that are hidden in a graph, with the vertices numbered at random."""

import argparse
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from harness import heading, row, timed

import pyrandis as ri

LIMIT = 10
# The groups and their sizes in the BHOSLIB graphs frb50 to frb59.
SHAPES = [(50, 23), (53, 24), (56, 25), (59, 26)]


def relabelled(graph: ri.Graph, seed: int) -> ri.Graph:
    """It has neither the order nor the groups of the original."""
    names = np.random.default_rng(seed).permutation(graph.n)
    edges = np.asarray(graph.edges()) - graph._labels.first
    weights = None if graph.weights is None else graph.weights[np.argsort(names)]
    return ri.Graph(names[edges], graph.n, weights)


def forced(arguments: argparse.Namespace) -> None:
    heading("groups", "graphs", "proved", "median seconds")
    for groups, size in SHAPES:
        seeds = range(arguments.seed, arguments.seed + arguments.count)
        graphs = [
            relabelled(ri.model_rb(groups, size, 0.25, forced=True, seed=s), s) for s in seeds
        ]
        runs = [ri.solve(graph, time_limit=LIMIT, threads=1, seed=1) for graph in graphs]
        seconds = statistics.median(run.seconds for run in runs)
        row(groups, len(runs), sum(run.optimal for run in runs), seconds)


def planted(arguments: argparse.Namespace) -> None:
    """A set is recovered if the answer has nine tenths of it."""
    heading("model", "n", "d", "times Kesten-Stigum", "graphs", "recovered", "mean seconds")
    cases = [(ri.planted_regular, 20_000, d, 1.1) for d in (80, 120, 160, 200)]
    cases += [(ri.planted_regular, 50_000, 100, 1.1)]
    cases += [(ri.planted, 20_000, d, multiple) for d, multiple in [(100, 0.85), (200, 0.8)]]
    for model, n, d, multiple in cases:
        k = round(multiple * n / (1 + math.sqrt(d - 1)))
        recovered, seconds = 0, []
        for seed in range(arguments.seed, arguments.seed + arguments.count):
            graph, sigma = model(n, k, d=d, seed=seed)
            found = ri.solve(graph, threads=1, seed=seed)
            recovered += found.mask[sigma].mean() >= 0.9
            seconds.append(found.seconds)
        row(model.__name__, n, d, multiple, arguments.count, recovered, statistics.fmean(seconds))


def numvc_seconds(command: str, graph: ri.Graph, size: int, limit: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.mis"
        ri.write(graph, path, format="dimacs")
        line = [command, path, str(graph.n - size), str(limit)]
        return timed(subprocess.run, line, check=True, capture_output=True)[1]


def files(arguments: argparse.Namespace) -> None:
    """A run that misses the value counts with its whole time."""
    heading("graph", "value", "runs", "reached", "median seconds", "NuMVC, median seconds")
    for entry in arguments.files:
        path, value = entry.rsplit("=", 1)
        solver = ri.max_clique if ".clq" in path else ri.solve
        seeds = range(arguments.seed, arguments.seed + arguments.count)
        graphs = {seed: relabelled(ri.read(path), seed) for seed in seeds}
        options = {"time_limit": LIMIT, "threads": 1, "target": int(value)}
        runs = [solver(graph, seed=seed, **options) for seed, graph in graphs.items()]
        theirs = [
            numvc_seconds(arguments.numvc, graph, int(value), arguments.numvc_limit)
            for graph in graphs.values()
            if arguments.numvc
        ]
        row(
            Path(path).name,
            value,
            len(runs),
            sum(run.weight >= int(value) for run in runs),
            statistics.median(run.seconds for run in runs),
            statistics.median(theirs) if theirs else "",
        )


def main() -> None:
    parts = {part.__name__: part for part in (forced, planted, files)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*", metavar="FILE=VALUE")
    parser.add_argument("--count", type=int, default=5, help="of graphs or runs in a row")
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument(
        "--numvc", metavar="PROGRAM", help="it takes a file, a cover's size and seconds"
    )
    parser.add_argument("--numvc-limit", type=int, default=60, metavar="SECONDS")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
