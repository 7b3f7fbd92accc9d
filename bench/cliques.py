"""Seconds to prove a maximum clique on one thread, beside cliquer, PMC and MC-BRB.

Each peer is the path of its program. No time includes reading the graph.
"""

import argparse
import math
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np
from harness import heading, row, timed
from scipy.spatial.distance import pdist, squareform

import pyrandis as ri

LIMIT = 20  # Seconds, which a peer that fails is taken to have needed.
CLIQUER_VERTICES = 40_000  # It keeps a full matrix.


def matches(n: int, true_part: float, seed: int) -> ri.Graph:
    """Between two point clouds, adjacent if they keep their distance, mostly."""
    rng = np.random.default_rng(seed)
    points = rng.random((n, 3))
    images = points + rng.uniform(-0.01, 0.01, (n, 3))
    false = rng.random(n) > true_part
    images[false] = rng.random((false.sum(), 3))
    return ri.Graph.from_matrix(squareform(np.abs(pdist(points) - pdist(images)) < 0.025))


def generated(seed: int):
    for n, p in [(2000, 0.06), (10_000, 0.02), (3000, 0.15), (1000, 0.3), (500, 0.5)]:
        yield f"gnp-{n}-{p}", ri.gnp(n, p, seed=seed)
    yield "gnm-1000000-10", ri.gnm(1_000_000, d=10, seed=seed)
    yield "disk-20000-100", ri.unit_disk(20_000, 100, seed=seed)
    yield "hubs-30000-20", ri.Graph(nx.powerlaw_cluster_graph(30_000, 20, 0.5, seed=seed))
    yield "blocks-30-100", ri.Graph(nx.planted_partition_graph(30, 100, 0.7, 0.01, seed))
    for true_part in (0.03, 0.1, 0.3, 0.5):
        yield f"matches-2000-{true_part}", matches(2000, true_part, seed)


def output_of(*command: object) -> str:
    return subprocess.check_output(list(map(str, command)), text=True, timeout=LIMIT)


def cliquer(program: str, graph: ri.Graph, folder: Path) -> tuple[int, float]:
    if graph.n > CLIQUER_VERTICES:
        return 0, math.nan
    ri.write(graph, path := folder / "graph.clq")
    _, reading = timed(output_of, program, "-qq", "-u", "-r", "none", "-m", 1, path)
    output, seconds = timed(output_of, program, "-qq", "-u", path)
    return int(re.findall(r"size=(\d+)", output)[0]), max(seconds - reading, 1e-4)


def pmc(program: str, graph: ri.Graph, folder: Path) -> tuple[int, float]:
    header = f"%%MatrixMarket matrix coordinate pattern symmetric\n{graph.n} {graph.n} {graph.m}"
    np.savetxt(
        path := folder / "graph.mtx", graph.edges()[:, ::-1] + 1, "%d", header=header, comments=""
    )
    output = output_of(program, "-f", path, "-a", 0, "-t", 1)
    size = re.findall(r"(?:Size \(omega\):|clique of size) (\d+)", output)[-1]
    return int(size), float(re.findall(r"(?:Time taken:|size \d+ in) (\S+)", output)[-1])


def mc_brb(program: str, graph: ri.Graph, folder: Path) -> tuple[int, float]:
    np.r_[4, graph.n, 2 * graph.m, graph.degrees()].astype("i4").tofile(folder / "b_degree.bin")
    graph.to_scipy().indices.astype("i4").tofile(folder / "b_adj.bin")
    output = output_of(program, "MC-BRB", folder).replace(",", "")
    size = re.findall(r"[Cc]lique [Ss]ize: (\d+)", output)[-1]
    return int(size), float(re.findall(r"[Tt]ime: (\d+)", output)[-1]) / 1e6


def main() -> None:
    peers = {"cliquer": cliquer, "pmc": pmc, "mc_brb": mc_brb}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="graphs to add to the generated ones")
    parser.add_argument("--seed", type=int, default=1)
    for name in peers:
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="PROGRAM")
    arguments = parser.parse_args()
    programs = {name: path for name in peers if (path := getattr(arguments, name))}

    heading("graph", "maximum", "pyrandis", *programs)
    ratios = {name: [] for name in programs}
    read = ((path.name.split(".")[0], ri.read(path)) for path in arguments.files)
    for title, labelled in [*read, *generated(arguments.seed)]:
        numbers = labelled.to_scipy().tocoo()
        graph = ri.Graph(np.column_stack([numbers.row, numbers.col]), n=labelled.n)
        runs = [ri.max_clique(graph, threads=1, seed=seed) for seed in range(3)]
        assert all(run.optimal for run in runs), title
        ours, cells = statistics.median(run.seconds for run in runs), []
        for name, program in programs.items():
            with tempfile.TemporaryDirectory() as folder:
                try:
                    size, seconds = peers[name](program, graph, Path(folder))
                except subprocess.TimeoutExpired:
                    size, seconds = 0, float(LIMIT)
            assert size in {0, runs[0].size}, (title, name, size)
            cells.append("" if math.isnan(seconds) else seconds if size else f"over {LIMIT}")
            ratios[name] += [] if math.isnan(seconds) else [seconds / ours]
        row(title, runs[0].size, ours, *cells)
    for name, values in ratios.items():
        mean = statistics.geometric_mean(values)
        print(f"{name} / ours: geometric mean {mean:.2f}, least {min(values):.2f}")


if __name__ == "__main__":
    main()
