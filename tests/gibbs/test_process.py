import pickle

import networkx as nx
import numpy as np
import pytest
from oracles import all_sets, fits, from_networkx, independent, transition_matrix

import pyrandis as ri
from pyrandis import _core

HOUSE = from_networkx(nx.house_graph())
SIMULATIONS = _core.Simulation.__members__


def law_after(graph, fugacity, start, steps):
    sets, matrix = transition_matrix(graph, fugacity)
    row = np.linalg.matrix_power(matrix, steps)[sets.index(start)]
    return dict(zip(sets, row, strict=True))


def last_states(graph, fugacity, start, steps, simulation):
    chains = _core.start_chains(
        graph._adjacency, fugacity, start, None, 20_000, steps, SIMULATIONS[simulation]
    )
    return [
        tuple(chain.describe()[2].tolist())
        for chain in _core.advance_chains(chains, fugacity, steps, [], -1, -1, 2, None)
    ]


@pytest.mark.parametrize("simulation", SIMULATIONS)
@pytest.mark.parametrize("fugacity", [0.03, 0.4, 1, 3, 30])
@pytest.mark.parametrize("steps", [1, 3, 25, 1000])
def test_law_against_the_transition_matrix(simulation, fugacity, steps):
    states = last_states(HOUSE, fugacity, (0, 3), steps, simulation)
    assert fits(states, law_after(HOUSE, fugacity, (0, 3), steps))
    if steps <= 3:
        assert not fits(states, law_after(HOUSE, fugacity, (0, 3), steps + 1))
    elif 0.1 < fugacity < 10:
        assert not fits(states, law_after(HOUSE, fugacity * 1.15, (0, 3), steps))


def test_a_trillion_steps():
    runs = ri.metropolis(HOUSE, 1e11, 10**12, start=[0, 3], chains=5000, seed=1, times=[])
    states = [tuple(run.vertices.tolist()) for run in runs]
    assert fits(states, law_after(HOUSE, 1e11, (0, 3), 10**12))
    assert not fits(states, law_after(HOUSE, 1e11, (0, 3), 8 * 10**11))


def test_records_best_and_overlap_describe_the_trajectory():
    graph = ri.gnm(30, d=4, seed=1)
    reference = ri.solve(graph).vertices
    whole = ri.metropolis(graph, 40, 3000, seed=1, reference=reference, times=range(3001))
    run, visited = ri.metropolis(graph, 40, 0, seed=1, reference=reference), []
    for _ in range(3001):
        visited.append(run.vertices.tolist())
        run = run.resume(1, times=[])
    assert whole.sizes.tolist() == list(map(len, visited))
    assert whole.overlaps.tolist() == [len(set(reference) & set(s)) for s in visited]
    assert whole.best.tolist() == max(visited, key=len)
    assert whole.vertices.tolist() == visited[-1]


def test_hitting_times():
    graph = ri.gnm(200, d=5, seed=1)
    start = ri.solve(graph, method="greedy", seed=1).vertices
    free = ri.metropolis(graph, 20, 50_000, start=start, seed=2, times=range(50_001))
    for options, reached in [
        ({"until_size": len(start) + 4}, free.sizes == len(start) + 4),
        ({"until_overlap": len(start) - 20}, free.overlaps == len(start) - 20),
    ]:
        stopped = ri.metropolis(graph, 20, 50_000, start=start, seed=2, **options)
        assert stopped.hitting_time == stopped.steps == np.flatnonzero(reached)[0]
        assert stopped.times[-1] <= stopped.steps
    assert ri.metropolis(graph, 20, 1000, until_size=150).hitting_time is None
    assert ri.metropolis(graph, 20, 1000, until_size=0).hitting_time == 0


