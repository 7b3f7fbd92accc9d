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

from harness import heading, instance, program, row

import pyrandis as ri

# For seed 1: the independence number, and the best peer with its time on a 2.6 GHz Xeon.
RECORDED = {
    "gnm-20000-3": (10656, "pace", 0.63),
    "gnm-700-4": (330, "pace", 1.8),
    "gnm-1000-4": (477, "pace", 3.2),
    "reg-300-3": (134, "pace", 4.2),
    "gnm-300-6": (119, "momc", 1.5),
    "gnm-200-10": (62, "momc", 1.1),
    "gnm-250-10": (79, "momc", 4.7),
    "gnm-200-20": (42, "momc", 1.7),
    "gnm-220-20": (46, "momc", 9.9),
    "gnp-200-0.2": (25, "momc", 1.1),
    "gnp-300-0.3": (20, "glasgow", 3.5),
    "gnp-500-0.5": (13, "glasgow", 0.79),
    "gnp-700-0.5": (14, "glasgow", 7.0),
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
    heading(
        "graph",
        "maximum",
        "1 thread",
        "2 threads",
        "speed-up",
        "best peer",
        "its time here",
        "recorded",
    )
    ratios = {"here": [], "recorded": []}
    for model, (alpha, peer, recorded) in RECORDED.items():
        path = instance(f"{model}-1")
        one, two = (program("solve", path, "exact", 0, threads, 1) for threads in (1, 2))
        assert one["size"] == one["upper_bound"] == two["size"] == alpha
        here = time_peer(commands[peer], ri.read(path)) if commands[peer] else math.nan
        row(
            model,
            alpha,
            one["seconds"],
            two["seconds"],
            one["seconds"] / two["seconds"],
            peer,
            here,
            recorded,
        )
        ratios["here"].append(here / one["seconds"])
        ratios["recorded"].append(recorded / one["seconds"])
    for name, values in ratios.items():
        if not any(map(math.isnan, values)):
            mean = statistics.geometric_mean(values)
            print(f"peer {name} / ours: geometric mean {mean:.2f}, least {min(values):.2f}")

    found = ri.solve(ri.gnm(1_000_000, d=2.5, seed=1), threads=1, seed=1)
    print(f"gnm, n = 1,000,000, d = 2.5: optimal {found.optimal} in {found.seconds:.2f} s")


if __name__ == "__main__":
    main()
