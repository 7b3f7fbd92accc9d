"""Clusters, and how they trap the Metropolis process."""

import math
from typing import Any

import numpy as np
import pandas
import seaborn
from matplotlib.axes import Axes

from .. import theory
from .style import THEORY, axes, by_multiple, finish, literal, points

_TURNOVERS = r"steps / (fugacity $\times\ n$)"
_LOST = "fraction $x$ of the planted set lost"


def _by_density(table: pandas.DataFrame) -> pandas.DataFrame:
    """Adds the density of the planted set, and the steps in which each member leaves about once."""
    return table.assign(
        s=(table.k / table.n).round(4), turnover=table.n * table.fugacity.clip(lower=1)
    )


def _side(d: float, density: float) -> str:
    clustering = theory.clustering_density(d, "regular") or math.inf
    side = "above" if density > clustering else "below"
    return f"density {density:g}, {side} clustering"


def overlap_decay(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """What a chain keeps of its start, from the task `overlap_decay` on `planted_regular` at one n
    and d. Below the clustering density it forgets, and above it stays in one cluster."""
    ax, d = axes(ax), table.d.iloc[0]
    groups = _by_density(table).groupby("s")
    for (density, rows), color in zip(
        groups, seaborn.color_palette(n_colors=len(groups)), strict=True
    ):
        t, overlaps = (
            np.array(rows["times"].iloc[0]) / rows.turnover.iloc[0],
            np.array(rows.overlaps.tolist()),
        )
        ax.plot(t, overlaps.T, color=color, linewidth=0.5, alpha=0.4)
        ax.plot(t, overlaps.mean(axis=0), color=color, linewidth=2, label=_side(d, density))
        if plateau := theory.cluster_overlap(d, density, "regular"):
            ax.axhline(plateau, color=color, linestyle="--", linewidth=1.2)
    ax.plot([], [], "--", label="predicted in the long run", **THEORY)
    return finish(
        ax,
        xscale="log",
        ylim=(0, 1.02),
        xlabel=_TURNOVERS,
        ylabel="fraction of the first set kept",
    )


def cluster_entropy(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """One cluster's entropy beside that of all sets, from the task `cluster` on `planted_regular`
    at one d. Runs that did not converge are left out."""
    table = _by_density(table[table.converged.astype(bool)]).assign(
        series="the planted set's cluster"
    )
    ax, d = points(table, "s", "entropy", "series", ax), table.d.iloc[0]
    ax.lines[0].set_linestyle("none")
    start, end = theory.clustering_density(d, "regular"), theory.condensation_density(d, "regular")
    s = np.linspace(table.s.min(), max(table.s.max(), end or 0), 40)
    ax.plot(
        s,
        theory.bethe(d, density=s, model="regular").entropy,
        label="all sets, predicted",
        **THEORY,
    )
    if start and end > start:
        s = np.linspace(start, end, 40)
        total = theory.bethe(d, density=s, model="regular").entropy
        one = total - theory.complexity(d, s, "regular")
        ax.plot(s, one, "--", label="one cluster, predicted", **THEORY)
        ax.fill_between(s, one, total, color="0.92", zorder=0, label="ln(number of clusters) / $n$")
    return finish(ax, xlabel="density", ylabel="ln(number of sets) / $n$")


def trapping(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The median time to lose a part of the set against n, with its quartiles, from the task
    `escape` on `planted_regular` at one d. Exponential growth is a straight line."""
    ax, d = axes(ax), table.d.iloc[0]
    for density, rows in _by_density(table).groupby("s"):
        _quartiles(ax, rows, rows.escape_time, rows.turnover, _side(d, density))
    return finish(ax, yscale="log", xticks=np.unique(table.n), xlabel="$n$", ylabel=_TURNOVERS)


def _quartiles(ax: Axes, rows: pandas.DataFrame, steps: Any, unit: Any, label: str) -> Any:
    """Draws steps / unit against n, and returns the medians. An infinite time stands for a run
    that hit its limit, and a bar ends there."""
    by_n = (steps / unit).groupby(rows.n)
    low, median, high = (by_n.quantile(q, interpolation="nearest") for q in (0.25, 0.5, 0.75))
    ceiling = (rows.steps / unit).groupby(rows.n).max() if "steps" in rows else math.inf
    high, shown = np.minimum(high, ceiling), median < math.inf
    bars = [(median - low)[shown], (high - median)[shown]]
    ax.errorbar(median.index[shown], median[shown], bars, marker="o", markersize=4, label=label)
    return median


def cluster_shares(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The part of S_k that its largest cluster holds, from the task `clusters`."""
    return finish(
        by_multiple(table.dropna(subset="largest_share"), "largest_share", ax, "n"),
        ylabel="share of the largest cluster",
    )


def overlap_counts(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The sets around a planted one, from the task `overlap_profile` at one n, m and k."""
    ax = axes(ax)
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
        label=f"exact at $n$ = {n}",
        **THEORY,
    )
    fine = np.linspace(0, 1, 60)
    ax.plot(
        fine,
        theory.overlap_exponent(2 * m / n, k / n, fine),
        "--",
        label=r"the limit, $\Psi$",
        **THEORY,
    )
    return finish(ax, xlabel=_LOST, ylabel="ln(mean count) / $n$")


def overlap_exponent(d: float, multiples: list[float], ax: Axes | None = None) -> Axes:
    """Psi(x, 0) for sets of the given multiples of n ln d / d. Below zero there is a gap."""
    ax, x = axes(ax), np.linspace(0, 1, 100)
    for multiple in multiples:
        s = multiple * math.log(d) / d
        ax.plot(
            x, theory.overlap_exponent(d, s, x) / s, label=rf"$k = {multiple:g}\, n\,\ln\,d\,/\,d$"
        )
    ax.axhline(0, **THEORY)
    return finish(ax, xlabel=_LOST, ylabel=rf"$\Psi / s$ at $d$ = {d:g}")


def escapes(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How often a chain leaves a planted set, from the task `escape` at one d."""
    ax, d = by_multiple(table, "escaped", ax), table.d.iloc[0]
    if onset := theory.gap_onset(d, dps=6):
        ax.axvline(
            float(onset / theory.threshold_density(d)),
            linestyle=":",
            label="the gap opens",
            **THEORY,
        )
    return finish(ax, ylabel="chains that escaped", ylim=(-0.05, 1.05))


def times(table: pandas.DataFrame, y: str, ax: Axes | None = None) -> Axes:
    """The median of a time, in steps a vertex, against n for each `series`, with its quartiles.

    Exponential growth is a straight line. An infinite time stands for a run that hit its limit.
    """
    ax = axes(ax)
    starts = [
        _quartiles(ax, rows, rows[y], rows.n, literal(name)).iloc[0]
        for name, rows in table.groupby("series")
    ]
    n = np.linspace(table.n.min(), table.n.max())
    ax.plot(
        n, min(starts) * np.log(n) / math.log(n[0]), "--", label=r"growth as $n \ln n$", **THEORY
    )
    ax.set(xlabel="$n$", yscale="log")
    return finish(ax, ylabel=f"{y.replace('_', ' ')} / $n$")


def size_window(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The spread of the size beside the half-width of K, from the task `metropolis` at one d."""
    ax = axes(ax)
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
        n, 1 / np.sqrt(n * curvature), "--", label=f"from $f''$ at fugacity {fugacity:g}", **THEORY
    )
    ax.axhline(4 / d, label="half-width of $K$, $4 / d$", **THEORY)
    return finish(ax, xlabel="$n$", ylabel="standard deviation of size / $n$")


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
    return finish(ax, ylabel="stationary mass")
