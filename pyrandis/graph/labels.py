"""The names by which a user knows the vertices 0, ..., n - 1."""

import itertools
import numbers
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .arrays import as_array

Indices: TypeAlias = NDArray[np.int64]
Vertices: TypeAlias = NDArray[Any]
Ragged: TypeAlias = tuple[Indices, list[int]]
"""Sets end to end, and where each ends."""

NO_VERTICES = np.empty(0, np.int64)


def _is_int64(value: Any) -> bool:
    whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    return whole and -(2**63) <= value < 2**63


def is_missing(value: Any) -> bool:
    """Whether it is None, or a NaN, NaT or NA: those are not equal to themselves."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


class Labels:
    """A range, an array of integers or an object array of anything else, in vertex order."""

    def __init__(self, values: range | Vertices, ids: "Labels | None" = None) -> None:
        if not isinstance(values, range) and values.dtype != object:
            first = int(values[0]) if len(values) else 0
            if (np.diff(values) == 1).all():
                values = range(first, first + len(values))
        self.values = values
        self.in_qubo = False
        """Whether a QUBO was made, whose samples name the vertices by their indices."""
        self.ids = ids
        """A file's own ids, where it gives its vertices names too. Input may use either, and
        no name is the id of another vertex."""

    @classmethod
    def of(cls, nodes: Any) -> "Labels":
        """In the order of a sequence, an array or a pandas index."""
        if isinstance(nodes, range):
            return cls(nodes)
        if hasattr(nodes, "tolist"):
            array = np.asarray(nodes)
            if array.dtype.kind == "i" and array.ndim == 1 and np.diff(np.sort(array)).all():
                return cls(array.astype(np.int64))
            nodes = nodes.tolist()
        if len(set(nodes)) < len(nodes):
            repeated = Counter(nodes).most_common(1)[0][0]
            raise ValueError(f"two vertices have the name {show(repeated)}")
        if all(map(_is_int64, nodes)):
            return cls(np.array(nodes, dtype=np.int64))
        for place, node in enumerate(nodes):
            if is_missing(node):
                raise ValueError(f"the name of vertex {place} is missing: it is {node!r}")
        return cls(np.fromiter(nodes, dtype=object, count=len(nodes)))

    def __len__(self) -> int:
        return len(self.values)

    @property
    def first(self) -> int | None:
        """The first label, if the labels are consecutive integers."""
        return self.values.start if isinstance(self.values, range) else None

    @property
    def numeric(self) -> bool:
        return isinstance(self.values, range) or self.values.dtype != object

    def at(self, indices: Indices) -> Vertices:
        if isinstance(self.values, range):
            return indices + self.values.start if self.values.start else indices
        return self.values[indices]

    def all(self) -> Vertices:
        return self.at(np.arange(len(self)))

    def texts(self) -> list[str]:
        """The labels, where all are text."""
        return list(np.asarray(self.values).tolist())

    def as_text(self) -> list[str]:
        """The labels as a text file holds them."""
        names = [str(label) for label in self.values]
        for name in names:
            if name.strip().splitlines() != [name]:
                raise ValueError(
                    f"a text file cannot hold the label {name!r}; a pickle can, and dimacs "
                    "numbers the vertices"
                )
        if len({unicodedata.normalize("NFC", name) for name in names}) < len(names):
            raise ValueError(
                "two labels would be written as the same text; a pickle keeps them apart"
            )
        return names

    def indices(self, labels: Iterable[Any], name: str = "vertices") -> Indices:
        """The index of each label. An unknown one is an error in the argument `name`."""
        items = as_array(labels)
        if isinstance(items, str | bytes) or not isinstance(items, Iterable):
            raise TypeError(f"{name} must be a collection of vertices, not {labels!r}")
        items = items if isinstance(items, np.ndarray) else list(items)
        indices = self.find(items, name)
        if (indices < 0).any() and self.ids is not None:
            indices = np.where(indices < 0, self.ids.find(items, name), indices)
        if (indices < 0).any():
            raise self.unknown(items[int(indices.argmin())], name)
        return indices

    def find(self, items: list[Any] | Vertices, name: str = "vertices") -> Indices:
        """The index of each label, or -1."""
        if not self.numeric:
            if isinstance(items, np.ndarray) and items.ndim == 2:
                items = list(map(tuple, items.tolist()))
            return np.fromiter((self._index.get(x, -1) for x in items), np.int64, len(items))
        if isinstance(items, np.ndarray) and items.dtype.kind in "iu" and items.ndim == 1:
            return self._find_numbers(items.astype(np.int64, copy=False))
        if any(isinstance(item, bool | np.bool_) for item in items):
            raise TypeError(f"{name} must be vertices, not a mask; use graph.vertices()[mask]")
        whole = [i for i, item in enumerate(items) if _is_int64(item) or _is_whole(item)]
        indices = np.full(len(items), -1)
        indices[whole] = self._find_numbers(np.array([items[i] for i in whole], dtype=np.int64))
        return indices

    def _find_numbers(self, wanted: Indices) -> Indices:
        if isinstance(self.values, range):
            inside = (wanted >= self.values.start) & (wanted < self.values.stop)
            return np.where(inside, wanted - self.values.start, -1)
        ranks = np.searchsorted(self.values, wanted, sorter=self._order).clip(max=len(self) - 1)
        found = self._order[ranks]
        return np.where(self.values[found] == wanted, found, -1)

    @cached_property
    def _order(self) -> Indices:
        return np.argsort(self.values, kind="stable")

    def unknown(self, label: Any, name: str) -> ValueError:
        known = ""
        if isinstance(self.values, range) and self.values:
            known = f", whose vertices are {self.values[0]} to {self.values[-1]}"
        return ValueError(f"{name}: {show(label)} is not a vertex of the graph{known}")

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return {label: index for index, label in enumerate(self.values)}


def _is_whole(number: Any) -> bool:
    real = isinstance(number, numbers.Real)
    return real and bool(-(2**53) <= number <= 2**53 and number % 1 == 0)


def show(label: Any) -> str:
    return repr(label.item() if isinstance(label, np.generic) else label)


def number_ids(ids: Indices) -> tuple[Labels, Indices]:
    """The distinct ids as increasing labels, and the index of each id among them."""
    if len(ids) and ids.min() >= 0 and ids.max() < 4 * len(ids):
        present = np.zeros(ids.max() + 1, dtype=bool)
        present[ids] = True
        return Labels(np.flatnonzero(present)), (np.cumsum(present) - 1)[ids]
    distinct, indices = np.unique(ids, return_inverse=True)
    return Labels(distinct), indices


def number_objects(objects: Iterable[Hashable]) -> tuple[Labels, Indices]:
    """As `number_ids` if all are integers, and otherwise in order of first occurrence."""
    place: dict[Hashable, int] = {}
    places = np.array([place.setdefault(x, len(place)) for x in objects], dtype=np.int64)
    labels = Labels.of(list(place))
    if not labels.numeric:
        return labels, places
    labels, ranks = number_ids(labels.all())
    return labels, ranks[places]


def occur_sorted(labels: Labels, places: Indices) -> bool:
    """Whether the vertices first occur in their sorted order, so that no other suggests itself."""
    in_turn = (np.diff(np.maximum.accumulate(places), prepend=-1) <= 1).all()
    if labels.numeric:
        return bool(in_turn and (np.diff(labels.all()) > 0).all())
    try:
        return bool(in_turn) and all(a < b for a, b in itertools.pairwise(labels.values))
    except TypeError:
        return False
