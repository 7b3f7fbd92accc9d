"""The one list of graph families, which the command, sweeps, plots and predictions all read."""

import inspect
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from . import _core, models
from ._arguments import natural, real
from .graph import Graph
from .graph.labels import Indices
from .models import _edge_count, _edge_probability, _rb_arguments


class Family(NamedTuple):
    generator: Callable[..., Any]
    check: Callable[..., int | None]
    """Takes the generator's parameters and raises what it would, without generating anything. If
    n is not among them, it returns n."""
    law: Literal["gnm", "regular"] | None = None
    """The model of `theory` that its typical graphs follow, apart from a planted set."""
    planted: bool = False


FAMILIES = {
    family.generator.__name__: family
    for family in (
        Family(models.gnm, lambda n, m, d: _core.check_gnm(n, _edge_count(n, m, d)), "gnm"),
        Family(models.gnp, lambda n, p, d: _core.check_gnp(n, _edge_probability(n, p, d)), "gnm"),
        Family(
            models.gnm_star,
            lambda n, m, d: _core.check_gnm_star(n, _edge_count(n, m, d, simple=False)),
            "gnm",
        ),
        Family(
            models.planted,
            lambda n, k, m, d: _core.check_planted(n, natural("k", k), _edge_count(n, m, d)),
            "gnm",
            planted=True,
        ),
        Family(
            models.random_regular,
            lambda n, d: _core.check_random_regular(n, natural("d", d)),
            "regular",
        ),
        Family(
            models.planted_regular,
            lambda n, k, d: _core.check_planted_regular(n, natural("k", k), natural("d", d)),
            "regular",
            planted=True,
        ),
        Family(
            models.king,
            lambda side, filling: _core.check_king(natural("side", side), real("filling", filling)),
        ),
        Family(models.unit_disk, lambda n, d: _core.check_unit_disk(n, real("d", d))),
        Family(
            models.barabasi_albert,
            lambda n, attach: _core.check_barabasi_albert(n, natural("attach", attach)),
        ),
        Family(models.model_rb, lambda **given: _core.check_model_rb(*_rb_arguments(**given))),
    )
}
FAMILIES["regular"] = FAMILIES["random_regular"]


def law_of(model: Any, *, planted: bool = False) -> str | None:
    """The model of `theory` for a family's graphs. Planted families have one only on request."""
    family = FAMILIES.get(model)
    return family.law if family and (planted or not family.planted) else None


def generate(model: str, parameters: dict[str, Any]) -> tuple[Graph, Indices | None]:
    """The graph of a family given by name, and its planted set if it has one."""
    check_parameters(model, parameters)
    result = FAMILIES[model].generator(**parameters)
    return result if FAMILIES[model].planted else (result, result._origin.sigma)


def check_parameters(model: str, parameters: dict[str, Any]) -> int:
    """Raises what `generate` would, without generating anything, and returns n."""
    if model not in FAMILIES:
        raise ValueError(f"model must be one of {', '.join(FAMILIES)}, not {model!r}")
    signature = inspect.signature(FAMILIES[model].generator)
    try:
        signature.bind_partial(**parameters)
        bound = signature.bind(**parameters)
    except TypeError as error:
        raise ValueError(f"{model} takes {', '.join(signature.parameters)}: {error}") from None
    bound.apply_defaults()
    given = {name: value for name, value in bound.arguments.items() if name != "seed"}
    try:
        if "n" in given:
            given["n"] = natural("n", given["n"])
        return int(FAMILIES[model].check(**given) or given.get("n", 0))
    except TypeError as error:
        raise ValueError(str(error)) from None
