"""The best rates as tables, for the terminal and for the top of the report."""

from collections.abc import Sequence

from ..caveats import COINS_MARK, coins_sentence, doubts_sentence, has_many_coins
from ..gpus import Gpu
from ..row import KEM_OPS, SIGNATURE_OPS, VARIANT_AXES, Row, Workload, fastest, join, protocol_ops
from ..table import ABSENT, Cell, Column, Line, Number, Table, labels
from ..units import factor, quantity

RATE, METHOD, SHARE, BATCH, RUNNER_UP = "ops/s", "method", "limit", "batch", "next best"
SHORT_SHARE, BOUND = "lim", "bound"


def is_plain_protocol_op(workload: Workload) -> bool:
    return workload.op in protocol_ops(workload.scheme) and not workload.conditions


def protocol_tables(gpus: Sequence[Gpu], schemes: Sequence[str]) -> list[Table]:
    """One of the KEMs and one of the signatures, if there are any."""
    alike = {
        ops: [s for s in schemes if protocol_ops(s) == ops] for ops in (KEM_OPS, SIGNATURE_OPS)
    }
    return [protocol_table(gpus, names, ops) for ops, names in alike.items() if names]


def protocol_table(gpus: Sequence[Gpu], schemes: Sequence[str], ops: Sequence[str]) -> Table:
    """A line for each scheme: the first GPU's best for each operation, and the others' ratios."""
    columns = labels("scheme")
    for op in ops:
        columns += [Column(RATE, op), Column(METHOD, op, is_label=True), Column(SHORT_SHARE, op)]
        columns += [Column(f"{gpu.letter}/A", op) for gpu in gpus[1:]]

    def cells(workload: Workload) -> list[Cell]:
        row = gpus[0].best.get(workload)
        method = join(row.plug_in, row.method) if row else ""
        return [rate(row), method, share(row), *(ratio(gpus[0], g, workload) for g in gpus[1:])]

    def line(scheme: str) -> Line:
        workloads = (Workload(scheme, op) for op in ops)
        return [scheme, *(cell for workload in workloads for cell in cells(workload))]

    return Table.plain(columns, map(line, schemes))


def workload_table(gpus: Sequence[Gpu], workloads: Sequence[Workload]) -> Table:
    """A line for each workload, with each GPU's best."""
    first, alone = gpus[0], len(gpus) == 1
    columns = labels("scheme", "workload")
    for gpu in gpus:
        group = "" if alone else gpu.letter
        columns += [Column(RATE, group), Column(METHOD, group, is_label=True)]
        columns += [Column(BATCH, group), Column(SHARE, group)]
        columns += [] if gpu is first else [Column(f"{gpu.letter}/A", group)]
    columns += labels(BOUND, RUNNER_UP) if alone else []

    def line(workload: Workload) -> Line:
        cells: list[Cell] = [workload.scheme, workload.task]
        for gpu in gpus:
            row = gpu.best.get(workload)
            cells += [rate(row), winner(row, gpu.workloads[workload]) if row else ""]
            cells += [Number.whole(row.batch) if row else ABSENT, share(row)]
            cells += [] if gpu is first else [ratio(first, gpu, workload)]
        if alone:
            best = first.best[workload]
            cells += [best.bound or "", runner_up(best, first.workloads[workload])]
        return cells

    return Table.plain(columns, map(line, workloads)).without_empty_columns()


def dispensable(table: Table) -> list[set[int]]:
    """The sets of columns that a narrow screen can do without, the least needed first."""

    def titled(*titles: str, sparing: Sequence[str] = ()) -> set[int]:
        columns = enumerate(table.columns)
        return {i for i, c in columns if c.title in titles and c.group not in sparing}

    first_gpus = ("", "A", *KEM_OPS, *SIGNATURE_OPS)
    return [
        *map(titled, (RUNNER_UP, BATCH, BOUND)),
        titled(METHOD, sparing=first_gpus),
        titled(SHARE, sparing=first_gpus),
        titled(SHARE, SHORT_SHARE),
        titled(METHOD),
    ]


def rate(row: Row | None) -> Number:
    if row is None:
        return ABSENT
    return Number(row.rate, quantity(row.rate, "") + COINS_MARK * has_many_coins(row), (row,))


def share(row: Row | None) -> Number:
    fraction = row.share_of_limit if row else None
    return ABSENT if fraction is None else Number(fraction, f"{fraction:.0%}")


def ratio(base: Gpu, other: Gpu, workload: Workload) -> Number:
    a, b = base.best.get(workload), other.best.get(workload)
    return Number.ratio(b.rate / a.rate, "", (a, b)) if a and b else ABSENT


def winner(best: Row, rows: Sequence[Row]) -> str:
    """Its method, and whatever tells it from that method's other variants."""
    alike = [row for row in rows if row.method == best.method]
    axes = [a for a in VARIANT_AXES if a == "method" or len({getattr(r, a) for r in alike}) > 1]
    return join(best.plug_in, best.names(axes), best.requested_shape)


def runner_up(best: Row, rows: Sequence[Row]) -> Cell:
    """The fastest other method, with its share of the best rate."""
    others = [row for row in rows if (row.plug_in, row.method) != (best.plug_in, best.method)]
    if not others:
        return ""
    second = fastest(others)
    fraction = second.rate / best.rate
    return Number(fraction, join(second.plug_in, second.method, factor(fraction)), (second,))


def footnotes(tables: Sequence[Table]) -> list[str]:
    cells = (cell for table in tables for line in table.lines for cell in line)
    rows = [row for cell in cells if isinstance(cell, Number) for row in cell.rows]
    coins = coins_sentence(rows)
    return [note for note in (doubts_sentence(rows), coins and f"{COINS_MARK} {coins}") if note]
