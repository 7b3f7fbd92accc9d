"""The subcommands generate, solve and prove."""

import argparse
import functools
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from ..families import law_of
from ..formats import write
from ..formats.files import format_suffix
from ..formats.graph6 import SeveralGraphs
from ..formats.set_writing import SOLUTION_FORMATS, write_solution, write_verdict
from ..formats.writing import TABLE_SUFFIXES, WRITTEN_FORMATS
from ..graph import Graph
from ..graph.labels import Vertices
from ..graph.weights import Weights
from ..problems import NOUNS, Problem
from ..search import METHODS, SOLVERS, Interrupted, Solution, recovery
from .common import (
    SHOWN_VERTICES,
    Commands,
    add_command,
    describe,
    fraction,
    graph_fields,
    pick,
    remark,
    report,
    some,
    write_json,
)
from .experiments import add_pool
from .graph_options import add_graph, add_vertices
from .inputs import (
    MOST,
    Input,
    given_vertices,
    graph_inputs,
    has_items,
    load_input,
    parse_model,
    read_set,
    vertex_files,
)
from .many import solve_many
from .outputs import require_writable
from .theory import compare_with_model, first_moment

RECOVERY = "{planted_size} vertices, of which {overlap:.1%} were found"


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


def writes_table(arguments: argparse.Namespace) -> bool:
    """Whether the output is the table of items."""
    is_table = format_suffix(arguments.output or "") in TABLE_SUFFIXES
    return is_table and has_items(arguments) and not arguments.output_format


def prepare(arguments: argparse.Namespace, inputs: dict[str, str | None]) -> Input:
    """As `load_input`, but it refuses outputs that could not be written after the search."""
    outputs = {"the set": arguments.output, "the plot": arguments.plot}
    require_writable(graph_inputs(arguments) | inputs, outputs, workbook=writes_table(arguments))
    if arguments.plot:
        from ..plot import style

        style.picture_format(arguments.plot)
    if arguments.output_format == "pace" and arguments.problem == "clique":
        raise ValueError("the PACE form holds a vertex cover, not a clique")
    loaded = load_input(arguments)
    if loaded.items and writes_table(arguments):
        from ..formats.choices import require_room_for_choice

        require_room_for_choice(loaded.items, arguments.output)
    is_formula = loaded.graph._origin.formula and arguments.problem == "independent-set"
    if arguments.output_format == "sat" and not is_formula:
        raise ValueError("the SAT form holds the assignment that an independent set of a CNF gives")
    return loaded


def present(
    arguments: argparse.Namespace,
    loaded: Input,
    search: Callable[[], Solution],
    *,
    constrained: bool,
) -> int:
    """Runs the search, and reports and writes its set, also after Ctrl-C."""
    try:
        solution, status = search(), 0
    except Interrupted as interrupted:
        solution, status = interrupted.solution, 130

    graph, cover = loaded.graph, arguments.problem == "cover"
    formula = graph._origin.formula if arguments.problem == "independent-set" else None
    shown = some(solution.vertices)
    if solution.size > SHOWN_VERTICES:
        shown += (
            f" (all in {arguments.output})" if arguments.output else " (--output FILE writes all)"
        )
    plain = arguments.problem == "independent-set" and not constrained
    predicted, comparison = compare_with_model(graph, solution.size) if plain else ({}, {})
    assignment, satisfied = assignment_of(graph, solution.vertices) if formula else ({}, {})
    bounds, bound_rows = describe_bounds(
        graph, solution, None if constrained else arguments.problem, comparison
    )
    planted = recovery(graph, solution, loaded.sigma, arguments.problem)
    tiebreak = {}
    if loaded.tiebreak is not None:
        ties = Weights.of(loaded.tiebreak[solution.mask])
        tiebreak = {"tiebreak": ties.shown(ties.total(slice(None)))}
    rows = {
        "graph": describe(graph),
        "size": f"{solution.size}, checked to be {NOUNS[arguments.problem]}",
        **({} if graph.weights is None else {"weight": solution.weight}),
        **tiebreak,
        **({"planted": RECOVERY.format_map(planted)} if planted else {}),
        **bound_rows,
        **describe_proof(arguments, solution),
        "run": f"{solution.method}, seed {solution.seed}, {solution.seconds:.2f} s"
        + (", interrupted" if status else ""),
        "vertices": shown,
        **satisfied,
    }
    fields = {
        **graph_fields(graph),
        "predictions": predicted,
        **bounds,
        **planted,
        **tiebreak,
        **assignment,
        **vars(solution),
    }
    try:
        if arguments.json or arguments.output != "-":
            report(arguments, fields, rows)
    finally:  # The files are due even if the report's reader has left, as `head` does.
        output = None if arguments.json and arguments.output == "-" else arguments.output
        if output and formula and arguments.output_format == "sat":
            # Only a bound on the size of all sets shows that none has every clause.
            refuted = plain and graph.weights is None and solution.upper_bound < formula.clauses
            write_verdict(assignment["assignment"], refuted, output)
        elif output and loaded.items and writes_table(arguments):
            from ..formats.choices import write_choice

            write_choice(loaded.items, graph, solution.mask, arguments.problem, output)
        elif output and format_suffix(output) == ".json" and not arguments.output_format:
            write_json(fields, output)
        elif output:
            write_solution(graph, solution.vertices, output, arguments.output_format, cover=cover)
        if arguments.plot:
            from ..plot import solutions, style

            style.save(solutions.overview(graph, solution), arguments.plot)
    return status


