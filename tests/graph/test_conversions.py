import itertools
import subprocess
import sys
import uuid

import igraph
import networkx as nx
import numpy as np
import pandas
import pytest
import rustworkx
import scipy.sparse

import pyrandis as ri


@pytest.mark.parametrize(
    "labels",
    [
        ["a", "b", "c"],
        [(0, 0), (0, 1), (1, 1)],
        [9, -4, 10**12],
        [1.5, frozenset(), "x"],
        [2**70, 1, 2],
    ],
)
@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiDiGraph])
def test_labels_go_in_and_come_out_of_every_function(labels, kind):
    a, b, c = labels
    graph = kind([(a, b), (b, a), (c, b), (a, a)])
    ends = {a, c}
    assert set(ri.solve(graph, start=[b]).vertices.tolist()) == ends
    assert set(ri.min_vertex_cover(graph, exclude=[c]).vertices.tolist()) == {a, b}
    assert (
        set(ri.sample(graph, k=2)[0].tolist())
        == set(next(ri.independent_sets(graph, 2)).tolist())
        == ends
    )
    assert set(ri.metropolis(graph, 2, 0, start=ends).vertices.tolist()) == ends
    assert set(ri.landscape.expand(graph, [a]).vertices.tolist()) == ends
    assert ri.landscape.pure_graph(graph, [a]).vertices().tolist() == [c]
    assert set(ri.landscape.clusters(graph, 2).sets[0].tolist()) == ends
    assert nx.utils.graphs_equal(ri.Graph(graph).to_networkx(), nx.Graph([(a, b), (b, c)]))
    assert ri.solve(graph, weights=[1, 3, 1]).vertices.tolist() == [b]


def test_many_text_labels():
    names = [str(uuid.UUID(int=i * 7919)) for i in range(250_001)]
    assert ri.solve(ri.Graph(itertools.pairwise(names))).vertices.tolist() == names[::2]


def test_igraph():
    graph = igraph.Graph([(0, 1), (1, 2)])
    assert ri.solve(graph).vertices.tolist() == [0, 2]
    graph.vs["name"], graph.vs["weight"] = ["x", "y", "z"], [1, 2.5, 1]
    assert ri.solve(graph).vertices.tolist() == ["y"]
    graph.vs["name"] = ["x", "y", "x"]
    with pytest.raises(ValueError, match="two vertices have the name 'x'"):
        ri.solve(graph)


def test_rustworkx_with_a_removed_node():
    graph = rustworkx.PyGraph()
    graph.add_nodes_from([{"cost": cost} for cost in (9, 1, 5, 1)])
    graph.add_edges_from_no_data([(0, 1), (1, 2), (2, 3)])
    graph.remove_node(0)
    assert ri.solve(graph).vertices.tolist() == [1, 3]
    assert ri.solve(graph, weights="cost").vertices.tolist() == [2]


@pytest.mark.parametrize("kind", [scipy.sparse.coo_array, scipy.sparse.csr_matrix])
def test_scipy(kind):
    graph = ri.Graph(kind(([0.5, -1, 0, 7], ([0, 2, 2, 3], [1, 1, 2, 3])), shape=(4, 4)))
    assert graph.edges().tolist() == [[0, 1], [1, 2]]
    assert graph.to_scipy().toarray().tolist() == [
        [0, 1, 0, 0],
        [1, 0, 1, 0],
        [0, 1, 0, 0],
        [0] * 4,
    ]


def test_what_is_not_a_graph():
    for value in ("g.mis", np.ones((2, 2)), [(0, 1)]):
        with pytest.raises(TypeError, match=r"Graph\(edges\) and read\(path\)"):
            ri.solve(value)


def test_repr():
    assert (
        repr(ri.Graph([("a", "b")], weights=[1, 2]))
        == "<Graph: 2 vertices, 1 edges, weighted, labelled 'a', 'b'>"
    )


def test_importing_loads_nothing_heavy():
    script = "import sys, pyrandis; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"networkx", "igraph", "rustworkx", "scipy", "mpmath", "pandas", "matplotlib"} & set(
        loaded
    )


def test_a_vector_of_bits_is_not_taken_for_a_set():
    with pytest.raises(ValueError, match="more than once; for a 0/1 vector"):
        ri.Graph([(0, 2), (1, 2)]).is_independent([1, 1, 1])


def test_rows_of_an_array_are_tuple_labels():
    assert not ri.Graph(nx.grid_2d_graph(2, 2)).is_independent(np.array([(0, 0), (0, 1)]))


