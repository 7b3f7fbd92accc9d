"""A plan, checked and expanded into tasks."""

import functools
import hashlib
import inspect
import itertools
import json
import math
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arguments import decimal, natural, real
from ..formats.files import FilePath, load, naming
from ..formats.tables import Hints
from ..models import MODELS, PLANTED_MODELS, check_parameters
from ..search import METHODS
from .functions import freeze
from .measurements import TASKS

_KEYS = ("task", "repeats", "seed", "graph", "options", "keep")
_SUPPLIED = ("seed", "sigma")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def _seed(*parts: Any) -> int:
    return int(digest(*parts)[:12], 16)


@dataclass(frozen=True)
class Task:
    pickled: bytes | None
    """A user's function, or None for a built-in task."""
    keep: bool
    definition: dict[str, Any]
    """All that decides the result: task, code, plan_seed, graph, options and repeat."""

    @functools.cached_property
    def id(self) -> str:
        return digest(self.definition)

    @property
    def seed(self) -> int:
        """An edit to a user's function changes the id, but not the seed."""
        return _seed({**self.definition, "code": None})

    @property
    def graph_seed(self) -> int:
        return _seed(*(self.definition[key] for key in ("plan_seed", "graph", "repeat")))

    def graph_parameters(self) -> dict[str, Any]:
        """With each uniform parameter drawn."""
        parameters = dict(self.definition["graph"])
        for name, value in parameters.items():
            if isinstance(value, dict):
                (low, high), draw = value["uniform"], _seed(self.graph_seed, name)
                whole = isinstance(low, int) and isinstance(high, int)
                parameters[name] = low + (
                    draw % (high - low + 1) if whole else (high - low) * draw / 2**48
                )
        return parameters


class Plan:
    """A TOML file, or a mapping of the same form in which `task` may be a function."""

    def __init__(self, source: "FilePath | Mapping[str, Any]") -> None:
        if isinstance(source, Mapping):
            self._check(source)
        else:
            with naming(source):
                self._check(tomllib.loads(load(source, Hints()).decode()))

    def _check(self, plan: Mapping[str, Any]) -> None:
        if unknown := [key for key in plan if key not in _KEYS]:
            raise ValueError(f"{unknown[0]} is not a key of a plan; those are {', '.join(_KEYS)}")
        task = plan.get("task")
        if not callable(task) and task not in list(TASKS):
            raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}")
        self.function: Callable[..., Any] = task if callable(task) else TASKS[str(task)]
        self.code: str | None
        self.pickled: bytes | None
        self.name, self.code, self.pickled = (
            freeze(task) if callable(task) else (str(task), None, None)
        )
        self.repeats = _checked(
            "repeats", plan.get("repeats", 1), functools.partial(natural, least=1)
        )
        self.seed = _checked("seed", plan.get("seed", 0), natural)
        self.keep = plan.get("keep", False)
        if not isinstance(self.keep, bool):
            raise ValueError(f"keep must be true or false, not {self.keep!r}")
        self.graphs, self.options = (
            _axes("graph", plan.get("graph")),
            _axes("options", plan.get("options", {})),
        )
        self._check_graphs()
        self._check_options()

    def _check_graphs(self) -> None:
        models = self.graphs.get("model", [None])
        if unknown := [model for model in models if model not in list(MODELS)]:
            raise ValueError(f"graph.model must be one of {', '.join(MODELS)}, not {unknown[0]!r}")
        self.graphs["model"] = list(dict.fromkeys(MODELS[model].__name__ for model in models))
        if "seed" in self.graphs:
            raise ValueError("graph.seed is derived for each repeat; set seed at the top level")
        for point in _grid(self.graphs):
            model = point.pop("model")
            for corner in _grid({name: _extremes(name, value) for name, value in point.items()}):
                try:
                    check_parameters(model, corner)
                except (ValueError, TypeError) as error:
                    raise ValueError(f"graph: {error}") from None

    def _check_options(self) -> None:
        first, *parameters = inspect.signature(self.function).parameters.values()
        names = [
            p.name for p in parameters if p.name not in _SUPPLIED and p.kind is not p.VAR_KEYWORD
        ]
        open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters)
        for name, values in self.options.items():
            if name in (first.name, *_SUPPLIED) or not (name in names or open_ended):
                raise ValueError(
                    f"options.{name} is not an option of {self.name}; it takes "
                    f"{', '.join(names) or 'none'}"
                )
            for value in values if self.code is None else ():
                _checked(f"options.{name}", value, _OPTION_CHECKS.get(name, natural))
        for p in parameters:
            if p.name in names and p.default is p.empty and p.name not in self.options:
                raise ValueError(f"options.{p.name} is missing, and {self.name} needs it")
            planted = all(model in PLANTED_MODELS for model in self.graphs["model"])
            if p.name == "sigma" and p.default is p.empty and not planted:
                raise ValueError(
                    f"graph.model must be {' or '.join(PLANTED_MODELS)}, since {self.name} needs "
                    "a planted set"
                )

    def __len__(self) -> int:
        return int(
            self.repeats * math.prod(map(len, [*self.graphs.values(), *self.options.values()]))
        )

    def __iter__(self) -> Iterator[Task]:
        """Repeat by repeat, so that a sweep stopped early covers the whole grid."""
        shared = {"task": self.name, "code": self.code, "plan_seed": self.seed}
        for repeat in range(self.repeats):
            for graph in _grid(self.graphs):
                for options in _grid(self.options):
                    yield Task(
                        self.pickled,
                        self.keep,
                        {**shared, "graph": graph, "options": options, "repeat": repeat},
                    )


def _method(name: str, value: Any) -> None:
    if value not in list(METHODS):
        raise ValueError(f"{name} must be one of {', '.join(METHODS)}, not {value!r}")


_OPTION_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "method": _method,
    "time_limit": real,
    **dict.fromkeys(["effort", "fugacity", "memory_limit"], functools.partial(real, positive=True)),
    **dict.fromkeys(["delta", "fraction"], functools.partial(decimal, most=1)),
    **dict.fromkeys(["threads", "levels"], functools.partial(natural, least=1)),
    "distance": functools.partial(natural, least=2),
}


def _checked(key: str, value: Any, check: Callable[[str, Any], Any]) -> Any:
    try:
        return check(key, value)
    except TypeError as error:
        raise ValueError(str(error)) from None


def _axes(key: str, table: Any) -> dict[str, list[Any]]:
    if not isinstance(table, Mapping):
        raise ValueError(f"{key} must be a table, not {table!r}")
    axes = {}
    for name, given in table.items():
        values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
        # 5 and 5.0 are one setting, and must be one task.
        values = [
            int(x) if isinstance(x, float) and x.is_integer() and abs(x) < 2**63 else x
            for x in values
        ]
        try:
            axes[name] = list({digest(value): value for value in values}.values())
        except TypeError:
            raise ValueError(f"{key}.{name} must hold numbers, text or booleans") from None
        if not values:
            raise ValueError(f"{key}.{name} is an empty list")
    return axes


def _grid(axes: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))


def _extremes(name: str, value: Any) -> list[Any]:
    """Values that are valid only if all that can be drawn are."""
    match value:
        case {"uniform": [int() | float() as low, int() | float() as high], **rest} if (
            low <= high and not rest
        ):
            whole = isinstance(low, int) and isinstance(high, int)
            return [low, min(low + 1, high) if whole else low + (high - low) / math.pi, high]
        case dict():
            raise ValueError(
                f"graph.{name} must be a number, a list or {{ uniform = [LOW, HIGH] }}"
            )
    return [value]
