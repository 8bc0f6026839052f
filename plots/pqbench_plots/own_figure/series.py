"""Sorts rows into panels and series, so that no series joins rows that do different work."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import UsageError, notice
from ..gpus import Gpu
from ..row import AMOUNT_AXES, MESSAGE_BYTES, Row, fastest, flag_of, natural_order
from ..units import counted
from .request import GPU, LATENCY, Request

#: Whatever `--by` says, rows that differ in these never share a series.
WORK_AXES = ("scheme", "op", "precision", "keys", "scope", MESSAGE_BYTES)
MAKER_AXES = (GPU, "backend", "implementation")
#: Tried in turn, until no panel has more series than there are colours.
PANEL_SPLITS = ((), ("op",), ("scheme",), ("scheme", "op"))
MOST_PANELS, MOST_SERIES = 120, 42


@dataclass(frozen=True)
class Item:
    gpu: Gpu
    row: Row

    def value(self, axis: str) -> str:
        """Empty if the axis does not apply to the row."""
        return self.gpu.name if axis == GPU else self.row.text_of(axis)

    def word(self, axis: str, is_asked: bool) -> str:
        """How a legend names its value. Of an axis not asked for, only what changes the work."""
        if axis == MESSAGE_BYTES:
            return self.value(axis) and f"{self.row.message_bytes:,} B messages"
        if axis in AMOUNT_AXES:
            asked = getattr(self.row, f"{axis}_requested", None) or self.value(axis)
            return asked and f"{axis} {asked}"
        if is_asked:
            return self.value(axis)
        workload = self.row.workload
        return {
            "precision": "int8 input" * workload.takes_bytes,
            "keys": "shared key" * workload.shares_key,
            "scope": "with copies" * workload.times_copies,
            "backend": "CPU" * (self.row.backend == "cpu"),
            "implementation": self.row.plug_in or "",
        }.get(axis, self.value(axis))


#: By a panel's title, then by a series' label, then by x.
Panels = dict[str, dict[str, dict[str, list[Item]]]]


@dataclass(frozen=True)
class Layout:
    panels: Panels
    #: What all the rows have in common, for the title.
    common: list[str]
    #: The axes other than x along which the work may differ.
    work_axes: list[str]

    @property
    def choices(self) -> list[list[Item]]:
        """For each point, the rows that it is the best of."""
        return [c for panel in self.panels.values() for s in panel.values() for c in s.values()]


def best_of(items: Sequence[Item]) -> Item:
    row = fastest(item.row for item in items)
    return next(item for item in items if item.row is row)


def lay_out(gpus: Sequence[Gpu], request: Request, colours: int) -> Layout:
    timed = [Item(gpu, row) for gpu in gpus for row in gpu.results.timed]
    items = [item for item in timed if item.value(request.x)]
    if not items:
        raise UsageError(f"--x: no selected row has a value for {request.x}")
    if left_out := len(timed) - len(items):
        notice(f"not drawn: {counted(left_out, 'row')} with no {request.x}")

    # A larger batch is more work, so times cannot be held against each other across batches.
    work = (*WORK_AXES, *(["batch"] if request.y == LATENCY else []))
    unasked = [a for a in (*MAKER_AXES, *work) if a != request.x and a not in request.by]
    words = {axis: {item.word(axis, is_asked=False) for item in items} for axis in unasked}
    varied = [axis for axis in unasked if len(words[axis]) > 1]
    common = [word for a in unasked if a not in (*varied, GPU) for word in words[a] if word]

    def split(panel_axes: Sequence[str]) -> Panels:
        apart = [axis for axis in panel_axes if axis in varied]
        named = [axis for axis in (*varied, *request.by) if axis not in apart]
        panels: Panels = {}
        for item in items:
            title = " ".join(item.value(axis) for axis in apart)
            label = ", ".join(filter(None, (item.word(a, a in request.by) for a in named)))
            series = panels.setdefault(title, {}).setdefault(label or item.gpu.name, {})
            series.setdefault(item.value(request.x), []).append(item)
        return panels

    for panel_axes in PANEL_SPLITS:
        panels = split(panel_axes)
        if max(map(len, panels.values())) <= colours:
            break
    if len(panels) > MOST_PANELS or max(map(len, panels.values())) > MOST_SERIES:
        count = sum(map(len, panels.values()))
        flags = ", ".join(flag_of(axis) for axis in (*varied, *request.by) if axis != GPU)
        raise UsageError(f"{count:,} series are too many for one figure: narrow {flags}")
    if "scheme" in panel_axes:
        panels = dict(sorted(panels.items(), key=lambda p: natural_order(p[0].split(" ")[0])))
    return Layout(panels, common, [axis for axis in work if axis != request.x])