def describe_bounds(
    graph: Graph, solution: Solution, problem: Problem | None, comparison: dict[str, str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The fields and table rows on how good the set is. `problem` is None if vertices were forced.

    On a random graph the proved bound is far off, so what the model says comes first.
    """
    slack = Fraction(solution.upper_bound) - Fraction(solution.lower_bound)
    gap = (
        float(slack / abs(Fraction(solution.weight))) if solution.weight else None if slack else 0.0
    )
    likely = first_moment(graph, problem) if problem else None
    fields = {"gap": gap, "first_moment_size": likely}
    if solution.optimal:
        return fields, {"optimal": "yes, proved", **comparison}
    proved = f"not proved; the optimum is from {solution.lower_bound} to {solution.upper_bound}"
    if likely is not None and solution.lower_bound <= likely <= solution.upper_bound:
        beyond = {"clique": "clique above", "cover": "cover below"}.get(str(problem), "set above")
        bound = f"all but one in a billion such graphs have no {beyond} {likely}"
        return fields, {"first moment": bound, **comparison, "optimal": proved}
    random = law_of(graph.model, planted=True)
    shown_gap = {} if gap is None or random else {"gap": f"{100 * gap:.3g}% of the value found"}
    return fields, {**comparison, "optimal": proved, **shown_gap}


def describe_proof(arguments: argparse.Namespace, solution: Solution) -> dict[str, str]:
    if solution.stopped == "cutoff":
        side = "less" if arguments.problem == "cover" else "more"
        return {"cutoff": f"proved that there is none of {float(arguments.cutoff):.15g} or {side}"}
    if solution.seconds_to_prove is None or solution.part_proved is None:
        return {}
    whole = duration(solution.seconds_to_prove)
    return {"proof": f"about {100 * solution.part_proved:.2g}% done; all of it would take {whole}"}


def duration(seconds: float) -> str:
    for unit, length, most in [
        ("s", 1, 100),
        ("minutes", 60, 100),
        ("hours", 3600, 72),
        ("days", 86_400, 365),
    ]:
        if seconds < most * length:
            return f"about {float(f'{seconds / length:.2g}'):g} {unit}"
    return "over a year"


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


def assignment_of(graph: Graph, vertices: Vertices) -> tuple[dict[str, Any], dict[str, str]]:
    """For the graph of a formula: its field and its table row, from an independent set."""
    if graph._origin.formula is None:
        return {}, {}
    try:
        literals = graph.assignment(vertices)
    except ValueError as error:
        return {"assignment": None}, {"assignment": f"none: {error}"}
    return {"assignment": literals}, {"assignment": some(literals)}
