"""Checks and defaults for the arguments that many calls share."""

import functools
import importlib
import math
import numbers
import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from fractions import Fraction
from typing import Any, Protocol

import numpy as np

MAX_THREADS = 1024


def natural(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    """A whole number in a range. 1e6 counts as one."""
    if type(value) is int and least <= value <= most:
        return value
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number: Any = value
    if not (isinstance(value, numbers.Rational) or math.isfinite(number)) or number % 1 != 0:
        raise ValueError(f"{name} must be a whole number, not {value}")
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return int(number)


def as_float(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{name} must be finite, and this is too large for a float") from None


def real(name: str, value: Any, *, positive: bool = False) -> float:
    """A finite number that is not negative."""
    number = value if type(value) is float else as_float(name, value)
    if not 0 <= number < math.inf or (positive and number == 0):
        rule = "positive" if positive else "at least 0"
        raise ValueError(f"{name} must be finite and {rule}, not {value}")
    return number


def decimal(name: str, value: Any, most: float = math.inf) -> Fraction:
    """A number as it was written: 0.1 is one tenth, so that 10 times it rounds up to 1."""
    if real(name, value) > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return Fraction(str(value))


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_) or value not in (True, False):
        raise ValueError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def exactly_one(**arguments: object) -> None:
    given = len([value for value in arguments.values() if value is not None])
    if given != 1:
        ending = ", not both" if given > 1 else ""
        raise ValueError(f"give either {' or '.join(arguments)}{ending}")


def require_known(options: Iterable[str], keywords: type) -> None:
    """Checks **options against the TypedDict that describes them, before any work is done."""
    for name in options:
        if name not in keywords.__annotations__:
            known = ", ".join(keywords.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {known}")


def resolve_seed(seed: int | None) -> int:
    # A drawn seed has 48 bits, so that it survives JSON readers and spreadsheets.
    return int.from_bytes(os.urandom(6)) if seed is None else natural("seed", seed)


def resolve_threads(threads: int | None) -> int:
    if threads is not None:
        return natural("threads", threads, 1, MAX_THREADS)
    return _cores()


@functools.cache
def _cores() -> int:
    import loky

    return min(int(loky.cpu_count()), MAX_THREADS)


if hasattr(os, "register_at_fork"):  # A child is often given cores of its own.
    os.register_at_fork(after_in_child=_cores.cache_clear)


class Progress(Protocol):
    def __call__(self, fraction: float, best: Any, /) -> object: ...


_SILENT = nullcontext()


def progress_reporter(
    progress: bool | Progress, label: str
) -> AbstractContextManager[Progress | None]:
    """The caller's callback, or for True a bar on standard error if that is a terminal."""
    if progress is False or progress is None:
        return _SILENT
    if progress is True:
        return _bar(label) if sys.stderr and sys.stderr.isatty() else _SILENT
    if not callable(progress):
        raise TypeError(f"progress must be True, False or a function, not {progress!r}")
    return nullcontext(progress)


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
    with tqdm(total=1, desc=label, bar_format=layout, leave=False) as bar:

        def show(fraction: float, best: float | None) -> None:
            if not bar.n:  # A proof may go on from an earlier run.
                bar.initial = fraction
            bar.n = fraction
            bar.set_postfix_str("" if best is None else f"best {float(best):.15g}")

        yield show


def optional(name: str, extra: str) -> Any:
    """A module that only an extra installs."""
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise ValueError(
            f'this needs {name}, from the extra {extra}: pip install ".[{extra}]"'
        ) from None
