"""Gives the rows of earlier releases what later ones record, as far as their fields allow."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .row import FEW_SAMPLES, KEM_OPS, PAST_LIMIT, THROTTLED, UNSETTLED, Row

#: Covers the stage names of the releases that wrote no `kind`. New stages never need an entry.
OLD_STAGE_KINDS = {
    "copy": "copy",
    "sample": "sample",
    "hash": "hash",
    **dict.fromkeys(["product", "generate", "encrypt", "reencrypt", "decrypt"], "product"),
}
#: What encaps samples from. keygen takes those and the rejection key.
NTRU_SAMPLING_BYTES = {
    "ntruhps2048509": 2413,
    "ntruhps2048677": 3211,
    "ntruhps4096821": 3895,
    "ntruhrss701": 1400,
}
NTRU_FURTHER_BYTES = {"encaps": 0, "keygen": 32}
FEWEST_SAMPLES = 10
LIMIT_TOLERANCE = 1.25
DEFAULT_MAX_NOISE = 1.0
#: None of these peaks is what AES or SHA-2 waits for.
LOOSE_BOUNDS = ("keccak", "memory", "integer", "dp2a", "tensor")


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


def up_to_date(row: Row, record: dict[str, Any], max_noise: float | None) -> Row:
    """The record that the row was read from tells an absent field from a null one."""
    changes: dict[str, Any] = {}
    if "coins_bytes" not in record:
        changes["coins_bytes"] = ntru_coins_bytes(row)
    if "doubts" not in record and row.is_timed:
        changes["doubts"] = doubts_of(row, max_noise)
    return replace(row, **changes | without_false_limit(row))


def ntru_coins_bytes(row: Row) -> int | None:
    """Other schemes' coins are a few seeds, which no reader needs to be told of."""
    if row.scheme in NTRU_SAMPLING_BYTES and row.op in NTRU_FURTHER_BYTES:
        return NTRU_SAMPLING_BYTES[row.scheme] + NTRU_FURTHER_BYTES[row.op]
    return None


def doubts_of(row: Row, max_noise: float | None) -> tuple[str, ...]:
    if max_noise is None:
        flag = re.search(r"--max-noise ([0-9]+(\.[0-9]+)?)", row.command)
        max_noise = float(flag[1]) if flag else DEFAULT_MAX_NOISE
    holds = {
        FEW_SAMPLES: row.samples is not None and row.samples < FEWEST_SAMPLES,
        THROTTLED: row.throttled,
        # These releases sampled until `noise` met the setting, so a row above it timed out.
        UNSETTLED: (row.noise or 0) > max_noise,
        PAST_LIMIT: (row.share_of_limit or 0) > LIMIT_TOLERANCE,
    }
    return tuple(doubt for doubt, is_so in holds.items() if is_so)


def without_false_limit(row: Row) -> dict[str, None]:
    """Older files have limits that leave out AES or SHA-2, or that reads alone can pass."""
    has_uncounted_work = row.scheme.startswith("lac-") or row.scheme.endswith("-aes")
    if has_uncounted_work and row.op in KEM_OPS and row.bound in LOOSE_BOUNDS:
        return {"limit_ops_per_s": None, "bound": None}
    if row.bound == "memory" and 1 < (row.share_of_limit or 0) <= LIMIT_TOLERANCE:
        return {"limit_ops_per_s": None}
    return {}
