"""Reading result files. Whatever leaves here has its declared type, and is safe to print."""

import json
from collections import Counter
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any, get_args, get_origin

from .errors import UsageError
from .migrations import add_missing_stage_kinds
from .row import FAULTY_STATUSES, Row

SCHEMA_VERSION = 1
#: Far beyond any measurement, yet such numbers fit 64 bits, and their ratios are finite.
SMALLEST_NUMBER, LARGEST_NUMBER = 1e-18, 1e18
#: Names are drawn, and a picture grows with them.
LONGEST_NAME = 200
FREE_TEXT_FIELDS = ("reason", "command")


@dataclass(frozen=True)
class Run:
    start_time: str
    completed: bool


@dataclass(frozen=True)
class Build:
    version: str
    commit: str | None
    dirty: bool | None

    def __str__(self) -> str:
        changes = ", modified" if self.dirty else ""
        return self.version + (f" ({self.commit[:7]}{changes})" if self.commit else "")


@dataclass(frozen=True)
class Peaks:
    keccak_permutations_per_s: float | None
    memory_bytes_per_s: float | None
    copy_bytes_per_s: float | None
    copy_both_ways_bytes_per_s: float | None
    int32_multiply_adds_per_s: float | None
    dp2a_multiply_adds_per_s: float | None
    int8_tensor_multiply_adds_per_s: float | None
    fp16_tensor_multiply_adds_per_s: float | None


@dataclass(frozen=True)
class Device:
    name: str
    compute_capability: str | None
    sm_count: int | None
    sm_clock_mhz: float | None
    memory_bytes: int | None
    driver: str | None
    #: The file's name for the measured peaks.
    ceilings: Peaks | None

    def __str__(self) -> str:
        return self.name + (f" with {self.sm_count} SMs" if self.sm_count else "")


@dataclass(frozen=True)
class Results:
    path: Path
    run: Run
    build: Build
    device: Device
    rows: tuple[Row, ...]

    @cached_property
    def timed(self) -> list[Row]:
        """The only rows that may be drawn."""
        return [row for row in self.rows if row.is_timed]

    @property
    def statuses(self) -> str:
        counts = Counter(row.status for row in self.rows)
        return ", ".join(f"{count:,} {status}" for status, count in counts.most_common())

    @property
    def warnings(self) -> list[str]:
        """What a reader should know before trusting the file's numbers."""
        warnings = []
        if not self.run.completed:
            warnings.append("the sweep was interrupted")
        if wrong := sum(row.status in FAULTY_STATUSES for row in self.rows):
            warnings.append(f"{wrong} of its rows gave a wrong output, crashed or hung")
        if throttled := sum(row.throttled is True for row in self.timed):
            warnings.append(f"the GPU was throttled in {throttled} of its rows")
        return [f"{printable(str(self.path))}: {warning}" for warning in warnings]


def load(path: Path) -> Results:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
        if not isinstance(document, dict):
            raise ValueError("it is not a JSON object")
        if document["schema_version"] != SCHEMA_VERSION:
            raise UsageError(
                f"{path}: its schema_version is {document['schema_version']!r}, "
                f"and this pqbench reads {SCHEMA_VERSION}"
            )
        add_missing_stage_kinds(document.get("results"))
        return Results(
            path,
            read_record(Run, document["run"], "run"),
            read_record(Build, document["build"], "build"),
            read_record(Device, document["device"], "device"),
            read_records(Row, document["results"], "results"),
        )
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    except KeyError as error:
        raise UsageError(f"{path}: not a pqbench result file: it lacks {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not a pqbench result file: {error}") from error


def read_records(kind: Any, values: object, place: str) -> tuple[Any, ...]:
    if not isinstance(values, list):
        raise ValueError(f"{place} is not an array")
    return tuple(read_record(kind, value, f"{place}[{i}]") for i, value in enumerate(values))


def read_record(kind: Any, value: object, place: str) -> Any:
    """Fills a dataclass. So that any release's file opens, unknown keys are ignored, and absent
    ones are null."""
    if not isinstance(value, dict):
        raise ValueError(f"{place} is not an object")
    return kind(*(read_field(f.type, value.get(f.name), f"{place}.{f.name}") for f in fields(kind)))


def read_field(declared: Any, value: object, place: str) -> object:
    kind, *alternatives = get_args(declared) or [declared]
    if get_origin(declared) is tuple:
        return () if value is None else read_records(kind, value, place)
    if value is None:
        if not alternatives:
            raise ValueError(f"it lacks {place}")
        return None
    if kind is str and isinstance(value, str):
        if len(value) > LONGEST_NAME and not place.endswith(FREE_TEXT_FIELDS):
            raise ValueError(f"{place} has over {LONGEST_NAME} characters")
        return printable(value)
    if kind is bool and isinstance(value, bool):
        return value
    if kind in (int, float) and type(value) in (int, kind):
        assert isinstance(value, int | float)
        is_zero = value == 0 and not place.endswith(".batch")
        if not (is_zero or SMALLEST_NUMBER <= value <= LARGEST_NUMBER):
            raise ValueError(f"{place} is out of range")
        return value
    if kind in (str, bool, int, float):
        raise ValueError(f"{place} is not of type {kind.__name__}")
    return read_record(kind, value, place)


def printable(text: str) -> str:
    """Control characters could command a terminal, and lone surrogates cannot be written."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
