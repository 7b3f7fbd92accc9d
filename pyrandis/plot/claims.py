"""Measurements beside theory. Each function takes a sweep's table and axes, and returns the axes.

Points are means over the rows, with bars of two standard errors.
"""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas
import seaborn
from matplotlib.axes import Axes

from . import theory

THEORY: dict[str, Any] = {"color": "0.25", "linewidth": 1.2, "zorder": 1}
DASHES = ["--", ":", "-.", "-"]


def _literal(text: Any) -> str:
    """Matplotlib reads text between dollar signs as mathematics."""
    return (f"{text:g}" if isinstance(text, float) else str(text)).replace("$", r"\$")


def points(
    table: pandas.DataFrame, x: str, y: str, hue: str | None = None, ax: Axes | None = None
) -> Axes:
    """The mean of y at each x, with a line for each value of `hue`."""
    ax = ax or plt.gca()
    groups = None if hue is None else table[hue].map(_literal)
    seaborn.lineplot(
        x=table[x],
        y=table[y].astype(float),
        hue=groups,
        errorbar=("se", 2),
        err_style="bars",
        marker="o",
        markersize=4,
        linewidth=0.8,
        ax=ax,
    )
    ax.set(xlabel=_literal(x), ylabel=_literal(y))
    return ax


def _finish(ax: Axes, **settings: Any) -> Axes:
    ax.set(**settings)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small")
    return ax


def _threshold(table: pandas.DataFrame) -> Any:
    return table.n * np.log(table.d) / table.d


def _predicted(row: Any, y: str) -> dict[str, Any]:
    """What the theory says of column y for the settings in a row."""
    n, d, uniform = round(row["n"]), row["d"], row["model"] in {"gnm", "gnp", "gnm_star"}
    scale = {"size": n, "best_size": n, "upper_bound": n, "density": 1}.get(y)
    if row["task"] == "solve" and scale:
        sizes = theory.model_predictions(row["model"], n, round(row["m"]))
        return {
            name.replace("_", " "): size / n * scale
            for name, size in sizes.items()
            if name != "threshold"
        }
    if row["task"] == "metropolis" and scale and uniform and d > 0:
        density = theory.density(d, row["fugacity"])
        return {"prediction from mean counts": density and density * scale}
    if y == "log_count" and uniform and pandas.notna(row.get("k")):
        return {"log of the mean count": theory.log_expected_count(n, round(row["m"]), row["k"])}
    if y == "isolated_fraction" and row["model"] != "random_regular" and d > 0:
        return {
            "limit": theory.isolated_fraction(d, row["k"] / n if row["model"] == "planted" else 0)
        }
    if y == "gamma" and d > 0 and 0 < row["k"] < n / 2:
        return {"upper bound": theory.expansion_bound(d, row["k"] / n, row.get("delta", 0), dps=6)}
    return {}


def against(table: pandas.DataFrame, x: str, y: str, ax: Axes | None = None) -> Axes:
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
                    (value, math.nan if prediction is None else float(prediction))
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
    return _finish(ax)


