"""Figures that any sweep can give: throughput against batch, and against launch shape."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from . import style
from .results import NAME_FIELDS, VARIANT_FIELDS, Results

NamedFigure = tuple[str, Figure]

PANELS_ACROSS = 3
#: A larger heat map has no room for a number in each cell.
MAX_LABELLED_GRIDS = 12


def variant_labels(rows: pd.DataFrame) -> "pd.Series[str]":
    """Each row's method, and whichever other names tell that method's variants apart."""
    labels = rows["method"].copy()
    for field in VARIANT_FIELDS[1:]:
        varies = rows.groupby(["op", "method"])[field].transform("nunique") > 1
        labels += (" " + rows[field]).where(varies, "")
    return labels.str.strip().replace("", "pqbench")


def throughput_curves(results: Results) -> Iterator[NamedFigure]:
    """A figure for each scheme, a panel for each op, a curve for each variant at its best shape."""
    for scheme, rows in results.timed.groupby("scheme", sort=False):
        rows = rows.assign(label=variant_labels(rows))
        labels = list(rows["label"].unique())
        count = rows["op"].nunique()
        across = min(count, PANELS_ACROSS)
        down = -(-count // across)
        figure = Figure(figsize=(1.5 + 3.3 * across, 0.4 + 3.2 * down), layout="constrained")
        figure.suptitle(f"{scheme} on {results.device}")
        for index, (op, op_rows) in enumerate(rows.groupby("op", sort=False)):
            axes = figure.add_subplot(down, across, index + 1, title=str(op))
            draw_curves(axes, op_rows, labels)
        yield f"throughput-{scheme}", figure


def draw_curves(axes: Axes, rows: pd.DataFrame, labels: list[str]) -> None:
    for label, variant in rows.groupby("label", sort=False):
        best = variant.groupby("batch")["ops_per_s"].max()
        index = labels.index(str(label))
        axes.plot(
            best.index,
            best.to_numpy(),
            label=label,
            color=style.COLOURS[index % len(style.COLOURS)],
            marker=style.MARKERS[index % len(style.MARKERS)],
            markersize=4,
        )
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda batch, _: f"{batch:,.0f}"))
    axes.xaxis.set_major_locator(LogLocator(base=2, numticks=5))
    if rows["ops_per_s"].max() > 30 * rows["ops_per_s"].min():
        axes.set_yscale("log")
        axes.yaxis.set_minor_formatter(NullFormatter())
    else:
        axes.set_ylim(0, 1.1 * rows["ops_per_s"].max())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda rate, _: style.format_rate(rate)))
    axes.set(xlabel="batch", ylabel="operations a second")
    axes.grid()
    axes.legend(loc="lower right")


def shape_maps(results: Results) -> Iterator[NamedFigure]:
    """A heat map for each implementation and batch that ran in more than one launch shape."""
    for _, rows in results.timed.groupby([*NAME_FIELDS, "batch"], sort=False):
        if len(rows.drop_duplicates(["grid", "block"])) > 1:
            first = rows.iloc[0]
            names = " ".join(first[field] for field in NAME_FIELDS[:-1] if first[field])
            title = f"{names}, batch {first['batch']:.0f}"
            yield f"shapes-{title}", shape_map(rows, f"{title}\n{results.device}")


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
                    style.format_rate(rate) + (" *" if rate == best else ""),
                    (x, y),
                    ha="center",
                    va="center",
                    color="black" if rate > 0.55 * best else "white",
                    weight="bold" if rate == best else "normal",
                )
    figure.colorbar(
        image,
        label="operations a second (* the best)",
        format=FuncFormatter(lambda rate, _: style.format_rate(rate)),
    )
    return figure
