"""`plot` draws what a file has, and names what it lacks."""

import re
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from pqbench_plots.gpus import name_gpus
from pqbench_plots.latex import as_latex
from pqbench_plots.output import Folder
from pqbench_plots.papers import exhibits
from pqbench_plots.plot import plot_papers
from pqbench_plots.results import load
from pqbench_plots.throughput import throughput_pictures

from .latex import compile_latex, needs_latex
from .made_up import PAPERS_RUN, SAMPLE_PATH, row

TABLES = [
    "claims",
    *(f"convkyber-table{n}" for n in (3, 5, 6, 7, 8, 9)),
    "convkyber-registers",
    *(f"tensorcrypto-table{n}" for n in range(3, 10)),
    *(f"dpcrypto-table{n}" for n in range(3, 9)),
    *(f"kybermat-table{n}" for n in range(1, 5)),
    *("k2red-reduction", "k2red-kem"),
]
FIGURES = ["convkyber-figure18", "tensorcrypto-figure7", "tensorcrypto-figure8"]
PICTURE = ("png", "pdf", "csv")
SHAPES = [row(block=block) for block in (32, 64, 128, 256)]


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_the_stored_run_gives_every_table_and_figure_and_lacks_nothing(capsys, monkeypatch):
    # Rendering takes a minute, and the manual's example of `plot` does it for this very file.
    monkeypatch.setattr(Figure, "savefig", lambda _, path, **options: path.touch())
    results = load(PAPERS_RUN)
    assert [flags for exhibit in exhibits(results) for flags in exhibit.lacking] == []
    plot_papers(results, Folder(Path("out")))
    assert not capsys.readouterr().err
    assert names_in("out") == {
        "papers.md",
        *(f"{name}.{kind}" for name in TABLES for kind in ("png", "pdf", "csv", "md", "tex")),
        *(f"{name}.{kind}" for name in FIGURES for kind in PICTURE),
    }


def test_a_plain_sweep_gives_curves_and_heat_maps(pqbench):
    Path("r.json").write_text(SAMPLE_PATH.read_text())
    printed = pqbench("plot r.json")
    shapes = "shapes-kyber-768-ntt-butterfly-int16-plantard-device-batch"
    stems = ["throughput-kyber-768", f"{shapes}-4096", f"{shapes}-65536"]
    assert names_in("figures") == {f"{stem}.{kind}" for stem in stems for kind in PICTURE}
    assert {Path(path).name for path in printed.out.split()} == names_in("figures")
    assert "--config papers" in printed.err


@pytest.mark.filterwarnings("ignore:Glyph")
def test_gaps_are_named_and_odd_names_stay_in_the_folder(pqbench, write):
    axes = {"scheme": "ntruhps2048509", "method": "tensor", "keys": "shared", "batch": 2}
    rows = [row(**axes), row(status="failed"), row(scheme=r"../$\oops$"), row(scheme="oops")]
    write("r.json", rows, name=r"$\frac$ 漢")
    notices = pqbench("plot r.json -o out").err
    assert "1 rows are not drawn" in notices
    assert "drawn with gaps: tensorcrypto-figure7\n" in notices
    assert "not drawn: claims, convkyber-table3, " in notices
    assert "--op decaps --method tensor\n" in Path("out/papers.md").read_text()
    assert {"throughput-oops.png", "throughput-oops-2.png"} < names_in("out")
    assert names_in(".") == {"r.json", "out"}


def test_several_files_share_the_curves_and_have_a_folder_each_for_the_rest(pqbench, write):
    write("one.json", SHAPES)
    write("two.json", SHAPES, name="Other GPU")
    pqbench("plot one.json two.json")
    curves = {f"throughput-ml-kem-768.{kind}" for kind in PICTURE}
    assert names_in("figures") == {"A-one", "B-two", *curves}
    assert len(names_in("figures/A-one")) == len(names_in("figures/B-two")) == len(PICTURE)


def test_replacing_files_is_told(pqbench, write):
    write("r.json", [row()])
    Path("out").mkdir()
    Path("out/throughput-ml-kem-768.png").write_text("old")
    assert "replaced 1 file in out" in pqbench("plot r.json -o out").err


def test_a_folder_that_cannot_be_made_is_an_error(pqbench, write):
    write("r.json", [row()])
    assert "r.json" in pqbench("plot r.json -o r.json", code=2).err


def test_too_few_launch_shapes_give_no_heat_map(pqbench, write):
    write("r.json", SHAPES[:3])
    assert "no heat map" in pqbench("plot r.json").err
    assert not any(name.startswith("shapes") for name in names_in("figures"))


def test_a_pdf_has_no_title_or_caption_drawn_in(write):
    ((_, picture),) = throughput_pictures(name_gpus([write("r.json", [row(throttled=True)])]))
    drawn = []
    picture.figure.canvas.mpl_connect(
        "draw_event", lambda _: drawn.append([line.get_visible() for line in picture.framing])
    )
    picture.save_pdf(Path("p.pdf"))
    assert drawn[-1] == [False, False]
    picture.save_png(Path("p.png"))
    assert drawn[-1] == [True, True]


@needs_latex
def test_the_papers_tables_compile_and_keep_a_legible_size():
    tables = [each for each in exhibits(load(PAPERS_RUN)) if each.design.tables]
    floats = (as_latex(x.name, x.design.title, x.caption, x.design.tables) for x in tables)
    logged = r"\let\resize\resizebox"
    logged += r"\def\resizebox#1#2#3{\sbox0{#3}\typeout{W\the\wd0}\resize{#1}{#2}{#3}}"
    log = compile_latex(logged + r"\clearpage".join(floats))
    widths_pt = [float(width) for width in re.findall(r"^W([\d.]+)pt", log, re.MULTILINE)]
    assert len(widths_pt) >= len(TABLES)
    column_pt, type_pt = 345, 8
    assert type_pt * column_pt / max(widths_pt) >= 6.9
    assert "too large" not in log
