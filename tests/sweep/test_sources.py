import math
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

import pyrandis as ri
from pyrandis.sweep.plan import Plan

pytestmark = pytest.mark.usefixtures("command")

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_folder_is_labelled_and_resumed(command):
    Path("set/data").mkdir(parents=True)
    Path("set/data/a.csv").write_text("source,target\nann,bo\nbo,cy\n")
    Path("set/data/b.mis").write_text("p edge 2 1\nn 2 7\ne 1 2\n")
    Path("set/data/.hidden").write_text("?")
    Path("set/plan.toml").write_text('task = "solve"\nkeep = true\ngraph = { files = "data" }\n')
    assert command("sweep set/plan.toml out --workers 1 --json").json["succeeded"] == 2
    table = ri.sweep.load("out")
    assert table[["path", "n", "size"]].to_numpy().tolist() == [["a.csv", 3, 2], ["b.mis", 2, 1]]
    assert [np.load(f"out/{x}")["y"].tolist() for x in table.file] == [[1, 0, 1], [0, 1]]
    assert table.weight[1] == ri.solve(ri.read(f"out/{table.file[1]}")).weight == 7
    assert command("plot out").status == 0

    shutil.move("set", "moved")
    Path("moved/data/b.mis").write_text("p edge 2 0\n")
    Path("moved/data/c.mis").write_text("p edge 2 5\n")
    summary = command("sweep moved/plan.toml out --workers 1 --json").json
    assert (summary["done_before"], summary["succeeded"], summary["failed"]) == (1, 1, 1)
    assert "c.mis" in summary["first_error"]
    plan = {"task": "solve", "keep": True, "graph": {"files": "moved/data/[ab].*"}}
    assert ri.sweep.run(plan, "out")["size"].tolist() == [2, 2]


def test_files_take_the_options_of_read():
    Path("g.txt").write_text("1 2 3\n3 4\n")
    plan = {"task": "count", "graph": {"files": [Path("g.txt")], "format": "groups"}}
    assert ri.sweep.run(plan, "out", workers=1)["count"].tolist() == [7]


def test_a_generator_of_ones_own():
    def plan(extra):
        def gnm(n, seed):
            return nx.cycle_graph(n + extra)

        return {"task": "solve", "graph": {"model": gnm, "n": [6, 10]}}

    first = ri.sweep.run(plan(0), "out", workers=1)
    assert first[["generator", "size"]].to_numpy().tolist() == [["gnm", 3], ["gnm", 5]]
    assert ri.sweep.run(plan(0), "out").equals(first)
    edited = ri.sweep.run(plan(2), "out", workers=1)
    assert (edited["size"].tolist(), list(edited.graph_seed)) == ([4, 6], list(first.graph_seed))
    ax = ri.plot.against(first, "n", "size", Figure().add_subplot())
    assert not any("theory" in line.get_label() for line in ax.lines)


def test_a_generator_of_a_library():
    graph = {"model": nx.watts_strogatz_graph, "n": {"uniform": [20, 30]}, "k": 4, "p": 0.3}
    table = ri.sweep.run({"task": "solve", "repeats": 3, "graph": graph}, "out", workers=1)
    for row in table.to_dict("records"):
        again = nx.watts_strogatz_graph(row["n"], 4, 0.3, seed=row["graph_seed"] % 2**32)
        assert row["size"] == nx.max_weight_clique(nx.complement(again), None)[1]


@pytest.mark.parametrize(
    ("graph", "cause"),
    [
        ({"files": "nowhere"}, "no file in nowhere"),
        ({"files": ".", "n": 4}, "graph.n does not go with files"),
        ({"model": lambda n: None, "size": 3}, "argument"),
        ({"model": "king", "side": 5, "n": {"between": [1, 2]}}, "none of"),
    ],
)
def test_bad_sources(graph, cause):
    with pytest.raises(ValueError, match=cause):
        ri.sweep.run({"task": "solve", "graph": graph}, "out")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("[rb][ba]-*.toml")), ids=lambda x: x.stem)
def test_the_standard_sets_have_their_sizes(path):
    low, high = map(int, path.stem.split("-")[1:])
    sizes = {x.recipe.make(x.graph_seed).graph.n for x in list(Plan(path))[:40]}
    assert low <= min(sizes) < max(sizes) <= high


def test_size_is_that_of_the_set():
    graph = {"model": "model_rb", "groups": 9, "size": [3, 4], "p": 0.5, "forced": True}
    table = ri.sweep.run({"task": "solve", "graph": graph}, "out", workers=1)
    assert table[["graph.size", "n", "size"]].to_numpy().tolist() == [[3, 27, 9], [4, 36, 9]]


@pytest.mark.parametrize("successes", [1, 7, 19])
def test_time_to_solution(successes):
    interval = stats.binomtest(successes, 20).proportion_ci()
    times = ri.sweep.time_to_solution(successes, 20, 2)
    for time, chance in zip(times, (successes / 20, interval.high, interval.low), strict=True):
        assert (1 - chance) ** (time / 2) == pytest.approx(min(0.01, 1 - chance))


def test_a_sweep_gives_time_to_solution():
    Path("path.txt").write_text("0 1 {}\n1 2 {}\n")
    options = {"method": "greedy", "target": [1, "optimum", 3], "runs": 300}
    plan = {"task": "solve", "graph": {"files": "path.txt"}, "options": options}
    rows = ri.sweep.run(plan, "out", workers=1).set_index("target")
    assert rows.success_rate[1] == 1
    assert rows.success_rate["optimum"] == pytest.approx(2 / 3, abs=0.1)
    best = rows.loc["optimum"]
    assert best.time_to_solution_low < best.time_to_solution < best.time_to_solution_high
    assert rows.time_to_solution_low[3] < rows.time_to_solution[3] == math.inf
