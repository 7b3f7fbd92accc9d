"""What a search says of itself, which steps it runs, and the promises that hold at any budget."""

import json
import pickle
import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from oracles import from_networkx, structured

import pyrandis as ri
from pyrandis.cli import main

ONE = {"seed": 1, "threads": 1}


def names(solution):
    return {step["name"] for step in solution.steps}


def assignment(side, weights):
    cells = np.arange(side * side).reshape(side, side)
    return ri.Graph.from_groups([*cells.tolist(), *cells.T.tolist()], weights=weights)


@pytest.mark.parametrize("solver", [ri.solve, ri.max_clique, ri.min_vertex_cover])
@pytest.mark.parametrize("unit", [None, 1, Fraction(1, 3), 2**90])
def test_the_gains_add_up_to_the_result(solver, unit):
    graph, weights = structured(1, 2000)
    weights = unit and [int(w) * unit + v % 2 for v, w in enumerate(weights)]
    found = solver(graph, weights=weights, effort=0.02, **ONE)
    total = sum(weights) if weights else graph.n
    gained = total - found.weight if solver is ri.min_vertex_cover else found.weight
    assert sum(step["value_gained"] for step in found.steps) == gained
    assert sum(step["seconds"] for step in found.steps) <= found.seconds
    assert all(step["calls"] > 0 for step in found.steps)


def test_the_steps_make_a_frame_and_are_pickled():
    found = ri.solve(ri.gnm(500, d=10, seed=1), effort=0.01, **ONE)
    columns = ["name", "calls", "seconds", "work", "value_gained", "bound_gained"]
    assert pd.DataFrame(found.steps).columns.tolist() == columns
    again = pickle.loads(pickle.dumps(found))
    assert (again.steps, again.stopped) == (found.steps, "effort")


@pytest.mark.parametrize(
    ("n", "options", "reason"),
    [
        (50, {"time_limit": 100}, "proof"),
        (2000, {"target": 500}, "target"),
        (2000, {"target": 2000, "effort": 0.01}, "effort"),
        (2000, {"time_limit": 0.02}, "time_limit"),
        (2000, {"time_limit": 100, "method": "greedy"}, "effort"),
    ],
)
def test_why_it_stopped(n, options, reason):
    assert ri.solve(ri.gnm(n, d=10, seed=1), **options, **ONE).stopped == reason


def test_an_interrupt_is_a_reason():
    def press(_fraction, _best):
        raise KeyboardInterrupt

    with pytest.raises(ri.Interrupted) as raised:
        ri.solve(ri.gnm(2000, d=10, seed=1), time_limit=100, progress=press)
    assert raised.value.solution.stopped == "interrupt"


def test_verbose_logs_and_changes_nothing(capsys):
    graph = ri.gnm(3000, d=5, seed=1)
    quiet = ri.solve(graph, effort=0.1, **ONE)
    assert capsys.readouterr() == ("", "")
    found = ri.solve(graph, effort=0.1, verbose=True, **ONE)
    output, log = capsys.readouterr()
    assert (output, found.mask.tolist()) == ("", quiet.mask.tolist())
    values = list(map(int, re.findall(r" s .* value (\d+)", log)))
    assert values == sorted(set(values))
    assert values[-1] == found.size
    assert f"bound {found.upper_bound}\n" in log
    assert re.search(r"reduce +kernel of [\d,]+ vertices", log)
    assert re.search(r"\nanneal +\d+ ", log)
    assert log.endswith("stopped by: effort\n")


def test_the_command_logs_beside_its_json(capsys):
    assert main(["solve", "gnm:n=60,d=5,seed=1", "--verbose", "--json"]) == 0
    output, log = capsys.readouterr()
    assert json.loads(output)["stopped"] == "proof"
    assert "branch" in [step["name"] for step in json.loads(output)["steps"]]
    assert log.endswith("stopped by: proof\n")


@pytest.mark.parametrize("weights", [None, 1 + np.arange(70) * 37 % 101])
def test_a_small_graph_goes_straight_to_the_proof(weights):
    found = ri.solve(ri.gnp(70, 0.2, seed=1), weights=weights, **ONE)
    assert (found.optimal, names(found)) == (True, {"greedy", "branch", "check"})


def test_a_large_random_graph_gets_one_long_anneal():
    found = ri.solve(ri.gnm(20_000, d=40, seed=1), effort=0.3, **ONE)
    work = {step["name"]: step["work"] for step in found.steps}
    assert work["anneal"] > 0.85 * sum(work.values())
    assert not names(found) & {"dual", "tree", "regions", "kicks"}


def test_a_lattice_gets_the_steps_for_structure():
    found = ri.solve(ri.king(90, seed=1), effort=0.5, **ONE)
    assert names(found) >= {"structions", "dual", "regions", "edge-weighting"}


@pytest.mark.parametrize("p", [0.005, 0.06])
def test_the_density_picks_the_route(p):
    graph = ri.gnp(1500, p, seed=1)
    clique, independent = ri.max_clique(graph, **ONE), ri.solve(graph.complement(), **ONE)
    assert clique.optimal
    assert clique.vertices.tolist() == independent.vertices.tolist()
    assert names(clique) == names(independent) == {"degeneracy", "neighborhoods", "check"}


@pytest.mark.parametrize(("low", "high"), [(1, 200), (1000, 1010), (1, 10**6)])
def test_the_dual_settles_an_assignment(low, high):
    from scipy.optimize import linear_sum_assignment

    weights = np.random.default_rng(1).integers(low, high, (100, 100))
    best = weights[linear_sum_assignment(weights, maximize=True)].sum()
    found = ri.solve(assignment(100, weights.ravel()), **ONE)
    assert (found.weight, found.optimal) == (best, True)


def test_one_odd_weight_costs_nothing():
    graph = ri.gnm(3000, d=20, seed=1)
    plain = ri.solve(graph, effort=0.2, **ONE)
    odd = ri.solve(graph, weights=[2] + [1] * 2999, effort=0.2, **ONE)
    assert odd.weight >= 0.995 * plain.size


def test_a_step_can_be_switched_off(monkeypatch):
    graph = ri.gnm(1000, d=10, seed=1)
    assert "peeling" in names(ri.solve(graph, effort=0.05, **ONE))
    monkeypatch.setitem(ri.search.solving._parameters, "peeling", 0)
    assert "peeling" not in names(ri.solve(graph, effort=0.05, **ONE))


@pytest.mark.parametrize("weights", [None, [3] + [1] * 10])
def test_no_time_is_enough_for_the_greedy_rules(weights):
    star = from_networkx(nx.star_graph(10))
    assert ri.solve(star, weights=weights, time_limit=0).size == 10
    assert ri.max_clique(star.complement(), weights=weights, time_limit=0).size == 10


def test_the_trace_ends_at_the_set_returned():
    graph = ri.gnm(3000, d=20, seed=1)
    for seed in range(30):
        found = ri.solve(graph, target=615 + seed % 10, threads=3, seed=seed)
        assert found.trace[:, 1].max() == found.trace[-1, 1] == found.size
