"""The cost of a sweep's machinery, and the sizes on the field's standard sets."""

import tempfile
from pathlib import Path

from harness import fresh_python, heading, row, timed

import pyrandis as ri

EXAMPLES = Path(__file__).parents[1] / "examples"


def overhead() -> None:
    heading("trivial tasks, one worker", "ms a task", "the driver's peak MB")
    for repeats in (10_000, 100_000):
        plan = {"task": "isolated", "repeats": repeats, "graph": {"model": "gnm", "n": 2, "m": 0}}
        with tempfile.TemporaryDirectory() as out:
            setup = "from pyrandis.sweep.runner import Path, Plan, execute"
            figures = fresh_python(setup, f"execute([Plan({plan})], Path({out!r}), workers=1)")
        row(repeats, 1000 * figures["seconds"] / repeats, figures["megabytes"])


def two_workers() -> None:
    plan = {
        "task": "solve",
        "repeats": 100,
        "graph": {"model": "gnm", "n": 2000, "d": 20},
        "options": {"effort": 0.1},
    }
    times = []
    for workers in (1, 2):
        with tempfile.TemporaryDirectory() as out:
            times.append(timed(ri.sweep.run, plan, out, workers=workers)[1])
    print(f"\ntwo workers are {times[0] / times[1]:.2f} times as fast as one")


def standard_sets() -> None:
    heading("plan", "graphs", "mean size", "standard error")
    for name in ("er-700-800", "er-9000-11000"):
        with tempfile.TemporaryDirectory() as out:
            sizes = ri.sweep.run(EXAMPLES / f"{name}.toml", out)["size"]
        row(name, len(sizes), f"{sizes.mean():.2f}", sizes.sem())


if __name__ == "__main__":
    overhead()
    two_workers()
    standard_sets()
