"""The axes of charts: their scales, limits and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from .units import brief

#: A narrower range would have too few powers of ten to read it by.
NARROWEST_LOGARITHMIC_RATIO = 30
LOGARITHMIC_MARGIN = 1.6
#: Labels lie along the x axis, and so fewer fit.
MOST_TICKS = {"x": 4, "y": 7}


@dataclass(frozen=True)
class Axis:
    title: str
    unit: str = ""
    #: The base of its logarithmic scale. With none, it is always linear and starts at zero.
    base: int | None = 10

    def fit(self, axes: Axes, name: Literal["x", "y"], values: Sequence[float]) -> None:
        drawn = axes.xaxis if name == "x" else axes.yaxis
        set_scale = axes.set_xscale if name == "x" else axes.set_yscale
        set_limits = axes.set_xlim if name == "x" else axes.set_ylim
        if not values:
            drawn.set_ticks([])
            return
        low, high = min(values), max(values)
        if self.base == 2 or (self.base and high > NARROWEST_LOGARITHMIC_RATIO * low):
            low, high = low / LOGARITHMIC_MARGIN, high * LOGARITHMIC_MARGIN
            set_scale("log", base=self.base)
            set_limits(low, high)
            drawn.set_major_locator(FixedLocator(powers(self.base, low, high, MOST_TICKS[name])))
            drawn.set_minor_locator(NullLocator())
        else:
            set_limits(0, 1.08 * high)
            drawn.set_major_locator(MaxNLocator(MOST_TICKS[name], steps=[1, 2, 5, 10]))
        drawn.set_major_formatter(FuncFormatter(lambda value, _: self.tick_label(value)))

    def tick_label(self, value: float) -> str:
        return f"{value:,.0f}" if self.base == 2 or value == 0 else brief(value, self.unit)


def powers(base: int, low: float, high: float, most: int) -> list[float]:
    """Evenly spaced ones within the range, down from the highest."""
    exponents = range(math.floor(math.log(high, base)), math.ceil(math.log(low, base)) - 1, -1)
    return [float(base) ** exponent for exponent in exponents[:: math.ceil(len(exponents) / most)]]


RATE = Axis("operations per second")
LATENCY = Axis("time for the batch", "s")
BATCH = Axis("batch", base=2)
