"""The options that say which graph is meant, and how its files are read."""

import argparse

from ..formats import FORMATS
from ..formats.files import DECIMAL_MARKS, Hints
from ..graph.points import METRICS


def add_graph(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "graph", help="a file, - for standard input, or a model such as gnm:n=100000,d=20"
    )
    parser.add_argument("--seed", type=int, help="also seeds a model that has no seed= of its own")
    group = parser.add_mutually_exclusive_group()
    group.add_argument(
        "--weights",
        metavar="SOURCE",
        help="a column of the items, or a table of vertices and weights",
    )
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
    _add_items(parser)
    add_hints(parser, "weights", "the vertex and its weight")
    add_hints(parser, "set", "the vertices")


def _add_items(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("a table with a row for each item")
    rules = group.add_mutually_exclusive_group()
    rules.add_argument("--items", metavar="FILE", help="every vertex, beside pairs or a matrix")
    rules.add_argument(
        "--points",
        type=column_list,
        metavar="COLUMNS",
        help="the coordinates, as in x,y or first:last; items within the radius conflict",
    )
    group.add_argument("--radius", type=float, help="for haversine, in kilometres")
    group.add_argument("--metric", choices=METRICS, help="default: euclidean")
    rules.add_argument(
        "--intervals",
        type=column_list,
        metavar="COLUMNS",
        help="start,end, or for boxes such a pair for each axis; items that overlap conflict",
    )
    add_hints(parser, "items", "the ids, as in name or family+person")


def add_vertices(parser: argparse.ArgumentParser, name: str, meaning: str) -> None:
    parser.add_argument(
        f"--{name}",
        action="append",
        default=[],
        metavar="VERTICES",
        help=f"{meaning}: vertices with commas between, or a file",
    )


def column_list(text: str) -> list[str | int]:
    return [int(x) if x.isdecimal() else x for x in map(str.strip, text.split(","))]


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
        type=column_list,
        metavar="NAMES",
        help=f"those that hold {wanted}: names or positions from 0, with commas between",
    )
    default = "that of the graph" if subject in {"items", "weights"} else "utf-8"
    group.add_argument(f"{prefix}encoding", metavar="NAME", help=f"default: {default}")
    group.add_argument(f"{prefix}sheet", metavar="NAME", help="in an .xlsx file that has several")
    if subject == "set":
        text = "the first bit is the last vertex, as in Qiskit"
        group.add_argument("--reverse-bits", action="store_true", help=text)
    else:
        text = "the decimal mark, if it is ambiguous"
        group.add_argument(f"{prefix}decimal", choices=DECIMAL_MARKS, help=text)


def hints(arguments: argparse.Namespace, subject: str | None) -> Hints:
    """For the graph's own file, or that of the items, the weights or a set."""
    prefix = f"{subject}_" if subject else ""
    names = ("header", "columns", "sheet", "decimal")
    told = {name: getattr(arguments, prefix + name, None) for name in names}
    inherited = None if subject == "set" else arguments.encoding
    encoding = getattr(arguments, f"{prefix}encoding") or inherited or "utf-8"
    return Hints(encoding=encoding, reverse_bits=arguments.reverse_bits, subject=subject, **told)
