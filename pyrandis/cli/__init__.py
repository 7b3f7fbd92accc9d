"""The `pyrandis` command. Each module adds its subcommands to the parser."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence

from .. import OutOfReach, __version__
from . import experiments, gibbs, search, theory, verify


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0, 1 for a failed check, 2 for bad input or 130 for Ctrl-C."""
    parser = argparse.ArgumentParser(
        prog="pyrandis", description="Independent sets in random graphs."
    )
    parser.add_argument("--version", action="version", version=f"pyrandis {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (search, verify, gibbs, theory, experiments):
        module.add_commands(commands)
    arguments = parser.parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # On Windows a pipe has a code page, which may lack the letters of a name.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try again to flush at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, MemoryError) as error:
        cause = str(error) or "out of memory"
        if isinstance(error, OSError) and error.filename:
            cause = f"{error.filename}: {error.strerror}"
        elif isinstance(error, OutOfReach):
            cause = re.sub(r"estimate_log_\w+", "count --estimate", cause)
        print(f"pyrandis: error: {cause}", file=sys.stderr)
        return 2
    return status
