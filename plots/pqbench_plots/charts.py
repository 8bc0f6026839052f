"""Charts: panels in a grid, with their legends.

Lengths are inches. All are worked out from the texts' widths, since matplotlib's layout engines
draw a figure twice more to find them.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import caveats, style
from .looks import MOST_IN_A_LEGEND, looks_of
from .panel import CATEGORY_PT, Panel, Series
from .row import Row
from .table_text import records_as_csv

PANEL_INCHES = (3.3, 2.6)
NARROWEST_INCHES = 5.5
LEGEND_LINE_INCHES = 0.18
LEGEND_KEY_PT = 42
#: What a panel's ticks and titles take on each side of its axes.
LEFT, RIGHT, ABOVE, BELOW = 0.74, 0.22, 0.3, 0.48
CATEGORY_LINE_INCHES = 0.12
SLANT_DEGREES = 45
CSV_COLUMNS = ("panel", "series", "x_axis", "x", "y_axis", "y", "notes", "command")


@dataclass(frozen=True)
class Chart:
    panels: Sequence[Panel]
    most_across: int = 3
    panel_inches: tuple[float, float] = PANEL_INCHES
    #: Stands over the legend.
    legend_note: str = ""

    @property
    def series(self) -> list[Series]:
        return [each for panel in self.panels for each in panel.series]

    @property
    def rows(self) -> list[Row]:
        return [row for each in self.series for point in each.known_points for row in point.rows]

    @property
    def across(self) -> int:
        return min(len(self.panels), self.most_across)

    @cached_property
    def shares_legend(self) -> bool:
        """Each panel has its own if there are many labels, or both curves and bars."""
        is_uniform = len({bool(panel.categories) for panel in self.panels}) == 1
        is_short = len(methods_of(self.series)) <= MOST_IN_A_LEGEND
        return len(self.panels) == 1 or (is_uniform and is_short)

    @cached_property
    def width_inches(self) -> float:
        widest_key = max(key_inches(each.label) for each in self.series)
        legends = widest_key * (1 if self.shares_legend else self.across)
        note = inches(self.legend_note, style.CAPTION_PT)
        return max(NARROWEST_INCHES, self.panel_inches[0] * self.across, legends, note)

    @property
    def cell_inches(self) -> float:
        return self.width_inches / self.across

    @property
    def head_inches(self) -> float:
        keys = legend_inches(self.series, self.width_inches) if self.shares_legend else 0
        return LEGEND_LINE_INCHES * bool(self.legend_note) + keys

    @property
    def tiers(self) -> list[Sequence[Panel]]:
        """The grid's lines of panels."""
        return [self.panels[i : i + self.across] for i in range(0, len(self.panels), self.across)]

    def slant_inches(self, panel: Panel) -> float:
        """The height that the categories' names take if they must slant to fit, or else 0."""
        names = (line for name in panel.categories for line in name.split("\n"))
        widest = max((inches(name, CATEGORY_PT) for name in names), default=0)
        fits = widest * len(panel.categories) <= 0.9 * (self.cell_inches - LEFT - RIGHT)
        return 0 if fits else widest * math.sin(math.radians(SLANT_DEGREES))

    def names_inches(self, panel: Panel) -> float:
        """What the categories' names take beyond one line."""
        breaks = max((name.count("\n") for name in panel.categories), default=0)
        return self.slant_inches(panel) + CATEGORY_LINE_INCHES * breaks

    def tier_inches(self, tier: Sequence[Panel]) -> float:
        def own_legend(panel: Panel) -> float:
            return 0 if self.shares_legend else legend_inches(panel.series, self.cell_inches)

        return self.panel_inches[1] + max(self.names_inches(p) + own_legend(p) for p in tier)

    @property
    def size_inches(self) -> tuple[float, float]:
        return self.width_inches, self.head_inches + sum(map(self.tier_inches, self.tiers))

    def csv(self) -> str:
        """A line for each point. A rate is per second, and a time in seconds."""
        records = (
            {
                "panel": panel.title,
                "series": series.label,
                "x_axis": panel.x.title,
                "x": x_of(panel, point.x),
                "y_axis": panel.y.title,
                "y": point.y,
                "notes": "; ".join(caveats.notes(*point.rows)),
                "command": "; ".join(row.command for row in point.rows),
            }
            for panel in self.panels
            for series in panel.series
            for point in series.known_points
        )
        return records_as_csv(CSV_COLUMNS, records)

    def draw(self) -> Figure:
        figure = Figure(figsize=self.size_inches)
        self.draw_on(figure, 0, self.size_inches[1])
        return figure

    def draw_on(self, figure: Figure, left: float, top: float) -> None:
        """Its top left corner goes there, from the figure's bottom left."""
        middle = left + self.width_inches / 2
        if self.legend_note:
            place = fractions(figure, middle, top)
            figure.text(*place, self.legend_note, ha="center", va="top", size=style.CAPTION_PT)
        keys: dict[str, Artist] = {}
        y = top - self.head_inches
        for tier in self.tiers:
            for index, panel in enumerate(tier):
                keys |= self.draw_panel(figure, panel, left + index * self.cell_inches, y)
            y -= self.tier_inches(tier)
        if self.shares_legend:
            legend_top = top - LEGEND_LINE_INCHES * bool(self.legend_note)
            add_legend(figure, keys, self.width_inches, middle, legend_top)

    def draw_panel(
        self, figure: Figure, panel: Panel, left: float, top: float
    ) -> dict[str, Artist]:
        slant = self.slant_inches(panel)
        # A slanted name reaches as far to the left as it does down.
        indent = max(LEFT, min(slant, self.cell_inches / 2))
        width, height = self.cell_inches - indent - RIGHT, self.panel_inches[1] - ABOVE - BELOW
        bottom = top - ABOVE - height
        axes = add_axes(figure, left + indent, bottom, width, height)
        series = self.series if self.shares_legend else panel.series
        keys = panel.draw(axes, looks_of(methods_of(series)))
        if slant:
            for label in axes.get_xticklabels():
                label.set(rotation=SLANT_DEGREES, ha="right", rotation_mode="anchor")
        below = BELOW + self.names_inches(panel)
        add_titles(axes, panel, (width, height), below)
        if not self.shares_legend:
            add_legend(figure, keys, self.cell_inches, left + self.cell_inches / 2, bottom - below)
        return keys


