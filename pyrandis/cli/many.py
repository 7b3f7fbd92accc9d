"""solve and count on a file with many graphs, which give a table with a row for each."""

import argparse
import contextlib
import csv
import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from .. import _core
from .._arguments import natural, real, resolve_threads
from ..formats.files import format_suffix, replacing
from ..formats.graph6 import Lines
from ..formats.writing import DELIMITERS
from ..graph import Graph
from .common import as_json, remark

Columns: TypeAlias = dict[str, Sequence[Any]]
Job: TypeAlias = Callable[[list[bytes], list[int]], Columns]

# Batches grow until one takes so long. More keeps the cores busier, and loses more to Ctrl-C.
BATCH_SECONDS = 0.3
LARGEST_BATCH = 1 << 15

_FOR_ONE_GRAPH = (
    *("weights", "items", "subgraph", "tiebreak", "start", "include", "exclude"),
    *("target", "cutoff", "verbose", "plot", "output_format"),
)


def solve_many(arguments: argparse.Namespace, lines: Lines) -> int:
    """Each graph has one thread and the same seed."""
    from ..search import METHODS

    clique, cover = arguments.problem == "clique", arguments.problem == "cover"
    limit = arguments.time_limit and real("time_limit", arguments.time_limit)
    effort, threads = real("effort", arguments.effort), resolve_threads(arguments.threads)
    options = METHODS[arguments.method], limit, effort, threads, arguments.seed

    def job(batch: list[bytes], _: list[int]) -> Columns:
        n, m, (members, ends), bounds = _core.solve_each(batch, clique, cover, *options)
        sizes = np.diff(ends, prepend=0)
        lower, upper = (bounds, sizes) if cover else (sizes, bounds)
        sets: list[Any] = (
            _core.RowStyle([], 0, "", " ", "\n").sets(members, ends).decode().splitlines()
        )
        return {
            "n": n,
            "m": m,
            "size": sizes.tolist(),
            "optimal": (sizes == bounds).tolist(),
            "lower_bound": lower.tolist(),
            "upper_bound": upper.tolist(),
            "vertices": [list(map(int, x.split())) for x in sets] if _is_json(arguments) else sets,
        }

    return _tabulate(arguments, lines, job)


def count_many(
    arguments: argparse.Namespace, lines: Lines, fields_of: Callable[[Graph], dict[str, Any]]
) -> int:
    """The core gives the plain counts of small graphs, a batch at a time."""
    from ..gibbs.tables import resolve_memory

    k = None if arguments.k is None else natural("k", arguments.k)
    limits = resolve_memory(arguments.memory_limit), resolve_threads(arguments.threads)
    further = (arguments.polynomial, arguments.estimate, arguments.levels, arguments.fugacity)

    def plain(batch: list[bytes], numbers: list[int]) -> Columns:
        n, m, counts = _core.count_each(batch, arguments.clique, k, *limits)
        for i in [i for i, count in enumerate(counts) if count is None]:
            counts[i] = fields_of(lines.graph(batch[i], numbers[i]))["count"]
        return {"n": n, "m": m, "count": counts}

    def one_by_one(batch: list[bytes], numbers: list[int]) -> Columns:
        graphs = map(lines.graph, batch, numbers)
        rows = [{"n": graph.n, "m": graph.m, **fields_of(graph)} for graph in graphs]
        return {name: [row[name] for row in rows] for name in rows[0]}

    is_plain = all(option is None or option is False for option in further)
    return _tabulate(arguments, lines, plain if is_plain else one_by_one)


def _is_json(arguments: argparse.Namespace) -> bool:
    output = arguments.output or "-"
    return bool(arguments.json) if output == "-" else format_suffix(output) == ".json"


def _batches(lines: Lines, job: Job, size: int) -> Iterator[Columns]:
    done = 0
    while lines.has(1):
        (batch, numbers), began = lines.take(size), time.perf_counter()
        try:
            columns = job(batch, numbers)
        except ValueError:
            for line, number in zip(batch, numbers, strict=True):
                lines.graph(line, number)  # If a line is at fault, this names it.
            raise
        if time.perf_counter() - began < BATCH_SECONDS:
            size = min(2 * size, LARGEST_BATCH)
        yield {"index": range(done, done + len(batch)), **columns}
        done += len(batch)


def _tabulate(arguments: argparse.Namespace, lines: Lines, job: Job) -> int:
    for name in _FOR_ONE_GRAPH:
        value = getattr(arguments, name, None)
        if value is not None and value is not False and value != []:
            option = name.replace("_", "-")
            raise ValueError(f"--{option} is for one graph, and the file has several; give --index")
    batches = _batches(lines, job, 8 * resolve_threads(arguments.threads))
    done, status = _write_table(arguments, batches)
    remark(f"{done} graphs{', interrupted' if status else ''}; seed {arguments.seed}")
    return status


def write_row(arguments: argparse.Namespace, fields: dict[str, Any]) -> None:
    """The table of a file that has only one graph."""
    _write_table(arguments, [{"index": [0], **{name: [x] for name, x in fields.items()}}])


def _write_table(arguments: argparse.Namespace, batches: Iterable[Columns]) -> tuple[int, int]:
    """Returns the number of rows and the exit status. Those that were done survive Ctrl-C."""
    output, is_json = arguments.output or "-", _is_json(arguments)
    delimiter, status, done = DELIMITERS.get(format_suffix(output), ","), 130, 0
    with replacing(output) as stream:
        if is_json:
            stream.write(f'{{"seed": {arguments.seed}, "graphs": ['.encode())
        with contextlib.suppress(KeyboardInterrupt):
            for columns in batches:
                text = _as_objects(columns, done) if is_json else _as_rows(columns, done, delimiter)
                stream.write(text.encode())
                done += len(columns["index"])
            status = 0
        if is_json:
            stream.write(b"]}\n")
    return done, status


def _as_objects(columns: Columns, done: int) -> str:
    rows = zip(*columns.values(), strict=True)
    objects = as_json([dict(zip(columns, row, strict=True)) for row in rows])[1:-1]
    return f", {objects}" if done else objects


def _as_rows(columns: Columns, done: int, delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    if not done:
        writer.writerow(columns)
    writer.writerows(zip(*columns.values(), strict=True))
    return text.getvalue()
