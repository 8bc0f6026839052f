"""Fits text and tables to one screen."""

import textwrap
from collections.abc import Sequence

from ..table import Table
from ..table_text import as_terminal_text

LINES, COLUMNS = 60, 110
LONGEST_CELL = 32
ELLIPSIS = "..."


def clipped(text: str, width: int = COLUMNS) -> str:
    return text if len(text) <= width else text[: width - len(ELLIPSIS)] + ELLIPSIS


def wrapped(text: str, most_lines: int) -> list[str]:
    return textwrap.wrap(
        text,
        COLUMNS,
        subsequent_indent="  ",
        max_lines=most_lines,
        placeholder=f" {ELLIPSIS}",
        break_on_hyphens=False,
    )


def table_lines(table: Table, dispensable: Sequence[set[int]]) -> list[str]:
    """Drops these columns in turn until the table fits. Numbers are never cut, so the ratios of
    very many files do overflow."""
    lines = [
        [clipped(cell, LONGEST_CELL) if isinstance(cell, str) else cell for cell in line]
        for line in table.lines
    ]
    kept = list(range(len(table.columns)))
    spare = list(dispensable)
    while True:
        text = as_terminal_text(Table.plain(table.columns, lines).with_columns(kept)).split("\n")
        if max(map(len, text)) <= COLUMNS or not spare:
            return text
        kept = sorted(set(kept) - spare.pop(0))
