"""Large sets in random graphs on one thread, beside dwave-samplers and CHILS in about 10 s."""

import argparse
import math
import statistics

import make_instance
import peers
from harness import heading, row
from matplotlib.figure import Figure

import pyrandis as ri

MODELS = [
    "gnm-2000-20", "gnp-10000-0.02", "reg-50000-20", "reg-50000-100", "gnm-50000-100",
    "gnm-100000-5", "gnm-100000-20", "gnm-200000-4", "reg-1000000-3", "gnm-1000000-10",
]  # fmt: skip
LIMITS = [10 ** (k / 5) for k in range(-10, 1)]
PEER_SECONDS = 10


def crossing(sizes: list[float], wanted: float) -> float:
    """The limit from which the sizes stay at `wanted` or above, interpolated in its logarithm."""
    last = max((i for i, size in enumerate(sizes) if size < wanted), default=None)
    if last is None:
        return LIMITS[0]
    if last + 1 == len(LIMITS):
        return math.inf
    fraction = (wanted - sizes[last]) / (sizes[last + 1] - sizes[last])
    return LIMITS[last] * (LIMITS[last + 1] / LIMITS[last]) ** fraction


def mean_size(graph: ri.Graph, seconds: float, runs: int) -> float:
    """The annealer cools over its whole budget, so each limit needs runs of its own."""
    found = [ri.solve(graph, time_limit=seconds, threads=1, seed=seed) for seed in range(runs)]
    return statistics.fmean(solution.size for solution in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graph-seed", type=int, default=1, help="another draw of the graphs")
    parser.add_argument("--runs", type=int, default=3, help="seeds for each of our figures")
    arguments = parser.parse_args()
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    ax = figure.add_subplot(xscale="log", xlabel="seconds, one thread", ylim=(0.97, 1.03))
    ax.set_ylabel("size / that of the better peer in 10 s")
    heading("graph", "pyrandis, 1 s", "dwave-samplers", "CHILS", "our seconds to equal", "ratio")
    ratios = []
    for model in MODELS:
        n, edges = make_instance.build(f"{model}-{arguments.graph_seed}")
        annealed = peers.dwave(n, edges, PEER_SECONDS)
        searched = peers.Outcome(peers.chils(n, edges, PEER_SECONDS), math.inf, PEER_SECONDS)
        peer, graph = max(annealed, searched), ri.Graph(edges, n)
        sizes = [mean_size(graph, limit, arguments.runs) for limit in LIMITS]
        ax.plot(LIMITS, [x / peer.value for x in sizes], marker="o", markersize=3, label=model)
        seconds = crossing(sizes, peer.value)
        ratios.append(peer.seconds / seconds)
        shown = f"{annealed} in {annealed.seconds:.0f} s"
        row(model, sizes[-1], shown, searched, seconds, ratios[-1])
    print(f"\ngeometric mean: {math.prod(ratios) ** (1 / len(ratios)):.1f}")
    ax.axhline(1, color="0.3", linewidth=1)
    figure.legend(loc="outside right center", fontsize="small")
    figure.savefig("size_against_time.png", dpi=100)


if __name__ == "__main__":
    main()
