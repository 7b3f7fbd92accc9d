import math
import random

import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, fits, from_networkx, signed_weights, small_graph

import pyrandis as ri


def test_against_enumeration():
    for seed in range(200):
        graph = (
            small_graph(seed, most=20)
            if seed % 20
            else from_networkx(nx.gnp_random_graph(40, 0.3, seed))
        )
        sets, rng = all_sets(graph), random.Random(seed)
        masks = np.zeros((len(sets), graph.n), bool)
        for mask, members in zip(masks, sets, strict=True):
            mask[list(members)] = True
        sizes = masks.sum(axis=1)
        fugacities = [rng.choice([0, 1e-9, 0.3, 1, 7, 1e9]) for _ in range(graph.n)]
        weights = signed_weights(seed, graph.n)
        values = [sum(weights[v] for v in s) for s in sets]
        for found, law in [
            (ri.marginals(graph), None),
            (ri.marginals(graph, fugacity=2.5), 2.5**sizes),
            (ri.marginals(graph, fugacity=fugacities), np.where(masks, fugacities, 1).prod(axis=1)),
            (
                ri.marginals(ri.Graph(graph, weights=weights), optimal=True),
                np.array(values) == max(values),
            ),
        ]:
            assert found == pytest.approx(np.average(masks, axis=0, weights=law), rel=1e-11, abs=0)
        for k in range(sizes.max() + 1):
            assert ri.marginals(graph, k=k) == pytest.approx(
                masks[sizes == k].mean(axis=0), abs=1e-13
            )


def test_a_long_path():
    n, k = 1001, 300
    path = from_networkx(nx.path_graph(n))
    assert ri.marginals(path, k=k)[0] == pytest.approx(
        math.comb(n - k, k - 1) / math.comb(n + 1 - k, k)
    )
    assert ri.marginals(path)[n // 2] == pytest.approx((5 - 5**0.5) / 10)
    assert ri.marginals(path, fugacity=1e300) == pytest.approx(1 - np.arange(n) % 2)


@pytest.mark.parametrize("isolated", [0, 70])
def test_samples_with_a_fugacity_for_each_vertex(isolated):
    house, fugacities = from_networkx(nx.house_graph()), [0.2, 1.5, 0, 0.7, 1]
    graph = ri.Graph(house.edges(), 5 + isolated)
    drawn = ri.sample(graph, 30_000, fugacity=fugacities + [0.01] * isolated, seed=1)
    samples = [tuple(s[s < 5].tolist()) for s in drawn]
    law = {s: math.prod(fugacities[v] for v in s) for s in all_sets(house)}
    assert fits(samples, law)
    assert not fits(samples, {s: w * (1.15 if 4 in s else 1) for s, w in law.items()})


def test_weights_go_with_a_fugacity_for_each_vertex_only():
    graph = ri.Graph([("a", "b")], weights=[1, 3])
    assert ri.marginals(graph, fugacity=graph.weights) == pytest.approx([0.2, 0.6])
    assert ri.marginals(graph, fugacity=[0, 0]).tolist() == [0, 0]
    with pytest.raises(ValueError, match="cannot use vertex weights"):
        ri.marginals(graph, fugacity=2)
    with pytest.raises(ValueError, match="give either k or fugacity or optimal"):
        ri.marginals(graph, k=1, optimal=True)
