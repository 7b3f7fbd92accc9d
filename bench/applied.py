"""Weighted and geometric graphs on one thread, beside LearnAndReduce, CP-SAT and HiGHS."""

import argparse
import math
import statistics
import tempfile

import make_applied
import make_instance
import numpy as np
import peers
from harness import fresh_python, heading, row
from peers import Outcome

import pyrandis as ri

GENERATED = [
    "king-41", "king-51", "king-100", "wking-41", "wking-200", "disk-5000", "intervals-10000",
    "labels-1000", "labels-10000", "auction-300", "auction-1000", "bipartite-20000",
    "sat-100", "sat-250",
]  # fmt: skip

WEIGHTED_RANDOM = [
    "gnm-20000-3.5", "gnm-1000-4", "gnm-400-6", "gnm-250-10", "gnm-220-20", "gnp-300-0.2",
]  # fmt: skip


def generated(seed: int, with_peers: bool) -> None:
    solvers = [peers.learn_and_reduce, peers.cp_sat, peers.highs] if with_peers else []
    heading("graph", "pyrandis", *["LearnAndReduce", "CP-SAT", "HiGHS"][: len(solvers)])
    ratios = []
    for model in GENERATED:
        n, edges, weights = make_applied.build(f"{model}-{seed}")
        found = ri.solve(ri.Graph(edges, n, weights), time_limit=10, threads=1, seed=1)
        ours = Outcome(found.weight, found.upper_bound, found.seconds)
        weights = np.ones(n, np.int64) if weights is None else weights
        cliques = peers.maximal_cliques(n, edges) if solvers else []
        theirs = [solver(n, edges, weights, cliques, 10) for solver in solvers]
        row(model, ours, *theirs)
        if times := [other.seconds for other in theirs if other.proved]:
            ratios.append(min(times) / ours.seconds if ours.proved else math.nan)
    if ratios:
        mean = statistics.geometric_mean(ratios) if not any(map(math.isnan, ratios)) else math.nan
        print(f"\nbest peer / ours, on proofs: geometric mean {mean:.2f}, least {min(ratios):.2f}")


def weighted_random(seed: int) -> None:
    heading("graph", "1 thread", "2 threads, s")
    for model in WEIGHTED_RANDOM:
        n, edges = make_instance.build(f"{model}-{seed}")
        graph = ri.Graph(edges, n, np.arange(1, n + 1) % 200 + 1)
        one, two = (
            ri.solve(graph, method="exact", time_limit=10, threads=t, seed=1) for t in (1, 2)
        )
        ours = Outcome(one.weight, one.upper_bound, one.seconds)
        row(model, ours, two.seconds if two.optimal else "")


def growth() -> None:
    """Each graph is solved in a process of its own, which also reads it."""
    heading("graph", "vertices", "edges", "seconds to the proof", "ns an edge", "peak MB")
    for name in ("intervals-100000-1", "intervals-1000000-1", "wking-354-1", "wking-1118-1"):
        n, edges, weights = make_applied.build(name)
        with tempfile.TemporaryDirectory() as folder:
            ri.write(ri.Graph(edges, n, weights), f"{folder}/g.mis")
            setup = f"import pyrandis as ri; g = ri.read('{folder}/g.mis')"
            run = fresh_python(setup, "1 / ri.solve(g, method='exact', threads=1).optimal")
        row(
            name, n, len(edges), run["seconds"], run["seconds"] * 1e9 / len(edges), run["megabytes"]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["generated", "random", "growth"])
    parser.add_argument("--graph-seed", type=int, default=1, help="another draw of the graphs")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    if arguments.part == "generated":
        generated(arguments.graph_seed, not arguments.no_peers)
    elif arguments.part == "random":
        weighted_random(arguments.graph_seed)
    else:
        growth()


if __name__ == "__main__":
    main()
