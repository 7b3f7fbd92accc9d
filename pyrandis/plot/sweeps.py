"""Any sweep, with the theory that matches it."""

import math
from typing import Any

import numpy as np
import pandas
from matplotlib.axes import Axes

from .. import theory
from ..families import law_of
from .style import THEORY, finish, on_axis, points

DASHES = ["--", ":", "-.", "-"]


def _predicted(row: Any, y: str) -> dict[str, Any]:
    """What the theory says of column y for the settings in a row."""
    n, d, model = round(row["n"]), row["d"], row.get("model")
    law, around_planted = law_of(model), law_of(model, planted=True)
    scale = {
        "size": n,
        "best_size": n,
        "mean_size": n,
        "upper_bound": n,
        "density": 1,
        "mean_density": 1,
    }.get(y)
    if row["task"] == "solve" and scale and row.get("problem") not in {"clique", "cover"}:
        sizes = theory.model_predictions(model, n, round(row["m"]))
        return {
            name.replace("_", " "): size / n * scale
            for name, size in sizes.items()
            if name != "threshold"
        }
    if row["task"] == "metropolis" and scale and law and d > 0:
        bethe = theory.bethe(d, min(row["fugacity"], 1e17), model=law)
        return {"Bethe": bethe.density * scale if bethe.entropy > -1e-9 else None}
    if y == "log_count" and law == "gnm" and pandas.notna(row.get("k")):
        return {"log of the mean count": theory.log_expected_count(n, round(row["m"]), row["k"])}
    if y == "isolated_fraction" and around_planted == "gnm" and d > 0:
        return {"limit": theory.isolated_fraction(d, 0 if law else row["k"] / n)}
    if y == "gamma" and around_planted and d > 0 and 0 < row["k"] < n / 2:
        return {"upper bound": theory.expansion_bound(d, row["k"] / n, row.get("delta", 0), dps=6)}
    return {}


def against(
    table: pandas.DataFrame,
    x: str,
    y: str,
    ax: Axes | None = None,
    *,
    log_x: bool = False,
    log_y: bool = False,
) -> Axes:
    """Any column against a parameter, with the matching theory. Each combination of the other
    parameters gets a line of its own, so that different settings are never averaged together."""
    for name in (x, y):
        if name not in table:
            raise ValueError(
                f"there is no column {name}; the columns are {', '.join(table.columns)}"
            )
    others = [
        name
        for name in table.attrs.get("parameters", [])
        if name not in {x, y} and table[name].astype(str).nunique() > 1
    ]
    table = table[table.error.isna() & table[y].notna()]
    if not all(
        isinstance(value, int | float) and abs(value) != math.inf and not abs(value) > 1e308
        for value in table[y].tolist()
    ):
        raise ValueError(f"the column {y} must hold finite numbers to be averaged")
    for name, logarithmic in ((x, log_x), (y, log_y)):
        if logarithmic and not all(
            isinstance(v, int | float) and v > 0 for v in table[name].tolist()
        ):
            raise ValueError(f"the column {name} must hold positive numbers for a logarithmic axis")
    names = [
        ", ".join(f"{name} = {row[name]}" for name in others) for row in table.to_dict("records")
    ]
    ax = points(table.assign(settings=names), x, y, "settings" if others else None, ax)
    curves: dict[str, set[tuple[tuple[Any, float], ...]]] = {}
    for _, line in table.groupby(np.array(names)):
        found: dict[str, list[tuple[Any, float]]] = {}
        for value, rows in line.groupby(x):
            for name, prediction in _predicted(
                {**rows.iloc[0], **rows[["n", "m", "d"]].mean()}, y
            ).items():
                found.setdefault(name, []).append(
                    (on_axis(value), math.nan if prediction is None else float(prediction))
                )
        for name, curve in found.items():
            curves.setdefault(name, set()).add(tuple(curve))
    for (name, distinct), dashes in zip(curves.items(), DASHES, strict=False):
        for i, drawn in enumerate(distinct):
            ax.plot(
                *zip(*drawn, strict=True),
                dashes,
                marker="_",
                label=None if i else f"theory: {name}",
                **THEORY,
            )
    # Only now, since seaborn would average the logarithms.
    scales = {f"{axis}scale": "log" for axis, wanted in (("x", log_x), ("y", log_y)) if wanted}
    return finish(ax, **scales)
