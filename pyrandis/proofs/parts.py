"""A part of a proof: how it is searched, and how it is split."""

import functools
import heapq
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..graph.labels import Indices
from ..search import METHODS
from ..search.problems import as_words
from ..sweep.grid import digest
from ..sweep.store import Record
from .symmetry import largest_orbit

Words: TypeAlias = NDArray[np.uint64]
Branches: TypeAlias = list[list[int]]

# In seconds. After FIRST_LOOK a part is split if it seems to need more than LONG, into parts that
# should take SHORT or more. Longer parts waste less, and leave more workers idle at the end.
# None runs beyond LONGEST, which is thus the most that a kill loses.
FIRST_LOOK, SHORT, LONG, LONGEST = 0.1, 0.03, 1.5, 4
# The splits of one part. More reach the size wanted sooner, in a longer pause.
MOST_SPLITS, MOST_BRANCHES = 500, 250
# Of the part that was split. A larger one would soon be tried and split again.
LARGEST_PIECE = 0.2
# With so few vertices a part is proved in less time than it is split.
FEW_VERTICES = 64
# In a part, a better set is so rare that these are not worth their time.
HEURISTICS = "anneal beliefs edge-weighting kicks partition peeling penalties reducing regions"
# One thread needs tickets only to see its progress, and each end of a turn loses some work.
PARAMETERS = {"tickets": 32, "first_trial": 1e4, **dict.fromkeys(HEURISTICS.split(), 0.0)}
# Above this mean degree the costly rules take a tenth of a part's time, and remove nothing.
IRREDUCIBLE_DEGREE = 100
# These may finish at a stroke, however little of the search tree is done.
SUDDEN_STEPS = {"dual", "tree"}


@dataclass(frozen=True)
class Part:
    """The sets of one component that have all of `taken` and none of `dropped`."""

    component: int
    taken: tuple[int, ...] = ()
    dropped: tuple[int, ...] = ()

    @functools.cached_property
    def id(self) -> str:
        return digest(self.component, self.taken, self.dropped)

    def record(self, **fields: Any) -> Record:
        return {"component": self.component, "taken": self.taken, "dropped": self.dropped, **fields}

    def children(self, branches: Branches) -> Iterator["Part"]:
        """A branch takes its first vertex, which a symmetry maps to any others. The later children
        drop them all, and the last takes nothing."""
        dropped = self.dropped
        for branch in branches:
            yield Part(self.component, (*self.taken, branch[0]), dropped)
            dropped += tuple(branch)
        yield Part(self.component, self.taken, dropped)


@dataclass(frozen=True)
class Component:
    """A graph with the core's weights, in which sets are sought, or cliques."""

    graph: _core.Graph
    words: Words
    clique: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Component.of, (self.graph.n, self.graph.edges(), self.words, self.clique)

    @staticmethod
    def of(n: int, edges: Indices, words: Words, clique: bool) -> "Component":
        return Component(_core.Graph(n, edges), words, clique)

    def value(self, vertices: Any) -> int:
        if not len(self.words):
            return len(vertices)
        return _core.total(self.words[np.asarray(vertices, np.int64)])

    def among(self, vertices: Indices) -> "Component":
        words = self.words[vertices] if len(self.words) else self.words
        return Component(self.graph.subgraph(vertices), words, self.clique)

    def candidates(self, part: Part) -> Indices:
        """The vertices that are neither taken, dropped nor ruled out."""
        taken = np.array(part.taken, np.int64)
        free = self.graph.count_neighbors(taken) == (len(taken) if self.clique else 0)
        free[[*part.taken, *part.dropped]] = False
        return np.flatnonzero(free)


class Task(NamedTuple):
    part: Part
    bar: int
    """Only sets of a greater value matter."""
    size: int
    """That of a good set."""
    symmetry: bool


