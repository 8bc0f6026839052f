"""The buyer's question: which workloads gain on another GPU, by how much, and which peak explains
it?"""

import math
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from . import peaks
from .gpus import Gpu
from .row import Row
from .table import TIMES, Line, Number, Table, labels, numbers
from .units import counted, factor

FASTER, SLOWER, SAME = "faster", "slower", "same"
#: A ratio within this factor of 1 is no change.
LEAST_CHANGE = 1.05
#: A workload may gain a little more than its peak, since caches grow along with the memory.
PEAK_TOLERANCE = 1.10


def direction_of(ratio: float) -> str:
    return FASTER if ratio > LEAST_CHANGE else SLOWER if ratio < 1 / LEAST_CHANGE else SAME


@dataclass(frozen=True)
class Gain:
    """One workload's best row on the first GPU, and on another."""

    base: Row
    other: Row
    #: Of the other GPU over the first, for each peak that bounds either row.
    peak_ratios: dict[str, float]

    @property
    def ratio(self) -> float:
        return self.other.rate / self.base.rate

    @property
    def direction(self) -> str:
        return direction_of(self.ratio)

    @property
    def cause(self) -> str:
        """The nearest peak that went the same way, and far enough. Empty if there is none."""
        change = abs(math.log(self.ratio)) - math.log(PEAK_TOLERANCE)
        fitting = {
            peak: ratio
            for peak, ratio in self.peak_ratios.items()
            if direction_of(ratio) == self.direction and abs(math.log(ratio)) >= change
        }
        if not fitting:
            return ""
        peak = min(fitting, key=lambda peak: abs(math.log(fitting[peak] / self.ratio)))
        return f"{peaks.title(peak)} {factor(fitting[peak])}{TIMES}"

    @property
    def explanation(self) -> str:
        if self.cause or self.direction == SAME:
            return self.cause
        return "none explains it" if self.base.batch == self.other.batch else "none: unlike batches"


def gains(base: Gpu, other: Gpu) -> list[Gain]:
    devices = base.results.device, other.results.device
    pairs = ((row, other.best[work]) for work, row in base.best.items() if work in other.best)
    return [Gain(a, b, peaks.peak_ratios(*devices, a, b)) for a, b in pairs]


def gain_table(every: Sequence[Gain]) -> Table:
    """A line for the workloads that gain or lose by each peak, and one for the unchanged."""
    groups: dict[tuple[str, str], list[Gain]] = {}
    for gain in every:
        cause = "" if gain.direction == SAME else gain.explanation
        groups.setdefault((gain.direction, cause), []).append(gain)
    order = sorted(groups, key=lambda k: ((FASTER, SAME, SLOWER).index(k[0]), -len(groups[k])))
    columns = [
        *labels("change"),
        *numbers("", ["count", "median", "range"]),
        *labels("peak", "operations"),
    ]
    return Table.plain(columns, (group_line(groups[key]) for key in order))


def group_line(group: Sequence[Gain]) -> Line:
    ratios = [gain.ratio for gain in group]
    rows = tuple(row for gain in group for row in (gain.base, gain.other))
    causes = Counter(gain.explanation for gain in group if gain.explanation)
    commonest = "".join(cause for cause, _ in causes.most_common(1))
    ops = Counter(g.base.op + " with copies" * g.base.workload.times_copies for g in group)
    return [
        group[0].direction,
        Number.whole(len(group)),
        Number.ratio(statistics.median(ratios), TIMES, rows),
        Number(max(ratios), f"{factor(min(ratios))} to {factor(max(ratios))}"),
        commonest + (", etc." if len(causes) > 1 else ""),
        ", ".join(op for op, _ in ops.most_common()),
    ]


def gain_remarks(base: Gpu, other: Gpu, every: Sequence[Gain]) -> Iterator[str]:
    if unlike := sum(gain.base.batch != gain.other.batch for gain in every):
        yield f"In {counted(unlike, 'workload')} the best rows' batches differ; --batch picks one."
    for gpu in (base, other):
        if alone := len(gpu.best) - len(every):
            yield f"Only {gpu.letter} has a rate for {counted(alone, 'workload')}."
