"""The cavity equations for regular graphs."""

import math

import numpy as np

from ._grid import Grid
from ._numerics import root

NODES = 1 << 13
# At first the center follows this fraction of each correction, to end near the depth asked for.
DRIFT, DRIFTING_ITERATIONS = 0.1, 30
TOLERANCE = 1e-7
MOST_ITERATIONS = 600


def log_fugacity(d: float, density: float) -> float:
    return math.log(density) + (d - 1) * math.log1p(-density) - d * math.log1p(-2 * density)


def entropy(d: float, density: float) -> float:
    """Each vertex's entropy, less the mutual information across each edge."""
    outside, neither = 1 - density, 1 - 2 * density
    edge = neither * math.log1p(-2 * density) if neither else 0
    return -density * math.log(density) + (d - 1) * outside * math.log1p(-density) - d / 2 * edge


def density(d: float, fugacity: float) -> float:
    """The odds R of a message solve R (1 + R)^(d - 1) = fugacity."""
    target = math.log(fugacity)
    low = min(target, 0) - math.log(d) - 2

    def miss(x: float) -> float:
        log_odds = float(x) + low - 1
        return log_odds + (d - 1) * float(np.logaddexp(0, log_odds)) - target

    return 1 / (2 + math.exp(1 - low - float(root(miss, 1, target - low + 2, precision=0.35))))


class Clusters:
    """The laws of the messages from inside and from outside an equilibrium set."""

    def __init__(self, d: float, density: float) -> None:
        self.d, self.log_density = d, math.log(density)
        self.grid = Grid(NODES, log_fugacity(d, density) + 2)
        self.inside = self.grid.law(np.array([log_fugacity(d, density)]), np.ones(1))
        self.outside = self.grid.law(np.zeros(1), np.ones(1))

    def hold(self, depth: float) -> list[float]:
        """Steers the density to the fixed point near this depth. Returns its depth, density,
        overlap and complexity."""
        center, grid = self.log_density, self.grid
        # In ln(density), for a unit of depth. Shallow clusters are lost with less, and deep ones
        # oscillate with more.
        gain, last = min(max(math.exp(-depth), 0.05), 0.25), math.inf
        for iteration in range(MOST_ITERATIONS):
            density = math.exp(self.log_density)
            chance = density / (1 - density)
            to_inside = grid.transform(self.outside)
            to_outside = chance * grid.transform(self.inside) + (1 - chance) * to_inside
            powers = [np.exp((self.d - 1) * np.log(law)) for law in (to_inside, to_outside)]
            inside, outside = map(grid.invert, powers)
            # The mean message would run away, so the fugacity is tuned to hold it. At the fixed
            # point the tuned fugacity is the true one.
            mixed = chance * inside + (1 - chance) * outside
            odds = grid.odds(grid.tune(mixed, log_fugacity(self.d, density), chance))
            self.inside, self.outside = (
                grid.messages(np.log1p(odds), law) for law in (inside, outside)
            )
            kept = float(np.sum(inside * odds / (1 + odds)))
            reached = math.log((1 - chance) / (1 - kept))
            correction = gain * min(max(reached - depth, -1), 1)
            center -= DRIFT * correction if iteration < DRIFTING_ITERATIONS else 0
            self.log_density = center - correction
            if abs(reached - last) < TOLERANCE:
                break
            last = reached

        fugacity = log_fugacity(self.d, density)
        odds = grid.odds(fugacity)
        members = grid.invert(powers[0] * to_inside)
        whole = density * members + (1 - density) * grid.invert(powers[1] * to_outside)
        senders = 2 * density * self.inside + (1 - 2 * density) * self.outside
        edge = grid.edge_term(senders, self.outside, fugacity + 1)
        cluster = float(np.sum(whole * np.log1p(odds))) - self.d / 2 * edge
        complexity = entropy(self.d, density) + density * fugacity - cluster
        return [reached, density, float(np.sum(members * odds / (1 + odds))), complexity]
