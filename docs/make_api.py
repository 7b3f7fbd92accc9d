"""Writes api.md from the docstrings. The tests check that it is current."""

import dataclasses
import inspect
import re
import typing
from pathlib import Path

import pyrandis as ri

MODULES = [ri, ri.landscape, ri.sweep, ri.plot, ri.reproduce, ri.theory]
PAGE = Path(__file__).with_name("api.md")
HEADING = """# The Python names

Generated from the docstrings by `make_api.py`. Python's `help` has them in full.
"""


def signature(function):
    """Without types, and with the keywords that **options stands for."""
    whole, shown = inspect.signature(function), []
    for parameter in whole.parameters.values():
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            [keywords] = typing.get_args(parameter.annotation)
            kind = parameter.KEYWORD_ONLY
            shown += [inspect.Parameter(x, kind, default=...) for x in keywords.__annotations__]
        elif parameter.name != "self":
            shown.append(parameter.replace(annotation=parameter.empty))
    return str(inspect.Signature(shown)).replace("Ellipsis", "...")


def summary(name, value):
    text = inspect.getdoc(value) if value.__doc__ else None
    if not text or text.startswith(f"{name}("):
        raise ValueError(f"{name} has no docstring")
    paragraph = " ".join(text.split("\n\n")[0].split())
    return re.sub(r"`[^`]*`|([*_<])", lambda x: "\\" + x[1] if x[1] else x[0], paragraph)


def entries(name, value):
    if not inspect.isclass(value):
        yield f"- `{name}{signature(value)}`: {summary(name, value)}"
        return
    fields = getattr(value, "_fields", [])
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value)]
    listed = ", ".join(f"`{field}`" for field in fields if not field.startswith("_"))
    arguments = signature(value) if value is ri.Graph else ""
    yield f"- `{name}{arguments}`: {summary(name, value)}" + f" It has {listed}." * bool(listed)
    for member in vars(value):
        attribute = getattr(value, member, None)
        if not member.startswith("_") and member not in fields:
            call = signature(attribute) if inspect.isfunction(attribute) else ""
            if call or inspect.isdatadescriptor(attribute):
                yield f"  - `{member}{call}`: {summary(f'{name}.{member}', attribute)}"


def page():
    sections = [HEADING]
    for module in MODULES:
        lines = [line for name in module.__all__ for line in entries(name, getattr(module, name))]
        sections.append(f"## `{module.__name__}`\n\n" + "\n".join(lines) + "\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
