"""Where a sweep's graphs come from: a family, files, or a user's function."""

import contextlib
import glob
import hashlib
import inspect
import math
import os
import pickle
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from .. import _core
from .._arguments import flag
from ..families import FAMILIES, check_parameters, generate
from ..formats.files import Blocks
from ..formats.graph6 import Lines
from ..formats.listings import build
from ..formats.reading import is_graph6, read
from ..graph import Graph, as_weighted_graph
from ..graph.labels import Vertices
from .functions import freeze
from .grid import axes_of, points, seed_of

# A condition on n that so many draws do not meet is taken to be impossible.
MAX_DRAWS = 10_000

_FILE_KEYS = ("files", *list(inspect.signature(read).parameters)[1:], "unweighted")


class Made(NamedTuple):
    graph: Graph
    sigma: Vertices | None
    parameters: dict[str, Any]
    """As they were drawn."""


class Recipe(NamedTuple):
    """One point of a plan's table `graph`."""

    definition: dict[str, Any]
    """What is recorded. It decides the graph's seed."""
    code: str | None = None
    """The digest of a user's generator."""
    pickled: bytes | None = None
    path: Path | None = None
    line: bytes | None = None
    """The graph itself, if its file has several."""

    def make(self, seed: int) -> Made:
        if self.line:
            return Made(build(_core.read_graph6(self.line)), None, {})
        if self.path:
            return Made(self._read(self.path), None, {})
        parameters = _draw(self.definition, seed)
        if not self.pickled:
            model = parameters.pop("model")
            return Made(*generate(model, {**parameters, "seed": seed}), parameters)
        generator = pickle.loads(self.pickled)
        del parameters["generator"]
        # NumPy's older generators take only 32 bits.
        seeded = {"seed": seed % 2**32} if "seed" in inspect.signature(generator).parameters else {}
        made = generator(**parameters, **seeded)
        graph, sigma = made if isinstance(made, tuple) else (made, None)
        return Made(as_weighted_graph(graph), sigma, parameters)

    def _read(self, path: Path) -> Graph:
        options = dict(self.definition.get("reading", {}))
        unweighted = options.pop("unweighted", False)
        graph = read(path, **options)
        if _contents(path) != self.definition["digest"]:
            raise ValueError(f"{path}: it has changed since the sweep began")
        return Graph(graph, weights=False) if unweighted else graph


class Graphs:
    """A plan's table `graph`, checked. Paths are relative to `home`."""

    def __init__(self, table: Any, home: Path) -> None:
        if not isinstance(table, Mapping):
            raise ValueError(f"graph must be a table, not {table!r}")
        if "seed" in table:
            raise ValueError("graph.seed is derived for each repeat; set seed at the top level")
        self.can_plant = False
        if "files" in table:
            self.recipes = list(_of_files(table, home))
        elif callable(table.get("model")):
            self.recipes, self.can_plant = list(_of_function(**table)), True
        else:
            self.recipes = list(_of_families(table))
            self.can_plant = all(
                FAMILIES[x.definition["model"]].planted or x.definition.get("forced")
                for x in self.recipes
            )


def _of_families(table: Mapping[str, Any]) -> Iterator[Recipe]:
    axes = axes_of("graph", table)
    models = axes.get("model", [None])
    if unknown := [model for model in models if model not in list(FAMILIES)]:
        raise ValueError(
            f"graph.model must be one of {', '.join(FAMILIES)}, not {unknown[0]!r}; for your own "
            "graphs give graph.files, or from Python a function"
        )
    axes["model"] = list(dict.fromkeys(FAMILIES[model].generator.__name__ for model in models))
    for point in points(axes):
        given = {name: x for name, x in point.items() if name != "model" and not _range(name, x)}
        corners = points({name: _extremes(name, value) for name, value in given.items()})
        try:
            for corner in corners:
                check_parameters(point["model"], corner)
            _draw(point, 0)
        except ValueError as error:
            raise ValueError(f"graph: {error}") from None
        yield Recipe(point)


