"""How a ratio that was measured here bears on the one that a paper published."""

import math
from enum import Enum
from typing import NamedTuple

from ..row import Row

#: Some of the papers' gains are only 7%, so this is finer than `compare`'s threshold.
LEAST_GAIN = 1.02
#: Of the published gain over 1. Another GPU cannot be expected to give the very same ratio.
SHARE_THAT_HOLDS = 0.8


class Verdict(Enum):
    """From the worst for the paper to the best."""

    REVERSED = "reversed"
    NO_GAIN = "no gain"
    WEAKER = "weaker"
    HOLDS = "holds"


class Interval(NamedTuple):
    low: float
    high: float


def verdict_of(ratio: float, published: float) -> Verdict:
    if ratio < 1 / LEAST_GAIN:
        return Verdict.REVERSED
    if ratio < LEAST_GAIN:
        return Verdict.NO_GAIN
    return Verdict.HOLDS if ratio - 1 >= SHARE_THAT_HOLDS * (published - 1) else Verdict.WEAKER


def verdict_text(interval: Interval | None, published: float) -> str:
    """An interval that spans two verdicts gets both, and one that spans more gets none."""
    if interval is None:
        return "unclear"
    order = list(Verdict)
    low, high = (order.index(verdict_of(end, published)) for end in interval)
    return "unclear" if high - low > 1 else " or ".join(v.value for v in order[low : high + 1])


def time_interval(row: Row) -> Interval | None:
    """The median's 95% interval. A row with none gets a standard deviation each way, which is
    wider from 7 samples up."""
    if row.ci_low_ns and row.ci_high_ns:
        return Interval(row.ci_low_ns, row.ci_high_ns)
    if row.noise is None or row.samples == 1:
        return None
    factor = 1 + row.noise / 100
    return Interval(row.latency_ns / factor, row.latency_ns * factor)


def ratio_interval(proposal: Row, baseline: Row) -> Interval | None:
    """Of the proposal's rate over the baseline's. Independent errors add in quadrature."""
    new, old = time_interval(proposal), time_interval(baseline)
    if new is None or old is None:
        return None
    down = math.hypot(
        math.log(new.high / proposal.latency_ns), math.log(baseline.latency_ns / old.low)
    )
    up = math.hypot(
        math.log(proposal.latency_ns / new.low), math.log(old.high / baseline.latency_ns)
    )
    ratio = proposal.rate / baseline.rate
    return Interval(ratio / math.exp(down), ratio * math.exp(up))
