"""Grids of experiments that resume where they stopped, on local cores or a Dask cluster."""

from .runner import run
from .store import load

__all__ = ["load", "run"]
