"""Vertex weights, held exactly."""

import math
import numbers
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from . import _core
from .labels import Indices, Labels, show

Number: TypeAlias = int | float | Fraction


class Weights:
    """The weights as given, and as integers over one denominator for the core to add."""

    def __init__(self, values: Sequence[Any], labels: Labels) -> None:
        if len(values) != len(labels):
            raise ValueError(
                f"weights must have {len(labels)} entries, one a vertex, not {len(values)}"
            )
        given: list[Any] = [
            x if type(x) is int else _number(x, labels, i) for i, x in enumerate(values)
        ]
        kinds = set(map(type, given))
        self.kind: type = Fraction if Fraction in kinds else float if float in kinds else int
        plain = kinds <= {float} or (kinds == {int} and max(map(abs, given)) < 2**63)
        self.values = np.array(given, dtype=self.kind if plain else object)
        self.values.flags.writeable = False

        ratios = [x.as_integer_ratio() for x in given]
        self.denominator = math.lcm(*{b for _, b in ratios})
        self.numerators = np.array([a * (self.denominator // b) for a, b in ratios], dtype=object)
        if np.abs(self.numerators).sum() > self.denominator * 10**300:
            raise ValueError("the weights must sum to at most 1e300 in absolute value")
        # Only weights that differ by some twenty orders of magnitude need a shift. It rounds up,
        # so the core's bound still holds, and a set is called optimal only if it meets that bound.
        positive = np.maximum(self.numerators, 0)
        self.shift = max(0, int(positive.sum()).bit_length() + 1 - _core.weight_bits)
        shifted = -(-positive >> self.shift)
        self.words = np.column_stack([shifted >> 64, shifted & (2**64 - 1)]).astype(np.uint64)

    def total(self, indices: Indices | slice) -> Fraction:
        return Fraction(int(self.numerators[indices].sum()), self.denominator)

    @property
    def unit(self) -> Fraction:
        """The weight that 1 stands for in the core."""
        return Fraction(2**self.shift, self.denominator)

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


def _number(value: Any, labels: Labels, index: int) -> Number:
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return Fraction(value) if isinstance(value, Fraction | Decimal) else float(value)
    vertex = show(labels.values[index])
    raise ValueError(f"the weight of vertex {vertex} must be a finite number, not {show(value)}")
