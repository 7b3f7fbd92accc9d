import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracles import edge_set

import pyrandis as ri


@given(st.lists(st.tuples(st.integers(0, 69), st.integers(0, 69))))
def test_repeats_merge_and_loops_drop(pairs):
    graph = ri.Graph(pairs, n=70)
    expected = sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]})
    assert list(map(tuple, graph.edges().tolist())) == expected
    assert graph.m == len(expected)
    for v in (0, 63, 64, 69):
        assert graph.neighbors(v).tolist() == sorted(sum(e) - v for e in expected if v in e)
        assert graph.degrees()[v] == len(graph.neighbors(v))


def test_complement():
    graph = ri.Graph([(0, 1), (1, 2)], n=4)
    assert graph.complement().edges().tolist() == [[0, 2], [0, 3], [1, 3], [2, 3]]


def test_independence_and_conflicts():
    graph = ri.Graph([(0, 1), (1, 2)])
    assert graph.is_independent({0, 2})
    assert graph.is_independent([])
    assert not graph.is_independent(np.array([2, 1]))
    assert graph.find_conflict([2, 1]) == (1, 2)


def test_pickling_keeps_edges_and_seed():
    graph = ri.gnm(50, d=1, seed=7)
    copy = pickle.loads(pickle.dumps(graph))
    assert (copy.n, edge_set(copy), copy.seed, copy.model) == (50, edge_set(graph), 7, "gnm")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ri.Graph([(0, 3)], n=3), "below n = 3, not 3"),
        (lambda: ri.Graph([(0, -1)]), "at least 0, not -1"),
        (lambda: ri.Graph([("x", "y"), ("y", np.nan)]), "missing in row 1"),
        (lambda: ri.Graph([(0, 1, 2)]), "pairs"),
        (lambda: ri.Graph([(0, 1)], 2**32), "n must be at most"),
        (lambda: ri.Graph([(0, 1)]).neighbors(2), "2 is not a vertex"),
        (lambda: ri.Graph([(0, 1)]).is_independent([-1]), "-1 is not a vertex"),
        (lambda: ri.Graph([(0, 1)]).is_independent([0.5]), "0.5 is not a vertex"),
        (lambda: ri.Graph([(0, 1)]).is_independent([2**32]), "is not a vertex"),
        (lambda: ri.Graph([(0, 1)]).is_independent(np.array([True, False])), "not a mask"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
