"""The cavity equations for Poisson degrees, on a grid."""

import math
from collections.abc import Callable

import numpy as np

from ._grid import Grid, Law, Transform
from ._numerics import root

NODES = 1 << 13
ONE_STEP_NODES = 1 << 11
# Each update takes this fraction of the new law. More is quicker, until high fugacities oscillate.
RELAXATION = 0.7
TOLERANCE = 1e-8
# The bound is stationary in the law, so its error is the square of this.
ONE_STEP_TOLERANCE = 1e-4
MOST_ITERATIONS = 3000
# Beyond e^40 the density no longer changes.
LARGEST_LOG_FUGACITY = 40


class Tree:
    """The law of the messages on a tree of mean degree d. Each solution starts from the last."""

    def __init__(self, d: float, reach: float, nodes: int | None = None) -> None:
        self.d, self.grid = d, Grid(nodes or NODES, reach)
        self.log_fugacity, self._chances = 0.0, -np.expm1(-self.grid.values)
        self.messages = self.grid.law(np.array([math.log1p(math.log1p(d) / d)]), np.ones(1))

    def _transform_of_sums(self) -> Transform:
        return np.exp(self.d * (self.grid.transform(self.messages) - 1))

    def _iterate(self, values: Callable[[Law], Law], relaxation: float, tolerance: float) -> None:
        """values(law of the sums) gives the message for each sum."""
        patience, earlier = 20, math.inf
        for iteration in range(MOST_ITERATIONS):
            sums = self.grid.invert(self._transform_of_sums())
            change = self.grid.messages(values(sums), sums) - self.messages
            self.messages = self.messages + relaxation * change
            # How far the mass moves, in eta.
            moved = np.sum(np.abs(np.cumsum(change[::-1])[-2::-1] * np.diff(self._chances)))
            if moved < tolerance * self.moment(1):
                return
            if iteration % patience == 0:
                relaxation, earlier = relaxation / 2 if moved > 0.9 * earlier else relaxation, moved
        raise ArithmeticError(f"the cavity equations did not converge at d = {self.d}")

    def solve(self, log_fugacity: float) -> None:
        """The replica-symmetric law. A rise in the mean message lowers the next by d times the
        density, so each update allows beforehand for its own effect on the mean."""
        self.log_fugacity = log_fugacity

        def values(sums: Law) -> Law:
            tuned = self.grid.tune(sums, log_fugacity, self.moment(1), 1 / self.d)
            return np.log1p(self.grid.odds(tuned))

        self._iterate(values, RELAXATION, TOLERANCE)

    def moment(self, power: int) -> float:
        """Of the marginals. The first is the density."""
        return float(np.sum(self.messages * self._chances**power))

    def log_partition_function(self) -> float:
        return self._functional(float(np.logaddexp(0, self.log_fugacity)), 1)

    def _functional(self, largest: float, shrink: float) -> float:
        sums = self.grid.invert(self._transform_of_sums())
        vertex = float(np.sum(sums * np.log1p(self.grid.odds(self.log_fugacity))))
        return vertex - self.d / 2 * self.grid.edge_term(
            self.messages, self.messages, largest, shrink
        )

    def growth(self, power: int) -> float:
        """The factor by which the mean of this power of a small disturbance grows in one level."""
        odds = self.grid.odds(self.log_fugacity)
        sums, slopes = self.d * self._transform_of_sums(), (odds / (1 + odds)) ** power
        weighted, factor = self.messages, 0.0
        for _ in range(MOST_ITERATIONS):
            incoming = self.grid.invert(sums * self.grid.transform(weighted))
            grown = self.grid.law(np.log1p(odds), incoming * slopes)
            previous, factor = factor, float(grown.sum())
            # Half of the old law stays, since disturbances alternate between low and high messages.
            weighted = (weighted + grown / factor) / 2
            if abs(factor - previous) < TOLERANCE:
                break
        return factor

    def one_step_bound(self, y: float) -> float:
        """With one step of replica-symmetry breaking at infinite fugacity, a message is the chance
        that its sender is frozen into the set."""
        self.log_fugacity = math.log(math.expm1(y))
        thawed = np.maximum(self._chances, 1e-300)
        values = np.log1p(self.grid.odds(self.log_fugacity)) - np.log(thawed)
        self._iterate(lambda _: values, 1 / (1 + math.log1p(self.d)), ONE_STEP_TOLERANCE)
        return self._functional(float(self.grid.values[-1]), -math.expm1(-y)) / y


def solve_for(d: float, miss: Callable[[Tree], float]) -> Tree:
    """The solution at which `miss`, which rises with the fugacity, is 0, or else the densest."""

    def at(log_fugacity: float) -> float:
        tree.solve(float(log_fugacity))
        return miss(tree)

    tree = Tree(d, 0)
    high = 0.0
    while at(high) < 0:
        if high >= LARGEST_LOG_FUGACITY:
            return tree
        high += 4
        tree = Tree(d, high)
    low = high - 4
    while at(low) > 0:
        low -= 4
    # The root's tolerance is relative, so the argument is kept away from 0.
    at(root(lambda x: at(x + low - 1), 1, high - low + 1, precision=0.07) + low - 1)
    return tree


def independence_ratio(d: float) -> float:
    """The least bound over y, by golden section. Just above d = e it lies at the largest y."""
    low, high, shrink = 2.0, max(12, math.log(d) + 5), (math.sqrt(5) - 1) / 2
    tree = Tree(d, high, ONE_STEP_NODES // 4)
    y = high - shrink * (high - low)
    least = tree.one_step_bound(y)
    while abs(high - low) > 0.04:
        other = low + high - y
        if (bound := tree.one_step_bound(other)) < least:
            y, other, least = other, y, bound
        low, high = (other, high) if other < y else (low, other)
    # The error of a grid falls as the square of its step.
    coarse, fine = (Tree(d, y, ONE_STEP_NODES // part).one_step_bound(y) for part in (2, 1))
    return fine + (fine - coarse) / 3
