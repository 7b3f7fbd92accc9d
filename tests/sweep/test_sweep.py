import errno
import functools
import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas
import pytest
from oracles import alpha

import pyrandis as ri
from pyrandis.sweep.measurements import TASKS
from pyrandis.sweep.plan import Plan

ROOT = Path(__file__).parents[2]
PLAN = {
    "task": "solve",
    "repeats": 3,
    "seed": 1,
    "graph": {"model": "gnm", "n": [50, 80], "d": 4},
    "options": {"method": ["greedy", "auto"], "effort": 0.001},
}


def stable(table):
    return table.drop(columns="seconds").sort_values("id", ignore_index=True)


def lines(folder):
    return sum(len(path.read_bytes().splitlines()) for path in Path(folder).glob("*.jsonl"))


def test_a_row_can_be_repeated_from_its_seeds(tmp_path):
    table = ri.sweep.run(PLAN, tmp_path)
    assert len(table) == 12
    assert table.groupby(["n", "repeat"]).graph_seed.nunique().eq(1).all()
    assert (table.graph_seed.nunique(), table.seed.nunique()) == (6, 12)
    for row in table.itertuples():
        graph = ri.gnm(row.n, d=row.d, seed=row.graph_seed)
        assert (
            ri.solve(graph, method=row.method, effort=row.effort, seed=row.seed, threads=1).size
            == row.size
        )


def test_order_workers_and_shards_do_not_matter(tmp_path):
    whole = ri.sweep.run(PLAN, tmp_path / "whole", workers=1)
    reordered = {**PLAN, "graph": {"d": 4.0, "n": [80, 50, 80], "model": "gnm"}}
    for part in range(3):
        ri.sweep.run(reordered, tmp_path / "parts", shard=f"{part}/3", workers=2)
    assert lines(tmp_path / "parts") == 12
    pandas.testing.assert_frame_equal(
        stable(whole), stable(ri.sweep.load(tmp_path / "parts")), check_like=True
    )


def test_only_what_is_missing_runs(tmp_path):
    ri.sweep.run(PLAN, tmp_path)
    assert len(ri.sweep.run({**PLAN, "repeats": 4}, tmp_path)) == lines(tmp_path) == 16
    assert len(ri.sweep.run({**PLAN, "seed": 2}, tmp_path)) == 12
    assert len(ri.sweep.run({**PLAN, "options": {"effort": 0.002}}, tmp_path)) == 6
    assert len(ri.sweep.load(tmp_path)) == lines(tmp_path) == 34


def test_a_users_function_is_known_by_its_code_and_values(tmp_path):
    def scaled(factor):
        return lambda graph, shift: {"edges": graph.m * factor + shift, "n": -1}

    plan = {"graph": {"model": "gnm", "n": 9, "m": 5}, "options": {"shift": 1}}
    tables = [ri.sweep.run({**plan, "task": scaled(factor)}, tmp_path) for factor in (2, 3, 2)]
    assert [table.edges.item() for table in tables] == [11, 16, 11]
    assert (tables[0].n.item(), tables[0]["result.n"].item(), lines(tmp_path)) == (9, -1, 2)
    halves = [Plan({**plan, "task": functools.partial(scaled(2), shift=s)}).code for s in (1, 2)]
    assert halves[0] != halves[1]


def test_exact_and_infinite_results_survive(tmp_path):
    plan = {"task": "count", "graph": {"model": "gnm", "n": [3, 20_000], "m": 0}}
    assert sorted(ri.sweep.run(plan, tmp_path / "a")["count"]) == [8, 2**20_000]
    plan = {"task": "count", "graph": {"model": "gnm", "n": 3, "m": 3}, "options": {"k": 2}}
    assert ri.sweep.run(plan, tmp_path / "b").log_count.item() == -math.inf


def test_a_failure_is_recorded_and_retried(tmp_path):
    flag = tmp_path / "mended"

    def task(graph):
        if graph.n == 2 and not flag.exists():
            raise RuntimeError("not yet")
        return graph.n

    plan = {"task": task, "graph": {"model": "gnm", "n": [1, 2], "m": 0}}
    with pytest.warns(UserWarning, match="1 tasks failed"):
        assert ri.sweep.run(plan, tmp_path).error.dropna().tolist() == ["RuntimeError: not yet"]
    flag.touch()
    assert ri.sweep.run(plan, tmp_path).value.tolist() == [1, 2]
    assert ri.sweep.load(tmp_path).error.isna().all()


