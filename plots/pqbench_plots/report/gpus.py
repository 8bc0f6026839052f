"""The GPUs of a report: one for each result file, each with a unique name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..results import Results, printable
from ..row import Row, Workload, grouped
from ..table import DASH, Line, Section, Table, labels
from ..units import quantity

KEM_OPS = {"keygen", "encaps", "decaps"}
#: For each field of `Peaks`, its title and unit.
PEAKS = {
    "keccak_permutations_per_s": ("Keccak permutations", "/s"),
    "memory_bytes_per_s": ("Memory", "B/s"),
    "copy_bytes_per_s": ("Copies, one way", "B/s"),
    "copy_both_ways_bytes_per_s": ("Copies, both ways", "B/s"),
    "int32_multiply_adds_per_s": ("INT32 multiply-adds", "/s"),
    "dp2a_multiply_adds_per_s": ("DP2A multiply-adds", "/s"),
    "int8_tensor_multiply_adds_per_s": ("INT8 tensor multiply-adds", "/s"),
    "fp16_tensor_multiply_adds_per_s": ("FP16 tensor multiply-adds", "/s"),
}


@dataclass(frozen=True)
class Gpu:
    name: str
    results: Results

    @cached_property
    def cpu_rows(self) -> list[Row]:
        return [row for row in self.results.timed if row.backend == "cpu"]

    @cached_property
    def workloads(self) -> dict[Workload, list[Row]]:
        """What the file's own device ran: the reference counts only in a file with no GPU row."""
        gpu_rows = [row for row in self.results.timed if row.backend != "cpu"]
        return grouped(gpu_rows or self.cpu_rows, lambda row: row.workload)


def name_gpus(files: Sequence[Results]) -> list[Gpu]:
    names = [results.device.name for results in files]
    counts = Counter(names)
    return [
        Gpu(name if counts[name] == 1 else f"{name} #{number}", results)
        for number, (name, results) in enumerate(zip(names, files, strict=True), start=1)
    ]


def workloads_by_scheme(gpus: Sequence[Gpu]) -> dict[str, list[Workload]]:
    """Of all the GPUs: KEMs before standalone products, and each op's workloads together."""
    schemes: dict[str, dict[str, set[Workload]]] = {}
    for gpu in gpus:
        for workload in gpu.workloads:
            schemes.setdefault(workload.scheme, {}).setdefault(workload.op, set()).add(workload)
    ordered = sorted(schemes, key=lambda s: (KEM_OPS.isdisjoint(schemes[s]), natural_order(s)))
    return {s: [w for alike in schemes[s].values() for w in sorted(alike)] for s in ordered}


def natural_order(name: str) -> str:
    """So that 512 sorts before 1024."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(9), name)


def gpu_table(gpus: Sequence[Gpu]) -> Table:
    facts: dict[str, Callable[[Results], object]] = {
        "File": lambda r: printable(r.path.name),
        "Compute capability": lambda r: r.device.compute_capability,
        "SMs": lambda r: r.device.sm_count,
        "Highest SM clock": lambda r: (mhz := r.device.sm_clock_mhz) and f"{mhz:,.0f} MHz",
        "Memory": lambda r: (size := r.device.memory_bytes) and f"{size / 2**30:.0f} GiB",
        "Driver's CUDA": lambda r: r.device.driver,
        "pqbench": lambda r: r.build,
        "Started": lambda r: r.run.start_time,
        "Rows": lambda r: r.statuses,
    }

    def peak_lines() -> Iterator[Line]:
        for name, (title, unit) in PEAKS.items():
            values = [getattr(gpu.results.device.ceilings, name, None) for gpu in gpus]
            if any(values):
                yield [title, *(quantity(value, unit) if value else DASH for value in values)]

    lines = [
        [title, *(str(fact(gpu.results) or DASH) for gpu in gpus)] for title, fact in facts.items()
    ]
    sections = [Section("", lines), Section("Measured peaks", list(peak_lines()))]
    return Table(labels("", *(gpu.name for gpu in gpus)), [s for s in sections if s.lines])
