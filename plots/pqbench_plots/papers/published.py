"""The papers' own numbers, as printed."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..table import ABSENT, TIMES, Number

AxisValue = str | int
Value = TypeVar("Value", str, int)

#: Marks a number that disagrees with the rest of its paper.
DISPUTED = "†"


@dataclass(frozen=True)
class Fact:
    #: Only those that tell it from the other numbers of its table.
    axes: dict[str, str]
    unit: str
    number: Number


@dataclass(frozen=True)
class Published:
    """What one table says of one piece of hardware. It answers as `Measured` does."""

    hardware: str
    facts: list[Fact]

    @property
    def heading(self) -> str:
        return f"Published: {self.hardware}" if self.hardware else "Published"

    def choices(self, axis: str, measured: Sequence[Value]) -> list[Value]:
        """The values that the paper has for an axis, in place of those that we measure."""
        kind = type(measured[0])
        return list(dict.fromkeys(kind(fact.axes[axis]) for fact in self.facts))

    def read(self, unit: str, **axes: AxisValue) -> Number:
        asked = {axis: str(value) for axis, value in axes.items()}.items()
        found = (f.number for f in self.facts if f.unit == unit and f.axes.items() <= asked)
        return next(found, ABSENT)

    def speed_up(self, **axes: AxisValue) -> Number:
        return self.read("speed-up", **axes)

    def in_turn(self, unit: str, ops: tuple[str, str], **axes: AxisValue) -> Number:
        return self.read(unit, op="+".join(ops), **axes)


@cache
def published_tables() -> dict[str, dict[str, Published]]:
    """By table, then by hardware."""
    tables: dict[str, dict[str, Published]] = {}
    lines = Path(__file__).with_name("published.csv").read_text(encoding="utf-8").splitlines()
    for record in csv.DictReader(line for line in lines if not line.startswith("#")):
        hardware, unit, printed = record["hardware"], record["unit"], record["value"]
        whole, point, decimals = printed.partition(".")
        if unit == "speed-up":
            point, decimals = ".", decimals.ljust(2, "0")
        mark = DISPUTED if record["disputed"] else ""
        text = f"{mark}{int(whole):,}{point}{decimals}{TIMES if unit == 'speed-up' else ''}"
        axes = dict(pair.split("=") for pair in record["axes"].split())
        source = tables.setdefault(record["table"], {}).setdefault(
            hardware, Published(hardware, [])
        )
        source.facts.append(Fact(axes, unit, Number(float(printed), text)))
    return tables