def test_threads_do_not_change_the_chains():
    graph = ri.gnm(100, d=5, seed=1)
    one, many = (ri.metropolis(graph, 2, 10_000, chains=5, seed=1, threads=t) for t in (1, 3))
    assert [run.sizes.tolist() for run in one] == [run.sizes.tolist() for run in many]
    assert len({tuple(run.vertices) for run in one}) == 5


@pytest.mark.parametrize("fugacity", [1, 100])
def test_a_large_star(fugacity):
    star = ri.Graph([(0, v) for v in range(1, 100_001)])
    run = ri.metropolis(star, fugacity, 3 * 10**6, start=[1, 2, 3], seed=1)
    assert independent(star, run.vertices.tolist())
    assert run.sizes[-1] == pytest.approx(1e5 * fugacity / (1 + fugacity), abs=700)


def test_a_pickle_keeps_the_results():
    run = ri.metropolis(HOUSE, 2, 100)
    copy = pickle.loads(pickle.dumps(run))
    assert copy.sizes.tolist() == run.sizes.tolist()
    with pytest.raises(ValueError, match="cannot resume"):
        copy.resume(1)


def test_no_vertices():
    assert ri.metropolis(ri.Graph([]), 1, 10).sizes.tolist() == [0] * 11


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fugacity": 0}, "fugacity must be finite and positive"),
        ({"steps": 10**19}, "steps must be at most"),
        ({"start": [0, 1]}, "vertices 0 and 1 are adjacent"),
        ({"times": [11]}, "times must be at most 10"),
        ({"until_overlap": 1}, "needs a reference"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        ri.metropolis(HOUSE, **{"fugacity": 1, "steps": 10, **options})


@pytest.mark.parametrize("simulation", SIMULATIONS)
@pytest.mark.parametrize(("first", "second"), [(200, 2), (0.5, 6), (0.01, 1)])
def test_law_after_a_change_of_fugacity(simulation, first, second):
    def law(second):
        sets, step = transition_matrix(HOUSE, second)
        row = np.array(list(law_after(HOUSE, first, (0, 3), 40).values()))
        return dict(zip(sets, row @ np.linalg.matrix_power(step, 3), strict=True))

    chains = _core.start_chains(
        HOUSE._adjacency, first, (0, 3), None, 40_000, 1, SIMULATIONS[simulation]
    )
    for fugacity, steps in ((first, 40), (second, 3)):
        chains = _core.advance_chains(chains, fugacity, steps, [], -1, -1, 2, None)
    states = [tuple(chain.describe()[2].tolist()) for chain in chains]
    assert fits(states, law(second))
    assert not fits(states, law(second * 1.4))


def test_a_resumed_run_keeps_its_new_fugacity():
    first = ri.metropolis(HOUSE, 0.1, 1000, seed=1)
    same = first.resume(500, fugacity=0.1)
    assert same.sizes.tolist() == first.resume(500).sizes.tolist()
    later = first.resume(1000, fugacity=4).resume(10**6)
    sets = all_sets(HOUSE)
    total = sum(4 ** len(s) for s in sets)
    exact = [sum(4 ** len(s) for s in sets if v in s) / total for v in range(5)]
    assert (first.fugacity, later.fugacity) == (0.1, 4)
    assert later.occupancy == pytest.approx(exact, abs=0.015)
    with pytest.raises(ValueError, match="fugacity must be finite and positive, not 0"):
        first.resume(1, fugacity=0)


@pytest.mark.parametrize("fugacity", [1, 100])
def test_occupancy_is_the_mean_over_the_steps_of_a_call(fugacity):
    graph = ri.gnm(12, d=3, seed=1)
    begun = run = ri.metropolis(graph, fugacity, 77, seed=1)
    inside = np.zeros(12)
    for _ in range(2000):
        run = run.resume(1, times=[])
        inside[run.vertices] += 1
    assert begun.resume(2000).occupancy.tolist() == (inside / 2000).tolist()
    assert np.flatnonzero(run.resume(0).occupancy).tolist() == run.vertices.tolist()
