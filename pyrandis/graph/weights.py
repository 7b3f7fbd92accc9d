"""Vertex weights, held exactly."""

import math
import numbers
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .labels import Indices, Labels, show

Number: TypeAlias = int | float | Fraction
Words: TypeAlias = NDArray[np.uint64]
"""Whole numbers for the core, in two's complement: one word each, or a high and a low one."""

NARROW_BITS, WIDE_BITS = _core.weight_bits
NO_WORDS = np.empty(0, np.uint64)
"""For weights that are all 1."""


class Weights:
    """The weights as given, and as whole multiples of their greatest common divisor."""

    kind: type
    """That in which a sum is shown: int, float or Fraction."""
    words: Words
    """With 0 for the negative ones."""
    unit: Fraction | int
    """The weight that 1 stands for in `words`."""
    shift = 0
    """How many bits `words` lack. Only weights that differ by some twenty orders of magnitude lose
    any. They are rounded up, so the core's bound still holds."""
    _signed: Words | None = None
    """The exact multiples, if they fit."""

    def __init__(self, values: Sequence[Any] | NDArray[Any], labels: Labels) -> None:
        if len(values) != len(labels):
            raise ValueError(
                f"weights must have {len(labels)} entries, one a vertex, not {len(values)}"
            )
        self.values = _as_array(values, labels)
        self.values.setflags(write=False)
        self.kind = _kind_of(self.values)
        if self.values.dtype != object and (found := _core.as_multiples(self.values)):
            self._signed, self.words, divisor, exponent, absolute = found
            self.unit = divisor << exponent if exponent >= 0 else Fraction(divisor, 1 << -exponent)
            self._divisor = self.unit
        else:
            absolute = self._scale_one_by_one(labels)
        if absolute * self._divisor.numerator > 10**300 * self._divisor.denominator:
            raise ValueError("the weights must sum to at most 1e300 in absolute value")

    def _scale_one_by_one(self, labels: Labels) -> int:
        """For fractions and long numbers. Returns the sum of the absolute multiples."""
        listed = enumerate(self.values.tolist())
        ratios = [_number(value, labels, i).as_integer_ratio() for i, value in listed]
        common = math.lcm(*{b for _, b in ratios})
        whole = [a * (common // b) for a, b in ratios]
        divisor = math.gcd(*whole) or 1
        self._whole = np.array(whole, dtype=object) // divisor
        self._divisor = Fraction(divisor, common)
        absolute, positive = int(np.abs(self._whole).sum()), np.maximum(self._whole, 0)
        if absolute.bit_length() < WIDE_BITS:
            self._signed = to_words(self._whole)
        self.shift = max(0, int(positive.sum()).bit_length() + 1 - WIDE_BITS)
        self.unit = self._divisor * 2**self.shift
        self.words = to_words(-(-positive >> self.shift))
        return absolute

    @staticmethod
    def of(values: NDArray[Any]) -> "Weights":
        return Weights(values, Labels(range(len(values))))

    def multiples(self) -> NDArray[Any]:
        """As Python's integers."""
        return self._whole if self._signed is None else from_words(self._signed)

    def signed_words(self) -> Words:
        """For the calls in which every weight counts, to its last digit."""
        if self._signed is None:
            bits = int(np.abs(self._whole).sum()).bit_length()
            raise _core.OutOfReach(
                f"telling all sums of these weights apart takes {bits} bits, and the limit is "
                f"{WIDE_BITS - 1}; round them to fewer digits"
            )
        return self._signed

    def total(self, indices: Indices | slice) -> Fraction | int:
        if self._signed is None:
            return int(self._whole[indices].sum()) * self._divisor
        return _core.total(self._signed[indices]) * self._divisor

    def shown(self, value: Fraction | int, outward: int = 0) -> Number:
        """In the type of the weights. A float is rounded up if `outward` is 1, down if it is -1."""
        if self.kind is not float:
            return int(value) if self.kind is int else Fraction(value)
        nearest = value.numerator / value.denominator
        if outward and (value - Fraction(nearest)) * outward > 0:
            return math.nextafter(nearest, outward * math.inf)
        return nearest


def to_words(whole: NDArray[Any]) -> Words:
    """From Python's integers."""
    if int(np.abs(whole).sum()).bit_length() <= NARROW_BITS:
        return whole.astype(np.int64).view(np.uint64)
    return np.array(np.column_stack([whole >> 64, whole]) & (2**64 - 1), dtype=np.uint64)


def from_words(words: Words) -> NDArray[Any]:
    signed = words.view(np.int64).astype(object)
    return signed if words.ndim == 1 else (signed[:, 0] << 64) + words[:, 1].astype(object)


def _as_array(values: Sequence[Any] | NDArray[Any], labels: Labels) -> NDArray[Any]:
    """Of int64 or float64 where that loses nothing, and otherwise of Python's numbers."""
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind in "ib" or (values.dtype.kind == "u" and values.itemsize < 8):
            return values.astype(np.int64)
        if values.dtype.kind == "f":
            return values.astype(np.float64)
    given = values.tolist() if isinstance(values, np.ndarray) else list(values)
    kinds = set(map(type, given))
    if kinds not in ({int}, {float}):
        given = [_number(value, labels, i) for i, value in enumerate(given)]
        kinds = set(map(type, given))
    if kinds == {float}:
        return np.array(given, dtype=np.float64)
    fits = kinds <= {int} and max(map(abs, given), default=0) < 2**63
    return np.array(given, dtype=np.int64 if fits else object)


def _kind_of(values: NDArray[Any]) -> type:
    if values.dtype != object:
        return float if values.dtype.kind == "f" else int
    kinds = set(map(type, values))
    return Fraction if Fraction in kinds else float if float in kinds else int


def _number(value: Any, labels: Labels, index: int) -> Number:
    if isinstance(value, int | numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, Fraction):
        return value
    if isinstance(value, float | numbers.Real | Decimal) and math.isfinite(value):
        return Fraction(value) if isinstance(value, Decimal) else float(value)
    vertex = show(labels.values[index])
    raise ValueError(f"the weight of vertex {vertex} must be a finite number, not {show(value)}")
