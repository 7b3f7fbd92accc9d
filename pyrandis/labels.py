"""The names by which a user knows the vertices 0, ..., n - 1."""

import numbers
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.int64]
Vertices: TypeAlias = NDArray[Any]


def _is_int64(value: Any) -> bool:
    whole = isinstance(value, int | np.integer) and not isinstance(value, bool)
    return whole and -(2**63) <= value < 2**63


def is_missing(value: Any) -> bool:
    """Whether it is None, or a NaN, NaT or NA: those are not equal to themselves."""
    same = value == value
    return value is None or not (isinstance(same, bool | np.bool_) and same)


class Labels:
    """A range, an increasing array of integers, or an object array of anything else."""

    def __init__(self, values: range | Vertices) -> None:
        if not isinstance(values, range) and values.dtype != object:
            first = int(values[0]) if len(values) else 0
            if len(values) == 0 or int(values[-1]) - first == len(values) - 1:
                values = range(first, first + len(values))
        self.values = values

    @classmethod
    def of(cls, nodes: Sequence[Hashable] | Vertices) -> "tuple[Labels, Indices | None]":
        """Integers are sorted, and each node's index is returned. Others keep their order."""
        if isinstance(nodes, range):
            return cls(nodes), None
        if len(set(nodes)) < len(nodes):
            raise ValueError(f"two vertices have the name {Counter(nodes).most_common(1)[0][0]!r}")
        if all(map(_is_int64, nodes)):
            return number_ids(np.array(nodes, dtype=np.int64))
        for place, node in enumerate(nodes):
            if is_missing(node):
                raise ValueError(f"the name of vertex {place} is missing: it is {node!r}")
        return cls(np.fromiter(nodes, dtype=object, count=len(nodes))), None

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

    def as_text(self) -> list[str]:
        """The labels as a text file holds them."""
        names = [str(label) for label in self.values]
        for name in names:
            if name.strip().splitlines() != [name]:
                raise ValueError(
                    f"a text file cannot hold the label {name!r}; a pickle can, and dimacs "
                    "numbers the vertices"
                )
        if len(set(names)) < len(names):
            raise ValueError(
                "two labels would be written as the same text; a pickle keeps them apart"
            )
        return names

    def indices(self, labels: Iterable[Any], name: str = "vertices") -> Indices:
        """The index of each label. An unknown one is an error in the argument `name`."""
        if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
            raise TypeError(f"{name} must be a collection of vertices, not {labels!r}")
        items = labels if isinstance(labels, np.ndarray) else list(labels)
        if self.numeric:
            indices = self._find_numbers(items, name)
        else:
            if isinstance(items, np.ndarray) and items.ndim == 2:
                items = list(map(tuple, items.tolist()))
            indices = np.fromiter((self._index.get(x, -1) for x in items), np.int64, len(items))
        unknown = np.flatnonzero((indices < 0) | (indices >= len(self)))
        if len(unknown):
            raise self._unknown(items[unknown[0]], name)
        return indices

    def _find_numbers(self, items: list[Any] | Vertices, name: str) -> Indices:
        if not (isinstance(items, np.ndarray) and items.dtype.kind in "iu" and items.ndim == 1):
            for item in items:
                if isinstance(item, bool | np.bool_):
                    raise TypeError(f"{name} must be vertices, not a mask; use numpy.flatnonzero")
                if not (_is_int64(item) or (isinstance(item, numbers.Real) and _is_whole(item))):
                    raise self._unknown(item, name)
        wanted = np.asarray(items, dtype=np.int64)
        if isinstance(self.values, range):
            return wanted - self.values.start
        found = np.searchsorted(self.values, wanted).clip(max=len(self) - 1)
        return np.where(self.values[found] == wanted, found, -1)

    def _unknown(self, label: Any, name: str) -> ValueError:
        known = ""
        if isinstance(self.values, range) and self.values:
            known = f", whose vertices are {self.values[0]} to {self.values[-1]}"
        return ValueError(f"{name}: {show(label)} is not a vertex of the graph{known}")

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return {label: index for index, label in enumerate(self.values)}


def _is_whole(number: Any) -> bool:
    return bool(abs(number) <= 2**53 and number % 1 == 0)


def show(label: Any) -> str:
    return repr(label.item() if isinstance(label, np.generic) else label)


def number_ids(ids: Indices) -> tuple[Labels, Indices]:
    """The distinct ids as labels, and the index of each id among them."""
    if len(ids) and ids.min() >= 0 and ids.max() < 4 * len(ids):
        present = np.zeros(ids.max() + 1, dtype=bool)
        present[ids] = True
        return Labels(np.flatnonzero(present)), (np.cumsum(present) - 1)[ids]
    distinct, indices = np.unique(ids, return_inverse=True)
    return Labels(distinct), indices
