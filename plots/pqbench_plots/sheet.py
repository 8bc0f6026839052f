"""A figure that is written on from the top down: tables, a chart, a caption. Lengths are points."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Protocol

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from . import style
from .charts import Chart
from .table import Column, Table

MARGIN = 10
LINE_HEIGHT = 14
CAPTION_LINE_HEIGHT = 11
CELL_PADDING = 6
#: Keeps a narrow table's caption from wrapping into many short lines.
NARROWEST = 430
#: What a PDF keeps around its content, so that no rule is cut.
BLEED = 2
#: For each letter of a column's `wraps_at`. It is generous, since no page limits a picture's width.
LETTER_PT = 10
#: Of 9. The default takes twice as long, to save a tenth of the bytes.
PNG_COMPRESSION = 3


class Drawing(Protocol):
    @property
    def size_inches(self) -> tuple[float, float]: ...

    def draw_on(self, figure: Figure, left: float, top: float) -> None: ...


@dataclass(frozen=True)
class Picture:
    """Its PNG stands alone. Its PDF is for a paper, which sets the title and caption itself."""

    figure: Figure
    title: str
    caption: str
    #: The lines of the title and the caption.
    framing: Sequence[Text]
    #: What lies between those, in inches.
    body: Bbox
    csv: str

    def save_png(self, path: Path) -> None:
        self.figure.savefig(path, pil_kwargs={"compress_level": PNG_COMPRESSION})

    def save_pdf(self, path: Path) -> None:
        for line in self.framing:
            line.set_visible(False)
        metadata = {"Title": self.title, "Subject": self.caption}
        self.figure.savefig(path, bbox_inches=self.body, metadata=metadata)
        for line in self.framing:
            line.set_visible(True)


class Sheet:
    def __init__(self, width: float, title: str) -> None:
        self.width, self.title = width, title
        self.y: float = 0
        self.figure = Figure()
        # From the top left corner. `finish` scales that to the figure, once its height is known.
        self.to_fractions = Affine2D().translate(MARGIN, MARGIN)
        self.points = self.to_fractions + self.figure.transFigure
        self.framing: list[Text] = []
        for line in style.wrap(title, width, style.FONT_PT, bold=True):
            self.framing.append(self.text(line, 0, bold=True))
            self.y += LINE_HEIGHT
        self.y += LINE_HEIGHT / 3
        self.body_top = self.y

    def finish(self, caption: str, csv: str) -> Picture:
        body_bottom = self.y
        for line in style.wrap(caption, self.width, style.CAPTION_PT):
            self.framing.append(self.text(line, 0, size=style.CAPTION_PT, colour=style.MUTED))
            self.y += CAPTION_LINE_HEIGHT
        width, height = self.width + 2 * MARGIN, self.y + 2 * MARGIN
        self.figure.set_size_inches(width / style.POINTS_PER_INCH, height / style.POINTS_PER_INCH)
        self.to_fractions.scale(1 / width, -1 / height).translate(0, 1)
        low, high = (height - MARGIN - y for y in (body_bottom, self.body_top))
        corners = (MARGIN - BLEED, low, width - MARGIN + BLEED, high + BLEED)
        body = Bbox.from_extents(*(length / style.POINTS_PER_INCH for length in corners))
        return Picture(self.figure, self.title, caption, self.framing, body, csv)

    def table(self, table: Table) -> None:
        widths = column_widths(table)
        stretch = self.width / sum(widths)
        edges = [0, *accumulate(stretch * width for width in widths)]

        def write_line(texts: Sequence[object]) -> None:
            top, cells = self.y, list(map(lines_of, table.columns, texts))
            for index, (column, lines) in enumerate(zip(table.columns, cells, strict=True)):
                for number, line in enumerate(lines):
                    self.y = top + number * CAPTION_LINE_HEIGHT
                    if column.is_label:
                        self.text(line, edges[index] + CELL_PADDING)
                    else:
                        self.text(line, edges[index + 1] - CELL_PADDING, align="right")
            self.y = top + LINE_HEIGHT + (max(1, *map(len, cells)) - 1) * CAPTION_LINE_HEIGHT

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
        self.text(heading, CELL_PADDING)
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
    ) -> Text:
        baseline = self.y + 0.73 * LINE_HEIGHT
        return self.figure.text(
            x,
            baseline,
            text,
            transform=self.points,
            ha=align,
            size=size,
            weight="bold" if bold else "normal",
            color=colour,
        )


def lines_of(column: Column, cell: object) -> list[str]:
    if column.wraps_at:
        return style.wrap(str(cell), LETTER_PT * column.wraps_at, style.FONT_PT)
    return str(cell).splitlines()


def column_widths(table: Table) -> list[float]:
    def widest(column: Column, cells: Sequence[object]) -> float:
        return max((style.text_width(x) for c in cells for x in lines_of(column, c)), default=0)

    titles = [column.title for column in table.columns]
    cells = zip(titles, *table.lines, strict=True)
    widths = [2 * CELL_PADDING + width for width in map(widest, table.columns, cells)]
    headings = [(section.heading, range(len(widths))) for section in table.sections]
    for heading, span in [*table.groups, *headings]:
        shortfall = 2 * CELL_PADDING + style.text_width(heading) - sum(widths[i] for i in span)
        for index in span:
            widths[index] += max(0, shortfall) / len(span)
    return widths


def table_sheet(title: str, caption: str, tables: Sequence[Table], csv: str) -> Picture:
    sheet = Sheet(max(NARROWEST, *(sum(column_widths(table)) for table in tables)), title)
    for table in tables:
        sheet.table(table)
    return sheet.finish(caption, csv)


def drawing_sheet(title: str, caption: str, drawing: Drawing, csv: str) -> Picture:
    width, height = (style.POINTS_PER_INCH * inches for inches in drawing.size_inches)
    sheet = Sheet(width, title)
    sheet.y += height + CAPTION_LINE_HEIGHT / 2
    picture = sheet.finish(caption, csv)
    top = picture.figure.get_figheight() - (MARGIN + sheet.body_top) / style.POINTS_PER_INCH
    drawing.draw_on(picture.figure, MARGIN / style.POINTS_PER_INCH, top)
    return picture


def chart_sheet(title: str, caption: str, chart: Chart) -> Picture:
    return drawing_sheet(title, caption, chart, chart.csv())
