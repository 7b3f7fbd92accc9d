"""Options and output that the subcommands share."""

import argparse
import json
import sys
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ..formats.files import replacing
from ..graph import Graph
from ..graph.labels import show

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

SHOWN_VERTICES = 12


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def number(text: str) -> int | float:
    try:
        return int(text)
    except ValueError:
        return float(text)


def fraction(text: str) -> Fraction:
    try:
        return Fraction(text)
    except ZeroDivisionError:
        raise ValueError(text) from None


def remark(message: str) -> None:
    print(f"pyrandis: {message}", file=sys.stderr)


def some(vertices: Any) -> str:
    shown = " ".join(map(show, vertices[:SHOWN_VERTICES]))
    return f"{shown} ..." if len(vertices) > SHOWN_VERTICES else shown


def pick(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def describe(graph: Graph) -> str:
    origin = f" ({graph.model}, seed {graph.seed})" if graph.model else ""
    weighted = "" if graph.weights is None else " weighted"
    return f"{graph.n}{weighted} vertices, {graph.m} edges{origin}"


def graph_fields(graph: Graph) -> dict[str, Any]:
    return {
        "n": graph.n,
        "m": graph.m,
        "graph_seed": graph.seed,
        "first_vertex": graph._labels.first,
    }


def as_json(fields: object) -> str:
    def plain(value: Any) -> Any:
        return value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)

    return json.dumps(fields, default=plain)


def write_json(fields: Mapping[str, Any], path: str) -> None:
    with replacing(path) as stream:
        stream.write(f"{as_json(fields)}\n".encode())


def report(
    arguments: argparse.Namespace, fields: Mapping[str, Any], rows: Mapping[str, object]
) -> None:
    """Prints the fields as JSON, or else the rows as a table."""
    if arguments.json:
        print(as_json(fields))
        return
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")
