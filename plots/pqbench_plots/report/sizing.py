"""The questions of whoever sizes a service: what rate, at what latency, from what batch?"""

from collections.abc import Iterable, Sequence

from ..gpus import Gpu
from ..row import Row, fastest, fastest_by_batch

#: With fewer samples, the 99th percentile is only the slowest that happened to be seen.
FEWEST_SAMPLES_FOR_P99 = 100


def has_p99(row: Row) -> bool:
    return bool(row.p99_ns) and (row.samples or 0) >= FEWEST_SAMPLES_FOR_P99


def fastest_within(rows: Iterable[Row], bound_ns: float) -> Row | None:
    """A latency bound is a promise, so the 99th percentile must meet it, not just the median."""
    within = [row for row in rows if has_p99(row) and (row.p99_ns or 0) <= bound_ns]
    return fastest(within) if within else None


def may_be_beaten(best: Row | None, rows: Iterable[Row], bound_ns: float) -> bool:
    """Whether a faster row might meet the bound, if only it had samples enough to tell."""
    unproven = (row for row in rows if not has_p99(row) and row.latency_ns <= bound_ns)
    return any(best is None or row.rate > best.rate for row in unproven)


def cpu_rival(row: Row, gpus: Iterable[Gpu]) -> Row | None:
    """The CPU at its best on the same work. It has no copies to make, so scope does not count."""
    wanted = row.workload._replace(times_copies=False)
    rivals = [other for gpu in gpus for other in gpu.cpu_workloads.get(wanted, [])]
    return fastest(rivals) if rivals else None


def overtaking(rows: Sequence[Row], rival: Row) -> Row | None:
    """The smallest batch that beats the rival, provided that every larger one does too."""
    smallest = None
    for row in reversed(fastest_by_batch(rows)):
        if row.rate <= rival.rate:
            break
        smallest = row
    return smallest


def thriftiest(rows: Iterable[Row]) -> Row | None:
    metered = [row for row in rows if row.joules_per_op]
    return min(metered, key=lambda row: row.joules_per_op or 0, default=None)
