import gc
import multiprocessing
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from oracles import king

import pyrandis as ri

GRAPH = ri.gnm(3000, d=6, seed=1)


def work(seed):
    small = ri.gnm(50, d=4, seed=seed)
    found = ri.solve(GRAPH, seed=seed, effort=0.005, threads=2).vertices.tolist()
    last = ri.metropolis(GRAPH, 2, 10**5, seed=seed).vertices.tolist()
    return (
        found,
        last,
        ri.count(small),
        ri.sample(small, k=9, seed=seed)[0].tolist(),
        float(ri.theory.first_moment_bound(9)),
    )


def test_python_threads():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(12))) == list(map(work, range(12)))


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(method):
    expected = list(map(work, range(4)))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(work, range(4)) == expected


HARD, DENSE = ri.gnm(3000, d=30, seed=1), ri.gnp(1500, 0.9, seed=1)
PLANTED, LATTICE = ri.planted(3000, 300, d=30, seed=1), king(38, 1)
LONG_CALLS = {
    "generate": lambda: ri.random_regular(10**7, 4),
    "solve": lambda: ri.solve(HARD, effort=1e6),
    "exact": lambda: ri.solve(HARD, method="exact"),
    "weighted": lambda: ri.solve(HARD, method="exact", weights=np.arange(3000)),
    "clique": lambda: ri.max_clique(DENSE, method="exact"),
    "metropolis": lambda: ri.metropolis(HARD, 1, 10**15, chains=2),
    "tempering": lambda: ri.tempering(HARD, [1, 2, 3], 10**15),
    "beliefs": lambda: ri.belief_propagation(HARD, 1e6, max_sweeps=10**15),
    "populations": lambda: ri.theory.clustering_density(77, effort=100),
    "count": lambda: ri.independence_polynomial(ri.Graph([], 8000)),
    "sample": lambda: ri.sample(HARD, 10**5, fugacity=0.02),
    "estimate": lambda: ri.estimate_log_count(HARD, effort=1e6),
    "tables": lambda: ri.count(ri.random_regular(200, 3, seed=1)),
    "sweep": lambda: ri.degeneracies(LATTICE),
    "listing": lambda: next(ri.independent_sets(ri.gnm(1000, d=30, seed=1), 200)),
    "best": lambda: next(ri.best_sets(HARD)),
    "cliques": lambda: next(ri.maximal_cliques(DENSE, 100)),
    "profile": lambda: ri.landscape.overlap_profile(HARD, [0], 20),
    "expand": lambda: ri.landscape.expand(*PLANTED, 0.3, effort=1e6),
}


@pytest.mark.parametrize("name", LONG_CALLS)
def test_a_signal_stops_a_call_that_would_not_end(name):
    # Hypothesis adds a callback to the collector, and Python drops what is raised in one.
    gc.disable()
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.2)
    try:
        with pytest.raises(KeyboardInterrupt):
            LONG_CALLS[name]()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
        gc.enable()
