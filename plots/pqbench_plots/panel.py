"""One panel of a chart: its series, and how they are drawn as curves or bars."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from . import style
from .caveats import mark
from .looks import Look
from .row import Row
from .scales import Axis
from .table import DASH

CATEGORY_PT = style.CAPTION_PT - 1
LONE_LIMIT_RATIO = 1.4
#: A line across a wider gap than this would claim rates that were never measured.
WIDEST_JOINED_RATIO = 256


class Point(NamedTuple):
    x: float
    y: float
    #: The rows that it shows. If one is in doubt, the point is marked.
    rows: tuple[Row, ...] = ()
    #: The lowest and the highest y of its whisker.
    interval: tuple[float, float] | None = None
    #: The y that the GPU's peaks would allow.
    limit: float | None = None


@dataclass(frozen=True)
class Series:
    """A y of NaN is left out. In place of such a bar there is a dash."""

    label: str
    points: Sequence[Point]
    #: Shown only for comparison: its markers and bars are hollow, and its curve dashed.
    is_aside: bool = False
    #: It is pale and its curve broad, so that it still shows under another with the same values.
    is_baseline: bool = False
    #: The method or plug-in that the label names, whose colour it takes.
    method: str | None = None
    #: Its one y holds for every x, so it is a line across the panel.
    is_level: bool = False

    @property
    def known_points(self) -> list[Point]:
        return [point for point in self.points if not math.isnan(point.y)]


@dataclass(frozen=True)
class Panel:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    #: If given, the series are bars, and an x is an index into these.
    categories: Sequence[str] = ()

    def draw(self, axes: Axes, looks: Mapping[str, Look]) -> dict[str, Artist]:
        """Returns each series' handle for the legend."""
        keys: dict[str, Artist] = {}
        for position, series in enumerate(self.series):
            look = looks[series.label]
            if self.categories:
                keys[series.label] = draw_bars(axes, series, look, position, len(self.series))
            elif series.is_level:
                (point,) = series.points
                keys[series.label] = axes.axhline(point.y, color=look.colour, ls="-.", lw=1.2)
            else:
                keys[series.label] = draw_curve(axes, series, look)

        points = [point for series in self.series for point in series.known_points]
        if self.categories:
            axes.set_xticks(range(len(self.categories)), self.categories, size=CATEGORY_PT)
            axes.set_xlim(-0.6, len(self.categories) - 0.4)
        else:
            self.x.fit(axes, "x", [point.x for point in points if not math.isnan(point.x)])
        self.y.fit(axes, "y", heights(points))
        axes.grid(axis="y" if self.categories else "both")
        return keys


def heights(points: Sequence[Point]) -> list[float]:
    """What the y axis must span. A latency's limit falls far below it at small batches, and may
    leave the panel there."""
    ys = [y for point in points for y in (point.y, *(point.interval or ()))]
    limits = [point.limit for point in points if point.limit]
    lowest = min(min(ys, default=0), max(limits, default=0))
    return ys + [limit for limit in limits if limit >= lowest]


def draw_curve(axes: Axes, series: Series, look: Look) -> Artist:
    points = series.known_points
    line_style = "--" if series.is_aside else "-"
    has_gap = any(b.x > WIDEST_JOINED_RATIO * a.x for a, b in pairwise(points))
    (curve,) = axes.plot(
        [point.x for point in points],
        [point.y for point in points],
        color=look.colour,
        marker=look.marker,
        markersize=5 if series.is_aside else 4,
        markerfacecolor="white" if series.is_aside else look.colour,
        linestyle=line_style if len(points) > 1 and not has_gap else "none",
    )
    if series.is_baseline:
        curve.set(linewidth=4.5, markersize=9, alpha=style.PALE, markeredgewidth=0)
    limits = [(point.x, point.limit) for point in points if point.limit]
    if limits:
        # A lone point's limit is a short line too.
        xs, ys = zip(*limits, strict=True)
        if len(limits) == 1:
            xs, ys = (xs[0] / LONE_LIMIT_RATIO, xs[0] * LONE_LIMIT_RATIO), ys * 2
        axes.plot(xs, ys, color=look.colour, linestyle=":", linewidth=1.2)
    draw_intervals(axes, points, 0, look.colour)
    mark_doubts(axes, points, 0)
    return curve


def draw_bars(axes: Axes, series: Series, look: Look, position: int, count: int) -> Artist:
    width = 0.8 / count
    offset = (position - (count - 1) / 2) * width
    bars = axes.bar(
        [point.x + offset for point in series.points],
        [point.y for point in series.points],
        0.9 * width,
        facecolor="white" if series.is_aside else look.colour,
        edgecolor=look.colour if series.is_aside else "white",
        linewidth=1 if series.is_aside else 0,
        hatch=look.hatch,
        alpha=style.PALE if series.is_baseline else 1,
    )
    for point in series.points:
        if math.isnan(point.y):
            foot = axes.get_xaxis_transform()
            axes.text(point.x + offset, 0.01, DASH, transform=foot, ha="center", color=look.colour)
        elif point.limit:
            ends = [point.x + offset + side * width / 2 for side in (-1, 1)]
            axes.plot(ends, [point.limit] * 2, color="black", linestyle=":", linewidth=1.2)
    draw_intervals(axes, series.known_points, offset, style.MUTED)
    mark_doubts(axes, series.known_points, offset)
    return bars.patches[0]


def draw_intervals(axes: Axes, points: Sequence[Point], offset: float, colour: str) -> None:
    whiskers = [(point.x + offset, *point.interval) for point in points if point.interval]
    if whiskers:
        xs, lows, highs = zip(*whiskers, strict=True)
        lengths = [[0] * len(xs), [high - low for low, high in zip(lows, highs, strict=True)]]
        axes.errorbar(xs, lows, lengths, fmt="none", ecolor=colour, elinewidth=1, capsize=3)


def mark_doubts(axes: Axes, points: Sequence[Point], offset: float) -> None:
    for point in points:
        if text := mark(*point.rows):
            axes.annotate(
                text,
                (point.x + offset, point.y),
                xytext=(0, 4),
                textcoords="offset points",
                ha="center",
                color=style.DOUBT,
                size=style.FONT_PT + 2,
            )
