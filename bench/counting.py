"""Counting beside Ganak and tididi, large counts, and maximal cliques beside igraph."""

import argparse
import multiprocessing
import statistics
import tempfile

import make_applied
from harness import fresh_python, heading, instance, row, timed

import pyrandis as ri

PATIENCE = 30  # Seconds.


def ganak(graph: ri.Graph) -> int:
    import pyganak

    counter = pyganak.Counter()
    counter.new_vars(graph.n)
    counter.add_clauses((-graph.edges()).tolist())
    return counter.count()


def tididi(graph: ri.Graph) -> int:
    import tididi_cnf

    # A further variable, which is true, lets a clause declare each vertex, also an isolated one.
    true = graph.n + 1
    declared = [[true], *([v, true] for v in graph.vertices().tolist())]
    return int(tididi_cnf.count([*declared, *(-graph.edges()).tolist()]).count)


def tididi_seconds(graph: ri.Graph, count: int) -> float | str:
    """In a process of its own, since it can take many minutes."""
    with multiprocessing.Pool(1) as pool:
        try:
            also, seconds = pool.apply_async(timed, (tididi, graph)).get(PATIENCE)
        except multiprocessing.TimeoutError:
            return f"over {PATIENCE}"
    assert also == count
    return seconds


def totals() -> None:
    heading(
        "graph", "independent sets", "1 thread, s", "2 threads, s", "Ganak, s", "ratio", "tididi, s"
    )
    ratios, gains = [], []
    for model in ("reg-140-3", "gnm-130-4", "gnm-100-10", "gnp-140-0.3"):
        graph = ri.read(instance(f"{model}-1"))
        (count, one), (same, two) = (timed(ri.count, graph, threads=t) for t in (1, 2))
        expected, theirs = timed(ganak, graph)
        assert count == same == expected
        ratios.append(theirs / one)
        gains.append(one / two)
        row(model, count, one, two, theirs, ratios[-1], tididi_seconds(graph, count))
    ratio, gain = map(statistics.geometric_mean, (ratios, gains))
    print(f"\ngeometric means: {ratio:.1f} times Ganak, and {gain:.2f} from the second thread")


def large() -> None:
    """Each in a process of its own."""
    with tempfile.TemporaryDirectory() as folder:

        def read(name: str) -> str:
            if not name.startswith("king"):
                return f"ri.read({str(instance(name))!r})"
            n, edges, _ = make_applied.build(name)
            ri.write(ri.Graph(edges, n), f"{folder}/{name}.mis")
            return f"ri.read('{folder}/{name}.mis')"

        heading("graph", "call", "seconds", "peak MB")
        for name, graph, call in [
            ("king-31", read("king-31-1"), "degeneracies(g, threads=1)"),
            ("king-35", read("king-35-1"), "degeneracies(g, threads=1)"),
            ("king-40", read("king-40-1"), "degeneracies(g, threads=2)"),
            ("king-31", read("king-31-1"), "sample(g, 1000, optimal=True, threads=1)"),
            ("reg-150-3", read("reg-150-3-1"), "independence_polynomial(g, threads=1)"),
            ("reg-200-3", read("reg-200-3-1"), "count(g, threads=1)"),
            ("a path of 1,000,000", "ri.Graph([(v, v + 1) for v in range(999_999)])", "count(g)"),
            (
                "reg-1000000-3",
                "ri.random_regular(10**6, 3, seed=1)",
                "sample(g, fugacity=0.5, threads=1)",
            ),
        ]:
            run = fresh_python(f"import pyrandis as ri; g = {graph}", f"ri.{call}")
            row(name, f"`{call}`", *run.values())


def cliques() -> None:
    import igraph

    heading("graph", "maximal cliques", "pyrandis, s", "igraph, s")
    n, edges, _ = make_applied.build("disk-200000-1")
    for name, graph in {
        "gnp-300-0.5": ri.gnp(300, 0.5, seed=1),
        "gnm-500000-10": ri.gnm(500_000, d=10, seed=1),
        "disk-200000": ri.Graph(edges, n),
    }.items():
        ours, seconds = timed(lambda graph: list(ri.maximal_cliques(graph)), graph)
        theirs, their_seconds = timed(igraph.Graph(graph.n, graph.edges()).maximal_cliques)
        assert len(ours) == len(theirs)
        row(name, len(ours), seconds, their_seconds)


def main() -> None:
    parts = {part.__name__: part for part in (totals, large, cliques)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
