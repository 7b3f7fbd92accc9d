"""Groups, formulas, other libraries' formats, and what other solvers read."""

import itertools
import pickle
import random
from fractions import Fraction
from pathlib import Path

import dimod
import highspy
import igraph
import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from oracles import all_sets, edge_set, small_graph

import pyrandis as ri

pytestmark = pytest.mark.usefixtures("command")


def read(name, text, **options):
    Path(name).write_text(text)
    return ri.read(name, **options)


@pytest.mark.parametrize(
    "text",
    [
        "ann bo cy\ncy di\n",
        "# rooms\r\nann,bo,cy\r\n\r\ncy,di,\r\n",
        "ann;bo;cy;ann\ndi;cy\n",
        "big room: ann, bo, cy\nhall: [cy, di]\n",
        "big room: ann bo cy\nhall: cy di\n",
        "group,members\nA,ann,bo,cy\nB,cy,di\n",
        "room,event\nA,ann\nB,cy\nA,bo\nA,cy\nB,di\n",
        "Bookings,\n\nevent,room\nann,A\ncy,B\nbo,A\ncy,A\ndi,B\n",
        "member1,member2,member3\nann,bo,cy\ncy,di,\n",
        pd.DataFrame([["ann", "bo", "cy"], ["cy", "di", None]]).to_csv(),
        pd.DataFrame([["ann", "bo", "cy"], ["cy", "di", None]]).to_csv(index=False),
    ],
)
def test_groups(text):
    expected = ri.Graph([("ann", "bo"), ("ann", "cy"), ("bo", "cy"), ("cy", "di")])
    for g in (read("g.txt", text, format="groups"), read("g.groups", text)):
        assert (g.n, edge_set(g)) == (4, edge_set(expected))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("first,second\nann,bo\n", "may be a header or a group"),
        ('group,members\nA,"ann,bo"\n', "a cell of its own"),
        ("room,event,remarks\nA,ann,late\n", "which columns hold a group and its member"),
        ("A: ann bo\nbo cy\n", "name all rows"),
        ("group,member\nA,ann\n,bo\n", "name of its group"),
        ("0,1,2\n4,0,5\n3,1,5\n", "may be a header or a group"),
    ],
)
def test_doubtful_groups(text, cause):
    with pytest.raises(ValueError, match=cause):
        read("g.groups", text)


def test_groups_with_weights(command):
    Path("g.txt").write_text("3 1 2\n4 5\n")
    Path("w.csv").write_text("id,weight\n1,1\n2,5\n3,1\n4,1\n5,2\n0,9\n")
    assert command("solve g.txt --format groups --weights w.csv --json").json["vertices"] == [
        0,
        2,
        5,
    ]


@pytest.mark.parametrize("seed", range(40))
def test_formulas(seed):
    rng = random.Random(seed)
    literals = [*range(-5, 0), *range(1, 6)]
    clauses = [rng.choices(literals, k=rng.choice([1, 2, 3, 3])) for _ in range(rng.randint(1, 14))]
    body = rng.choice(["\n", " ", "\r\nc note\r\n"]).join(
        " ".join(map(str, [*x, 0])) for x in clauses
    )
    g = read("f", f"c made up\np cnf 6  {len(clauses)}\n{body}" + rng.choice(["", "\n%\n0\n\n"]))
    truths = itertools.product(*[(v, -v) for v in range(1, 7)])
    most = max(sum(bool(set(truth) & set(x)) for x in clauses) for truth in truths)
    best = ri.solve(g)
    assert (g.n, best.size) == (sum(map(len, clauses)), most)
    if most == len(clauses):
        truth = g.assignment(best.vertices)
        assert abs(truth).tolist() == [1, 2, 3, 4, 5, 6]
        assert all(set(truth) & set(x) for x in clauses)
    else:
        with pytest.raises(ValueError, match=f"only {most} of"):
            g.assignment(best.vertices)


def test_formulas_in_the_command(command):
    Path("f.cnf").write_text("p cnf 2 2\n-1 0\n1 2\n")
    assert command("solve f.cnf --json").json["assignment"] == [-1, 2]
    assert command("solve f.cnf -o - --output-format sat").out == "s SATISFIABLE\nv -1 2 0\n"
    Path("f.cnf").write_text("p cnf 1 2\n1 0\n0\n")
    assert command("solve f.cnf --json").json["assignment"] is None


