"""A sweep's folder: records as JSON lines, and kept graphs. docs/sweeps.md gives the format."""

import contextlib
import json
import math
import numbers
import os
import sys
import time
from collections.abc import Container, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from filelock import FileLock, Timeout

from .. import __version__
from ..formats.files import FilePath, replacing

if TYPE_CHECKING:
    import pandas

FORMAT = 1

Record: TypeAlias = dict[str, Any]


def encode(value: Any) -> Any:
    """The value in strict JSON, whose readers agree on neither long integers nor infinities."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, dict):
        return {str(key): encode(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(encode, value))
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else {"$integer": hex(value)}
    if isinstance(value, numbers.Real):
        return float(value) if math.isfinite(value) else {"$float": str(float(value))}
    raise TypeError(f"a result must be made of numbers, text and lists, not {type(value).__name__}")


def _decode(table: dict[str, Any]) -> Any:
    if "$integer" in table:
        return int(table["$integer"], 16)
    return float(table["$float"]) if "$float" in table else table


def whole_lines(folder: Path, stem: str) -> Iterator[tuple[Path, Record]]:
    """A damaged line is passed over, so its task runs again."""
    for path in sorted(folder.glob(f"{stem}*.jsonl")):
        with path.open("rb") as lines:
            for line in lines:
                try:
                    record = json.loads(line, object_hook=_decode)
                except (ValueError, TypeError):
                    continue
                if isinstance(record, dict) and "format" in record:
                    yield path, record


def records(folder: Path) -> Iterator[Record]:
    for path, record in whole_lines(folder, "results"):
        if record["format"] != FORMAT:
            raise ValueError(f"{path}: format {record['format']} needs a later pyrandis")
        yield record


def _is_current(record: Record) -> bool:
    return bool(record["version"] == __version__)


def _rank(record: Record) -> tuple[bool, bool]:
    """Of the records of one task, the last of the highest rank counts."""
    return "error" not in record, _is_current(record)


class Finished:
    """The ids of the tasks that succeeded under this version, or else under others, in 32 bytes
    each."""

    def __init__(self, folder: Path, *, with_graph: bool, current: bool) -> None:
        self.versions: set[str] = set()

        def ids() -> Iterator[str]:
            for record in records(folder):
                kept = not with_graph or ("file" in record and (folder / record["file"]).exists())
                if "error" not in record and kept and _is_current(record) == current:
                    self.versions.add(record["version"])
                    yield record["id"]

        self._ids = np.fromiter(ids(), "S32")
        self._ids.sort()

    def __contains__(self, task_id: str) -> bool:
        place = self._ids.searchsorted(task_id.encode())
        return bool(place < len(self._ids) and self._ids[place] == task_id.encode())


def _draft_of(records: Path) -> Path:
    return records.with_name(f".{records.stem}.draft")


class Writer:
    """Appends to one file of the folder, which no other run may write meanwhile."""

    def __init__(self, folder: Path, descriptor: int, path: Path) -> None:
        self._folder, self._descriptor, self._path = folder, descriptor, path
        self._synced = time.monotonic()

    def append(self, record: Record, graph: bytes | None = None) -> None:
        """The graph is written first, so that a record never names a missing file."""
        if graph is not None:
            record["file"] = f"graphs/{record['id']}.npz"
            (self._folder / "graphs").mkdir(exist_ok=True)
            with replacing(self._folder / record["file"], _draft_of(self._path)) as stream:
                stream.write(graph)
        self.write(json.dumps({"format": FORMAT, **record}).encode() + b"\n")

    def write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._descriptor, data) :]
            # A written record survives this process. Surviving a power cut takes a slower call.
            if time.monotonic() > self._synced + 1:
                os.fsync(self._descriptor)
                self._synced = time.monotonic()
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._path)) from None


@contextlib.contextmanager
def writing(folder: Path, name: str, *, verbose: bool) -> Iterator[Writer]:
    folder.mkdir(parents=True, exist_ok=True)
    path, lock = folder / f"{name}.jsonl", FileLock(folder / f".{name}.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if verbose:
            print(f"pyrandis: waiting for another run on {folder}", file=sys.stderr)
        lock.acquire()
    except (OSError, NotImplementedError) as error:
        raise OSError(
            f"{folder}: cannot lock a file here ({error}), and without a lock two runs could "
            "damage the records; use a folder that can be written and locked, as on a local disk"
        ) from None
    try:
        _draft_of(path).unlink(missing_ok=True)
        with path.open("a+b", buffering=0) as file:
            writer = Writer(folder, file.fileno(), path)
            # A torn last record must not run into the next.
            size = file.seek(0, os.SEEK_END)
            file.seek(max(size - 1, 0))
            if file.read() not in {b"", b"\n"}:
                writer.write(b"\n")
            yield writer
            os.fsync(file.fileno())
    finally:
        lock.release()


def load(out: FilePath) -> "pandas.DataFrame":
    """Every task recorded in the folder, a row each. `error` is empty where it succeeded."""
    if not any(Path(out).glob("results*.jsonl")):
        raise ValueError(f"{out}: holds no results of a sweep")
    return table(Path(out), None)


def table(folder: Path, wanted: Container[str] | None) -> "pandas.DataFrame":
    import pandas

    latest: dict[str, Record] = {}
    for record in records(folder):
        known = latest.get(record["id"], record)
        if (wanted is None or record["id"] in wanted) and _rank(record) >= _rank(known):
            latest[record["id"]] = record
    rows, parameters, measured = [], dict[str, None](), dict[str, None]()
    for record in latest.values():
        row, settings, results = _row(record)
        rows.append(row)
        parameters |= dict.fromkeys(settings)
        measured |= dict.fromkeys(results)
    columns = {}
    for name in dict.fromkeys(key for row in rows for key in row):
        values = [row.get(name) for row in rows]
        # A count must not become a float, which it would beside a gap or beyond 64 bits.
        exact = any(isinstance(x, int) and abs(x) > 2**53 for x in values)
        columns[name] = pandas.Series(values, dtype=object if exact else None)
    result = pandas.DataFrame(columns)
    if rows:
        order = [name for name in parameters if result[name].dtype != object]
        result = result.sort_values(
            [*order, *(x for x in ("path", "index") if x in columns), "repeat", "id"],
            ignore_index=True,
        )
    result.attrs["parameters"] = list(parameters)
    result.attrs["measured"] = list(measured)
    return result


def _row(record: Record) -> tuple[dict[str, Any], list[str], list[str]]:
    """A flat row, the columns that the plan set, and those that were measured. A name in use gets
    its section's prefix, and `size` is always that of a set."""

    def of_graph(section: str) -> dict[str, Any]:
        items = record.get(section, {}).items()
        return {"graph.size" if name == "size" else name: value for name, value in items}

    codes = {key: record[key] for key in ("code", "graph_code") if record.get(key)}
    row = {"task": record["task"], **codes, **of_graph("graph")}
    # The files of a folder are a sample, like repeats.
    sampled = ("path", "index", "digest") if "path" in row else ()
    settings = [name for name, x in row.items() if not isinstance(x, dict) and name not in sampled]
    measured: list[str] = []
    row |= of_graph("drawn")
    tail = {
        key: record.get(key)
        for key in (
            "repeat",
            "plan_seed",
            "graph_seed",
            "seed",
            "seconds",
            "error",
            "id",
            "version",
        )
    }
    for section in ("options", "result"):
        for name, value in record.get(section, {}).items():
            column = f"{section}.{name}" if name in row or name in tail else name
            row[column] = value
            (settings if section == "options" else measured).append(column)
    return row | tail | ({"file": record["file"]} if "file" in record else {}), settings, measured
