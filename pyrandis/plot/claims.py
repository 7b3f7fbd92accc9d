"""What algorithms reach, connectivity, expansion and counts."""

import math

import numpy as np
import pandas
import seaborn
from matplotlib.axes import Axes

from .. import theory
from .style import MULTIPLE, THEORY, by_multiple, finish, points, threshold


def phase_diagram(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The sizes that each `method` reaches against d, among the transitions of G(n,m).

    Clustering and condensation are drawn up to d = 100, and take some seconds for each d above 20.
    """
    ax = points(
        table.assign(multiple=table["size"] / threshold(table)), "d", "multiple", "method", ax
    )
    ticks = np.unique(table.d)
    d = np.geomspace(ticks[0], ticks[-1], 16)
    unit = theory.threshold_density(d)
    ax.plot(d, theory.upper_bound(d) / unit, ":", label="proved upper bound", **THEORY)
    ax.plot(d, theory.independence_ratio(d) / unit, "-", label="predicted maximum", **THEORY)
    # The transitions are smooth in ln d, so the slow ones need only the table's degrees.
    marked = np.union1d(d[(d > math.e) & (d <= 20)], ticks[(ticks > 20) & (ticks <= 100)])
    clustering, condensation = (
        transition(marked, effort=0.25) / theory.threshold_density(marked)
        for transition in (theory.clustering_density, theory.condensation_density)
    )
    ax.plot(marked, condensation, "-.", label="predicted condensation", **THEORY)
    ax.plot(marked, clustering, "--", label="predicted clustering", **THEORY)
    ax.fill_between(marked, clustering, condensation, color="0.85", zorder=0, label="shattered")
    ax.plot(
        d,
        theory.greedy_density(d) / unit,
        linestyle=(0, (1, 4)),
        label=r"greedy, $\ln(1 + d) / d$",
        **THEORY,
    )
    ax.set_xscale("log")
    ax.minorticks_off()
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    return finish(ax, xlabel="mean degree $d$", ylabel=r"size / $(n\,\ln\,d\,/\,d)$")


def collider_success(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How often the Collider joins two k-sets, from the task `connect`."""
    return finish(
        by_multiple(table, "connected", ax, "d"), ylabel="pairs joined", ylim=(-0.05, 1.05)
    )


def expansion(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How far a planted set can grow, against its size, from the task `expand` at one n and d.

    Each `delta` gets a line, and its upper bound in the same colour.
    """
    d, s = table.d.iloc[0], np.unique(table.k) / table.n.iloc[0]
    series = table.delta.map("found, at δ = {:g}".format)
    table = table.assign(multiple=table.k / threshold(table), series=series)
    ax, multiples = points(table, "multiple", "gamma", "series", ax), np.unique(table.multiple)
    for delta, color in zip(table.delta.unique(), seaborn.color_palette(), strict=False):
        ax.plot(multiples, theory.expansion_bound(d, s, delta), ":", color=color)
    ax.plot([], [], ":", label=r"upper bound, from $\Psi$", **THEORY)
    greedy = theory.greedy_expansion(d, s)
    ax.plot(multiples, greedy, "--", label="greedy on the pure vertices", **THEORY)
    return finish(ax, xlabel=MULTIPLE, ylabel=r"growth $\gamma$")


def rigidity(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """How far a planted set can grow, against the fraction `delta` of it that may be given up,
    from the task `expand` at one n, d and k."""
    ax = points(table.assign(series="found"), "delta", "gamma", "series", ax)
    d, s = table.d.iloc[0], table.k.iloc[0] / table.n.iloc[0]
    delta = np.linspace(0, table.delta.max(), 16)
    bound = theory.expansion_bound(d, s, delta)
    ax.plot(delta, bound, ":", label=r"upper bound, from $\Psi$", **THEORY)
    return finish(ax, xlabel=r"fraction $\delta$ that may be given up", ylabel=r"growth $\gamma$")


def recovery(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """The fraction of a planted set that is found, from the task `solve` on `planted_regular` at
    one d."""
    table = table.assign(s=table.k / table.n, series=table.n.map("n = {:,}".format))
    ax, d = points(table, "s", "overlap", "series", ax), table.d.iloc[0]
    ax.axvline(
        theory.independence_ratio(d, "regular"),
        linestyle=":",
        label="predicted maximum with no planted set",
        **THEORY,
    )
    ax.axvline(
        theory.kesten_stigum_density(d, "regular"),
        linestyle="--",
        label="Kesten-Stigum density",
        **THEORY,
    )
    return finish(
        ax,
        xlabel="planted density $s$",
        ylabel="fraction of the planted set found",
        ylim=(-0.05, 1.05),
    )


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
    ax.axhline(0, linestyle="--", label="log of the mean in $G(n,m)$", **THEORY)
    return finish(ax, xlabel="$n$", ylabel=r"$\ln\,|S_k| - \ln\,\mathrm{E}|S_k|$")


def isolated_vertices(table: pandas.DataFrame, ax: Axes | None = None) -> Axes:
    """Isolated vertices against the planted density, from the task `isolated` at one d."""
    table = table.assign(s=table.k / table.n, series="planted")
    ax, d = points(table, "s", "isolated_fraction", "series", ax), table.d.iloc[0]
    s = np.linspace(0, table.s.max(), 40)
    ax.plot(s, theory.isolated_fraction(d, s), "-", label="Lemma 5", **THEORY)
    ax.axhline(math.exp(-d), linestyle="--", label="$G(n,m)$, Lemma 3", **THEORY)
    return finish(ax, xlabel="planted density $s$", ylabel="fraction of vertices isolated")
