"""What we write reads back, here and in other tools, and overwrites nothing that was read."""

import csv
import os
import random
from fractions import Fraction
from pathlib import Path

import networkx as nx
import pandas
import pytest
from oracles import edge_set

import pyrandis as ri

WORDS = [
    "source",
    "target",
    "a:",
    "from",
    "to",
    "%x",
    "12",
    "0",
    "1",
    "p",
    "e",
    "c",
    "edge",
    "sep=,",
    "a,b;c|d",
    '"q"',
    "(x",
    "{}",
    "Köln",
    "Total",
]
ALTERED = ["=1+1", "@x", "-1", "007", "1.50", "NA", "'quoted"]
UNFIT_FOR_BLANKS = ["#tag", "#REF!", "C#", "New York", "Apt # 4", 'a "b", c; d', "x\ty"]


@pytest.mark.parametrize("name", ["g.csv", "g.tsv", "g.txt", "g.edges.gz"])
def test_names_read_back_here_and_elsewhere(tmp_path, name):
    path, delimiter = tmp_path / name, {"g.csv": ",", "g.tsv": "\t"}.get(name)
    for seed in range(300):
        rng = random.Random(seed)
        pool = rng.choice([WORDS + ALTERED + UNFIT_FOR_BLANKS * bool(delimiter), WORDS[:2], "0123"])
        names = rng.sample(pool, rng.randint(1, min(6, len(pool))))
        graph = nx.relabel_nodes(nx.gnp_random_graph(len(names), 0.5, seed), dict(enumerate(names)))
        edges = set(map(frozenset, graph.edges))
        ri.write(graph, path)
        copy = ri.read(path)
        assert (set(copy.vertices()), edge_set(copy), copy.loops_dropped) == (set(graph), edges, 0)
        if delimiter:
            table = pandas.read_csv(path, sep=delimiter, dtype=str).dropna()
            rows = table[["source", "target"]].to_numpy().tolist()
            assert set(map(frozenset, rows)) == {
                frozenset("'" * (x in ALTERED) + x for x in edge) for edge in edges
            }
        else:
            assert set(map(frozenset, nx.read_edgelist(path).edges)) == edges


@pytest.mark.parametrize("m", [0, 20, 9000])
def test_ids_in_other_tools(tmp_path, m):
    graph = ri.gnm(4000, m, seed=1)
    for name in ("g.csv", "g.txt"):
        ri.write(graph, tmp_path / name)
        assert ri.read(tmp_path / name).vertices().tolist() == list(range(4000))
    table = pandas.read_csv(tmp_path / "g.csv").dropna()
    assert table.to_numpy().tolist() == graph.edges().tolist()
    assert set(
        map(frozenset, nx.read_edgelist(tmp_path / "g.txt", nodetype=int).edges)
    ) == edge_set(graph)


def test_what_a_format_cannot_hold(tmp_path):
    for name in UNFIT_FOR_BLANKS:
        with pytest.raises(ValueError, match=r"write \.csv"):
            ri.write(ri.Graph([("a", name)]), tmp_path / "g.txt")
    for weight in (1.5, -1, Fraction(1, 3), 2**70):
        graph = ri.Graph([(0, 1)], weights=[2, weight])
        with pytest.raises(ValueError, match=r"vertex 1 weighs .* write dimacs"):
            ri.write(graph, tmp_path / "g.graph")
        ri.write(graph, tmp_path / "g.mis")
        assert ri.read(tmp_path / "g.mis").weights.tolist() == [2, weight]
    ri.write(ri.Graph([(0, 1)], weights=[2.0, 3.0]), tmp_path / "g.graph")
    assert (tmp_path / "g.graph").read_text() == "2 1 10\n2 2\n3 1\n"


@pytest.mark.parametrize(
    "line",
    [
        "solve in.csv -o in.csv",
        "solve in.csv -o folder/../in.csv",
        "solve in.csv -o soft.csv",
        "solve soft.csv -o hard.csv",
        "solve in.csv --weights w.csv -o w.csv",
        "solve in.csv --start set -o ./set",
        "sample in.csv --k 1 -o hard.csv",
        "generate in.csv -o soft.csv",
        "generate planted:n=9,k=2,m=3 -o new.mis --planted folder/../new.mis",
        "generate planted:n=9,k=2,m=3 -o new.mis --planted dangling",
        "generate planted:n=9,k=2,m=3 --planted -",
    ],
)
def test_no_output_is_an_input_or_another_output(command, line):
    files = {"in.csv": "source,target\na,b\n", "w.csv": "a,1\nb,2\n", "set": "a\n"}
    for name, text in files.items():
        Path(name).write_text(text)
    Path("folder").mkdir()
    Path("soft.csv").symlink_to("in.csv")
    Path("dangling").symlink_to("new.mis")
    os.link("in.csv", "hard.csv")
    outcome = command(line)
    assert (outcome.status, outcome.out, Path("new.mis").exists()) == (2, "", False)
    assert "would overwrite" in outcome.err
    assert {name: Path(name).read_text() for name in files} == files


def test_standard_input_is_an_input(command, monkeypatch):
    Path("in.csv").write_text("source,target\na,b\n")
    with Path("in.csv").open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert "would overwrite the graph" in command("solve - -o in.csv").err


def test_samples_hold_no_formula(command):
    Path("g.csv").write_text("source,target\nhub,=1+1\nhub,New York\n")
    command("sample g.csv --k 2 -o x.csv")
    assert list(csv.reader(Path("x.csv").read_text().splitlines())) == [["'=1+1", "New York"]]
    assert command("verify g.csv x.csv --json").json["size"] == 2


@pytest.mark.parametrize("name", ["set.csv", "set.tsv", "set.txt"])
def test_sets_read_back(command, name):
    model = "gnm:n=60,d=5,seed=1"
    command(f"generate {model} -o g.mis")
    for solved, checked in [(model, "g.mis"), ("g.mis", model)]:
        size = command(f"solve {solved} -o {name} --json").json["size"]
        assert command(f"verify {checked} {name} --json").json == {
            "valid": True,
            "size": size,
            "conflict": None,
        }
    for names in [WORDS + ALTERED + UNFIT_FOR_BLANKS, ["vertex", "name"], ["0", "1"], ["[x"]]:
        ri.write(nx.empty_graph(names), "g.csv")
        command(f"solve g.csv -o {name}")
        assert command(f"verify g.csv {name} --json").json["size"] == len(names)
