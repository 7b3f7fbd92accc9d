"""A graph's counting tables, and the exact integers that come from them."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Progress, real, resolve_threads
from .._core import OutOfReach
from ..graph import Graph

# In modular products, of which a core does about 10^9 a second.
MAX_OPERATIONS = 3e11
# The core holds up to this many levels without memory of their own, and is then much quicker.
FEW_LEVELS = 4
# A size within this part of 0 or of the largest is counted without the whole polynomial.
NEAR = 0.1
CONSTANT, SUM, PRODUCT = range(3)


def resolve_memory(memory_limit: float | None) -> float:
    if memory_limit is None:
        return min(4e9, _core.usable_memory() / 2)
    return real("memory_limit", memory_limit, positive=True)


class suggesting:
    """Adds an alternative to a refusal. A generator would cost as much as a small count."""

    def __init__(self, alternative: str) -> None:
        self._alternative = alternative

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, OutOfReach):
            raise OutOfReach(f"{error}; {self._alternative}") from None


class Tables:
    """Fugacities are given as one for all vertices, or one for each.

    Args:
        integers: Whether they are for `levels` or a whole fugacity, whose numbers may be long.
    """

    def __init__(
        self,
        graph: Graph,
        memory_limit: float | None,
        threads: int | None,
        report: Progress | None = None,
        *,
        integers: bool,
    ) -> None:
        self.graph, self.report = graph, report
        self.core = _core.Tables(
            graph._adjacency, integers, resolve_memory(memory_limit), resolve_threads(threads)
        )

    @cached_property
    def alpha(self) -> int:
        return self.core.alpha()

    def levels(self, count: int) -> list[tuple[int, int]]:
        """The best values, in the core's unit of weight, with their numbers of sets."""
        try:
            words = self.graph._signed_words()
            values, program, lines = self.core.levels(words, count, self.report)
        except OutOfReach:
            # Many levels of long numbers need a circuit, and the polynomial does not.
            if self.graph.weights is not None or count <= FEW_LEVELS:
                raise
            return list(enumerate(self.polynomial()))[::-1][:count]
        return list(zip(values, _run(program, lines), strict=True))

    def bits(self, fugacities: Sequence[Fraction]) -> int:
        """A bound on log2 Z. The floating-point value is off by far less than the bit added."""
        exponents = [x.numerator.bit_length() - x.denominator.bit_length() for x in fugacities]
        mantissas = [
            float(x / Fraction(2) ** e) for x, e in zip(fugacities, exponents, strict=True)
        ]
        return self.core.real(mantissas, exponents)[1] + 2

    def weighted_sum(self, fugacities: Sequence[Fraction], *, moment: bool = False) -> Fraction:
        """Z, or with `moment` the same sum with each term multiplied by its set's size."""
        first = fugacities[0]
        if len(set(fugacities)) == first.denominator == 1 and first < 2**64 and not moment:
            return Fraction(self.total(int(first)))
        return self._by_residues(fugacities, moment=moment)

    def total(self, fugacity: int = 1) -> int:
        """Z, for a fugacity of one word."""
        found = self.core.integer(fugacity, self.report)
        if found is None:
            return int(self._by_residues([Fraction(fugacity)], moment=False))
        return found if isinstance(found, int) else _run(found[0], [found[1]])[0]

    def _by_residues(self, fugacities: Sequence[Fraction], *, moment: bool) -> Fraction:
        kinds = {value: kind for kind, value in enumerate(dict.fromkeys(fugacities))}
        common = math.lcm(*(value.denominator for value in kinds))
        # Either of two numbers clears every denominator.
        scale = common**self.alpha if common > 1 and 2 * len(kinds) < self.graph.n else None
        scale = scale or math.prod(value.denominator for value in fugacities) ** (
            self.graph.n // len(fugacities)
        )
        bits = self.bits(fugacities) + scale.bit_length() + self.graph.n.bit_length()
        # A prime that divides a denominator is of no use.
        candidates = _primes(bits + 2 * common.bit_length(), self.core.work() + 1000 * len(kinds))
        primes = [p for p in candidates if common % p]
        points = [x.numerator * pow(x.denominator, -1, p) % p for p in primes for x in kinds]
        residues = self.core.residues(
            moment, primes, points, [kinds[x] for x in fugacities], self.report
        )
        return Fraction(
            _recombine(
                [[r * (scale % p) % p] for r, p in zip(residues, primes, strict=True)], primes
            )[0],
            scale,
        )

    def polynomial(self) -> list[int]:
        """No count is below its residue, so residues that add up to the total are the counts."""
        points = self.alpha + 1
        operations = points * (self.core.work() + 8 * points)
        _primes(self.alpha, operations)  # The subsets of one set may already be too many.
        total = self.total()
        primes = _primes(total.bit_length(), operations)
        residues: list[list[int]] = []
        for used in (len(_primes((total // points).bit_length(), 0)), len(primes)):
            residues += self.core.polynomial_residues(
                primes[len(residues) : used], self.alpha, self.report
            )
            counts = _recombine(residues, primes[:used])
            if sum(counts) == total:
                break
        return counts

    def coefficient(self, k: int) -> int:
        """Each size below the largest is a level, so near the largest a few levels give it."""
        n, m = self.graph.n, self.graph.m
        if k > NEAR * n * n / (n + 2 * m):  # Turan's bound on the largest size.
            levels = dict(self.levels(2))
            self.alpha = max(levels)
            below = self.alpha - k
            if 2 <= below < max(FEW_LEVELS, min(NEAR * self.alpha, 100)):
                levels = dict(self.levels(below + 1))
            if below < len(levels):
                return levels.get(k, 0)
            if k > NEAR * self.alpha:
                return self.polynomial()[k]
        primes = _primes(k * n.bit_length() + 1, self.core.work() * (20 * k + 50))
        return _recombine([[r] for r in self.core.coefficient_residues(primes, k)], primes)[0]


def _primes(bits: float, operations_each: float) -> list[int]:
    operations = bits / 30 * (operations_each + bits / 3)
    if operations > MAX_OPERATIONS:
        raise OutOfReach(f"the exact answer would take about {operations:.0e} operations")
    return _core.primes_for(bits)


def _run(program: NDArray[np.uint64], wanted: list[int]) -> list[int]:
    """The numbers of some lines of a program. Others are computed if needed, and kept while so."""
    lines, last_use = program.tolist(), dict.fromkeys(wanted, len(program))
    for line in reversed(range(len(lines))):
        if line in last_use and lines[line][0] != CONSTANT:
            for operand in lines[line][1:]:
                last_use.setdefault(operand, line)
    numbers: dict[int, int] = {}
    for line in sorted(last_use):
        operation, first, second = lines[line]
        if operation == CONSTANT:
            numbers[line] = first << 64 | second
            continue
        a, b = numbers[first], numbers[second]
        numbers[line] = a + b if operation == SUM else a * b
        for operand in {first, second}:
            if last_use[operand] == line:
                del numbers[operand]
    return [numbers[line] for line in wanted]


def _recombine(residues: Sequence[Sequence[int]], primes: list[int]) -> list[int]:
    """For each column, the number below the product of the primes that has those residues."""
    product = math.prod(primes)

    def terms(first: int, last: int) -> tuple[Any, int]:
        if last - first == 1:
            p = primes[first]
            return np.array(residues[first], dtype=object) * pow(product % (p * p) // p, -1, p), p
        (left, a), (right, b) = terms(first, (first + last) // 2), terms((first + last) // 2, last)
        return left * b + right * a, a * b

    return list(terms(0, len(primes))[0] % product)
