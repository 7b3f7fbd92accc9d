"""The result of a search."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..graph.labels import Vertices
from ..graph.weights import Number
from .deferring import Deferring
from .ledger import Step
from .problems import Mask


@dataclass(frozen=True, eq=False)
class Solution(Deferring):
    """A checked set, and bounds between which the optimum lies, under any constraints given."""

    vertices: Vertices = field(repr=False)
    mask: Mask = field(repr=False)
    """For each vertex in vertex order, whether it is in the set. None in a pickle of 0.1.0."""
    size: int
    weight: Number
    optimal: bool
    """True only if it is proved that no set is better."""
    lower_bound: Number
    upper_bound: Number
    method: str
    seed: int
    seconds: float
    trace: NDArray[np.float64] = field(repr=False)
    """Rows of (seconds, weight): the best weight so far against time."""
    bound_trace: NDArray[np.float64] = field(repr=False)
    """Likewise, the proved bound on the other side of the optimum."""
    stopped: str | None
    """Why it ended: "proof", "target", "cutoff", "time_limit", "effort", "interrupt" or, for
    `prove`, "shard". None in a pickle from before 0.3.0."""
    steps: list[Step] = field(repr=False)
    """A row for each step that ran, which `pandas.DataFrame` takes."""
    fraction_proved: float | None = field(repr=False)
    """An estimate of how much of the proof is done, from 0 to 1. None before 0.3.0."""
    seconds_to_prove: float | None = field(repr=False)
    """An estimate for the whole proof, if it was begun and not finished."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Versions before 0.3.0 stored no ledger, and 0.1.0 no mask and only the last bound."""
        is_cover = state["lower_bound"] != state["weight"]
        last_bound = [state["seconds"], state["lower_bound" if is_cover else "upper_bound"]]
        unknown = dict.fromkeys(["mask", "stopped", "fraction_proved", "seconds_to_prove"])
        bound_trace = np.array([last_bound], float)
        vars(self).update({**unknown, "steps": [], "bound_trace": bound_trace, **state})


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `solution` is the best so far."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(solution)
        self.solution = solution


# Pickles name a class by its module.
Solution.__module__ = Interrupted.__module__ = "pyrandis.search"
