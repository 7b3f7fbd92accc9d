"""Proofs in parts against oracles, with the parts made tiny and run in this process."""

import itertools
import json
import random
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from oracles import alpha, from_networkx, independent, integer_program, small_graph, structured

import pyrandis as ri
from pyrandis import _core
from pyrandis.proofs import driver, parts


class Pool:
    """It stands in for the workers, and is interrupted after `limit` tasks."""

    limit = None

    def __call__(self, job, _workers, _scheduler):
        for count, task in enumerate(job.tasks):
            if count == self.limit:
                raise KeyboardInterrupt
            job.record(task, job.perform(task, *job.shared))


@pytest.fixture
def pool(monkeypatch):
    """Nothing is reduced, and a search of more than a few vertices gives up with no set."""

    def unreduced(graph, words):
        return [(graph, words, np.arange(graph.n))], 0, np.zeros(1, int)

    def search(component, task, *arguments):
        candidates = component.candidates(task.part)
        if len(candidates) <= 9:
            return real_search(component, task, *arguments)
        bound = component.value([*task.part.taken, *candidates])
        return task.part.record(bound=bound, seconds=0.0), False

    real_search, stand_in = parts.search, Pool()
    monkeypatch.setattr(_core, "hard_kernel", unreduced)
    monkeypatch.setattr(parts, "search", search)
    monkeypatch.setattr(parts, "FEW_VERTICES", 9)
    monkeypatch.setattr(driver, "search", search)
    monkeypatch.setattr(driver, "LEAST_FRACTION", 0.05)
    monkeypatch.setattr(driver, "run_job", stand_in)
    return stand_in


def case(seed, graph=None):
    """A graph, with ties or wide weights or none, a problem, and its optimum."""
    graph = graph or small_graph(seed, most=20)
    rng = np.random.default_rng(seed)
    choices = [[1], [1, 1, 1, 1, 2], [0, 3, 7, 9], [2**70, 2**70 + 1]][seed % 4]
    weights = [choices[i] for i in rng.integers(0, len(choices), graph.n)]
    problem = ["independent-set", "clique", "cover"][seed % 3]
    best = alpha(graph.complement() if problem == "clique" else graph, weights)
    return (
        ri.Graph(graph, weights=weights),
        problem,
        sum(weights) - best if problem == "cover" else best,
    )


