"""The weight found in 10 s on one thread, beside CHILS, and the time to convert from NetworkX."""

import make_instance
import networkx
import numpy as np
import peers
from harness import heading, row, timed

import pyrandis as ri


def main() -> None:
    heading("graph, weights 1 to 200", "pyrandis, 1 s", "pyrandis, 10 s", "CHILS, 10 s")
    for model in ("gnm-100000-5", "gnm-100000-20", "gnp-10000-0.02"):
        n, edges = make_instance.build(f"{model}-1")
        weights = 1 + make_instance.Stream(2).below(200, n)
        graph = ri.Graph(edges, n, weights)
        ours = [
            ri.solve(graph, time_limit=seconds, threads=1, seed=1).weight for seconds in (1, 10)
        ]
        row(model, *ours, peers.chils(n, edges, 10, weights))

    heading("NetworkX, a million edges", "seconds")
    edges = make_instance.build("gnm-100000-20-1")[1]
    for name, ends in [("integer labels", edges), ("text labels", np.char.mod("v%d", edges))]:
        row(name, timed(ri.Graph, networkx.Graph(ends.tolist()))[1])


if __name__ == "__main__":
    main()
