"""The subcommands sweep, plot and reproduce."""

import argparse
import sys
from pathlib import Path

from .common import Commands, add_command, pick, report
from .outputs import require_writable

ENGINE = ("workers", "scheduler", "shard", "other_versions")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "sweep", run_sweep)
    parser.add_argument("plan", help="a TOML file")
    _add_engine(parser)

    parser = add_command(commands, "plot", run_plot)
    parser.add_argument("out", help="the folder of a sweep")
    parser.add_argument("--x", help="a parameter; default: the one with the most values")
    parser.add_argument("--y", help="a measured column; default: the first")
    for axis in "xy":
        parser.add_argument(f"--log-{axis}", action="store_true", help=f"a logarithmic {axis} axis")
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="PNG, PDF or SVG; default: OUT/plot.png"
    )

    parser = add_command(commands, "reproduce", run_reproduce)
    parser.add_argument("--quick", action="store_true", help="smaller graphs and fewer of them")
    parser.add_argument("--seed", type=int, default=1)
    _add_engine(parser)


def _add_engine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", help="the folder for the results; a second run does what is missing")
    add_pool(parser)
    parser.add_argument(
        "--other-versions", choices=("keep", "redo"), help="for results of another pyrandis"
    )


def add_pool(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--workers", type=int, help="local processes; default: all cores")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    parser.add_argument("--shard", metavar="I/N", help="run only part I of N, counting from 0")


def run_sweep(arguments: argparse.Namespace) -> int:
    """Run a grid of experiments."""
    from ..sweep.plan import Plan
    from ..sweep.runner import execute

    summary = execute([Plan(arguments.plan)], Path(arguments.out), **pick(arguments, *ENGINE))
    rows = {
        name.replace("_", " "): value for name, value in vars(summary).items() if value is not None
    }
    report(arguments, vars(summary), rows)
    return 1 if summary.failed else 0


def run_plot(arguments: argparse.Namespace) -> int:
    """Draw a sweep's results, with error bars and the matching theory."""
    from matplotlib.figure import Figure

    from ..plot import against, style
    from ..sweep import load

    table, output = load(arguments.out), arguments.output or str(Path(arguments.out, "plot.png"))
    records = {path.name: str(path) for path in Path(arguments.out).glob("results*.jsonl")}
    require_writable(records, {"the plot": output})
    if not table.attrs["measured"]:
        raise ValueError(f"{arguments.out}: no task has succeeded")
    numeric = [name for name in table.attrs["parameters"] if table[name].dtype.kind in "iuf"]
    x = arguments.x or max(numeric or ["n"], key=lambda name: table[name].nunique())
    y = arguments.y or ("log_count" if "log_count" in table else table.attrs["measured"][0])
    figure = Figure(figsize=(8.5, 4.5), layout="constrained")
    against(table, x, y, figure.add_subplot(), **pick(arguments, "log_x", "log_y"))
    style.save(figure, output)
    fields = {"x": x, "y": y, "output": output}
    report(arguments, fields, fields)
    return 0


def run_reproduce(arguments: argparse.Namespace) -> int:
    """Measure the paper's claims, and write figures, data and a report."""
    from ..reproduce import run

    try:
        path = run(
            arguments.out, quick=arguments.quick, seed=arguments.seed, **pick(arguments, *ENGINE)
        )
    except RuntimeError as error:
        print(f"pyrandis: error: {error}", file=sys.stderr)
        return 1
    report(
        arguments,
        {"report": path},
        {"report": path or "waits for the other shards; then run again"},
    )
    return 0
