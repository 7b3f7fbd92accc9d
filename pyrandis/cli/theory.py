"""The subcommand theory."""

import argparse
import math
from typing import Any

from .._arguments import natural, resolve_seed
from ..families import law_of
from ..graph import Graph
from ..search.problems import Problem
from .common import Commands, add_command, number, report


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "theory", run_theory)
    parser.add_argument("--d", type=number, required=True, help="the mean degree")
    parser.add_argument("--n", type=number, help="also show sizes for this many vertices")
    parser.add_argument(
        "--slow", action="store_true", help="also predict where the sets shatter and condense"
    )
    parser.add_argument("--seed", type=int, default=1, help="for the population dynamics of --slow")


def run_theory(arguments: argparse.Namespace) -> int:
    """Print the thresholds at a degree."""
    from .. import theory

    d, n = arguments.d, arguments.n if arguments.n is None else natural("n", arguments.n, 1, 2**62)
    if n is not None and d > n - 1:
        raise ValueError(f"d must be at most n - 1 = {n - 1}, not {d}")
    rows = theory.thresholds(
        d, slow=arguments.slow, seed=resolve_seed(arguments.seed), progress=True
    )
    densities = {row.name: row.density and float(row.density) for row in rows}
    errors = {row.name: row.density.error for row in rows if hasattr(row.density, "error")}
    fields: dict[str, Any] = {"d": d, "n": n, **densities, "errors": errors}
    unit = densities.get("threshold_density")

    def line(density: str, multiple: str, size: str, kind: str) -> str:
        sizes = size.rjust(len(str(n)) + 6) if n else ""
        return f"{density:<12}{multiple.rjust(12) if unit else ''}{sizes}  {kind}"

    table = {f"d = {d:g}": line("density", "x ln d / d", "size", "kind")}
    for row in rows:
        s = densities[row.name]
        cells = (
            ("none", "", "")
            if s is None
            else (f"{s:.6g}", f"{s / (unit or 1):.3f}", f"{s * (n or 0):.1f}")
        )
        error = f", error {errors[row.name]:.0e}" if errors.get(row.name, 0) > 1e-9 else ""
        table[row.meaning] = line(*cells, row.kind + error)
    if n is not None:
        fields["first_moment_size"] = size = theory.first_moment_size(n, round(n * d / 2))
        table["at this n, with probability 0.99, at most"] = line(
            f"{size / n:.6g}", f"{size / n / (unit or 1):.3f}", f"{size}  ", "bound"
        )
    report(arguments, fields, table)
    return 0


def first_moment(graph: Graph, problem: Problem) -> int | None:
    """A size that the optimum of such a graph passes with a chance of at most one in a billion.

    Given its number of edges, a graph of any family with this law is one of G(n,m).
    """
    if law_of(graph.model) != "gnm" or graph.weights is not None or graph.n == 0:
        return None
    from ..theory import first_moment_size

    conflicts = math.comb(graph.n, 2) - graph.m if problem == "clique" else graph.m
    size = int(first_moment_size(graph.n, conflicts, 1e-9))
    return graph.n - size if problem == "cover" else size


def compare_with_model(graph: Graph, size: int) -> tuple[dict[str, float], dict[str, str]]:
    """The predictions for a generated graph, and table rows that set a size beside them."""
    if graph.model is None or graph.weights is not None:
        return {}, {}
    from ..theory import model_predictions

    sizes, parts = model_predictions(graph.model, graph.n, graph.m), []
    if "threshold" in sizes:
        parts.append(f"the set is {size / sizes['threshold']:.3f} n ln d / d")
    if "maximum" in sizes:
        greedy, maximum = sizes["greedy"], sizes["maximum"]
        parts.append(f"{size / maximum:.2%} of the predicted maximum, {maximum:.0f}")
        parts.append(f"the model predicts {greedy:.0f} for greedy")
    elif "greedy" in sizes:
        greedy, bound = sizes["greedy"], sizes["upper_bound"]
        parts.append(f"the model predicts {greedy:.0f} for greedy and at most {bound:.0f}")
    return sizes, {"theory": "; ".join(parts)} if parts else {}
