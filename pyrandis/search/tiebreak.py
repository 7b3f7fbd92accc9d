"""Two objectives as one: a weight counts for more than all the numbers that break ties."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..graph.weights import WIDE_BITS, Weights, to_words


class Tiebreak:
    """A set of value x and tiebreak t has the *joint* value factor * x + t."""

    def __init__(self, values: NDArray[Any], tiebreak: Weights, sign: int, eligible: Any) -> None:
        """`values` are whole and at least 0. Only the `eligible` vertices may be chosen."""
        room = WIDE_BITS - 2 - (int(values.sum()) + 1).bit_length()
        ties = sign * tiebreak.multiples() * eligible
        if _bits(ties) > room and tiebreak.kind is float:
            ties = sign * _as_written(tiebreak.values) * eligible
        excess = max(0, _bits(ties) - room)
        self.exact = excess == 0
        """Whether the joint values can tell all totals of the tiebreak apart."""
        ties = np.sign(ties) * (np.abs(ties) >> excess)
        self._least = int(np.minimum(ties, 0).sum())
        self._factor = int(np.abs(ties).sum()) + 1
        self.joint = np.maximum(self._factor * values + ties, 0)

    def words(self) -> NDArray[np.uint64]:
        return to_words(self.joint)

    def value_of(self, joint: int) -> int:
        return (joint - self._least) // self._factor

    def least_joint(self, value: int) -> int:
        """Any set with a smaller joint value has a smaller value."""
        return self._factor * value + self._least


def _bits(ties: NDArray[Any]) -> int:
    return int(np.abs(ties).sum()).bit_length()


def _as_written(floats: NDArray[Any]) -> NDArray[Any]:
    """In units of the last decimal place. As a float 4.3 takes 53 bits, and as 43 only six."""
    distinct, places = np.unique(floats, return_inverse=True)
    decimals = np.array([Fraction(str(x)) for x in distinct.tolist()], dtype=object)
    return Weights.of(decimals).multiples()[places]
