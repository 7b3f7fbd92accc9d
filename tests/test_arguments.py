import copy
import dataclasses
import pickle
import subprocess
import sys

import numpy as np
import pytest

import pyrandis as ri

GRAPH = ri.gnm(8, 9, seed=1)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: ri.solve(GRAPH, progress=1), "progress"),
        (lambda: ri.count(GRAPH, progress="yes"), "progress"),
        (lambda: ri.solve(GRAPH, time_limit=10**400), "time_limit"),
        (lambda: ri.solve(GRAPH, effort=10**400), "effort"),
        (lambda: ri.solve(GRAPH, method=[]), "method"),
        (lambda: ri.solve(GRAPH, verbose="no"), "verbose"),
        (lambda: ri.gnp(5, 10**400), "p"),
        (lambda: ri.sample(GRAPH, fugacity=10**400), "fugacity"),
        (lambda: ri.sample(GRAPH, optimal="x"), "optimal"),
        (lambda: ri.marginals(GRAPH, optimal="x"), "optimal"),
        (lambda: ri.metropolis(GRAPH, 1, 10, times=-1), "times"),
        (lambda: ri.read("g.csv", header="x"), "header"),
        (lambda: ri.read("g.csv", above=10**400), "above"),
        (lambda: ri.read("g.csv", format=[]), "format"),
        (lambda: ri.read("g.csv", decimal=[]), "decimal"),
    ],
)
def test_a_bad_value_is_refused_by_name(call, name):
    with pytest.raises((ValueError, TypeError), match=f"^{name} must be"):
        call()


@pytest.mark.parametrize("weights", [None, [0.5] * 8])
def test_a_target_beyond_floats(weights):
    assert ri.solve(GRAPH, weights=weights, target=10**400).optimal


def test_a_brief_result_is_whole_however_it_is_looked_at():
    names = {field.name for field in dataclasses.fields(ri.Solution)}
    for view in (
        lambda x: x,
        copy.copy,
        dataclasses.replace,
        lambda x: pickle.loads(pickle.dumps(x)),
    ):
        assert vars(view(ri.solve(GRAPH))).keys() == names
    found = ri.solve(GRAPH)
    chosen = found.vertices.copy()
    found.vertices[:] = 0
    assert found.mask.nonzero()[0].tolist() == chosen.tolist()


def test_a_start_imports_only_what_it_uses(tmp_path):
    (tmp_path / "g.mis").write_text("p edge 2 1\ne 1 2\n")
    code = "import sys, pyrandis.cli as c; c.main(['solve', 'g.mis']); print(*sys.modules)"
    loaded = set(
        subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    )
    assert "pyrandis.search" in loaded
    assert not loaded & {"pyrandis.gibbs", "pyrandis.sweep", "pandas", "pyarrow", "mpmath", "tqdm"}


def test_errors_keep_the_names_of_files(command):
    assert "estimate_log_1.txt" in command("solve estimate_log_1.txt").err


def test_the_default_number_of_sets_fits_any_memory(monkeypatch):
    monkeypatch.setattr(ri._core, "usable_memory", lambda: 10**6)
    assert ri.landscape.clusters(GRAPH, 2).sizes.sum() == ri.count(GRAPH, 2)


def unaligned(values):
    array = np.asarray(values)
    moved = np.frombuffer(bytearray(1) + array.tobytes(), array.dtype, offset=1)
    assert not moved.flags.aligned
    return moved.reshape(array.shape)


NUMBERS = np.random.default_rng(1).random((8, 8))


@pytest.mark.parametrize(
    ("call", "values"),
    [
        (lambda x: ri.Graph(x, 8).edges(), GRAPH.edges()),
        (lambda x: ri.Graph.from_points(x, 1).edges(), NUMBERS),
        (lambda x: ri.solve(GRAPH, weights=x, seed=1).mask, NUMBERS[0]),
        (lambda x: ri.solve(GRAPH, weights=x, seed=1).mask, np.arange(8)),
        (lambda x: ri.repair(GRAPH, x), NUMBERS),
    ],
)
def test_an_array_at_an_odd_address(call, values):
    """Reading it in place is undefined, which .ci/sanitize reports."""
    assert np.array_equal(call(unaligned(values)), call(values))
