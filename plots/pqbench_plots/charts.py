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

from . import style
from .caveats import mark
from .row import Row
from .scales import Axis

PANEL_INCHES = (3.3, 2.6)
NARROWEST_INCHES = 5.5
LEGEND_LINE_INCHES = 0.18
LEGEND_KEY_PT = 42
#: A line across a wider gap than this would claim rates that were never measured.
WIDEST_JOINED_RATIO = 256


class Point(NamedTuple):
    x: float
    y: float
    #: The rows that it shows. If one is in doubt, the point is marked.
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Series:
    """A label has one colour and marker throughout a chart. A y of NaN is left out."""

    label: str
    points: Sequence[Point]
    #: Shown only for comparison: its curve is hollow and dashed, and its bar black.
    is_aside: bool = False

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


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    most_across: int = 3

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
        return max(NARROWEST_INCHES, PANEL_INCHES[0] * self.layout[1])

    @property
    def shares_legend(self) -> bool:
        """With more labels than colours, each panel has its own colours and legend."""
        return len(self.labels) <= len(style.COLOURS)

    @property
    def legend_inches(self) -> float:
        return legend_inches(self.labels, self.width_inches) if self.shares_legend else 0

    @property
    def size_inches(self) -> tuple[float, float]:
        down, across = self.layout
        height = self.legend_inches + PANEL_INCHES[1] * down
        if not self.shares_legend:
            own = [legend_inches(panel.labels, PANEL_INCHES[0]) for panel in self.panels]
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
            if not self.shares_legend:
                add_legend(axes, keys, panel.labels, PANEL_INCHES[0], top=-0.24)
        if self.shares_legend:
            add_legend(figure, keys, self.labels, self.width_inches, top=bottom + height)


def legend_columns(labels: list[str], width_inches: float) -> int:
    room = width_inches * style.POINTS_PER_INCH
    widths = [LEGEND_KEY_PT + style.text_width(label, style.CAPTION_PT) for label in labels]
    return len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))


def legend_inches(labels: list[str], width_inches: float) -> float:
    lines = math.ceil(len(labels) / legend_columns(labels, width_inches))
    return LEGEND_LINE_INCHES * (lines + 0.5)


def add_legend(
    owner: Axes | Figure, keys: dict[str, Artist], labels: list[str], inches: float, top: float
) -> None:
    owner.legend(
        [keys[label] for label in labels],
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, top),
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
        axes.set_xticks(range(len(panel.categories)), panel.categories, size=style.CAPTION_PT - 1)
        axes.set_xlim(-0.6, len(panel.categories) - 0.4)
    else:
        panel.x.fit(axes, "x", [point.x for point in points])
    panel.y.fit(axes, "y", [point.y for point in points])
    axes.grid(axis="y" if panel.categories else "both")
    return keys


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
    mark_doubts(axes, series.known_points, offset)
    return bars.patches[0]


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
