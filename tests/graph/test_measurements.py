"""A number between two items is a conflict only beyond a threshold."""

import itertools
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.io
from oracles import edge_set
from scipy import sparse
from scipy.spatial import cKDTree, distance

import pyrandis as ri

pytestmark = pytest.mark.usefixtures("command")

NAMES = ["height", "age", "reach", "mass", "pulse", "span", "grip", "lone"]
SAMPLES = np.random.default_rng(1).normal(size=(9, len(NAMES)))
CORR = pd.DataFrame(SAMPLES, columns=NAMES).corr()
LONG = CORR.stack().reset_index()


def beyond(above, below=-2):
    pairs = itertools.combinations(NAMES, 2)
    return {frozenset(pair) for pair in pairs if not below <= CORR.loc[pair] <= above}


def saved(write, name="table.csv"):
    def read(**options):
        write(name)
        return ri.read(name, **options)

    return read


def matrix(a):
    return lambda **options: ri.Graph.from_matrix(a, **options)


def frame(pairs):
    return lambda **options: ri.read(pairs, **options)


UPPER = CORR.where(np.triu(np.ones(CORR.shape, bool)))
HEADED = LONG.set_axis(["feature_1", "feature_2", "corr"], axis=1)
SOURCES = [
    matrix(CORR),
    matrix(CORR[NAMES[::-1]]),
    matrix(CORR.to_xarray().to_dataarray()),
    matrix(pl.from_pandas(CORR)),
    matrix(pl.from_pandas(CORR.reset_index())),
    saved(CORR.to_csv),
    saved(lambda path: CORR.to_csv(path, sep=";", decimal=",")),
    saved(lambda path: CORR.to_csv(path, sep=" ", index_label=False)),
    saved(lambda path: CORR.to_excel(path, startrow=2, startcol=1), "table.xlsx"),
    saved(
        lambda path: Path(path).write_text(CORR.to_csv().replace("-", "\N{MINUS SIGN}"), "utf-8")
    ),
    saved(UPPER.to_csv),
    saved(LONG.to_csv),
    saved(lambda path: LONG.to_csv(path, index=False)),
    saved(lambda path: HEADED.to_csv(path, index=False, sep="\t", decimal=",")),
    saved(lambda path: UPPER.stack().dropna().rename("r").rename_axis(["a", "b"]).to_csv(path)),
    saved(CORR.stack().to_csv),
    saved(lambda path: CORR.to_csv(path, index=False)),
    frame(CORR),
    frame(LONG),
    frame(pl.from_pandas(HEADED)),
    frame(pa.table(HEADED)),
]


@pytest.mark.parametrize("make", SOURCES)
def test_correlations(make):
    with pytest.raises(ValueError, match=r"above=X or below=X|format=.matrix"):
        make()
    for limits in ({"above": 0.5}, {"above": 0.4, "below": -0.6}):
        graph = make(**limits)
        assert (sorted(graph.vertices()), graph.loops_dropped) == (sorted(NAMES), 0)
        assert edge_set(graph) == beyond(**limits) != set()


POINTS = np.array([[0, 0], [0, 0], [0.5, 0], [3, 0], [3, 4], [9, 9]])
DISTANCES = distance.squareform(distance.pdist(POINTS))
NEAR = cKDTree(POINTS).sparse_distance_matrix(cKDTree(POINTS), 4.5)


@pytest.mark.parametrize(
    "make",
    [
        *map(matrix, [DISTANCES, np.triu(DISTANCES), np.tril(DISTANCES), NEAR, NEAR.tocsr()]),
        saved(lambda path: np.savetxt(path, DISTANCES), "table.txt"),
        saved(lambda path: pd.DataFrame(DISTANCES).to_csv(path)),
    ],
)
def test_identical_items_conflict(make):
    with pytest.raises(ValueError, match=r"below=X|format='matrix'"):
        make()
    graph = make(below=1)
    assert (graph.n, graph.edges().tolist()) == (6, [[0, 1], [0, 2], [1, 2]])


def test_matrix_market_is_a_sparse_matrix():
    scipy.io.mmwrite("near.mtx", NEAR.tocoo())
    with pytest.raises(ValueError, match="stores a zero"):
        ri.read("near.mtx")
    assert ri.read("near.mtx", below=1).edges().tolist() == [[1, 2], [1, 3], [2, 3]]


def test_many_identical_items_do_not_pass_for_a_network():
    points = np.array([0.0] * 20 + [1, 2])[:, None]
    with pytest.raises(ValueError, match="most pairs"):
        ri.Graph.from_matrix(distance.cdist(points, points))
    with pytest.raises(ValueError, match="stores a zero"):
        ri.solve(NEAR)


