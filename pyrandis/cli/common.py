"""Options and output that the subcommands share."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from .._arguments import natural, resolve_seed
from ..families import FAMILIES, generate
from ..formats import FORMATS, read, read_all
from ..formats.files import DECIMAL_MARKS, Hints
from ..graph import Graph
from ..graph.labels import Indices, show

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

SHOWN_VERTICES = 12
TRUTHS = {"true": True, "false": False}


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
    add_vertices(parser, "subgraph", "keep only these")
    for name, comparison in (("above", "greater"), ("below", "smaller")):
        text = f"in a matrix or a table of pairs, those with a {comparison} value conflict"
        parser.add_argument(f"--{name}", type=float, metavar="VALUE", help=text)
    add_hints(parser, None, "the ends of an edge and any value, or a group and its member")
    add_hints(parser, "weights", "the vertex and its weight")
    add_hints(parser, "set", "the vertices")


def add_vertices(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    parser.add_argument(
        f"--{name}",
        action="append",
        default=[],
        metavar="VERTICES",
        help=f"{meaning}: vertices with commas between, or a file",
    )


def vertex_files(arguments: argparse.Namespace, name: str) -> dict[str, str | None]:
    return {f"--{name} {x}": x for x in getattr(arguments, name) if os.path.isfile(x)}  # noqa: PTH113


def given_vertices(graph: Graph, arguments: argparse.Namespace, name: str) -> list[Any]:
    if not getattr(arguments, name):
        return []
    from ..formats.columns import Vocabulary, to_cells
    from ..formats.solutions import read_solution

    known, files = Vocabulary(graph._labels), vertex_files(arguments, name).values()
    vertices: list[Any] = []
    for text in getattr(arguments, name):
        cells = [text] if known.among([text]) else [x.strip() for x in text.split(",") if x]
        if text not in files:
            vertices += graph._labels.at(known.indices(to_cells(cells), name)).tolist()
        elif known.among(cells) == set(cells):
            raise ValueError(
                f"--{name} {text} is both a vertex and a file; for the file give ./{text}, and for "
                "the vertex add a comma"
            )
        else:
            vertices += read_solution(graph, text, hints(arguments, "set")).tolist()
    return list(dict.fromkeys(vertices))


def add_hints(parser: argparse.ArgumentParser, subject: str | None, wanted: str) -> None:
    group = parser.add_argument_group(f"reading the {subject or 'graph'} from a table")
    prefix = f"--{subject}-" if subject else "--"
    group.add_argument(
        f"{prefix}header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row is a header",
    )
    group.add_argument(
        f"{prefix}columns",
        type=lambda text: [int(x) if x.isdecimal() else x for x in map(str.strip, text.split(","))],
        metavar="NAMES",
        help=f"those that hold {wanted}: names or positions from 0, with commas between",
    )
    default = "that of the graph" if subject == "weights" else "utf-8"
    group.add_argument(f"{prefix}encoding", metavar="NAME", help=f"default: {default}")
    group.add_argument(f"{prefix}sheet", metavar="NAME", help="in an .xlsx file that has several")
    if subject == "set":
        text = "the first bit is the last vertex, as in Qiskit"
        group.add_argument("--reverse-bits", action="store_true", help=text)
    else:
        text = "the decimal mark, if it is ambiguous"
        group.add_argument(f"{prefix}decimal", choices=DECIMAL_MARKS, help=text)


def hints(arguments: argparse.Namespace, subject: str, encoding: str | None = None) -> Hints:
    names = ("header", "columns", "sheet", "decimal")
    told = {name: getattr(arguments, f"{subject}_{name}", None) for name in names}
    encoding = getattr(arguments, f"{subject}_encoding") or encoding or "utf-8"
    return Hints(encoding=encoding, reverse_bits=arguments.reverse_bits, subject=subject, **told)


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


def parse_model(source: str) -> tuple[str, dict[str, Any]] | None:
    """The name and parameters of a model, or None if `source` names a file."""
    name, _, rest = source.partition(":")
    name = name.replace("-", "_")
    if not (name in FAMILIES or re.fullmatch(r"[\w-]+:\w+=.*", source)) or Path(source).exists():
        return None
    parameters: dict[str, Any] = {}
    for item in filter(None, rest.split(",")):
        key, _, value = map(str.strip, item.partition("="))
        if key in parameters:
            raise ValueError(f"{source}: {key} is given twice")
        try:
            parameters[key] = TRUTHS[value.lower()] if value.lower() in TRUTHS else number(value)
        except ValueError:
            raise ValueError(f"{source}: expected NAME=NUMBER, found {item!r}") from None
    return name, parameters


def load_graph(arguments: argparse.Namespace) -> tuple[Graph, Indices | None]:
    """The graph that the command line names, and its planted set if it has one.

    Without --seed it draws one into `arguments`, so that one number repeats the whole run.
    """
    arguments.seed = resolve_seed(arguments.seed)
    if model := parse_model(arguments.graph):
        if arguments.above is not None or arguments.below is not None:
            raise ValueError("--above and --below are for a file of measurements, not a model")
        graph, sigma = generate(model[0], {"seed": arguments.seed, **model[1]})
    else:
        graph, sigma = _read_graph(arguments), None
    if arguments.weights:
        from ..formats.weight_table import with_weights

        told = hints(arguments, "weights", arguments.encoding)
        graph, reading, further = with_weights(graph, arguments.weights, told)
        remark(f"{arguments.weights}: {reading}")
        if further:
            listed = f"({len(further)}): {some(further)}"
            remark(f"isolated vertices that come only from the weights {listed}")
    if arguments.subgraph:
        return graph.subgraph(given_vertices(graph, arguments, "subgraph")), None
    return graph, sigma


def _read_graph(arguments: argparse.Namespace) -> Graph:
    options = pick(arguments, "above", "below", "format", "header", "columns", "decimal", "sheet")
    options["encoding"] = arguments.encoding or "utf-8"
    if arguments.index is None:
        graph = read(arguments.graph, **options)
    else:
        graphs = read_all(arguments.graph, **options)
        graph = graphs[natural("index", arguments.index, most=len(graphs) - 1)]
    if reading := graph._origin.reading:
        remark(f"{arguments.graph}: {reading}")
    if graph.loops_dropped:
        remark(f"self-loops dropped: {graph.loops_dropped}")
    return Graph(graph, weights=False) if arguments.unweighted else graph


def remark(message: str) -> None:
    print(f"pyrandis: {message}", file=sys.stderr)


def some(vertices: Any) -> str:
    return " ".join(map(show, vertices[:SHOWN_VERTICES])) + " ..." * (
        len(vertices) > SHOWN_VERTICES
    )


def pick(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in names}


def graph_inputs(arguments: argparse.Namespace) -> dict[str, str | None]:
    graph = None if parse_model(arguments.graph) else arguments.graph
    return {
        "the graph": graph,
        "the weights": arguments.weights,
        **vertex_files(arguments, "subgraph"),
    }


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
