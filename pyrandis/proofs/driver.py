"""One run of `prove`: the first split, handing out the open parts, and the answer."""

import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core
from .._arguments import Progress
from ..search import Interrupted, Solution
from ..search.ledger import Step
from ..search.problems import Posed, find_fault
from ..sweep.pool import Job, run_job
from ..sweep.store import Record, Writer, writing
from .kernel import Kernel
from .parts import Task, perform, search, split
from .tree import Leaf, Tree

# For the first set. More finds one that prunes better, and delays a short proof.
FIRST_EFFORT = 0.4
# In the first split. Smaller parts estimate sooner and serve more shards, and each costs a little.
LEAST_FRACTION = 1 / 2500
# In seconds, between looks at the other shards' sets.
NEWS_PERIOD = 20.0


class _OutOfTimeError(Exception):
    pass


class Driver:
    """It is the iterator of its own tasks."""

    def __init__(
        self,
        posed: Posed,
        folder: Path,
        cutoff: int | None,
        symmetry: bool,
        began: float,
        time_limit: float,
        report: Progress | None,
    ) -> None:
        self._posed, self._folder, self._cutoff, self._symmetry = posed, folder, cutoff, symmetry
        self._began, self._time_limit, self._report = began, time_limit, report
        with writing(folder, "proof-first", verbose=report is not None):
            self._kernel = Kernel(posed, folder)
        self._tree = Tree(self._kernel, folder)
        self._floors = [0] * len(self._kernel.components)
        self._waiting: list[Leaf] = []
        self._running: dict[str, Leaf] = {}
        self._open: Counter[str] = Counter()  # The open parts of each lot.
        self._lots = 0
        self._news_due = NEWS_PERIOD
        self._trace: list[tuple[float, int]] = []

    def run(self, shard: tuple[int, int], workers: int, scheduler: str | None) -> Solution:
        stopped = "shard"
        try:
            with writing(self._folder, "proof-first", verbose=False) as writer:
                self._survey()
                for i in range(len(self._floors)):
                    self._begin(i, writer)
            self._hand_out(shard, workers, scheduler)
        except _OutOfTimeError:
            stopped = "time_limit"
        except KeyboardInterrupt:
            raise Interrupted(self._solution("interrupt")) from None
        return self._solution(stopped)

    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def _value(self) -> int:
        return self._kernel.gained + sum(self._tree.values)

    def _bar(self, i: int) -> int:
        return max(self._tree.values[i], self._floors[i])

    def _is_open(self, leaf: Leaf) -> bool:
        return leaf.bound > self._bar(leaf.part.component)

    def _task(self, leaf: Leaf) -> Task:
        i = leaf.part.component
        return Task(leaf.part, self._bar(i), len(self._tree.sets[i]), self._symmetry)

    def _survey(self) -> list[Leaf]:
        """Reads the folder, and returns the open parts."""
        tree = self._tree
        tree.read()
        bounds = tree.bounds()
        excess = self._kernel.gained + sum(bounds) - ((self._cutoff or 0) - 1)
        self._floors = [max(bound - excess, 0) for bound in bounds]
        leaves = [leaf for i in range(len(bounds)) for leaf in tree.leaves(tree.root(i))]
        self._lots = len({leaf.lot for leaf in leaves})
        leaves = list(filter(self._is_open, leaves))
        self._open = Counter(leaf.lot for leaf in leaves)
        return leaves

    def _fraction_proved(self) -> float:
        return 1 - len(self._open) / max(self._lots, 1)

    def _store(self, records: Iterable[Record], writer: Writer) -> None:
        for record in records:
            writer.append(self._tree.sealed(record))
            self._tree.add(record)

    def _tick(self) -> None:
        if not self._trace or self._value() > self._trace[-1][1]:
            self._trace.append((self._seconds(), self._value()))
        if self._report:
            self._report(
                self._fraction_proved(), self._posed.shown(self._posed.exact(self._value()))
            )
        if self._seconds() > self._time_limit:
            raise _OutOfTimeError

    def _begin(self, i: int, writer: Writer) -> None:
        """Finds a good set of a component and makes its first split, unless an earlier run has."""
        tree, component, control = self._tree, self._kernel.components[i], _core.Control()
        if tree.is_split(tree.root(i).part) or not self._is_open(tree.root(i)):
            return

        def watch(*_: Any) -> None:
            if self._seconds() > self._time_limit:
                control.stop()

        task = self._task(tree.root(i))
        record, interrupted = search(component, task, control, watch, FIRST_EFFORT)
        self._store([record], writer)
        if interrupted:
            raise KeyboardInterrupt
        if not self._is_open(tree.root(i)):
            return
        splits = []
        for record in split(component, self._task(tree.root(i)), LEAST_FRACTION):
            splits.append({**record, "first": True})
            self._tick()
        self._store(reversed(splits), writer)  # The root's comes last, and so vouches for all.

    def _hand_out(self, shard: tuple[int, int], workers: int, scheduler: str | None) -> None:
        index, shards = shard
        name = "proof" if shards == 1 else f"proof-{index}-of-{shards}"

        def tick() -> None:
            if shards > 1 and self._seconds() > self._news_due:
                self._tree.read()
                self._news_due = self._seconds() + NEWS_PERIOD
            self._tick()

        def record(task: Task, records: list[Record] | BaseException) -> None:
            if isinstance(records, BaseException):
                raise ChildProcessError(
                    f"a worker failed: {records}; the parts so far are saved, and running again "
                    "does the rest"
                ) from records
            self._store(records, writer)
            leaf = self._running.pop(task.part.id)
            pieces = list(filter(self._is_open, self._tree.leaves(leaf)))
            self._waiting += pieces
            self._close(leaf, len(pieces))

        with writing(self._folder, name, verbose=self._report is not None) as writer:
            # An id is a digest, so this order is random, and the lots done are a fair sample.
            mine = (leaf for leaf in self._survey() if int(leaf.lot, 16) % shards == index)
            self._waiting = sorted(mine, key=lambda leaf: leaf.lot)
            if self._waiting:
                job = Job(perform, self, record, (self._kernel.components,), tick)
                run_job(job, workers, scheduler)

    def _close(self, leaf: Leaf, pieces: int) -> None:
        self._open[leaf.lot] += pieces - 1
        if not self._open[leaf.lot]:
            del self._open[leaf.lot]

    def __iter__(self) -> "Driver":
        return self

    def __next__(self) -> Task:
        while self._waiting:
            leaf = self._waiting.pop()
            if self._is_open(leaf):
                self._running[leaf.part.id] = leaf
                return self._task(leaf)
            self._close(leaf, 0)
        raise StopIteration

    def _solution(self, stopped: str) -> Solution:
        """From the records alone, with those of the other shards."""
        self._survey()
        posed, tree = self._posed, self._tree
        bound = self._kernel.gained + sum(tree.bounds())
        found, words = self._kernel.lift(tree.sets), posed.words()
        value = _core.total(words[found]) if len(words) else len(found)
        answer = {**posed.answer(found, value, bound), "mask": posed.mask(found)}
        if find_fault(posed.problem, posed.graph, np.flatnonzero(answer["mask"])):
            raise RuntimeError("the result failed its check; please report this graph")
        if stopped != "interrupt" and not self._open:
            below_cutoff = self._cutoff and bound < self._cutoff
            stopped = "cutoff" if below_cutoff and not answer["optimal"] else "proof"
        seconds, fraction = self._seconds(), self._fraction_proved()
        work = sum(tree.seconds.values())
        values = [*self._trace, (seconds, self._value())]
        shown_bound = answer["lower_bound" if posed.cover else "upper_bound"]
        return Solution(
            **answer,
            method="prove",
            seed=0,
            seconds=seconds,
            trace=np.array([(when, float(posed.exact(value))) for when, value in values]),
            bound_trace=np.array([(seconds, float(shown_bound))]),
            stopped=stopped,
            steps=[
                Step(
                    name="parts",
                    calls=len(tree.seconds),
                    seconds=work,
                    work=0,
                    value_gained=0,
                    bound_gained=0,
                )
            ],
            fraction_proved=fraction,
            seconds_to_prove=work / fraction if 0 < fraction < 1 else None,
        )
