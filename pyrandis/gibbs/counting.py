"""Exact counts and the partition function."""

import math
import numbers
from fractions import Fraction
from typing import Any

from .. import _core
from .._arguments import Progress, natural, progress_reporter, resolve_threads
from .._core import OutOfReach
from ..graph import as_graph, as_weighted_graph
from ..graph.weights import Number
from ..search import rules_out
from .fugacities import Support
from .tables import Tables, resolve_memory, suggesting

MAX_LISTED = 10**9
MAX_LEVELS = 10**6
# Above this density, cliques are counted sooner as the sets of the complement.
DENSE = 0.65


def count(
    graph: Any,
    k: int | None = None,
    *,
    memory_limit: float | None = None,
    threads: int | None = None,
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
            return Tables(graph, memory_limit, threads, report, integers=True).total()
        k = natural("k", k)
        if k <= 2 or k > graph.n:
            return math.comb(graph.n, k) - (graph.m if k == 2 else 0)
        if rules_out(graph, k):
            return 0
        try:
            return Tables(graph, memory_limit, threads, report, integers=k > 1000).coefficient(k)
        except OutOfReach:
            if k > 30 or math.comb(graph.n, k) > MAX_LISTED:
                raise
            return _core.independent_sets(graph._adjacency, k).count()


def count_cliques(
    graph: Any,
    k: int | None = None,
    *,
    memory_limit: float | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> int:
    """The number of cliques, with the empty one, or of those of size k.

    Raises:
        OutOfReach: As `count`, if the graph is dense.
    """
    graph, k = as_graph(graph), None if k is None else natural("k", k)
    if graph.m > DENSE * math.comb(graph.n, 2):
        options: Any = {"memory_limit": memory_limit, "threads": threads, "progress": progress}
        return count(graph.complement(), k, **options)
    resolve_memory(memory_limit)
    with progress_reporter(progress, "count") as report:
        most = graph.n if k is None else k
        tables = _core.clique_leaves(graph._adjacency, most, resolve_threads(threads), report)
    total = 0 if k else 1
    for held, row in (entry for table in tables for entry in enumerate(table)):
        for pivots, leaves in enumerate(row):
            if k is None:
                total += leaves << pivots
            elif held <= k:
                total += leaves * math.comb(pivots, k - held)
    return total


def independence_polynomial(
    graph: Any,
    *,
    memory_limit: float | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> list[int]:
    """The numbers of independent sets of size 0, 1, ..., up to the largest size."""
    with (
        suggesting("degeneracies counts the largest sizes, and estimate_log_count estimates any"),
        progress_reporter(progress, "count") as report,
    ):
        return Tables(as_graph(graph), memory_limit, threads, report, integers=False).polynomial()


def degeneracies(
    graph: Any,
    levels: int = 2,
    *,
    weights: Any = None,
    memory_limit: float | None = None,
    threads: int | None = None,
    progress: bool | Progress = False,
) -> list[tuple[Number, int]]:
    """The greatest sizes or weights that a set can have, falling, each with its number of sets.

    The list is shorter than `levels` only if there are no more values. Every independent set
    counts, also one that has a vertex of weight 0 or less.

    Args:
        weights: As for `Graph`, in place of the graph's own.

    Raises:
        OutOfReach: As `count`.
    """
    graph, levels = as_weighted_graph(graph, weights), natural("levels", levels, 1, MAX_LEVELS)
    with (
        suggesting("best_sets lists the best sets of larger graphs"),
        progress_reporter(progress, "count") as report,
    ):
        found = Tables(graph, memory_limit, threads, report, integers=True).levels(levels)
    scale = graph._weights
    return [(scale.shown(scale.unit * value) if scale else value, sets) for value, sets in found]


def partition_function(
    graph: Any, fugacity: Any, *, memory_limit: float | None = None, threads: int | None = None
) -> Any:
    """Z, the sum over the independent sets of the product of their vertices' fugacities.

    It is an exact Fraction for integers and Fractions, and otherwise an mpf: correctly rounded for
    an mpf fugacity, and of about double precision for a float.

    Args:
        fugacity: One number, or one for each vertex: a sequence in vertex order or a mapping.
    """
    return _thermodynamic(graph, fugacity, memory_limit, threads, mean=False)


def mean_size(
    graph: Any, fugacity: Any, *, memory_limit: float | None = None, threads: int | None = None
) -> Any:
    """The mean size of a set under the hard-core law, as for `partition_function`."""
    return _thermodynamic(graph, fugacity, memory_limit, threads, mean=True)


def _thermodynamic(
    graph: Any, fugacity: Any, memory_limit: float | None, threads: int | None, *, mean: bool
) -> Any:
    import mpmath

    support = Support(graph, fugacity)
    rational = all(isinstance(value, numbers.Rational) for value in support.given)
    precise = all(
        isinstance(value, numbers.Rational) or hasattr(value, "_mpf_") for value in support.given
    )
    with suggesting("estimate_log_partition_function and metropolis give estimates"):
        whole = rational and not mean and len(support.given) == 1 and support.given[0] % 1 == 0
        tables = Tables(support.graph, memory_limit, threads, integers=whole)
        if not precise:
            floats = support.floats()
            mantissa, exponent, size = tables.core.real(floats, [0] * len(floats))
            return mpmath.mpf(size) if mean else mpmath.ldexp(mantissa, exponent)
        exact = list(map(_as_fraction, support.fugacities))
        value = tables.weighted_sum(exact)
        if mean:
            value = tables.weighted_sum(exact, moment=True) / value
    return value if rational else mpmath.fdiv(*value.as_integer_ratio())


def _as_fraction(value: Any) -> Fraction:
    import mpmath

    precise = hasattr(value, "_mpf_")
    ratio = (
        mpmath.libmp.to_rational(value._mpf_) if precise else (value.numerator, value.denominator)
    )
    return Fraction(*map(int, ratio))
