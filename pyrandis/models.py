"""Random graphs. `families` lists them by name."""

import numpy as np

from . import _core
from ._arguments import exactly_one, flag, natural, real, resolve_seed
from .graph import Graph
from .graph.labels import Indices


def _edge_count(n: int, m: int | None, d: float | None, *, simple: bool = True) -> int:
    exactly_one(m=m, d=d)
    if d is None:
        return natural("m", m)
    if real("d", d) > max(n - 1, 0) and simple:
        raise ValueError(f"d must be at most n - 1 = {n - 1}, not {d}")
    return natural("m", round(n * float(d) / 2))


def _edge_probability(n: int, p: float | None, d: float | None) -> float:
    exactly_one(p=p, d=d)
    if d is not None and real("d", d) > n:
        raise ValueError(f"d must be at most n = {n}, not {d}")
    return real("p", p) if d is None else float(d) / max(n, 1)


def _generate(model: str, n: int, parameter: float, seed: int | None) -> Graph:
    seed = resolve_seed(seed)
    return Graph._of(getattr(_core, model)(n, parameter, seed), model=model, seed=seed)


def gnm(n: int, m: int | None = None, *, d: float | None = None, seed: int | None = None) -> Graph:
    """G(n,m): uniform among the simple graphs with m = round(n d / 2) edges."""
    n = natural("n", n)
    return _generate("gnm", n, _edge_count(n, m, d), seed)


def gnm_star(
    n: int, m: int | None = None, *, d: float | None = None, seed: int | None = None
) -> Graph:
    """G*(n,m): m independent uniform ordered pairs, with loops discarded and repeats merged."""
    n, seed = natural("n", n), resolve_seed(seed)
    adjacency, loops = _core.gnm_star(n, _edge_count(n, m, d, simple=False), seed)
    return Graph._of(adjacency, model="gnm_star", seed=seed, loops_dropped=loops)


def gnp(
    n: int, p: float | None = None, *, d: float | None = None, seed: int | None = None
) -> Graph:
    """G(n,p): each pair is an edge with probability p = d / n, independently."""
    n = natural("n", n)
    return _generate("gnp", n, _edge_probability(n, p, d), seed)


def random_regular(n: int, d: int, *, seed: int | None = None) -> Graph:
    """A random d-regular graph: exactly uniform if d or n - 1 - d is at most 4, else nearly."""
    return _generate("random_regular", natural("n", n), natural("d", d), seed)


def planted(
    n: int, k: int, m: int | None = None, *, d: float | None = None, seed: int | None = None
) -> tuple[Graph, Indices]:
    """A graph and a uniform k-set: the m edges are uniform among the pairs not inside the set."""
    n, seed = natural("n", n), resolve_seed(seed)
    adjacency, sigma = _core.planted(n, natural("k", k), _edge_count(n, m, d), seed)
    return Graph._of(adjacency, model="planted", seed=seed), sigma


def planted_regular(n: int, k: int, d: int, *, seed: int | None = None) -> tuple[Graph, Indices]:
    """A d-regular graph and a uniform k-set with no edge inside it.

    Up to `theory.condensation_density`, the pair is like a large random regular graph and a uniform
    one of its k-sets. The law is exactly uniform if d is at most 4, and otherwise nearly.
    """
    seed = resolve_seed(seed)
    adjacency, sigma = _core.planted_regular(
        natural("n", n), natural("k", k), natural("d", d), seed
    )
    return Graph._of(adjacency, model="planted_regular", seed=seed), sigma


def _placed(model: str, size: int, parameter: float, seed: int | None) -> Graph:
    seed = resolve_seed(seed)
    adjacency, points = getattr(_core, model)(size, parameter, seed)
    return Graph._of(adjacency, model=model, seed=seed, coordinates=points.reshape(-1, 2))


def king(side: int, filling: float = 0.8, *, seed: int | None = None) -> Graph:
    """A diluted king's lattice, as in Rydberg experiments.

    A uniform round(filling side^2) of the sites of a square lattice are vertices, and adjacent if
    they touch by a side or a corner. `coordinates` has their sites, row by row.
    """
    return _placed("king", natural("side", side), real("filling", filling), seed)


def unit_disk(n: int, d: float, *, seed: int | None = None) -> Graph:
    """Uniform points of a square, adjacent within distance 1, with expected degree d.

    `coordinates` has the points.
    """
    return _placed("unit_disk", natural("n", n), real("d", d), seed)


def barabasi_albert(n: int, attach: int, *, seed: int | None = None) -> Graph:
    """Preferential attachment, with the law of NetworkX's `barabasi_albert_graph`.

    After a first star, each vertex joins `attach` earlier ones, drawn in proportion to degree.
    """
    return _generate("barabasi_albert", natural("n", n), natural("attach", attach), seed)


def model_rb(
    groups: int,
    size: int,
    p: float,
    *,
    forced: bool = False,
    ml: bool = False,
    seed: int | None = None,
) -> Graph:
    """Model RB of Xu and Li at its threshold: cliques of `size` consecutive vertices, and random
    constraints, each of which joins a fraction p of the pairs of two cliques.

    There are groups * ln(size) / -ln(1 - p) constraints. That and p * size^2 are rounded.

    Args:
        forced: Spare a hidden set with a vertex of each group, so that the maximum is `groups`.
        ml: Follow the generator of the machine-learning data sets, which rounds down, has one
            constraint less, and lets constraints on one ordered pair of cliques share no edge.
    """
    seed, arguments = resolve_seed(seed), _rb_arguments(groups, size, p, forced, ml)
    adjacency, sigma = _core.model_rb(*arguments, seed)
    vertices = np.arange(adjacency.n)
    return Graph._of(
        adjacency,
        model="model_rb",
        seed=seed,
        memberships=np.column_stack([vertices, vertices // arguments[1]]),
        sigma=sigma if forced else None,
    )


def _rb_arguments(
    groups: int, size: int, p: float, forced: bool, ml: bool
) -> tuple[int, int, float, bool, bool]:
    numbers = natural("groups", groups), natural("size", size), real("p", p)
    return *numbers, flag("forced", forced), flag("ml", ml)
