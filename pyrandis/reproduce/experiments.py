"""What is measured for each figure, as sweep plans."""

import math
from collections.abc import Iterable
from typing import Any

from .. import theory
from ..sweep.plan import Plan

# The clusters are distinct here, and the graphs still small. They appear at density 0.0637, and
# just below that a slow decay would pass for a plateau.
SHATTERING_DEGREE = 100
BELOW, ABOVE = 0.060, 0.065
# Of n ln d / d: above the threshold, and at d = 50 still well below the maximum.
RIGID_PERCENT = 130


def _k(n: int, d: float, multiple: float) -> int:
    return round(multiple * n * math.log(d) / d)


def plans(quick: bool, seed: int) -> dict[str, list[Plan]]:
    """The plans of each table, by its name."""

    def pick(small: Any, full: Any) -> Any:
        return small if quick else full

    def plan(
        task: str,
        repeats: int,
        options: dict[str, Any] | None = None,
        model: str = "gnm",
        **graph: Any,
    ) -> Plan:
        return Plan(
            {
                "task": task,
                "repeats": repeats,
                "seed": seed,
                "graph": {"model": model, **graph},
                "options": options or {},
            }
        )

    def from_planted(
        task: str, repeats: int, n: int, density: float, turnovers: int = 0, **options: Any
    ) -> Plan:
        """At the fugacity of that density, and for so many times the stay of a member."""
        law = theory.bethe(SHATTERING_DEGREE, density=density, model="regular")
        options["fugacity"] = fugacity = float(f"{law.fugacity:.5g}")
        if turnovers:
            options["steps"] = round(turnovers * n * fugacity)
        return plan(
            task,
            repeats,
            options,
            "planted_regular",
            n=n,
            d=SHATTERING_DEGREE,
            k=round(density * n),
        )

    degrees, n = pick([4, 8, 20, 50, 100], [4, 8, 13, 20, 32, 50, 70, 100]), pick(3000, 30_000)
    joined, grown, shattered = pick(1500, 8000), pick(3000, 20_000), pick(10_000, 20_000)

    def expand(percents: Iterable[int], delta: list[float]) -> Plan:
        options = {"delta": delta, "effort": pick(0.02, 0.2)}
        k = [_k(grown, 50, x / 100) for x in percents]
        return plan("expand", pick(2, 4), options, "planted", n=grown, d=50, k=k)

    return {
        "phase_diagram": [
            plan("solve", pick(3, 6), {"method": ["greedy", "min-degree"]}, n=n, d=degrees),
            plan(
                "metropolis",
                pick(3, 6),
                {"fugacity": 100, "steps": n * pick(10**4, 3 * 10**4)},
                n=n,
                d=degrees,
            ),
            plan(
                "solve", pick(3, 6), {"method": "auto", "effort": pick(0.03, 0.5)}, n=n, d=degrees
            ),
        ],
        "collider": [
            plan(
                "connect",
                pick(16, 40),
                {"k": [_k(size, d, x / 100) for x in multiples]},
                n=size,
                d=d,
            )
            for size, d, multiples in [
                (joined, 20, range(100, 131, pick(6, 3))),
                (2 * joined, 100, range(95, 121, pick(5, 3))),
            ]
        ],
        "overlap_decay": [
            from_planted("overlap_decay", pick(2, 6), shattered, density, pick(4000, 20_000))
            for density in (0.056, BELOW, ABOVE, 0.066)
        ],
        "cluster": [
            from_planted("cluster", pick(2, 8), shattered, density)
            for density in pick(
                [0.06, 0.062, 0.0645, 0.065, 0.066],
                [0.06, 0.061, 0.062, 0.064, 0.0645, 0.065, 0.0655, 0.066],
            )
        ],
        "expansion": [expand(range(55, 146, pick(30, 10)), [0])],
        "rigidity": [expand([RIGID_PERCENT], [x / 100 for x in range(0, 51, pick(25, 10))])],
        "escape": [
            from_planted("escape", pick(21, 101), size, density, pick(4000, 30_000), fraction=0.8)
            for density in (BELOW, ABOVE)
            for size in range(1000, pick(3001, 5001), 1000)
        ],
        "recovery": [
            plan(
                "solve",
                pick(2, 8),
                {"effort": size / 40_000},
                "planted_regular",
                n=size,
                d=SHATTERING_DEGREE,
                k=[size * x // 1000 for x in range(70, 116, pick(15, 5))],
            )
            for size in pick([5000], [5000, 20_000])
        ],
        "counts": [
            plan(
                "count",
                pick(60, 200),
                {"k": size * 2 // 5},
                model,
                n=size,
                d=3,
                **({"k": size * 2 // 5} if model == "planted" else {}),
            )
            for size in range(20, pick(81, 121), 20)
            for model in ("gnm", "planted")
        ],
        "isolated": [
            plan(
                "isolated",
                pick(4, 12),
                model="planted",
                n=10**5,
                d=3,
                k=list(range(0, 50_001, 10_000)),
            )
        ],
    }
