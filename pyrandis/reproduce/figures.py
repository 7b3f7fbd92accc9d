"""The figures: how each is drawn, and what its numbers say."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas
from matplotlib.axes import Axes

from .. import plot, theory
from .experiments import ABOVE, BELOW, RIGID_PERCENT, SHATTERING_DEGREE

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
    panels: int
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
    large = table.n.max()
    names = {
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
    plot.phase_diagram(table, axes[0]).set_title(f"$G(n,m)$, $n$ = {large:,}")
    top = table[table.d == table.d.max()]
    reached = _multiple(top, "size").groupby(top.method, sort=False).mean()
    d = top.d.iloc[0]
    unit = math.log(d) / d
    return Text(
        "Greedy reaches n ln d / d, and as d grows the maximum is twice that.",
        f"Each method ran on the same graphs of {large:,} vertices; the Metropolis figure is the "
        "best set of a chain from the empty set. The predictions are the cavity method's for large "
        "n. Up to d = 20 the clusters condense as soon as they appear, so those lines coincide.",
        f"At d = {d:g}, in units of n ln d / d: "
        + "; ".join(f"{name} {x:.3f}" for name, x in reached.items())
        + f". The predicted maximum is {theory.independence_ratio(d) / unit:.3f}.",
        f"The factor 2 is not visible: at d = {d:g} even the upper bound is "
        f"{float(theory.upper_bound(d)) / unit:.2f}, and clustering is still far above its limit "
        "of 1. The transitions are those of typical sets, and an anneal can pass them by following "
        "rare clusters. No set is proved maximum, and one graph may beat a line for large n.",
    )


def _collider(tables: Tables, axes: Sequence[Axes]) -> Text:
    table = tables["collider"]
    sizes = [f"$n$ = {n:,} at $d$ = {d:g}" for d, n in table.groupby("d").n.first().items()]
    plot.collider_success(table, axes[0]).set_title(f"The Collider in $G(n,m)$: {', '.join(sizes)}")
    edges = "; ".join(
        f"{_crossing(rows, 'connected')} at d = {d:g}, n = {rows.n.iloc[0]:,}"
        for d, rows in table.groupby("d")
    )
    return Text(
        "Theorem 1: below n ln d / d, any two k-sets are joined by a path of k-sets, in which each "
        "hop changes at most 20 d vertices. The Collider is the paper's way to find one: "
        "both sets swap a few members so as to gain a common vertex, until they meet.",
        "The two sets came from independent Metropolis chains, cooled slowly until they met size "
        "k. They are not exactly uniform.",
        f"In units of n ln d / d, success falls below one half {edges}. The largest hop was "
        f"{table.largest_hop.max()}.",
        "A stall shows that this algorithm fails, not that the sets are disconnected.",
    )


def _shattering(tables: Tables, axes: Sequence[Axes]) -> Text:
    decay, cluster, d = tables["overlap_decay"], tables["cluster"], SHATTERING_DEGREE
    n = decay.n.iloc[0]
    plot.overlap_decay(decay, axes[0]).set_title(
        f"A chain stays in its cluster: {d}-regular, $n$ = {n:,}"
    )
    plot.cluster_entropy(cluster, axes[1]).set_title(
        "One cluster holds a vanishing fraction of the sets"
    )
    kept = decay.groupby("k").overlap.mean()
    below, above = round(BELOW * n), round(ABOVE * n)
    total = theory.bethe(d, density=ABOVE, model="regular").entropy
    converged = cluster[cluster.converged.astype(bool)]
    missing = n * (total - converged[converged.k == above].entropy.mean())
    return Text(
        "Theorem 2: above a threshold, the k-sets shatter into many small clusters that lie far "
        "apart. The threshold tends to n ln d / d as d grows; here the cavity method puts it at "
        f"density {theory.clustering_density(d, 'regular'):.4f}.",
        "Each graph is regular, with a planted set, which at these densities is like a uniform "
        "one. Above, a Metropolis chain starts from that set at the fugacity that keeps its size; "
        "thin lines are single graphs. Below, belief propagation starts from it and measures its "
        f"cluster; {len(cluster) - len(converged)} of {len(cluster)} runs did not converge and are "
        "left out.",
        f"At density {BELOW:g} a chain ends with {kept[below]:.0%} of its first set, where an "
        f"unrelated set has {BELOW:.0%}. At {ABOVE:g} it keeps {kept[above]:.0%}, against a "
        f"predicted {theory.cluster_overlap(d, ABOVE, 'regular'):.0%}. There one cluster holds "
        f"about exp(-{missing:.0f}) of the sets, against a predicted "
        f"exp(-{n * theory.complexity(d, ABOVE, 'regular'):.0f}).",
        "The entropies are Bethe estimates, not counts, and nothing here measures the distance "
        "between clusters. A plateau shows only that a chain has not left within its run. The "
        "theorem is about G(n,m), where a planted set is not a typical one.",
    )


def _expansion(tables: Tables, axes: Sequence[Axes]) -> Text:
    whole, rigid = tables["expansion"], tables["rigidity"]
    graph = f"$d$ = {whole.d.iloc[0]:g}, $n$ = {whole.n.iloc[0]:,}"
    multiple = RIGID_PERCENT / 100
    plot.expansion(whole, axes[0]).set_title(f"Theorem 3: a small set can grow ({graph})")
    plot.rigidity(rigid, axes[1]).set_title(
        rf"Theorem 4: at $k = {multiple:g}\, n\,\ln\,d\,/\,d$, growth costs members"
    )
    growth = whole.gamma.groupby(_multiple(whole)).mean()
    traded = rigid.groupby("delta").gamma.mean()
    proved = pandas.concat([whole.optimal, rigid.optimal]).mean()
    return Text(
        "A set grows by γ if there is an independent set that is 1 + γ times as large and keeps "
        "all but a fraction δ of it. Theorem 3: below n ln d / d, a set grows by a constant factor "
        "and gives up nothing. It does so among its pure vertices, those with no neighbour in it. "
        "Theorem 4: above that size, a set grows only if much of it is given up.",
        "The sets are planted. Each growth is the best found, and so a lower bound; "
        f"{proved:.0%} were proved best. The upper bound is where Ψ, the exponent of the expected "
        "number of such larger sets, falls below zero.",
        f"Keeping the whole set, it grows by {growth.iloc[0]:.1%} at {growth.index[0]:.2f} n ln d "
        f"/ d and by {growth.iloc[-1]:.1%} at {growth.index[-1]:.2f}. At {multiple:g} it grows by "
        f"{traded.iloc[0]:.1%}, or by {traded.iloc[-1]:.1%} if {traded.index[-1]:.0%} may be "
        "given up.",
        "The change is gradual at this degree. The theorems' own formulas need far larger degrees, "
        "Theorem 4 at least 24 million, and so they are not drawn.",
    )


def _trapping(tables: Tables, axes: Sequence[Axes]) -> Text:
    table, d = tables["escape"], SHATTERING_DEGREE
    plot.trapping(table, axes[0]).set_title(
        f"Time to lose a fifth of the set, a lower bound on escape: {d}-regular"
    )

    def medians(density: float) -> str:
        rows = table[np.isclose(table.k / table.n, density)]
        times = (rows.escape_time / rows.n / rows.fugacity).groupby(rows.n).median()
        return " to ".join(
            f"{times[n]:.0f} at n = {n}" if times[n] < math.inf else f"beyond the run at n = {n}"
            for n in times.index[[0, -1]]
        )

    return Text(
        "Corollary 1: once the sets have shattered, the Metropolis process needs exponential time. "
        "The cavity method predicts a time that levels off below the clustering density, "
        f"{theory.clustering_density(d, 'regular'):.4f}, and grows exponentially above it, which "
        "on these axes is a rising straight line.",
        "Each chain starts from the planted set of a new regular graph, and stops when a fifth of "
        "it is gone. In one unit of time each member leaves about once. Points are medians, with "
        f"quartiles; {(~table.escaped).sum()} of {len(table)} chains outlasted their run.",
        f"At density {BELOW:g} the median goes from {medians(BELOW)}. At {ABOVE:g} it goes from "
        f"{medians(ABOVE)}.",
        "This is only a lower bound on the time to escape: a chain that has lost a fifth is still "
        "in its cluster, and usually falls back. This range of n is too short to tell an "
        "exponential from a power, and below n = 1000 a planted set is no longer a typical one.",
    )


def _recovery(tables: Tables, axes: Sequence[Axes]) -> Text:
    table, d = tables["recovery"], SHATTERING_DEGREE
    plot.recovery(table, axes[0]).set_title(f"Finding a planted set: {d}-regular")
    n = table.n.max()
    found = table[table.n == n].groupby("k").overlap.mean()
    recovered = found.index[found > 0.5] / n
    onset = f"first at density {recovered[0]:g}" if len(recovered) else "at no density tried"
    return Text(
        "A planted set can be far larger than any other and still be hard to find. From the "
        f"Kesten-Stigum density, {theory.kesten_stigum_density(d, 'regular'):.4f}, it shows in the "
        "graph's lowest eigenvector. No fast method is known to find it below that as n grows.",
        "Each graph is regular, so that the degrees give nothing away. solve was given only the "
        "edges, and work in proportion to their number.",
        f"At n = {n:,} the mean fraction found passes one half {onset}. At density "
        f"{found.index[0] / n:g} it is {found.iloc[0]:.0%}.",
        "A failure shows only that this search fails. The threshold is that of large n, and in "
        "small graphs the change is gradual.",
    )


def _counts(tables: Tables, axes: Sequence[Axes]) -> Text:
    counts = tables["counts"]
    counts = counts.assign(k=counts.k.fillna(counts["options.k"]))
    plot.typical_counts(counts, axes[0]).set_title("Sets of size $0.4\\,n$, $d$ = 3")
    plot.isolated_vertices(tables["isolated"], axes[1]).set_title("Isolated vertices, $d$ = 3")
    excess = counts.log_count - theory.log_expected_count(counts.n, counts.m, counts.k)
    uniform = counts.model == "gnm"
    return Text(
        "Corollary 6: the typical count is exponentially below its mean. Theorem 8: the planted "
        "model is still within a factor exp(n T) of the uniform one, which draws a graph and "
        "then one of its k-sets. T is a constant that vanishes as d grows.",
        "All counts are exact. A graph's probability in the planted model, over that in G(n,m), "
        "is its count over the mean count, which is what the upper panel shows.",
        "The log of the count, less the log of its mean, is "
        f"{_ends(counts[uniform], excess[uniform], '.2f')} in "
        f"G(n,m), and {_ends(counts[~uniform], excess[~uniform], '.2f')} in the planted model.",
        f"At d = 3 the paper's T is {float(theory.transfer_exponent(3)):.1f}, so Theorem 8 says "
        "nothing here. It first says something near d = 12,000.",
    )


FIGURES = [
    Figure("phase_diagram", "What algorithms reach", ("phase_diagram",), 1, _phase_diagram),
    Figure("collider", "Connectivity", ("collider",), 1, _collider),
    Figure("shattering", "Shattering", ("overlap_decay", "cluster"), 2, _shattering),
    Figure("expansion", "Expansion", ("expansion", "rigidity"), 2, _expansion),
    Figure("trapping", "Trapping", ("escape",), 1, _trapping),
    Figure("recovery", "Recovering a planted set", ("recovery",), 1, _recovery),
    Figure("counts", "Typical counts and the planted model", ("counts", "isolated"), 2, _counts),
]
