"""The subcommands count and sample."""

import argparse
import sys
from typing import Any

from ..formats.solutions import write_sets
from ..gibbs.counting import count, independence_polynomial, mean_size, partition_function
from ..gibbs.estimates import estimate_log_count, estimate_log_partition_function
from ..gibbs.sampling import sample
from ..graph import Graph
from .common import (
    Commands,
    add_command,
    add_graph,
    describe,
    fraction,
    graph_fields,
    graph_inputs,
    load_graph,
    pick,
    remark,
    report,
    require_writable,
)


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "count", run_count)
    _add_shared(parser, required=False).add_argument(
        "--polynomial", action="store_true", help="the count of each size"
    )
    parser.add_argument("--estimate", action="store_true", help="estimate the logarithm instead")
    parser.add_argument("--effort", type=float, default=1.0, help="scales the work of an estimate")

    parser = add_command(commands, "sample", run_sample)
    _add_shared(parser, required=True)
    parser.add_argument("--num", type=int, default=1, help="how many sets")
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
    """Count the independent sets exactly."""
    sys.set_int_max_str_digits(0)
    graph, _ = load_graph(arguments)
    limit = arguments.memory_limit
    fields: dict[str, Any]
    if arguments.estimate:
        fields, rows = _estimate(graph, arguments)
    elif arguments.polynomial:
        polynomial = independence_polynomial(graph, memory_limit=limit, progress=True)
        fields = {"count": sum(polynomial), "polynomial": polynomial}
        rows = {"count": sum(polynomial), **{f"size {k}": x for k, x in enumerate(polynomial)}}
    elif arguments.fugacity is not None:
        import mpmath

        fields = {
            function.__name__: function(graph, arguments.fugacity, memory_limit=limit)
            for function in (partition_function, mean_size)
        }
        rows = {
            name.replace("_", " "): mpmath.nstr(mpmath.fdiv(*x.as_integer_ratio()), 15)
            for name, x in fields.items()
        }
    else:
        fields = rows = {"count": count(graph, arguments.k, memory_limit=limit, progress=True)}
    report(arguments, {**graph_fields(graph), **fields}, {"graph": describe(graph), **rows})
    return 0


def _estimate(graph: Graph, arguments: argparse.Namespace) -> tuple[dict[str, Any], dict[str, Any]]:
    if arguments.polynomial:
        raise ValueError("--estimate gives one number; use it with --k, not --polynomial")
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
    require_writable(graph_inputs(arguments), {"the samples": arguments.output})
    graph, _ = load_graph(arguments)
    options = pick(arguments, "k", "fugacity", "seed", "threads", "memory_limit")
    samples = sample(graph, arguments.num, progress=True, **options)
    if arguments.json:
        report(arguments, {**graph_fields(graph), "seed": samples.seed, "samples": samples}, {})
    else:
        remark(f"{describe(graph)}; sampled with seed {samples.seed}")
    if not arguments.json or arguments.output != "-":
        write_sets(graph, samples, arguments.output)
    return 0
