"""The figures: how each is drawn, and what its numbers say."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas
from matplotlib.axes import Axes

from .. import plot, theory
from .experiments import ESCAPE_DEGREE

Tables: TypeAlias = dict[str, pandas.DataFrame]


@dataclass(frozen=True)
class Text:
    claim: str
    method: str
    result: str
    limits: str


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    tables: tuple[str, ...]
    shape: tuple[int, int]
    draw: Callable[[Tables, Sequence[Axes]], Text]


def _multiple(table: pandas.DataFrame, column: str = "k") -> Any:
    return table[column] * table.d / (table.n * np.log(table.d))


def _crossing(table: pandas.DataFrame, column: str) -> str:
    """Where the mean of a column first falls below one half."""
    means = table[column].astype(float).groupby(_multiple(table)).mean()
    below = np.flatnonzero(means.to_numpy() < 0.5)
    if len(below) == 0:
        return f"nowhere up to {means.index[-1]:.2f}"
    if below[0] == 0:
        return f"already at {means.index[0]:.2f}"
    return f"between {means.index[below[0] - 1]:.2f} and {means.index[below[0]]:.2f}"


def _ends(table: pandas.DataFrame, values: Any, style: str) -> str:
    means = values.groupby(table.n).mean()
    return " and ".join(f"{means[n]:{style}} at n = {n}" for n in means.index[[0, -1]])


def _phase_diagram(tables: Tables, axes: Sequence[Axes]) -> Text:
    table = tables["phase_diagram"]
    large, small = table.n.max(), table.n.min()
    names = {
        "exact": f"exact, n = {small}",
        "auto": "solve",
        "chain": "Metropolis, fugacity 100",
        "min-degree": "minimum degree",
        "greedy": "greedy",
    }
    table = table.assign(
        method=table.method.fillna("chain"), size=table.best_size.fillna(table["size"])
    )
    table = pandas.concat(
        [table[table.method == key].assign(method=name) for key, name in names.items()],
        ignore_index=True,
    )
    plot.phase_diagram(table, axes[0]).set_title(f"G(n,m), n = {large:,}")
    top = table[table.d == table.d.max()]
    reached = _multiple(top, "size").groupby(top.method, sort=False).mean()
    d = top.d.iloc[0]
    return Text(
        "Greedy reaches n ln d / d, and as d grows the maximum is twice that.",
        f"Each method ran on the same graphs of {large:,} vertices; the Metropolis figure is the "
        "best set of a chain from the empty set. Only the exact sets are proved maximum.",
        f"At d = {d:g}, in units of n ln d / d: "
        + "; ".join(f"{name} {x:.3f}" for name, x in reached.items())
        + ".",
        f"The factor 2 is not visible: at d = {d:g} even the upper bound is "
        f"{float(theory.upper_bound(d) / theory.threshold_density(d)):.2f}. The exact search has "
        f"only {small} vertices, where the bounds for large n need not hold.",
    )


def _collider(tables: Tables, axes: Sequence[Axes]) -> Text:
    table = tables["collider"]
    plot.collider_success(table, axes[0])
    edges = "; ".join(
        f"{_crossing(rows, 'connected')} at d = {d:g}, n = {rows.n.iloc[0]:,}"
        for d, rows in table.groupby("d")
    )
    return Text(
        "Theorem 1: below n ln d / d, any two k-sets are joined by hops of at most 20 d.",
        "The two sets came from independent Metropolis chains, cooled slowly until they met size "
        "k. They are not exactly uniform.",
        f"In units of n ln d / d, success falls below one half {edges}. The largest hop was "
        f"{table.largest_hop.max()}.",
        "A stall shows that this algorithm fails, not that the sets are disconnected.",
    )


def _shattering(tables: Tables, axes: Sequence[Axes]) -> Text:
    clusters, overlaps, escape = tables["clusters"], tables["overlaps"], tables["escape"]
    plot.cluster_shares(clusters, axes[0]).set_title("Clusters under single swaps, d = 10")
    plot.overlap_counts(overlaps, axes[1]).set_title("Sets around a planted one, d = 10")
    plot.overlap_exponent(ESCAPE_DEGREE, [1.2, 1.4, 1.55], axes[2]).set_title(
        "The overlap gap, in theory"
    )
    plot.escapes(escape, axes[3]).set_title(f"Escape from a planted set, d = {ESCAPE_DEGREE}")
    largest = clusters[clusters.n == clusters.n.max()].dropna(subset="largest_share")
    shares = largest.groupby("k").largest_share.mean()
    onset = theory.gap_onset(ESCAPE_DEGREE, dps=6) / theory.threshold_density(ESCAPE_DEGREE)
    return Text(
        "Theorem 2: above n ln d / d, S_k shatters into small clusters that lie far apart.",
        "The clusters are exact, from a list of all k-sets of G(n,m); graphs with no k-set are "
        "left out. The other sets are planted. A chain starts at its planted set, at the fugacity "
        "that matches its size, and has escaped when half of the set is gone.",
        f"At n = {largest.n.iloc[0]} the largest cluster holds {shares.iloc[0]:.0%} of S_k at k = "
        f"{shares.index[0]} and {shares.iloc[-1]:.0%} at k = {shares.index[-1]}. At d = "
        f"{ESCAPE_DEGREE} and n = {escape.n.iloc[0]:,}, escapes fall below one half "
        f"{_crossing(escape, 'escaped')} n ln d / d; the gap opens at {float(onset):.2f}.",
        "At d = 10 the exponent has no gap, and the few sets near the maximum say little of large "
        "n. A chain can also be held before the gap opens, and one that has not escaped may only "
        "be slow.",
    )


def _expansion(tables: Tables, axes: Sequence[Axes]) -> Text:
    table = tables["expansion"]
    plot.expansion(table, axes[0]).set_title(f"d = {table.d.iloc[0]:g}, n = {table.n.iloc[0]:,}")
    whole = table[table.delta == 0]
    growth = whole.gamma.groupby(_multiple(whole)).mean()
    return Text(
        "Theorems 3 and 4: a set below n ln d / d can be expanded by a constant factor, and a set "
        "above it cannot unless much of it is given up.",
        "The sets are planted. Each growth is the best found, and so a lower bound; "
        f"{table.optimal.mean():.0%} were proved best.",
        f"Keeping the whole set, it grows by {growth.iloc[0]:.1%} at {growth.index[0]:.2f} n ln d "
        f"/ d and by {growth.iloc[-1]:.1%} at {growth.index[-1]:.2f}.",
        "The change is gradual at this degree. The range of Theorem 4 is empty below d = 2.4e7, "
        "so the bounds drawn come from the exact exponent.",
    )


def _mixing(tables: Tables, axes: Sequence[Axes]) -> Text:
    mixing, escape, window, traps = (
        tables[name] for name in ("mixing_times", "escape_times", "window", "traps")
    )
    mixing = mixing.assign(series=mixing.fugacity.map("fugacity {:g}".format))
    above = _multiple(escape) > 1
    escape = escape.assign(series=np.where(above, "k = 1.45 n ln d / d", "k = 0.7 n ln d / d"))
    plot.times(mixing, "mixing_time", axes[0]).set_title("Exact mixing time, d = 6")
    plot.times(escape, "escape_time", axes[1]).set_title("Escape from a planted set, d = 50")
    plot.size_window(window, axes[2]).set_title("The window K, d = 100")
    plot.traps(traps, axes[3]).set_title("Classes at the two largest sizes, d = 10")

    def sweeps(rows: pandas.DataFrame) -> str:
        medians = (rows.escape_time / rows.n).groupby(rows.n).median()
        return " and ".join(
            f"{medians[n]:.3g} at n = {n}"
            if medians[n] < math.inf
            else f"beyond the run at n = {n}"
            for n in medians.index[[0, -1]]
        )

    return Text(
        "Corollary 1: above the threshold the process mixes exponentially slowly, since its size "
        "stays in a window K (Proposition 5) whose sets fall into many light classes (Lemma 10).",
        "Mixing times and classes are exact, on all sets of G(n,m); the classes are at fugacity "
        f"{traps.fugacity.iloc[0]:g}. Times are medians with quartiles. Escapes start from planted "
        "sets, and "
        f"{(~escape.escaped).sum()} of {len(escape)} outlasted their run. The spread of the size "
        "is that within one chain.",
        f"The median escape time in steps a vertex is {sweeps(escape[~above])} below the "
        f"threshold, and {sweeps(escape[above])} above it. The spread of the size is at most "
        f"{(window.spread / window.n * window.d / 4).max():.0%} of the half-width of K. The "
        f"heaviest class has mass {_ends(traps, traps.largest_share, '.2f')}.",
        f"Graphs of at most {mixing.n.max()} vertices cannot tell exponential from polynomial "
        "growth. The classes are taken at the two largest sizes, since K holds nearly every size "
        "at d = 10, and they are far from exponentially light. At d = 50 the first-moment "
        "exponent shows no gap.",
    )


def _counts(tables: Tables, axes: Sequence[Axes]) -> Text:
    counts = tables["counts"]
    counts = counts.assign(k=counts.k.fillna(counts["options.k"]))
    plot.typical_counts(counts, axes[0]).set_title("Sets of size 0.4 n, d = 3")
    plot.isolated_vertices(tables["isolated"], axes[1]).set_title("Isolated vertices, d = 3")
    excess = counts.log_count - theory.log_expected_count(counts.n, counts.m, counts.k)
    uniform = counts.model == "gnm"
    return Text(
        "Corollary 6: the typical count is exponentially below its mean. Theorem 8: the planted "
        "model is still within a factor exp(n T) of the uniform one.",
        "All counts are exact. A graph's probability in the planted model, over that in G(n,m), "
        "is its count over the mean count, which is what the left panel shows.",
        f"ln |S_k| less the log of its mean is {_ends(counts[uniform], excess[uniform], '.2f')} in "
        f"G(n,m), and {_ends(counts[~uniform], excess[~uniform], '.2f')} in the planted model.",
        f"At d = 3 the paper's T is {float(theory.transfer_exponent(3)):.1f}, so Theorem 8 says "
        "nothing here. It first says something near d = 1.2e4.",
    )


FIGURES = [
    Figure("phase_diagram", "What algorithms reach", ("phase_diagram",), (1, 1), _phase_diagram),
    Figure("collider", "Connectivity", ("collider",), (1, 1), _collider),
    Figure("shattering", "Shattering", ("clusters", "overlaps", "escape"), (2, 2), _shattering),
    Figure("expansion", "Expansion", ("expansion",), (1, 1), _expansion),
    Figure(
        "mixing",
        "The Metropolis process",
        ("mixing_times", "escape_times", "window", "traps"),
        (2, 2),
        _mixing,
    ),
    Figure(
        "counts", "Typical counts and the planted model", ("counts", "isolated"), (1, 2), _counts
    ),
]
