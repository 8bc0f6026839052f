"""One row of a result file. docs/result.schema.json says what each field means."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")

#: The axes that tell two variants of one scheme and op apart. Other lists of axes build on this.
VARIANT_AXES = ("method", "precision", "split", "reduction", "matvec")
NAME_AXES = ("scheme", "op", *VARIANT_AXES, "keys", "scope", "backend", "implementation", "param")
MESSAGE_BYTES = "message_bytes"
AMOUNT_AXES = (MESSAGE_BYTES, "batch", "grid", "block")
#: With `precision=int8` these ops take bytes as input, which makes them a different workload.
TRANSFORMS = ("ntt", "intt", "polyvec-ntt")
OWN_IMPLEMENTATION = "pqbench"
KEM_OPS = ("keygen", "encaps", "decaps")
SIGNATURE_OPS = ("keygen", "sign", "verify")
#: A sweep's default, which goes without saying.
USUAL_MESSAGE_BYTES = 32
FAULTY_STATUSES = ("incorrect", "failed")
#: The values in a row's `doubts`.
FEW_SAMPLES = "few-samples"
FEW_INPUTS = "few-inputs"
THROTTLED = "throttled"
UNSETTLED = "unsettled"
PAST_LIMIT = "past-limit"
#: How tables and legends name each `kind` of stage, in the order that they show them.
LABEL_OF_STAGE_KIND = {
    "copy": "copies",
    "sample": "sampling",
    "product": "products",
    "hash": "hashing",
    "other": "other",
}
STAGE_LABELS = tuple(LABEL_OF_STAGE_KIND.values())


def join(*words: str | None) -> str:
    return " ".join(word for word in words if word)


def flag_of(axis: str) -> str:
    return "--" + axis.replace("_", "-")


def protocol_ops(scheme: str) -> tuple[str, ...]:
    """By the scheme's name, since `keygen` alone does not tell a KEM from a signature."""
    return SIGNATURE_OPS if scheme.startswith("ml-dsa") else KEM_OPS


def natural_order(name: str) -> str:
    """So that 512 sorts before 1024."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(19), name)


@dataclass(frozen=True)
class Stage:
    name: str
    kind: str
    unit: str | None
    grid: int | None
    block: int | None
    registers: int | None
    shared_bytes: int | None
    median_ns: float | None

    @property
    def kind_label(self) -> str:
        """One of STAGE_LABELS. A kind that a later release adds counts as other."""
        return LABEL_OF_STAGE_KIND.get(self.kind, LABEL_OF_STAGE_KIND["other"])


class Workload(NamedTuple):
    """Rows with the same workload do the same work, so their rates can be ranked."""

    scheme: str
    op: str
    takes_bytes: bool = False
    shares_key: bool = False
    times_copies: bool = False
    message_bytes: int = USUAL_MESSAGE_BYTES

    @property
    def conditions(self) -> list[str]:
        named = {
            "int8 input": self.takes_bytes,
            "shared key": self.shares_key,
            "with copies": self.times_copies,
            f"{self.message_bytes:,} B messages": self.message_bytes != USUAL_MESSAGE_BYTES,
        }
        return [name for name, holds in named.items() if holds]

    @property
    def task(self) -> str:
        return ", ".join([self.op, *self.conditions])


@dataclass(frozen=True, eq=False)
class Row:
    """Two rows are two measurements, even if all their fields agree."""

    scheme: str
    op: str
    method: str | None
    precision: str | None
    split: str | None
    reduction: str | None
    matvec: str | None
    keys: str | None
    scope: str | None
    backend: str
    implementation: str
    batch: int
    grid_requested: str | None
    block_requested: str | None
    param: str | None
    message_bytes: int | None
    grid: int | None
    block: int | None
    status: str
    reason: str | None
    ops_per_s: float | None
    median_ns: float | None
    ci_low_ns: float | None
    ci_high_ns: float | None
    doubts: tuple[str, ...]
    limit_ops_per_s: float | None
    bound: str | None
    coins_bytes: int | None
    min_ns: float | None
    q1_ns: float | None
    q3_ns: float | None
    p99_ns: float | None
    host_ns: float | None
    held: bool | None
    noise: float | None
    samples: int | None
    rounds: int | None
    warm: bool | None
    throttled: bool | None
    sm_clock_mhz: float | None
    joules_per_op: float | None
    kat: str | None
    key_check: bool | None
    items_verified: int | None
    pool: int | None
    device_bytes: int | None
    cpu_threads: int | None
    keccak_permutations: float | None
    multiply_adds: float | None
    mean_attempts: float | None
    bytes_moved: float | None
    modular_multiplications: float | None
    modular_additions: float | None
    matrix_multiplications: float | None
    mma_calls: float | None
    path: str | None
    slices: int | None
    schedule: str | None
    schedule_source: str | None
    gpu_uuid: str | None
    samples_ns: tuple[float, ...]
    stages: tuple[Stage, ...]
    command: str

    @property
    def is_timed(self) -> bool:
        return self.status == "ok" and bool(self.ops_per_s and self.median_ns)

    @property
    def rate(self) -> float:
        """`ops_per_s`, of a timed row."""
        assert self.ops_per_s
        return self.ops_per_s

    @property
    def latency_ns(self) -> float:
        """`median_ns`, of a timed row."""
        assert self.median_ns
        return self.median_ns

    @property
    def is_ranked(self) -> bool:
        """A rate that the hardware cannot give may be shown, but never as the best."""
        return self.is_timed and PAST_LIMIT not in self.doubts

    @property
    def share_of_limit(self) -> float | None:
        return self.rate / self.limit_ops_per_s if self.is_timed and self.limit_ops_per_s else None

    @cached_property
    def stages_ns(self) -> float:
        return sum(stage.median_ns or 0 for stage in self.stages)

    @cached_property
    def workload(self) -> Workload:
        return Workload(
            self.scheme,
            self.op,
            takes_bytes=self.op in TRANSFORMS and self.precision == "int8",
            shares_key=self.keys == "shared",
            times_copies=self.scope == "host",
            message_bytes=USUAL_MESSAGE_BYTES if self.message_bytes is None else self.message_bytes,
        )

    @property
    def plug_in(self) -> str | None:
        return None if self.implementation == OWN_IMPLEMENTATION else self.implementation

    def text_of(self, field: str) -> str:
        """Empty if it does not apply to the row."""
        value = getattr(self, field)
        return "" if value is None else str(value)

    def names(self, axes: Iterable[str]) -> str:
        return join(*map(self.text_of, axes))

    @property
    def requested_shape(self) -> str:
        shape = {"grid": self.grid_requested, "block": self.block_requested}
        return join(
            *(f"{axis}={asked}" for axis, asked in shape.items() if asked not in (None, "auto")),
            self.param,
        )

    @property
    def variant(self) -> str:
        """Such as `3-phase int16 karatsuba`, with a plug-in's name and a chosen launch shape."""
        return join(self.plug_in, self.names(VARIANT_AXES), self.requested_shape)

    @property
    def configuration(self) -> str:
        return f"{self.scheme} {self.workload.task}: {self.variant}, batch {self.batch}"


def grouped(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    """In the order in which each key first appears."""
    groups: dict[Key, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def fastest(rows: Iterable[Row]) -> Row:
    """A row past its limit is taken only if there is no other."""
    return max(rows, key=lambda row: (row.is_ranked, row.rate))


def fastest_by_batch(rows: Iterable[Row]) -> list[Row]:
    """From the smallest batch up."""
    batches = grouped(rows, lambda row: row.batch)
    return [fastest(batches[batch]) for batch in sorted(batches)]
