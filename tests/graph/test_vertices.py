"""Where an object lists its vertices, that is the vertex order."""

import pickle

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xarray
from oracles import edge_set
from scipy.spatial.distance import pdist

import pyrandis as ri

ORDER = [2, 30, 0, 1]
PATH = [(2, 30), (30, 0), (0, 1)]


class Tensor:
    """As PyTorch's with a gradient: its items are tensors, and NumPy cannot have it as it is."""

    def __init__(self, values, attached=True):
        self.values, self.attached = np.asarray(values), attached

    def __iter__(self):
        return map(Tensor, self.values)

    def __array__(self, dtype=None, copy=None):
        assert not self.attached
        return self.values

    def detach(self):
        return Tensor(self.values, attached=False)

    def cpu(self):
        return self


@pytest.mark.parametrize(
    "graph",
    [
        nx.Graph(PATH),
        igraph.Graph([(0, 1), (1, 2), (2, 3)], vertex_attrs={"name": ORDER}),
        ri.Graph(PATH[::-1], vertices=ORDER),
        ri.Graph(np.array(PATH), vertices=pd.Series(ORDER)),
        ri.Graph(pd.DataFrame(PATH), vertices=np.array(ORDER)),
        ri.Graph(nx.Graph(PATH[::-1]), vertices=ORDER),
        ri.Graph.from_points(pd.DataFrame({"x": range(4)}, index=ORDER), 1),
        ri.Graph.from_points(dict(zip(ORDER, range(4), strict=True)), 1),
        ri.Graph.from_matrix(nx.to_pandas_adjacency(nx.Graph(PATH))),
    ],
)
def test_masks_bits_and_weights_line_up(graph):
    best = ri.solve(graph, weights=[1, 5, 1, 2])
    assert (best.vertices.tolist(), best.mask.tolist()) == ([30, 1], [False, True, False, True])
    copy = pickle.loads(pickle.dumps(ri.Graph(graph)))
    assert copy.conflicts(["1010", "0110"]).tolist() == [0, 1]
    assert copy.subgraph([1, 0, 30]).edges().tolist() == [[30, 0], [0, 1]]
    assert ri.solve(copy, include=[0]).vertices.tolist() == [2, 0]


def test_a_mask_selects_rows_of_a_shuffled_table():
    sites = pd.DataFrame(np.random.default_rng(1).random((300, 2))).sample(frac=0.8, random_state=1)
    assert pdist(sites[ri.solve(ri.Graph.from_points(sites, 0.05)).mask]).min() > 0.05


def test_further_vertices_are_isolated():
    graph = ri.Graph([("b", "a")], weights=[1, 2, 4], vertices=["a", "b", "c"])
    assert ri.solve(graph).vertices.tolist() == ["b", "c"]
    assert ri.Graph(graph, vertices=["c", "b", "a"]).weights.tolist() == [4, 2, 1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ri.Graph([(10, 20), (20, 30)]), "no pair has 0.* n=31.* vertices"),
        (lambda: ri.Graph(np.array([(0, 1), (1, 3), (0, 3)])), "no pair has 2"),
        (lambda: ri.Graph([(1, 2)], weights={1: 1, 2: 1}), "no pair has 0"),
        (lambda: ri.Graph(PATH, vertices=[2, 30, 0]), "1 is not a vertex"),
        (lambda: ri.Graph(PATH, vertices=[*ORDER, 2]), "two vertices have the name 2"),
        (lambda: ri.Graph(PATH, vertices=set(ORDER)), "in an order"),
        (lambda: ri.Graph.from_groups([[3, 1], [1, 2]], weights=[10, 1, 1]), "give a mapping"),
        (lambda: ri.Graph([("bo", "ann")], weights=[1, 2]), "give a mapping"),
        (lambda: ri.Graph(pd.DataFrame(PATH), weights=[1, 5, 1, 2]), "give a mapping"),
    ],
)
def test_no_order_or_vertex_is_guessed(call, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        call()


@pytest.mark.parametrize(
    "kind", [Tensor, pa.array, lambda x: pa.chunked_array([x]), pl.Series, xarray.DataArray]
)
def test_arrays_of_other_libraries(kind):
    graph = ri.Graph(PATH, vertices=kind(ORDER))
    assert ri.solve(graph, weights=kind([1.0, 5.5, 1.0, 2.0]), start=kind([2, 0])).weight == 7.5
    assert graph.find_conflict(kind([0, 30])) == (30, 0)


def test_xarray_is_read_by_its_coordinates():
    weights = xarray.DataArray([1, 2, 1, 5], coords={"vertex": sorted(ORDER)})
    assert ri.Graph(nx.Graph(PATH), weights=weights).weights.tolist() == [1, 5, 1, 2]


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("names", [["NA", "007", "12"], [7, -3, 10**15], ["Zo\xeb", "a, b", "'=c"]])
def test_data_frames(kind, names):
    columns = {"id": [0, 1], "gene_a": names[:2], "gene_b": names[1:], "score": [0.5, 2.0]}
    for graph in (ri.Graph(kind(columns)), ri.read(kind(columns), columns=["gene_b", "gene_a"])):
        assert edge_set(graph) == {frozenset(names[:2]), frozenset(names[1:])}


def test_a_data_frame_of_other_objects():
    days = pd.to_datetime(["2024-01-01", "2024-01-02"]).tolist()
    for pairs in ([((0, 0), (0, 1))], [(1, "a"), ("b", 1)], [days], [(2**70, 1)]):
        assert edge_set(ri.Graph(pd.DataFrame(pairs))) == set(map(frozenset, pairs))
    categories = pd.DataFrame({"u": ["a", "b"], "v": ["b", "c"]}, dtype="category")
    assert ri.Graph(categories).edges().tolist() == [["a", "b"], ["b", "c"]]