def symmetric_graph(seed):
    rng = random.Random(seed)
    n = rng.randrange(12, 23)
    return from_networkx(
        [
            nx.circulant_graph(n, rng.sample(range(1, n // 2), rng.randrange(1, 4))),
            nx.cartesian_product(
                nx.cycle_graph(rng.randrange(3, 6)), nx.gnp_random_graph(4, 0.5, seed)
            ),
            nx.disjoint_union_all([nx.gnp_random_graph(6, 0.5, seed)] * 3),
            nx.line_graph(nx.complete_bipartite_graph(4, rng.randrange(3, 6))),
            nx.kneser_graph(7, 2),
        ][seed % 5]
    )


@pytest.mark.usefixtures("pool")
@pytest.mark.parametrize("symmetry", [False, True])
def test_split_proofs(tmp_path, symmetry):
    orbits = 0
    for seed in range(200):
        graph, problem, best = case(seed, symmetric_graph(seed) if symmetry else None)
        found = ri.prove(graph, tmp_path / str(seed), problem=problem, symmetry=symmetry)
        assert (found.weight, found.optimal, found.stopped) == (best, True, "proof"), seed
        orbits += any(
            len(x) > 1
            for record in stored(tmp_path / str(seed))
            for x in record.get("branches", [])
        )
    assert orbits > 100 if symmetry else orbits == 0


def stored(folder):
    return [
        json.loads(x)
        for path in sorted(folder.glob("*.jsonl"))
        for x in path.read_text().splitlines()
    ]


def attempt(graph, folder, problem):
    try:
        return ri.prove(graph, folder, problem=problem)
    except ri.Interrupted as error:
        return error.solution


def test_resumed_proofs(tmp_path, pool):
    pool.limit, interruptions = 5, 0
    for seed in range(100):
        (graph, problem, best), done = case(seed), []
        while (found := attempt(graph, tmp_path / str(seed), problem)).stopped == "interrupt":
            assert found.lower_bound <= best <= found.upper_bound
            done.append(found.fraction_proved)
        assert (found.weight, found.optimal) == (best, True), seed
        assert done == sorted(done)
        interruptions += len(done)
    assert interruptions > 30


@pytest.mark.usefixtures("pool")
def test_sharded_proofs_and_cutoffs(tmp_path):
    waited = 0
    for seed in range(100):
        (graph, problem, best), folder = case(seed), tmp_path / str(seed)
        sign = -1 if problem == "cover" else 1
        refuted = ri.prove(graph, folder, problem=problem, cutoff=best + 3 * sign)
        assert refuted.stopped in {"cutoff", "proof"}
        assert (
            best - 3 < refuted.lower_bound <= best
            if sign < 0
            else best <= refuted.upper_bound < best + 3
        )
        if seed % 2:
            shutil.rmtree(folder)
        runs = [ri.prove(graph, folder, problem=problem, shard=f"{i}/3") for i in range(3)]
        assert all(run.lower_bound <= best <= run.upper_bound for run in runs)
        assert (runs[-1].weight, runs[-1].optimal) == (best, True), seed
        waited += runs[0].stopped == "shard"
    assert waited > 15


def test_missing_repeated_foreign_and_damaged_records_prove_nothing_false(tmp_path, pool):
    rng, reopened, foreign = random.Random(1), 0, []
    for seed in range(150):
        (graph, problem, best), folder = case(seed, symmetric_graph(seed)), tmp_path / str(seed)
        pool.limit = None
        ri.prove(graph, folder, problem=problem, symmetry=seed % 2 == 0)
        whole = stored(folder)
        for path in sorted(folder.glob("*.jsonl")):
            lines = path.read_text().splitlines()
            harmed = [harm(line, rng) for line in [*lines, *rng.sample(lines, len(lines) // 3)]]
            path.write_text("\n".join([*foreign, *rng.sample(harmed, len(harmed))]))
        foreign = [json.dumps(record) for record in whole]
        pool.limit = 0
        found = attempt(graph, folder, problem)
        reopened += found.stopped == "interrupt"
        assert found.lower_bound <= best <= found.upper_bound, seed
        pool.limit = None
        found = ri.prove(graph, folder, problem=problem)
        assert (found.weight, found.optimal) == (best, True), seed
    assert reopened > 75


def harm(line, rng):
    """Sets are lost most often, since a proof that lacks its best set must not hold."""
    digits = [i for i, letter in enumerate(line) if letter.isdigit()]
    place = rng.choice(digits)
    damaged = ["", line[:place], line[:place] + rng.choice("0123456789") + line[place + 1 :]]
    return rng.choice(damaged) if rng.random() < (0.7 if '"set"' in line else 0.2) else line


@pytest.mark.parametrize("seed", range(8))
def test_kernels_are_lifted(tmp_path, seed):
    graph, weights = structured(seed, 300)
    weights = [int(x) << (70 * (seed == 3)) | 1 for x in weights] if seed % 2 else None
    graph = ri.Graph(graph, weights=weights)
    best = (
        ri.solve(graph, method="exact").weight
        if seed == 3
        else integer_program(graph, weights and np.array(weights))
    )
    found = ri.prove(graph, tmp_path)
    assert (found.weight, found.optimal, independent(graph, found.vertices.tolist())) == (
        best,
        True,
        True,
    )


def test_each_hard_component_has_its_own_tree(tmp_path, monkeypatch):
    monkeypatch.setattr(driver, "run_job", Pool())
    monkeypatch.setattr(driver, "FIRST_EFFORT", 1e-4)
    monkeypatch.setattr(driver, "LEAST_FRACTION", 0.01)
    pieces = [nx.gnp_random_graph(400, 0.5, seed) for seed in (1, 2)] + [
        nx.path_graph(9),
        nx.petersen_graph(),
    ]
    best = sum(ri.solve(piece, method="exact").size for piece in pieces)
    graph = nx.disjoint_union_all(pieces)
    assert ri.prove(graph, tmp_path, cutoff=best + 1).upper_bound == best
    assert ri.prove(graph, tmp_path).size == best
    assert {record["component"] for record in stored(tmp_path)} == {0, 1}


@pytest.mark.parametrize("problem", ["independent-set", "clique", "cover"])
@pytest.mark.parametrize("n", [0, 1, 3])
def test_graphs_without_edges(tmp_path, problem, n):
    sizes = {"independent-set": n, "clique": min(n, 1), "cover": 0}
    found = ri.prove(ri.Graph([], n), tmp_path, problem=problem)
    assert (found.size, found.optimal, found.fraction_proved) == (sizes[problem], True, 1)


def test_another_proofs_folder_is_refused_and_left_alone(tmp_path):
    graph = ri.gnp(30, 0.3, seed=1)
    ri.prove(graph, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.glob("proof*")}
    for other, problem, cause in [
        (ri.gnp(30, 0.3, seed=2), "independent-set", "another graph"),
        (ri.Graph(graph, weights=range(30)), "independent-set", "other weights"),
        (graph, "clique", "another problem"),
    ]:
        with pytest.raises(ValueError, match=f"holds a proof for {cause}"):
            ri.prove(other, tmp_path, problem=problem)
    assert before == {path: path.read_bytes() for path in tmp_path.glob("proof*")}
    Path(tmp_path / "proof.npz").write_bytes(before[tmp_path / "proof.npz"][:-40])
    with pytest.raises(ValueError, match=r"proof\.npz: is damaged"):
        ri.prove(graph, tmp_path)


def test_the_first_split_does_not_depend_on_the_workers(tmp_path):
    graph = ri.gnp(700, 0.5, seed=1)
    for workers in (1, 2):
        assert ri.prove(graph, tmp_path / str(workers), workers=workers).optimal
    one, two = ([x for x in stored(tmp_path / name) if "first" in x] for name in "12")
    assert [x["branches"] for x in one] == [x["branches"] for x in two] != []


def test_a_code_is_proved_by_its_symmetry(tmp_path):
    pairs = itertools.combinations(range(256), 2)
    graph = ri.Graph([(u, v) for u, v in pairs if (u ^ v).bit_count() < 3])
    found = ri.prove(graph, tmp_path, symmetry=True, time_limit=60)
    assert (found.size, found.optimal) == (20, True)  # A(8,3), by Best and others, 1978.
