"""Figures, reports and comparisons from pqbench result files."""
