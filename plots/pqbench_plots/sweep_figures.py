"""Figures that any sweep can give: throughput against batch, and against launch shape."""

from collections.abc import Iterator
from functools import partial

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from . import style
from .charts import Chart, Panel, Series
from .results import Results
from .row import OWN_IMPLEMENTATION, VARIANT_AXES, Row, fastest_by_batch, grouped, join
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


def throughput_curves(results: Results) -> Iterator[NamedFigure]:
    """A figure for each scheme, a panel for each op, a curve for each variant at its best shape."""
    for scheme, rows in grouped(results.timed, lambda row: row.scheme).items():
        ops = grouped(rows, lambda row: row.op)
        chart = Chart([Panel(op, BATCH, RATE, curves(op_rows)) for op, op_rows in ops.items()])
        yield f"throughput-{scheme}", chart_sheet(f"{scheme} on {results.device.name}", "", chart)


def curves(rows: list[Row]) -> list[Series]:
    """Each is named by its method, and by whichever axes tell that method's variants apart."""
    methods = grouped(rows, lambda row: join(row.plug_in, row.method))
    series = []
    for method, variants in methods.items():
        axes = [a for a in CURVE_AXES if len({getattr(row, a) for row in variants} - {None}) > 1]
        for names, alike in grouped(variants, partial(Row.names, axes=axes)).items():
            on_cpu = alike[0].backend == "cpu"
            label = join(method, names, "(CPU)" if on_cpu else None) or OWN_IMPLEMENTATION
            points = [(row.batch, row.rate) for row in fastest_by_batch(alike)]
            series.append(Series(label, points, is_aside=on_cpu))
    return series


def shape_maps(results: Results) -> Iterator[NamedFigure]:
    """A heat map for each implementation and batch that ran in more than one launch shape."""

    def title_of(row: Row) -> str:
        names = row.names(("scheme", "op", *NAMED_AXES))
        return f"{join(names, row.plug_in)}, batch {row.batch}"

    launched = (row for row in results.timed if row.grid and row.block and row.grid_requested)
    for title, rows in grouped(launched, title_of).items():
        if len({(row.grid, row.block) for row in rows}) > 1:
            yield (
                f"shapes-{title}",
                shape_map(pd.DataFrame(rows), f"{title}\n{results.device.name}"),
            )


def shape_map(rows: pd.DataFrame, title: str) -> Figure:
    # An automatic grid differs from block to block, so columns are what was asked for.
    order = rows.groupby("grid_requested")["grid"].max().sort_values().index
    rates = rows.pivot_table("ops_per_s", "block", "grid_requested", aggfunc="max")[order]
    values = rates.to_numpy()
    best = rows["ops_per_s"].max()

    figure = Figure(figsize=(7.5, 2 + 0.4 * min(len(rates), 16)), layout="constrained")
    axes = figure.add_subplot(xlabel="grid (blocks)", ylabel="block (threads)")
    axes.set_title(title, fontsize=9)
    image = axes.imshow(values, cmap=style.HEAT_MAP, origin="lower", aspect="auto", vmin=0)
    step = -(-len(order) // MAX_LABELLED_GRIDS)
    axes.set_xticks(range(0, len(order), step), list(order[::step]))
    axes.set_yticks(range(len(rates)), [f"{block:.0f}" for block in rates.index])
    for y, line in enumerate(values):
        for x, rate in enumerate(line):
            if rate == best or (step == 1 and not pd.isna(rate)):
                axes.annotate(
                    brief(rate) + (" *" if rate == best else ""),
                    (x, y),
                    ha="center",
                    va="center",
                    color="black" if rate > 0.55 * best else "white",
                    weight="bold" if rate == best else "normal",
                )
    figure.colorbar(
        image,
        label="operations per second (* the best)",
        format=FuncFormatter(lambda rate, _: brief(rate)),
    )
    return figure
