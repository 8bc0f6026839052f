"""`pqbench export`: the selected rows as a table, for a program or for a reader."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import caveats, flat
from .errors import UsageError, notice
from .gpus import Gpu, name_gpus
from .latex import as_latex_pages
from .output import check_target, write_file
from .results import Results
from .row import MESSAGE_BYTES, NAME_AXES, Row, Stage
from .table import ABSENT, Cell, Column, Line, Number, Table, labels, numbers
from .table_text import as_markdown, records_as_csv
from .units import quantity

FORMATS = ("csv", "md", "tex")
#: A reader's table has a column for each of these that varies, and its caption has the rest.
FIELD_OF_TITLE = {axis: axis for axis in (*NAME_AXES, MESSAGE_BYTES)} | {
    "grid": "grid_requested",
    "block": "block_requested",
    "status": "status",
}
#: These go without saying.
USUAL_VALUES = {"cuda", "pqbench", "auto", "ok"}


@dataclass(frozen=True)
class Entry:
    gpu: Gpu
    row: Row
    stage: Stage | None = None


def export(
    files: Sequence[Results], form: str | None, stages: bool, output: Path | None, force: bool
) -> None:
    if output == Path("-"):
        output = None
    if output:
        check_target(output, files, force)
    if not any(row.stages or not stages for results in files for row in results.rows):
        lack = "no selected row has stages" if stages else "there are no rows"
        raise UsageError(f"nothing to export: {lack}")
    for results in files:
        for warning in results.warnings:
            notice(warning)

    form = form or next((f for f in FORMATS if output and output.suffix == f".{f}"), "csv")
    text = csv_text(files, stages) if form == "csv" else readable_text(files, form, stages)
    if output:
        write_file(output, text)
    else:
        sys.stdout.write(text)


def csv_text(files: Sequence[Results], stages: bool) -> str:
    rows = [(results, row) for results in files for row in results.rows]
    if stages:
        records = (record for pair in rows for record in flat.stage_records(*pair))
        return records_as_csv(flat.STAGE_COLUMNS, records)
    return records_as_csv(flat.ROW_COLUMNS, (flat.row_record(*pair) for pair in rows))


def readable_text(files: Sequence[Results], form: str, stages: bool) -> str:
    gpus = name_gpus(files)
    entries = [Entry(gpu, row) for gpu in gpus for row in gpu.results.rows]
    if stages:
        entries = [Entry(e.gpu, e.row, stage) for e in entries for stage in e.row.stages]
    rows = [entry.row for entry in entries]
    values = {
        title: {getattr(row, field) for row in rows} - {None}
        for title, field in FIELD_OF_TITLE.items()
    }
    varied = [title for title in values if len(values[title]) > 1 or title in ("scheme", "op")]
    fixed = [f"{t}={v}" for t in values if t not in varied for v in values[t] - USUAL_VALUES]

    def line(entry: Entry) -> Line:
        names = (entry.row.text_of(FIELD_OF_TITLE[title]) for title in varied)
        gpu = entry.gpu.name if len(gpus) > 1 else ""
        cells = stage_cells(entry.row, entry.stage) if entry.stage else row_cells(entry.row)
        return [gpu, *names, Number.whole(entry.row.batch), *cells, ", ".join(entry.row.doubts)]

    columns: list[Column] = [*labels("GPU", *varied), *numbers("", ["batch"])]
    if stages:
        columns += [*labels("stage", "kind"), *numbers("", ["median", "share"])]
    else:
        columns += [*numbers("", ["median", "ops/s", "of limit"]), *labels("bound")]
    table = Table.plain([*columns, *labels("doubts")], map(line, entries)).without_empty_columns()
    title = f"{'Stage times' if stages else 'Rates'} on {', '.join(gpu.name for gpu in gpus)}"
    caption = " ".join(caption_sentences(fixed, rows, stages))
    if form == "md":
        return as_markdown(title, caption, [table])
    return as_latex_pages("pqbench-stages" if stages else "pqbench-rates", title, caption, table)


def row_cells(row: Row) -> list[Cell]:
    if not row.is_timed:
        return [ABSENT, ABSENT, ABSENT, ""]
    share = row.share_of_limit
    return [
        Number(row.latency_ns, quantity(row.latency_ns / 1e9, "s")),
        Number(row.rate, quantity(row.rate, ""), (row,)),
        ABSENT if share is None else Number(share, f"{share:.0%}"),
        row.bound or "",
    ]


def stage_cells(row: Row, stage: Stage) -> list[Cell]:
    if not stage.median_ns:
        return [stage.name, stage.kind, ABSENT, ABSENT]
    time = Number(stage.median_ns, quantity(stage.median_ns / 1e9, "s"), (row,))
    return [stage.name, stage.kind, time, f"{stage.median_ns / row.stages_ns:.0%}"]


def caption_sentences(fixed: Sequence[str], rows: Sequence[Row], stages: bool) -> Iterator[str]:
    yield "Times are for the whole batch."
    if stages:
        yield "Stages are timed apart, so they add up to more than the whole operation."
    if fixed:
        yield f"Where they apply: {', '.join(fixed)}."
    if said := caveats.sentences(rows):
        yield said