def search(
    component: Component,
    task: Task,
    control: _core.Control,
    watch: Callable[..., None],
    effort: float | None = None,
) -> tuple[Record, bool]:
    """The part's record, and whether Ctrl-C ended it. Without an effort it aims only at a proof."""
    began, part = time.perf_counter(), task.part
    candidates, gained = component.candidates(part), component.value(part.taken)
    rest = component.among(candidates)
    reducible = 2 * rest.graph.m <= IRREDUCIBLE_DEGREE * rest.graph.n
    found, value, bound, interrupted = _core.solve(
        rest.graph,
        rest.words,
        None,
        rest.clique,
        METHODS["auto" if effort else "exact"],
        None,
        effort or 1,
        1,
        0,
        None,
        None,
        as_words(max(task.bar - gained + 1, 0)),
        {} if effort else {**PARAMETERS, "reduce": reducible},
        control,
        watch,
    )
    record = part.record(bound=gained + bound, seconds=time.perf_counter() - began)
    if effort or gained + value > task.bar:
        record["set"] = sorted([*part.taken, *candidates[found].tolist()])
    return record, interrupted


def perform(task: Task, components: list[Component]) -> list[Record]:
    """In a worker: settles the part, or splits it."""
    began, control = time.perf_counter(), _core.Control()
    component = components[task.part.component]

    def needed() -> float:
        return (time.perf_counter() - began) / max(control.fraction_proved(), 1e-300)

    def watch(*_: Any) -> None:
        seconds, steps = time.perf_counter() - began, {row[0] for row in control.ledger()[2]}
        foreseeable = control.fraction_proved() > 0 and not steps & SUDDEN_STEPS
        if seconds > LONGEST or (foreseeable and seconds > FIRST_LOOK and needed() > LONG):
            control.stop()

    record, _ = search(component, task, control, watch)
    if record["bound"] <= max(task.bar, component.value(record.get("set", ()))):
        return [record]
    finest = 0.005  # The estimate is rough, so a far larger part is split in stages.
    splits = list(split(component, task, max(SHORT / needed(), finest)))
    return [{**record, "seconds": time.perf_counter() - began}, *splits]


def split(component: Component, task: Task, least: float) -> Iterator[Record]:
    """Splits the part, and then the largest of its pieces, for as long as a branch seems to be at
    least that fraction of it or a piece is too large. Symmetric ones are split at any size."""

    def worthwhile(fraction: float, with_vertex: float) -> bool:
        return fraction > LARGEST_PIECE or fraction * with_vertex >= least

    waiting, count = [(-1.0, task.part.id, task.part)], 0
    while waiting and count < MOST_SPLITS:
        key, _, part = heapq.heappop(waiting)
        fraction, candidates = -key, component.candidates(part)
        if len(candidates) <= (FEW_VERTICES if count else 0):
            continue
        needed = max(task.size - len(part.taken), 0) + 1
        large = worthwhile(fraction, _core.fraction_with_vertex(needed, len(candidates)))
        choices = _choices(component, candidates, large=large, symmetry=task.symmetry)
        branches: Branches = []
        fractions = []
        for choice in choices:
            with_vertex = _core.fraction_with_vertex(needed, len(candidates) - len(branches))
            if branches and not worthwhile(fraction, with_vertex):
                break
            branches.append(candidates[choice].tolist())
            fractions.append(fraction * with_vertex)
            fraction *= (1 - with_vertex) ** len(choice)
        if branches:
            count += 1
            yield part.record(branches=branches)
            for own, child in zip([*fractions, fraction], part.children(branches), strict=True):
                heapq.heappush(waiting, (-own, child.id, child))


def _choices(component: Component, candidates: Indices, *, large: bool, symmetry: bool) -> Branches:
    """The branches that a split may use, by their places among the candidates."""
    if not (large or symmetry):
        return []
    rest = component.among(candidates)
    if symmetry and (orbit := largest_orbit(rest.graph, rest.words)):
        return [orbit]
    order = _core.branching_order(rest.graph, rest.words, MOST_BRANCHES) if large else []
    return [[v] for v in order]
