"""Numbers between pairs of items, such as correlations or distances, and which are conflicts.

A number is not a conflict until a threshold says so. Without one, a matrix must be that of a
network: its entries other than zero are the edges.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_float
from .labels import Indices, Labels, show

THRESHOLD_ADVICE = (
    "say which values conflict with above=X or below=X (--above, --below), in read or from_matrix"
)


@dataclass(frozen=True)
class Threshold:
    """A pair conflicts if its value is greater than `above`, or less than `below`."""

    above: float
    below: float

    @staticmethod
    def of(above: Any, below: Any) -> "Threshold | None":
        if above is None and below is None:
            return None
        threshold = Threshold(_limit("above", above, math.inf), _limit("below", below, -math.inf))
        if threshold.above < threshold.below:
            raise ValueError(
                f"every value is above {above} or below {below}, so all pairs would conflict"
            )
        return threshold

    def holds(self, values: Any) -> Any:
        return (values > self.above) | (values < self.below)

    def __str__(self) -> str:
        limits = [f"{name} {x:.15g}" for name, x in vars(self).items() if math.isfinite(x)]
        return " or ".join(limits)


def _limit(name: str, value: Any, default: float) -> float:
    if value is None:
        return default
    if not math.isfinite(number := as_float(name, value)):
        raise ValueError(f"{name} must be finite, not {value}")
    return number


def conflicts_in_matrix(
    matrix: NDArray[Any], labels: Labels, threshold: Threshold | None
) -> Indices:
    """Pairs of indices. With a threshold, one triangle may be left as zeros or NaN."""
    apart = ~np.eye(len(matrix), dtype=bool)
    known = apart & (matrix == matrix)
    filled = known & (matrix != 0)
    if threshold is None:
        _require_values(apart & ~known, labels, "0 is no edge")
        return _as_network(np.argwhere(filled), matrix[filled], len(labels))
    lower = np.tri(len(matrix), k=-1, dtype=bool)
    for half in (lower, lower.T):
        if filled.any() and not (filled & half).any():
            known &= ~half
    _require_values(apart & ~(known | known.T), labels, "fill it in, or remove the item")
    return np.argwhere(known & threshold.holds(matrix))


def _require_values(lacking: NDArray[np.bool_], labels: Labels, remedy: str) -> None:
    if lacking.any():
        row, column = map(show, labels.at(np.argwhere(lacking)[0]))
        raise ValueError(
            f"the matrix has a blank or NaN in row {row} and column {column}; {remedy}"
        )


def conflicts_in_sparse(matrix: Any, labels: Labels, threshold: Threshold | None) -> Indices:
    """Pairs of indices. Only the stored entries of SciPy's matrix are measurements."""
    entries = (matrix.tocsr() if threshold else matrix).tocoo()
    kept = entries.row != entries.col
    if matrix.format == "bsr" or matrix.dtype == bool:  # Their zeros are padding, or mean "no".
        kept &= entries.data != 0
    pairs = np.column_stack([entries.row[kept], entries.col[kept]]).astype(np.int64)
    values = entries.data[kept]

    def first(faulty: NDArray[np.bool_]) -> str:
        row, column = labels.at(pairs[faulty.argmax()])
        return f"in row {show(row)} and column {show(column)}"

    if np.isnan(values).any():
        raise ValueError(f"the matrix has NaN {first(np.isnan(values))}")
    if threshold:
        return pairs.compress(threshold.holds(values), axis=0)
    if not values.all():
        raise ValueError(
            f"the matrix stores a zero {first(values == 0)}, which may be the distance of "
            f"identical items; {THRESHOLD_ADVICE}. {_for_a_network(values)}"
        )
    return _as_network(pairs, values, len(labels))


def _as_network(pairs: Indices, values: NDArray[Any], n: int) -> Indices:
    if np.isinf(values).any():
        raise ValueError(f"the matrix has an infinite entry, as distances do; {THRESHOLD_ADVICE}")
    if (values != 1).any() and _fills_most_pairs(pairs, np.abs(values), n):
        raise ValueError(
            "most pairs of the matrix have a number, as in correlations or distances; "
            f"{THRESHOLD_ADVICE}. {_for_a_network(values)}"
        )
    return pairs


def _fills_most_pairs(pairs: Indices, values: NDArray[Any], n: int) -> bool:
    """Items with equal rows count once: identical ones are at distance 0, however many they are."""
    marks = np.random.default_rng(0).random(n)
    rows, columns = pairs.T
    sums = np.bincount(rows, values * marks[columns], n)
    sums += np.bincount(columns, values * marks[rows], n)
    kinds, kind_of = np.unique(np.log1p(sums).astype(np.float32), return_inverse=True)
    half = math.comb(len(kinds), 2) / 2
    return len(pairs) > half and _core.Graph(len(kinds), kind_of[pairs]).m > half


def _for_a_network(values: NDArray[Any]) -> str:
    limits = "above=0 and below=0" if (values.real < 0).any() else "above=0"
    return f"If every entry other than zero is an edge, give {limits}"
