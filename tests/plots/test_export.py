"""Exports and the DataFrame have every row, with numbers as numbers and text as text."""

import io
import json
import re
from pathlib import Path

import pandas as pd
import pytest
from pqbench_plots import UsageError, load_frame

from .latex import compile_latex, needs_latex
from .made_up import HEADLINE, SAMPLE_PATH, row, sampled_row, stages


def read(printed):
    return pd.read_csv(io.StringIO(printed.out), float_precision="round_trip")


def test_the_csv_has_every_row_with_exact_numbers_and_plain_names(pqbench):
    table = read(pqbench(f"export {HEADLINE} {SAMPLE_PATH}"))
    stored = [
        r for path in (HEADLINE, SAMPLE_PATH) for r in json.loads(path.read_text())["results"]
    ]
    for name in ("scheme", "batch", "ops_per_s", "median_ns", "command"):
        assert list(table[name]) == [each[name] for each in stored]
    assert all(re.fullmatch("[a-z0-9_]+", name) for name in table.columns)
    assert set(table.file) == {str(HEADLINE), str(SAMPLE_PATH)}


def test_the_csv_keeps_rows_that_are_not_ok_and_names_doubts(pqbench, write):
    write("r.json", [row(samples=2, throttled=True), row(status="failed", reason='a, "b"')])
    table = read(pqbench("export r.json --format csv"))
    assert (table.doubts[0], table.reason[1]) == ("few-samples throttled", 'a, "b"')
    assert list(table.ops_per_s.isna()) == [False, True]


def test_stages_make_a_long_table(pqbench, write):
    write(
        "r.json", [row(stages=stages(hash_key=250, encrypt=750), samples=2), row(status="failed")]
    )
    table = read(pqbench("export r.json --stages"))
    assert table[["stage", "kind", "median_ns", "share_of_time", "doubts"]].values.tolist() == [
        ["hash-key", "hash", 250, 0.25, "few-samples"],
        ["encrypt", "product", 750, 0.75, "few-samples"],
    ]
    assert (
        "| encrypt | product | 750 ns! | 75% |" in pqbench("export r.json --stages --format md").out
    )


def test_a_readers_table_has_a_column_for_what_varies_and_a_caption_for_the_rest(pqbench, write):
    ntru = {"scheme": "ntruhps2048509", "limit_ops_per_s": 4e6, "bound": "memory"}
    write("r.json", [row(2e6, **ntru), row(method="dp2a", samples=2, **ntru)])
    _, table, caption = pqbench("export r.json --format md").out.split("\n\n")
    assert table.splitlines()[::3] == [
        "| scheme | op | method | batch | median | ops/s | of limit | bound | doubts |",
        "| ntruhps2048509 | encaps | dp2a | 1,000 | 1.00 ms | 1.00 M! | 25% | memory"
        " | few-samples |",
    ]
    assert "precision=int16" in caption
    assert "encaps 2,413" in caption


@pytest.mark.parametrize("flags", ["", "--stages"])
@pytest.mark.parametrize(
    ("form", "text", "live"),
    [
        ("csv", "=cmd()", r'(^|[,"])=cmd'),
        ("md", "<b>[a]", r"(?<!\\)[<\[]"),
        ("tex", r"\evil", r"\\evil"),
    ],
)
def test_a_files_text_stays_text(pqbench, write, form, text, live, flags):
    texts = dict.fromkeys(["scheme", "method", "bound", "command", "implementation"], text)
    made = row(doubts=[text], stages=[{"name": text, "kind": text, "median_ns": 1}], **texts)
    write("r.json", [made, row()], name=text)
    printed = pqbench(f"export r.json --format {form} {flags}").out
    assert re.search("cmd|evil|<b", printed)
    assert not re.search(live, printed, re.MULTILINE)


@needs_latex
def test_a_long_latex_table_loses_no_line_off_the_page(pqbench):
    text = pqbench(f"export {HEADLINE} --format tex").out
    assert text.count(" & 262,144 & ") == sum(load_frame(HEADLINE).batch == 262144)
    assert "Float too large" not in compile_latex(text)


def test_a_file_gets_the_format_of_its_ending_and_is_not_replaced_unasked(pqbench, write):
    write("r.json", [row()])
    assert pqbench("export r.json -o out/t.tex").out == "out/t.tex\n"
    assert r"\toprule" in Path("out/t.tex").read_text()
    assert "--force" in pqbench("export r.json -o out/t.tex", code=2).err
    assert "is a folder" in pqbench("export r.json -o out --force", code=2).err
    assert "one of the result files" in pqbench("export r.json -o r.json --force", code=2).err
    assert pqbench("export r.json -o -").out.startswith("file,gpu,scheme,")


def test_any_number_of_files_load_as_one_frame(write):
    write("r.json", [sampled_row([1e6, 2e6, 3e6], samples_ns=[1e6, 2e6, 3e6])])
    frame = load_frame(SAMPLE_PATH, "r.json")
    assert frame.groupby("gpu").size().to_dict() == {"NVIDIA H100 80GB HBM3": 8, "Made-up GPU": 1}
    assert (frame.q3_ns.iloc[-1], frame.samples_ns.iloc[-1]) == (2.5e6, [1e6, 2e6, 3e6])
    assert frame.stages[0][0]["name"] == "ntt"
    assert load_frame(SAMPLE_PATH).q1_ns.dtype == float
    assert list(load_frame().columns) == list(frame.columns)
    with pytest.raises(UsageError, match="nowhere"):
        load_frame("nowhere.json")