def test_sat_output_follows_the_competition(command):
    def verdict(text, options=""):
        Path("f.cnf").write_text(text)
        assert command(f"solve f.cnf -o out --output-format sat {options}").status == 0
        return Path("out").read_text().splitlines()

    status, *lines = verdict("p cnf 3000 1\n7 0\n")
    assert (status, {line[:2] for line in lines}) == ("s SATISFIABLE", {"v "})
    assert max(map(len, lines)) < 4096
    literals = [int(x) for line in lines for x in line.split()[1:]]
    assert literals == [*(v if v == 7 else -v for v in range(1, 3001)), 0]
    assert verdict("p cnf 1 2\n1 0\n-1 0\n") == ["s UNSATISFIABLE"]
    assert verdict("p cnf 1 1\n1 0\n", "--exclude 1") == ["s UNKNOWN"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p cnf 2 2\n1 2 0\n", "cut short"),
        ("p cnf 2 1\n1 3 0\n", "line 2.*beyond the 2"),
        ("p cnf 2 1\nx1 2 0\n", "line 2"),
        ("1 2 0\n", "line 1.*header"),
        ("p cnf 1 200000\n" + "1 0 -1 0\n" * 100_000, "m must be at most"),
    ],
    ids=range(5),
)
def test_damaged_formulas(text, cause):
    with pytest.raises(ValueError, match=cause):
        read("f.cnf", text)


@pytest.mark.parametrize("format", ["graphml", "gml"])
@pytest.mark.parametrize("names", [["ann", "b o", "çy", "alone"], [7, 3, 12, 0]])
def test_graphml_and_gml(format, names):
    theirs = nx.Graph(itertools.pairwise(names[:3]))
    theirs.add_nodes_from((name, {"weight": i + 0.5}) for i, name in enumerate(names))
    getattr(nx, f"write_{format}")(theirs, f"a.{format}.gz")
    other = igraph.Graph(4, [(0, 1), (1, 2), (2, 1)])
    other.vs["name"], other.vs["weight"] = list(map(str, names)), [0.5, 1.5, 2.5, 3.5]
    other.write(f"b.{format}")
    for g in map(ri.read, (f"a.{format}.gz", f"b.{format}")):
        assert nx.utils.graphs_equal(g.to_networkx(), theirs)
    with pytest.raises(ValueError, match="cannot be read as"):
        read(f"c.{format}", Path(f"b.{format}").read_text()[:-30])


@pytest.mark.parametrize("format", ["graphml", "gml"])
@pytest.mark.parametrize("n", [0, 3])
def test_graphml_and_gml_without_edges(format, n):
    getattr(nx, f"write_{format}")(nx.empty_graph(n), f"a.{format}")
    graph = ri.read(f"a.{format}")
    assert (graph.n, graph.m) == (n, 0)


def test_weights_in_gml():
    other = igraph.Graph([(0, 1)], vertex_attrs={"weight": [3e-05, 2e22], "name": ["3e5 x", "b"]})
    other.write("a.gml")
    assert ri.read("a.gml").to_networkx().nodes("weight")["3e5 x"] == 3e-05
    gephi = 'graph\n[\nnode [ id 1 label "a" Weight "2.5" ]\nnode [ id 0 label "b" Weight "4" ]\n]'
    assert dict(read("b.gml", gephi).to_networkx().nodes("weight")) == {"a": 2.5, "b": 4}


def test_sets_under_the_ids_of_graphml_still_verify(command):
    theirs = nx.Graph([(5, 3), (3, 4)])
    nx.set_node_attributes(theirs, {5: "ann", 3: "bo", 4: "cy"}, "label")
    nx.write_graphml(theirs, "g.graphml")
    graph = pickle.loads(pickle.dumps(ri.read("g.graphml")))
    assert graph.vertices().tolist() == ["bo", "cy", "ann"]
    assert graph.find_conflict([5, 3]) == ("bo", "ann")
    for stored in (
        "# pyrandis set 1: 2 of 3 vertices, numbered from 3\n4\n5\n",
        "011",
        "ann\ncy\n",
    ):
        Path("set").write_text(stored)
        assert command("verify g.graphml set --json").json == {
            "valid": True,
            "size": 2,
            "conflict": None,
        }
    nx.set_node_attributes(theirs, {5: "3", 3: "4", 4: "5"}, "label")
    nx.write_graphml(theirs, "g.graphml")
    assert ri.read("g.graphml").edges().tolist() == [[3, 4], [3, 5]]


