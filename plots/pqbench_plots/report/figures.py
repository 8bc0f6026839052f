"""The parts of the report that hold pictures: throughput against latency, and the papers."""

import base64
import io
from collections.abc import Iterator, Sequence

from .. import caveats
from ..charts import Chart
from ..gpus import Gpu
from ..panel import Panel, Point, Series
from ..papers import Exhibit, exhibits
from ..row import Row, fastest_by_batch, grouped, natural_order
from ..scales import LATENCY, RATE
from ..table import Html
from ..throughput import FEWEST_BATCHES
from ..units import counted
from .markup import html_table, note, tag, void_tag

PIXELS_PER_INCH = 110


def picture(chart: Chart, description: str) -> Html:
    """As an image, an SVG can run nothing, and shares no names with the page."""
    svg = io.BytesIO()
    chart.draw().savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    source = "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
    width = round(PIXELS_PER_INCH * chart.width_inches)
    return tag("div", void_tag("img", src=source, alt=description, width=width), class_="scrolls")


def throughput_against_latency(gpus: Sequence[Gpu]) -> Iterator[Html]:
    schemes: dict[str, dict[str, list[Series]]] = {}
    for gpu in gpus:
        ranked = (row for row in gpu.results.timed if row.is_ranked)
        kinds = grouped(ranked, lambda row: (row.workload, row.backend))
        for (workload, _), rows in kinds.items():
            if len(best := fastest_by_batch(rows)) >= FEWEST_BATCHES:
                series = frontier(best, gpu.name if len(gpus) > 1 else "")
                schemes.setdefault(workload.scheme, {}).setdefault(workload.op, []).append(series)

    if not schemes:
        yield note(f"This needs a workload measured at {FEWEST_BATCHES} or more values of --batch.")
        return
    yield note("Each point is the fastest row at one batch size. Up and to the left is better.")
    figures = []
    for scheme in sorted(schemes, key=natural_order):
        chart = Chart([Panel(op, LATENCY, RATE, series) for op, series in schemes[scheme].items()])
        description = f"Throughput against latency of {scheme}"
        caption = tag("figcaption", caveats.sentences(chart.rows))
        figures.append(tag("figure", tag("h3", scheme), picture(chart, description), caption))
    yield tag("div", *figures, class_="abreast")


def frontier(rows: list[Row], gpu_name: str) -> Series:
    on_cpu = rows[0].backend == "cpu"
    words = [gpu_name, "portable reference" if on_cpu else "" if gpu_name else "GPU"]
    label = ", ".join(filter(None, [*words, *rows[0].workload.conditions]))
    points = [Point(row.latency_ns / 1e9, row.rate, (row,)) for row in rows]
    return Series(label, points, is_aside=on_cpu)


def paper_exhibits(gpus: Sequence[Gpu]) -> Iterator[Html]:
    undrawn = []
    for versions in zip(*(exhibits(gpu.results) for gpu in gpus), strict=True):
        drawn = [(gpu, x) for gpu, x in zip(gpus, versions, strict=True) if x.can_be_drawn]
        if not drawn:
            undrawn.append(versions[0].name)
            continue
        yield tag("h3", versions[0].design.title, id=versions[0].name)
        figures = (exhibit_figure(x, gpu.name if len(gpus) > 1 else "") for gpu, x in drawn)
        yield tag("div", *figures, class_="abreast")
    if undrawn:
        yield note(f"No rows for {', '.join(undrawn)}. --config papers measures them all.")


def exhibit_figure(exhibit: Exhibit, gpu_name: str) -> Html:
    design = exhibit.design
    body = [picture(design.chart, design.title)] if design.chart else map(html_table, design.tables)
    caption: list[object] = [exhibit.caption]
    if lacking := exhibit.lacking:
        summary = tag("summary", f"The {counted(len(lacking), 'configuration')} without an ok row")
        caption.append(tag("details", summary, *(tag("code", flags) for flags in lacking)))
    heading = tag("h4", gpu_name) if gpu_name else ""
    return tag("figure", heading, *body, tag("figcaption", *caption))
