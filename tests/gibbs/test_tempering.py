import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, fits, from_networkx, independent

import pyrandis as ri

HOUSE = from_networkx(nx.house_graph())


@pytest.mark.parametrize("ladder", [[0.3, 1, 4, 15], [12, 4, 1]])
def test_every_rung_has_its_exact_law(ladder):
    runs = [ri.tempering(HOUSE, ladder, 1500, times=[], seed=seed) for seed in range(8000)]
    for rung, fugacity in enumerate(ladder):
        states = [tuple(run.states[rung].tolist()) for run in runs]
        assert fits(states, {s: fugacity ** len(s) for s in all_sets(HOUSE)})
        assert not fits(states, {s: (1.35 * fugacity) ** len(s) for s in all_sets(HOUSE)})


def test_it_leaves_a_trap_that_holds_one_chain():
    sides = from_networkx(nx.complete_bipartite_graph(8, 9))
    assert len(ri.metropolis(sides, 100, 10**6, start=range(8), seed=1).best) == 8
    run = ri.tempering(
        sides, np.geomspace(0.2, 100, 8), 10**6, start=range(8), times=range(0, 10**6, 500), seed=1
    )
    assert run.best.tolist() == list(range(8, 17))
    assert run.round_trips > 500
    assert run.swap_rates.min() > 0.2
    exact = [float(ri.mean_size(sides, fugacity)) for fugacity in run.fugacities]
    assert run.sizes.mean(axis=1) == pytest.approx(exact, abs=0.2)


def test_round_trips_when_every_exchange_succeeds():
    # A set moves one rung in a round of 5 steps, and waits a round at each end.
    run = ri.tempering(HOUSE, [1, 1, 1, 1], 5 * 8000, seed=1)
    assert run.swap_rates.tolist() == [1, 1, 1]
    assert 4 * 1000 - 8 <= run.round_trips <= 4 * 1000


def test_threads_change_nothing():
    graph, ladder = ri.gnm(3000, d=6, seed=1), np.geomspace(1, 1.2, 6)
    one, three = (ri.tempering(graph, ladder, 10**5, seed=1, threads=t) for t in (1, 3))
    assert one.sizes.tolist() == three.sizes.tolist()
    assert one.sizes[:, -1].tolist() == list(map(len, three.states))
    assert all(independent(graph, s.tolist()) for s in [one.best, *three.states])
    assert len(one.best) >= one.sizes.max()


def test_labels_and_extremes():
    run = ri.tempering(nx.Graph([("a", "b"), ("b", "c")]), [1, 1e9], 10**4, seed=1)
    assert run.states[1].tolist() == run.best.tolist() == ["a", "c"]
    assert ri.tempering(ri.Graph([], 0), [1, 2], 10).sizes.max() == 0
    assert ri.tempering(HOUSE, [2], 0, start=[0]).states[0].tolist() == [0]
    assert len(ri.tempering(nx.star_graph(300), [1, 50], 10**5, seed=1).best) > 290


@pytest.mark.parametrize(
    ("ladder", "message"),
    [([], "must be at least 1"), ([1, 3, 2], "rising or falling"), ([0, 1], "positive, not 0")],
)
def test_bad_ladders(ladder, message):
    with pytest.raises(ValueError, match=message):
        ri.tempering(HOUSE, ladder, 10)
