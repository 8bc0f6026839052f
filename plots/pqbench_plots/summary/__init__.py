"""`pqbench summary`: one screen about one run or several."""

import shlex
from collections.abc import Mapping, Sequence

from ..errors import UsageError, printable
from ..gains import gain_remarks, gain_table, gains
from ..gpus import Gpu, name_gpus, workloads_by_scheme
from ..results import Results
from ..row import Workload, flag_of
from ..table import Table
from ..table_text import as_terminal_text
from ..units import counted
from . import rates
from .gaps import gaps
from .screen import COLUMNS, ELLIPSIS, LINES, clipped, table_lines, wrapped

MOST_GAP_LINES = 5
MOST_FOOTNOTE_LINES = 3
#: However much else there is to say.
FEWEST_RATE_LINES = 8
#: A table's titles, and the blank line before them.
HEADER_LINES = 3


def summary(files: Sequence[Results], flags: Mapping[str, str]) -> None:
    if not any(results.rows for results in files):
        raise UsageError(f"{files[0].path}: nothing to sum up: it has no rows")
    gpus = name_gpus(files)
    workloads = [each for alike in workloads_by_scheme(gpus).values() for each in alike]
    head = [file_line(gpu, len(gpus) > 1) for gpu in gpus]
    gain_tables, gain_text = gain_lines(gpus)
    tail = [*gap_lines(gpus), "", *next_lines(gpus, flags)]

    # Footnotes depend on which rows are shown, so the tables give way until all fits.
    room = LINES - len(head) - len(gain_text) - len(tail)
    while True:
        tables, rate_text = rate_lines(gpus, workloads, max(room, FEWEST_RATE_LINES))
        notes = rates.footnotes([*tables, *gain_tables])
        note_text = [line for note in notes for line in wrapped(note, MOST_FOOTNOTE_LINES)]
        lines = [*head, *gain_text, *rate_text, *([""] if notes else []), *note_text, *tail]
        if len(lines) <= LINES or room <= FEWEST_RATE_LINES:
            break
        room -= len(lines) - LINES
    print("\n".join(lines))


def file_line(gpu: Gpu, lettered: bool) -> str:
    start = f"{gpu.letter}: " * lettered + clipped(
        f"{gpu.name}, {gpu.results.statuses or 'no rows'}", 80
    )
    path, width = printable(gpu.results.path), COLUMNS - len(f"{start}, in ")
    return f"{start}, in {path if len(path) <= width else ELLIPSIS + path[len(ELLIPSIS) - width :]}"


def rate_lines(
    gpus: Sequence[Gpu], workloads: Sequence[Workload], room: int
) -> tuple[list[Table], list[str]]:
    """A line for each workload if they fit. Else each KEM and signature scheme takes one line."""
    if not workloads:
        return [], []
    title = "Each workload's best rate, and the share of its limit that it reaches"
    room -= 1 + HEADER_LINES
    tables: list[Table] = []
    rest = list(workloads)
    if len(rest) > room:
        room -= 1
        plain = set(filter(rates.is_plain_protocol_op, rest))
        schemes = list(dict.fromkeys(w.scheme for w in rest if w in plain))[:room]
        tables = rates.protocol_tables(gpus, schemes)
        room -= len(schemes) + HEADER_LINES * len(tables)
        if tables and len(gpus) > 1:
            whose = "table's" if len(tables) == 1 else "two tables'"
            title += f". The first {whose} are A's"
        rest = [w for w in rest if not (w in plain and w.scheme in schemes)]
        rest = most_varied_first(rest, set(schemes))
    shown = set(rest[: max(room, 0)])
    if shown:
        tables.append(rates.workload_table(gpus, [w for w in workloads if w in shown]))
    lines = [
        line for table in tables for line in ["", *table_lines(table, rates.dispensable(table))]
    ]
    lines.insert(1, f"{title}:")
    if left_out := len(rest) - len(shown):
        lines.append(f"... and {counted(left_out, 'more workload')}: --scheme or --op picks them")
    return tables, lines


def most_varied_first(workloads: Sequence[Workload], shown_schemes: set[str]) -> list[Workload]:
    """One of each scheme not yet shown, then one of each task, then the rest."""
    ranks: dict[Workload, tuple[bool, bool]] = {}
    schemes, tasks = set(shown_schemes), set[str]()
    for workload in workloads:
        ranks[workload] = workload.scheme in schemes, workload.task in tasks
        schemes.add(workload.scheme)
        tasks.add(workload.task)
    return sorted(workloads, key=ranks.__getitem__)


def gain_lines(gpus: Sequence[Gpu]) -> tuple[list[Table], list[str]]:
    tables, lines = [], []
    for gpu in gpus[1:]:
        every = gains(gpus[0], gpu)
        lines += [
            "",
            clipped(
                f"{gpu.letter}'s best rate over A's, by workload ({gpu.name} over {gpus[0].name}):"
            ),
        ]
        if every:
            tables.append(gain_table(every))
            lines += map(clipped, as_terminal_text(tables[-1]).split("\n"))
        lines += wrapped(" ".join(gain_remarks(gpus[0], gpu, every)), most_lines=2)
    return tables, lines


def gap_lines(gpus: Sequence[Gpu]) -> list[str]:
    # Each file's worst come first, so that one file's many gaps cannot hide another's.
    ranked = [
        (rank, f"{gpu.letter}: " * (len(gpus) > 1) + gap)
        for gpu in gpus
        for rank, gap in enumerate(gaps(gpu.results))
    ]
    lines = [clipped(f"  {gap}") for _, gap in sorted(ranked)]
    if len(lines) > MOST_GAP_LINES:
        more = len(lines) - MOST_GAP_LINES + 1
        lines[MOST_GAP_LINES - 1 :] = [f"  ... and {more:,} more causes, which the report lists"]
    return ["", "Without a rate:", *lines] if lines else []


def next_lines(gpus: Sequence[Gpu], flags: Mapping[str, str]) -> list[str]:
    """A command to paste, so it is quoted, and continued rather than cut."""
    paths = (printable(gpu.results.path) for gpu in gpus)
    words = [shlex.quote(f"./{path}" if path.startswith("-") else path) for path in paths]
    words += [f"{flag_of(axis)} {shlex.quote(printable(typed))}" for axis, typed in flags.items()]
    lines = ["Next: pqbench report"]
    for word in words:
        if len(f"{lines[-1]} {word} \\") > COLUMNS:
            lines[-1] += " \\"
            lines.append(" ")
        lines[-1] += f" {word}"
    return lines
