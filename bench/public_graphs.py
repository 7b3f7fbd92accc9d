"""Published values on public graphs. A false claim or bound fails the run.

The folder holds the graphs and an index.csv with the columns file, problem (independent-set or
clique), value and perhaps status (optimal or best-known).
"""

import argparse
import csv
import sys
from pathlib import Path

from harness import heading, row

import pyrandis as ri


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--time-limit", type=float, default=10)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with (arguments.folder / "index.csv").open(newline="") as index:
        entries = list(csv.DictReader(index))

    heading("graph", "published", "found", "bound", "found after, s", "ended after, s", "")
    met = proved = false = 0
    for entry in entries:
        solver = ri.max_clique if entry["problem"] == "clique" else ri.solve
        graph, value = ri.read(arguments.folder / entry["file"]), int(entry["value"])
        found = solver(graph, time_limit=arguments.time_limit, threads=1, seed=arguments.seed)
        wrong = found.upper_bound < value or (
            entry.get("status") == "optimal" and found.weight > value
        )
        met, proved, false = met + (found.weight >= value), proved + found.optimal, false + wrong
        verdict = (
            "FALSE"
            if wrong
            else "missed"
            if found.weight < value
            else "proved"
            if found.optimal
            else "met"
        )
        row(
            entry["file"],
            value,
            found.weight,
            found.upper_bound,
            found.trace[-1, 0],
            found.seconds,
            verdict,
        )
    print(f"\nmet {met} of {len(entries)}, proved {proved}, false {false}")
    return 1 if false else 0


if __name__ == "__main__":
    sys.exit(main())
