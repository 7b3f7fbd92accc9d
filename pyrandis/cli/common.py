"""Options and output that the subcommands share."""

import argparse
import json
import re
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from .._arguments import natural, resolve_seed
from ..formats import FORMATS, read, read_all
from ..formats.weight_table import with_weights
from ..graph import Graph
from ..labels import Indices
from ..models import MODELS, generate

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def add_graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph", help="a file, - for standard input, or a model such as gnm:n=100000,d=20"
    )
    parser.add_argument("--seed", type=int, help="also seeds a model that has no seed= of its own")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--weights", metavar="FILE", help="a table of vertices and their weights")
    group.add_argument(
        "--unweighted", action="store_true", help="set the file's vertex weights aside"
    )
    parser.add_argument(
        "--index", type=int, help="which graph of a file that holds several, from 0"
    )
    parser.add_argument("--format", choices=FORMATS, help="the file's format, if it is ambiguous")
    parser.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether an edge list's first row is a header",
    )


def number(text: str) -> int | float:
    try:
        return int(text)
    except ValueError:
        return float(text)


def parse_model(source: str) -> tuple[str, dict[str, Any]] | None:
    """The name and parameters of a model, or None if `source` names a file."""
    name, _, rest = source.partition(":")
    name = name.replace("-", "_")
    if not (name in MODELS or re.fullmatch(r"[\w-]+:\w+=.*", source)) or Path(source).exists():
        return None
    parameters: dict[str, Any] = {}
    for item in filter(None, rest.split(",")):
        key, _, value = map(str.strip, item.partition("="))
        if key in parameters:
            raise ValueError(f"{source}: {key} is given twice")
        try:
            parameters[key] = number(value)
        except ValueError:
            raise ValueError(f"{source}: expected NAME=NUMBER, found {item!r}") from None
    return name, parameters


def load_graph(arguments: argparse.Namespace) -> tuple[Graph, Indices | None]:
    """The graph that the command line names, and its planted set if it has one.

    Without --seed it draws one into `arguments`, so that one number repeats the whole run.
    """
    arguments.seed = resolve_seed(arguments.seed)
    if model := parse_model(arguments.graph):
        graph, sigma = generate(model[0], {"seed": arguments.seed, **model[1]})
    else:
        graph, sigma = _read_graph(arguments), None
    return with_weights(graph, arguments.weights) if arguments.weights else graph, sigma


def _read_graph(arguments: argparse.Namespace) -> Graph:
    options = pick(arguments, "format", "header")
    if arguments.index is None:
        graph = read(arguments.graph, **options)
    else:
        graphs = read_all(arguments.graph, **options)
        graph = graphs[natural("index", arguments.index, most=len(graphs) - 1)]
    if graph.loops_dropped:
        print(f"pyrandis: self-loops dropped: {graph.loops_dropped}", file=sys.stderr)
    return Graph(graph, weights=False) if arguments.unweighted else graph


def pick(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def require_writable(path: str | None) -> None:
    """Refuses a hopeless output before the work, not after it."""
    if path is not None and (Path(path).is_dir() or not Path(path).parent.is_dir()):
        raise ValueError(
            f"{path}: " + ("is a folder" if Path(path).is_dir() else "its folder does not exist")
        )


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


def report(
    arguments: argparse.Namespace, fields: Mapping[str, Any], rows: Mapping[str, object]
) -> None:
    """Prints the fields as JSON, or else the rows as a table."""
    if arguments.json:
        print(
            json.dumps(
                fields,
                default=lambda x: x.tolist() if isinstance(x, np.ndarray | np.generic) else str(x),
            )
        )
        return
    width = max(map(len, rows))
    for name, value in rows.items():
        print(f"{name:<{width}}  {value}")
