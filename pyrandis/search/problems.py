"""Independent sets, cliques and covers with forced vertices, in the terms of the core.

The core finds a heaviest independent set or clique, for whole weights of at least 0. For a cover it
finds what the cover leaves out. A vertex that is forced either way is given weight 0.
"""

import math
import numbers
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from ..graph import Graph
from ..graph.labels import NO_VERTICES, Indices, show
from ..graph.weights import NO_WORDS, Number, Weights, from_words
from .tiebreak import Tiebreak

Problem: TypeAlias = Literal["independent-set", "clique", "cover"]
Mask: TypeAlias = NDArray[np.bool_]

NOUNS = {"independent-set": "an independent set", "clique": "a clique", "cover": "a vertex cover"}


def find_fault(problem: Problem, graph: Graph, indices: Indices) -> tuple[list[Any], str] | None:
    """Two vertices that show that a set is no solution, and a sentence that says so."""
    if problem == "clique":
        pair, fault = _core.find_gap(graph._adjacency, indices), "are not adjacent"
    elif problem == "cover":
        others, looped = ~_mask(graph, indices), _loops_to_cover(graph)
        if uncovered := graph._labels.at(looped[others[looped]]).tolist():
            v = uncovered[0]
            return [v, v], f"vertex {show(v)} has a loop and is left out"
        pair = graph._adjacency.find_conflict(np.flatnonzero(others))
        fault = "are adjacent and both left out"
    else:
        pair, fault = graph._adjacency.find_conflict(indices), "are adjacent"
    if pair is None:
        return None
    u, v = graph._labels.at(np.sort(pair)).tolist()
    return [u, v], f"vertices {show(u)} and {show(v)} {fault}"


def count_faults(problem: Problem, graph: Graph, masks: Mask) -> Indices:
    """For each row, the pairs or loops that keep it from being a solution."""
    if problem == "cover":
        faults = graph.conflicts(~masks) + (~masks[:, _loops_to_cover(graph)]).sum(axis=1)
    elif problem == "clique":
        sizes = masks.sum(axis=1)
        faults = sizes * (sizes - 1) // 2 - graph.conflicts(masks)
    else:
        faults = graph.conflicts(masks)
    return np.asarray(faults)


def _loops_to_cover(graph: Graph) -> Indices:
    looped = graph._origin.looped
    if len(looped) == graph.n > 0:
        raise ValueError(
            "every vertex has a loop, so a cover would be all of them; if each item was only "
            "compared with itself, remove those pairs, or give a threshold with above or below"
        )
    return looped


def _mask(graph: Graph, indices: Indices) -> Mask:
    mask = np.zeros(graph.n, dtype=bool)
    mask[indices] = True
    return mask


def as_words(value: int | None) -> tuple[int, int] | None:
    """A value as the core takes it."""
    return None if value is None else divmod(value, 2**64)


