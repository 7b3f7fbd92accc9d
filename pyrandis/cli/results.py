"""Reporting and writing the set that a search finds."""

import argparse
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ..families import law_of
from ..formats.files import format_suffix
from ..formats.sets.writing import write_solution, write_verdict
from ..formats.writing import TABLE_SUFFIXES
from ..graph import Graph
from ..graph.labels import Vertices
from ..graph.weights import Weights
from ..search import Interrupted, Solution, recovery
from ..search.problems import NOUNS, Problem
from .common import (
    SHOWN_VERTICES,
    describe,
    graph_fields,
    report,
    some,
    write_json,
)
from .inputs import (
    Input,
    graph_inputs,
    has_items,
    load_input,
)
from .outputs import require_writable
from .theory import compare_with_model, first_moment

RECOVERY = "{planted_size} vertices, of which {overlap:.1%} were found"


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
        from ..formats.sets.choices import require_room_for_choice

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
            from ..formats.sets.choices import write_choice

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
    if solution.seconds_to_prove is None or solution.fraction_proved is None:
        return {}
    whole = duration(solution.seconds_to_prove)
    percent = 100 * solution.fraction_proved
    done = f"about {percent:.2g}%" if percent >= 0.01 else "under 0.01%"
    return {"proof": f"{done} done; all of it would take {whole}"}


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


def assignment_of(graph: Graph, vertices: Vertices) -> tuple[dict[str, Any], dict[str, str]]:
    """For the graph of a formula: its field and its table row, from an independent set."""
    if graph._origin.formula is None:
        return {}, {}
    try:
        literals = graph.assignment(vertices)
    except ValueError as error:
        return {"assignment": None}, {"assignment": f"none: {error}"}
    return {"assignment": literals}, {"assignment": some(literals)}
