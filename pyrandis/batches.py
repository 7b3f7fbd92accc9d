"""Batches of another solver's answers: a row for each shot, and a column for each vertex."""

from collections.abc import Iterator, KeysView, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .constructors import as_numbers
from .labels import Labels


def as_batch(shots: Any, labels: Labels, name: str, *, bits: bool = False) -> NDArray[Any]:
    """An array of shape (B, n) or (n,), of only 0 and 1 if `bits`. pandas is read by name."""
    n = len(labels)
    if hasattr(shots, "iloc") and set(shots.axes[-1]) == set(vertices := labels.all().tolist()):
        shots = shots.take(shots.axes[-1].get_indexer(vertices), axis=shots.ndim - 1)
    if isinstance(shots, Mapping):
        raise TypeError(f"{name} must be rows; for counts of bit strings, pass list(counts)")
    if isinstance(shots, str):
        return from_bit_strings([shots], n, name).reshape(n)
    if not hasattr(shots, "__array__") and isinstance(shots, Iterator | KeysView):
        shots = list(shots)
    if hasattr(shots, "__array__"):
        shots = np.asarray(shots)
    is_row = isinstance(shots, Sequence) or getattr(shots, "ndim", 0) == 1
    if is_row and all(isinstance(shot, str) for shot in shots) and (len(shots) or n):
        return from_bit_strings(list(shots), n, name)
    array = as_numbers(shots, name)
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


def from_bit_strings(strings: list[str], n: int, name: str) -> NDArray[np.bool_]:
    for string in strings:
        if len(string) != n:
            raise ValueError(f"{name}: a string has {len(string)} bits, for {n} vertices")
    digits = np.frombuffer("".join(strings).encode("ascii", "replace"), np.uint8) - ord("0")
    for place in np.flatnonzero(digits > 1)[:1]:
        raise ValueError(f"{name} must hold only 0 and 1, not {strings[place // n][place % n]!r}")
    return digits.astype(bool).reshape(len(strings), n)
