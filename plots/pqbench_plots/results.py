"""Reading result files."""

import json
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .caveats import doubt_counts
from .errors import UsageError, printable
from .migrations import add_missing_stage_kinds, up_to_date
from .records import reader_of
from .row import FAULTY_STATUSES, Row, grouped

SCHEMA_VERSION = 1
LARGEST_FILE_BYTES = 2**30
CHUNK_BYTES = 2**20


@dataclass(frozen=True)
class Settings:
    max_noise: float | None


@dataclass(frozen=True)
class Run:
    start_time: str
    completed: bool
    settings: Settings | None


@dataclass(frozen=True)
class Build:
    version: str
    commit: str | None
    dirty: bool | None

    def __str__(self) -> str:
        changes = ", modified" if self.dirty else ""
        return self.version + (f" ({self.commit[:7]}{changes})" if self.commit else "")


@dataclass(frozen=True)
class Device:
    name: str
    compute_capability: str | None
    sm_count: int | None
    sm_clock_mhz: float | None
    memory_bytes: int | None
    driver: str | None
    #: The file's name for the measured peaks.
    ceilings: dict[str, float]

    @property
    def model(self) -> tuple[str, int | None]:
        return self.name, self.sm_count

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

    @cached_property
    def timed_by_scheme(self) -> dict[str, list[Row]]:
        return grouped(self.timed, lambda row: row.scheme)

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
        if doubts := doubt_counts(self.timed):
            warnings.append(f"rows in doubt: {doubts}")
        return [f"{printable(self.path)}: {warning}" for warning in warnings]


def load(path: Path) -> Results:
    try:
        return read_document(path, json.loads(read_text(path)))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    except KeyError as error:
        raise UsageError(f"{path}: not a pqbench result file: it lacks {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: not a pqbench result file: {error}") from error
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    if path.is_dir():
        raise UsageError(f"{path} is a folder, not a result file: name the .json files in it")
    too_large = UsageError(f"{path} is over 1 GiB, the limit for a result file")
    if path.stat().st_size > LARGEST_FILE_BYTES:
        raise too_large
    # A pipe states no size, so the limit is also held while reading.
    content = bytearray()
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            content += chunk
            if len(content) > LARGEST_FILE_BYTES:
                raise too_large
    return content.decode("utf-8-sig")


def read_document(path: Path, document: Any) -> Results:
    if not isinstance(document, dict):
        raise ValueError("it is not a JSON object")
    if document["schema_version"] != SCHEMA_VERSION:
        raise UsageError(
            f"{path}: its schema_version is {document['schema_version']!r:.60}, "
            f"and this pqbench reads {SCHEMA_VERSION}"
        )
    run = reader_of(Run)(document["run"], "run")
    build = reader_of(Build)(document["build"], "build")
    device = reader_of(Device)(document["device"], "device")
    records = document["results"]
    if not isinstance(records, list):
        raise ValueError("results is not an array")
    add_missing_stage_kinds(records)
    max_noise = run.settings.max_noise if run.settings else None
    rows = (
        up_to_date(reader_of(Row)(record, f"results[{index}]"), record, max_noise)
        for index, record in enumerate(records)
    )
    return Results(path, run, build, device, tuple(rows))
