"""Charts: panels of curves or bars under one legend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as DrawnAxis
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from . import style
from .units import brief

PANEL_INCHES = (3.3, 2.6)
NARROWEST_INCHES = 5.5
LEGEND_LINE_INCHES = 0.21
LEGEND_KEY_PT = 45


@dataclass(frozen=True)
class Axis:
    title: str
    unit: str = ""
    #: Of a logarithmic axis.
    base: int | None = 10


RATE = Axis("operations a second")
LATENCY = Axis("time for the batch", "s")
BATCH = Axis("batch", base=2)


@dataclass(frozen=True)
class Series:
    """A label has one colour and marker throughout a chart. A y of NaN is left out."""

    label: str
    points: Sequence[tuple[float, float]]
    #: It stands by for comparison: a curve is hollow and dashed, and a bar black.
    is_aside: bool = False

    @property
    def known_points(self) -> list[tuple[float, float]]:
        return [(x, y) for x, y in self.points if not math.isnan(y)]


@dataclass(frozen=True)
class Panel:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    #: If given, the series are bars, and an x is an index into these.
    categories: Sequence[str] = ()


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    most_across: int = 3

    @property
    def shape(self) -> tuple[int, int]:
        across = min(len(self.panels), self.most_across)
        return math.ceil(len(self.panels) / across), across

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(series.label for p in self.panels for series in p.series))

    @property
    def width_inches(self) -> float:
        return max(NARROWEST_INCHES, PANEL_INCHES[0] * self.shape[1])

    @property
    def legend_columns(self) -> int:
        room = self.width_inches * style.POINTS_PER_INCH
        widths = [LEGEND_KEY_PT + style.text_width(label) for label in self.labels]
        return len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))

    @property
    def legend_inches(self) -> float:
        return LEGEND_LINE_INCHES * (0.4 + math.ceil(len(self.labels) / self.legend_columns))

    @property
    def size_inches(self) -> tuple[float, float]:
        return self.width_inches, self.legend_inches + PANEL_INCHES[1] * self.shape[0]

    def draw(self) -> Figure:
        figure = Figure(figsize=self.size_inches)
        self.draw_on(figure, bottom=0, height=1)
        return figure

    def draw_on(self, figure: Figure, bottom: float, height: float) -> None:
        """Fills a band of the figure, given as fractions of its height."""
        panels_height = height * (1 - self.legend_inches / self.size_inches[1])
        figure.set_layout_engine(ConstrainedLayoutEngine(rect=(0.005, bottom, 0.99, panels_height)))
        grid = figure.add_gridspec(*self.shape)
        labels = self.labels
        keys: dict[str, Artist] = {}
        for index, panel in enumerate(self.panels):
            keys |= draw_panel(figure.add_subplot(grid[index]), panel, labels)
        legend = figure.legend(
            [keys[label] for label in labels],
            labels,
            loc="upper center",
            bbox_to_anchor=(0.5, bottom + height),
            ncols=self.legend_columns,
            borderaxespad=0,
        )
        legend.set_in_layout(False)


def draw_panel(axes: Axes, panel: Panel, labels: list[str]) -> dict[str, Artist]:
    """Gives what stands for each series in the legend."""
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
        scale(axes, "x", panel.x, [x for x, _ in points])
    scale(axes, "y", panel.y, [y for _, y in points])
    axes.grid(axis="y" if panel.categories else "both")
    return keys


def draw_curve(axes: Axes, series: Series, index: int) -> Artist:
    points = series.known_points
    line_style = "--" if series.is_aside else "-"
    (curve,) = axes.plot(
        [x for x, _ in points],
        [y for _, y in points],
        color=style.colour(index),
        marker=style.marker(index),
        markersize=5 if series.is_aside else 4,
        markerfacecolor="white" if series.is_aside else style.colour(index),
        linestyle=line_style if len(points) > 1 else "none",
    )
    return curve


def draw_bars(axes: Axes, series: Series, index: int, position: int, count: int) -> Artist:
    width = 0.8 / count
    offset = (position - (count - 1) / 2) * width
    bars = axes.bar(
        [x + offset for x, _ in series.points],
        [y for _, y in series.points],
        0.9 * width,
        color="black" if series.is_aside else style.colour(index),
    )
    return bars.patches[0]


def scale(axes: Axes, name: str, axis: Axis, values: Sequence[float]) -> None:
    drawn: DrawnAxis = axes.xaxis if name == "x" else axes.yaxis
    set_scale, set_limits = (
        (axes.set_xscale, axes.set_xlim) if name == "x" else (axes.set_yscale, axes.set_ylim)
    )
    if not values:
        drawn.set_ticks([])
        return
    low, high = min(values), max(values)
    # A logarithmic axis of less than a decade or so would have no ticks to read.
    if axis.base == 2 or (axis.base and high > 30 * low):
        set_scale("log", base=axis.base)
        set_limits(low / 1.6, high * 1.6)
        drawn.set_major_locator(LogLocator(base=axis.base, numticks=5 if name == "x" else 9))
        drawn.set_minor_formatter(NullFormatter())
    else:
        set_limits(0, 1.08 * high)
        axes.locator_params(axis="x" if name == "x" else "y", nbins=4 if name == "x" else 6)

    def label(value: float, _position: int) -> str:
        return f"{value:,.0f}" if axis.base == 2 else brief(value, axis.unit) if value else "0"

    drawn.set_major_formatter(FuncFormatter(label))
