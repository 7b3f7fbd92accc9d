"""The subcommands count, sample and list."""

import argparse
import itertools
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .._arguments import natural
from ..formats.files import format_suffix
from ..formats.graph6 import SeveralGraphs
from ..formats.sets.writing import write_sets
from ..graph import Graph
from ..graph.labels import Ragged, Vertices
from .common import (
    Commands,
    add_command,
    describe,
    fraction,
    graph_fields,
    pick,
    remark,
    report,
    write_json,
)
from .graph_options import add_graph
from .inputs import graph_inputs, load_input
from .many import count_many, write_row
from .outputs import require_writable


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "count", run_count)
    group = _add_shared(parser, required=False)
    group.add_argument("--polynomial", action="store_true", help="the count of each size")
    group.add_argument(
        "--levels", type=int, metavar="L", help="the counts of the L greatest sizes or weights"
    )
    parser.add_argument("--estimate", action="store_true", help="estimate the logarithm instead")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the work of an estimate")
    parser.add_argument("--clique", action="store_true", help="count the cliques instead")
    parser.add_argument("-o", "--output", metavar="FILE", help="for the table of many graphs")

    parser = add_command(commands, "sample", run_sample)
    _add_shared(parser, required=True).add_argument(
        "--optimal", action="store_true", help="only the largest or heaviest sets"
    )
    parser.add_argument("--num", type=int, default=1, help="how many sets")
    _add_output(parser)

    parser = add_command(commands, "list", run_list)
    add_graph(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--k", type=int, help="only the sets of this size")
    group.add_argument("--best", action="store_true", help="in order of falling size or weight")
    group.add_argument("--maximal", action="store_true", help="only the maximal sets")
    group.add_argument("--cliques", action="store_true", help="the maximal cliques instead")
    parser.add_argument("--min-size", type=int, help="with --maximal or --cliques")
    parser.add_argument("--num", type=int, help="stop after so many sets")
    _add_output(parser)


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", metavar="FILE", default="-", help="default: standard output"
    )


def _add_shared(
    parser: argparse.ArgumentParser, *, required: bool
) -> argparse._MutuallyExclusiveGroup:
    add_graph(parser)
    parser.add_argument(
        "--memory-limit", type=float, metavar="BYTES", help="for the counting tables"
    )
    parser.add_argument("--threads", type=int, help="default: all cores")
    group = parser.add_mutually_exclusive_group(required=required)
    group.add_argument("--k", type=int, help="only the sets of this size")
    group.add_argument(
        "--fugacity", type=fraction, help="weight a set by this to the power of its size"
    )
    return group


def run_count(arguments: argparse.Namespace) -> int:
    """Count the independent sets or the cliques exactly."""
    sys.set_int_max_str_digits(0)
    require_writable(graph_inputs(arguments), {"the table": arguments.output})
    weighed = arguments.levels is not None or arguments.fugacity is not None
    if arguments.clique and (weighed or arguments.polynomial or arguments.estimate):
        raise ValueError("--clique gives one exact count, of all cliques or with --k of one size")
    try:
        graph = load_input(arguments).graph
    except SeveralGraphs as several:
        return count_many(arguments, several.lines, lambda each: _count(each, arguments, False)[0])
    fields, rows = _count(graph, arguments, True)
    report(arguments, {**graph_fields(graph), **fields}, {"graph": describe(graph), **rows})
    if arguments.output:
        write_row(arguments, {"n": graph.n, "m": graph.m, **fields})
    return 0