def _of_function(model: Callable[..., Any], **table: Any) -> Iterator[Recipe]:
    name, code, pickled = freeze(model, "graph.model")
    for point in points(axes_of("graph", table)):
        for key, value in point.items():
            _extremes(key, value)
        signature = inspect.signature(model)
        try:
            signature.bind(**point, **{"seed": 0} if "seed" in signature.parameters else {})
        except TypeError as error:
            raise ValueError(f"graph: {name} {error}") from None
        yield Recipe({"generator": name, **point}, code, pickled)


def _of_files(table: Mapping[str, Any], home: Path) -> Iterator[Recipe]:
    if unknown := [key for key in table if key not in _FILE_KEYS]:
        raise ValueError(
            f"graph.{unknown[0]} does not go with files; those do: {', '.join(_FILE_KEYS[1:])}"
        )
    reading = {key: value for key, value in table.items() if key != "files"}
    flag("graph.unweighted", reading.get("unweighted", False))
    entries = table["files"] if isinstance(table["files"], list | tuple) else [table["files"]]
    paths = list(dict.fromkeys(path for entry in entries for path in _matches(entry, home)))
    if not paths:
        raise ValueError("graph.files is an empty list")
    # Named from the folder that was given, so that moving it or adding to it redoes nothing.
    for path, name in dict(paths).items():
        if lines := _lines_of_several(path, reading):
            for index, (line, _) in enumerate(lines):
                digest = hashlib.sha256(line).hexdigest()[:32]
                yield Recipe({"path": name, "index": index, "digest": digest}, line=line)
        else:
            definition = {"path": name, "digest": _contents(path)}
            yield Recipe(definition | ({"reading": reading} if reading else {}), path=path)


def _lines_of_several(path: Path, reading: dict[str, Any]) -> Lines | None:
    """A file that cannot be read fails later, as a task."""
    with contextlib.suppress(ValueError):
        blocks = Blocks(path)
        if is_graph6(blocks, reading.get("format")) and (lines := Lines(path, blocks)).has(2):
            return lines
    return None


def _matches(entry: Any, home: Path) -> list[tuple[Path, str]]:
    """The files of a folder or a pattern, with their names below its fixed part."""
    if not isinstance(entry, str | os.PathLike):
        raise ValueError(f"graph.files must be a folder, a file or a pattern, not {entry!r}")
    root, pattern = (home / Path(entry).expanduser()).absolute(), ""
    if root.is_file():
        return [(root, root.name)]
    while not root.is_dir():
        root, pattern = root.parent, str(Path(root.name, pattern))
    names = sorted(glob.glob(pattern or "*", root_dir=root, recursive=True))  # noqa: PTH207
    if not (found := [(root / x, Path(x).as_posix()) for x in names if (root / x).is_file()]):
        raise ValueError(f"graph.files: there is no file in {entry}")
    return found


def _contents(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _range(name: str, value: Any) -> tuple[float, float] | None:
    """The limits in n = { between = [LOW, HIGH] }."""
    match name, value:
        case "n", {"between": [int() | float() as low, int() | float() as high]} if len(value) == 1:
            return low, high
    return None


def _draw(definition: dict[str, Any], seed: int) -> dict[str, Any]:
    """With each uniform parameter drawn, and drawn again until n meets any condition."""
    limits = _range("n", definition.get("n"))
    for attempt in range(MAX_DRAWS):
        parameters = {name: x for name, x in definition.items() if not _range(name, x)}
        for name, value in parameters.items():
            if isinstance(value, dict):
                (low, high), draw = value["uniform"], seed_of(seed + attempt, name)
                whole = isinstance(low, int) and isinstance(high, int)
                parameters[name] = low + (
                    draw % (high - low + 1) if whole else (high - low) * draw / 2**48
                )
        given = {name: x for name, x in parameters.items() if name != "model"}
        if not limits or limits[0] <= check_parameters(definition["model"], given) <= limits[1]:
            return parameters
    raise ValueError(f"none of {MAX_DRAWS} draws has n within {limits}")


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
