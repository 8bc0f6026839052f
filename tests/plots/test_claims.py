"""A claim's verdict follows from the two rows that it names, and from the published ratio."""

import csv
from pathlib import Path

import pytest
from pqbench_plots.papers import PAPERS, exhibits
from pqbench_plots.papers.published import published_tables
from pqbench_plots.results import load
from pqbench_plots.table_text import markdown_lines

from . import ROOT
from .made_up import PAPERS_RUN, row

#: DPCrypto has 1.64 for it.
MATVEC = {"scheme": "saber", "op": "matvec", "batch": 512}


@pytest.fixture
def matvec_line(write):
    def make(rate, **fields):
        rows = [
            row(1e6, method="schoolbook", **MATVEC),
            row(rate, **MATVEC | {"method": "dp2a-packed"} | fields),
        ]
        lines = csv.DictReader(exhibits(write("r.json", rows))[0].design.csv.splitlines())
        return next(line for line in lines if line["Claim"].startswith("Saber matvec"))

    return make


@pytest.mark.parametrize(
    ("ratio", "verdict"),
    [
        (0.5, "reversed"),
        (0.99, "no gain"),
        (1.02, "no gain or weaker"),
        (1.5, "weaker"),
        (1.52, "holds"),
        (9, "holds"),
    ],
)
def test_the_verdict_follows_the_measured_ratio(matvec_line, ratio, verdict):
    line = matvec_line(ratio * 1e6)
    assert (float(line["Measured"]), line["Verdict"]) == (pytest.approx(ratio), verdict)


def test_the_interval_comes_from_the_rows_intervals(matvec_line):
    line = matvec_line(1.6e6, ci_low_ns=256_000, ci_high_ns=400_000)
    assert (line["Interval"], line["Verdict"]) == ("1.28 to 2.00", "weaker or holds")


@pytest.mark.parametrize(
    "fields",
    [{"noise": 80}, {"samples": 1}, {"limit_ops_per_s": 1e6, "bound": "dp2a"}],
    ids=["noisy", "one sample", "past its limit"],
)
def test_a_row_that_proves_nothing_gets_no_verdict(matvec_line, fields):
    assert matvec_line(1.6e6, **fields)["Verdict"] == "unclear"


@pytest.mark.parametrize(
    "fields", [{"status": "incorrect"}, {"batch": 256}, {"keys": "shared"}, {"method": "dp2a"}]
)
def test_no_other_row_stands_in_for_a_claims(matvec_line, fields):
    line = matvec_line(1.6e6, **fields)
    assert (line["Published"], line["Measured"], line["Verdict"]) == ("1.64", "", "not measured")


@pytest.mark.parametrize("paper", ["tensorcrypto", "dpcrypto"])
def test_a_published_ratio_is_the_one_in_the_papers_table(paper):
    numerals = {"III": "3", "IV": "4", "V": "5", "VI": "6"}
    for claim in PAPERS[paper].CLAIMS:
        number = claim.place.removeprefix("Table ")
        table = published_tables()[f"{paper}-table{numerals.get(number, number)}"]
        papers_own = {"method": "dp2a-packed"} if claim.proposal["scheme"] == "saber" else {}
        assert (
            table[claim.hardware].speed_up(**claim.proposal | papers_own).value == claim.published
        )


def test_a_claim_on_chip_is_judged_by_its_own_rows(write):
    axes = {"scheme": "efrodokem-976-shake", "op": "matmul", "batch": 512}
    rates = {("distinct", "dp2a"): 1e6, ("shared", "dp2a"): 3e6, ("shared", "schoolbook"): 2e6}
    rows = [row(rate, keys=keys, method=method, **axes) for (keys, method), rate in rates.items()]
    rows.append(row(1e6, method="schoolbook", **axes))
    lines = csv.DictReader(exhibits(write("r.json", rows))[0].design.csv.splitlines())
    measured = [(x["Claim"], x["Published"], x["Measured"]) for x in lines if x["Measured"]]
    assert measured == [
        ("FrodoKEM-976 product: dp2a over schoolbook (Table III)", "1.35", "1"),
        ("FrodoKEM-976 product: dp2a over schoolbook, on chip (Table III)", "1.35", "1.5"),
    ]


def test_the_manual_shows_the_stored_runs_claims():
    (table,) = exhibits(load(PAPERS_RUN))[0].design.tables
    without_differences = table.with_columns(range(len(table.columns) - 1))
    shown = "\n".join(f"| {' | '.join(cells)} |" for cells in markdown_lines(without_differences))
    assert shown in (ROOT / "docs/claims.md").read_text()


def test_the_report_opens_its_papers_with_the_claims(pqbench, write):
    write("r.json", [row(method=method, **MATVEC) for method in ("schoolbook", "dp2a-packed")])
    pqbench("report r.json")
    page = Path("report.html").read_text()
    assert page.index('id="claims"') < page.index("no gain") < page.index('id="dpcrypto-table5"')
