"""How a command tells its user of trouble."""

import sys


class UsageError(Exception):
    """A file or request that cannot be used. The message names it, and the cause."""


def printable(text: object) -> str:
    """Control characters could command a terminal, and lone surrogates cannot be written."""
    whole = str(text)
    if whole.isprintable():
        return whole
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in whole)


def notice(text: str) -> None:
    """Always one line, whatever the names in it hold."""
    print(f"pqbench: {printable(text)}", file=sys.stderr)
