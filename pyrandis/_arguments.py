"""Checks and defaults for the arguments that many calls share."""

import importlib
import math
import numbers
import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, Protocol

import loky

MAX_THREADS = 1024


def natural(name: str, value: Any, least: int = 0, most: int = 2**64 - 1) -> int:
    """A whole number in a range. 1e6 counts as one."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    number: Any = value
    if not isinstance(value, numbers.Integral) and not (math.isfinite(number) and number % 1 == 0):
        raise ValueError(f"{name} must be a whole number, not {value}")
    if number < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")
    if number > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return int(number)


def real(name: str, value: Any, *, positive: bool = False) -> float:
    """A finite number that is not negative."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    number = float(value)
    if not math.isfinite(number) or number < 0 or (positive and number == 0):
        rule = "positive" if positive else "at least 0"
        raise ValueError(f"{name} must be finite and {rule}, not {value}")
    return number


def decimal(name: str, value: Any, most: float = math.inf) -> Fraction:
    """A number as it was written: 0.1 is one tenth, so that 10 times it rounds up to 1."""
    if real(name, value) > most:
        raise ValueError(f"{name} must be at most {most}, not {value}")
    return Fraction(str(value))


def flag(name: str, value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def exactly_one(**arguments: object) -> None:
    given = sum(value is not None for value in arguments.values())
    if given != 1:
        raise ValueError(f"give either {' or '.join(arguments)}{', not both' * (given > 1)}")


def require_known(options: Iterable[str], keywords: type) -> None:
    """Checks **options against the TypedDict that describes them, before any work is done."""
    for name in options:
        if name not in keywords.__annotations__:
            known = ", ".join(keywords.__annotations__)
            raise TypeError(f"unexpected keyword argument {name!r}; the options are {known}")


def resolve_seed(seed: int | None) -> int:
    # A drawn seed has 48 bits, so that it survives JSON readers and spreadsheets.
    return secrets.randbits(48) if seed is None else natural("seed", seed)


def resolve_threads(threads: int | None) -> int:
    if threads is not None:
        return natural("threads", threads, 1, MAX_THREADS)
    return min(int(loky.cpu_count()), MAX_THREADS)


class Progress(Protocol):
    def __call__(self, fraction: float, best: Any, /) -> object: ...


@contextmanager
def progress_reporter(progress: bool | Progress, label: str) -> Iterator[Progress | None]:
    """The caller's callback, or for True a bar on standard error if that is a terminal."""
    if not isinstance(progress, bool):
        yield progress
    elif not progress:
        yield None
    else:
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left{postfix}"
        with tqdm(total=1, desc=label, bar_format=layout, disable=None, leave=False) as bar:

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
