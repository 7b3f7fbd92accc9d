import math
from collections import Counter

import igraph
import numpy as np
import pytest
from scipy import stats

import pyrandis as ri


def sizes_of_cliques(graph):
    return Counter(map(len, [(), *igraph.Graph(graph.n, graph.edges().tolist()).cliques()]))


@pytest.mark.parametrize("size", [2049, 4500])
def test_one_group(size):
    graph = ri.Graph.from_groups([range(size)])
    assert (ri.count(graph), ri.degeneracies(graph)) == (size + 1, [(1, size), (0, 1)])


def test_a_dense_random_graph():
    sparse = ri.gnp(2100, 0.01, seed=1)
    dense, sizes = sparse.complement(), sizes_of_cliques(sparse)
    assert ri.independence_polynomial(dense) == [sizes[k] for k in range(len(sizes))]
    drawn = Counter(map(len, ri.sample(dense, 20_000, fugacity=1, seed=1)))
    seen = [drawn[0] + drawn[1], drawn[2], sum(drawn[k] for k in sizes if k > 2)]
    for fugacity, fits in ((1, True), (1.25, False)):
        law = [count * fugacity**k for k, count in sorted(sizes.items())]
        law = np.array([sum(law[:2]), law[2], sum(law[3:])]) * 20_000 / sum(law)
        assert (stats.chisquare(seen, law).pvalue > 1e-3) == fits


@pytest.mark.parametrize("groups", [12, 20, 300])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_chain_of_wide_groups(groups, shuffled):
    blocks = np.arange(40 * (groups + 1))
    blocks = (np.random.default_rng(1).permutation(blocks) if shuffled else blocks).reshape(-1, 40)
    graph = ri.Graph.from_groups(np.hstack([blocks[:-1], blocks[1:]]))
    before, total = 1, 1
    for _ in blocks:
        before, total = total, total + 40 * before
    assert ri.count(graph) == total
    assert ri.degeneracies(graph, 1) == [(groups // 2 + 1, 40 ** (groups // 2 + 1))]
    assert graph.is_independent(ri.sample(graph, optimal=True, seed=1)[0])


@pytest.mark.parametrize(("n", "p"), [(0, 0), (1, 0), (12, 0.9), (70, 0.6), (30, 0.8), (900, 0.1)])
def test_cliques_against_igraph(n, p):
    graph = ri.gnp(n, p, seed=1)
    sizes = sizes_of_cliques(graph)
    assert ri.count_cliques(graph) == sizes.total()
    assert [ri.count_cliques(graph, k) for k in range(14)] == [sizes[k] for k in range(14)]


def test_a_large_clique_in_a_large_sparse_graph(command):
    graph = ri.Graph.from_groups([range(300), *([v, v + 1] for v in range(299, 100_000))])
    assert ri.count_cliques(graph) == 2**300 + 2 * 99_701
    assert ri.count_cliques(graph, 150) == math.comb(300, 150)
    assert command("count gnp:n=7,p=1 --clique --k 3 --json").json["count"] == 35
