"""A user's function, serialised by value: what the workers run, and what identifies its results."""

import contextlib
import dis
import functools
import hashlib
import inspect
import io
import re
import secrets
import site
import sys
import sysconfig
import threading
import types
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import cloudpickle

_REGISTRY_LOCK = threading.Lock()


class Frozen(NamedTuple):
    name: str
    code: str
    """A digest of the function and of all that it refers to."""
    pickled: bytes


def freeze(function: Callable[..., Any], key: str) -> Frozen:
    """`key` is the one that it has in the plan."""
    inner = function
    while isinstance(inner, functools.partial):
        inner = inner.func
    if not inspect.isfunction(inspect.unwrap(inner)):
        raise ValueError(
            f"{key} must be a name, a function or a functools.partial, not {function!r}"
        )
    try:
        with _by_value(inner.__module__):
            return Frozen(inner.__name__, _digest(function), _dump(_Complete, function))
    except Exception as error:  # Pickling runs the code of whatever it meets.
        fault = f"{inner.__name__} refers to something that cannot be pickled ({error})"
    try:
        by_name = cloudpickle.dumps(function)
    except Exception:
        raise ValueError(f"{key}: {fault}; make it inside the function") from None
    warnings.warn(f"{fault}, so its results are never reused", stacklevel=5)
    return Frozen(inner.__name__, secrets.token_hex(16), by_name)


def _is_users(module: types.ModuleType) -> bool:
    """Whether it is source that may be edited, and not an installed library."""
    file = vars(module).get("__file__")
    if file is None:  # A package that is only a folder.
        file = next((f"{folder}/__init__.py" for folder in vars(module).get("__path__", ())), None)
    libraries = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
    return (
        isinstance(file, str)
        and file.endswith(".py")
        and not file.startswith(libraries)
        and "site-packages" not in Path(file).parts
    )


@contextlib.contextmanager
def _by_value(home: str) -> Iterator[None]:
    """cloudpickle names a function that can be imported, unless its module is registered."""
    with _REGISTRY_LOCK, contextlib.ExitStack() as stack:
        registered = cloudpickle.list_registry_pickle_by_value()
        for name, module in list(sys.modules.items()):
            if (
                type(module) is types.ModuleType
                and module.__name__ == name
                and name not in registered
                and name.partition(".")[0] != "pyrandis"
                and (name == home or _is_users(module))
            ):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _dump(pickler: type, value: object) -> bytes:
    stream = io.BytesIO()
    pickler(stream, protocol=5).dump(value)
    return stream.getvalue()


def _digest(value: object) -> str:
    return hashlib.sha256(_dump(_Steady, value)).hexdigest()[:32]


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)


def _class_body(code: types.CodeType) -> list[object]:
    """Its instructions, but for the one that loads its first line, as from Python 3.13 one does."""
    steps = [(x.opname, x.argval) for x in dis.get_instructions(code)]
    del steps[steps.index(("STORE_NAME", "__firstlineno__")) - 1]
    return [*steps, code.co_exceptiontable]


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Complete(cloudpickle.Pickler):  # type: ignore[misc]
    """Adds what cloudpickle would leave to the worker's own imports, or leave out."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, functools._lru_cache_wrapper):
            return _cached, (value.__wrapped__, value.cache_parameters())
        reduced = super().reducer_override(value)
        if reduced is not NotImplemented and inspect.isfunction(value):
            # Globals that the body of a class reads, or that are looked up by a string.
            instructions = _instructions(value.__code__)
            names = {x.argval for x in instructions if x.opname in {"LOAD_NAME", "LOAD_GLOBAL"}}
            if names & {"globals", "eval", "exec"}:
                names = {name for name in value.__globals__ if not name.startswith("__")}
            used = sorted(names & value.__globals__.keys() | reduced[2][1]["__globals__"].keys())
            reduced[2][1]["__globals__"] = {name: value.__globals__[name] for name in used}
        return reduced


class _Steady(_Complete):
    """Leaves out what differs between two runs of one program. Its output cannot be loaded."""

    def persistent_id(self, value: Any) -> object:
        if type(value) is str:
            return value.encode(errors="surrogatepass")  # Equal strings may or may not be shared.
        if type(value) in {set, frozenset}:
            return sorted(map(_digest, value))
        if isinstance(value, types.CodeType):  # Without its file and lines.
            if "__firstlineno__" in value.co_names:
                return _class_body(value)
            signature = value.co_argcount, value.co_kwonlyargcount, value.co_flags
            names = [*value.co_varnames, *value.co_names, *value.co_freevars]
            return [value.co_code + value.co_exceptiontable, signature, names, [*value.co_consts]]
        if isinstance(value, TypeVar):  # It is given a random id.
            return value.__name__.encode()
        return None

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if not isinstance(value, type) or reduced is NotImplemented or len(reduced) == 2:
            return reduced
        # A class that goes by value has a state, and is given a random id.
        arguments = [x for x in reduced[1] if not re.fullmatch("[0-9a-f]{32}", str(x))]
        # From Python 3.13 it also knows the line on which it begins.
        members, *rest = reduced[2]
        state = {name: x for name, x in members.items() if name != "__firstlineno__"}, *rest
        return reduced[0], tuple(arguments), state, *reduced[3:]
