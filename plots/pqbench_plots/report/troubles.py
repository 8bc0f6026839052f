"""The parts of the report that list rows: those in doubt, and those that are not ok."""

from collections.abc import Iterator, Sequence

from .. import caveats
from ..gpus import Gpu
from ..table import Html, Line, Number, Section, Table, labels, numbers
from ..units import quantity
from .markup import html_table, note, tag


def doubted_rows(gpus: Sequence[Gpu]) -> Iterator[Html]:
    sections = []
    for gpu in gpus:
        lines: list[Line] = [
            [
                tag("details", tag("summary", row.configuration), tag("code", row.command)),
                "; ".join([*map(caveats.explained, row.doubts), *caveats.coin_notes(row)]),
                Number(row.rate, quantity(row.rate, "/s"), (row,)),
            ]
            for row in gpu.results.timed
            if row.doubts
        ]
        if lines:
            sections.append(Section(gpu.name, lines))
    if sections:
        yield note(
            f"A {caveats.DOUBT_MARK} follows every number that comes from one of these rows."
        )
        columns = [*labels("Configuration", "Doubts"), *numbers("", ["Rate"])]
        yield html_table(Table(columns, sections), "wide prose sortable")
    else:
        yield note("None.")


def troubled_rows(gpus: Sequence[Gpu]) -> Iterator[Html]:
    sections = []
    for gpu in gpus:
        lines: list[Line] = [
            [
                tag("strong", row.status),
                tag("details", tag("summary", row.configuration), tag("code", row.command)),
                row.reason or "",
            ]
            for row in gpu.results.rows
            if row.status != "ok"
        ]
        if lines:
            sections.append(Section(gpu.name, lines))
    if sections:
        yield html_table(
            Table(labels("Status", "Configuration", "Reason"), sections), "wide prose sortable"
        )
    else:
        yield note("None: every row was verified.")
