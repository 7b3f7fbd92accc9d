"""The subcommands generate, solve and prove."""

import argparse
import functools
from pathlib import Path

from ..formats import write
from ..formats.graph6 import SeveralGraphs
from ..formats.sets.writing import SOLUTION_FORMATS, write_solution
from ..formats.writing import WRITTEN_FORMATS
from ..search import METHODS, SOLVERS
from ..search.problems import NOUNS
from .common import (
    Commands,
    add_command,
    describe,
    fraction,
    pick,
    remark,
    report,
)
from .experiments import add_pool
from .graph_options import add_graph, add_vertices
from .inputs import (
    MOST,
    given_vertices,
    graph_inputs,
    load_input,
    parse_model,
    read_set,
    vertex_files,
)
from .many import solve_many
from .outputs import require_writable
from .results import prepare, present


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "solve", run_solve)
    add_graph(parser)
    add_problem(parser)
    parser.add_argument("--method", choices=METHODS, default="auto")
    parser.add_argument(
        "--effort", type=float, default=1.0, help="scales the work of a run with no time limit"
    )
    parser.add_argument("--threads", type=int, help="default: all cores")
    parser.add_argument("--start", metavar="FILE", help="a set to improve on, and to stay near")
    parser.add_argument(
        "--tiebreak",
        metavar="SOURCE",
        help=f"among the best sets, prefer the greatest total of this: as --weights, or {MOST}",
    )
    add_vertices(parser, "include", "those that the set must have")
    add_vertices(parser, "exclude", "those that it must not have")
    parser.add_argument("--target", type=fraction, help="stop at this size or weight")
    parser.add_argument(
        "--verbose", action="store_true", help="log what each step finds, on standard error"
    )
    add_search(parser)

    parser = add_command(commands, "prove", run_prove)
    add_graph(parser)
    parser.add_argument("folder", help="for the proof's records; a second run goes on from them")
    add_problem(parser)
    parser.add_argument("--symmetry", action="store_true", help="skip the parts that mirror others")
    add_pool(parser)
    add_search(parser)

    parser = add_command(commands, "generate", run_generate)
    add_graph(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="-", help="default: standard output"
    )
    parser.add_argument(
        "--output-format", choices=WRITTEN_FORMATS, help="default: from the file's name, or dimacs"
    )
    parser.add_argument("--planted", metavar="FILE", help="write the planted set here")


def add_search(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--time-limit", type=float, metavar="SECONDS", help="for the search")
    parser.add_argument(
        "--cutoff", type=fraction, help="only sets of this size or weight, or better, matter"
    )
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="write the set here; - prints the set alone"
    )
    parser.add_argument(
        "--output-format", choices=SOLUTION_FORMATS, help="default: from the file's name"
    )
    parser.add_argument(
        "--plot", metavar="FILE", help="draw the set and the progress, as PNG, PDF or SVG"
    )


def add_problem(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    for problem in ("clique", "cover"):
        text = f"{NOUNS[problem]}, not an independent set"
        group.add_argument(
            f"--{problem}", dest="problem", action="store_const", const=problem, help=text
        )
    parser.set_defaults(problem="independent-set")


def run_solve(arguments: argparse.Namespace) -> int:
    """Find a large independent set or clique, or a small vertex cover."""
    inputs = vertex_files(arguments, "include") | vertex_files(arguments, "exclude")
    try:
        loaded = prepare(arguments, {"the start": arguments.start, **inputs})
    except SeveralGraphs as several:
        return solve_many(arguments, several.lines)
    options = pick(
        arguments, "method", "time_limit", "effort", "threads", "seed", "target", "cutoff"
    )
    options |= {"verbose": arguments.verbose, "progress": not arguments.verbose}
    forced = {name: given_vertices(loaded, arguments, name) for name in ("include", "exclude")}
    if arguments.start:
        cover = arguments.problem == "cover"
        options["start"] = read_set(loaded, arguments, arguments.start, cover=cover)
    options["tiebreak"] = loaded.tiebreak
    search = functools.partial(SOLVERS[arguments.problem], loaded.graph, **options, **forced)
    return present(arguments, loaded, search, constrained=any(forced.values()))


def run_prove(arguments: argparse.Namespace) -> int:
    """Prove the optimum in parts, which are recorded and can run on a cluster."""
    from ..proofs import prove

    folder = Path(arguments.folder)
    loaded = prepare(arguments, {path.name: str(path) for path in folder.glob("proof*")})
    options = pick(
        arguments, "problem", "cutoff", "symmetry", "time_limit", "workers", "scheduler", "shard"
    )
    search = functools.partial(prove, loaded.graph, folder, progress=True, **options)
    return present(arguments, loaded, search, constrained=False)


def run_generate(arguments: argparse.Namespace) -> int:
    """Write a random graph, or convert a graph file."""
    outputs = {"the new graph": arguments.output, "the planted set": arguments.planted}
    require_writable(graph_inputs(arguments), outputs)
    if arguments.json and arguments.output == "-":
        raise ValueError("--json needs --output, since the graph goes to standard output")
    output_format = arguments.output_format or (
        arguments.format if parse_model(arguments.graph) else None
    )
    graph, _, sigma, _ = load_input(arguments)
    if arguments.planted and sigma is None:
        raise ValueError("--planted needs a planted model, as in planted:n=1000,k=200,d=20")
    write(graph, arguments.output, format=output_format)
    if arguments.planted and sigma is not None:
        write_solution(graph, sigma, arguments.planted)
    if arguments.output == "-":
        remark(describe(graph))
    else:
        fields = {"n": graph.n, "m": graph.m, "model": graph.model, "seed": graph.seed}
        report(arguments, fields, {"graph": describe(graph), "written": arguments.output})
    return 0
