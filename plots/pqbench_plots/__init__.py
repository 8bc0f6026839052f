"""Figures from pqbench result files."""
