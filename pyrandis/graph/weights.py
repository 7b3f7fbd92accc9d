"""Vertex weights, held exactly."""

import math
import numbers
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .labels import Indices, Labels, show

Number: TypeAlias = int | float | Fraction

NARROW_BITS, WIDE_BITS = _core.weight_bits


class _Multiples(NamedTuple):
    """The whole numbers digits << shifts. Floats become such without an object for each."""

    digits: NDArray[Any]
    """Of int64, or of Python's integers."""
    shifts: Indices

    def scaled(self, function: Callable[[NDArray[Any]], NDArray[Any]]) -> "_Multiples":
        """After a function that commutes with shifting."""
        return _Multiples(function(self.digits), self.shifts)

    def whole(self) -> NDArray[Any]:
        return np.asarray(self.digits.astype(object) << self.shifts.astype(object))

    def total(self) -> int:
        if self.digits.dtype == object:
            return int(self.whole().sum())
        total = 0
        for place, half in ((32, self.digits >> 32), (0, self.digits & 0xFFFFFFFF)):
            sums = np.zeros(self.shifts.max(initial=0) + 1, np.int64)
            np.add.at(sums, self.shifts, half)
            total += sum(part << (shift + place) for shift, part in enumerate(sums.tolist()))
        return total

    def words(self, bits: int) -> NDArray[np.uint64]:
        """In two's complement, for numbers whose absolute values sum to so many bits."""
        digits, shifts = self
        if digits.dtype == object:
            high, low = self.whole() >> 64, self.whole()
            words = np.array(np.column_stack([high, low]) & (2**64 - 1), dtype=np.uint64)
        else:  # NumPy defines shifts by 64 or more.
            high = (digits << np.maximum(shifts - 64, 0)) >> np.maximum(64 - shifts, 0)
            words = np.column_stack([high, digits << shifts]).view(np.uint64)
        return words[:, 1].copy() if bits <= NARROW_BITS else words


class Weights:
    """The weights as given, and as whole multiples of their greatest common divisor."""

    def __init__(self, values: Sequence[Any] | NDArray[Any], labels: Labels) -> None:
        if len(values) != len(labels):
            raise ValueError(
                f"weights must have {len(labels)} entries, one a vertex, not {len(values)}"
            )
        self.values = _as_array(values, labels)
        self.values.flags.writeable = False
        kinds = {type(x) for x in self.values} if self.values.dtype == object else set()
        floats = float in kinds or self.values.dtype.kind == "f"
        self.kind: type = Fraction if Fraction in kinds else float if floats else int

        self._multiples, self._divisor = _as_multiples(self.values)
        self._absolute = self._multiples.scaled(np.abs).total()
        if self._absolute * self._divisor > 10**300:
            raise ValueError("the weights must sum to at most 1e300 in absolute value")
        positive = self._multiples.scaled(lambda digits: np.maximum(digits, 0))
        bits = positive.total().bit_length()
        # Only weights that differ by some twenty orders of magnitude need a shift. It rounds up,
        # so the core's bound still holds, and a set is called optimal only if it meets that bound.
        self.shift = max(0, bits + 1 - WIDE_BITS)
        self.unit = self._divisor * 2**self.shift
        """The weight that 1 stands for in the core."""
        if self.shift:
            positive = _Multiples(-(-positive.whole() >> self.shift), 0 * positive.shifts)
        self.words = positive.words(bits)
        """For the core: one word for each vertex, or a high and a low one."""

    @staticmethod
    def of(values: NDArray[Any]) -> "Weights":
        return Weights(values, Labels(range(len(values))))

    def multiples(self) -> NDArray[Any]:
        """Of the divisor, as Python's integers."""
        return self._multiples.whole()

    def signed_words(self) -> NDArray[np.uint64]:
        """As `words`, for the calls in which every weight counts, to its last digit."""
        bits = self._absolute.bit_length()
        if bits >= WIDE_BITS:
            raise _core.OutOfReach(
                f"telling all sums of these weights apart takes {bits} bits, and the limit is "
                f"{WIDE_BITS - 1}; round them to fewer digits"
            )
        return self._multiples.words(bits)

    def total(self, indices: Indices | slice) -> Fraction:
        digits, shifts = self._multiples
        return _Multiples(digits[indices], shifts[indices]).total() * self._divisor

    def shown(self, value: Fraction, outward: int = 0) -> Number:
        """In the type of the weights. A float is rounded up if `outward` is 1, down if it is -1."""
        if self.kind is not float:
            return int(value) if self.kind is int else value
        nearest = float(value)
        return (
            math.nextafter(nearest, outward * math.inf)
            if (value - Fraction(nearest)) * outward > 0
            else nearest
        )


def to_words(whole: NDArray[Any]) -> NDArray[np.uint64]:
    """Python's integers, none of them negative, as the core takes them."""
    return _Multiples(whole, np.zeros(len(whole), np.int64)).words(int(whole.sum()).bit_length())


def from_words(words: NDArray[np.uint64]) -> NDArray[Any]:
    whole = words.astype(object)
    return whole if words.ndim == 1 else (whole[:, 0] << 64) + whole[:, 1]


def _as_array(values: Sequence[Any] | NDArray[Any], labels: Labels) -> NDArray[Any]:
    """Of int64 or float64 where that loses nothing, and otherwise of Python's numbers."""
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind == "i" and values.min(initial=0) > -(2**63):
            return values.astype(np.int64)
        if values.dtype.kind == "f" and np.isfinite(values).all():
            return values.astype(np.float64)
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    given: list[Any] = [
        x if type(x) is int else _number(x, labels, i) for i, x in enumerate(listed)
    ]
    kinds = set(map(type, given))
    if kinds == {float}:
        return np.array(given, dtype=np.float64)
    fits = kinds <= {int} and max(map(abs, given), default=0) < 2**63
    return np.array(given, dtype=np.int64 if fits else object)


def _as_multiples(values: NDArray[Any]) -> tuple[_Multiples, Fraction]:
    """Whole numbers with no common divisor, and what 1 stands for."""
    multiples, shifts, unit = values, np.zeros(len(values), np.int64), Fraction(1)
    if values.dtype == object:
        ratios = [x.as_integer_ratio() for x in values]
        unit /= math.lcm(*{b for _, b in ratios})
        multiples = np.array([a * (unit.denominator // b) for a, b in ratios], dtype=object)
    elif values.dtype.kind == "f" and values.any():
        mantissas, exponents = np.frexp(values)
        multiples = np.ldexp(mantissas, 53).astype(np.int64)
        zeros = np.frexp(np.maximum(multiples & -multiples, 1))[1] - 1
        multiples, exponents = multiples >> zeros, exponents + zeros - 53
        least = int(exponents[values != 0].min())
        shifts, unit = np.where(values != 0, exponents - least, 0), Fraction(2) ** least
    elif values.dtype.kind == "f":
        multiples = values.astype(np.int64)
    divisor = abs(int(np.gcd.reduce(multiples))) or 1 if len(values) else 1
    return _Multiples(multiples // divisor, shifts), unit * divisor


def _number(value: Any, labels: Labels, index: int) -> Number:
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return Fraction(value) if isinstance(value, Fraction | Decimal) else float(value)
    vertex = show(labels.values[index])
    raise ValueError(f"the weight of vertex {vertex} must be a finite number, not {show(value)}")
