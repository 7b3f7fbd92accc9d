"""A graph with its set, and how the search came to it."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from ..graph import Graph, as_weighted_graph
from ..search import Solution
from .style import axes, finish, literal

# Beyond these a picture is a blot, and slow to make.
MAX_LAID_OUT = 1000
MAX_PLACED = 100_000
MAX_EDGES = 500_000
MAX_NAMED = 50
MAX_VECTOR_EDGES = 20_000

CHOSEN = "tab:orange"


def solution(graph: Any, found: Solution | Iterable[Any], ax: Axes | None = None) -> Axes:
    """A graph with the vertices of a set marked.

    It uses the first two of the graph's `coordinates`, or lays out up to 1,000 vertices.
    """
    graph = as_weighted_graph(graph)
    if fault := _too_large(graph):
        raise ValueError(fault)
    chosen = np.zeros(graph.n, dtype=bool)
    chosen[graph._set(found.vertices if isinstance(found, Solution) else found, "the set")] = True
    ax, places = axes(ax), _places(graph)
    area, dense = min(160, 14_000 / max(graph.n, 1)), graph.m > MAX_VECTOR_EDGES
    width = min(1, (300 / max(graph.m, 1)) ** 0.4)
    lines = list(places[graph._adjacency.edges()])
    ax.add_collection(
        LineCollection(lines, colors="0.7", linewidths=width, zorder=1, rasterized=dense)
    )
    for mask, color, label in ((chosen, CHOSEN, "in the set"), (~chosen, "0.45", "not in it")):
        scale = 1 if mask is chosen else 0.35
        x, y = places[mask].T
        ax.scatter(
            x,
            y,
            s=scale * area,
            c=color,
            linewidths=0,
            label=f"{label} ({mask.sum()})",
            rasterized=dense,
        )
    for name, place in zip(
        graph.vertices().tolist() if graph.n <= MAX_NAMED else [], places, strict=False
    ):
        ax.annotate(
            literal(name), place, (0, 8), textcoords="offset points", ha="center", size="small"
        )
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_axis_off()
    ax.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        markerscale=(60 / area) ** 0.5,
    )
    return ax


def progress(found: Solution, ax: Axes | None = None) -> Axes:
    """The best value and the proved bound against time. The optimum lies between them."""
    ax = axes(ax)
    for trace, color, label in (
        (found.trace, CHOSEN, "best set"),
        (found.bound_trace, "0.25", "bound"),
    ):
        seconds, values = np.vstack([trace, [found.seconds, trace[-1, 1]]]).T
        ax.step(seconds, values, where="post", color=color, marker=".", label=label)
    # The first bounds are often so weak that they would flatten the rest.
    best, proved = found.trace[-1, 1], found.bound_trace[-1, 1]
    reach = 2 * max(np.ptp(found.trace[:, 1]), abs(proved - best), abs(best) / 20) or 1
    ax.set_ylim(*np.clip(ax.get_ylim(), best - reach, best + reach))
    ax.yaxis.set_major_locator(MaxNLocator("auto", integer=isinstance(found.weight, int)))
    verdict = "proved optimal" if found.optimal else "not proved optimal"
    return finish(
        ax,
        xscale="log",
        xlabel="seconds",
        ylabel="size" if found.weight == found.size else "weight",
        title=f"{float(found.weight):.10g}, {verdict}",
    )


def overview(graph: Graph, found: Solution) -> Figure:
    """Both pictures, or for a graph that is too large to draw, the progress alone."""
    drawn = not _too_large(graph)
    figure = Figure(figsize=(6 + 6 * drawn, 5), layout="constrained")
    if drawn:
        solution(graph, found, figure.add_subplot(1, 2, 1))
    progress(found, figure.add_subplot(1, 1 + drawn, 1 + drawn))
    return figure


def _too_large(graph: Graph) -> str | None:
    if graph.n > (MAX_LAID_OUT if graph.coordinates is None else MAX_PLACED) or graph.m > MAX_EDGES:
        return (
            f"a picture can have {MAX_LAID_OUT} vertices, or {MAX_PLACED} with coordinates, and "
            f"{MAX_EDGES} edges; this graph has {graph.n} and {graph.m}, so draw a subgraph"
        )
    return None


def _places(graph: Graph) -> NDArray[np.float64]:
    if graph.coordinates is None:
        return _lay_out(graph) if graph.n > 1 else np.zeros((graph.n, 2))
    return np.column_stack([graph.coordinates, np.zeros(graph.n)])[:, :2]


def _lay_out(graph: Graph) -> NDArray[np.float64]:
    """Distances in the picture follow those in the graph: classical scaling, and then stress
    majorisation (Gansner, Koren and North, "Graph drawing by stress majorization", 2004)."""
    from scipy.sparse.csgraph import shortest_path

    rounds = 60
    # Before version 1.15 SciPy wants indices of 32 bits, which a dense matrix gets.
    wanted = shortest_path(graph.to_scipy().toarray(), method="D", unweighted=True)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    squares = wanted**2 - (wanted**2).mean(axis=0)
    values, vectors = np.linalg.eigh(squares.mean(axis=1, keepdims=True) - squares)
    start = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]) / 2)
    start += np.random.default_rng(0).normal(scale=0.1, size=start.shape)  # It parts twins.
    pull = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    inverse = np.linalg.inv(np.diag(pull.sum(axis=1)) - pull + 1 / graph.n)
    points = start @ [1, 1j]
    for _ in range(rounds):
        push = pull * wanted / np.maximum(np.abs(points[:, None] - points), 1e-9)
        points = inverse @ (push.sum(axis=1) * points - push @ points)
    return np.column_stack([points.real, points.imag])
