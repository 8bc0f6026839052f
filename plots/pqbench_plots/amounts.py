"""The values of `--batch` and the other numeric axes, spelled as `sweep` reads them."""

import re
from fractions import Fraction

from .errors import UsageError

AUTO = "auto"
LARGEST_AMOUNT = 2**40
MOST_VALUES = 100_000
MULTIPLES = {"": 1, "k": 2**10, "m": 2**20, "g": 2**30}


def parse_amounts(text: str, allow_sm: bool, may_be_large: bool = True, least: int = 1) -> set[str]:
    """Each value as a result file spells a request: `1024`, `2sm` or `auto`."""
    refuse_thousands_separators(text, may_be_large)
    amounts: set[str] = set()
    for piece in split_list(text):
        amounts.update(parse_range(piece, allow_sm, least))
        if len(amounts) > MOST_VALUES:
            raise UsageError(f"over {MOST_VALUES:,} values")
    return amounts


def split_list(text: str) -> list[str]:
    pieces = [piece.strip() for piece in text.split(",")]
    if not all(pieces):
        raise UsageError(f"'{text:.60}' has an empty value: is there a comma too many?")
    return pieces


def refuse_thousands_separators(text: str, may_be_large: bool) -> None:
    """`64,128` is a list. `1,024` and `65,536` are not: one has a leading zero, and the other
    reads as 2^n, or 3 * 2^n. A block is never so large, so `32,768` is two of those."""
    for found in re.finditer(r"(?<![^,:\s])[0-9]{1,3}(,[0-9]{3}){1,4}(?![^,:\s])", text):
        joined = int(found[0].replace(",", ""))
        is_round = (joined // 3 if joined % 3 == 0 else joined).bit_count() == 1
        if ",0" in found[0] or (may_be_large and is_round):
            raise UsageError(
                f"'{found[0]}' has a thousands separator, but a comma separates values:"
                " write a number such as 1024 or 1k"
            )


def parse_range(text: str, allow_sm: bool, least: int) -> list[str]:
    parts = [part.strip() for part in text.lower().split(":")]
    if parts == [AUTO]:
        return parts
    if len(parts) > 3:
        raise UsageError(
            f"'{text:.60}' is not a range: write FIRST:LAST:STEP or FIRST:LAST:xFACTOR"
        )
    value, unit = parse_amount(parts[0], allow_sm, least)
    last, last_unit = parse_amount(parts[1], allow_sm, least) if len(parts) > 1 else (value, unit)
    step, factor = 1, 1
    if len(parts) == 3 and parts[2].startswith("x"):
        step, factor = 0, parse_number(parts[2][1:], least=2)
    elif len(parts) == 3:
        step, _ = parse_amount(parts[2], allow_sm=bool(unit))
    if unit != last_unit:
        raise UsageError(f"the range '{text:.60}' counts SMs at one end only")
    if value > last:
        raise UsageError(f"the range '{text:.60}' ends before it starts")
    if value == step == 0:
        raise UsageError(f"the range '{text:.60}' multiplies 0, and so never grows")
    values: list[str] = []
    while value <= last and len(values) <= MOST_VALUES:
        values.append(f"{value}{unit}")
        value = value * factor + step
    return values


def parse_amount(text: str, allow_sm: bool, least: int = 1) -> tuple[int, str]:
    unit = "sm" if allow_sm and text.endswith("sm") else ""
    return parse_number(text.removesuffix(unit), least), unit


def parse_number(text: str, least: int) -> int:
    value = Fraction(-1)
    if power := re.fullmatch(r"([0-9]{1,13})\^([0-9]{1,2})", text):
        value = Fraction(power[1]) ** int(power[2])
    elif plain := re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,20})?(?:e[0-9]{1,2})?)([kmg]?)", text):
        value = Fraction(plain[1]) * MULTIPLES[plain[2]]
    if value.denominator != 1 or not least <= value <= LARGEST_AMOUNT:
        raise UsageError(f"'{text:.60}' is not a whole number from {least} to {LARGEST_AMOUNT}")
    return int(value)
