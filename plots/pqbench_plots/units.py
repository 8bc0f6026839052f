"""Numbers as people read them."""

import math

PREFIXES = {-9: "n", -6: "µ", -3: "m", 0: "", 3: "k", 6: "M", 9: "G", 12: "T"}


def significant(value: float) -> str:
    """Three significant digits, or four from 1,000 up."""
    rounded = float(f"{value:.3g}")
    decimals = max(0, 2 - math.floor(math.log10(rounded))) if rounded else 0
    shown = value if decimals or value < 1e4 else float(f"{value:.4g}")
    return f"{shown:,.{decimals}f}"


def factor(value: float) -> str:
    """For a ratio: `0.99` and `1.00` have the same width."""
    return f"{value:.2f}" if 0.1 <= value < 1 else significant(value)


def split_prefix(value: float) -> tuple[float, str]:
    rounded = float(f"{value:.3g}")
    exponent = 3 * math.floor(math.log10(rounded) / 3) if rounded > 0 else 0
    exponent = min(max(exponent, min(PREFIXES)), max(PREFIXES))
    return value / 10**exponent, PREFIXES[exponent]


def quantity(value: float, unit: str) -> str:
    """For a table: `2.50 ms`."""
    scaled, prefix = split_prefix(value)
    return f"{significant(scaled)} {prefix}{unit}".strip()


def brief(value: float, unit: str = "") -> str:
    """For an axis or a heading: `2.5 ms`."""
    scaled, prefix = split_prefix(value)
    return f"{scaled:.3g} {prefix}{unit}".strip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")
