"""Running the experiments, and writing the figures, their data and the report."""

import base64
import html
import io
from pathlib import Path
from typing import Unpack

import matplotlib.figure
import seaborn

from .. import __version__
from .._arguments import require_known
from ..formats.files import FilePath, replacing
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
</style>
<h1>On independent sets in random graphs, measured</h1>
<p>The theorems of Coja-Oghlan and Efthymiou hold as n and then d grow. These are measurements at
sizes that a computer can reach, by pyrandis {version} with seed {seed}{quick}. Points are means,
with bars of two standard errors. Grey, dashed and dotted lines are theory.</p>
{sections}
</html>
"""


def run(
    out: FilePath, *, quick: bool = False, seed: int = 1, **engine: Unpack[Engine]
) -> Path | None:
    """Write seven figures, their data as CSV and report.html to the folder `out`.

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
        version=__version__, seed=seed, quick=", in a quick run" * quick, sections=sections
    )
    _save(folder / "report.html", page.encode())
    return folder / "report.html"


def _save(path: Path, data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)


def _section(number: int, figure: Figure, tables: Tables, folder: Path) -> str:
    picture = io.BytesIO()
    with seaborn.axes_style("ticks"), seaborn.color_palette("colorblind"):
        canvas = matplotlib.figure.Figure(
            figsize=(9, 4.8 if figure.panels == 1 else 7.6), layout="constrained"
        )
        text = figure.draw(tables, canvas.subplots(figure.panels, squeeze=False).flatten().tolist())
        seaborn.despine(canvas)
        canvas.savefig(picture, format="png", dpi=110)
    _save(folder / f"{figure.name}.png", picture.getvalue())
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
    source = base64.b64encode(picture.getvalue()).decode()
    image = f'<img alt="{figure.title}" src="data:image/png;base64,{source}">'
    return f"<h2>{number}. {figure.title}</h2>\n{image}\n{paragraphs}"
