"""Exact counts and the partition function."""

import math
import numbers
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from .. import _core
from .._arguments import Progress, natural, progress_reporter, real
from .._core import OutOfReach
from ..graph import Graph, as_graph
from ..labels import Indices, Vertices

# In modular products, of which a core does about 10^9 a second.
MAX_OPERATIONS = 3e11
MAX_LISTED = 10**9


def resolve_memory(memory_limit: float | None) -> float:
    if memory_limit is None:
        return min(4e9, _core.usable_memory() / 2)
    return real("memory_limit", memory_limit, positive=True)


@contextmanager
def suggesting(alternative: str) -> Iterator[None]:
    try:
        yield
    except OutOfReach as error:
        raise OutOfReach(f"{error}; {alternative}") from None


class _Tables:
    """A graph's counting tables, from which integers are recovered by Chinese remaindering."""

    def __init__(self, graph: Graph, memory_limit: float | None) -> None:
        self.n = graph.n
        self.memory_limit = resolve_memory(memory_limit)
        self.circuit = _core.Circuit(graph._adjacency, self.memory_limit)

    @cached_property
    def alpha(self) -> int:
        return self.circuit.alpha()

    def bits(self, fugacity: Fraction) -> int:
        """A bound on log2 Z. The floating-point value is off by far less than the bit added."""
        exponent = fugacity.numerator.bit_length() - fugacity.denominator.bit_length()
        return self.circuit.real(float(fugacity / Fraction(2) ** exponent), exponent)[1] + 2

    @staticmethod
    def primes(bits: float, operations_each: float) -> list[int]:
        operations = bits / 30 * (operations_each + bits / 3)
        if operations > MAX_OPERATIONS:
            raise OutOfReach(f"the exact answer would take about {operations:.0e} operations")
        return _core.primes_for(bits)

    def weighted_sum(
        self, fugacity: Fraction, *, moment: bool = False, report: Progress | None = None
    ) -> Fraction:
        """The sum over all sets of fugacity^|S|, or with `moment` of |S| fugacity^|S|."""
        numerator, denominator = fugacity.as_integer_ratio()
        alpha = self.alpha if denominator > 1 else 0
        bits = self.bits(fugacity) + alpha * denominator.bit_length() + self.n.bit_length()
        # A prime that divides the denominator is of no use.
        candidates = self.primes(bits + 2 * denominator.bit_length(), len(self.circuit))
        primes = [p for p in candidates if denominator % p]
        points = [numerator * pow(denominator, -1, p) % p for p in primes]
        residues = self.circuit.residues(moment, primes, points, report)
        scaled = [
            [r * pow(denominator, alpha, p) % p] for r, p in zip(residues, primes, strict=True)
        ]
        return Fraction(_recombine(scaled, primes)[0], denominator**alpha)

    def polynomial(self, report: Progress | None) -> list[int]:
        points = self.alpha + 1
        primes = self.primes(self.bits(Fraction(1)), points * (len(self.circuit) + 8 * points))
        return _recombine(self.circuit.polynomial_residues(primes, report), primes)

    def coefficient(self, k: int, report: Progress | None) -> int:
        if k > self.alpha:
            return 0
        if 10 * k > self.alpha or len(self.circuit) * (4 * k + 60) > self.memory_limit:
            return self.polynomial(report)[k]
        bits = min(self.bits(Fraction(1)), k * self.n.bit_length() + 1)
        primes = self.primes(bits, len(self.circuit) * (20 * k + 50))
        return _recombine([[r] for r in self.circuit.coefficient_residues(primes, k)], primes)[0]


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


def count(
    graph: Any,
    k: int | None = None,
    *,
    memory_limit: float | None = None,
    progress: bool | Progress = False,
) -> int:
    """The number of independent sets, with the empty one, or of those of size k.

    Args:
        memory_limit: In bytes. The default is 4 GB, or half the machine's memory if that is less.

    Raises:
        OutOfReach: With an estimate of the memory or time that it would take.
    """
    graph = as_graph(graph)
    with (
        suggesting("estimate_log_count gives an estimate"),
        progress_reporter(progress, "count") as report,
    ):
        if k is None:
            return int(_Tables(graph, memory_limit).weighted_sum(Fraction(1), report=report))
        k = natural("k", k)
        if k <= 2 or k > graph.n:
            return math.comb(graph.n, k) - (graph.m if k == 2 else 0)
        try:
            return _Tables(graph, memory_limit).coefficient(k, report)
        except OutOfReach:
            if k > 30 or math.comb(graph.n, k) > MAX_LISTED:
                raise
            return _core.SetStream(graph._adjacency, k).count()


def independence_polynomial(
    graph: Any, *, memory_limit: float | None = None, progress: bool | Progress = False
) -> list[int]:
    """The numbers of independent sets of size 0, 1, ..., up to the largest size."""
    with (
        suggesting("estimate_log_count gives an estimate"),
        progress_reporter(progress, "count") as report,
    ):
        return _Tables(as_graph(graph), memory_limit).polynomial(report)


def partition_function(graph: Any, fugacity: Any, *, memory_limit: float | None = None) -> Any:
    """Z, the sum of fugacity^|S| over the independent sets.

    It is an exact Fraction for an integer or Fraction fugacity, and otherwise an mpf: correctly
    rounded for an mpf fugacity, and of about double precision for a float.
    """
    return _thermodynamic(graph, fugacity, memory_limit, mean=False)


def mean_size(graph: Any, fugacity: Any, *, memory_limit: float | None = None) -> Any:
    """The mean size of a set under the hard-core law, of the same type as `partition_function`."""
    return _thermodynamic(graph, fugacity, memory_limit, mean=True)


def _thermodynamic(graph: Any, fugacity: Any, memory_limit: float | None, *, mean: bool) -> Any:
    import mpmath

    precise = hasattr(fugacity, "_mpf_")
    if precise or isinstance(fugacity, numbers.Rational):
        if not 0 < fugacity < math.inf:
            raise ValueError(f"fugacity must be finite and positive, not {fugacity}")
    else:
        fugacity = real("fugacity", fugacity, positive=True)
    with suggesting("estimate_log_partition_function and metropolis give estimates"):
        tables = _Tables(as_graph(graph), memory_limit)
        if isinstance(fugacity, float):
            mantissa, exponent, size = tables.circuit.real(fugacity, 0)
            return mpmath.mpf(size) if mean else mpmath.ldexp(mantissa, exponent)
        ratio = (
            mpmath.libmp.to_rational(fugacity._mpf_)
            if precise
            else (fugacity.numerator, fugacity.denominator)
        )
        exact = Fraction(*map(int, ratio))
        value = tables.weighted_sum(exact)
        if mean:
            value = tables.weighted_sum(exact, moment=True) / value
    return mpmath.fdiv(*value.as_integer_ratio()) if precise else value


def split(graph: Graph, ragged: tuple[Indices, list[int]]) -> list[Vertices]:
    """Sets that the core returns end to end."""
    labels, ends = graph._labels.at(ragged[0]), ragged[1]
    return [labels[begin:end] for begin, end in zip([0, *ends], ends, strict=False)]


def independent_sets(graph: Any, k: int | None = None) -> Iterator[Vertices]:
    """Every independent set, or every one of size k, lazily and once."""
    graph = as_graph(graph)
    stream = _core.SetStream(graph._adjacency, None if k is None else natural("k", k))

    def generate() -> Iterator[Vertices]:
        batch = 1
        while sets := split(graph, stream.take(batch)):
            yield from sets
            batch = min(2 * batch, 4096)

    return generate()
