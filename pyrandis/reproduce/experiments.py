"""What is measured for each figure, as sweep plans."""

import math
from typing import Any

from .. import theory
from ..sweep.plan import Plan

ESCAPE_DEGREE = 1000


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

    def escape(n: int, d: int, k: int, repeats: int, sweeps: int) -> Plan:
        # At this fugacity a chain stays at size k.
        fugacity = float(f"{float(theory.fugacity(d, k / n)):.4g}")
        return plan(
            "escape",
            repeats,
            {"fugacity": fugacity, "steps": round(sweeps * n * max(1, fugacity))},
            "planted",
            n=n,
            d=d,
            k=k,
        )

    degrees, n = pick([4, 8, 16, 32, 64], [4, 8, 16, 32, 64, 128]), pick(3000, 30_000)
    joined, grown, dense = pick(1500, 8000), pick(3000, 20_000), pick(8000, 20_000)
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
            plan("solve", pick(4, 12), {"method": "exact"}, n=pick(120, 170), d=degrees[:3]),
        ],
        "collider": [
            plan(
                "connect",
                pick(4, 12),
                {"k": [_k(size, d, x / 100) for x in multiples]},
                n=size,
                d=d,
            )
            for size, d, multiples in [
                (joined, 20, range(100, 131, pick(6, 3))),
                (2 * joined, 100, range(95, 121, pick(5, 3))),
            ]
        ],
        "clusters": [
            plan("clusters", pick(12, 40), {"k": list(ks)}, n=size, d=10)
            for size, ks in pick(
                [(30, range(5, 10)), (40, range(8, 13))],
                [(40, range(8, 13)), (50, range(11, 16)), (60, range(15, 19))],
            )
        ],
        "overlaps": [plan("overlap_profile", pick(30, 300), model="planted", n=50, d=10, k=15)],
        "escape": [
            escape(
                dense, ESCAPE_DEGREE, _k(dense, ESCAPE_DEGREE, x / 100), pick(2, 8), pick(300, 2000)
            )
            for x in pick([100, 120, 140, 155], [100, 110, 120, 125, 130, 135, 140, 150, 155])
        ],
        "expansion": [
            plan(
                "expand",
                pick(2, 4),
                {"delta": [0, 0.1, 0.3], "effort": pick(0.02, 0.2)},
                "planted",
                n=grown,
                d=50,
                k=[_k(grown, 50, x / 100) for x in range(55, 146, pick(30, 15))],
            )
        ],
        "mixing_times": [
            plan(
                "mixing",
                pick(4, 16),
                {"fugacity": [1, 100]},
                n=list(range(10, pick(19, 21), 2)),
                d=6,
            )
        ],
        "escape_times": [
            escape(size, 50, _k(size, 50, multiple), pick(7, 31), pick(10**4, 10**5))
            for multiple in (0.7, 1.45)
            for size in pick([150, 300, 450, 600], [150, 300, 450, 600, 900, 1200])
        ],
        "window": [
            plan(
                "metropolis",
                pick(3, 8),
                {"fugacity": [1, 30], "steps": size * pick(1000, 10_000)},
                n=size,
                d=100,
            )
            for size in pick([500, 1500, 4500], [500, 1500, 4500, 13_500])
        ],
        "traps": [
            plan("traps", pick(8, 60), {"fugacity": 300}, n=list(range(20, pick(61, 81), 10)), d=10)
        ],
        "counts": [
            plan(
                "count",
                pick(20, 200),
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
