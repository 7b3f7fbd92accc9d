"""The subcommand verify."""

import argparse
import re
from typing import Any

import numpy as np

from ..formats.files import format_suffix, load, naming
from ..graph import Graph
from ..graph.labels import Indices, Vertices
from ..search.problems import NOUNS, Mask, count_faults, find_fault
from .common import (
    Commands,
    add_command,
    describe,
    report,
)
from .graph_options import add_graph, hints
from .inputs import load_input, parse_model
from .results import assignment_of
from .search import add_problem

SHOWN_SIZES = 12


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "verify", run_verify)
    add_graph(parser)
    add_problem(parser)
    parser.add_argument(
        "solution", help="a file of vertices, the output of solve --json, or a file of many shots"
    )


def run_verify(arguments: argparse.Namespace) -> int:
    """Check that a set, or each of many, is independent, a clique or a vertex cover."""
    from ..formats.sets.choices import parse_choice
    from ..formats.sets.reading import parse_solution
    from ..formats.sets.shots import parse_shots

    model = parse_model(arguments.graph)
    if model and "seed" not in model[1] and arguments.seed is None:
        raise ValueError(f"{arguments.graph}: give the seed of the graph that the set is for")
    graph, items, *_ = load_input(arguments)
    path, told, cover = arguments.solution, hints(arguments, "set"), arguments.problem == "cover"
    with naming(path):
        data = load(path, told)
        if (chosen := parse_choice(graph, items, data, told)) is not None:
            return _verify_set(arguments, graph, chosen)
        if shots := parse_shots(graph, data, told):
            if not shots.counts.any():
                raise ValueError("the file holds no shot")
            return _verify_shots(arguments, graph, *shots)
        vertices = parse_solution(graph, data, format_suffix(path), told, cover=cover)
        if len(vertices) == 0 and not re.search(rb"(?m)^(# pyrandis set|\s*[^\s#%,;])", data):
            raise ValueError("the file is empty; write the empty set as []")
    return _verify_set(arguments, graph, vertices)


def _verify_set(arguments: argparse.Namespace, graph: Graph, vertices: Vertices) -> int:
    fault = find_fault(arguments.problem, graph, graph._set(vertices, "the set"))
    noun = NOUNS[arguments.problem]
    verdict = f"no, not {noun}: {fault[1]}" if fault else f"yes, {noun}"
    if fault and graph._labels.first is not None:
        verdict += f" (numbered from {graph._labels.first})"
    measures: dict[str, object] = {"size": len(vertices)}
    if graph._weights:
        measures["weight"] = graph._weights.shown(
            graph._weights.total(graph._labels.indices(vertices))
        )
    if arguments.problem == "independent-set" and not fault:
        assignment, row = assignment_of(graph, vertices)
    else:
        assignment, row = {}, {}
    fields = {**assignment, "valid": not fault, **measures, "conflict": fault and fault[0]}
    report(arguments, fields, {"graph": describe(graph), **measures, "valid": verdict, **row})
    return 1 if fault else 0


def _verify_shots(arguments: argparse.Namespace, graph: Graph, masks: Mask, counts: Indices) -> int:
    valid = (count_faults(arguments.problem, graph, masks) == 0) & (counts > 0)
    total, passed = int(counts.sum()), int(counts[valid].sum())
    masks, counts = masks[valid], counts[valid]
    tally = np.bincount(masks.sum(axis=1), counts).astype(np.int64)
    order = 1 if arguments.problem == "cover" else -1
    sizes = {int(size): int(tally[size]) for size in np.flatnonzero(tally)[::order]}
    fields: dict[str, Any] = {
        "shots": total,
        "valid": passed == total,
        "valid_shots": passed,
        "sizes": sizes,
    }
    rows = {
        "graph": describe(graph),
        "shots": total,
        "valid": f"{passed} ({passed / total:.1%})",
    }
    if passed:
        fields["best_size"] = next(iter(sizes))
        fields["mean_size"] = sum(size * count for size, count in sizes.items()) / passed
        listed = [f"{size} ({count})" for size, count in sizes.items()]
        rows["sizes"] = ", ".join(
            listed if len(listed) <= SHOWN_SIZES else [*listed[:SHOWN_SIZES], "..."]
        )
        rows["mean size"] = f"{fields['mean_size']:.6g}"
    if passed and graph._weights:
        weights = [graph._weights.total(np.flatnonzero(mask)) for mask in masks]
        mean = sum(weight * int(count) for weight, count in zip(weights, counts, strict=True))
        rows["best weight"] = fields["best_weight"] = graph._weights.shown(
            sorted(weights)[::order][0]
        )
        rows["mean weight"] = fields["mean_weight"] = float(mean / passed)
    report(arguments, fields, rows)
    return 0 if passed == total else 1
