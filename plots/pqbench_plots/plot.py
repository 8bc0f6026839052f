"""`pqbench plot`: a folder of figures and tables from result files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from . import style
from .errors import UsageError, notice
from .gpus import Gpu, name_gpus
from .heat_map import FEWEST_CELLS, shape_maps
from .latex import as_latex
from .output import Folder, safe_stem
from .own_figure.drawing import own_figure
from .own_figure.request import Request
from .papers import Exhibit, exhibits
from .results import Results
from .sheet import chart_sheet, table_sheet
from .table_text import as_markdown, markdown_text
from .throughput import throughput_pictures
from .units import counted

INDEX_NAME = "papers"


def plot(files: Sequence[Results], output: Path, request: Request | None) -> None:
    if not any(results.timed for results in files):
        names = ", ".join(str(results.path) for results in files)
        raise UsageError(f"{names}: nothing to draw: there is no timed row with status ok")
    style.apply()
    gpus = name_gpus(files)
    # First, so that a request that cannot be met leaves nothing but its one line.
    own = own_figure(gpus, request) if request else None
    for results in files:
        for warning in results.warnings:
            notice(warning)
    if left_out := sum(len(results.rows) - len(results.timed) for results in files):
        notice(f"{left_out} rows are not drawn: they are untimed, or their status is not ok")

    folders = [Folder(output)]
    if request and own:
        folders[0].save_picture(request.name, own)
    elif len(gpus) == 1:
        plot_papers(files[0], folders[0])
        plot_throughput(gpus, folders[0])
        plot_shapes(files[0], folders[0])
    else:
        plot_throughput(gpus, folders[0])
        for gpu in gpus:
            folders.append(Folder(output / safe_stem(f"{gpu.letter} {gpu.results.path.stem}")))
            plot_papers(gpu.results, folders[-1])
            plot_shapes(gpu.results, folders[-1])
    if replaced := sum(folder.replaced for folder in folders):
        notice(f"replaced {counted(replaced, 'file')} in {output}")


def plot_throughput(gpus: Sequence[Gpu], folder: Folder) -> None:
    for name, picture in throughput_pictures(gpus):
        folder.save_picture(name, picture)


def plot_shapes(results: Results, folder: Folder) -> None:
    maps = 0
    for name, picture in shape_maps(results):
        folder.save_picture(name, picture)
        maps += 1
    if maps == 0:
        need = f"that needs {FEWEST_CELLS} or more combinations of --grid and --block"
        notice(f"{results.path}: no heat map: {need}")


def plot_papers(results: Results, folder: Folder) -> None:
    every = exhibits(results)
    drawn = [exhibit for exhibit in every if exhibit.can_be_drawn]
    if not drawn:
        way = "`pqbench sweep --config papers` measures them"
        notice(f"{results.path}: no paper's table or figure is drawn: {way}")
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
        folder.save_picture(name, chart_sheet(title, caption, design.chart))
        return
    folder.save_picture(name, table_sheet(design.title, caption, design.tables, design.csv))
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
