"""`pqbench compare`: is B slower than A?"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from .errors import UsageError, notice
from .results import Results, load
from .row import FAULTY_STATUSES, VARIANT_AXES, Row, grouped
from .table import DASH, Line, Table, labels, numbers
from .table_text import as_terminal_text
from .units import counted, quantity

#: Launch shapes match as requested, not as launched, so that `2sm` matches across GPUs.
MATCHED_FIELDS = (
    *("scheme", "op", *VARIANT_AXES, "keys", "scope", "batch"),
    *("grid_requested", "block_requested", "backend", "implementation"),
)


class Verdict(Enum):
    SLOWER = "slower"
    BROKEN = "broken"
    FASTER = "faster"
    NOISY = "noisy"
    SAME = "same"
    UNTIMED = "untimed"


REGRESSIONS = (Verdict.SLOWER, Verdict.BROKEN)


@dataclass(frozen=True)
class Pair:
    a: Row
    b: Row

    @property
    def is_timed(self) -> bool:
        return self.a.is_timed and self.b.is_timed

    @property
    def ratio(self) -> float:
        """B's time over A's."""
        return self.b.latency_ns / self.a.latency_ns

    @property
    def noise_percent(self) -> float | None:
        """Of the ratio: the relative errors of independent runs add in quadrature."""
        if self.a.noise is None or self.b.noise is None:
            return None
        return math.hypot(self.a.noise, self.b.noise)

    def verdict(self, threshold_percent: float) -> Verdict:
        if self.a.status == "ok" and self.b.status in FAULTY_STATUSES:
            return Verdict.BROKEN
        if not self.is_timed:
            return Verdict.UNTIMED
        # The longer time over the shorter, so that swapping the files mirrors every verdict.
        change_percent = round(100 * (max(self.ratio, 1 / self.ratio) - 1), 9)
        if change_percent <= threshold_percent:
            return Verdict.SAME
        if self.noise_percent is None or change_percent <= self.noise_percent:
            return Verdict.NOISY
        return Verdict.SLOWER if self.ratio > 1 else Verdict.FASTER


def compare(a_path: Path, b_path: Path, threshold_percent: float) -> bool:
    """Prints the comparison, and says whether B has a regression."""
    a, b = load(a_path), load(b_path)
    a_rows, b_rows = by_configuration(a), by_configuration(b)
    pairs = [Pair(row, b_rows[key]) for key, row in a_rows.items() if key in b_rows]
    verdicts = [pair.verdict(threshold_percent) for pair in pairs]
    if not pairs:
        raise UsageError(f"{a_path} and {b_path} have no configuration in common")
    if set(verdicts) == {Verdict.UNTIMED}:
        raise UsageError(f"no configuration is timed in both {a_path} and {b_path}")

    columns = [
        *labels("configuration"),
        *numbers("", ["A", "B", "B/A", "noise"]),
        *labels("verdict"),
    ]
    print(as_terminal_text(Table.plain(columns, map(line_of, pairs, verdicts))))
    unmatched = {
        "A": [row for key, row in a_rows.items() if key not in b_rows],
        "B": [row for key, row in b_rows.items() if key not in a_rows],
    }
    for side, rows in unmatched.items():
        if rows:
            print(f"\nOnly in {side}:")
            print("\n".join(f"  {row.configuration} ({row.status})" for row in rows))

    counts = Counter(verdicts)
    summary = [f"{counts[verdict]} {verdict.value}" for verdict in Verdict if counts[verdict]]
    summary += [f"{len(rows)} only in {side}" for side, rows in unmatched.items() if rows]
    print(f"\n{', '.join(summary)}; the threshold is {threshold_percent:g}%")
    for warning in warnings(a, b, pairs):
        notice(warning)
    return any(counts[verdict] for verdict in REGRESSIONS)


def by_configuration(results: Results) -> dict[tuple[object, ...], Row]:
    groups = grouped(results.rows, lambda row: tuple(getattr(row, f) for f in MATCHED_FIELDS))
    if repeats := len(results.rows) - len(groups):
        notice(f"{results.path}: left out {counted(repeats, 'row')} that a later one repeats")
    return {key: rows[-1] for key, rows in groups.items()}


def line_of(pair: Pair, verdict: Verdict) -> Line:
    times = (
        quantity(r.latency_ns / 1e9, "s") if r.is_timed else r.status for r in (pair.a, pair.b)
    )
    ratio = f"{pair.ratio:.3f}" if pair.is_timed else DASH
    noise = DASH if pair.noise_percent is None else f"{pair.noise_percent:.1f}%"
    return [pair.a.configuration, *times, ratio, noise, verdict.value]


def warnings(a: Results, b: Results, pairs: list[Pair]) -> Iterator[str]:
    yield from a.warnings + b.warnings
    if (a.device.name, a.device.sm_count) != (b.device.name, b.device.sm_count):
        yield f"the GPUs differ: A is {a.device}, and B is {b.device}"
    timed = [pair for pair in pairs if pair.is_timed]
    doubts = {
        "L2 was flushed in one file only": sum(p.a.warm != p.b.warm for p in timed),
        "the number of CPU threads differs": sum(p.a.cpu_threads != p.b.cpu_threads for p in timed),
        "there is only one sample, so the noise is unknown and no change can be judged": sum(
            p.noise_percent is None for p in timed
        ),
    }
    for doubt, count in doubts.items():
        if count:
            yield f"in {counted(count, 'row')}, {doubt}"
