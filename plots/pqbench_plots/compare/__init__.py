"""`pqbench compare`: is B slower than A?"""

from collections import Counter
from collections.abc import Iterator

from .. import caveats, peaks
from ..errors import UsageError, notice
from ..results import Results
from ..row import MESSAGE_BYTES, NAME_AXES, Row, grouped
from ..table import DASH, Line, Table, labels, numbers
from ..table_text import as_terminal_text
from ..units import counted, quantity
from .spread import has_rounds
from .verdict import REGRESSIONS, Pair, Verdict

#: Launch shapes match as requested, not as launched, so that `2sm` matches across GPUs.
MATCHED_FIELDS = (*NAME_AXES, MESSAGE_BYTES, "batch", "grid_requested", "block_requested")


def compare(a: Results, b: Results, threshold_percent: float) -> bool:
    """Prints the comparison, and says whether B has a regression."""
    a_rows, b_rows = by_configuration(a), by_configuration(b)
    pairs = [
        Pair(row, b_rows[key], (a.device, b.device), threshold_percent / 100)
        for key, row in a_rows.items()
        if key in b_rows
    ]
    counts = Counter(pair.verdict for pair in pairs)
    if not pairs:
        raise UsageError(f"{a.path} and {b.path} have no configuration in common")
    if set(counts) == {Verdict.UNTIMED}:
        raise UsageError(f"no configuration is timed in both {a.path} and {b.path}")

    # The verdict stays last, where scripts look for it.
    columns = [
        *labels("configuration", "notes"),
        *numbers("", ["A", "B", "B/A", "noise"]),
        *labels("verdict"),
    ]
    print(as_terminal_text(Table.plain(columns, map(line_of, pairs)).without_empty_columns()))
    unmatched = {
        "A": [row for key, row in a_rows.items() if key not in b_rows],
        "B": [row for key, row in b_rows.items() if key not in a_rows],
    }
    for side, rows in unmatched.items():
        if rows:
            print(f"\nOnly in {side}:")
        for row in rows:
            print(f"  {row.configuration} ({', '.join([row.status, *row.doubts])})")
    if changes := list(peak_changes(a, b, pairs)):
        print("\nPeaks that bound these rows, and differ:", *changes, sep="\n  ")

    summary = [f"{counts[verdict]} {verdict.value}" for verdict in Verdict if counts[verdict]]
    summary += [f"{len(rows)} only in {side}" for side, rows in unmatched.items() if rows]
    print(f"\n{', '.join(summary)}; the threshold is {threshold_percent:g}%")
    for warning in warnings(a, b, pairs):
        notice(warning)
    return any(counts[verdict] for verdict in REGRESSIONS)


def by_configuration(results: Results) -> dict[tuple[object, ...], Row]:
    groups = grouped(results.rows, lambda row: tuple(getattr(row, f) for f in MATCHED_FIELDS))
    if repeats := len(results.rows) - len(groups):
        notice(f"{results.path}: left out {counted(repeats, 'row')} that a later one repeats")
    return {key: rows[-1] for key, rows in groups.items()}


def line_of(pair: Pair) -> Line:
    times = (
        quantity(r.latency_ns / 1e9, "s") if r.is_timed else r.status for r in (pair.a, pair.b)
    )
    ratio = f"{pair.ratio:.3f}" if pair.is_timed else DASH
    noise = DASH if pair.noise is None else f"{pair.noise:.1%}"
    return [pair.a.configuration, "; ".join(notes(pair)), *times, ratio, noise, pair.verdict.value]


def notes(pair: Pair) -> Iterator[str]:
    sides = {"A": pair.a, "B": pair.b}
    for doubt in dict.fromkeys(pair.a.doubts + pair.b.doubts):
        yield f"{','.join(side for side, row in sides.items() if doubt in row.doubts)} {doubt}"
    yield from caveats.coin_notes(pair.a) or caveats.coin_notes(pair.b)
    if pair.changed_peaks and pair.verdict is not Verdict.SAME:
        peak, ratio = max(pair.changed_peaks.items(), key=lambda item: abs(item[1] - 1))
        yield f"{peak.partition('_')[0]} peak {ratio - 1:+.0%}"


def peak_changes(a: Results, b: Results, pairs: list[Pair]) -> Iterator[str]:
    for peak, count in Counter(peak for pair in pairs for peak in pair.changed_peaks).items():
        old, new = (results.device.ceilings[peak] for results in (a, b))
        rates = f"{quantity(old, peaks.unit(peak))} in A, {quantity(new, peaks.unit(peak))} in B"
        change = f"{new / old - 1:+.0%}, in {counted(count, 'row')}"
        yield f"{peaks.title(peak)} ({peak}): {rates}: {change}"


def warnings(a: Results, b: Results, pairs: list[Pair]) -> Iterator[str]:
    yield from a.warnings + b.warnings
    if a.device.model != b.device.model:
        yield f"the GPUs differ: A is {a.device}, and B is {b.device}"
    timed = [pair for pair in pairs if pair.is_timed]
    cautions = {
        "L2 was flushed in one file only": sum(p.a.warm != p.b.warm for p in timed),
        "the number of CPU threads differs": sum(p.a.cpu_threads != p.b.cpu_threads for p in timed),
        "there is only one sample, so the noise is unknown and no change can be judged": sum(
            p.noise is None for p in timed
        ),
        "the change rests on a single round; `sweep --repeat 3` measures how runs vary": sum(
            p.verdict is not Verdict.SAME and not (has_rounds(p.a) and has_rounds(p.b))
            for p in timed
        ),
    }
    for caution, count in cautions.items():
        if count:
            yield f"in {counted(count, 'row')}, {caution}"
