"""What a second thread gains, and how time and memory grow with the graph."""

import argparse

from harness import fresh_python, heading, program, row

import pyrandis as ri


def threads() -> None:
    heading("n, at d = 10", "1 thread, 5 s", "2 threads, 3 s")
    for n in (10**5, 10**6):
        graph = ri.gnm(n, d=10, seed=1)
        one = ri.solve(graph, time_limit=5, threads=1, seed=1)
        two = ri.solve(graph, time_limit=3, threads=2, seed=1)
        row(n, one.size, two.size)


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


def main() -> None:
    parts = {f.__name__: f for f in (threads, large_graphs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
