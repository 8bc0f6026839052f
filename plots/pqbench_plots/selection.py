"""The rows that the axis flags select, by the rules of `sweep`."""

import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from operator import attrgetter

from .amounts import AUTO, parse_amounts, split_list
from .errors import UsageError
from .results import Results
from .row import AMOUNT_AXES, MESSAGE_BYTES, NAME_AXES, Row, flag_of, grouped, natural_order

IGNORED_IN_NAMES = dict.fromkeys(map(ord, set(string.punctuation + " \t") - set("*?")))
MOST_NAMED_VALUES = 50


def select(files: Sequence[Results], flags: Mapping[str, str]) -> list[Results]:
    """`flags` has what was typed for each axis. A selection of nothing is refused."""
    if not flags:
        return list(files)
    every = [row for results in files for row in results.rows]
    kept = [list(results.rows) for results in files]
    applied: list[str] = []
    for axis in (axis for axis in (*NAME_AXES, *AMOUNT_AXES) if axis in flags):
        flag = flag_of(axis)
        try:
            wanted = wanted_values(axis, flags[axis], every)
        except UsageError as error:
            raise UsageError(f"{flag}: {error}") from error
        before, kept = kept, [admitted(rows, axis, wanted) for rows in kept]
        if not any(kept):
            among = f"with {' '.join(applied)}, " if applied else ""
            values = listed(values_of(axis, (row for rows in before for row in rows)))
            raise UsageError(f"no row has {flag} {flags[axis]:.60}; {among}there are: {values}")
        applied.append(f"{flag} {flags[axis]:.60}")
    return [replace(results, rows=tuple(rows)) for results, rows in zip(files, kept, strict=True)]


def wanted_values(axis: str, typed: str, rows: Sequence[Row]) -> set[str]:
    known = values_of(axis, rows)
    if not known:
        raise UsageError(f"no row has a value for {axis}")
    if axis == MESSAGE_BYTES:
        return parse_amounts(typed, allow_sm=False, least=0)
    if axis in AMOUNT_AXES:
        return parse_amounts(typed, allow_sm=axis == "grid", may_be_large=axis != "block")
    if axis == "param":
        return matching_parameters(typed, known)
    wanted: set[str] = set()
    for pattern in split_list(typed):
        matches = {name for name in known if fnmatchcase(normal(name), normal(pattern))}
        if not matches:
            raise UsageError(f"no row has '{pattern:.60}'; there are: {listed(known)}")
        wanted |= matches
    return wanted


def matching_parameters(typed: str, known: set[str]) -> set[str]:
    """Of texts such as `tile=8 unroll=1`, those whose named parameters have a value in `typed`."""
    allowed: dict[str, set[str]] = {}
    name = ""
    for piece in split_list(typed):
        given, _, values = piece.rpartition("=")
        if not (name := normal(given) or name):
            raise UsageError(f"'{piece:.60}' is not NAME=VALUES, such as unroll=1,2")
        numbers = {values} if values in ("0", "*") else parse_amounts(values, allow_sm=False)
        allowed.setdefault(name, set()).update(numbers)

    def matches(text: str) -> bool:
        words = (word.partition("=") for word in text.split())
        own = {normal(name): {value, "*"} for name, _, value in words}
        return all(own.get(name, set()) & values for name, values in allowed.items())

    return set(filter(matches, known))


def normal(name: str) -> str:
    return name.lower().translate(IGNORED_IN_NAMES)


def spellings(row: Row, axis: str) -> set[str]:
    """A launch shape answers both to what was requested, and to what was launched."""
    values = (getattr(row, axis), getattr(row, f"{axis}_requested", None))
    return {str(value) for value in values if value is not None}


def values_of(axis: str, rows: Iterable[Row]) -> set[str]:
    return {value for row in rows for value in spellings(row, axis)}


def admitted(rows: list[Row], axis: str, wanted: set[str]) -> list[Row]:
    """An axis that does not apply to a row is ignored for it."""
    filling = at_largest_batch(rows) if axis == "batch" and AUTO in wanted else set()
    return [
        row
        for row in rows
        if not (values := spellings(row, axis)) or not wanted.isdisjoint(values) or row in filling
    ]


def at_largest_batch(rows: Iterable[Row]) -> set[Row]:
    """A file does not say which batch was `auto`. The largest comes nearest to filling the GPU."""
    chosen: set[Row] = set()
    for alike in grouped(rows, attrgetter(*NAME_AXES, MESSAGE_BYTES)).values():
        largest = max(row.batch for row in alike)
        chosen.update(row for row in alike if row.batch == largest)
    return chosen


def listed(values: Iterable[str]) -> str:
    ordered = sorted(values, key=natural_order)
    more = len(ordered) - MOST_NAMED_VALUES
    return ", ".join(ordered[:MOST_NAMED_VALUES]) + (f" and {more:,} more" if more > 0 else "")
