"""Result files as a DataFrame, for analysis of one's own."""

from dataclasses import asdict, fields
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from .flat import ARRAY_FIELDS, ROW_COLUMNS, row_record
from .results import load
from .row import Row

if TYPE_CHECKING:
    import pandas


def load_frame(*paths: str | PathLike[str]) -> "pandas.DataFrame":
    """Every row of these result files, of any release, in one DataFrame.

    The columns are those of `pqbench export --format csv`: `file`, `gpu`, the row's fields, and
    `share_of_limit`. Two more hold lists: `samples_ns` and `stages`. A file that cannot be read
    raises UsageError, with its name and the cause.
    """
    import pandas  # The commands import this package too, and do without it.

    records = [
        {
            **row_record(results, row),
            "samples_ns": list(row.samples_ns),
            "stages": [asdict(stage) for stage in row.stages],
        }
        for results in (load(Path(path)) for path in paths)
        for row in results.rows
    ]
    frame = pandas.DataFrame(records, columns=[*ROW_COLUMNS, *ARRAY_FIELDS])
    # A column that is null throughout, as in an older file, must still take arithmetic.
    numeric = [field.name for field in fields(Row) if field.type in (int | None, float | None)]
    for name in (*numeric, "share_of_limit"):
        frame[name] = pandas.to_numeric(frame[name])
    return frame
