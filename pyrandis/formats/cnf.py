"""A DIMACS CNF formula, as the graph whose full sets are its satisfying assignments."""

import io
import re

import numpy as np

from .. import _core
from ..graph.labels import Indices, Labels
from ..graph.source import Formula, Source
from .tables.cells import Row

_HEADER = re.compile(r"p\s+cnf\s+(\d{1,18})\s+(\d{1,18})")
_LITERALS = re.compile(r"(?:[+-]?[0-9]{1,18}(?:\s+|$))*+")


def read_cnf(text: str) -> Source:
    """A vertex for each literal of each clause, numbered from 1 in the order of the file. Those of
    one clause are adjacent, and so are opposite literals."""
    variables, announced, numbers = _parse(text)
    if len(numbers) and numbers[-1] != 0:
        numbers = np.append(numbers, 0)  # The last clause need not be closed.
    ends = numbers == 0
    literals, clause_of, clauses = numbers[~ends], np.cumsum(ends)[~ends], int(ends.sum())
    if clauses != announced:
        remark = "; it may be cut short" if clauses < announced else ""
        raise ValueError(
            f"the header announces {announced} clauses but the file has {clauses}{remark}"
        )
    n = len(literals)
    _core.require_within_limits(max(n, variables), 0)
    memberships = np.column_stack([np.arange(n), clause_of])
    within = _core.from_groups(n, clauses, memberships).edges()
    return Source.of_pairs(
        Labels(range(1, n + 1)),
        np.vstack([within, _opposites(literals)]),
        memberships=memberships,
        formula=Formula(variables, clauses, literals),
        reading=f"a formula of {variables} variables and {clauses} clauses",
    )


def _parse(text: str) -> tuple[int, int, Indices]:
    header, numbers = None, []
    for number, line in enumerate(map(str.strip, io.StringIO(text, newline=None)), 1):
        if line.startswith("%") and header:  # SATLIB's files end with % and a stray 0.
            break
        if not line or line.startswith("c"):
            continue
        if header is None:
            if not (header := _HEADER.fullmatch(line)):
                raise Row(number, [line]).fault("is not a header such as 'p cnf 3 2'")
            continue
        if not _LITERALS.fullmatch(line):
            raise Row(number, [line]).fault("is not a row of literals")
        row = list(map(int, line.split()))
        if max(map(abs, row)) > int(header[1]):
            raise Row(number, [line]).fault(f"has a variable beyond the {header[1]} of the header")
        numbers += row
    if header is None:
        raise ValueError("the file has no header such as 'p cnf 3 2'")
    return int(header[1]), int(header[2]), np.array(numbers, dtype=np.int64)


def _opposites(literals: Indices) -> Indices:
    """Each positive occurrence, paired with each negative one of its variable."""
    order, positive = np.argsort(literals), np.flatnonzero(literals > 0)
    first = np.searchsorted(literals[order], -literals[positive])
    counts = np.searchsorted(literals[order], -literals[positive], side="right") - first
    _core.require_within_limits(len(literals), int(counts.sum()))
    rank_in_run = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    negative = order[np.repeat(first, counts) + rank_in_run]
    return np.column_stack([np.repeat(positive, counts), negative])
