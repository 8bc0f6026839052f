"""The parts of the report that go through the workloads: the best, the sizing and the stages."""

from collections.abc import Callable, Iterator, Sequence

from .. import caveats, style
from ..gpus import Gpu, workloads_by_scheme
from ..row import STAGE_LABELS, Row, fastest, fastest_by_batch
from ..table import DASH, Column, Html, Line, Number, Section, Table, labels, numbers
from ..units import brief, counted, quantity
from . import sizing
from .markup import html_table, note, tag

#: How much of a bar a letter of a stage's label takes. A label that would not fit is left out.
LETTER_PERCENT = 1.05


def by_workload(
    gpus: Sequence[Gpu],
    columns: Sequence[Column],
    cells: Callable[[Gpu, list[Row]], Line | None],
) -> Table:
    """A section for each scheme, and in it a line for each workload and GPU that has cells."""
    several = len(gpus) > 1
    sections = []
    for scheme, workloads in workloads_by_scheme(gpus).items():
        lines: list[Line] = [
            [workload.task, *([gpu.name] if several else []), *line]
            for workload in workloads
            for gpu in gpus
            if workload in gpu.workloads and (line := cells(gpu, gpu.workloads[workload]))
        ]
        if lines:
            sections.append(Section(scheme, lines))
    return Table([*labels("Workload", *(["GPU"] if several else [])), *columns], sections)


def with_detail(text: str, *details: str) -> Html:
    return tag("span", text, *(tag("small", detail) for detail in details))


def measured(text: str, value: float | None, row: Row, *details: str) -> Html:
    """A figure from a row, with all that must be said beside it."""
    cell = with_detail(text + caveats.mark(row), *details, *caveats.notes(row))
    return Html(cell.source, value)


def best_configurations(gpus: Sequence[Gpu]) -> Iterator[Html]:
    def cells(_: Gpu, rows: list[Row]) -> Line:
        best = fastest(rows)
        return [
            tag("details", tag("summary", best.variant or "command"), tag("code", best.command)),
            Number.whole(best.batch),
            measured(quantity(best.rate, "/s"), best.rate, best),
            Number(best.latency_ns, quantity(best.latency_ns / 1e9, "s")),
            share_of_limit(best),
        ]

    yield note(
        "The file's fastest row for each workload. Click a configuration to see the command that"
        " runs it alone. The limit is the highest rate that the GPU's measured peaks allow; the"
        " name beside it is the peak that sets it. A row far past its limit is never ranked."
    )
    columns = [*labels("Configuration"), *numbers("", ["Batch", "Rate", "Latency"])]
    yield html_table(
        by_workload(gpus, [*columns, *labels("Share of the limit")], cells), "wide sortable"
    )


def share_of_limit(row: Row) -> Html | str:
    if row.share_of_limit is None:
        return DASH
    percent = 100 * row.share_of_limit
    meter = tag("span", tag("i", style=f"width:{min(percent, 100):.1f}%"), class_="meter")
    cell = tag("span", meter, f"{percent:.0f}%" + (f", {row.bound}" if row.bound else ""))
    return Html(cell.source, percent)


