"""How well time limits and Ctrl-C hold, on graphs of many kinds and in calls of every kind."""

import argparse
import os
import signal
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
from harness import heading, row, timed

import pyrandis as ri

LIMITS = (0.03, 0.3, 1.5)
DELAYS = (0.05, 0.6)


def weighted(graph: ri.Graph) -> ri.Graph:
    return ri.Graph(graph, weights=np.random.default_rng(1).integers(1, 200, graph.n))


def searches():
    """None of them ends in a proof within the longest limit."""
    yield "gnm-2000-20", ri.solve, ri.gnm(2000, d=20, seed=1)
    yield "gnm-1000000-10", ri.solve, ri.gnm(10**6, d=10, seed=1)
    yield "gnm-200000-10, weighted", ri.solve, weighted(ri.gnm(200_000, d=10, seed=1))
    yield "gnp-3000-0.5", ri.solve, ri.gnp(3000, 0.5, seed=1)
    yield "king-300", ri.solve, ri.king(300, seed=1)
    yield "disk-50000-30, weighted", ri.solve, weighted(ri.unit_disk(50_000, 30, seed=1))
    yield "ba-200000-5", ri.solve, ri.barabasi_albert(200_000, 5, seed=1)
    yield "rb-60-25", ri.solve, ri.model_rb(60, 25, 0.25, seed=1)
    yield "gnp-5000-0.3, cliques", ri.max_clique, ri.gnp(5000, 0.3, seed=1)


def time_limits() -> None:
    heading("ms beyond the limit", *(f"{limit} s" for limit in LIMITS), "`exact`, 0.3 s")
    for name, solver, graph in searches():
        runs = [("auto", limit) for limit in LIMITS] + [("exact", 0.3)]
        taken = [timed(solver, graph, method=m, time_limit=t)[1] - t for m, t in runs]
        row(name, *(round(1000 * max(seconds, 0)) for seconds in taken))


def response(call, delay: float) -> float | None:
    """Seconds from Ctrl-C to its exception, or None if the call had ended by then."""
    timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGINT))
    # Not from the timer's own clock: a call that held the GIL would delay that too.
    pressed = time.perf_counter() + delay
    timer.start()
    try:
        call()
        timer.cancel()
        timer.join()
    except KeyboardInterrupt:
        return time.perf_counter() - pressed
    return None


def calls(folder: Path):
    large, small = ri.gnm(10**6, d=10, seed=1), ri.gnm(130, d=10, seed=1)
    dense, lattice = ri.gnp(1500, 0.5, seed=1), ri.king(36, seed=1)
    points = np.random.default_rng(1).normal(size=(100_000, 64))
    names = folder / "names.csv"
    names.write_text("a,b\n" + "".join(f"v{u},v{v}\n" for u, v in large.edges().tolist()))
    return {
        "gnm": lambda: ri.gnm(5 * 10**6, d=20),
        "from_points": lambda: ri.Graph.from_points(points, 5),
        "read, five million named edges": lambda: ri.read(names),
        "solve": lambda: ri.solve(large, effort=10),
        "solve, exact": lambda: ri.solve(dense, method="exact"),
        "max_clique": lambda: ri.max_clique(dense, effort=10),
        "prove": lambda: ri.prove(dense, folder / "proof"),
        "count": lambda: ri.count(small),
        "count_cliques": lambda: ri.count_cliques(dense),
        "degeneracies": lambda: ri.degeneracies(lattice),
        "sample": lambda: ri.sample(large, 100, fugacity=0.1),
        "maximal_cliques": lambda: sum(1 for _ in ri.maximal_cliques(dense)),
        "estimate_log_count": lambda: ri.estimate_log_count(large, 100_000),
        "metropolis": lambda: ri.metropolis(large, 2, 10**10),
        "belief_propagation": lambda: ri.belief_propagation(large, 2),
        "landscape.clusters": lambda: ri.landscape.clusters(ri.gnm(60, d=6, seed=1), 20),
        "theory.condensation_density": lambda: ri.theory.condensation_density(150),
    }


def ctrl_c() -> None:
    heading("ms to obey Ctrl-C", *(f"after {delay} s" for delay in DELAYS))
    with tempfile.TemporaryDirectory() as folder:
        for name, call in calls(Path(folder)).items():
            waits = [response(call, delay) for delay in DELAYS]
            row(name, *("ended" if wait is None else round(1000 * wait) for wait in waits))


def main() -> None:
    parts = {part.__name__: part for part in (time_limits, ctrl_c)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
