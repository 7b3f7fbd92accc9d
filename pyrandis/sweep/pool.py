"""Handing tasks to local processes or to Dask's workers, for sweeps and proofs alike."""

import multiprocessing
import os
import pickle
import queue
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from .._arguments import natural, optional, resolve_threads

TICK = 0.03  # In seconds. A wait with no timeout would keep Ctrl-C out on Windows.
TASKS_PER_WORKER = 3  # More hides more delay, and hands out staler tasks.

_shared: tuple[Any, ...] = ()  # In a local worker, those of its job.


@dataclass(frozen=True)
class Job:
    perform: Callable[..., Any]
    """Runs in a worker, on a task and the shared values."""
    tasks: Iterator[Any]
    """It is asked again after each result, so it may grow."""
    record: Callable[[Any, Any], None]
    """Takes a task, and its result or the exception that it ended in."""
    shared: tuple[Any, ...] = ()
    """Sent to each worker once."""
    tick: Callable[[], None] = lambda: None
    """Called often. It may raise to end the job."""
    backlog: int = 0
    """Tasks that a Dask scheduler holds beyond those of its workers."""


def parse_shard(shard: str | None) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", "0/1" if shard is None else shard)
    if not match or int(match[1]) >= int(match[2]):
        raise ValueError(f"shard must be i/n with i from 0 to n - 1, not {shard!r}")
    return int(match[1]), int(match[2])


def resolve_workers(workers: int | None) -> int:
    return resolve_threads(workers if workers is None else natural("workers", workers, 1))


def run_job(job: Job, workers: int, scheduler: str | None) -> None:
    if scheduler is None:
        _run_locally(job, workers)
    else:
        _run_on_dask(job, scheduler)


def _feed(job: Job, submit: Callable[[Any], Future[Any]], window: Callable[[], int]) -> list[Any]:
    """Keeps a window of tasks in flight. If the executor breaks, returns those that were lost."""
    arrivals: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    pending: dict[Future[Any], Any] = {}
    lost: list[Any] = []

    def receive(future: Future[Any]) -> None:
        task, error = pending.pop(future), future.exception()
        if isinstance(error, BrokenExecutor):
            lost.append(task)
        else:
            job.record(task, error or future.result())

    try:
        while True:
            job.tick()
            while not lost and len(pending) < window() and (task := next(job.tasks, None)):
                try:
                    future = submit(task)
                except BrokenExecutor:
                    lost.append(task)
                else:
                    pending[future] = task
                    future.add_done_callback(arrivals.put)
            if not pending:
                return lost
            with suppress(queue.Empty):
                receive(arrivals.get(timeout=TICK))
    except KeyboardInterrupt:
        for future in [future for future in pending if future.done()]:
            receive(future)
        raise


def _begin_worker(lifeline: Any, shared: tuple[Any, ...]) -> None:
    """Leaves Ctrl-C to the driver, and ends this process once the driver's end of the pipe closes.
    The parent's process id would not do: on Windows it stays the same when the parent is killed."""
    global _shared
    _shared = shared

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _perform_locally(perform: Callable[..., Any], task: Any) -> Any:
    return perform(task, *_shared)


def _run_locally(job: Job, workers: int) -> None:
    from loky import ProcessPoolExecutor

    def attempt(batch: Job, size: int) -> list[Any]:
        # Each worker has a core, so NumPy's own threads would only compete.
        single = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
        lifeline, own_end = multiprocessing.Pipe(duplex=False)
        executor = ProcessPoolExecutor(
            size, initializer=_begin_worker, initargs=(lifeline, job.shared), env=single
        )
        with lifeline, own_end:
            try:
                return _feed(
                    batch,
                    lambda task: executor.submit(_perform_locally, job.perform, task),
                    lambda: TASKS_PER_WORKER * size,
                )
            finally:
                executor.shutdown(kill_workers=True)

    # A worker's death takes all tasks in flight with it. Run alone, the guilty one shows itself.
    while suspects := attempt(job, workers):
        for task in suspects:
            if attempt(replace(job, tasks=iter([task])), 1):
                job.record(task, RuntimeError("the worker process died"))


class _Census:
    """The threads of a cluster, which may grow and shrink."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._asked, self.threads = 0.0, -1

    def refresh(self) -> None:
        if time.monotonic() < self._asked + 1:
            return
        before, self.threads = self.threads, sum(self._client.nthreads().values())
        self._asked = time.monotonic()
        if self.threads == 0 and before != 0:
            message = f"the Dask scheduler at {self._address} has no workers; waiting for one"
            print(f"pyrandis: {message}", file=sys.stderr)


def _run_on_dask(job: Job, address: str) -> None:
    optional("distributed", "cluster")
    from distributed import Client
    from distributed.comm import CommClosedError

    try:
        client = Client(address, set_as_default=False)
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answers at {address}: {error}") from None
    census = _Census(client, address)

    def tick() -> None:
        job.tick()
        try:
            census.refresh()
        except OSError as error:
            raise CommClosedError from error

    with client:
        try:
            executor = client.get_executor(pure=False)
            # Unlike scattered data, the result of a task is made again if its worker is lost.
            shared = [client.submit(pickle.loads, pickle.dumps(x), pure=False) for x in job.shared]
            lost = bool(
                _feed(
                    replace(job, tick=tick),
                    lambda task: executor.submit(job.perform, task, *shared),
                    lambda: job.backlog + TASKS_PER_WORKER * max(census.threads, 1),
                )
            )
        except (CancelledError, CommClosedError):
            lost = True
        except Exception:  # What a closed client raises depends on the version of Dask.
            if client.status == "running":
                raise
            lost = True
    if lost:
        raise ConnectionError(
            f"the Dask scheduler at {address} was lost; the results so far are saved, and running "
            "again does the rest"
        )
