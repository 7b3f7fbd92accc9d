"""What all plots share: points with their bars, the look of theory, and the legend."""

import io
import math
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas
import seaborn
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from ..formats.files import replacing

THEORY: dict[str, Any] = {"color": "0.25", "linewidth": 1.2, "zorder": 1}
MULTIPLE = r"$k$ / $(n\,\ln\,d\,/\,d)$"


def axes(ax: Axes | None) -> Axes:
    """Those given, or the current ones, laid out with room for the legend."""
    if ax is None:
        plt.gcf().set_layout_engine("constrained")
    return ax or plt.gca()


def picture_format(path: str) -> str:
    format = Path(path).suffix[1:].lower() or "png"
    if format not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"{path}: a picture cannot be written as {format}; use .png, .pdf or .svg")
    return format


def save(figure: Figure, path: str) -> None:
    """A failure leaves an existing file as it was."""
    picture = io.BytesIO()
    figure.savefig(picture, format=picture_format(path), dpi=150)
    with replacing(path) as stream:
        stream.write(picture.getvalue())


def literal(text: Any) -> str:
    """Matplotlib reads text between dollar signs as mathematics, and leaves a label out of the
    legend if it begins with an underscore. A space of no width goes before that."""
    shown = (f"{text:g}" if isinstance(text, float) else str(text)).replace("$", r"\$")
    return f"\u200b{shown}" if shown.startswith("_") else shown


def on_axis(value: Any) -> Any:
    return literal(value) if isinstance(value, str) else value


def _wilson(outcomes: pandas.Series) -> tuple[float, float]:
    """The chances from which the share seen is two standard errors away."""
    count, hits = len(outcomes), outcomes.sum()
    reach = 2 * math.sqrt(hits * (count - hits) / count + 1)
    return max(hits + 2 - reach, 0) / (count + 4), min((hits + 2 + reach) / (count + 4), 1)


def points(
    table: pandas.DataFrame, x: str, y: str, hue: str | None = None, ax: Axes | None = None
) -> Axes:
    """The mean of y at each x, with a line for each value of `hue`.

    A column of truth values gets Wilson's interval. No bar leaves [0, 1] if no value does.
    """
    ax, values = axes(ax), table[y].astype(float)
    shares = ax.get_yscale() == "linear" and values.dropna().between(0, 1).all()
    limits = (0, 1) if shares else (-math.inf, math.inf)

    def two_errors(sample: pandas.Series) -> Any:
        return np.clip(sample.mean() + np.array([-2, 2]) * sample.sem(), *limits)

    seaborn.lineplot(
        x=table[x].map(on_axis),
        y=values,
        hue=None if hue is None else table[hue].map(literal),
        errorbar=_wilson if pandas.api.types.infer_dtype(table[y]) == "boolean" else two_errors,
        err_style="bars",
        marker="o",
        markersize=4,
        linewidth=0.8,
        ax=ax,
    )
    return finish(ax, xlabel=literal(x), ylabel=literal(y))


def finish(ax: Axes, **settings: Any) -> Axes:
    """The legend stands beside the axes, where it covers nothing."""
    ax.set(**settings)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    return ax


def threshold(table: pandas.DataFrame) -> Any:
    return table.n * np.log(table.d) / table.d


def by_multiple(table: pandas.DataFrame, y: str, ax: Axes | None, hue: str | None = None) -> Axes:
    """y against k in units of n ln d / d, with the paper's threshold marked."""
    labels = table[hue].map(lambda value: f"{hue} = {value:g}") if hue else None
    ax = points(
        table.assign(multiple=table.k / threshold(table), series=labels),
        "multiple",
        y,
        hue and "series",
        ax,
    )
    ax.axvline(1, linestyle="--", label="threshold as $d$ grows", **THEORY)
    ax.set_xlabel(MULTIPLE)
    return ax
