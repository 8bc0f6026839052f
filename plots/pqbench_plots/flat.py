"""Rows and stages as flat records, which the CSVs and the DataFrame share."""

from collections.abc import Iterator
from dataclasses import fields

from .errors import printable
from .results import Results
from .row import MESSAGE_BYTES, NAME_AXES, Row, Stage

Record = dict[str, str | float | bool | None]

ARRAY_FIELDS = ("samples_ns", "stages")
ROW_FIELDS = tuple(field.name for field in fields(Row) if field.name not in ARRAY_FIELDS)
ROW_COLUMNS = ("file", "gpu", *ROW_FIELDS, "share_of_limit")
#: What a line of the long table of stages repeats from its row.
STAGE_ROW_COLUMNS = (
    *("file", "gpu", *NAME_AXES, MESSAGE_BYTES, "batch", "grid_requested", "block_requested"),
    *("doubts", "coins_bytes"),
)
STAGE_FIELDS = tuple(field.name for field in fields(Stage) if field.name != "name")
STAGE_COLUMNS = (*STAGE_ROW_COLUMNS, "stage", *STAGE_FIELDS, "share_of_time")


def row_record(results: Results, row: Row) -> Record:
    return {
        "file": printable(results.path),
        "gpu": results.device.name,
        **{name: getattr(row, name) for name in ROW_FIELDS},
        "doubts": " ".join(row.doubts),
        "share_of_limit": row.share_of_limit,
    }


def stage_records(results: Results, row: Row) -> Iterator[Record]:
    whole = row_record(results, row)
    for stage in row.stages:
        yield {
            **{name: whole[name] for name in STAGE_ROW_COLUMNS},
            "stage": stage.name,
            **{name: getattr(stage, name) for name in STAGE_FIELDS},
            "share_of_time": stage.median_ns and stage.median_ns / row.stages_ns,
        }
