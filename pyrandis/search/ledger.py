"""What a search did, in the caller's weights, and the log that `verbose` prints of it."""

import math
import sys
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import Progress
from ..graph.labels import Indices
from ..graph.weights import Number
from .problems import Posed

PROVERS = {"branch", "neighborhoods"}  # The steps that walk a search tree.


class Step(TypedDict):
    """A row of `Solution.steps`."""

    name: str
    calls: int
    seconds: float
    work: float
    value_gained: Number
    bound_gained: Number


class Ledger:
    """It may be read while the search runs."""

    _logged_value, _logged_bound, _logged_kernels = -1, math.inf, 0

    def __init__(self, posed: Posed) -> None:
        self.control = _core.Control()
        self._posed = posed

    def shown(self, value: int) -> Number:
        return self._posed.shown(self._posed.exact(value))

    def watch(
        self, verbose: bool, report: Progress | None, fraction: float, best: int | None
    ) -> None:
        if verbose:
            self.log_news()
        if report:
            fraction = max(fraction, self.control.fraction_proved())
            report(fraction, None if best is None else self.shown(best))

    def details(self, found: Indices, settled: bool) -> dict[str, Any]:
        """The fields of a `Solution` that are seldom needed."""
        trace, bound_trace = self.traces()
        return {
            "mask": self._posed.mask(found),
            "trace": trace,
            "bound_trace": bound_trace,
            "steps": self.steps(),
            "fraction_proved": 1.0 if settled else self.control.fraction_proved(),
            "seconds_to_prove": None if settled else self.seconds_to_prove(),
        }

    def traces(self) -> list[NDArray[np.float64]]:
        """Of the value and of the bound."""
        return [
            np.array([(seconds, float(self.shown(value))) for seconds, value, _ in rows])
            for rows in self.control.ledger()[:2]
        ]

    def steps(self) -> list[Step]:
        def gain(value: int) -> Number:
            change = self._posed.exact(value) - self._posed.exact(0)
            return self._posed.shown(-change if self._posed.cover else change)

        return [
            Step(
                name=name,
                calls=calls,
                seconds=seconds,
                work=work,
                value_gained=gain(value),
                bound_gained=gain(bound),
            )
            for name, calls, seconds, work, value, bound in self.control.ledger()[2]
        ]

    def seconds_to_prove(self) -> float | None:
        """For the whole proof, at the pace so far."""
        rows, part = self.control.ledger()[2], self.control.fraction_proved()
        seconds = sum(seconds for name, _, seconds, *_ in rows if name in PROVERS)
        return min(seconds / part, sys.float_info.max) if part else None

    def log_news(self) -> None:
        values, bounds, _, kernels = self.control.ledger()
        news = [
            (seconds, step, f"kernel of {n:,} vertices, {m:,} edges, {parts:,} components")
            for seconds, step, n, m, parts in kernels[self._logged_kernels :]
        ]
        self._logged_kernels = len(kernels)
        for seconds, value, step in values:
            if value > self._logged_value:
                news.append((seconds, step, f"value {self.shown(value)}"))
                self._logged_value = value
        for seconds, bound, step in bounds:
            if bound < self._logged_bound:
                news.append((seconds, step, f"bound {self._posed.shown_bound(bound)}"))
                self._logged_bound = bound
        for seconds, step, text in sorted(news, key=lambda line: line[0]):
            _log(f"{seconds:9.4f} s  {step:<15} {text}")

    def log_end(self, stopped: str) -> None:
        self.log_news()
        layout = "{:<15} {:>7} {:>9} {:>14} {:>14}".format
        _log(layout("step", "calls", "seconds", "value gained", "bound gained"))
        for row in self.steps():
            gains = (f"{float(gain):.10g}" for gain in (row["value_gained"], row["bound_gained"]))
            _log(layout(row["name"], row["calls"], f"{row['seconds']:.4f}", *gains))
        _log(f"stopped by: {stopped}")


def _log(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
