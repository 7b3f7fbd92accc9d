"""Fields of a result that are made only when they are asked for."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self


class _Stored:
    """Its own `__dict__` is the plain one, which makes nothing."""


_storage = vars(_Stored)["__dict__"]


class Deferring(_Stored):
    """For a dataclass. `vars`, copies and pickles see all the fields."""

    @classmethod
    def _of(cls, fields: dict[str, Any], rest: Callable[[], dict[str, Any]]) -> Self:
        result = cls.__new__(cls)
        fields["_rest"] = rest
        _storage.__set__(result, fields)
        return result

    def _complete(self) -> dict[str, Any]:
        fields: dict[str, Any] = _storage.__get__(self)
        if rest := fields.get("_rest"):
            fields.update(rest())
            fields.pop("_rest", None)
        return fields

    def __getstate__(self) -> dict[str, Any]:
        return self._complete()

    if not TYPE_CHECKING:  # A checker would take any name for a field.
        __dict__ = property(_complete)

        def __getattr__(self, name: str) -> Any:
            if name not in self._complete():
                raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
            return self._complete()[name]
