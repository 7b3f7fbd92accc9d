"""Time to solution, as annealers are compared (Ronnow and others, "Defining and detecting quantum
speedup", 2014)."""

import math

from .._arguments import natural, real

WANTED = 0.99
CONFIDENCE = 0.95


def time_to_solution(successes: int, runs: int, seconds: float) -> tuple[float, float, float]:
    """The time for enough runs of `seconds` each that one succeeds with probability 0.99, and the
    ends of its 95% confidence interval. It is infinite without a success.

    The interval is Clopper and Pearson's for the chance of success.
    """
    from scipy.special import betaincinv

    runs, seconds = natural("runs", runs, 1), real("seconds", seconds)
    successes, tail = natural("successes", successes, most=runs), (1 - CONFIDENCE) / 2
    failures = runs - successes
    least = betaincinv(successes, failures + 1, tail) if successes else 0
    most = betaincinv(successes + 1, failures, 1 - tail) if failures else 1

    def time(chance: float) -> float:
        if chance >= WANTED:
            return seconds
        return seconds * math.log1p(-WANTED) / math.log1p(-chance) if chance else math.inf

    return time(successes / runs), time(most), time(least)