def test_kept_graphs(tmp_path):
    plan = {
        **PLAN,
        "repeats": 10,
        "graph": {"model": "gnp", "n": {"uniform": [30, 33]}, "p": 0.2},
        "options": {},
    }
    ri.sweep.run(plan, tmp_path)
    table = ri.sweep.run({**plan, "keep": True}, tmp_path)
    assert len(table) == 10
    assert 1 < len(set(table.n)) == len(set(table.n) & {30, 31, 32, 33})
    for row in table.itertuples():
        with np.load(tmp_path / row.file) as data:
            graph = ri.gnp(row.n, 0.2, seed=row.graph_seed)
            assert sorted(data["edge_index"].T.tolist()) == sorted(
                graph.edges().tolist() + graph.edges()[:, ::-1].tolist()
            )
            assert (len(data["x"]), data["y"].sum(), data["optimal"]) == (row.n, row.size, True)
            assert graph.is_independent(np.flatnonzero(data["y"]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"repeat": 3}, "repeat is not a key"),
        ({"task": "slove"}, "task must be one of"),
        ({"repeats": "many"}, "repeats must be a whole number"),
        ({"graph": {"n": 5}}, "graph.model must be one of"),
        ({"graph": {"model": "gnm", "n": 5, "degree": 2}}, "graph: .*'degree'"),
        ({"graph": {"model": "gnm", "n": [50, 5], "d": 9}}, "graph: d must be at most"),
        ({"graph": {"model": "gnm", "n": [], "d": 9}}, "graph.n is an empty list"),
        (
            {"graph": {"model": "regular", "n": {"uniform": [10, 20]}, "d": 3}},
            "graph: n . d must be even",
        ),
        ({"graph": {"model": "gnm", "n": {"uniform": [9]}, "d": 3}}, "graph.n must be a number"),
        ({"graph": {"model": "planted", "n": 5, "k": 6, "d": 1}}, "graph: k must be at most n = 5"),
        ({"options": {"efort": 1}}, "options.efort is not an option"),
        ({"options": {"method": ["auto", "best"]}}, "options.method must be one of"),
        ({"options": {"effort": -1}}, "options.effort must be finite and positive"),
        ({"task": "metropolis", "options": {"fugacity": 1}}, "options.steps is missing"),
        ({"task": "expand", "options": {}}, "graph.model must be planted"),
    ],
)
def test_mistakes_are_named_before_anything_runs(tmp_path, change, message):
    with pytest.raises(ValueError, match=message):
        ri.sweep.run({**PLAN, **change}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_example_plans_are_valid():
    sizes = {path.stem: len(Plan(path)) for path in ROOT.glob("examples/*.toml")}
    assert [sizes[x] for x in ("methods", "fugacity", "er-700-800", "rb-200-300")] == [
        60,
        30,
        128,
        500,
    ]


def test_format_1_opens():
    table = ri.sweep.load(ROOT / "tests/data/sweep-format-1")
    assert (table.n.tolist(), table["count"].tolist()) == ([3, 70], [8, 2**70])


def test_traps_of_two_sides():
    result = TASKS["traps"](ri.Graph([(u, v) for u in range(3) for v in range(3, 6)]), fugacity=2)
    assert result == pytest.approx(
        {"classes": 2, "window_share": 40 / 53, "largest_share": 20 / 53}
    )


def test_the_commands(command):
    Path("plan.toml").write_text("""task = "solve"
        repeats = 2
        graph = { model = "gnm", n = 900, d = [2, 4, 8] }
        options = { method = ["greedy", "min-degree"] }""")
    assert command("sweep plan.toml out --json").json["succeeded"] == 12
    assert command("sweep plan.toml out --json").json["done_before"] == 12
    assert command("plot out --json").json == {"x": "d", "y": "size", "output": "out/plot.png"}
    assert "no column sise" in command("plot out --y sise").err
    Path("bad.toml").write_text('task = "count"\ngraph = { model = "gnm", n = 900, d = 30 }')
    assert command("sweep bad.toml failed").status == 1


def test_solve_takes_a_problem_and_keeps_the_planted_set(tmp_path):
    options = {"problem": ["independent-set", "clique", "cover"], "target": "optimum", "runs": 2}
    model = {"model": "planted", "n": 60, "k": 25, "d": 10}
    plan = {"task": "solve", "graph": model, "options": options, "keep": True}
    table = ri.sweep.run(plan, tmp_path).set_index("problem")
    graph, sigma = ri.planted(60, 25, d=10, seed=table.graph_seed.iloc[0])
    largest = alpha(graph)
    sizes = {"independent-set": largest, "clique": alpha(graph.complement()), "cover": 60 - largest}
    assert table["size"].to_dict() == sizes
    assert table.success_rate.eq(1).all()
    assert 0 < table.lower_bound["cover"] <= 60 - largest
    assert pandas.isna(table.overlap["clique"])
    for problem, member in [("independent-set", 1), ("cover", 0)]:
        with np.load(tmp_path / table.file[problem]) as data:
            assert np.flatnonzero(data["planted"]).tolist() == sigma.tolist()
            assert table.overlap[problem] == (data["y"][sigma] == member).mean()
    with pytest.raises(ValueError, match="problem must be one of"):
        Plan({**plan, "options": {"problem": "cut"}})


def test_a_cover_that_misses_its_target_is_a_failure(tmp_path):
    options = {"problem": "cover", "target": [1, 49], "runs": 2, "method": "greedy"}
    plan = {"task": "solve", "graph": {"model": "gnm", "n": 50, "d": 4}, "options": options}
    assert ri.sweep.run(plan, tmp_path).sort_values("target").success_rate.tolist() == [0, 1]


def test_a_plot_keeps_settings_apart_and_draws_theory(tmp_path):
    from matplotlib.figure import Figure

    table = ri.sweep.run({**PLAN, "graph": {"model": "gnm", "n": 2000, "d": [5, 10]}}, tmp_path)
    ax = ri.plot.against(table, "d", "density", Figure().add_subplot())
    curves = {line.get_label(): line.get_ydata() for line in ax.lines}
    assert curves["theory: greedy"] == pytest.approx([math.log(6) / 5, math.log(11) / 10])
    assert {"method = greedy", "method = auto"} <= curves.keys()


SCRIPT = """
import functools, typing
import helper
import pyrandis as ri

WORDS = {{"a", "b", "c"}}
INNER, ONE = {inner}, 1

class Scale(typing.Generic[typing.TypeVar("T")]):
    factor = {factor}

@functools.cache
def cached():
    return {cached}

def task(graph):
    class Local:
        factor = Scale().factor * ONE
    inner = sum([INNER for word in WORDS if word in {{"a", "x", "y"}}])
    far = 100 * helper.through() + 1000 * helper.SETTINGS.depth
    return inner + 10 * Local.factor + far + 10_000 * cached()

plan = {{"task": task, "graph": {{"model": "gnm", "n": 3, "m": 1}}}}
print(ri.sweep.run(plan, "out", workers=1).value.item())
"""
HELPER = """
import types
SETTINGS = types.SimpleNamespace(depth={depth})
FAR = {far}
def through():
    return globals()["FAR"]
"""


def test_an_edit_anywhere_behind_a_function_runs_it_again(tmp_path):
    values = dict.fromkeys(["inner", "factor", "far", "depth", "cached"], 1)

    def run(hash_seed):
        (tmp_path / "script.py").write_text("\n" * hash_seed + SCRIPT.format(**values))
        (tmp_path / "helper.py").write_text(HELPER.format(**values))
        environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed), "PYTHONSAFEPATH": ""}
        line = [sys.executable, "-B", "script.py"]
        return subprocess.check_output(line, cwd=tmp_path, env=environment, text=True).split()

    assert (run(1), run(2), lines(tmp_path / "out")) == (["11111"], ["11111"], 1)
    for name, expected in zip(values, [11112, 11122, 11222, 12222, 22222], strict=True):
        values[name] = 2
        assert run(1) == [str(expected)]


