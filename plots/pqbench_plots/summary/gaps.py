"""What a run has no rate for, the worst first."""

from collections.abc import Iterator

from ..results import Results
from ..row import FAULTY_STATUSES, Row, grouped
from ..units import counted


def gaps(results: Results) -> Iterator[str]:
    if not results.run.completed:
        yield "interrupted, so some configurations never ran"
    troubled = [row for row in results.rows if row.status != "ok"]
    causes = grouped(troubled, lambda row: (row.status, row.reason or "no reason given"))
    lines = {
        cause: f"{len(rows):,} {cause[0]}, {example(rows)}: {cause[1]}"
        for cause, rows in causes.items()
    }
    yield from (line for (status, _), line in lines.items() if status in FAULTY_STATUSES)
    if cheats := [row for row in results.timed if not row.is_ranked]:
        yield f"{len(cheats):,} past-limit, {example(cheats)}: too fast to be true, so not ranked"
    yield from (line for (status, _), line in lines.items() if status not in FAULTY_STATUSES)
    if untimed := len(results.rows) - len(troubled) - len(results.timed):
        yield f"{counted(untimed, 'row')} verified but not timed"


def example(rows: list[Row]) -> str:
    name = rows[0].names(("plug_in", "scheme", "op", "method"))
    return name if len(rows) == 1 else f"such as {name}"
