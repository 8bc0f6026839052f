"""Charts: panels of curves or bars."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import ScaledTranslation, Transform

from . import style
from .caveats import mark
from .row import Row
from .scales import Axis

PANEL_INCHES = (3.3, 2.6)
NARROWEST_INCHES = 5.5
LEGEND_LINE_INCHES = 0.18
LEGEND_KEY_PT = 42
#: What an axis's ticks and title take beside a panel.
AXIS_INCHES = 0.5
CATEGORY_PT = style.CAPTION_PT - 1
SLANT_DEGREES = 45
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
    """A label has one colour and marker throughout a chart. A y of NaN is left out."""

    label: str
    points: Sequence[Point]
    #: Shown only for comparison: its curve is hollow and dashed, and its bar black.
    is_aside: bool = False
    #: Its curve is broad and pale, so that it still shows under another with the same values.
    is_baseline: bool = False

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

    @property
    def labels(self) -> list[str]:
        return [series.label for series in self.series]

    def slant_inches(self, panel_inches: float) -> float:
        """The height that the categories' names take if they must slant to fit, or else 0."""
        names = (line for name in self.categories for line in name.split("\n"))
        widest_pt = max((style.text_width(name, CATEGORY_PT) for name in names), default=0)
        widest = widest_pt / style.POINTS_PER_INCH
        fits = widest * len(self.categories) <= 0.9 * (panel_inches - AXIS_INCHES)
        return 0 if fits else widest * math.sin(math.radians(SLANT_DEGREES))


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    most_across: int = 3
    panel_inches: tuple[float, float] = PANEL_INCHES
    #: Stands over the legend.
    legend_note: str = ""

    @property
    def layout(self) -> tuple[int, int]:
        across = min(len(self.panels), self.most_across)
        return math.ceil(len(self.panels) / across), across

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(label for panel in self.panels for label in panel.labels))

    @property
    def rows(self) -> list[Row]:
        series = (each for panel in self.panels for each in panel.series)
        return [row for each in series for point in each.known_points for row in point.rows]

    @property
    def width_inches(self) -> float:
        return max(NARROWEST_INCHES, self.panel_inches[0] * self.layout[1])

    @property
    def shares_legend(self) -> bool:
        """With more labels than colours, each panel has its own colours and legend."""
        return len(self.panels) == 1 or len(self.labels) <= len(style.COLOURS)

    @property
    def legend_inches(self) -> float:
        keys = legend_inches(self.labels, self.width_inches) if self.shares_legend else 0
        return self.note_inches + keys

    @property
    def note_inches(self) -> float:
        return LEGEND_LINE_INCHES if self.legend_note else 0

    @property
    def slant_inches(self) -> float:
        return max(panel.slant_inches(self.panel_inches[0]) for panel in self.panels)

    @property
    def size_inches(self) -> tuple[float, float]:
        down, across = self.layout
        height = self.legend_inches + (self.panel_inches[1] + self.slant_inches) * down
        if not self.shares_legend:
            own = [legend_inches(panel.labels, self.panel_inches[0]) for panel in self.panels]
            height += sum(max(own[first : first + across]) for first in range(0, len(own), across))
        return self.width_inches, height

    def draw(self) -> Figure:
        figure = Figure(figsize=self.size_inches)
        self.draw_on(figure, bottom=0, height=1)
        return figure

    def draw_on(self, figure: Figure, bottom: float, height: float) -> None:
        """Fills a band of the figure, given as fractions of its height."""
        panels_height = height * (1 - self.legend_inches / self.size_inches[1])
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=(0.005, bottom, 0.99, panels_height)))
        grid = figure.add_gridspec(*self.layout)
        keys: dict[str, Artist] = {}
        for index, panel in enumerate(self.panels):
            axes = figure.add_subplot(grid[index])
            keys |= draw_panel(axes, panel, self.labels if self.shares_legend else panel.labels)
            if slant_inches := panel.slant_inches(self.panel_inches[0]):
                for label in axes.get_xticklabels():
                    label.set(rotation=SLANT_DEGREES, ha="right", rotation_mode="anchor")
            if not self.shares_legend:
                below = ScaledTranslation(0, -AXIS_INCHES - slant_inches, figure.dpi_scale_trans)
                add_legend(
                    axes, keys, panel.labels, self.panel_inches[0], 0, axes.transAxes + below
                )
        top = bottom + height
        if self.legend_note:
            figure.text(
                0.5,
                top,
                self.legend_note,
                ha="center",
                va="top",
                size=style.CAPTION_PT,
                style="italic",
            )
        if self.shares_legend:
            top -= height * self.note_inches / self.size_inches[1]
            add_legend(figure, keys, self.labels, self.width_inches, top, figure.transFigure)