def test_a_weighted_network_is_read_as_it_is(command):
    network = nx.les_miserables_graph()
    edges = set(map(frozenset, network.edges))
    nx.to_pandas_edgelist(network).to_csv("edges.csv")
    adjacency = nx.to_pandas_adjacency(network)
    for graph in (ri.read("edges.csv"), ri.Graph.from_matrix(adjacency)):
        assert edge_set(graph) == edges
    assert ri.Graph(sparse.csr_array(adjacency)).m == len(edges)
    assert "not used: 0 and 'weight'" in command("solve edges.csv").err


def test_a_diagonal_is_no_loop():
    high = CORR.abs() > 0.6
    high.to_csv("high.csv")
    scipy.io.mmwrite("high.mtx", sparse.coo_array(high), field="pattern")
    expected = len(NAMES) - ri.solve(ri.Graph(map(tuple, beyond(0.6, -0.6)), vertices=NAMES)).size
    for graph in (
        ri.Graph.from_matrix(high),
        sparse.csr_array(high),
        *map(ri.read, Path().glob("high.*")),
    ):
        assert ri.min_vertex_cover(graph).size == expected < len(NAMES)
    with pytest.raises(ValueError, match="every vertex has a loop"):
        ri.min_vertex_cover(ri.Graph(LONG[LONG[0] > 0.6].iloc[:, :2]))


def test_the_command_and_a_sweep_take_a_threshold(command):
    HEADED.assign(p=0.01).to_csv("pairs.csv", index=False)
    assert "--columns feature_1,feature_2,corr) or" in command("solve pairs.csv --above 0.5").err
    line = "solve pairs.csv --columns feature_1,feature_2,corr"
    found = command(f"{line} --above 0.4 --below -0.6 --json").json
    assert (found["n"], found["m"]) == (len(NAMES), len(beyond(0.4, -0.6)))
    assert "--above" in command(line).err
    assert command("solve pairs.csv --columns feature_1,feature_2 --json").json["size"] == 1
    CORR.to_csv("corr.csv")
    Path("plan.toml").write_text('task = "solve"\n[graph]\nfiles = "corr.csv"\nabove = 0.5\n')
    assert command("sweep plan.toml out --workers 1").status == 0
    assert ri.sweep.load("out").m.tolist() == [len(beyond(0.5))]


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("yes", "no"), ("Y", "N"), ("TRUE", "FALSE"), ("2.5", "0.0")]
)
def test_flags(yes, no):
    Path("flags.csv").write_text(f"source,target,clash\na,b,{yes}\nc,d,{no}\ne,f,{yes}\n")
    for source in ("flags.csv", pd.read_csv("flags.csv")):
        with pytest.raises(ValueError, match=r"line 3: .* a zero or a no"):
            ri.read(source)
        graph = ri.read(source, above=0)
        assert (graph.n, graph.edges().tolist()) == (6, [["a", "b"], ["e", "f"]])


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("u,v,r\n1,2,0.5\n2,3,\n", {"above": 0}, "line 3: .* has no value"),
        ("u,v,r\n1,2,0.5\n2,3,NA\n", {"below": 1}, "line 3: .* has no value"),
        (
            "u,v,r\n1,2,0.5\n2,3,<0.1\n3,4,1\n",
            {"below": 1},
            "line 3: .* not a number",
        ),
        ("u;v;r\n1;2;1.250\n2;3;900\n", {"above": 5}, "--decimal comma"),
        ("u,v\n1,2\n", {"above": 0}, "a pair and its value"),
        (",a,b,c\na,0,,1\nb,,0,2\nc,1,2,0\n", {"below": 0.5}, "blank or NaN in row 'a'"),
        (",a,b,c\na,0,1,inf\nb,1,0,inf\nc,inf,inf,0\n", {}, "infinite entry"),
        (
            "u,v,r,p\n1,2,0.9,0.1\n2,3,0.1,0.5\n3,4,0.8,0.2\n1,4,0.2,0.3\n",
            {"above": 0},
            "its value",
        ),
        ("p edge 2 1\ne 1 2\n", {"above": 0}, "this dimacs has none"),
        ("u,v,r\n1,2,3\n", {"above": 0.2, "below": 0.8}, "all pairs would conflict"),
    ],
)
def test_refusals(text, options, cause):
    Path("table").write_text(text)
    with pytest.raises(ValueError, match=cause):
        ri.read("table", **options)
