"""What must be said wherever a rate stands: the row's doubts, and coins that were not timed."""

from collections import Counter
from collections.abc import Iterable

from .row import FEW_INPUTS, FEW_SAMPLES, PAST_LIMIT, THROTTLED, UNSETTLED, Row

#: Follows a number, or stands over a point, that comes from a row with a doubt.
DOUBT_MARK = "!"
#: Follows a rate that leaves out making many coins, where there is no room to say so.
COINS_MARK = "*"
#: Follows a number of a paper's table that memory bandwidth sets.
MEMORY_MARK = "\N{DOUBLE DAGGER}"
MEANINGS = {
    FEW_SAMPLES: "under 10 samples",
    FEW_INPUTS: "none of the signatures that need many attempts",
    THROTTLED: "the GPU's clock was held down",
    UNSETTLED: "timed out above --max-noise",
    PAST_LIMIT: "faster than the GPU's peaks allow",
}
#: Up to this, coins are a few seeds. Beyond it, making them would cost a caller real time.
MOST_UNREMARKED_COIN_BYTES = 256


def mark(*rows: Row) -> str:
    return DOUBT_MARK if any(row.doubts for row in rows) else ""


def explained(doubt: str) -> str:
    """A doubt that a later release adds is shown by its name alone."""
    return f"{doubt} ({MEANINGS[doubt]})" if doubt in MEANINGS else doubt


def has_many_coins(row: Row) -> bool:
    return row.is_timed and (row.coins_bytes or 0) > MOST_UNREMARKED_COIN_BYTES


def coin_notes(row: Row) -> list[str]:
    return [f"{row.coins_bytes:,} B of coins not timed"] if has_many_coins(row) else []


def notes(*rows: Row) -> list[str]:
    """Short ones, to stand beside a number."""
    return list(dict.fromkeys(note for row in rows for note in (*row.doubts, *coin_notes(row))))


def doubt_counts(rows: Iterable[Row]) -> str:
    counts = Counter(doubt for row in set(rows) for doubt in row.doubts)
    return ", ".join(f"{counts[doubt]:,} {explained(doubt)}" for doubt in sorted(counts))


def doubts_sentence(rows: Iterable[Row]) -> str:
    counts = doubt_counts(rows)
    return counts and f"{DOUBT_MARK} marks rows in doubt: {counts}."


def coins_sentence(rows: Iterable[Row]) -> str:
    sizes: dict[str, dict[str, str]] = {}
    for row in filter(has_many_coins, rows):
        sizes.setdefault(row.scheme, {})[row.op] = f"{row.op} {row.coins_bytes:,}"
    each = "; ".join(f"{scheme} {', '.join(ops.values())}" for scheme, ops in sizes.items())
    return each and f"Random coins are inputs, so making them is not timed. Bytes an item: {each}."


def sentences(rows: Iterable[Row]) -> str:
    """For the caption of whatever shows these rows. Empty if there is nothing to say."""
    shown = list(rows)
    return f"{doubts_sentence(shown)} {coins_sentence(shown)}".strip()
