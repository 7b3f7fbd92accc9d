"""Refusing a rule that makes too many conflicts, before they are listed."""

import math
from collections.abc import Callable

import numpy as np

from .. import _core
from .labels import Indices

# A sample with so many conflicts shows the whole to within a few per cent. More takes longer.
_ENOUGH_CONFLICTS = 1_000_000
_FIRST_SAMPLE = 1000


def require_room(n: int, conflicts: float) -> None:
    if conflicts > _core.most_edges(n):
        raise ValueError(
            f"about {conflicts:.2g} pairs of the {n} items conflict, and there is room for only "
            f"{_core.most_edges(n):.2g} in the {_core.usable_memory() >> 20} MB that this process "
            "may use, or in any graph"
        )


def require_room_by_sampling(n: int, conflicts_among: Callable[[Indices], int]) -> None:
    """A random part of the items has the square of that part of the conflicts."""
    most = _core.most_edges(n)
    if math.comb(n, 2) <= most:
        return
    largest = round(n * min(1, math.sqrt(_ENOUGH_CONFLICTS / max(most, 1))))
    order, size = np.random.default_rng(0).choice(n, largest, replace=False), _FIRST_SAMPLE
    while True:
        sample = np.sort(order[:size])
        found = conflicts_among(sample)
        estimate = found * math.comb(n, 2) / math.comb(len(sample), 2)
        # A small sample may miss a tight cluster.
        far_below = estimate < most / 10 and size >= largest / 16
        if found >= _ENOUGH_CONFLICTS or size >= largest or far_below:
            return require_room(n, estimate)
        size *= 2
