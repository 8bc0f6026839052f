"""The GPUs of a report: one for each result file, each with a unique name."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from .. import peaks
from ..errors import printable
from ..results import Results
from ..row import KEM_OPS, Row, Workload, grouped
from ..table import DASH, Line, Section, Table, labels
from ..units import quantity


@dataclass(frozen=True)
class Gpu:
    name: str
    results: Results

    @cached_property
    def cpu_rows(self) -> list[Row]:
        return [row for row in self.results.timed if row.backend == "cpu" and row.is_ranked]

    @cached_property
    def workloads(self) -> dict[Workload, list[Row]]:
        """The rows to rank. The reference counts only in a file with no GPU row."""
        gpu_rows = [row for row in self.results.timed if row.backend != "cpu"]
        ranked = (row for row in gpu_rows or self.cpu_rows if row.is_ranked)
        return grouped(ranked, lambda row: row.workload)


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
    ordered = sorted(schemes, key=lambda s: (set(KEM_OPS).isdisjoint(schemes[s]), natural_order(s)))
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
        for peak in dict.fromkeys(peak for gpu in gpus for peak in gpu.results.device.ceilings):
            rates = (gpu.results.device.ceilings.get(peak) for gpu in gpus)
            yield [
                peaks.title(peak),
                *(quantity(r, peaks.unit(peak)) if r else DASH for r in rates),
            ]

    lines = [
        [title, *(str(fact(gpu.results) or DASH) for gpu in gpus)] for title, fact in facts.items()
    ]
    sections = [Section("", lines), Section("Measured peaks", list(peak_lines()))]
    return Table(labels("", *(gpu.name for gpu in gpus)), [s for s in sections if s.lines])
