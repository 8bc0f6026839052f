"""Fills dataclasses from JSON. Whatever leaves here has its declared type, and is safe to print."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from typing import Any, get_args, get_origin

from .errors import printable

#: Far beyond any measurement, yet such numbers fit 64 bits, and their ratios are finite.
SMALLEST_NUMBER, LARGEST_NUMBER = 1e-18, 1e18
#: Names are drawn, and a picture grows with them.
LONGEST_NAME = 200
FREE_TEXT_FIELDS = ("reason", "command", "schedule")

#: Takes a JSON value, and its place for the message of a ValueError.
Reader = Callable[[object, str], Any]


@cache
def reader_of(declared: Any) -> Reader:
    """Made once for each type, since looking into a type costs more than reading a value."""
    kind, *alternatives = get_args(declared) or [declared]
    if get_origin(declared) is tuple:
        return partial(read_array, reader_of(kind))
    if get_origin(declared) is dict:
        return read_named_numbers
    read: Reader
    if kind in (str, bool, int, float):
        read = partial(read_scalar, kind)
    else:
        types: dict[str, Any] = {field.name: field.type for field in fields(kind)}
        read = partial(read_record, kind, [(name, reader_of(t)) for name, t in types.items()])

    def read_unless_null(value: object, place: str) -> Any:
        if value is None and not alternatives:
            raise ValueError(f"it lacks {place}")
        return None if value is None else read(value, place)

    return read_unless_null


def read_record(kind: Any, readers: list[tuple[str, Reader]], value: object, place: str) -> Any:
    """So that any release's file opens, unknown keys are ignored, and absent ones are null."""
    if not isinstance(value, dict):
        raise ValueError(f"{place} is not an object")
    return kind(*(read(value.get(name), f"{place}.{name}") for name, read in readers))


def read_array(read: Reader, values: object, place: str) -> tuple[Any, ...]:
    if values is None:
        return ()
    if not isinstance(values, list):
        raise ValueError(f"{place} is not an array")
    return tuple(read(value, f"{place}[{i}]") for i, value in enumerate(values))


def read_named_numbers(values: object, place: str) -> dict[str, float]:
    """Any names are taken. What is not a number above zero is left out."""
    if values is None:
        return {}
    if not isinstance(values, dict):
        raise ValueError(f"{place} is not an object")
    return {
        read_scalar(str, name, f"a key of {place}"): read_scalar(float, value, f"{place}.{name}")
        for name, value in values.items()
        if value and type(value) in (int, float)
    }


def read_scalar(kind: type, value: Any, place: str) -> Any:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise ValueError(f"{place} is not of type {kind.__name__}")
    if kind is str:
        if len(value) > LONGEST_NAME and not place.endswith(FREE_TEXT_FIELDS):
            raise ValueError(f"{place} has over {LONGEST_NAME} characters")
        return printable(value)
    if kind is not bool:
        is_zero = value == 0 and not place.endswith(".batch")
        if not (is_zero or SMALLEST_NUMBER <= value <= LARGEST_NUMBER):
            raise ValueError(f"{place} is out of range")
    return value
