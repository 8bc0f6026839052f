"""Summaries, tables, figures, reports and comparisons from pqbench result files."""

from .errors import UsageError
from .frame import load_frame

__all__ = ["UsageError", "load_frame"]
