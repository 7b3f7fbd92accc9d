"""The size found in 1 and 10 s on one thread, beside the peers' in 10 s."""

import argparse
import statistics

import make_instance
import peers
from harness import heading, instance, program, row

# For seed 1, on one core of a 2.6 GHz Xeon: the best of dwave-samplers, FastVC, CHILS, KaMIS and
# NuMVC in 10 s, and in 35 to 80 s.
RECORDED = {
    "gnp-750-0.15": (46, 46),
    "gnm-2000-20": (428, 429),
    "gnp-10000-0.02": (384, 389),
    "reg-50000-20": (9602, 9662),
    "reg-50000-100": (3202, 3233),
    "gnm-50000-100": (3405, 3431),
    "gnm-100000-5": (43875, 43909),
    "gnm-100000-20": (21339, 21425),
    "reg-1000000-3": (443671, 447347),
    "gnm-1000000-10": (311612, 315660),
}


def ours(name: str, seconds: float, runs: int, threads: int = 1, kernel: str = "") -> int:
    """The median size over seeds."""
    sizes = [
        program("solve", instance(name), "auto", seconds, threads, seed, kernel=kernel)["size"]
        for seed in range(runs)
    ]
    return statistics.median_low(sizes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph-seed", type=int, default=1, help="another draw of the graphs")
    parser.add_argument("--runs", type=int, default=3, help="seeds for each of our figures")
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    heading(
        "graph",
        "pyrandis, 1 s",
        "pyrandis, 10 s",
        "plain kernel, 10 s",
        "dwave-samplers",
        "CHILS",
        "recorded, 10 s",
        "recorded, 35-80 s",
    )
    for model, recorded in RECORDED.items():
        name = f"{model}-{arguments.graph_seed}"
        theirs = ["", ""]
        if not arguments.no_peers:
            graph = make_instance.build(name)
            annealed = peers.dwave(*graph, 10)
            theirs = [f"{annealed.value} ({annealed.seconds:.0f} s)", peers.chils(*graph, 10)]
        sizes = [ours(name, seconds, arguments.runs) for seconds in (1, 10)]
        sizes.append(ours(name, 10, 1, kernel="plain"))
        row(model, *sizes, *theirs, *(recorded if arguments.graph_seed == 1 else ["", ""]))


if __name__ == "__main__":
    main()
