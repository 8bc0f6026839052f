"""Throughput against batch, which any sweep can give."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from . import caveats
from .charts import Chart
from .gpus import Gpu
from .panel import Panel, Point, Series
from .row import (
    OWN_IMPLEMENTATION,
    USUAL_MESSAGE_BYTES,
    VARIANT_AXES,
    Row,
    Workload,
    fastest_by_batch,
    grouped,
    join,
)
from .scales import BATCH, RATE
from .sheet import Picture, chart_sheet

#: A curve's label always has its method, and these only where they differ.
CURVE_AXES = tuple(axis for axis in VARIANT_AXES if axis != "method")
#: Fewer batches make no curve worth drawing.
FEWEST_BATCHES = 3


def throughput_pictures(gpus: Sequence[Gpu]) -> Iterator[tuple[str, Picture]]:
    names = " and ".join(gpu.name + f" ({gpu.letter})" * (len(gpus) > 1) for gpu in gpus)
    for scheme, chart in throughput_charts(gpus).items():
        caption = caveats.sentences(chart.rows)
        yield f"throughput-{scheme}", chart_sheet(f"{scheme} on {names}", caption, chart)


def throughput_charts(gpus: Sequence[Gpu]) -> dict[str, Chart]:
    """One for each scheme. It has a panel for each workload, so that no panel mixes work."""
    schemes: dict[str, dict[Workload, list[Series]]] = {}
    for gpu in gpus:
        prefix = f"{gpu.letter}: " if len(gpus) > 1 else ""
        for workload, rows in grouped(gpu.results.timed, lambda row: row.workload).items():
            named = (
                replace(s, label=prefix + s.label, is_baseline=prefix == "A: " and not s.is_aside)
                for s in curves(rows)
            )
            schemes.setdefault(workload.scheme, {}).setdefault(workload, []).extend(named)
    return {
        scheme: Chart([panel(workload, series[workload]) for workload in like_with_like(series)])
        for scheme, series in schemes.items()
    }


def like_with_like(series: dict[Workload, list[Series]]) -> list[Workload]:
    """Workloads of the same conditions stand together, and their ops in the file's order. The
    usual length of message comes first, since `keygen` belongs with it."""
    return sorted(series, key=lambda w: (w.message_bytes != USUAL_MESSAGE_BYTES, w._replace(op="")))


def panel(workload: Workload, series: Sequence[Series]) -> Panel:
    batches = sorted({point.x for each in series for point in each.points})
    if len(batches) >= FEWEST_BATCHES:
        return Panel(workload.task, BATCH, RATE, series)
    bars = [
        replace(each, points=[point._replace(x=batches.index(point.x)) for point in each.points])
        for each in series
    ]
    rate = replace(RATE, base=None) if len(batches) == 1 else RATE
    return Panel(workload.task, BATCH, rate, bars, [f"{batch:,}" for batch in batches])


def curves(rows: list[Row]) -> list[Series]:
    """Of one workload: each variant at its best launch shape. It is named by its method, and by
    whichever axes tell that method's variants apart."""
    methods = grouped(rows, lambda row: (join(row.plug_in, row.method), row.backend == "cpu"))
    series = []
    for (method, on_cpu), variants in methods.items():
        axes = [a for a in CURVE_AXES if len({getattr(row, a) for row in variants} - {None}) > 1]
        for names, alike in grouped(variants, partial(Row.names, axes=axes)).items():
            label = join(method, names, "(CPU)" if on_cpu else None) or OWN_IMPLEMENTATION
            points = [Point(row.batch, row.rate, (row,)) for row in fastest_by_batch(alike)]
            coloured_by = method or alike[0].names(("reduction", "matvec"))
            series.append(Series(label, points, is_aside=on_cpu, method=coloured_by))
    return series
