"""Brings the files of earlier releases up to date, before their fields are read."""

from collections.abc import Iterator
from typing import Any

#: Covers the stage names of the releases that wrote no `kind`. New stages never need an entry.
OLD_STAGE_KINDS = {
    "copy": "copy",
    "sample": "sample",
    "hash": "hash",
    **dict.fromkeys(["product", "generate", "encrypt", "reencrypt", "decrypt"], "product"),
}


def add_missing_stage_kinds(rows: object) -> None:
    """Gives each stage that has no `kind` the one that the first word of its name stood for."""
    for row in objects_in(rows):
        for stage in objects_in(row.get("stages")):
            if stage.get("kind") is None:
                first_word = str(stage.get("name")).partition("-")[0]
                stage["kind"] = OLD_STAGE_KINDS.get(first_word, "other")


def objects_in(array: object) -> Iterator[dict[str, Any]]:
    """Skips whatever is malformed: the reader refuses it later, and says where it is."""
    if isinstance(array, list):
        yield from (value for value in array if isinstance(value, dict))
