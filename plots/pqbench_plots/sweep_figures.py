"""Figures that any sweep can give: throughput against batch, and against launch shape."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from . import caveats, style
from .charts import Chart, Panel, Point, Series
from .gpus import Gpu
from .results import Results
from .row import OWN_IMPLEMENTATION, VARIANT_AXES, Row, fastest, fastest_by_batch, grouped, join
from .scales import BATCH, RATE
from .sheet import chart_sheet
from .units import brief

NamedFigure = tuple[str, Figure]

#: These tell two curves, or two heat maps, of one scheme and op apart.
NAMED_AXES = (*VARIANT_AXES, "keys", "scope")
#: A curve's label always has its method, and these only where they differ.
CURVE_AXES = tuple(axis for axis in NAMED_AXES if axis != "method")
#: A larger heat map has no room for a number in each cell.
MAX_LABELLED_GRIDS = 12
MAP_INCHES = 7.5


def throughput_curves(gpus: Sequence[Gpu]) -> Iterator[NamedFigure]:
    """A figure for each scheme, a panel for each op, a curve for each variant at its best shape."""
    schemes: dict[str, dict[str, list[Series]]] = {}
    for gpu in gpus:
        prefix = f"{gpu.letter}: " if len(gpus) > 1 else ""
        for (scheme, op), rows in grouped(gpu.results.timed, lambda r: (r.scheme, r.op)).items():
            named = (
                replace(s, label=prefix + s.label, is_baseline=prefix == "A: " and not s.is_aside)
                for s in curves(rows)
            )
            schemes.setdefault(scheme, {}).setdefault(op, []).extend(named)
    names = " and ".join(gpu.name + f" ({gpu.letter})" * (len(gpus) > 1) for gpu in gpus)
    for scheme, ops in schemes.items():
        chart = Chart([Panel(op, BATCH, RATE, series) for op, series in ops.items()])
        caption = caveats.sentences(chart.rows)
        yield f"throughput-{scheme}", chart_sheet(f"{scheme} on {names}", caption, chart)


def names_and_message(row: Row, axes: Sequence[str]) -> str:
    message = None if row.message_bytes is None else f"{row.message_bytes:,} B messages"
    return join(row.names(axes), message)


def curves(rows: list[Row]) -> list[Series]:
    """Each is named by its method, and by whichever axes tell that method's variants apart."""
    methods = grouped(rows, lambda row: join(row.plug_in, row.method))
    series = []
    for method, variants in methods.items():
        axes = [a for a in CURVE_AXES if len({getattr(row, a) for row in variants} - {None}) > 1]
        for names, alike in grouped(variants, partial(names_and_message, axes=axes)).items():
            on_cpu = alike[0].backend == "cpu"
            label = join(method, names, "(CPU)" if on_cpu else None) or OWN_IMPLEMENTATION
            points = [Point(row.batch, row.rate, (row,)) for row in fastest_by_batch(alike)]
            series.append(Series(label, points, is_aside=on_cpu))
    return series


def shape_maps(results: Results) -> Iterator[NamedFigure]:
    """A heat map for each implementation and batch that ran in more than one launch shape."""

    def title_of(row: Row) -> str:
        names = names_and_message(row, ("scheme", "op", *NAMED_AXES))
        return f"{join(names, row.plug_in, row.param)}, batch {row.batch}"

    launched = (row for row in results.timed if row.grid and row.block and row.grid_requested)
    for title, rows in grouped(launched, title_of).items():
        if len({(row.grid, row.block) for row in rows}) > 1:
            yield f"shapes-{title}", shape_map(rows, f"{title}\n{results.device.name}")


def shape_map(rows: list[Row], title: str) -> Figure:
    # An automatic grid differs from block to block, so columns are what was asked for.
    columns = grouped(rows, lambda row: row.grid_requested or "")
    grids = sorted(columns, key=lambda asked: max(row.grid or 0 for row in columns[asked]))
    blocks = sorted({row.block or 0 for row in rows})
    shapes = grouped(rows, lambda row: (row.grid_requested, row.block))
    cells = {
        (x, y): fastest(shapes[grid, block])
        for x, grid in enumerate(grids)
        for y, block in enumerate(blocks)
        if (grid, block) in shapes
    }
    best = fastest(cells.values())
    values = [[math.nan] * len(grids) for _ in blocks]
    for (x, y), row in cells.items():
        values[y][x] = row.rate

    figure = Figure(figsize=(MAP_INCHES, 2 + 0.4 * min(len(blocks), 16)), layout="constrained")
    axes = figure.add_subplot(xlabel="grid (blocks)", ylabel="block (threads)")
    axes.set_title(title, fontsize=9)
    image = axes.imshow(
        values, cmap=style.HEAT_MAP, origin="lower", aspect="auto", vmin=0, vmax=best.rate
    )
    step = -(-len(grids) // MAX_LABELLED_GRIDS)
    axes.set_xticks(range(0, len(grids), step), grids[::step])
    axes.set_yticks(range(len(blocks)), map(str, blocks))
    for place, row in cells.items():
        is_best = row is best and row.is_ranked
        rate = brief(row.rate) if is_best or step == 1 else ""
        if text := rate + caveats.mark(row) + (" *" if is_best else ""):
            axes.annotate(
                text,
                place,
                ha="center",
                va="center",
                color="black" if row.rate > 0.55 * best.rate else "white",
                weight="bold" if is_best else "normal",
            )
    figure.colorbar(
        image,
        label="operations per second (* the best)",
        format=FuncFormatter(lambda rate, _: brief(rate)),
    )
    if said := caveats.sentences(cells.values()):
        lines = style.wrap(said, 0.95 * MAP_INCHES * style.POINTS_PER_INCH, style.CAPTION_PT)
        figure.supxlabel("\n".join(lines), size=style.CAPTION_PT, color=style.MUTED)
    return figure
