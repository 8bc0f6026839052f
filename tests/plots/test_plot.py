"""`plot` draws what a file has, and names what it lacks."""

from pathlib import Path

import pytest
from pqbench_plots.output import Folder
from pqbench_plots.papers import exhibits
from pqbench_plots.plot import plot_papers
from pqbench_plots.results import load
from pqbench_plots.sweep_figures import curves

from . import ROOT
from .made_up import SAMPLE_PATH, cpu_row, row

PAPERS_RUN = ROOT / "results/h100-papers.json"

TABLES = [
    *(f"convkyber-table{n}" for n in (3, 5, 6, 7, 8, 9)),
    *(f"tensorcrypto-table{n}" for n in range(3, 10)),
    *(f"dpcrypto-table{n}" for n in range(3, 9)),
    *(f"kybermat-table{n}" for n in range(1, 5)),
    *("k2red-reduction", "k2red-kem"),
]
FIGURES = ["convkyber-figure18", "tensorcrypto-figure7", "tensorcrypto-figure8"]


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_the_stored_run_gives_every_table_and_figure_and_lacks_nothing(capsys):
    results = load(PAPERS_RUN)
    assert [flags for exhibit in exhibits(results) for flags in exhibit.lacking] == []
    plot_papers(results, Folder(Path("out")))
    assert not capsys.readouterr().err
    assert names_in("out") == {
        "papers.md",
        *(f"{name}.{kind}" for name in TABLES for kind in ("png", "pdf", "csv", "md", "tex")),
        *(f"{name}.{kind}" for name in FIGURES for kind in ("png", "pdf")),
    }


def test_a_plain_sweep_gives_curves_and_heat_maps(pqbench):
    Path("r.json").write_text(SAMPLE_PATH.read_text())
    printed = pqbench("plot r.json")
    shapes = "shapes-kyber-768-ntt-butterfly-int16-plantard-device-batch"
    stems = ["throughput-kyber-768", f"{shapes}-4096", f"{shapes}-65536"]
    assert names_in("figures") == {f"{stem}.{kind}" for stem in stems for kind in ("png", "pdf")}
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
    assert "not drawn: convkyber-table3, " in notices
    assert "--op decaps --method tensor\n" in Path("out/papers.md").read_text()
    assert {"throughput-oops.png", "throughput-oops-2.png"} < names_in("out")
    assert names_in(".") == {"r.json", "out"}


def test_several_files_share_the_curves_and_have_a_folder_each_for_the_rest(pqbench, write):
    write("one.json", [row(block=64), row(block=128)])
    write("two.json", [row(block=64), row(block=256)], name="Other GPU")
    pqbench("plot one.json two.json")
    curves = {"throughput-ml-kem-768.png", "throughput-ml-kem-768.pdf"}
    assert names_in("figures") == {"A-one", "B-two", *curves}
    assert len(names_in("figures/A-one")) == len(names_in("figures/B-two")) == 2


def test_replacing_files_is_told(pqbench, write):
    write("r.json", [row()])
    Path("out").mkdir()
    Path("out/throughput-ml-kem-768.png").write_text("old")
    assert "replaced 1 file in out" in pqbench("plot r.json -o out").err


def test_a_folder_that_cannot_be_made_is_an_error(pqbench, write):
    write("r.json", [row()])
    assert "r.json" in pqbench("plot r.json -o r.json", code=2).err


def test_each_variant_has_a_curve_of_its_best_shapes(write):
    rows = [row(1), row(3, grid_requested="2sm"), row(4, keys="shared"), cpu_row(5)]
    rows.append(row(6, implementation="plug-in"))
    drawn = curves(write("r.json", rows).timed)
    assert {series.label: [point[:2] for point in series.points] for series in drawn} == {
        "3-phase distinct": [(1000, 3)],
        "3-phase shared": [(1000, 4)],
        "reference (CPU)": [(1000, 5)],
        "plug-in 3-phase": [(1000, 6)],
    }
