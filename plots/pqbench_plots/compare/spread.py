"""How far a row's median may lie from that of another run of the same code."""

from typing import NamedTuple

from ..row import Row

#: One round cannot see what changes between runs: allocations, temperature, neighbours. Quiet rows
#: of one build have been seen to differ by 4.9%.
SINGLE_ROUND_DRIFT = 0.05
#: A second mode that holds a seventh of the samples lies within this many standard deviations.
FARTHEST_MODE_DEVIATIONS = 3


class Reach(NamedTuple):
    """Distances from the median."""

    down_ns: float
    up_ns: float


def around_median(row: Row, low_ns: float | None, high_ns: float | None) -> Reach | None:
    if low_ns is None or high_ns is None or not low_ns <= row.latency_ns <= high_ns:
        return None
    return Reach(row.latency_ns - low_ns, high_ns - row.latency_ns)


def quartiles(row: Row) -> Reach | None:
    return around_median(row, row.q1_ns, row.q3_ns)


def has_rounds(row: Row) -> bool:
    return (row.rounds or 1) > 1


def reach(row: Row, threshold: float, trust_rounds: bool) -> Reach | None:
    """None for a single sample, which says nothing of the next."""
    if row.noise is None or row.samples == 1:
        return None
    middle_half = quartiles(row)
    if middle_half is None:
        return reach_without_quartiles(row, row.noise)
    interval = around_median(row, row.ci_low_ns, row.ci_high_ns)
    if interval and has_rounds(row) and trust_rounds:
        return interval
    # With too few samples for an interval the quartiles are rough too, so the fastest counts.
    reaches = [middle_half, interval or around_median(row, row.min_ns, row.q3_ns) or middle_half]
    if not has_rounds(row):
        # Whoever lowers the threshold vouches for a steadier machine.
        drift_ns = min(SINGLE_ROUND_DRIFT, threshold) * row.latency_ns
        reaches.append(Reach(drift_ns, drift_ns))
    return Reach(max(r.down_ns for r in reaches), max(r.up_ns for r in reaches))


def reach_without_quartiles(row: Row, noise_percent: float) -> Reach:
    """For older files. A stall can only lengthen a sample, so the gap from the fastest sample to
    the median shows the spread without the stalls. The deviation can only narrow that."""
    deviation_ns = noise_percent / 100 * row.latency_ns
    gap_ns = row.latency_ns - min(row.min_ns or 0, row.latency_ns)
    return Reach(min(gap_ns, FARTHEST_MODE_DEVIATIONS * deviation_ns), min(gap_ns, deviation_ns))
