"""Measurements beside theory. Each function draws on the axes that it is given, and returns them.

In the plots of a sweep's table, points are means over the rows, with bars of two standard errors.
"""

from .claims import (
    collider_success,
    expansion,
    isolated_vertices,
    phase_diagram,
    recovery,
    rigidity,
    typical_counts,
)
from .shattering import (
    cluster_entropy,
    cluster_shares,
    escapes,
    overlap_counts,
    overlap_decay,
    overlap_exponent,
    size_window,
    times,
    trapping,
    traps,
)
from .solutions import progress, solution
from .style import points
from .sweeps import against

__all__ = [
    "against",
    "cluster_entropy",
    "cluster_shares",
    "collider_success",
    "escapes",
    "expansion",
    "isolated_vertices",
    "overlap_counts",
    "overlap_decay",
    "overlap_exponent",
    "phase_diagram",
    "points",
    "progress",
    "recovery",
    "rigidity",
    "size_window",
    "solution",
    "times",
    "trapping",
    "traps",
    "typical_counts",
]
