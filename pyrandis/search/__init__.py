"""Finding the best sets."""

from .repairing import repair
from .solution import Interrupted, Solution
from .solving import (
    METHODS,
    SOLVERS,
    EffortOptions,
    max_clique,
    min_vertex_cover,
    recovery,
    rules_out,
    solve,
    with_defaults,
)

__all__ = [
    "METHODS",
    "SOLVERS",
    "EffortOptions",
    "Interrupted",
    "Solution",
    "max_clique",
    "min_vertex_cover",
    "recovery",
    "repair",
    "rules_out",
    "solve",
    "with_defaults",
]