def test_a_table_gives_the_graph_of_its_file(tmp_path):
    table = pandas.DataFrame({"source": [103, 102], "target": [102, 101]})
    table.to_csv(tmp_path / "ids.csv", index=False)
    for graph in (ri.Graph(table), ri.read(tmp_path / "ids.csv")):
        assert ri.solve(graph).vertices.tolist() == [101, 103]
    assert ri.Graph(table, n=200).n == 200


@pytest.mark.parametrize("kind", [dict, pandas.Series])
def test_a_weighted_name_without_an_edge_is_never_lost(kind):
    pairs, weights = [("a", "b")], kind({"loner": 7, "a": 1, "b": 2})
    assert ri.solve(ri.Graph(pairs, weights=weights)).vertices.tolist() == ["b", "loner"]
    assert ri.solve(ri.Graph([], weights=weights)).weight == 10
    for graph in (ri.Graph(pairs), nx.Graph(pairs)):
        with pytest.raises(ValueError, match="weight of 'loner', which is not a vertex"):
            ri.solve(graph, weights=weights)
    with pytest.raises(ValueError, match="weight of 2, which is not a vertex"):
        ri.Graph([(0, 1)], weights=kind({0: 1, 1: 1, 2: 1}))


def test_weights_from_pandas_must_be_one_for_each_name():
    with pytest.raises(ValueError, match="several weights of vertex 'a'"):
        ri.Graph([("a", "b")], weights=pandas.Series([1, 2, 3], list("aba")))
    with pytest.raises(TypeError, match="one column"):
        ri.Graph([("a", "b")], weights=pandas.DataFrame({"name": ["a", "b"], "weight": [1, 2]}))


@pytest.mark.parametrize("missing", [pandas.NA, pandas.NaT, None, np.float32("nan")])
def test_a_missing_name_is_no_vertex(missing):
    pairs = [("a", "b"), ("b", missing)]
    for edges in (pairs, pandas.DataFrame(pairs, dtype=object), np.array(pairs, dtype=object)):
        with pytest.raises(ValueError, match="missing in row 1"):
            ri.Graph(edges)
    with pytest.raises(ValueError, match="missing"):
        ri.Graph(pandas.DataFrame({"u": [1, 2], "v": pandas.array([2, None], "Int64")}))
    with pytest.raises(ValueError, match="name of vertex 1 is missing"):
        ri.Graph(nx.Graph([("a", float("nan"))]))


def test_long_ids_keep_their_digits():
    ids = [2**60 + 1, 2**60 + 2, 2**60 + 3]
    table = pandas.DataFrame({"u": np.array(ids[:2], np.uint64), "v": np.array(ids[1:], np.int64)})
    assert ri.solve(ri.Graph(table)).vertices.tolist() == ids[::2]
    with pytest.raises(ValueError, match="lose digits"):
        ri.Graph(table.astype({"u": float}))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph])
def test_networkx_views(kind):
    graph = kind([(5, 7), (7, 9000)])
    graph.add_node(1)
    nx.set_node_attributes(graph, {9000: 1, 1: 2, 7: 4, 5: 1}, "weight")
    assert ri.solve(ri.Graph(graph.edges)).vertices.tolist() == [5, 9000, 1]
    assert ri.solve(ri.Graph(graph.edges, weights=graph.nodes("weight"))).weight == 6
    assert ri.solve(graph, weights=graph.degree).weight == 2


def test_loops_are_counted_for_every_source():
    pairs = [(0, 0), (0, 1), (2, 2), (2, 2)]
    other = rustworkx.networkx_converter(nx.Graph(pairs))
    sources = [pairs, np.array(pairs), pandas.DataFrame(pairs), nx.MultiDiGraph(pairs)]
    for source in [*sources, igraph.Graph(pairs), other, ri.Graph(pairs)]:
        assert ri.Graph(source, weights=[1, 2, 3]).loops_dropped == 2
    assert ri.gnm_star(3, 500, seed=1).loops_dropped == 3


def test_ids_are_not_taken_for_millions_of_vertices():
    pairs = [(9080256, 17), (17, 42)]
    for edges in (pairs, np.array(pairs)):
        with pytest.raises(ValueError, match=r"no pair has 0.* n=9080257.* vertices="):
            ri.Graph(edges)
    assert ri.solve(ri.Graph(pandas.DataFrame(pairs))).vertices.tolist() == [42, 9080256]
    assert ri.Graph([(0, 999)], n=1000).n == ri.Graph([(0, 999)], weights=[1] * 1000).n == 1000