def x_of(panel: Panel, x: float) -> str | float | None:
    if panel.categories:
        name = panel.categories[int(x)].replace("\n", " ")
        digits = name.replace(",", "")
        return int(digits) if digits.isdecimal() else name
    return None if math.isnan(x) else x


def methods_of(series: Iterable[Series]) -> dict[str, str | None]:
    return {each.label: each.method for each in series}


def inches(text: str, size_pt: float) -> float:
    return style.text_width(text, size_pt) / style.POINTS_PER_INCH


def fractions(figure: Figure, x: float, y: float) -> tuple[float, float]:
    return x / figure.get_figwidth(), y / figure.get_figheight()


def add_axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    return figure.add_axes((*fractions(figure, left, bottom), *fractions(figure, width, height)))


def add_titles(axes: Axes, panel: Panel, size: tuple[float, float], below: float) -> None:
    width, height = size
    fitting_pt = (width + 2 * RIGHT) / inches(panel.title or " ", 1)
    axes.set_title(panel.title, y=1, size=min(style.FONT_PT + 1, fitting_pt))
    axes.set(xlabel=panel.x.title, ylabel=panel.y.title)
    axes.xaxis.set_label_coords(0.5, (0.2 - below) / height)
    axes.yaxis.set_label_coords((0.17 - LEFT) / width, 0.5)


def key_inches(label: str) -> float:
    return LEGEND_KEY_PT / style.POINTS_PER_INCH + inches(label, style.CAPTION_PT)


def legend_columns(labels: Iterable[str], room: float) -> int:
    widths = list(map(key_inches, labels))
    return len(widths) if sum(widths) <= room else max(1, int(room // max(widths)))


def legend_inches(series: Iterable[Series], room: float) -> float:
    labels = methods_of(series)
    return LEGEND_LINE_INCHES * (math.ceil(len(labels) / legend_columns(labels, room)) + 0.5)


def add_legend(
    figure: Figure, keys: Mapping[str, Artist], room: float, middle: float, top: float
) -> None:
    figure.legend(
        list(keys.values()),
        list(keys),
        loc="upper center",
        bbox_to_anchor=fractions(figure, middle, top),
        ncols=legend_columns(keys, room),
        borderaxespad=0,
    )
