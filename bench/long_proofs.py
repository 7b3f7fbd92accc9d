"""Cutoffs, and proofs in parts: their cost, estimates, scaling and symmetry."""

import argparse
import heapq
import itertools
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import heading, row, timed

import pyrandis as ri
from pyrandis.proofs.parts import Part


def gnp(name: str) -> ri.Graph:
    n, p = name.split("-")
    return ri.gnp(int(n), float(p), seed=1)


def prove(graph: ri.Graph, **options) -> ri.Solution:
    with tempfile.TemporaryDirectory() as folder:
        return ri.prove(graph, folder, **options)


def cutoff(_: list[str]) -> None:
    heading("gnp(230, 0.12), seed", "maximum", "proof, s", "cutoff 6 above, s", "ratio")
    for seed in (1, 2, 3):
        graph, options = ri.gnp(230, 0.12, seed=seed), {"method": "exact", "threads": 1, "seed": 1}
        best = ri.solve(graph, **options)
        refuted = ri.solve(graph, cutoff=best.size + 6, **options)
        row(seed, best.size, best.seconds, refuted.seconds, best.seconds / refuted.seconds)


def estimate_at_a_tenth(solver, graph: ri.Graph, **options) -> tuple[float, float]:
    """The seconds of a run, and what it foresaw after a tenth of them as a multiple of that."""
    fractions = []
    run = solver(
        graph, progress=lambda done, _: fractions.append((time.perf_counter(), done)), **options
    )
    times, done = np.array(fractions).T
    return run.seconds, 0.1 / np.interp(times[-1] - 0.9 * run.seconds, times, done)


def workers(names: list[str]) -> None:
    heading("n and p", "exact, s", "its estimate", "1 worker, s", "its estimate", "2 workers, s")
    for name in names or ["1350-0.5", "325-0.17"]:
        graph = gnp(name)
        exact = estimate_at_a_tenth(ri.solve, graph, method="exact", threads=1, seed=1)
        row(
            name,
            *exact,
            *estimate_at_a_tenth(prove, graph, workers=1),
            prove(graph, workers=2).seconds,
        )


def makespan(folder: Path, count: int) -> tuple[float, float]:
    """The seconds of all parts, and those in which so many workers would do them. A part's pieces
    can start only when it has ended."""
    seconds, pieces = {}, {}
    for line in itertools.chain(*(x.read_text().splitlines() for x in folder.glob("*.jsonl"))):
        record = json.loads(line)
        part = Part(record["component"], tuple(record["taken"]), tuple(record["dropped"]))
        if "branches" in record:
            pieces[part] = list(part.children(record["branches"]))
        else:
            seconds[part] = record["seconds"]

    def ready(parts: list[Part]) -> list[Part]:
        return [
            x
            for part in parts
            for x in ([part] if part in seconds else ready(pieces.get(part, [])))
        ]

    waiting, running, now = sorted(ready(pieces[Part(0)]), key=lambda part: part.id), [], 0.0
    while waiting or running:
        while waiting and len(running) < count:
            part = waiting.pop()
            heapq.heappush(running, (now + seconds[part], part.id, part))
        now, _, part = heapq.heappop(running)
        waiting += ready(pieces.get(part, []))
    return sum(seconds.values()) - seconds[Part(0)], now


def cluster(names: list[str]) -> None:
    heading("n and p", "parts", "their seconds", "efficiency, 100 workers", "1,000 workers")
    for name in names or ["1900-0.5"]:
        with tempfile.TemporaryDirectory() as folder:
            [parts] = ri.prove(gnp(name), folder).steps
            spans = {count: makespan(Path(folder), count) for count in (100, 1000)}
        shares = (f"{total / span / count:.0%}" for count, (total, span) in spans.items())
        row(name, parts["calls"], parts["seconds"], *shares)


def code(length: int, distance: int, weight: int | None = None) -> ri.Graph:
    words = np.array([x for x in range(2**length) if weight in {None, x.bit_count()}])
    apart = np.bitwise_count(words[:, None] ^ words)
    return ri.Graph.from_matrix((apart > 0) & (apart < distance))


def paley(q: int) -> ri.Graph:
    numbers = np.arange(q)
    return ri.Graph.from_matrix(np.isin((numbers[:, None] - numbers) % q, numbers[1:] ** 2 % q))


def keller(d: int) -> ri.Graph:
    """The complement of the whole Keller graph, whose 4^d vertices are all alike."""
    points = np.array(list(itertools.product(range(4), repeat=d)))
    steps = (points[:, None] - points) % 4
    apart = (steps == 2).any(axis=2) & ((steps != 0).sum(axis=2) > 1)
    return ri.Graph.from_matrix(apart).complement()


def symmetry(names: list[str]) -> None:
    heading("graph", "found", "bound", "seconds", "parts")
    graphs = {
        "A(8,3)": code(8, 3),
        "A(10,5)": code(10, 5),
        "Paley 1009": paley(1009),
        "Keller 5": keller(5),
        "A(11,4,4)": code(11, 4, 4),
    }
    for name in names or graphs:
        found, seconds = timed(prove, graphs[name], symmetry=True, time_limit=40)
        row(name, found.size, found.upper_bound, seconds, found.steps[0]["calls"])


def main() -> None:
    parts = {part.__name__: part for part in (cutoff, workers, cluster, symmetry)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("graphs", nargs="*", help="in place of the part's own")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.graphs)


if __name__ == "__main__":
    main()
