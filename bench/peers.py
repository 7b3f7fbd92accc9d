"""The pip-installable solvers, each on one thread. Building their input is not timed."""

import numpy as np


def dwave(n: int, edges: np.ndarray, seconds: float) -> str:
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
    result, taken = run(round(seconds * 2 * trial / max(longer - short, short / 4)))
    chosen = np.zeros(n, dtype=bool)
    chosen[np.array(result.variables)] = result.record.sample[0]
    for u, v in edges[chosen[edges].all(axis=1)]:
        chosen[v] &= not chosen[u]
    return f"{chosen.sum()} ({taken:.0f} s)"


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
