"""Loading the graph, the items and the sets that a command line names.

The readers of tables import Arrow, which takes a while, and so are imported where they are used.
"""

import argparse
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._arguments import natural, resolve_seed
from ..families import FAMILIES, generate
from ..formats.files import format_suffix, load, naming
from ..formats.reading import open_graphs, read
from ..graph import Graph
from ..graph.labels import Indices, Vertices
from .common import number, pick, remark, some
from .graph_options import hints

if TYPE_CHECKING:
    from ..formats.tables.items import Items

TRUTHS = {"true": True, "false": False}
MOST = "most"
"""As a tiebreak, the number of vertices."""


class Input(NamedTuple):
    graph: Graph
    items: "Items | None" = None
    sigma: Indices | None = None
    """The planted set."""
    tiebreak: Any = None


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


def load_input(arguments: argparse.Namespace) -> Input:
    """Without --seed it draws one into `arguments`, so that one number repeats the whole run."""
    arguments.seed = resolve_seed(arguments.seed)
    graph, items, sigma, _ = _load_graph(arguments)
    if arguments.unweighted:
        graph = Graph(graph, weights=False)
    if arguments.items:
        from ..formats.tables.items import with_items

        graph, items, reading = with_items(graph, arguments.items, hints(arguments, "items"))
        remark(f"{arguments.items}: {reading}")
        sigma = None
    if arguments.weights:
        graph = _weighted(graph, items, arguments, arguments.weights)
    tied = None
    if source := getattr(arguments, "tiebreak", None):
        tied = _with_tiebreak(graph, items, arguments, source)
    if arguments.subgraph:
        kept = given_vertices(Input(graph, items), arguments, "subgraph")
        graph, tied, sigma = graph.subgraph(kept), tied and tied.subgraph(kept), None
    return Input(graph, items, sigma, tied and tied.weights)


def has_items(arguments: argparse.Namespace) -> bool:
    return bool(
        arguments.items or arguments.points or arguments.intervals or _lists_uses(arguments)
    )


def _lists_uses(arguments: argparse.Namespace) -> bool:
    return arguments.format == "groups" and len(arguments.columns or ()) == 2


def _load_graph(arguments: argparse.Namespace) -> Input:
    measured = arguments.above is not None or arguments.below is not None
    has_rule = arguments.points or arguments.intervals
    if bool(arguments.points) == (arguments.radius is None) or (
        arguments.metric and not arguments.points
    ):
        raise ValueError("--points needs --radius, and --radius and --metric need --points")
    if model := parse_model(arguments.graph):
        if measured or has_rule:
            raise ValueError(
                "--above, --below, --points and --intervals are for a file, not a model"
            )
        graph, sigma = generate(model[0], {"seed": arguments.seed, **model[1]})
        return Input(graph, sigma=sigma)
    if has_rule and (measured or arguments.format or arguments.columns):
        raise ValueError("--points and --intervals take no --above, --below, --format or --columns")
    if has_rule or (_lists_uses(arguments) and not measured):
        graph, items, reading = _read_by_rule(arguments)
        remark(f"{arguments.graph}: {reading}")
        return Input(graph, items)
    return Input(_read_graph(arguments))


def _read_by_rule(arguments: argparse.Namespace) -> "tuple[Graph, Items, str]":
    from ..formats.tables import rules

    path, told, ids = arguments.graph, hints(arguments, None), arguments.items_columns
    values = [x for x in (arguments.weights, getattr(arguments, "tiebreak", None)) if x]
    if arguments.points:
        radius, metric = arguments.radius, arguments.metric
        return rules.read_points(path, told, ids, arguments.points, radius, metric, values)
    if arguments.intervals:
        return rules.read_intervals(path, told, ids, arguments.intervals, values)
    return rules.read_uses(path, told)


def _read_graph(arguments: argparse.Namespace) -> Graph:
    options = pick(arguments, "above", "below", "format", "header", "columns", "decimal", "sheet")
    options["encoding"] = arguments.encoding or "utf-8"
    if arguments.index is None:
        graph = read(arguments.graph, **options)
    else:
        found = open_graphs(arguments.graph, **options)
        index = natural("index", arguments.index, most=0 if isinstance(found, Graph) else 2**63)
        graph = found if isinstance(found, Graph) else found.at(index)
    if reading := graph._origin.reading:
        remark(f"{arguments.graph}: {reading}")
    if graph.loops_dropped:
        remark(f"self-loops dropped: {graph.loops_dropped}")
    return graph


def _is_column(items: "Items | None", source: str) -> bool:
    if items and items.has(source) and os.path.isfile(source):  # noqa: PTH113
        raise ValueError(f"{source} is both a column and a file; for the file give ./{source}")
    return bool(items and items.has(source))


def _weighted(
    graph: Graph, items: "Items | None", arguments: argparse.Namespace, source: str
) -> Graph:
    """By a column of the items, or by a table of their own."""
    if items and _is_column(items, source):
        return Graph(graph, weights=items.weights(source))
    if items and not Path(source).exists() and source != "-":
        raise ValueError(f"{source!r} is neither a column of {items.path} nor a file")
    from ..formats.tables.weight_table import with_weights

    graph, reading, further = with_weights(graph, source, hints(arguments, "weights"))
    remark(f"{source}: {reading}")
    if further:
        remark(
            f"isolated vertices that come only from the weights ({len(further)}): {some(further)}"
        )
    return graph


def _with_tiebreak(
    graph: Graph, items: "Items | None", arguments: argparse.Namespace, source: str
) -> Graph:
    """The graph, with the tiebreak in place of its weights."""
    if source == MOST and not _is_column(items, source):
        return Graph(graph, weights=np.ones(graph.n, np.int64))
    tied = _weighted(graph, items, arguments, source)
    if tied.n > graph.n:
        raise ValueError(f"{source}: it names vertices that the graph lacks; list all with --items")
    return tied


def graph_inputs(arguments: argparse.Namespace) -> dict[str, str | None]:
    """The files that an output must not replace."""
    return {
        "the graph": None if parse_model(arguments.graph) else arguments.graph,
        "the items": arguments.items,
        "the weights": arguments.weights,
        "the tiebreak": getattr(arguments, "tiebreak", None),
        **vertex_files(arguments, "subgraph"),
    }


def vertex_files(arguments: argparse.Namespace, name: str) -> dict[str, str | None]:
    return {f"--{name} {x}": x for x in getattr(arguments, name) if os.path.isfile(x)}  # noqa: PTH113


def given_vertices(loaded: Input, arguments: argparse.Namespace, name: str) -> list[Any]:
    if not getattr(arguments, name):
        return []
    from ..formats.tables.columns import Vocabulary, to_cells

    graph = loaded.graph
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
            vertices += read_set(loaded, arguments, text).tolist()
    return list(dict.fromkeys(vertices))


def read_set(
    loaded: Input, arguments: argparse.Namespace, path: str, *, cover: bool = False
) -> Vertices:
    """In any form that `solve` writes, or JSON or a bit string."""
    from ..formats.sets.choices import parse_choice
    from ..formats.sets.reading import parse_solution

    told = hints(arguments, "set")
    with naming(path):
        data = load(path, told)
        chosen = parse_choice(loaded.graph, loaded.items, data, told)
        if chosen is None:
            return parse_solution(loaded.graph, data, format_suffix(path), told, cover=cover)
        return chosen
