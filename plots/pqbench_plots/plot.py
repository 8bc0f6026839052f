"""`pqbench plot`: a folder of figures and tables from one result file."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from . import style
from .errors import UsageError, notice, printable
from .papers import Exhibit, exhibits
from .results import Results
from .sheet import chart_sheet, table_sheet
from .sweep_figures import shape_maps, throughput_curves
from .table_text import as_csv, as_latex, as_markdown, markdown_text
from .units import counted

INDEX_NAME = "papers"
LONGEST_STEM = 200


class Folder:
    """Prints the path of each file that it writes, and counts those that were there before."""

    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.written: set[Path] = set()
        self.replaced = 0

    def save_figure(self, name: str, figure: Figure) -> None:
        for extension in ("png", "pdf"):
            figure.savefig(self.claim(name, extension))

    def save_text(self, name: str, extension: str, text: str) -> None:
        self.claim(name, extension).write_text(text, encoding="utf-8")

    def claim(self, name: str, extension: str) -> Path:
        """The name may come from a result file, so it is made safe, and then unique."""
        stem = re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-")[:LONGEST_STEM]
        path, copies = self.path / f"{stem}.{extension}", 1
        while path in self.written:
            copies += 1
            path = self.path / f"{stem}-{copies}.{extension}"
        self.written.add(path)
        self.replaced += path.exists()
        print(printable(path))
        return path


def plot(results: Results, output: Path) -> None:
    style.apply()
    if not results.timed:
        raise UsageError(f"{results.path}: nothing to draw: it has no timed row with status ok")
    for warning in results.warnings:
        notice(warning)
    if left_out := len(results.rows) - len(results.timed):
        notice(f"{left_out} rows are not drawn: they are untimed, or their status is not ok")

    folder = Folder(output)
    plot_papers(results, folder)
    for name, figure in throughput_curves(results):
        folder.save_figure(name, figure)
    maps = 0
    for name, figure in shape_maps(results):
        folder.save_figure(name, figure)
        maps += 1
    if maps == 0:
        notice("no heat map: that needs a sweep over several values of --grid or --block")
    if folder.replaced:
        notice(f"replaced {counted(folder.replaced, 'file')} in {output}")


def plot_papers(results: Results, folder: Folder) -> None:
    every = exhibits(results)
    drawn = [exhibit for exhibit in every if exhibit.can_be_drawn]
    if not drawn:
        notice("no paper's table or figure is drawn: `pqbench sweep --config papers` measures them")
        return
    for exhibit in drawn:
        save_exhibit(exhibit, folder)
    folder.save_text(INDEX_NAME, "md", "\n\n".join(index_paragraphs(every)) + "\n")

    if partial := [exhibit.name for exhibit in drawn if exhibit.lacking]:
        notice(f"drawn with gaps: {', '.join(partial)}")
    if absent := [exhibit.name for exhibit in every if not exhibit.can_be_drawn]:
        notice(f"not drawn: {', '.join(absent)}")
    if partial or absent:
        notice(f"{folder.path / INDEX_NAME}.md names each configuration that the file lacks")


def save_exhibit(exhibit: Exhibit, folder: Folder) -> None:
    name, design, caption = exhibit.name, exhibit.design, exhibit.caption
    if design.chart:
        title = f"{design.title}, on {exhibit.sources.results.device.name}"
        folder.save_figure(name, chart_sheet(title, caption, design.chart))
        return
    folder.save_figure(name, table_sheet(design.title, caption, design.tables))
    folder.save_text(name, "csv", as_csv(design.tables))
    folder.save_text(name, "md", as_markdown(design.title, caption, design.tables))
    folder.save_text(name, "tex", as_latex(name, design.title, caption, design.tables))


def index_paragraphs(every: Sequence[Exhibit]) -> Iterator[str]:
    yield "# The papers' tables and figures"
    for exhibit in every:
        yield f"## {exhibit.design.title}"
        if exhibit.can_be_drawn:
            yield f"[{exhibit.name}]({exhibit.name}.png). {markdown_text(exhibit.caption)}"
        else:
            yield "Not drawn."
        if exhibit.lacking:
            yield f"The file has no ok row for these. `--config {exhibit.paper}` runs them."
            yield "\n".join(f"    {flags}" for flags in exhibit.lacking)
