"""What runs in a worker process."""

import inspect
import os
import pickle
import signal
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from .. import __version__
from ..formats.archives import as_archive
from ..graph import Graph
from .measurements import TASKS
from .plan import Task
from .store import Record, encode


def follow_driver(lifeline: Any) -> None:
    """Leaves Ctrl-C to the driver, and ends this process once the driver's end of the pipe closes.
    The parent's process id would not do: on Windows it stays the same when the parent is killed."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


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
    return as_archive(graph, **arrays)
