"""Batches of another solver's answers: a row for each shot, and a column for each vertex."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import natural
from .arrays import as_array, as_numbers, columns_of, is_frame, with_names
from .labels import Labels, show

# Braket writes r for an atom in the Rydberg state, which is in the set, and g for one that is not.
BIT_LETTERS = "01gr"


def as_batch(shots: Any, labels: Labels, name: str, *, bits: bool = False) -> NDArray[Any]:
    """An array of shape (B, n) or (n,) in vertex order, of only 0 and 1 if `bits`."""
    n = len(labels)
    array = as_numbers(_in_vertex_order(with_names(shots), labels, name), name)
    if array.ndim not in {1, 2} or array.shape[-1] != n:
        turned = "; transpose it" if array.ndim == 2 and len(array) == n else ""
        raise ValueError(
            f"{name} must have the shape (B, {n}) or ({n},), with an entry for each vertex, not "
            f"{array.shape}{turned}"
        )
    if array.dtype.kind == "f" and np.isnan(array).any():
        raise ValueError(
            f"{name} must not be NaN, as at {np.argwhere(np.isnan(array))[0].tolist()}"
        )
    if bits and array.dtype != bool and (other := (array != 0) & (array != 1)).any():
        raise ValueError(
            f"{name} must hold only 0 and 1, not {array[other][0]}; say which entries are in the "
            "set, as in scores > 0.5 or spins == 1"
        )
    return array


def _in_vertex_order(shots: Any, labels: Labels, name: str) -> Any:
    n = len(labels)
    if hasattr(shots, "vartype") and hasattr(shots, "record"):  # dimod's SampleSet.
        masks = np.repeat(shots.record.sample > 0, shots.record.num_occurrences, axis=0)
        return masks[:, _columns(list(shots.variables), labels, name)]
    if is_frame(shots):
        columns = columns_of(shots)
        places, arrays = _columns(list(columns), labels, name), list(columns.values())
        return np.array([arrays[i] for i in places]).reshape(len(places), len(shots)).T
    if hasattr(shots, "items") and len(shots):
        keys, values = [key for key, _ in shots.items()], [x for _, x in shots.items()]
        if _are_strings(values):  # A pandas Series of shots.
            return from_bit_strings(values, n, name)
        spelled = _are_strings(keys) and len(keys[0].replace(" ", "")) == n
        if spelled and set(keys) != set(labels.values) and not keys[0].strip(f"{BIT_LETTERS} e"):
            counts = [natural(f"the count of {key}", count) for key, count in shots.items()]
            return np.repeat(from_bit_strings(keys, n, name), counts, axis=0)
        ordered = not isinstance(shots, Mapping)
        return np.asarray(values)[_columns(keys, labels, name, ordered=ordered)]
    if isinstance(shots, str):
        return from_bit_strings([shots], n, name).reshape(n)
    rows = as_array(shots)
    numeric = isinstance(rows, np.ndarray) and rows.dtype.kind in "biuf"
    if numeric or not isinstance(rows, Iterable):
        return rows
    rows = list(rows)
    if _are_strings(rows) and (rows or n):
        return from_bit_strings(rows, n, name)
    if rows and all(hasattr(row, "items") for row in rows):  # As dimod's samples().
        keys = list(rows[0].keys())
        keys = [keys[i] for i in _columns(keys, labels, name, ordered=False)]
        return [[row.get(key) for key in keys] for row in rows]
    return rows


def _are_strings(values: Iterable[Any]) -> bool:
    return all(isinstance(value, str) for value in values)


def _columns(names: Sequence[Any], labels: Labels, name: str, *, ordered: bool = True) -> list[int]:
    """The place of each vertex among the names: by label, or else by its index in vertex order.
    Names that are neither, such as q0 and q1, leave what is `ordered` as it is."""
    place = {key: i for i, x in enumerate(names) for key in (str(x), x)}
    vertices = labels.all().tolist()
    by_label = [place.get(v, place.get(str(v), -1)) for v in vertices]
    by_index = [place.get(str(index), -1) for index in range(len(labels))]
    if -1 not in by_label + by_index and by_label != by_index and labels.in_qubo:
        raise ValueError(
            f"{name}: the names 0 to {len(labels) - 1} may be vertices, or the rows of to_qubo, "
            "which has them in another order; pass an array in vertex order"
        )
    if -1 not in by_label:
        return by_label
    if -1 not in by_index and len(names) == len(labels):
        return by_index
    numbers = [[int(x) for x in re.findall(r"\d+", key)] for key in names if isinstance(key, str)]
    if max(by_label) >= 0 or len(names) != len(labels) or not ordered or numbers != sorted(numbers):
        lacking = show(vertices[by_label.index(-1)])
        raise ValueError(f"{name} names only some of the vertices, and not {lacking}")
    return list(range(len(names)))


def from_bit_strings(strings: Sequence[str], n: int, name: str) -> NDArray[np.bool_]:
    """Qiskit's blanks between registers are passed over."""
    strings = [string.replace(" ", "") for string in strings]
    for string in strings:
        if len(string) != n:
            raise ValueError(f"{name}: a string has {len(string)} bits, for {n} vertices")
    letters = "".join(strings).encode("ascii", "replace")
    if odd := letters.translate(None, BIT_LETTERS.encode()).decode():
        remark = "; Braket's e is a site with no atom, so drop those shots" if odd[0] == "e" else ""
        raise ValueError(f"{name} must hold only 0 and 1, or g and r, not {odd[0]!r}{remark}")
    codes = np.frombuffer(letters, np.uint8).reshape(len(strings), n)
    return np.asarray((codes == ord("1")) | (codes == ord("r")))
