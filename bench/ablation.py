"""What each step and constant of the search earns, on graphs that are not settled at once.

With no settings it switches each step off in turn. A setting such as growth=2 changes a constant
of search/parameters.hpp, and one such as kicks=3 multiplies a step's claim.
"""

import argparse
import statistics

import cliffs
import make_applied
from harness import heading, row

import pyrandis as ri

APPLIED = ["king-100", "labels-1000", "labels-10000", "auction-300", "auction-1000", "sat-250"]
STAGES = {"greedy", "degeneracy", "neighborhoods", "reduce", "structions", "cover", "check"}
AT_ONCE = 0.05  # Seconds.


def graphs(seed: int):
    """Names, graphs, and whether a clique is wanted."""
    for families in (cliffs.FAMILIES, cliffs.MORE_FAMILIES):
        for index in range(20 * len(families)):
            name, graph, _, clique = cliffs.draw(families, seed, index)
            yield name, graph, clique
    for name in APPLIED:
        n, edges, weights = make_applied.build(f"{name}-{seed}")
        yield name, ri.Graph(edges, n, weights), False
    for n, d in [(50_000, 3.5), (30_000, 6), (20_000, 20)]:
        yield f"gnm-{n}-{d}", ri.gnm(n, d=d, seed=seed), False


def solve(graph: ri.Graph, clique: bool, settings: dict[str, float]) -> ri.Solution:
    ri.search.solving._parameters = settings
    return (ri.max_clique if clique else ri.solve)(graph, threads=1, seed=1)


def compare(cases: list, setting: str) -> None:
    name, value = setting.split("=")
    is_step = name not in [parameter for parameter, _, _ in ri._core.parameters()]
    pairs = [
        (default, solve(graph, clique, {name: float(value)}))
        for graph, clique, default in cases
        if not is_step or name in [step["name"] for step in default.steps]
    ]
    changes = [other.weight / default.weight - 1 for default, other in pairs]
    times = [b.seconds / a.seconds for a, b in pairs if a.optimal and b.optimal]
    row(
        setting,
        len(pairs),
        sum(change > 0 for change in changes),
        sum(change < 0 for change in changes),
        100 * statistics.mean(changes),
        sum(other.optimal - default.optimal for default, other in pairs),
        statistics.geometric_mean(times or [1]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    cases = [(g, clique, solve(g, clique, {})) for _, g, clique in graphs(arguments.seed)]
    cases = [case for case in cases if case[2].seconds > AT_ONCE]
    steps = {step["name"] for _, _, default in cases for step in default.steps} - STAGES
    heading("setting", "graphs", "better", "worse", "mean change, %", "proofs", "time to prove")
    for setting in arguments.settings or [f"{step}=0" for step in sorted(steps)]:
        compare(cases, setting)


if __name__ == "__main__":
    main()
