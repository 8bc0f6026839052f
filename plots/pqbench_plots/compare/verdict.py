"""The verdict on one configuration that two files both have."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from ..peaks import BUS, peak_ratios
from ..results import Device
from ..row import FAULTY_STATUSES, THROTTLED, Row
from .spread import quartiles, reach

#: CUDA's events tick as coarsely as 1.024 µs, and a launch's fixed cost moves by about as much.
SMALLEST_GPU_CHANGE_NS = 1500
#: Two measurements of one of the GPU's own peaks agree within about 2%.
SMALLEST_PEAK_CHANGE = 1.03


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
    devices: tuple[Device, Device]
    #: As a fraction, as are the change and the noise.
    threshold: float

    @property
    def is_timed(self) -> bool:
        return self.a.is_timed and self.b.is_timed

    @property
    def ratio(self) -> float:
        """B's time over A's."""
        return self.b.latency_ns / self.a.latency_ns

    @property
    def by_time(self) -> tuple[Row, Row]:
        """The quicker first. All is judged in this order, so swapping the files mirrors it."""
        return (self.a, self.b) if self.ratio > 1 else (self.b, self.a)

    @cached_property
    def noise(self) -> float | None:
        """The largest change that two runs of the same code could show."""
        if not self.is_timed:
            return None
        quick, slow = self.by_time
        lower, upper = (reach(row, self.threshold, self.quartiles_moved) for row in (quick, slow))
        if lower is None or upper is None:
            return None
        # The errors of independent runs add in quadrature.
        noise_ns = math.hypot(lower.up_ns, upper.down_ns)
        floor_ns = SMALLEST_GPU_CHANGE_NS if quick.backend == "cuda" else 0
        return max(noise_ns, floor_ns) / quick.latency_ns

    @property
    def quartiles_moved(self) -> bool:
        """Slower code moves a quartile too. A median that hops between two modes does not, and
        all of a run's rounds may hop the same way by chance."""
        quick, slow = self.by_time
        lower, upper = quartiles(quick), quartiles(slow)
        if lower is None or upper is None:
            return True
        lag_ns = min(upper.down_ns - lower.down_ns, lower.up_ns - upper.up_ns)
        return lag_ns <= (slow.latency_ns - quick.latency_ns) / 2

    @cached_property
    def changed_peaks(self) -> dict[str, float]:
        ratios = peak_ratios(*self.devices, self.a, self.b) if self.is_timed else {}
        return {peak: r for peak, r in ratios.items() if max(r, 1 / r) > SMALLEST_PEAK_CHANGE}

    @property
    def handicap(self) -> float:
        """How many times longer the machine alone could have made the slower row. Between two
        models of GPU there is none: the machine is then what is being compared."""
        if self.devices[0].model != self.devices[1].model:
            return 1
        quick, slow = self.by_time
        factors = [1.0]
        if BUS in (quick.bound, slow.bound):
            bus = (ratio for peak, ratio in self.changed_peaks.items() if peak.startswith(BUS))
            factors += [1 / ratio if slow is self.b else ratio for ratio in bus]
        if THROTTLED in slow.doubts and quick.sm_clock_mhz and slow.sm_clock_mhz:
            factors.append(quick.sm_clock_mhz / slow.sm_clock_mhz)
        return max(factors)

    @cached_property
    def verdict(self) -> Verdict:
        if self.a.status == "ok" and self.b.status in FAULTY_STATUSES:
            return Verdict.BROKEN
        if not self.is_timed:
            return Verdict.UNTIMED
        factor = max(self.ratio, 1 / self.ratio)
        if not exceeds(factor, self.threshold):
            return Verdict.SAME
        if self.noise is None:
            return Verdict.NOISY
        if not exceeds(factor / self.handicap, max(self.threshold, self.noise)):
            return Verdict.NOISY
        return Verdict.SLOWER if self.ratio > 1 else Verdict.FASTER


def exceeds(factor: float, change: float) -> bool:
    """Rounded, so that exactly 5% is within a threshold of 5%."""
    return round(factor - 1 - change, 11) > 0
