"""A plan, checked and expanded into tasks."""

import functools
import inspect
import math
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._arguments import decimal, natural, one_of, real
from ..families import FAMILIES
from ..formats.files import FilePath, Hints, load, naming
from ..search import METHODS, SOLVERS
from .functions import freeze
from .grid import axes_of, digest, points, seed_of
from .measurements import TASKS
from .sources import Graphs, Recipe

_KEYS = ("task", "repeats", "seed", "graph", "options", "keep")
_SUPPLIED = ("seed", "sigma")


@dataclass(frozen=True)
class Task:
    pickled: bytes | None
    """A user's function, or None for a built-in task."""
    recipe: Recipe
    keep: bool
    definition: dict[str, Any]
    """All that decides the result: task, code, plan_seed, graph, options and repeat."""

    @functools.cached_property
    def id(self) -> str:
        return digest(self.definition, *filter(None, [self.recipe.code]))

    @property
    def seed(self) -> int:
        """An edit to a user's function changes the id, but not the seed."""
        return seed_of({**self.definition, "code": None})

    @property
    def graph_seed(self) -> int:
        return seed_of(*(self.definition[key] for key in ("plan_seed", "graph", "repeat")))


class Plan:
    """A TOML file, or a mapping of the same form in which `task` and `graph.model` may be
    functions."""

    def __init__(self, source: "FilePath | Mapping[str, Any]") -> None:
        if isinstance(source, Mapping):
            self._check(source, Path())
        else:
            with naming(source):
                self._check(tomllib.loads(load(source, Hints()).decode()), Path(source).parent)

    def _check(self, plan: Mapping[str, Any], home: Path) -> None:
        if unknown := [key for key in plan if key not in _KEYS]:
            raise ValueError(f"{unknown[0]} is not a key of a plan; those are {', '.join(_KEYS)}")
        task = plan.get("task")
        if not callable(task) and task not in list(TASKS):
            raise ValueError(f"task must be one of {', '.join(TASKS)}, not {task!r}")
        self.function: Callable[..., Any] = task if callable(task) else TASKS[str(task)]
        self.code: str | None
        self.pickled: bytes | None
        self.name, self.code, self.pickled = (
            freeze(task, "task") if callable(task) else (str(task), None, None)
        )
        self.repeats = _checked(
            "repeats", plan.get("repeats", 1), functools.partial(natural, least=1)
        )
        self.seed = _checked("seed", plan.get("seed", 0), natural)
        self.keep = plan.get("keep", False)
        if not isinstance(self.keep, bool):
            raise ValueError(f"keep must be true or false, not {self.keep!r}")
        self.graphs = Graphs(plan.get("graph"), home)
        self.options = axes_of("options", plan.get("options", {}))
        self._check_options()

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
            if self.code is None:
                for value in values:
                    _checked(f"options.{name}", value, _OPTION_CHECKS.get(name, natural))
        for p in parameters:
            if p.name in names and p.default is p.empty and p.name not in self.options:
                raise ValueError(f"options.{p.name} is missing, and {self.name} needs it")
            if p.name == "sigma" and p.default is p.empty and not self.graphs.can_plant:
                planted = " or ".join(name for name, x in FAMILIES.items() if x.planted)
                raise ValueError(
                    f"graph.model must be {planted}, since {self.name} needs a planted set"
                )

    def __len__(self) -> int:
        options = math.prod(map(len, self.options.values()))
        return int(self.repeats * len(self.graphs.recipes) * options)

    def __iter__(self) -> Iterator[Task]:
        """Repeat by repeat, so that a sweep stopped early covers the whole grid."""
        shared = {"task": self.name, "code": self.code, "plan_seed": self.seed}
        for repeat in range(self.repeats):
            for recipe in self.graphs.recipes:
                for options in points(self.options):
                    point = {"graph": recipe.definition, "options": options, "repeat": repeat}
                    yield Task(self.pickled, recipe, self.keep, shared | point)


_OPTION_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "method": functools.partial(one_of, choices=METHODS),
    "problem": functools.partial(one_of, choices=SOLVERS),
    "time_limit": real,
    "target": lambda name, value: value == "optimum" or real(name, value),
    **dict.fromkeys(["effort", "fugacity", "memory_limit"], functools.partial(real, positive=True)),
    **dict.fromkeys(["delta", "fraction"], functools.partial(decimal, most=1)),
    **dict.fromkeys(["threads", "levels", "runs"], functools.partial(natural, least=1)),
    "distance": functools.partial(natural, least=2),
}


def _checked(key: str, value: Any, check: Callable[[str, Any], Any]) -> Any:
    try:
        return check(key, value)
    except TypeError as error:
        raise ValueError(str(error)) from None
