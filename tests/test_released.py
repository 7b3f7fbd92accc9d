"""What each release stored opens whole."""

import dataclasses
import io
import pickle
from fractions import Fraction
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from oracles import edge_set

import pyrandis as ri

RELEASED = Path(__file__).parent / "data/released"
FIRST, SECOND = RELEASED / "0.1.0", RELEASED / "0.2.0"


def unpickle(path):
    return pickle.loads(path.read_bytes())


@pytest.mark.parametrize(("folder", "last"), [(FIRST, "di"), (SECOND, "007")])
def test_graphs_and_sets(command, folder, last):
    named = {frozenset(edge) for edge in [("ann", "bo"), ("bo", "=cy"), ("=cy", last)]}
    graph = unpickle(folder / "graph.pickle")
    assert (edge_set(graph), ri.solve(graph).weight) == (named, Fraction(13, 2))
    graph = ri.read(folder / "named.csv")
    assert (edge_set(graph), graph.vertices()[-1]) == (named, "lone")
    for name in ("numbered.csv", "numbered.txt"):
        graph = ri.read(folder / name)
        assert (graph.n, graph.edges().tolist()) == (6, [[v, v + 1] for v in range(4)])
    for graph, stored, size in [
        (folder / "named.csv", folder / "named-set.csv", 3),
        (FIRST / "weighted.mis", folder / "numbered.set", 4),
        (FIRST / "weighted.mis", SECOND / "numbered-set.csv", 4),
    ]:
        found = command(f"verify {graph} {stored} --json").json
        assert (found["size"], found["valid"]) == (size, True)


def test_weighted_files_and_sweeps():
    for name in ("weighted.graph", "weighted.mis"):
        assert ri.solve(ri.read(FIRST / name)).weight == 8.5
    table = ri.sweep.load(FIRST / "sweep")
    assert sorted(ri.read(FIRST / "sweep" / file).m for file in table.file) == [45, 45, 90, 90]
    assert len(ri.sweep.load(SECOND / "sweep")) == 4


@pytest.mark.parametrize("again", [False, True])
def test_graphs_keep_their_origin(again):
    groups, looped, formula, king = (
        unpickle(SECOND / f"{name}.pickle") for name in ("groups", "looped", "formula", "king")
    )
    if again:
        groups, looped, formula, king = pickle.loads(pickle.dumps((groups, looped, formula, king)))
    assert (ri.solve(groups).size, len(groups._origin.memberships)) == (2, 5)
    assert ri.min_vertex_cover(looped).size == 2
    assert formula.assignment(ri.solve(formula).vertices).tolist() == [-1, 2]
    assert (king.model, king.coordinates.shape, ri.solve(king).size) == ("king", (13, 2), 4)
    assert ri.solve(ri.read(SECOND / "king.npz")).weight == 31


@pytest.mark.parametrize("folder", [FIRST, SECOND])
def test_results_have_every_attribute(folder):
    solution, run = unpickle(folder / "solution.pickle"), unpickle(folder / "run.pickle")
    assert (dataclasses.asdict(solution)["size"], dataclasses.asdict(run)["steps"]) == (4, 1000)
    assert solution.bound_trace[-1, 1] == solution.upper_bound
    assert (solution.steps, solution.stopped, solution.fraction_proved) == ([], None, None)
    assert (solution.mask is None, run.occupancy is None) == (folder == FIRST,) * 2
    ri.plot.progress(solution, Figure().add_subplot()).figure.savefig(io.BytesIO())
