"""Result files side by side: one GPU for each file, with a name of its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase

from .results import Results
from .row import Row, Workload, fastest, grouped, natural_order, protocol_ops


@dataclass(frozen=True)
class Gpu:
    name: str
    #: Stands for it where its name has no room.
    letter: str
    results: Results

    @cached_property
    def cpu_workloads(self) -> dict[Workload, list[Row]]:
        rows = (row for row in self.results.timed if row.backend == "cpu" and row.is_ranked)
        return grouped(rows, lambda row: row.workload)

    @cached_property
    def workloads(self) -> dict[Workload, list[Row]]:
        """The rows to rank. The reference counts only in a file with no GPU row."""
        rows = [row for row in self.results.timed if row.backend != "cpu"]
        if not rows:
            return self.cpu_workloads
        return grouped((row for row in rows if row.is_ranked), lambda row: row.workload)

    @cached_property
    def best(self) -> dict[Workload, Row]:
        return {workload: fastest(rows) for workload, rows in self.workloads.items()}


def name_gpus(files: Sequence[Results]) -> list[Gpu]:
    names = [device_name(results) for results in files]
    counts = Counter(names)
    return [
        Gpu(name if counts[name] == 1 else f"{name} #{index + 1}", letter(index), results)
        for index, (name, results) in enumerate(zip(names, files, strict=True))
    ]


def device_name(results: Results) -> str:
    """A GPU's file may hold rows of the CPU too, and a selection may leave only those."""
    if results.device.sm_count and {row.backend for row in results.timed} == {"cpu"}:
        return f"CPU beside {results.device.name}"
    return results.device.name


def letter(index: int) -> str:
    turn, place = divmod(index, len(ascii_uppercase))
    return ascii_uppercase[place] + (str(turn) if turn else "")


def workloads_by_scheme(gpus: Sequence[Gpu]) -> dict[str, list[Workload]]:
    """Of all the GPUs: protocols before standalone products, and each op's workloads together."""
    schemes: dict[str, dict[str, set[Workload]]] = {}
    for gpu in gpus:
        for workload in gpu.workloads:
            schemes.setdefault(workload.scheme, {}).setdefault(workload.op, set()).add(workload)
    ordered = sorted(
        schemes, key=lambda s: (set(protocol_ops(s)).isdisjoint(schemes[s]), natural_order(s))
    )
    return {s: [w for alike in schemes[s].values() for w in sorted(alike)] for s in ordered}
