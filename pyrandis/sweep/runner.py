"""Running the tasks of a plan that a folder lacks."""

import itertools
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

from tqdm import tqdm

from .. import __version__
from .._arguments import require_known
from ..formats.files import FilePath
from .plan import Plan, Task
from .pool import Job, parse_shard, resolve_workers, run_job
from .store import Finished, Record, table, writing
from .worker import failure, perform

if TYPE_CHECKING:
    import pandas

Outcome: TypeAlias = tuple[Record, bytes | None]


class Engine(TypedDict, total=False):
    """Where tasks run. See `run`."""

    workers: int | None
    scheduler: str | None
    shard: str | None
    other_versions: str | None
    progress: bool


@dataclass
class Summary:
    done_before: int = 0
    succeeded: int = 0
    failed: int = 0
    first_error: str | None = None


def run(
    plan: "FilePath | Mapping[str, Any]", out: FilePath, **engine: Unpack[Engine]
) -> "pandas.DataFrame":
    """Run the tasks of a plan that the folder `out` lacks, and return the plan's rows.

    Args:
        workers: The number of local processes. The default is all cores.
        scheduler: The address of a Dask scheduler, to use in their place.
        shard: "i/n" runs the i-th of n disjoint shards, counting from 0.
        other_versions: What to do with the plan's results from another version of pyrandis: "keep"
            them beside the new ones, or "redo" them. Without it, a run that would mix them stops.
        progress: Whether to show a bar, if standard error is a terminal. The default is True.
    """
    require_known(engine, Engine)
    checked = Plan(plan)
    summary = execute([checked], Path(out), **engine)
    if summary.failed:
        warnings.warn(
            f"{summary.failed} tasks failed; the first: {summary.first_error}", stacklevel=2
        )
    return table(Path(out), {task.id for task in checked})


def execute(
    plans: Sequence[Plan],
    folder: Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    shard: str | None = None,
    other_versions: str | None = None,
    progress: bool = True,
) -> Summary:
    """As `run`, in memory that does not grow with the number of tasks."""
    index, shards = parse_shard(shard)
    if other_versions not in {None, "keep", "redo"}:
        raise ValueError(f"other_versions must be keep or redo, not {other_versions!r}")
    workers = resolve_workers(workers)
    summary = Summary()

    def mine() -> Iterator[Task]:
        # By the seed, which unlike the id does not depend on how a function is pickled.
        return (
            task for task in itertools.chain(*plans) if shards == 1 or task.seed % shards == index
        )

    total = sum(map(len, plans)) if shards == 1 else sum(1 for _ in mine())
    with (
        writing(
            folder, "results" if shards == 1 else f"results-{index}-of-{shards}", verbose=progress
        ) as writer,
        tqdm(total=total, unit="task", disable=None if progress else True, leave=False) as bar,
    ):
        keep = any(plan.keep for plan in plans)
        current, other = (Finished(folder, with_graph=keep, current=x) for x in (True, False))

        def done(task: Task) -> bool:
            return task.id in current or (other_versions != "redo" and task.id in other)

        inherited = (
            task.id in other and task.id not in current for task in itertools.chain(*plans)
        )
        if other.versions and not other_versions and any(inherited) and not all(map(done, mine())):
            raise ValueError(
                f"{folder} holds results of this plan from pyrandis "
                f"{', '.join(sorted(other.versions))}, and this is {__version__}. To add the "
                "missing ones beside them, give other_versions='keep' (--other-versions keep); "
                "to run them again, 'redo'"
            )

        def missing() -> Iterator[Task]:
            for task in mine():
                if done(task):
                    summary.done_before += 1
                    bar.update()
                else:
                    yield task

        def record(task: Task, result: Outcome | BaseException) -> None:
            outcome = failure(task, result) if isinstance(result, BaseException) else result
            writer.append(*outcome)
            error = outcome[0].get("error")
            summary.failed += error is not None
            summary.succeeded += error is None
            summary.first_error = summary.first_error or error
            bar.update()

        # Many tasks are short, and a long queue keeps a cluster's workers fed.
        run_job(Job(perform, missing(), record, backlog=1000), workers, scheduler)
    return summary
