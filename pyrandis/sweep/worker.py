"""What runs in a worker process."""

import inspect
import io
import pickle
import time
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import __version__
from ..formats.archives import write_archive
from ..graph import Graph
from .measurements import TASKS
from .plan import Task
from .store import Record, encode


def describe(task: Task) -> Record:
    seeds = {"seed": task.seed, "graph_seed": task.graph_seed}
    code = {"graph_code": task.recipe.code} if task.recipe.code else {}
    return {"id": task.id, **encode(task.definition), **code, **seeds, "version": __version__}


def failure(task: Task, error: BaseException) -> tuple[Record, None]:
    return {**describe(task), "error": f"{type(error).__name__}: {error}"}, None


def perform(task: Task) -> tuple[Record, bytes | None]:
    """The task's record, and its graph as an npz file if that is to be kept."""
    try:
        graph, sigma, parameters = task.recipe.make(task.graph_seed)
        function = pickle.loads(task.pickled) if task.pickled else TASKS[task.definition["task"]]
        accepted = inspect.signature(function).parameters
        supplied = {
            name: x for name, x in {"seed": task.seed, "sigma": sigma}.items() if name in accepted
        }
        began = time.perf_counter()
        returned = function(graph, **supplied, **task.definition["options"])
        seconds = time.perf_counter() - began
        result = dict(returned) if isinstance(returned, Mapping) else {"value": returned}
        vertices = result.pop("vertices", sigma)
        drawn = {"n": graph.n, "m": graph.m, "d": 2 * graph.m / max(graph.n, 1), **parameters}
        record = {
            **describe(task),
            "drawn": encode(drawn),
            "result": encode(result),
            "seconds": seconds,
        }
        return record, _archive(graph, vertices, sigma, result) if task.keep else None
    except (Exception, SystemExit) as error:
        return failure(task, error)


def _archive(graph: Graph, vertices: Any, sigma: Any, result: dict[str, Any]) -> bytes:
    arrays = {
        name: np.bincount(graph._set(members, "vertices"), minlength=graph.n)
        for name, members in {"y": vertices, "planted": sigma}.items()
        if members is not None
    }
    if vertices is not None:
        arrays["optimal"] = np.array(bool(result.get("optimal")))
    stream = io.BytesIO()
    write_archive(graph, stream, compressed=True, **arrays)
    return stream.getvalue()
