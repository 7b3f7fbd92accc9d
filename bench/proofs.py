"""Seconds to prove the maximum, on one and two threads, beside other exact solvers.

A peer is a command in which {clique} stands for a DIMACS file of the complement, and {pace} for a
PACE file of the graph. Its time is that of the whole process.
"""

import argparse
import math
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import heading, instance, row

import pyrandis as ri

# For seed 1: the independence number, and the fastest of the peers.
GRAPHS = {
    "gnm-20000-3": (10656, "pace"),
    "gnm-700-4": (330, "pace"),
    "gnm-1000-4": (477, "pace"),
    "reg-300-3": (134, "pace"),
    "gnm-300-6": (119, "momc"),
    "gnm-200-10": (62, "momc"),
    "gnm-250-10": (79, "momc"),
    "gnm-200-20": (42, "momc"),
    "gnm-220-20": (46, "momc"),
    "gnp-200-0.2": (25, "momc"),
    "gnp-300-0.3": (20, "glasgow"),
    "gnp-500-0.5": (13, "glasgow"),
    "gnp-700-0.5": (14, "glasgow"),
}


def time_peer(command: str, graph: ri.Graph) -> float:
    with tempfile.TemporaryDirectory() as folder:
        files = {"clique": Path(folder, "g.clq"), "pace": Path(folder, "g.gr")}
        for kind, path in files.items():
            if f"{{{kind}}}" in command:
                ri.write(graph.complement() if kind == "clique" else graph, path)
        start = time.perf_counter()
        subprocess.run(
            shlex.split(command.format(**files)), cwd=folder, capture_output=True, check=True
        )
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("pace", "momc", "glasgow"):
        parser.add_argument(f"--{name}", metavar="COMMAND")
    commands = vars(parser.parse_args())
    heading("graph", "maximum", "1 thread", "2 threads", "best peer", "its time")
    ratios = []
    for model, (alpha, peer) in GRAPHS.items():
        graph = ri.read(instance(f"{model}-1"))
        one, two = (ri.solve(graph, method="exact", threads=t, seed=1) for t in (1, 2))
        assert one.size == one.upper_bound == two.size == alpha
        theirs = time_peer(commands[peer], graph) if commands[peer] else math.nan
        row(model, alpha, one.seconds, two.seconds, peer, theirs)
        ratios.append(theirs / one.seconds)
    if all(commands.values()):
        mean = statistics.geometric_mean(ratios)
        print(f"peer / ours: geometric mean {mean:.2f}, least {min(ratios):.2f}")


if __name__ == "__main__":
    main()
