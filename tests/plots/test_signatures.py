"""A signature's operations are read as a KEM's are, and each length of message is other work."""

import csv
import io
from pathlib import Path

import pytest
from pqbench_plots.gpus import name_gpus
from pqbench_plots.throughput import throughput_charts

from .made_up import row

RATES = {0: 4e6, 32: 3e6, 1024: 2e6}


def signing(rate, message_bytes, **fields):
    axes = {"scheme": "ml-dsa-65", "op": "sign", "method": "butterfly"}
    return row(rate, message_bytes=message_bytes, **axes | fields)


@pytest.fixture
def lengths(write):
    return write("r.json", [row(), *(signing(rate, length) for length, rate in RATES.items())])


def lines_of(text):
    return [" ".join(line.split()) for line in text.splitlines()]


@pytest.mark.parametrize(
    ("flags", "kept"),
    [("1k", ["", "1024"]), ("0,32", ["", "0", "32"]), ("32:4k:x32", ["", "32", "1024"])],
)
def test_the_flag_selects_lengths_and_keeps_rows_without_a_message(pqbench, lengths, flags, kept):
    lines = csv.DictReader(io.StringIO(pqbench(f"export r.json --message-bytes {flags}").out))
    assert [line["message_bytes"] for line in lines] == kept


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("7 --op sign", "no row has --message-bytes 7; with --op sign, there are: 0, 32, 1024"),
        ("x", "--message-bytes: 'x' is not a whole number from 0"),
        ("0:64:x2", "never grows"),
    ],
)
def test_a_bad_length_is_refused_by_its_flag(pqbench, lengths, flags, message):
    assert message in pqbench(f"summary r.json --message-bytes {flags}", code=2).err


def test_each_length_is_a_workload_of_its_own(pqbench, lengths):
    printed = pqbench("summary r.json --message-bytes 0:1k").out
    assert [line for line in lines_of(printed) if line.startswith("ml-dsa")] == [
        "ml-dsa-65 sign, 0 B messages 4.00 M butterfly 1,000 \N{EN DASH}",
        "ml-dsa-65 sign 3.00 M butterfly 1,000 \N{EN DASH}",
        "ml-dsa-65 sign, 1,024 B messages 2.00 M butterfly 1,000 \N{EN DASH}",
    ]
    assert "--message-bytes 0:1k" in printed
    assert "| butterfly | 0 | 1,000 |" in pqbench("export r.json --format md").out
    panels = throughput_charts(name_gpus([lengths]))["ml-dsa-65"].panels
    signing_rates = [p.series[0].points[0].y for p in panels if p.title.startswith("sign")]
    assert signing_rates == [RATES[length] for length in (32, 0, 1024)]


def test_compare_pairs_rows_of_one_length(pqbench, write, lengths):
    write("b.json", [signing(3e6, 32), signing(1e6, 1024)])
    printed = pqbench("compare r.json b.json", code=1)
    (slower,) = (line for line in printed.out.splitlines() if line.endswith("slower"))
    assert "sign, 1,024 B messages" in slower
    assert "1 slower, 1 same, 2 only in A" in printed.out


def test_a_crowded_summary_and_report_give_each_signature_scheme_a_line(pqbench, write):
    rows = [row(scheme=f"kem-{n}", op=op) for n in range(30) for op in ("keygen", "encaps")]
    rows += [signing(5e6, None, op="keygen"), signing(1e6, 32), signing(6e6, 32, op="verify")]
    write("r.json", [*rows, signing(9e6, 0), signing(7e6, None, op="ntt")])
    lines = lines_of(pqbench("summary r.json").out)
    place = lines.index(
        " ".join(["ml-dsa-65", *(f"{n}.00 M butterfly \N{EN DASH}" for n in "516")])
    )
    assert lines[place - 2].replace("-", "").split() == ["keygen", "sign", "verify"]
    assert len(lines) <= 60
    pqbench("report r.json")
    summary = Path("report.html").read_text(encoding="utf-8").partition("</section>")[0]
    assert ">verify</th>" in summary
    assert "6.00 M" in summary


@pytest.mark.parametrize(
    ("flags", "stem", "series"),
    [
        ("--x message-bytes", "message-bytes", ["Made-up GPU"] * 3),
        ("--x batch", "batch", ["0 B messages", "32 B messages", "1,024 B messages"]),
    ],
)
def test_a_figure_has_length_as_its_axis_or_else_a_series_each(
    pqbench, lengths, flags, stem, series
):
    pqbench(f"plot r.json --op sign {flags}")
    lines = csv.DictReader(Path(f"figures/rate-against-{stem}.csv").read_text().splitlines())
    assert [line["series"] for line in lines] == series