class Posed:
    """One problem on one graph. A value x of the core stands for the weight origin + unit * x, or
    with a tiebreak for the joint value of such an x."""

    _forced = NO_VERTICES
    _free: Mask | None = None
    """Those that the core may choose, if not all."""
    _origin: Fraction | int = 0
    _tiebreak: Tiebreak | None = None

    def __init__(self, problem: Problem, graph: Graph) -> None:
        self.problem, self.graph, self.cover = problem, graph, problem == "cover"
        self.unit = graph._weights.unit if graph._weights else 1
        if self.cover:
            self.unit, self._origin = -self.unit, self.weight(slice(None))
            if len(graph._origin.looped):
                self._free = ~_mask(graph, _loops_to_cover(graph))

    def constrain(self, include: Iterable[Any], exclude: Iterable[Any]) -> None:
        graph = self.graph
        included, excluded = graph._set(include, "include"), graph._set(exclude, "exclude")
        both = graph._labels.at(np.intersect1d(included, excluded))
        if len(both):
            raise ValueError(f"vertex {show(both[0])} is in both include and exclude")
        forced, barred = (excluded, included) if self.cover else (included, excluded)
        free = ~_mask(graph, np.append(forced, barred))
        if len(forced):
            least = np.flatnonzero(~_mask(graph, excluded)) if self.cover else included
            if fault := find_fault(self.problem, graph, least):
                name = "exclude" if self.cover else "include"
                raise ValueError(f"{name} leaves no solution: {fault[1]}")
            compatible = len(forced) if self.problem == "clique" else 0
            free &= graph._adjacency.count_neighbors(forced) == compatible
        if not free.all():
            self._free = free if self._free is None else free & self._free
        self._forced = forced
        self._origin += -self.weight(forced) if self.cover else self.weight(forced)

    def break_ties(self, tiebreak: Weights) -> None:
        """After any constraints. A vertex of weight 0 may now be worth taking."""
        graph, words = self.graph, self.words()
        values = from_words(words) if len(words) else np.ones(graph.n, object)
        eligible = np.ones(graph.n, bool) if self._free is None else self._free
        if graph.weights is not None:
            eligible = eligible & (graph.weights >= 0)
        self._tiebreak = Tiebreak(values, tiebreak, -1 if self.cover else 1, eligible)

    def weight(self, indices: Indices | slice) -> Fraction | int:
        if self.graph._weights:
            return self.graph._weights.total(indices)
        return self.graph.n if isinstance(indices, slice) else len(indices)

    def exact(self, value: int) -> Fraction | int:
        value = self._tiebreak.value_of(value) if self._tiebreak else value
        return self._origin + self.unit * value if self._origin else self.unit * value

    def shown(self, weight: Fraction | int, outward: int = 0) -> Number:
        scale = self.graph._weights
        return scale.shown(weight, outward) if scale else int(weight)

    def shown_bound(self, bound: int) -> Number:
        """A bound of the core, rounded so that it still holds."""
        return self.shown(self.exact(bound), -1 if self.cover else 1)

    def words(self) -> NDArray[np.uint64]:
        """The core's weights: none if all are 1."""
        if self._tiebreak:
            return self._tiebreak.words()
        if not self.graph._weights:
            return NO_WORDS if self._free is None else self._free.astype(np.uint64)
        words = self.graph._weights.words
        return words if self._free is None else np.ascontiguousarray((words.T * self._free).T)

    def start(self, vertices: Iterable[Any]) -> Indices:
        """Without what disagrees with the constraints."""
        indices = self.graph._set(vertices, "start")
        if fault := find_fault(self.problem, self.graph, indices):
            raise ValueError(f"start is not {NOUNS[self.problem]}: {fault[1]}")
        chosen = _mask(self.graph, indices) ^ self.cover
        return np.flatnonzero(chosen if self._free is None else chosen & self._free)

    def target(self, weight: Any) -> int | None:
        """The least value of the core that is sure to reach the weight."""
        if weight is None:
            return None
        exact, worse = self._with_next_worse("target", weight)
        scale = self.graph._weights
        rounded_up = self.graph.n if scale and scale.shift else 0
        # A sum that is shown as the target reaches it.
        return self._for_the_core(
            math.ceil(((exact + worse) / 2 - self._origin) / self.unit) + rounded_up
        )

    def cutoff(self, weight: Any) -> int | None:
        """A value of the core such that any bound below it is shown as worse than the weight."""
        if weight is None:
            return None
        exact, worse = self._with_next_worse("cutoff", weight)
        value = (worse - self._origin) / self.unit
        return self._for_the_core(math.ceil(value) if worse == exact else math.floor(value) + 1)

    def _for_the_core(self, value: int) -> int:
        value = self._tiebreak.least_joint(value) if self._tiebreak else value
        return min(max(value, 0), 2**126)

    def _with_next_worse(self, name: str, weight: Any) -> tuple[Fraction, Fraction]:
        """The weight and, if sums are shown as floats, the next worse float; if not, itself."""
        if isinstance(weight, bool) or not isinstance(weight, numbers.Real | Decimal):
            raise TypeError(f"{name} must be a number, not {weight!r}")
        if not isinstance(weight, numbers.Rational) and not math.isfinite(weight):
            raise ValueError(f"{name} must be finite, not {weight}")
        given: Any = weight.item() if isinstance(weight, np.generic) else weight
        if not (self.graph._weights and self.graph._weights.kind is float):
            return Fraction(given), Fraction(given)
        given = float(min(max(given, -(10**301)), 10**301))  # Beyond any total.
        worse = math.nextafter(given, math.inf if self.cover else -math.inf)
        return Fraction(given), Fraction(worse)

    def mask(self, found: Indices) -> Mask:
        """The answer, from the set that the core found."""
        mask = _mask(self.graph, found)
        mask[self._forced] = True
        return ~mask if self.cover else mask

    def answer(self, found: Indices, value: int, bound: int) -> dict[str, Any]:
        """The fields of a `Solution` that follow from the core's set, its value and the bound."""
        graph, ties = self.graph, self._tiebreak
        is_plain = not self.cover and self._forced is NO_VERTICES
        indices = found.copy() if is_plain else np.flatnonzero(self.mask(found))
        rounded = graph._weights and graph._weights.shift
        exact = self.weight(indices) if rounded else self.exact(value)
        closed = exact == self.exact(bound) if rounded or ties else value == bound
        weight = self.shown(exact)
        shown_bound = weight if closed else self.shown_bound(bound)
        return {
            "vertices": graph._labels.at(indices),
            "size": len(indices),
            "weight": weight,
            "optimal": closed and (ties is None or (ties.exact and value == bound)),
            "lower_bound": shown_bound if self.cover else weight,
            "upper_bound": weight if self.cover else shown_bound,
        }
