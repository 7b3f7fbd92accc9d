"""The core leaves new buffers uninitialised. No seeded result may depend on what they held."""

import os
import subprocess
import sys

import numpy as np

import pyrandis as ri

# In a whole search the others would cover for one of these.
UNWEIGHTED_STEPS = ["anneal", "beliefs", "edge-weighting", "peeling", "penalties", "reducing"]
WEIGHTED_STEPS = ["anneal", "kicks", "penalties", "regions"]


def step_alone(step, graph, weights=()):
    words = np.array(weights, np.uint64)
    return ri._core.run_steps(graph._adjacency, words, [(step, 1e6)], [], 2, 1)[0]


def seeded_results():
    searched = [
        ri.gnm(3000, d=6, seed=1),
        ri.gnp(300, 0.3, seed=1),
        ri.random_regular(200, 10, seed=1),
        ri.unit_disk(800, 25, seed=1),
        ri.barabasi_albert(2000, 6, seed=1),
    ]
    for graph in searched:
        uneven = 1 + 7 * np.arange(graph.n) % 50
        for weights in (None, uneven):
            for search in (ri.solve, ri.max_clique):
                yield search(graph, weights=weights, effort=0.02, threads=2, seed=1).vertices
        yield from (step_alone(step, graph) for step in UNWEIGHTED_STEPS)
        yield from (step_alone(step, graph, uneven) for step in WEIGHTED_STEPS)
        yield ri.metropolis(graph, 2, 10**5, seed=1).vertices
        yield ri.belief_propagation(graph, 0.01, seed=1).marginals
    for graph in (ri.gnm(80, 150, seed=1), ri.king(12, 0.8, seed=1), ri.gnp(60, 0.3, seed=1)):
        yield ri.independence_polynomial(graph)
        yield ri.sample(graph, fugacity=2, seed=1)[0]
        yield ri.marginals(graph, fugacity=2)


def results_with_memory_of(byte):
    # glibc fills what it allocates with the complement of `perturb`, unless it comes from a cache.
    tunables = f"glibc.malloc.perturb={255 - byte}:glibc.malloc.tcache_count=0"
    environment = os.environ | {"GLIBC_TUNABLES": tunables}
    return subprocess.check_output([sys.executable, __file__], env=environment).splitlines()


def test_results_do_not_depend_on_what_the_memory_held():
    assert results_with_memory_of(0) == results_with_memory_of(0b10111110)


if __name__ == "__main__":
    for result in seeded_results():
        print(np.asarray(result).tolist())
