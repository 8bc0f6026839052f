"""Reading result files."""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

SCHEMA_VERSION = 1

#: What tells two implementations of one scheme and op apart.
VARIANT_FIELDS = [
    "method",
    "precision",
    "split",
    "reduction",
    "matvec",
    "keys",
    "scope",
    "implementation",
]
NAME_FIELDS = ["scheme", "op", *VARIANT_FIELDS]
NUMBER_FIELDS = ["batch", "grid", "block", "ops_per_s"]


class ResultError(Exception):
    """A file that cannot be used. The message names it, and the cause."""


@dataclass(frozen=True)
class Results:
    device: str
    row_count: int
    #: The rows that are ok and have a rate. A name that does not apply is the empty string.
    timed: pd.DataFrame


def load(path: Path) -> Results:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
        if document["schema_version"] != SCHEMA_VERSION:
            raise ResultError(
                f"{path}: its schema_version is {document['schema_version']!r}, "
                f"and this pqbench reads {SCHEMA_VERSION}"
            )
        rows = document["results"]
        timed = [
            {name: str(row[name] or "") for name in [*NAME_FIELDS, "grid_requested"]}
            | {name: float(row[name] or 0) for name in NUMBER_FIELDS}
            for row in rows
            if row["status"] == "ok" and row["ops_per_s"] is not None
        ]
        return Results(str(document["device"]["name"]), len(rows), pd.DataFrame(timed))
    except json.JSONDecodeError as error:
        raise ResultError(f"{path}:{error.lineno}: not valid JSON: {error.msg}") from error
    except KeyError as error:
        raise ResultError(f"{path}: not a pqbench result file: it lacks {error}") from error
    except (TypeError, ValueError, RecursionError) as error:
        raise ResultError(f"{path}: not a pqbench result file: {error}") from error
