"""A row's doubts and untimed coins are known for any file, and go wherever its numbers go."""

import csv
import io
import json

import pytest
from pqbench_plots.charts import Chart
from pqbench_plots.heat_map import shape_maps
from pqbench_plots.latex import as_latex
from pqbench_plots.panel import Panel
from pqbench_plots.papers import exhibits
from pqbench_plots.results import load
from pqbench_plots.scales import BATCH, RATE
from pqbench_plots.table_text import as_csv, as_markdown
from pqbench_plots.throughput import curves

from .made_up import PAPERS_RUN, row

CHEAT = {"limit_ops_per_s": 1e6, "bound": "keccak"}


@pytest.mark.parametrize(
    ("fields", "doubts"),
    [
        ({"samples": 10}, ()),
        ({"samples": 9}, ("few-samples",)),
        ({"throttled": True}, ("throttled",)),
        ({"noise": 2}, ("unsettled",)),
        ({"noise": 2, "command": "pqbench sweep --max-noise 2.5"}, ()),
        ({"limit_ops_per_s": 0.8e6}, ()),
        ({"limit_ops_per_s": 0.79e6}, ("past-limit",)),
        ({"noise": 2, "doubts": []}, ()),
        ({"doubts": ["novelty"]}, ("novelty",)),
        ({"status": "failed", "samples": 1}, ()),
    ],
    ids=str,
)
def test_doubts_are_read_or_else_derived(write, fields, doubts):
    assert write("r.json", [row(1e6, **fields)]).rows[0].doubts == doubts


def test_ntrus_coins_are_what_the_stored_run_moved_beyond_ciphertext_and_secret(write):
    ciphertext_bytes = {"2048509": 699, "2048677": 930, "4096821": 1230, "701": 1138}
    records = json.loads(PAPERS_RUN.read_text())["results"]
    for record in records:
        record.pop("coins_bytes", None)  # As the first release wrote it.
    rows = write("r.json", records).rows
    shared = [r for r in rows if r.coins_bytes and (r.op, r.keys) == ("encaps", "shared")]
    assert shared
    for each in shared:
        ciphertext = ciphertext_bytes[each.scheme.lstrip("ntruhps")]
        assert each.coins_bytes == each.bytes_moved - ciphertext - 32


@pytest.mark.parametrize(
    ("fields", "share"),
    [
        ({"scheme": "frodokem-976-aes"}, None),
        ({"scheme": "lac-128"}, None),
        ({"scheme": "lac-128", "op": "polymul"}, 0.5),
        ({"scheme": "frodokem-976-shake"}, 0.5),
        ({"scheme": "lac-128", "bound": "aes", "doubts": []}, 0.5),
        ({"bound": "memory", "limit_ops_per_s": 0.98e6}, None),
    ],
    ids=str,
)
def test_an_older_share_that_misses_the_real_bound_is_not_shown(write, fields, share):
    made = row(1e6, **{"limit_ops_per_s": 2e6, "bound": "keccak"} | fields)
    assert write("r.json", [made]).rows[0].share_of_limit == share


def exhibit(results, name):
    return next(each for each in exhibits(results) if each.name == name)


def test_a_papers_table_marks_a_doubt_and_all_that_follows_from_it(write):
    axes = {"scheme": "saber", "method": "dp2a", "scope": "host", "batch": 768}
    rows = [row(300, op="encaps", samples=3, **axes), row(600, op="decaps", **axes)]
    made = exhibit(write("r.json", rows), "dpcrypto-table6")
    tables = made.design.tables
    for text in (as_markdown("", "", tables), as_latex("", "", "", tables)):
        assert ("300!" in text, "600!" in text, "200!" in text) == (True, False, True)
    assert "! marks rows in doubt: 1 few-samples" in made.caption
    (line,) = (x for x in csv.DictReader(io.StringIO(as_csv(tables))) if x["Notes"])
    assert line["encaps: dp2a"] == "300"
    assert line["Notes"] == "encaps: dp2a (few-samples); KX: dp2a (few-samples)"


def test_a_papers_table_of_ntru_says_how_many_coins_were_not_timed():
    made = exhibit(load(PAPERS_RUN), "tensorcrypto-table5")
    assert "ntruhps2048509 encaps 2,413" in made.caption
    assert "2,413 B of coins not timed" in as_csv(made.design.tables)


def test_a_curve_marks_doubts_and_prefers_a_rate_within_the_limit(write):
    rows = [row(9e6, **CHEAT), row(5e5, grid_requested="2sm"), row(7e5, batch=2000, throttled=True)]
    (axes,) = Chart([Panel("", BATCH, RATE, curves(write("r.json", rows).timed))]).draw().axes
    assert list(axes.lines[0].get_ydata()) == [5e5, 7e5]
    assert [(text.get_text(), text.xy) for text in axes.texts] == [("!", (2000, 7e5))]


def test_a_heat_map_never_stars_a_rate_past_the_limit(write):
    rows = [row(9e6, block=64, **CHEAT), row(5e5, block=128)]
    rows += [row(1e5, block=block) for block in (256, 512)]
    ((_, picture),) = shape_maps(write("r.json", rows))
    cells = [text.get_text() for text in picture.figure.axes[0].texts]
    assert cells == ["9 M!", "500 k *", "100 k", "100 k"]
    assert "past-limit" in picture.caption


def test_compare_notes_doubts_and_coins_on_the_rows_line(pqbench, write):
    write("a.json", [row(scheme="ntruhps2048509"), row(samples=2)])
    write("b.json", [row(scheme="ntruhps2048509", doubts=["unsettled"])])
    printed = pqbench("compare a.json b.json").out
    assert "B unsettled; 2,413 B of coins not timed" in printed.splitlines()[1]
    assert "batch 1000 (ok, few-samples)" in printed