def phase_diagram(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The sizes that each `method` reaches against d, between the bounds."""
    ax = points(
        table.assign(multiple=table["size"] / _threshold(table)), "d", "multiple", "method", ax
    )
    d = np.geomspace(table.d.min(), table.d.max(), 16)
    unit = theory.threshold_density(d)
    lower, upper = theory.lower_bound(d) / unit, theory.upper_bound(d) / unit
    ax.fill_between(d, lower, upper, color="0.92", zorder=0, label="proved range of the maximum")
    ax.plot(d, upper, "-", label="first-moment bound", **THEORY)
    ax.plot(d, theory.greedy_density(d) / unit, "--", label="greedy, ln(1 + d) / d", **THEORY)
    ax.set(xscale="log", xlabel="mean degree d", ylabel="size / (n ln d / d)")
    ax.minorticks_off()
    ticks = sorted(table.d.unique())
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    return ax


def _by_multiple(table: pandas.DataFrame, y: str, ax: Axes | None, hue: str | None = None) -> Axes:
    """y against k in units of n ln d / d, with the paper's threshold marked."""
    labels = table[hue].map(lambda value: f"{hue} = {value:g}") if hue else None
    ax = points(
        table.assign(multiple=table.k / _threshold(table), series=labels),
        "multiple",
        y,
        hue and "series",
        ax,
    )
    ax.axvline(1, linestyle="--", label="threshold as d grows", **THEORY)
    ax.set_xlabel("k / (n ln d / d)")
    return ax


def collider_success(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How often the Collider joins two k-sets, from the task `connect`."""
    return _finish(
        _by_multiple(table, "connected", ax, "d"), ylabel="pairs joined", ylim=(-0.05, 1.05)
    )


def cluster_shares(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The part of S_k that its largest cluster holds, from the task `clusters`."""
    return _finish(
        _by_multiple(table.dropna(subset="largest_share"), "largest_share", ax, "n"),
        ylabel="share of the largest cluster",
    )


def overlap_counts(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The sets around a planted one, from the task `overlap_profile` at one n, m and k."""
    ax = ax or plt.gca()
    n, m, k = (int(table[name].iloc[0]) for name in "nmk")
    counts, x = np.array(table.profile.tolist(), dtype=float), 1 - np.arange(k + 1) / k
    mean, error = counts.mean(axis=0), 2 * counts.std(axis=0, ddof=1) / math.sqrt(len(counts))
    seen = mean > 0
    ax.errorbar(
        x[seen],
        np.log(mean[seen]) / n,
        error[seen] / mean[seen] / n,
        fmt="o",
        markersize=4,
        label="measured",
    )
    ax.plot(
        x,
        theory.log_expected_overlap_count(n, m, k, np.arange(k + 1)) / n,
        "-",
        label=f"exact at n = {n}",
        **THEORY,
    )
    fine = np.linspace(0, 1, 60)
    ax.plot(
        fine,
        theory.overlap_exponent(2 * m / n, k / n, fine),
        "--",
        label="the limit, Psi",
        **THEORY,
    )
    return _finish(ax, xlabel="fraction x of the planted set lost", ylabel="ln(mean count) / n")


def overlap_exponent(d: float, multiples: list[float], ax: Axes | None = None) -> Axes:
    """Psi(x, 0) for sets of the given multiples of n ln d / d. Below zero there is a gap."""
    ax, x = ax or plt.gca(), np.linspace(0, 1, 100)
    for multiple in multiples:
        s = multiple * math.log(d) / d
        ax.plot(x, theory.overlap_exponent(d, s, x) / s, label=f"k = {multiple:g} n ln d / d")
    ax.axhline(0, **THEORY)
    return _finish(ax, xlabel="fraction x of the planted set lost", ylabel=f"Psi / s at d = {d:g}")


def escapes(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How often a chain leaves a planted set, from the task `escape` at one d."""
    ax, d = _by_multiple(table, "escaped", ax), table.d.iloc[0]
    if onset := theory.gap_onset(d, dps=6):
        ax.axvline(
            float(onset / theory.threshold_density(d)),
            linestyle=":",
            label="the gap opens",
            **THEORY,
        )
    return _finish(ax, ylabel="chains that escaped", ylim=(-0.05, 1.05))


def expansion(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How far a planted set expands, from the task `expand` at one n and d."""
    table = table.assign(
        epsilon=table.k / _threshold(table) - 1, series=table.delta.map("delta = {:g}".format)
    )
    ax, n, d = points(table, "epsilon", "gamma", "series", ax), table.n.iloc[0], table.d.iloc[0]
    s, epsilon = np.unique(table.k) / n, np.unique(table.epsilon)
    for delta, color in zip(table.delta.unique(), seaborn.color_palette(), strict=False):
        ax.plot(epsilon, theory.expansion_bound(d, s, delta), ":", color=color)
    ax.plot([], [], ":", label="upper bounds, from Psi", **THEORY)
    ax.plot(
        epsilon, theory.greedy_expansion(d, s), "--", label="greedy on the pure vertices", **THEORY
    )
    below = epsilon[epsilon < -0.01]
    ax.plot(below, theory.expandable_gamma(-below), "-.", label="Theorem 3, as d grows", **THEORY)
    return _finish(ax, xlabel="epsilon, where k = (1 + epsilon) n ln d / d", ylabel="growth gamma")


def times(table: pandas.DataFrame, y: str, ax: Axes | None = None) -> Axes:
    """The median of a time, in steps a vertex, against n for each `series`, with its quartiles.

    Exponential growth is a straight line. An infinite time stands for a run that hit its limit.
    """
    ax, starts = ax or plt.gca(), []
    for name, rows in table.groupby("series"):
        sweeps = (rows[y] / rows.n).groupby(rows.n)
        low, median, high = (sweeps.quantile(q, interpolation="nearest") for q in (0.25, 0.5, 0.75))
        ceiling = (rows.steps / rows.n).groupby(rows.n).max() if "steps" in rows else math.inf
        high, shown = np.minimum(high, ceiling), median < math.inf
        bars = [(median - low)[shown], (high - median)[shown]]
        ax.errorbar(
            median.index[shown], median[shown], bars, marker="o", markersize=4, label=_literal(name)
        )
        starts.append(median.iloc[0])
    n = np.linspace(table.n.min(), table.n.max())
    ax.plot(n, min(starts) * np.log(n) / math.log(n[0]), "--", label="growth as n ln n", **THEORY)
    ax.set(xlabel="n", yscale="log")
    return _finish(ax, ylabel=f"{y.replace('_', ' ')} / n")


def size_window(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The spread of the size beside the half-width of K, from the task `metropolis` at one d."""
    ax = ax or plt.gca()
    ax.set(xscale="log", yscale="log")
    table = table.assign(
        width=table.spread / table.n, series=table.fugacity.map("fugacity {:g}".format)
    )
    points(table, "n", "width", "series", ax)
    n, d, fugacity = np.unique(table.n), table.d.iloc[0], table.fugacity.min()
    curvature = -float(
        theory.weight_exponent(d, fugacity, theory.density(d, fugacity), derivative=2)
    )
    ax.plot(
        n, 1 / np.sqrt(n * curvature), "--", label=f"from f'' at fugacity {fugacity:g}", **THEORY
    )
    ax.axhline(4 / d, label="half-width of K, 4 / d", **THEORY)
    return _finish(ax, ylabel="standard deviation of size / n")


def traps(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The stationary mass of all classes and of the heaviest, from the task `traps`."""
    names = {"window_share": "all classes", "largest_share": "the heaviest class"}
    ax = points(
        table.rename(columns=names).melt("n", list(names.values()), "series", "share"),
        "n",
        "share",
        "series",
        ax,
    )
    for level, dashes, label in [(1, "--", "all classes"), (0, ":", "each class")]:
        ax.axhline(level, linestyle=dashes, label=f"Lemma 10: {label}", **THEORY)
    return _finish(ax, ylabel="stationary mass")


def typical_counts(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """ln |S_k| less the log of its mean in G(n,m), from the task `count` with one k for each n."""
    sizes = table.groupby("n")[["m", "k"]].first().astype(int)
    n, m, k = sizes.index.to_numpy(), sizes.m.to_numpy(), sizes.k.to_numpy()
    log_mean = pandas.Series(theory.log_expected_count(n, m, k), sizes.index)
    ax = points(
        table.assign(excess=table.log_count - table.n.map(log_mean)), "n", "excess", "model", ax
    )
    ax.plot(
        n,
        np.log(theory.planted_expected_count(n, m, k)) - log_mean,
        ":",
        label="log of the planted mean",
        **THEORY,
    )
    ax.axhline(0, linestyle="--", label="log of the mean in G(n,m)", **THEORY)
    return _finish(ax, ylabel="ln |S_k| - ln E|S_k|")


def isolated_vertices(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """Isolated vertices against the planted density, from the task `isolated` at one d."""
    table = table.assign(s=table.k / table.n, series="planted")
    ax, d = points(table, "s", "isolated_fraction", "series", ax), table.d.iloc[0]
    s = np.linspace(0, table.s.max(), 40)
    ax.plot(s, theory.isolated_fraction(d, s), "-", label="Lemma 5", **THEORY)
    ax.axhline(math.exp(-d), linestyle="--", label="G(n,m), Lemma 3", **THEORY)
    return _finish(ax, xlabel="planted density s", ylabel="fraction of vertices isolated")
