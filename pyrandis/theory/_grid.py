"""The laws of cavity messages, held on a grid.

A message is u = -ln(1 - eta), where eta is the chance that its sender is in the set once its
receiver is removed. A vertex whose messages sum to S sends ln(1 + fugacity e^-S). The law of a sum
is a product of Fourier transforms, so there is no sampling noise.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Law: TypeAlias = NDArray[np.float64]
Transform: TypeAlias = NDArray[np.complex128]

# Laws are damped by e^-DAMPING over the span before a transform. More suppresses the sums that wrap
# round, and magnifies the rounding errors of large sums.
DAMPING = 26
# Sums beyond this fraction of the span count as infinite.
USED = 5 / 8


class Grid:
    """For fugacities up to e^`reach`. A law's missing mass is at infinity."""

    def __init__(self, nodes: int, reach: float) -> None:
        # A sum that exceeds ln(fugacity) by 24 makes a message of no consequence.
        span = (max(reach, 0) + 24) / USED
        self.nodes, self.step = nodes, span / nodes
        self.values = np.arange(int(nodes * USED)) * self.step
        self._damping = np.exp(-DAMPING / span * self.values)

    def law(self, values: Any, masses: Any) -> Law:
        """Shares each mass between two nodes, so that the mean of e^-u stays as it is."""
        values = np.minimum(values, self.values[-2])
        below = (values / self.step).astype(np.int64)
        upper = masses * np.expm1(below * self.step - values) / math.expm1(-self.step)
        size = len(self.values)
        law = np.bincount(below, masses - upper, size) + np.bincount(below + 1, upper, size)
        return law.astype(np.float64, copy=False)

    def messages(self, values: Any, sums: Law) -> Law:
        """The law of the messages, given the value for each sum. An infinite sum sends 0."""
        law = self.law(values, sums)
        law[0] += 1 - sums.sum()
        return law

    def transform(self, law: Law) -> Transform:
        return np.fft.rfft(law * self._damping, self.nodes)

    def invert(self, transform: Transform) -> Law:
        return np.fft.irfft(transform, self.nodes)[: len(self.values)] / self._damping

    def odds(self, log_fugacity: float) -> Law:
        """That a vertex is in the set, for each sum."""
        return np.exp(log_fugacity - self.values)

    def edge_term(self, first: Law, second: Law, largest: float, shrink: float = 1) -> float:
        """The mean of ln(1 - shrink eta eta'), for messages that are at most `largest`."""
        count = min(int(largest / self.step) + 2, len(self.values))
        absent = 1 - math.sqrt(shrink) + math.sqrt(shrink) * np.exp(-self.values[:count])
        terms = np.log(absent[:, None] + np.outer(1 - absent, absent))
        return float(np.einsum("i,ij,j", first[:count], terms, second[:count]))

    def tune(self, sums: Law, log_fugacity: float, density: float, stiffness: float = 0) -> float:
        """The ln(fugacity) at which these sums give the density, by Newton's method. With a
        `stiffness`, the two misses are in that ratio instead, and opposite."""
        tuned = log_fugacity
        for _ in range(50):
            odds = self.odds(tuned)
            chances = odds / (1 + odds)
            miss = np.sum(sums * chances) - density + stiffness * (tuned - log_fugacity)
            change = float(miss / (np.sum(sums * chances / (1 + odds)) + stiffness))
            tuned -= min(max(change, -1), 1)
            if abs(change) < 1e-6:
                break
        return tuned