def test_numbers_and_formulas_in_a_workbook(command):
    Path("g.csv").write_text("source,target\na,b\n")
    line = "solve g.csv --weights w.xlsx --json"
    pd.DataFrame({"name": ["a", "b"], "weight": [1.125, "2,5"]}).to_excel("w.xlsx")
    assert (
        command(line).json["weight"]
        == command(f"{line} --weights-decimal comma").json["weight"]
        == 2.5
    )
    book = openpyxl.Workbook()
    for row in (["a", 1], ["b", "=B1*2"]):
        book.active.append(row)
    book.save("w.xlsx")
    assert "line 2, column B: a formula has no computed value" in command(line).err
    for value in (0, 2):
        with xlsxwriter.Workbook("w.xlsx") as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["a", "b"])
            sheet.write(0, 1, 1)
            sheet.write_formula(1, 1, "=B1*2", value=value)
        assert ("no computed value" in command(line).err) == (value == 0)
    assert command(line).json["weight"] == 2


def test_edge_index_is_contiguous():
    ri.write(ri.gnm(9, 9, seed=1), "g.npz")
    assert np.load("g.npz")["edge_index"].flags.c_contiguous


def test_workbooks(command):
    edges = pd.DataFrame({"source": ["ann", "b, c"], "target": ["b, c", "007"]})
    edges.to_excel("one.xlsx")
    assert ri.read("one.xlsx").edges().tolist() == edges.to_numpy().tolist()
    with pd.ExcelWriter("two.xlsx") as book:
        edges.to_excel(book, sheet_name="clashes", index=False, startrow=2, startcol=1)
        worth = pd.Series({"ann": 1, "b, c": 2.5, "007": 1}, name="weight")
        worth.to_excel(book, sheet_name="worth")
    assert "--sheet clashes" in command("solve two.xlsx").err
    line = "solve two.xlsx --sheet clashes --weights two.xlsx --weights-sheet worth"
    assert command(f"{line} --json").json["vertices"] == ["b, c"]
    assert "cannot be written" in command(f"{line} -o set.xlsx").err
    pd.DataFrame({"source": [1, 2], "target": [2, "#N/A"]}).to_excel("bad.xlsx", index=False)
    assert "line 3" in command("solve bad.xlsx").err


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_nothing_is_unpickled(command):
    for name, protocol in (("g.gpickle", 0), ("g", 4), ("g.txt", 2)):
        Path(name).write_bytes(pickle.dumps(Trap(), protocol))
        assert "pickle.load" in command(f"solve {name}").err
    np.savez("g.npz", edge_index=np.array([Trap()]), x=np.ones(2))
    np.save("s.npy", np.array([Trap()]))
    assert command("solve g.npz").status == command("verify king:side=2,seed=1 s.npy").status == 2
    assert not Path("sprung").exists()


def optima(graph, weights):
    values = {frozenset(x): sum(weights[v] for v in x) for x in all_sets(graph)}
    return max(values.values()), {x for x in values if values[x] == max(values.values())}


@pytest.mark.parametrize("seed", range(40))
def test_what_other_solvers_read(seed):
    plain, rng = small_graph(seed, 10), random.Random(seed)
    weights = [
        rng.choice([[1], [-2, 0, 1, 1, 9], [0.25, 1.5, -1e-3]][seed % 3]) for _ in range(plain.n)
    ]
    g = ri.Graph(plain, weights=weights) if seed % 3 else plain
    best, sets = optima(plain, weights)
    if g.n:
        lowest = dimod.ExactSolver().sample(dimod.BQM(g.to_qubo().toarray(), "BINARY")).lowest()
        assert {frozenset(v for v in x if x[v]) for x in lowest.samples()} == sets
        assert lowest.first.energy == pytest.approx(-best)
    assert highs(g) == pytest.approx(best)
    ri.write(g, "g.npz")
    assert nx.utils.graphs_equal(ri.read("g.npz").to_networkx(), g.to_networkx())


def highs(graph):
    ri.write(graph, "g.lp")
    solver = highspy.Highs()
    solver.silent()
    assert solver.readModel("g.lp") == highspy.HighsStatus.kOk
    solver.run()
    return solver.getObjectiveValue()


@pytest.mark.parametrize("n", [0, 3])
def test_the_program_of_a_graph_without_edges_has_the_constraint_that_glpk_needs(n):
    assert highs(ri.Graph([], n)) == n
    assert Path("g.lp").read_text().count("<=") == 1


def test_the_program_has_cliques_and_short_lines():
    g = ri.Graph.from_groups([range(200), range(150, 400)], [Fraction(v, 3) for v in range(400)])
    assert highs(g) == pytest.approx((149 + 399) / 3)
    assert Path("g.lp").read_text().count("<=") == 2
    assert max(map(len, Path("g.lp").read_text().splitlines())) < 256
    assert highs(ri.king(6, 1)) == pytest.approx(9)
    assert Path("g.lp").read_text().count("<=") == 25
    with pytest.raises(ValueError, match="write dimacs"):
        ri.write(g, "g.npz")
