"""Tables as CSV, Markdown and terminal text. In each, a cell's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from .caveats import COINS_MARK, DOUBT_MARK, notes
from .table import Cell, Column, Line, Number, Table

NOTES_TITLE = "Notes"


def as_csv(tables: Sequence[Table]) -> str:
    """One sheet with the columns of all the tables. Numbers are plain, and absent ones empty."""
    records = [
        ({"Source": csv_field(section.heading)} if section.heading else {})
        | {c.full_title: csv_field(cell) for c, cell in zip(table.columns, line, strict=True)}
        | csv_notes(table, line)
        for table in tables
        for section in table.sections
        for line in section.lines
    ]
    sheet = io.StringIO()
    titles = list(dict.fromkeys(title for record in records for title in record))
    titles.sort(key=lambda title: title == NOTES_TITLE)
    writer = csv.DictWriter(sheet, titles, lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    return sheet.getvalue()


def records_as_csv(columns: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    """Numbers keep all their digits, and null is empty."""
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(columns)
    for record in records:
        values = (record[column] for column in columns)
        writer.writerow(csv_field(value) if isinstance(value, str) else value for value in values)
    return sheet.getvalue()


def csv_notes(table: Table, line: Line) -> dict[str, str]:
    """A bare number has no room for a mark, so a last column names the cells that need one."""
    said = "; ".join(
        f"{column.full_title} ({', '.join(notes_of(cell))})"
        for column, cell in zip(table.columns, line, strict=True)
        if isinstance(cell, Number) and notes_of(cell)
    )
    return {NOTES_TITLE: csv_field(said)} if said else {}


def notes_of(number: Number) -> list[str]:
    return [*notes(*number.rows), *["memory-bound"] * number.shows_memory]


def csv_field(cell: Cell) -> str:
    if isinstance(cell, Number):
        return "" if cell.is_absent else f"{cell.value:.10g}"
    # A spreadsheet would run such text as a formula.
    return re.sub(r"^(?=\s*[=+\-@])", "'", str(cell))


def markdown_text(text: object) -> str:
    """Bare addresses are broken up too, since GitHub would make links of them."""
    return re.sub(r"(?i)[\\`*_\[\]<>|&~$@]|:(?=//)|(?<=www)\.", r"\\\g<0>", str(text))


def as_markdown(title: str, caption: str, tables: Sequence[Table]) -> str:
    bodies = ("\n".join(f"| {' | '.join(c)} |" for c in markdown_lines(t)) for t in tables)
    return "\n\n".join([f"**{markdown_text(title)}**", *bodies, markdown_text(caption)]) + "\n"


def markdown_lines(table: Table) -> Iterator[list[str]]:
    yield [markdown_text(column.full_title) for column in table.columns]
    yield ["---" if column.is_label else "---:" for column in table.columns]
    for section in table.sections:
        if section.heading:
            yield [f"**{markdown_text(section.heading)}**", *[""] * (len(table.columns) - 1)]
        for line in section.lines:
            yield [markdown_text(cell) for cell in line]


def as_terminal_text(table: Table) -> str:
    """The columns of a group stand closer together, under its heading."""
    lines = table.lines
    columns = [
        terminal_column(column, [str(line[index]) for line in lines])
        for index, column in enumerate(table.columns)
    ]
    if table.groups:
        blocks = []
        for heading, span in table.groups:
            texts = [
                (" " if heading else "  ").join(x)
                for x in zip(*(columns[i] for i in span), strict=True)
            ]
            rule = f" {heading} ".center(len(texts[0]), "-") if heading else ""
            blocks.append([text.ljust(max(len(texts[0]), len(rule))) for text in [rule, *texts]])
        columns = blocks
    return "\n".join("  ".join(texts).rstrip() for texts in zip(*columns, strict=True))


def terminal_column(column: Column, texts: list[str]) -> list[str]:
    """Its title and cells, all of one width. Marks hang to the right, so that digits line up."""
    texts = [column.title, *texts]
    if not column.is_label:
        marks = [len(text) - len(text.rstrip(DOUBT_MARK + COINS_MARK)) for text in texts]
        most = max(marks)
        texts = [text + " " * (most - count) for text, count in zip(texts, marks, strict=True)]
    width = max(map(len, texts))
    return [text.ljust(width) if column.is_label else text.rjust(width) for text in texts]
