"""The pip-installable solvers, each on one thread. Building their input is not timed."""

import math
import time
from typing import NamedTuple

import numpy as np


class Outcome(NamedTuple):
    value: float
    bound: float
    seconds: float

    @property
    def proved(self) -> bool:
        return self.bound < self.value + 0.999

    def __str__(self) -> str:
        if self.proved:
            return f"{self.value}, {self.seconds:.2g} s"
        return (
            f"{self.value} / {math.floor(self.bound)}" if self.bound < math.inf else str(self.value)
        )


def dwave(n: int, edges: np.ndarray, seconds: float) -> Outcome:
    """Annealing on -sum(x) + sum(x_u x_v) with beta linear from 2 to 10, far above its default."""
    import dimod
    from dwave.samplers import SimulatedAnnealingSampler

    couplings = (edges[:, 0], edges[:, 1], np.ones(len(edges)))
    model = dimod.BinaryQuadraticModel.from_numpy_vectors(-np.ones(n), couplings, 0, "BINARY")

    def run(sweeps: int) -> tuple[dimod.SampleSet, float]:
        result = SimulatedAnnealingSampler().sample(
            model, num_sweeps=sweeps, beta_range=(2, 10), beta_schedule_type="linear", seed=1
        )
        return result, result.info["timing"]["sampling_ns"] / 1e9

    # It takes no time limit, so two short runs measure the set-up and the cost of a sweep.
    trial = max(20, 20_000_000 // n)
    short, longer = run(trial)[1], run(3 * trial)[1]
    sweeps = round(seconds * 2 * trial / max(longer - short, short / 4))
    result, taken = run(sweeps)
    chosen = np.zeros(n, dtype=bool)
    chosen[np.array(result.variables)] = result.record.sample[0]
    for u, v in edges[chosen[edges].all(axis=1)]:
        chosen[v] &= not chosen[u]
    return Outcome(int(chosen.sum()), math.inf, taken)


def chils(n: int, edges: np.ndarray, seconds: float, weights: np.ndarray | None = None) -> int:
    """Its iterated local search on one solution."""
    from chils import CHILS

    solver = CHILS()
    for weight in [1] * n if weights is None else weights.tolist():
        solver.add_vertex(weight)
    for u, v in edges.tolist():
        solver.add_edge(u, v)
    solver.run_local_search_only(seconds, 1)
    return solver.get_solution_weight()


def maximal_cliques(n: int, edges: np.ndarray) -> list[tuple[int, ...]]:
    """The constraints for the two solvers of integer programmes."""
    import igraph

    return igraph.Graph(n, edges).maximal_cliques(min=2)


def _chszlab_graph(n, edges, weights=None):
    import chszlablib
    from scipy.sparse import csr_array

    upper = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(n, n))
    matrix = (upper + upper.T).sorted_indices()
    return chszlablib.Graph.from_csr(matrix.indptr, matrix.indices, node_weights=weights)


def kamis(n, edges, seconds: float) -> Outcome:
    """ReduMIS, which may overrun its limit."""
    import chszlablib

    graph, began = _chszlab_graph(n, edges), time.perf_counter()
    found = chszlablib.IndependenceProblems.redumis(graph, time_limit=seconds)
    return Outcome(found.size, math.inf, time.perf_counter() - began)


def learn_and_reduce(n, edges, weights, _cliques, seconds: float) -> Outcome:
    """Its kernel, and CHILS on what is left. An empty kernel is a proof."""
    import chszlablib

    graph = _chszlab_graph(n, edges, weights)
    began = time.perf_counter()
    reducer = chszlablib.LearnAndReduceKernel(graph, time_limit=seconds)
    kernel = reducer.kernelize()
    taken = time.perf_counter() - began
    if kernel.num_nodes == 0:
        return Outcome(reducer.offset_weight, reducer.offset_weight, taken)
    rest = max(seconds - taken, 0.1)
    found = chszlablib.IndependenceProblems.chils(kernel, time_limit=rest, num_concurrent=1)
    return Outcome(reducer.offset_weight + found.weight, math.inf, seconds)


def cp_sat(n, _edges, weights, cliques, seconds: float) -> Outcome:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(n)]
    for clique in cliques:
        model.add_at_most_one(chosen[v] for v in clique)
    model.maximize(cp_model.LinearExpr.weighted_sum(chosen, weights.tolist()))
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    solver.parameters.max_time_in_seconds = seconds
    if solver.solve(model) == cp_model.UNKNOWN:
        return Outcome(0, math.inf, seconds)
    return Outcome(round(solver.objective_value), solver.best_objective_bound, solver.wall_time)


def highs(n, _edges, weights, cliques, seconds: float) -> Outcome:
    from scipy import optimize, sparse

    members, starts = np.concatenate(cliques), np.cumsum([0, *map(len, cliques)])
    rows = sparse.csr_array((np.ones(len(members)), members, starts), shape=(len(cliques), n))
    began = time.perf_counter()
    result = optimize.milp(
        -weights,
        integrality=1,
        bounds=(0, 1),
        constraints=optimize.LinearConstraint(rows, ub=1),
        options={"time_limit": seconds, "mip_rel_gap": 0},
    )
    if result.x is None:
        return Outcome(0, math.inf, seconds)
    return Outcome(round(-result.fun), 1e-6 - result.mip_dual_bound, time.perf_counter() - began)