def test_results_of_two_versions_mix_only_by_choice(command):
    shutil.copytree(ROOT / "tests/data/released/0.1.0/sweep", "out")
    plan = (ROOT / "tests/data/released/0.1.0/plan.toml").read_text()
    Path("plan.toml").write_text(plan)
    assert command("sweep plan.toml out --json").json["done_before"] == 4
    Path("plan.toml").write_text(plan.replace("repeats = 2", "repeats = 3"))
    assert "from pyrandis 0.1.0" in command("sweep plan.toml out").err
    assert lines("out") == 4
    assert command("sweep plan.toml out --other-versions keep --json").json["succeeded"] == 2
    assert ri.sweep.load("out").version.value_counts().to_dict() == {"0.1.0": 4, ri.__version__: 2}
    table = ri.sweep.run("plan.toml", "out", other_versions="redo")
    assert (table.version.tolist(), lines("out")) == ([ri.__version__] * 6, 10)


def test_a_folder_without_locks(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with pytest.raises(OSError, match=r"cannot lock a file here .* local disk"):
        ri.sweep.run(PLAN, tmp_path)


def test_the_hardness_of_a_graph(tmp_path):
    plan = {
        "task": "degeneracies",
        "graph": {"model": "gnm", "n": 30, "d": 4},
        "options": {"levels": 3},
    }
    row = ri.sweep.run(plan, tmp_path, workers=1).iloc[0]
    counts = ri.independence_polynomial(ri.gnm(30, d=4, seed=int(row.graph_seed)))
    assert (row["size"], list(row.counts)) == (len(counts) - 1, counts[:-4:-1])
    assert row.hardness == counts[-2] / counts[-1] / row["size"]
