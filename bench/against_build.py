"""The unweighted figures of this build beside those of another, taking turns on each graph."""

import argparse
import json
import statistics
import subprocess
import sys
from collections.abc import Iterable

import large_sets
import proofs
from harness import heading, instance, row

DENSE = ["gnp-240-0.2", "gnp-350-0.3", "gnp-500-0.4", "gnp-750-0.5", "gnp-1200-0.6", "gnp-2000-0.7"]

SCRIPT = """
import json, sys, pyrandis as ri
graph = ri.read(sys.argv[1])
runs = [ri.solve(graph, **options) for options in json.loads(sys.argv[2])]
print(json.dumps([(run.size, run.seconds) for run in runs]))
"""


def solve(python: str, model: str, runs: list[dict]) -> list[tuple[int, float]]:
    line = [python, "-P", "-c", SCRIPT, instance(f"{model}-1"), json.dumps(runs)]
    return json.loads(subprocess.check_output(line))


def sizes(other: str, limits: list[float], seeds: int) -> None:
    heading("graph", *(f"{t:g} s, {build}" for t in limits for build in ("other", "this")))
    for model in large_sets.MODELS:
        cells = []
        for limit in limits:
            runs = [{"time_limit": limit, "threads": 1, "seed": seed} for seed in range(seeds)]
            for python in (other, sys.executable):
                cells.append(statistics.median_low(size for size, _ in solve(python, model, runs)))
        row(model, *cells)


def seconds_to_prove(other: str, models: Iterable[str]) -> None:
    heading("graph", "other, s", "this, s", "other, 2 threads", "this, 2 threads")
    ratios = []
    for model in models:
        runs = [{"method": "exact", "threads": threads, "seed": 1} for threads in (1, 2)]
        theirs, ours = (solve(python, model, runs) for python in (other, sys.executable))
        row(model, theirs[0][1], ours[0][1], theirs[1][1], ours[1][1])
        ratios.append(ours[0][1] / theirs[0][1])
    print(f"\nthis / other on one thread: geometric mean {statistics.geometric_mean(ratios):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="an interpreter that has the other build")
    parser.add_argument("part", choices=["sizes", "proofs", "dense"])
    parser.add_argument("--limits", type=float, nargs="+", default=[0.25, 1, 10])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.part == "sizes":
        sizes(arguments.python, arguments.limits, arguments.seeds)
    else:
        seconds_to_prove(arguments.python, DENSE if arguments.part == "dense" else proofs.GRAPHS)


if __name__ == "__main__":
    main()
