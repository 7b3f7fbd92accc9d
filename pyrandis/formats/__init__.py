"""Graph and solution files."""

from .reading import FORMATS, read, read_all
from .writing import write

__all__ = ["FORMATS", "read", "read_all", "write"]
