"""The report's table of the GPUs themselves."""

from collections.abc import Callable, Iterator, Sequence

from .. import peaks
from ..errors import printable
from ..gpus import Gpu
from ..results import Results
from ..table import DASH, Line, Section, Table, labels
from ..units import quantity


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
