"""Belief propagation on a large graph, and the time that the predictions take."""

from harness import fresh_python, heading, row, timed

import pyrandis as ri


def main() -> None:
    graph = ri.gnm(10**6, d=20, seed=1)
    heading("gnm-1000000-20 at fugacity 10", "sweeps", "seconds", "seconds a sweep")
    for threads in (1, 2):
        beliefs, seconds = timed(ri.belief_propagation, graph, 10, seed=1, threads=threads)
        assert beliefs.converged
        row(f"threads = {threads}", beliefs.sweeps, seconds, seconds / beliefs.sweeps)

    calls = ["bethe({}, 10)", "independence_ratio({})"]
    calls += ["condensation_density({}, 'regular')", "condensation_density({}, threads=2)"]
    degrees = (20, 50, 100, 200)
    heading("seconds", *(f"d = {d}" for d in degrees))
    for call in calls:
        runs = [fresh_python("from pyrandis.theory import *", call.format(d)) for d in degrees]
        row(f"`{call.format('d')}`", *(run["seconds"] for run in runs))


if __name__ == "__main__":
    main()
