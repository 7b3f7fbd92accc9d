"""Running the experiments, and writing the figures, their data and the report."""

import base64
import html
from pathlib import Path
from typing import Unpack

import matplotlib.figure
import seaborn

from .. import __version__
from .._arguments import require_known
from ..formats.files import FilePath, replacing
from ..plot.style import save
from ..sweep.runner import Engine, execute
from ..sweep.store import table
from .experiments import plans
from .figures import FIGURES, Figure, Tables

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>On independent sets in random graphs, measured</title>
<style>
body {{ font: 17px/1.5 sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem; }}
img {{ max-width: 100%; }}
h2 {{ margin-top: 3rem; }}
dt {{ font-weight: bold; }}
</style>
<h1>On independent sets in random graphs, measured</h1>
<p>This report measures the claims of Amin Coja-Oghlan and Charilaos Efthymiou, “On independent sets
in random graphs”, <i>Random Structures &amp; Algorithms</i> 47(3), 2015, pages 436 to 486. Their
theorems hold as the graph and then its degree grow. These are measurements at sizes that a computer
can reach, by pyrandis {version} with seed {seed}{quick}. Points are means, with bars of two
standard errors. Grey, dashed and dotted lines are theory.</p>
<h2>Terms</h2>
<dl>
<dt>G(n,m), d<dd>A uniformly random graph with n vertices and m edges, and its mean degree 2m / n.
In a <i>regular</i> graph every vertex has degree d.
<dt>k-set, S<sub>k</sub>, density<dd>A k-set is an independent set of k vertices: no two of them are
adjacent. S<sub>k</sub> is the family of all k-sets, and their density is s = k / n.
<dt>Greedy<dd>Takes the vertices in a random order, and keeps each that has no neighbour in the set.
<dt>Planted set<dd>A set that is chosen first. The graph is then drawn with no edge inside it.
<dt>Metropolis process, fugacity<dd>A random walk, or <i>chain</i>, that adds and drops single
vertices. The higher its fugacity, the more it favours large sets.
<dt>Cluster, shattering<dd>A cluster is a group of sets that small changes lead between. Above the
<i>clustering</i> density the sets shatter into very many clusters. Above the <i>condensation</i>
density a few clusters hold most of them.
<dt>Entropy<dd>The logarithm of a number of sets.
<dt>Cavity method<dd>A calculation from statistical physics that predicts those densities, without
proof. <i>Belief propagation</i> is its form for one graph, and gives the <i>Bethe</i> estimate of
the entropy.
</dl>
{sections}
</html>
"""


def run(
    out: FilePath, *, quick: bool = False, seed: int = 1, **engine: Unpack[Engine]
) -> Path | None:
    """Write seven figures as PNG and PDF, their data as CSV, and report.html to the folder `out`.

    The measurements are a sweep, whose options it takes: a second run does only what is missing.
    Returns the report's path, or None if other shards have yet to finish.
    """
    require_known(engine, Engine)
    folder, chosen = Path(out), plans(quick, seed)
    summary = execute(
        [plan for group in chosen.values() for plan in group], folder / "sweep", **engine
    )
    if summary.failed:
        raise RuntimeError(
            f"{summary.failed} measurements failed; the first: {summary.first_error}"
        )
    tables = {}
    for name, group in chosen.items():
        ids = {task.id for plan in group for task in plan}
        tables[name] = table(folder / "sweep", ids)
        if len(tables[name]) < len(ids) or tables[name].error.notna().any():
            return None
    for name, rows in tables.items():
        _save(folder / f"{name}.csv", rows.drop(columns="error").to_csv(index=False).encode())
    sections = "\n".join(
        _section(number, figure, tables, folder) for number, figure in enumerate(FIGURES, 1)
    )
    page = _PAGE.format(
        version=__version__, seed=seed, quick=", in a quick run" if quick else "", sections=sections
    )
    _save(folder / "report.html", page.encode())
    return folder / "report.html"


def _save(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def _section(number: int, figure: Figure, tables: Tables, folder: Path) -> str:
    png, pdf = folder / f"{figure.name}.png", folder / f"{figure.name}.pdf"
    with seaborn.axes_style("ticks"), seaborn.color_palette("colorblind"):
        canvas = matplotlib.figure.Figure(
            figsize=(9, 4.8 if figure.panels == 1 else 7.6), layout="constrained"
        )
        text = figure.draw(tables, canvas.subplots(figure.panels, squeeze=False).flatten().tolist())
        seaborn.despine(canvas)
        save(canvas, str(png))
        save(canvas, str(pdf))
    parts = {
        "The claim": text.claim,
        "How it was measured": text.method,
        "The result": text.result,
        "What it does not show": text.limits,
        "Data": ", ".join(f"{name}.csv" for name in figure.tables),
    }
    paragraphs = "\n".join(
        f"<p><b>{name}.</b> {html.escape(part)}</p>" for name, part in parts.items()
    )
    source = base64.b64encode(png.read_bytes()).decode()
    image = f'<img alt="{figure.title}" src="data:image/png;base64,{source}">'
    return f"<h2>{number}. {figure.title}</h2>\n{image}\n{paragraphs}"
