"""A figure that is written on from the top down: tables, a chart, a caption. Lengths are points."""

from collections.abc import Sequence
from itertools import accumulate

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.transforms import Affine2D

from . import style
from .charts import Chart
from .table import Table

MARGIN = 10
LINE_HEIGHT = 14
CAPTION_LINE_HEIGHT = 11
CELL_PADDING = 6
#: Keeps a narrow table's caption from wrapping into many short lines.
NARROWEST = 430


class Sheet:
    def __init__(self, width: float) -> None:
        self.width = width
        self.y: float = 0
        self.figure = Figure()
        # From the top left corner. `finish` moves that to the top, once the height is known.
        self.to_inches = Affine2D().translate(MARGIN, MARGIN).scale(1, -1)
        self.to_inches.scale(1 / style.POINTS_PER_INCH)
        self.points = self.to_inches + self.figure.dpi_scale_trans

    def finish(self) -> Figure:
        width, height = ((n + 2 * MARGIN) / style.POINTS_PER_INCH for n in (self.width, self.y))
        self.figure.set_size_inches(width, height)
        self.to_inches.translate(0, height)
        return self.figure

    def title(self, text: str) -> None:
        for line in style.wrap(text, self.width, style.FONT_PT, bold=True):
            self.text(line, 0, bold=True)
            self.y += LINE_HEIGHT
        self.y += LINE_HEIGHT / 3

    def caption(self, text: str) -> None:
        for line in style.wrap(text, self.width, style.CAPTION_PT):
            self.text(line, 0, size=style.CAPTION_PT, colour=style.MUTED)
            self.y += CAPTION_LINE_HEIGHT

    def table(self, table: Table) -> None:
        widths = column_widths(table)
        stretch = self.width / sum(widths)
        edges = [0, *accumulate(stretch * width for width in widths)]

        def write_line(texts: Sequence[object]) -> None:
            for index, (column, text) in enumerate(zip(table.columns, texts, strict=True)):
                if column.is_label:
                    self.text(str(text), edges[index] + CELL_PADDING)
                else:
                    self.text(str(text), edges[index + 1] - CELL_PADDING, align="right")
            self.y += LINE_HEIGHT

        self.rule(0, self.width, weight=1)
        if table.groups:
            for heading, span in table.groups:
                if heading:
                    left, right = edges[span.start] + CELL_PADDING, edges[span.stop]
                    self.text(heading, (left + right) / 2, align="center")
                    self.rule(left, right, below=LINE_HEIGHT)
            self.y += LINE_HEIGHT
        write_line([column.title for column in table.columns])
        for section in table.sections:
            self.rule(0, self.width)
            if section.heading:
                self.band(section.heading)
            for line in section.lines:
                write_line(line)
        self.rule(0, self.width, weight=1)
        self.y += 2 * LINE_HEIGHT / 3

    def band(self, heading: str) -> None:
        area = Rectangle((0, self.y), self.width, LINE_HEIGHT, transform=self.points)
        area.set(facecolor=style.BAND, linewidth=0)
        self.figure.add_artist(area)
        self.text(heading, CELL_PADDING, size=style.CAPTION_PT, bold=True)
        self.y += LINE_HEIGHT

    def rule(self, left: float, right: float, weight: float = 0.4, below: float = 0) -> None:
        heights = [self.y + below] * 2
        self.figure.add_artist(
            Line2D([left, right], heights, linewidth=weight, color="black", transform=self.points)
        )

    def text(
        self,
        text: str,
        x: float,
        *,
        align: str = "left",
        size: float = style.FONT_PT,
        bold: bool = False,
        colour: str = "black",
    ) -> None:
        baseline = self.y + 0.73 * LINE_HEIGHT
        self.figure.text(
            x,
            baseline,
            text,
            transform=self.points,
            ha=align,
            size=size,
            weight="bold" if bold else "normal",
            color=colour,
        )


def column_widths(table: Table) -> list[float]:
    titles = [column.title for column in table.columns]
    widths = [
        2 * CELL_PADDING + max(style.text_width(str(cell)) for cell in cells)
        for cells in zip(titles, *table.lines, strict=True)
    ]
    headings = [(section.heading, range(len(widths))) for section in table.sections]
    for heading, span in [*table.groups, *headings]:
        shortfall = 2 * CELL_PADDING + style.text_width(heading) - sum(widths[i] for i in span)
        for index in span:
            widths[index] += max(0, shortfall) / len(span)
    return widths


def table_sheet(title: str, caption: str, tables: Sequence[Table]) -> Figure:
    sheet = Sheet(max(NARROWEST, *(sum(column_widths(table)) for table in tables)))
    sheet.title(title)
    for table in tables:
        sheet.table(table)
    sheet.caption(caption)
    return sheet.finish()


def chart_sheet(title: str, caption: str, chart: Chart) -> Figure:
    width, height = (style.POINTS_PER_INCH * inches for inches in chart.size_inches)
    sheet = Sheet(width)
    sheet.title(title)
    top = sheet.y
    sheet.y += height + CAPTION_LINE_HEIGHT / 2
    sheet.caption(caption)
    whole_height = sheet.y + 2 * MARGIN
    figure = sheet.finish()
    chart.draw_on(figure, 1 - (MARGIN + top + height) / whole_height, height / whole_height)
    return figure