def sizing_answers(gpus: Sequence[Gpu], bounds_ms: Sequence[float]) -> Iterator[Html]:
    has_energy = any(row.joules_per_op for gpu in gpus for row in gpu.results.timed)

    def cells(gpu: Gpu, rows: list[Row]) -> Line | None:
        rival = sizing.cpu_rival(rows[0], [gpu]) or sizing.cpu_rival(rows[0], gpus)
        if not (rival or sizing.thriftiest(rows) or len({row.batch for row in rows}) > 1):
            return None
        return [
            *(rate_cell(rows, 1e6 * bound) for bound in bounds_ms),
            overtaking_cell(rows, rival),
            *([energy_cell(sizing.thriftiest(rows))] if has_energy else []),
        ]

    titles = ["Overtakes the CPU", *(["Least energy"] if has_energy else [])]
    within = numbers("Best rate within", (brief(bound / 1e3, "s") for bound in bounds_ms))
    table = by_workload(gpus, [*within, *numbers("", titles)], cells)
    if not table.sections:
        yield note("This needs several values of --batch, rows of --backend cpu, or --energy.")
        return
    yield note(
        "A latency bound applies to the 99th percentile of a batch's time, and does not include"
        " waiting for the batch to fill. The GPU overtakes the CPU at the smallest measured batch"
        " from which it beats the portable reference's best rate. Beating optimised CPU code would"
        " take a larger batch."
    )
    if not all(sizing.has_p99(row) for gpu in gpus for row in gpu.results.timed):
        fewest = sizing.FEWEST_SAMPLES_FOR_P99
        yield note(
            f"A row with under {fewest} samples has no meaningful 99th percentile, so it is never"
            " held to meet a bound. A cell says too few samples if such a row is faster, and has"
            f" its median within the bound. To settle it, sweep with --min-samples {fewest}."
        )
    if not has_energy:
        yield note("For joules per operation, sweep with --energy.")
    yield html_table(table, "wide sortable")


def rate_cell(rows: list[Row], bound_ns: float) -> Html | str:
    row = sizing.fastest_within(rows, bound_ns)
    is_open = sizing.may_be_beaten(row, rows, bound_ns)
    if row is None:
        return with_detail(DASH, "too few samples") if is_open else DASH
    remarks = ["a faster row has too few samples"] if is_open else []
    cell = measured(quantity(row.rate, "/s"), row.rate, row, f"batch {row.batch:,}", *remarks)
    return Html(tag("span", cell, title=row.command).source, cell.value)


def overtaking_cell(rows: list[Row], rival: Row | None) -> Html | str:
    if rival is None or rows[0].backend == "cpu":
        return DASH
    threads = counted(rival.cpu_threads or 1, "thread")
    rate = quantity(rival.rate, "/s") + caveats.mark(rival)
    detail = ", ".join([f"CPU: {rate} on {threads}", *rival.doubts])
    first = sizing.overtaking(rows, rival)
    if first is None:
        last = fastest_by_batch(rows)[-1]
        return measured(f"not by batch {last.batch:,}", None, last, detail)
    is_smallest = first.batch > 1 and first.batch == min(row.batch for row in rows)
    return measured(
        f"batch {first.batch:,}" + (" or less" if is_smallest else ""), first.batch, first, detail
    )


def energy_cell(row: Row | None) -> Html | str:
    if row is None:
        return DASH
    return measured(
        quantity(row.joules_per_op or 0, "J/op"), row.joules_per_op, row, f"batch {row.batch:,}"
    )


def stage_breakdowns(gpus: Sequence[Gpu]) -> Iterator[Html]:
    def cells(_: Gpu, rows: list[Row]) -> Line | None:
        best = fastest(rows)
        if sum(bool(stage.median_ns) for stage in best.stages) < 2:
            return None
        return [measured(best.method or DASH, None, best, f"batch {best.batch:,}"), stage_bar(best)]

    table = by_workload(gpus, labels("Method", "Share of the time"), cells)
    if not table.sections:
        yield note("No workload's fastest row has several timed stages.")
        return
    yield note("Each workload's fastest row, stage by stage. Hover over a stage to see its time.")
    keys = (tag("span", tag("i", style=paint(label)), label) for label in STAGE_LABELS)
    yield tag("p", *keys, class_="legend")
    yield html_table(table, "wide stages sortable")


def paint(kind_label: str) -> str:
    return f"background:{style.STAGE_COLOURS[STAGE_LABELS.index(kind_label)]}"


def stage_bar(row: Row) -> Html:
    parts = []
    for stage in row.stages:
        if stage.median_ns:
            percent = 100 * stage.median_ns / row.stages_ns
            label = f"{stage.name} {percent:.0f}%"
            parts.append(
                tag(
                    "span",
                    label if LETTER_PERCENT * len(label) <= percent else "",
                    title=f"{label}, {quantity(stage.median_ns / 1e9, 's')}",
                    style=f"width:{percent:.2f}%;{paint(stage.kind_label)}",
                )
            )
    return tag("div", *parts, class_="bar")
