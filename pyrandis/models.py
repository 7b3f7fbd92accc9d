"""Random graphs. Each takes a mean degree `d` in place of its own parameter."""

import inspect
from collections.abc import Callable
from typing import Any

from . import _core
from ._arguments import exactly_one, natural, real, resolve_seed
from .graph import Graph
from .labels import Indices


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


PLANTED_MODELS = ("planted", "planted_regular")
MODELS: dict[str, Callable[..., Any]] = {
    "gnm": gnm,
    "gnp": gnp,
    "gnm_star": gnm_star,
    "planted": planted,
    "planted_regular": planted_regular,
    "random_regular": random_regular,
    "regular": random_regular,
}


def generate(model: str, parameters: dict[str, Any]) -> tuple[Graph, Indices | None]:
    """The graph of a model given by name, and its planted set if it has one."""
    _bind(model, parameters)
    result = MODELS[model](**parameters)
    return result if isinstance(result, tuple) else (result, None)


def _bind(model: str, parameters: dict[str, Any]) -> None:
    if model not in MODELS:
        raise ValueError(f"model must be one of {', '.join(MODELS)}, not {model!r}")
    signature = inspect.signature(MODELS[model])
    try:
        signature.bind_partial(**parameters)
        signature.bind(**parameters)
    except TypeError as error:
        raise ValueError(f"{model} takes {', '.join(signature.parameters)}: {error}") from None


def check_parameters(model: str, parameters: dict[str, Any]) -> None:
    """Raises what `generate` would, without generating anything."""
    _bind(model, parameters)
    n, m, d = natural("n", parameters["n"]), parameters.get("m"), parameters.get("d")
    match MODELS[model].__name__:
        case "gnp":
            _core.check_gnp(n, _edge_probability(n, parameters.get("p"), d))
        case "gnm":
            _core.check_gnm(n, _edge_count(n, m, d))
        case "gnm_star":
            _core.check_gnm_star(n, _edge_count(n, m, d, simple=False))
        case "random_regular":
            _core.check_random_regular(n, natural("d", d))
        case "planted":
            _core.check_planted(n, natural("k", parameters["k"]), _edge_count(n, m, d))
        case "planted_regular":
            _core.check_planted_regular(n, natural("k", parameters["k"]), natural("d", d))
