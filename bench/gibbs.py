"""The Metropolis process beside a plain loop, counting beside Ganak, and exact sampling."""

import pyganak
from harness import fresh_python, heading, instance, program, row, timed

import pyrandis as ri


def ganak(graph: ri.Graph) -> int:
    counter = pyganak.Counter()
    counter.new_vars(graph.n)
    counter.add_clauses((-graph.edges()).tolist())
    return counter.count()


def main() -> None:
    heading("gnm-100000-20, fugacity", "steps a second", "plain loop", "ratio")
    for fugacity in (1, 10, 100):
        figures = program("metropolis", instance("gnm-100000-20-1"), fugacity)
        ours, plain = figures["rate"], figures["plain_rate"]
        row(fugacity, f"{ours:.1e}", f"{plain:.1e}", ours / plain)

    heading("graph", "independent sets", "pyrandis, s", "Ganak, s", "ratio")
    for model in ("reg-140-3", "gnm-130-4", "gnm-100-10", "gnp-140-0.3"):
        graph = ri.read(instance(f"{model}-1"))
        (count, ours), (expected, theirs) = timed(ri.count, graph), timed(ganak, graph)
        assert count == expected
        row(model, count, ours, theirs, theirs / ours)

    heading("task", "seconds", "peak MB")
    tasks = {
        "the polynomial of reg-150-3": (
            f"ri.read({str(instance('reg-150-3-1'))!r})",
            "ri.independence_polynomial(g)",
        ),
        "a sample at fugacity 0.5, 3-regular, n = 1,000,000": (
            "ri.random_regular(10**6, 3, seed=1)",
            "ri.sample(g, fugacity=0.5, threads=1)",
        ),
    }
    for name, (graph, call) in tasks.items():
        row(name, *fresh_python(f"import pyrandis as ri; g = {graph}", call).values())


if __name__ == "__main__":
    main()
