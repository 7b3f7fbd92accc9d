"""The axes of a plan, and the ids and seeds that follow from a point on them."""

import hashlib
import itertools
import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def seed_of(*parts: Any) -> int:
    return int(digest(*parts)[:12], 16)


def axes_of(key: str, table: Any) -> dict[str, list[Any]]:
    if not isinstance(table, Mapping):
        raise ValueError(f"{key} must be a table, not {table!r}")
    axes = {}
    for name, given in table.items():
        values = list(given) if isinstance(given, list | tuple | range | np.ndarray) else [given]
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
        # 5 and 5.0 are one setting, and must be one task.
        values = [
            int(x) if isinstance(x, float) and x.is_integer() and abs(x) < 2**63 else x
            for x in values
        ]
        try:
            axes[name] = list({digest(value): value for value in values}.values())
        except TypeError:
            raise ValueError(f"{key}.{name} must hold numbers, text or booleans") from None
        if not values:
            raise ValueError(f"{key}.{name} is an empty list")
    return axes


def points(axes: dict[str, list[Any]]) -> Iterator[dict[str, Any]]:
    return (dict(zip(axes, point, strict=True)) for point in itertools.product(*axes.values()))
