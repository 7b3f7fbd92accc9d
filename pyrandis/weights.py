"""Vertex weights, held exactly."""

import math
import numbers
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from .labels import Indices, Labels, show

Number: TypeAlias = int | float | Fraction

NARROW_BITS, WIDE_BITS = _core.weight_bits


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
        if int(np.abs(self._multiples).sum()) * self._divisor > 10**300:
            raise ValueError("the weights must sum to at most 1e300 in absolute value")
        positive = np.maximum(self._multiples, 0)
        bits = int(positive.sum()).bit_length()
        # Only weights that differ by some twenty orders of magnitude need a shift. It rounds up,
        # so the core's bound still holds, and a set is called optimal only if it meets that bound.
        self.shift = max(0, bits + 1 - WIDE_BITS)
        self.unit = self._divisor * 2**self.shift
        """The weight that 1 stands for in the core."""
        shifted = -(-positive.astype(object) >> self.shift) if self.shift else positive
        self.words = _as_words(shifted, bits)
        """For the core: one word for each vertex, or a high and a low one."""

    def signed_words(self) -> NDArray[np.uint64]:
        """As `words`, for the calls in which every weight counts, to its last digit."""
        bits = int(np.abs(self._multiples).sum()).bit_length()
        if bits >= WIDE_BITS:
            raise _core.OutOfReach(
                f"telling all sums of these weights apart takes {bits} bits, and the limit is "
                f"{WIDE_BITS - 1}; round them to fewer digits"
            )
        return _as_words(self._multiples, bits)

    def total(self, indices: Indices | slice) -> Fraction:
        return int(self._multiples[indices].sum()) * self._divisor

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


def _as_words(multiples: NDArray[Any], bits: int) -> NDArray[np.uint64]:
    """In two's complement, for numbers whose absolute values sum to so many bits."""
    if bits <= NARROW_BITS:
        return multiples.astype(np.int64).view(np.uint64)
    whole = multiples.astype(object)
    return np.array(np.column_stack([whole >> 64, whole]) & (2**64 - 1), dtype=np.uint64)


def _as_array(values: Sequence[Any] | NDArray[Any], labels: Labels) -> NDArray[Any]:
    """Of int64 or float64 where that loses nothing, and otherwise of Python's numbers."""
    if isinstance(values, np.ndarray) and values.ndim == 1:
        if values.dtype.kind == "i":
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


def _as_multiples(values: NDArray[Any]) -> tuple[NDArray[Any], Fraction]:
    """Whole numbers with no common divisor, as int64 if no sum overflows, and what 1 stands for."""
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
    multiples = multiples // divisor
    largest = max(int(multiples.max(initial=0)), -int(multiples.min(initial=0)))
    fits = (largest << int(shifts.max(initial=0))) * len(values) < 2**63
    kind = np.int64 if fits else object
    return multiples.astype(kind) << shifts.astype(kind), unit * divisor


def _number(value: Any, labels: Labels, index: int) -> Number:
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return Fraction(value) if isinstance(value, Fraction | Decimal) else float(value)
    vertex = show(labels.values[index])
    raise ValueError(f"the weight of vertex {vertex} must be a finite number, not {show(value)}")
