"""Tables, before any format."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from .caveats import MEMORY_MARK, mark
from .row import Row
from .units import factor, significant

DASH = "\N{EN DASH}"
TIMES = "\N{MULTIPLICATION SIGN}"


@dataclass(frozen=True)
class Number:
    """A value and how it is shown. An absent one is NaN, and so is all that follows from it."""

    value: float
    text: str
    #: The rows that it was worked out from. Their doubts are its own.
    rows: tuple[Row, ...] = ()
    #: Those rows wait for memory, so it says little about their methods.
    shows_memory: bool = False

    @staticmethod
    def of(value: float, suffix: str = "", rows: tuple[Row, ...] = ()) -> "Number":
        return ABSENT if math.isnan(value) else Number(value, significant(value) + suffix, rows)

    @staticmethod
    def ratio(value: float, suffix: str, rows: tuple[Row, ...]) -> "Number":
        return Number(value, factor(value) + suffix, rows)

    @staticmethod
    def whole(value: float) -> "Number":
        return ABSENT if math.isnan(value) else Number(value, f"{value:,.0f}")

    @property
    def is_absent(self) -> bool:
        return math.isnan(self.value)

    def __str__(self) -> str:
        return self.text + MEMORY_MARK * self.shows_memory + mark(*self.rows)


ABSENT = Number(math.nan, DASH)


@dataclass(frozen=True)
class Html:
    """Markup that is known to be safe. Only the report's tables hold it."""

    source: str
    #: What a table sorts it by, if not by its text.
    value: float | None = None


Cell = str | Number | Html
Line = Sequence[Cell]


@dataclass(frozen=True)
class Column:
    #: A line break in it keeps the column narrow, in the formats that can show one.
    title: str
    #: A heading that neighbouring columns share.
    group: str = ""
    is_label: bool = False
    #: If not 0, its cells are sentences, which wrap at about this many letters on a page.
    wraps_at: int = 0

    @property
    def full_title(self) -> str:
        title = self.title.replace("\n", " ")
        return f"{self.group}: {title}" if self.group else title


def labels(*titles: str) -> list[Column]:
    return [Column(title, is_label=True) for title in titles]


def numbers(group: str, titles: Iterable[object]) -> list[Column]:
    return [Column(str(title), group) for title in titles]


@dataclass(frozen=True)
class Section:
    heading: str
    lines: Sequence[Line]


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    sections: Sequence[Section]

    @staticmethod
    def plain(columns: Sequence[Column], lines: Iterable[Line]) -> "Table":
        return Table(columns, [Section("", list(lines))])

    @property
    def lines(self) -> list[Line]:
        return [line for section in self.sections for line in section.lines]

    def with_columns(self, kept: Sequence[int]) -> "Table":
        sections = [
            Section(section.heading, [[line[i] for i in kept] for line in section.lines])
            for section in self.sections
        ]
        return Table([self.columns[i] for i in kept], sections)

    def renamed(self, names: Mapping[str, str]) -> "Table":
        """In its titles, groups and labels."""

        def name(text: str) -> str:
            return names.get(text.replace("\n", " "), text)

        def line_of(line: Line) -> Line:
            return [name(cell) if isinstance(cell, str) else cell for cell in line]

        columns = [replace(c, title=name(c.title), group=name(c.group)) for c in self.columns]
        sections = [Section(s.heading, list(map(line_of, s.lines))) for s in self.sections]
        return Table(columns, sections)

    def without_empty_columns(self) -> "Table":
        lines, indices = self.lines, range(len(self.columns))
        return self.with_columns([i for i in indices if any(line[i] != "" for line in lines)])

    @property
    def groups(self) -> list[tuple[str, range]]:
        """Each group's heading and columns, or nothing if no column has a group."""
        if not any(column.group for column in self.columns):
            return []
        runs = groupby(range(len(self.columns)), lambda index: self.columns[index].group)
        spans = [(heading, list(indices)) for heading, indices in runs]
        return [(heading, range(span[0], span[-1] + 1)) for heading, span in spans]
