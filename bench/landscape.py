"""The time to join two sets, against n, and to cluster a million sets."""

import math

import numpy as np
from harness import heading, row, timed

import pyrandis as ri


def main() -> None:
    heading(
        "n, at d = 20 and k = 0.8 n ln d / d",
        "joined",
        "hops",
        "largest hop",
        "seconds",
        "microseconds a vertex",
    )
    for n in (10**4, 10**5, 10**6):
        graph, k = ri.gnm(n, d=20, seed=1), round(0.8 * n * math.log(20) / 20)
        greedy = [ri.solve(graph, method="greedy", seed=seed).vertices for seed in (1, 2)]
        ends = [
            np.random.default_rng(i).choice(vertices, k, replace=False)
            for i, vertices in enumerate(greedy)
        ]
        path, seconds = timed(ri.landscape.connect, graph, *ends, seed=1)
        row(n, path.connected, path.length, path.largest_hop, seconds, seconds / n * 1e6)

    heading("graph", "k", "k-sets", "clusters", "connecting distance", "seconds")
    for n, d in [(60, 6), (100, 10), (110, 30)]:
        graph = ri.gnm(n, d=d, seed=1)
        counts = ri.independence_polynomial(graph)
        k = max(k for k, count in enumerate(counts) if count >= 10**6)
        found, seconds = timed(ri.landscape.clusters, graph, k, max_sets=counts[k])
        row(f"n = {n}, d = {d}", k, counts[k], len(found), found.connecting_distance, seconds)


if __name__ == "__main__":
    main()
