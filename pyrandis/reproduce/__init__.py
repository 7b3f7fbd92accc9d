"""Measuring the paper's claims."""

from .report import run

__all__ = ["run"]