def _count(
    graph: Graph, arguments: argparse.Namespace, progress: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields and the table rows."""
    from ..gibbs import counting

    options = pick(arguments, "memory_limit", "threads")
    fields: dict[str, Any]
    if arguments.estimate:
        fields, rows = _estimate(graph, arguments)
    elif arguments.levels is not None:
        levels = counting.degeneracies(graph, arguments.levels, progress=progress, **options)
        name = "size" if graph.weights is None else "weight"
        fields, rows = {"degeneracies": levels}, {}
        for value, sets in levels:
            label = f"{name} {value}"
            while label in rows:  # Two sums of floats may round alike.
                label += ", less a rounding"
            rows[label] = sets
    elif arguments.polynomial:
        polynomial = counting.independence_polynomial(graph, progress=progress, **options)
        fields = {"count": sum(polynomial), "polynomial": polynomial}
        rows = {"count": sum(polynomial), **{f"size {k}": x for k, x in enumerate(polynomial)}}
    elif arguments.fugacity is not None:
        import mpmath

        fields = {
            function.__name__: function(graph, arguments.fugacity, **options)
            for function in (counting.partition_function, counting.mean_size)
        }
        rows = {
            name.replace("_", " "): mpmath.nstr(mpmath.fdiv(*x.as_integer_ratio()), 15)
            for name, x in fields.items()
        }
    else:
        count = counting.count_cliques if arguments.clique else counting.count
        fields = rows = {"count": count(graph, arguments.k, progress=progress, **options)}
    return fields, rows


def _estimate(graph: Graph, arguments: argparse.Namespace) -> tuple[dict[str, Any], dict[str, Any]]:
    from ..gibbs.estimates import estimate_log_count, estimate_log_partition_function

    if arguments.polynomial or arguments.levels is not None:
        raise ValueError(
            "--estimate gives one number; use it with --k, not --polynomial or --levels"
        )
    options = pick(arguments, "effort", "seed", "threads")
    if arguments.fugacity is None:
        name, estimate = (
            "ln count",
            estimate_log_count(graph, arguments.k, progress=True, **options),
        )
    else:
        name, estimate = (
            "ln Z",
            estimate_log_partition_function(graph, arguments.fugacity, progress=True, **options),
        )
    return vars(estimate), {
        name: f"{estimate.value:.8g} +- {estimate.error:.2g} (an estimate)",
        "seed": estimate.seed,
    }


def run_sample(arguments: argparse.Namespace) -> int:
    """Draw independent sets exactly, one to a line."""
    from ..gibbs.sampling import sample

    require_writable(graph_inputs(arguments), {"the samples": arguments.output})
    graph = load_input(arguments).graph
    options = pick(arguments, "k", "fugacity", "optimal", "seed", "threads", "memory_limit")
    samples = sample(graph, arguments.num, progress=True, **options)
    if arguments.json or format_suffix(arguments.output) == ".json":
        _report_sets(arguments, graph, "samples", samples, seed=samples.seed)
    else:
        remark(f"{describe(graph)}; sampled with seed {samples.seed}")
        write_sets(graph, [_end_to_end(graph, samples)], arguments.output)
    return 0


def run_list(arguments: argparse.Namespace) -> int:
    """List independent sets or maximal cliques, one to a line."""
    from ..gibbs import listing

    require_writable(graph_inputs(arguments), {"the sets": arguments.output})
    if arguments.min_size is not None and not (arguments.maximal or arguments.cliques):
        raise ValueError("--min-size goes with --maximal or --cliques")
    num = None if arguments.num is None else natural("num", arguments.num, most=sys.maxsize)
    graph = load_input(arguments).graph
    if arguments.maximal or arguments.cliques:
        maximal = listing.maximal_cliques if arguments.cliques else listing.maximal_sets
        sets = maximal(graph, arguments.min_size or 0)
    elif arguments.best:
        sets = listing.best_sets(graph)
    else:
        sets = listing.independent_sets(graph, arguments.k)
    if arguments.json or format_suffix(arguments.output) == ".json":
        _report_sets(arguments, graph, "sets", list(itertools.islice(sets, num)))
    else:
        written = write_sets(graph, _first(sets.batches, num), arguments.output)
        remark(f"{describe(graph)}; sets listed: {written}")
    return 0


def _first(batches: Iterator[Ragged], num: int | None) -> Iterator[Ragged]:
    """Those with the first so many sets."""
    left = sys.maxsize if num is None else num
    while left > 0 and (batch := next(batches, None)):
        members, ends = batch
        yield members, ends[:left]
        left -= len(ends)


def _end_to_end(graph: Graph, sets: Sequence[Vertices]) -> Ragged:
    members = graph._labels.indices(np.concatenate([graph.vertices()[:0], *sets]))
    return members, list(itertools.accumulate(map(len, sets)))


def _report_sets(
    arguments: argparse.Namespace, graph: Graph, name: str, sets: Sequence[Vertices], **fields: int
) -> None:
    """As JSON. The output file is written even if the reader of the report has left."""
    content = {**graph_fields(graph), **fields, name: sets}
    try:
        if arguments.json:
            report(arguments, content, {})
    finally:
        if format_suffix(arguments.output) == ".json":
            write_json(content, arguments.output)
        elif arguments.output != "-":
            write_sets(graph, [_end_to_end(graph, sets)], arguments.output)
