"""Threads, long runs, large graphs, and the size against time."""

import argparse
import math
import statistics
from collections.abc import Iterable

import make_instance
import peers
from harness import fresh_python, heading, program, row
from large_sets import RECORDED, ours

import pyrandis as ri

OTHERS = [
    "gnm-200000-4",
    "gnm-150000-6",
    "gnm-500000-8",
    "reg-80000-12",
    "gnm-60000-40",
    "gnp-9500-0.02",
]


def threads() -> None:
    heading("graph", "1 thread, 10 s", "2 threads, 6 s")
    for model in ("gnm-100000-5", "gnm-100000-20", "reg-1000000-3", "gnm-1000000-10"):
        row(model, ours(f"{model}-1", 10, 3), ours(f"{model}-1", 6, 3, threads=2))


def long_runs() -> None:
    heading("graph", "2 threads, 60 s", "density")
    for model in ("gnp-10000-0.02", "reg-50000-20", "reg-50000-100"):
        size = ours(f"{model}-1", 60, 3, threads=2)
        row(model, size, f"{size / int(model.split('-')[1]):.5f}")


def large_graphs() -> None:
    heading("n, at d = 20", "ns an edge to generate", "ns an edge to solve", "peak MB")
    for n in (10**5, 10**6, 10**7):
        setup = f"import pyrandis as ri; g = ri.gnm({n}, d=20, seed=1)"
        effort = 10 * n * 100 / (2e9 + 100 * 10 * n)  # 100 units of work for each edge.
        runs = [fresh_python(setup, f"ri.solve(g, threads=1, effort={effort})") for _ in range(3)]
        row(
            n,
            program("generate", "gnm", n, 20)["seconds"] * 1e8 / n,
            min(run["seconds"] for run in runs) * 1e8 / n,
            runs[0]["megabytes"],
        )


def crossing(limits: list[float], sizes: list[float], wanted: float) -> float:
    """The time from which the sizes stay at `wanted` or above, interpolated in its logarithm."""
    last = max((i for i, size in enumerate(sizes) if size < wanted), default=None)
    if last is None or last + 1 == len(limits):
        return limits[0] if last is None else math.inf
    part = (wanted - sizes[last]) / (sizes[last + 1] - sizes[last])
    return limits[last] * (limits[last + 1] / limits[last]) ** part


def time_to_equal(models: Iterable[str] = RECORDED) -> None:
    """The annealer cools over its whole budget, so each point is a run of its own."""
    from matplotlib.figure import Figure

    limits = [10 ** (k / 5) for k in range(-12, 1)]
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    ax = figure.add_subplot(
        xscale="log",
        xlabel="seconds, one thread",
        ylabel="size / that of dwave-samplers in 10 s",
        ylim=(0.97, 1.03),
    )
    heading("graph", "dwave-samplers", "its seconds", "our seconds to equal it", "ratio")
    ratios = []
    for model in models:
        built = make_instance.build(f"{model}-1")
        graph, (peer, _, seconds) = ri.Graph(built[1], built[0]), peers.dwave(*built, 10, runs=3)
        sizes = [
            statistics.fmean(
                ri.solve(graph, time_limit=t, threads=1, seed=s).size for s in range(5)
            )
            for t in limits
        ]
        ax.plot(limits, [size / peer for size in sizes], marker="o", markersize=3, label=model)
        least = crossing(limits, sizes, peer)
        ratios.append(seconds / least)
        row(model, f"{peer:.1f}", seconds, least, ratios[-1])
    print(f"\ngeometric mean: {math.prod(ratios) ** (1 / len(ratios)):.1f}")
    ax.axhline(1, color="0.3", linewidth=1)
    figure.legend(loc="outside right center", fontsize="small")
    figure.savefig("size_against_time.png", dpi=100)


def other_graphs() -> None:
    time_to_equal(OTHERS)


def main() -> None:
    parts = {f.__name__: f for f in (threads, long_runs, large_graphs, time_to_equal, other_graphs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
