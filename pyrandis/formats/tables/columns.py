"""Many cells at once, as Arrow's strings, and the vertices that they name."""

import itertools
from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...graph.labels import Indices, Labels, number_ids
from .cells import integer, unescape, weight

Cells: TypeAlias = pa.LargeStringArray


# Arrow's own conversions import pandas, which takes longer than reading most files.
def to_numpy(array: pa.Array) -> NDArray[Any]:
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array)


def take(cells: Cells, places: Indices) -> Cells:
    buffer = pa.py_buffer(np.ascontiguousarray(places, np.int64))
    return cells.take(pa.Array.from_buffers(pa.int64(), places.size, [None, buffer]))


def to_cells(texts: Iterable[str]) -> Cells:
    data = "\0".join(["", *texts]).encode()
    buffers = [None, pa.py_buffer(np.array([0, len(data)], np.int64)), pa.py_buffer(data)]
    return pc.split_pattern(pa.Array.from_buffers(pa.large_string(), 1, buffers), "\0").values[1:]


def matches(cells: Cells, pattern: str) -> NDArray[np.bool_]:
    return to_numpy(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def is_filled(cells: Cells) -> NDArray[np.bool_]:
    return to_numpy(pc.binary_length(cells)) > 0


def plain_integers(cells: Cells) -> Indices | None:
    """If all are digits that fit 64 bits, with no leading zero."""
    if not to_numpy(pc.ascii_is_decimal(cells)).all():
        return None
    lengths = to_numpy(pc.binary_length(cells))
    odd = (lengths > 18) | (to_numpy(pc.starts_with(cells, "0")) & (lengths > 1))
    return None if odd.any() else to_numpy(cells.cast(pa.int64()))


def _keys(names: Cells) -> Cells:
    """Systems differ in whether a letter and its accent are one character."""
    return names if to_numpy(pc.string_is_ascii(names)).all() else pc.utf8_normalize(names, "NFD")


def _unescaped(names: Cells) -> Cells:
    escaped = to_numpy(pc.starts_with(names, "'")).any()
    return to_cells(map(unescape, names.to_pylist())) if escaped else names


def number_names(cells: Cells, *, ids: bool = True, escaped: bool = True) -> tuple[Labels, Indices]:
    """The vertices that occur, and the index of each cell. Whole numbers may be `ids`, which are
    sorted. Names are in order of first occurrence, and spelled as they were there."""
    if ids and (plain := plain_integers(cells)) is not None:
        return number_ids(plain)
    encoded = cells.dictionary_encode()
    names, places = encoded.dictionary, to_numpy(encoded.indices)
    values = (integer(name.as_py()) for name in names)
    numbers = list(itertools.takewhile(lambda value: value is not None, values)) if ids else []
    if ids and len(numbers) == len(names):
        labels, ranks = number_ids(np.array(numbers, np.int64))
        return labels, ranks[places]
    spelled = _unescaped(names) if escaped else names
    if (keys := _keys(spelled)) is not names:
        merged = to_numpy(keys.dictionary_encode().indices)
        spelled, places = take(spelled, np.unique(merged, return_index=True)[1]), merged[places]
    return Labels(np.fromiter(spelled.to_pylist(), object, len(spelled))), places


class Vocabulary:
    """Finds the vertices that cells name, in a graph whose labels are integers or text."""

    def __init__(self, labels: Labels) -> None:
        self.labels, self._ids = labels, labels.ids and Vocabulary(labels.ids)
        self._keys = None if labels.numeric else _keys(to_cells(labels.texts()))

    def find(self, cells: Cells, *, escaped: bool = True) -> Indices:
        """The index of each, or -1."""
        if self._keys is None:
            ids = plain_integers(cells)
            found = self.labels.find(list(map(integer, cells.to_pylist())) if ids is None else ids)
        else:
            keys, found = _keys(_unescaped(cells) if escaped else cells), np.full(len(cells), -1)
            first = pc.index_in(self._keys, keys)
            found[to_numpy(first.drop_null())] = np.flatnonzero(to_numpy(first.is_valid()))
            if (found < 0).any():  # Some may be repeats.
                found = found[to_numpy(pc.index_in(keys, keys))]
        return np.where(found < 0, self._ids.find(cells), found) if self._ids else found

    def among(self, texts: Iterable[str]) -> set[str]:
        """Those that name a vertex."""
        listed = list(texts)
        return set(itertools.compress(listed, self.find(to_cells(listed)) >= 0))

    def indices(self, cells: Cells, name: str, *, escaped: bool = True) -> Indices:
        """As `find`, but an unknown vertex is an error in `name`."""
        found = self.find(cells, escaped=escaped)
        if (found < 0).any():
            cell = cells[found.argmin()].as_py()
            raise self.labels.unknown(weight(cell) if self.labels.numeric else cell, name)
        return found