def legend_columns(labels: list[str], width_inches: float) -> int:
    room = width_inches * style.POINTS_PER_INCH
    widths = [LEGEND_KEY_PT + style.text_width(label, style.CAPTION_PT) for label in labels]
    return len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))


def legend_inches(labels: list[str], width_inches: float) -> float:
    lines = math.ceil(len(labels) / legend_columns(labels, width_inches))
    return LEGEND_LINE_INCHES * (lines + 0.5)


def add_legend(
    owner: Axes | Figure,
    keys: dict[str, Artist],
    labels: list[str],
    inches: float,
    top: float,
    frame: Transform,
) -> None:
    owner.legend(
        [keys[label] for label in labels],
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, top),
        bbox_transform=frame,
        ncols=legend_columns(labels, inches),
        borderaxespad=0,
    )


def draw_panel(axes: Axes, panel: Panel, labels: list[str]) -> dict[str, Artist]:
    """Returns each series' handle for the legend."""
    keys: dict[str, Artist] = {}
    for position, series in enumerate(panel.series):
        index = labels.index(series.label)
        if panel.categories:
            keys[series.label] = draw_bars(axes, series, index, position, len(panel.series))
        else:
            keys[series.label] = draw_curve(axes, series, index)

    points = [point for series in panel.series for point in series.known_points]
    axes.set(title=panel.title, xlabel=panel.x.title, ylabel=panel.y.title)
    if panel.categories:
        axes.set_xticks(range(len(panel.categories)), panel.categories, size=CATEGORY_PT)
        axes.set_xlim(-0.6, len(panel.categories) - 0.4)
    else:
        panel.x.fit(axes, "x", [point.x for point in points])
    panel.y.fit(axes, "y", heights(points))
    axes.grid(axis="y" if panel.categories else "both")
    return keys


def heights(points: Sequence[Point]) -> list[float]:
    """What the y axis must span. A latency's limit falls far below it at small batches, and may
    leave the panel there."""
    ys = [y for point in points for y in (point.y, *(point.interval or ()))]
    limits = [point.limit for point in points if point.limit]
    lowest = min(min(ys, default=0), max(limits, default=0))
    return ys + [limit for limit in limits if limit >= lowest]


def draw_curve(axes: Axes, series: Series, index: int) -> Artist:
    points = series.known_points
    line_style = "--" if series.is_aside else "-"
    has_gap = any(b.x > WIDEST_JOINED_RATIO * a.x for a, b in pairwise(points))
    (curve,) = axes.plot(
        [point.x for point in points],
        [point.y for point in points],
        color=style.colour(index),
        marker=style.marker(index),
        markersize=5 if series.is_aside else 4,
        markerfacecolor="white" if series.is_aside else style.colour(index),
        linestyle=line_style if len(points) > 1 and not has_gap else "none",
    )
    if series.is_baseline:
        curve.set(linewidth=4.5, markersize=9, alpha=0.55, markeredgewidth=0)
    limits = [(point.x, point.limit) for point in points if point.limit]
    if limits:
        # A lone point's limit is a short line too.
        xs, ys = zip(*limits, strict=True)
        if len(limits) == 1:
            xs, ys = (xs[0] / LONE_LIMIT_RATIO, xs[0] * LONE_LIMIT_RATIO), ys * 2
        axes.plot(xs, ys, color=style.colour(index), linestyle=":", linewidth=1.2)
    draw_intervals(axes, points, 0, style.colour(index))
    mark_doubts(axes, points, 0)
    return curve


def draw_bars(axes: Axes, series: Series, index: int, position: int, count: int) -> Artist:
    width = 0.8 / count
    offset = (position - (count - 1) / 2) * width
    bars = axes.bar(
        [point.x + offset for point in series.points],
        [point.y for point in series.points],
        0.9 * width,
        color="black" if series.is_aside else style.colour(index),
    )
    for point in series.known_points:
        if point.limit:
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
                weight="bold",
            )
