"""Our numbers, found in a result file by their axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..results import Results
from ..row import Row
from ..table import ABSENT, TIMES, Number
from ..units import counted
from .published import AxisValue, Value

#: A sweep's defaults for omitted axes. An axis that does not apply matches any row.
DEFAULT_AXES: dict[str, AxisValue] = {
    "split": "schoolbook",
    "reduction": "plantard",
    "matvec": "schoolbook-cached",
    "keys": "distinct",
    "scope": "device",
    "grid": "auto",
    "block": "auto",
}
FIELD_OF_AXIS = {"grid": "grid_requested", "block": "block_requested"}

UNITS: dict[str, Callable[[Row], float]] = {
    "ops/s": lambda row: row.rate,
    "kops/s": lambda row: row.rate / 1e3,
    "Mops/s": lambda row: row.rate / 1e6,
    "ns/op": lambda row: 1e9 / row.rate,
    "us/op": lambda row: 1e6 / row.rate,
    "us": lambda row: row.latency_ns / 1e3,
    "Gproducts/s": lambda row: row.rate * (row.modular_multiplications or math.nan) / 1e9,
}
COUNTS = ("modular_multiplications", "modular_additions", "matrix_multiplications", "mma_calls")
#: From this share of the memory's peak up, better arithmetic could gain little.
MEMORY_BOUND_SHARE = 0.8


def waits_for_memory(row: Row) -> bool:
    """An older file's row that passed the memory's peak has a bound but no limit."""
    return row.bound == "memory" and (row.share_of_limit or 1) >= MEMORY_BOUND_SHARE


@dataclass
class Measured:
    """The rows of one back end. It records which rows were used, and which were missing."""

    results: Results
    #: These apply to every look-up.
    common_axes: dict[str, AxisValue]
    used: list[Row] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)

    @property
    def heading(self) -> str:
        if self.common_axes["backend"] == "cuda":
            return f"Measured: {self.results.device.name}"
        threads = max((row.cpu_threads or 0 for row in self.used), default=0)
        heading = "Measured: portable reference"
        return f"{heading}, {counted(threads, 'thread')}" if threads else heading

    def choices(self, axis: str, measured: Sequence[Value]) -> list[Value]:
        return list(measured)

    def find(self, **axes: AxisValue) -> Row | None:
        named = self.common_axes | axes
        defaults = {axis: value for axis, value in DEFAULT_AXES.items() if axis not in named}
        wanted = [(FIELD_OF_AXIS.get(a, a), str(v)) for a, v in (named | defaults).items()]
        for row in self.results.timed_by_scheme.get(str(named["scheme"]), []):
            if not row.plug_in and all(
                getattr(row, name) is None or str(getattr(row, name)) == value
                for name, value in wanted
            ):
                self.used.append(row)
                return row
        self.lacking.append(" ".join(f"--{axis} {value}" for axis, value in named.items()))
        return None

    def read(self, unit: str, **axes: AxisValue) -> Number:
        row = self.find(**axes)
        if row is None:
            return ABSENT
        if unit in COUNTS:
            count = getattr(row, unit)
            return ABSENT if count is None else Number.whole(count)
        number = Number.of(UNITS[unit](row), rows=(row,))
        return replace(number, shows_memory=waits_for_memory(row) and not number.is_absent)

    def speed_up(self, **axes: AxisValue) -> Number:
        return self.gain_over("schoolbook", **axes)

    def gain_over(self, other_method: str, **axes: AxisValue) -> Number:
        baseline = self.read("ops/s", **(axes | {"method": other_method}))
        rate = self.read("ops/s", **axes)
        if rate.is_absent or baseline.is_absent:
            return ABSENT
        ratio = Number.ratio(rate.value / baseline.value, TIMES, rate.rows + baseline.rows)
        return replace(ratio, shows_memory=rate.shows_memory)

    def time_a_part(self, parts: float, **axes: AxisValue) -> Number:
        """Nanoseconds for one of an item's equal parts, such as a link of a chain."""
        time = self.read("ns/op", **axes)
        share = Number.of(time.value / parts, rows=time.rows)
        return replace(share, shows_memory=time.shows_memory)

    def in_turn(self, unit: str, ops: tuple[str, str], **axes: AxisValue) -> Number:
        """The rate of doing one operation and then the other."""
        a, b = (self.read(unit, op=op, **axes) for op in ops)
        return Number.of(a.value * b.value / (a.value + b.value), rows=a.rows + b.rows)
