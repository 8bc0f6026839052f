"""Throughput against launch shape: a heat map of grid against block."""

import math
from collections.abc import Iterator, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from . import caveats, flat, style
from .charts import add_axes
from .results import Results
from .row import VARIANT_AXES, Row, fastest, grouped, join
from .sheet import Picture, drawing_sheet
from .table_text import records_as_csv
from .units import brief

#: Fewer launch shapes than this show no pattern.
FEWEST_CELLS = 4
#: A larger heat map has no room for a number in each cell.
MAX_LABELLED_GRIDS = 12
MAP_INCHES = 7.5
#: In inches, around the cells. The scale of colours stands on the right.
LEFT, RIGHT, ABOVE, BELOW = 0.75, 1.25, 0.3, 0.5


def shape_maps(results: Results) -> Iterator[tuple[str, Picture]]:
    """One for each implementation and batch that ran in enough launch shapes."""

    def name_of(row: Row) -> str:
        names = row.names(("scheme", "op", *VARIANT_AXES, "keys", "scope"))
        message = None if row.message_bytes is None else f"{row.message_bytes} B messages"
        return f"shapes-{join(names, message, row.plug_in, row.param)}, batch {row.batch}"

    launched = (row for row in results.timed if row.grid and row.block and row.grid_requested)
    for name, rows in grouped(launched, name_of).items():
        if len({(row.grid, row.block) for row in rows}) >= FEWEST_CELLS:
            heat_map, first = HeatMap(rows), rows[0]
            variant = join(first.plug_in, first.names(VARIANT_AXES), first.param)
            title = f"{first.scheme} by {variant}, on {results.device.name}"
            shown = list(heat_map.cells.values())
            csv = records_as_csv(flat.ROW_COLUMNS, (flat.row_record(results, r) for r in shown))
            yield name, drawing_sheet(title, caveats.sentences(shown), heat_map, csv)


class HeatMap:
    def __init__(self, rows: Sequence[Row]) -> None:
        # An automatic grid differs from block to block, so columns are what was asked for.
        columns = grouped(rows, lambda row: row.grid_requested or "")
        self.grids = sorted(columns, key=lambda asked: max(row.grid or 0 for row in columns[asked]))
        self.blocks = sorted({row.block or 0 for row in rows})
        shapes = grouped(rows, lambda row: (row.grid_requested, row.block))
        self.cells = {
            (x, y): fastest(shapes[grid, block])
            for x, grid in enumerate(self.grids)
            for y, block in enumerate(self.blocks)
            if (grid, block) in shapes
        }
        self.size_inches = MAP_INCHES, 1.8 + 0.4 * min(len(self.blocks), 16)

    def draw_on(self, figure: Figure, left: float, top: float) -> None:
        best = fastest(self.cells.values())
        values = [[math.nan] * len(self.grids) for _ in self.blocks]
        for (x, y), row in self.cells.items():
            values[y][x] = row.rate

        width, height = MAP_INCHES - LEFT - RIGHT, self.size_inches[1] - ABOVE - BELOW
        bottom = top - ABOVE - height
        axes = add_axes(figure, left + LEFT, bottom, width, height)
        axes.set(xlabel="grid (blocks)", ylabel="block (threads)")
        axes.set_title(f"{best.workload.task}, batch {best.batch:,}", y=1)
        image = axes.imshow(
            values, cmap=style.HEAT_MAP, origin="lower", aspect="auto", vmin=0, vmax=best.rate
        )
        step = -(-len(self.grids) // MAX_LABELLED_GRIDS)
        axes.set_xticks(range(0, len(self.grids), step), self.grids[::step])
        axes.set_yticks(range(len(self.blocks)), map(str, self.blocks))
        for place, row in self.cells.items():
            is_best = row is best and row.is_ranked
            rate = brief(row.rate) if is_best or step == 1 else ""
            if text := rate + caveats.mark(row) + (" *" if is_best else ""):
                colour = "black" if row.rate > 0.55 * best.rate else "white"
                axes.text(*place, text, ha="center", va="center", color=colour)
        figure.colorbar(
            image,
            cax=add_axes(figure, left + LEFT + width + 0.2, bottom, 0.15, height),
            label="operations per second\n(* the best)",
            format=FuncFormatter(lambda rate, _: brief(rate)),
        )
