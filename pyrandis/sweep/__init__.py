"""Grids of experiments that resume where they stopped, on local cores or a Dask cluster."""

from .runner import run
from .store import load
from .timing import time_to_solution

__all__ = ["load", "run", "time_to_solution"]
