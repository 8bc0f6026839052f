"""How a command tells its user of trouble."""

import sys


class UsageError(Exception):
    """A file or request that cannot be used. The message names it, and the cause."""


def notice(text: str) -> None:
    print(f"pqbench: {text}", file=sys.stderr)
