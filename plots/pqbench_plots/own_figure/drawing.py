"""Draws the user's own figure, and writes its numbers beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from .. import caveats, flat, scales
from ..charts import Chart
from ..errors import UsageError
from ..gpus import Gpu
from ..looks import MOST_IN_A_LEGEND
from ..panel import Panel, Point, Series
from ..row import AMOUNT_AXES, VARIANT_AXES, Row, join, natural_order
from ..sheet import Picture, drawing_sheet
from ..table_text import records_as_csv
from .request import GPU, RATE, Request
from .series import WORK_AXES, Item, Layout, best_of, lay_out

#: For a figure of one panel.
LONE_PANEL_INCHES = (7.0, 3.8)
MOST_CATEGORIES = 60


def own_figure(gpus: Sequence[Gpu], request: Request) -> Picture:
    layout = lay_out(gpus, request, MOST_IN_A_LEGEND)
    chart = own_chart(layout, request)
    names = ", ".join(gpu.name for gpu in gpus if gpu.results.timed)
    heading = f"{request.y.capitalize()} against {request.x}"
    title = f"{heading}, on {names}"
    caption = " ".join(caption_sentences(layout, chart, request))
    csv = records_as_csv(("panel", "series", *flat.ROW_COLUMNS), records(layout, request))
    return drawing_sheet(title, caption, chart, csv)


def own_chart(layout: Layout, request: Request) -> Chart:
    # What all the rows share stands in each panel, since the PDF has no other title.
    panels = [
        panel(", ".join(filter(None, [title, *layout.common])), series, request)
        for title, series in layout.panels.items()
    ]
    differing = [a for a in layout.work_axes if any(varies(s, a) for s in layout.panels.values())]
    note = f"The series do different work: they differ in {', '.join(differing)}"
    chart = Chart(panels, legend_note=note if differing else "")
    return replace(chart, panel_inches=LONE_PANEL_INCHES) if len(panels) == 1 else chart


def varies(series: dict[str, dict[str, list[Item]]], axis: str) -> bool:
    items = (choices[0] for points in series.values() for choices in points.values())
    return len({item.word(axis, is_asked=False) for item in items}) > 1


def ordered(values: Sequence[str], request: Request) -> list[str]:
    """GPUs and operations keep the order of the files."""
    unique = list(dict.fromkeys(values))
    return unique if request.x in (GPU, "op") else sorted(unique, key=natural_order)


def panel(title: str, series: dict[str, dict[str, list[Item]]], request: Request) -> Panel:
    xs = ordered([x for points in series.values() for x in points], request)
    # A logarithmic axis has no place for the empty message, and one value makes no curve.
    is_numeric = request.x in AMOUNT_AXES and "0" not in xs and len(xs) > 1
    if not is_numeric and len(xs) > MOST_CATEGORIES:
        raise UsageError(f"{len(xs):,} values of {request.x} are too many for one figure")
    places = {x: int(x) if is_numeric else index for index, x in enumerate(xs)}
    has_rivals = len({c[0].gpu.letter for points in series.values() for c in points.values()}) > 1
    drawn = []
    for label, points in series.items():
        rows = {places[x]: best_of(choices).row for x, choices in points.items()}
        on_cpu = all(row.backend == "cpu" for row in rows.values())
        on_first_gpu = all(choices[0].gpu.letter == "A" for choices in points.values())
        marks = [point(x, rows[x], request) for x in sorted(rows)]
        is_baseline = on_first_gpu and has_rivals and not on_cpu
        drawn.append(Series(label, marks, on_cpu, is_baseline, method_of(rows.values(), request)))
    x_axis = scales.Axis(request.x, base=2) if is_numeric else scales.Axis(request.x)
    y_axis = scales.RATE if request.y == RATE else scales.LATENCY
    return Panel(title, x_axis, y_axis, drawn, () if is_numeric else xs)


def method_of(rows: Iterable[Row], request: Request) -> str | None:
    """Only a plug-in's series, or one asked for by its method, has a colour of its own."""
    first = next(iter(rows))
    if "method" in request.by or (first.plug_in and request.x != "implementation"):
        return join(first.plug_in, first.method)
    return None


def point(x: float, row: Row, request: Request) -> Point:
    def y_of(time_ns: float) -> float:
        return row.rate * row.latency_ns / time_ns if request.y == RATE else time_ns / 1e9

    interval = limit = None
    if row.ci_low_ns and row.ci_high_ns:
        low, high = sorted(map(y_of, (row.ci_low_ns, row.ci_high_ns)))
        interval = low, high
    if row.share_of_limit:
        limit = y_of(row.latency_ns * row.share_of_limit)
    return Point(x, y_of(row.latency_ns), (row,), interval, limit)


def caption_sentences(layout: Layout, chart: Chart, request: Request) -> Iterator[str]:
    hidden = [
        axis
        for axis in (*VARIANT_AXES, "param", *AMOUNT_AXES)
        if any(len({item.word(axis, True) for item in c}) > 1 for c in layout.choices)
    ]
    if hidden:
        yield f"Each point is the fastest over {', '.join(hidden)}; the CSV says which."
    if request.x in WORK_AXES and len({c[0].word(request.x, False) for c in layout.choices}) > 1:
        yield f"The work differs with {request.x}."
    rows = chart.rows
    with_interval = [row for row in rows if row.ci_low_ns and row.ci_high_ns]
    if with_interval:
        yield "Whiskers are 95% intervals of the median."
        if any(row.rounds == 1 for row in with_interval):
            yield "Those of a single round leave out how runs vary."
    if not with_interval:
        yield "These rows have no intervals."
    elif len(with_interval) < len(rows):
        yield f"{len(rows) - len(with_interval):,} of the {len(rows):,} points have none."
    if bounds := sorted({row.bound or "unnamed" for row in rows if row.share_of_limit}):
        yield f"Dotted lines are the limits that the GPU's peaks set ({', '.join(bounds)})."
    if said := caveats.sentences(rows):
        yield said


def records(layout: Layout, request: Request) -> Iterator[flat.Record]:
    for title, series in layout.panels.items():
        for label, points in series.items():
            for x in ordered(list(points), request):
                item = best_of(points[x])
                yield {
                    "panel": title,
                    "series": label,
                    **flat.row_record(item.gpu.results, item.row),
                }
