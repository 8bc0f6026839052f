"""The report gives the right answers, in a page that stands alone."""

from html.parser import HTMLParser
from pathlib import Path

import pytest
from pqbench_plots.table import TIMES

from .made_up import cpu_row, row, stages

AWKWARD = '"><script>alert(1)</script><img src=x onerror=alert(1)>&amp;'


class Page(HTMLParser):
    """The tags of report.html, and the text of each table line, by section."""

    def __init__(self):
        super().__init__()
        self.tags = []
        self.lines = {}
        self.in_cell = False
        self.feed(Path("report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        if tag == "section":
            self.section = self.lines[dict(attrs)["id"]] = []
        elif tag == "tr":
            self.section.append([])
        elif tag in ("td", "th"):
            self.section[-1].append("")
            self.in_cell = True

    def handle_endtag(self, tag):
        self.in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.in_cell:
            self.section[-1][-1] = f"{self.section[-1][-1]} {data}".strip()


@pytest.fixture
def page(pqbench, write):
    def make(rows, flags="", **device):
        write("r.json", rows, **device)
        pqbench(f"report r.json {flags}")
        return Page()

    return make


def test_each_workload_has_its_best_row_with_its_command_and_share_of_the_limit(page):
    rows = [
        row(1e6),
        row(2e6, method="butterfly", command="run me", limit_ops_per_s=8e6, bound="keccak"),
        row(9e6, keys="shared"),
        row(method="wrong", status="incorrect", ops_per_s=1e9, median_ns=1),
        cpu_row(5e6),
    ]
    *_, distinct, shared = page(rows).lines["best-configurations"]
    assert distinct == [
        "encaps",
        "butterfly int16 run me",
        "1,000",
        "2.00 M/s",
        "500 µs",
        "25%, keccak",
    ]
    assert (shared[0], shared[3]) == ("encaps, shared key", "9.00 M/s")


def test_sizing_finds_the_rate_under_a_bound_the_crossover_and_the_energy(page):
    rows = [
        row(3e5, batch=1),  # Ahead of the CPU, but the next batch is not.
        row(1e5, batch=10),
        row(1e6, batch=100, joules_per_op=3e-4),
        row(2e6, batch=1000, joules_per_op=2e-5, p99_ns=1.1e6),
        cpu_row(2e5),
        cpu_row(9e9, keys="shared"),
    ]
    assert page(rows, "--latency 0.001,1,2").lines["sizing"][-1] == [
        "encaps",
        "\N{EN DASH}",
        "1.00 M/s batch 100",
        "2.00 M/s batch 1,000",
        "batch 100 CPU: 200 k/s on 8 threads",
        "20.0 µJ/op batch 1,000",
    ]


def test_the_99th_percentile_of_few_samples_is_never_a_latency_bound(page):
    rows = [row(1e6, batch=100, samples=100), row(2e6, batch=1000, samples=99)]
    rows += [row(1e6, op="decaps", batch=batch, samples=10) for batch in (100, 1000)]
    *_, encaps, decaps = page(rows, "--latency 1").lines["sizing"]
    assert encaps[1] == "1.00 M/s batch 100 a faster row has too few samples"
    assert decaps[1] == "\N{EN DASH} too few samples"
    assert "sweep with --min-samples 100" in Path("report.html").read_text(encoding="utf-8")


def test_a_row_past_its_limit_is_listed_and_never_ranked(page):
    limit = {"limit_ops_per_s": 4e6, "bound": "keccak"}
    cheats = [row(5e7, op=op, method="cheat", **limit) for op in ("encaps", "decaps")]
    lines = page([*cheats, row(1e6, **limit), row(2e6, batch=7, samples=3, **limit)]).lines
    assert [line[3] for line in lines["best-configurations"][2:]] == ["2.00 M/s! few-samples"]
    assert "50.0 M/s" not in str(lines["sizing"])
    doubts = [line[1].split()[0] for line in lines["rows-in-doubt"][2:]]
    assert doubts == ["past-limit", "past-limit", "few-samples"]


def test_many_coins_are_said_beside_the_rate(page):
    lines = page([row(coins_bytes=32), row(scheme="ntruhps2048509")]).lines["best-configurations"]
    assert [lines[2][3], lines[4][3]] == ["1.00 M/s", "1.00 M/s 2,413 B of coins not timed"]


@pytest.mark.parametrize(
    ("rate", "answer"), [(1, "not by batch 1,000"), (9, "batch 1,000 or less")]
)
def test_a_crossover_outside_the_sweep_is_not_guessed(page, write, rate, answer):
    write("cpu.json", [cpu_row(5)], name="Processor")
    *_, on_processor, on_gpu = page([row(rate, scope="host")], "cpu.json").lines["sizing"]
    assert on_gpu[-1].startswith(answer)
    assert on_processor[-1] == "\N{EN DASH}"


def test_stages_have_their_shares(page):
    lines = page([row(stages=stages(hash_key=250, encrypt=750))]).lines["stages"]
    assert lines[-1][-1] == "hash-key 25% encrypt 75%"


def test_every_row_that_is_not_ok_is_listed_even_if_none_is_timed(page):
    statuses = ["incorrect", "unsupported", "failed"]
    lines = page([row(status=s, reason=f"why {s}") for s in statuses]).lines["rows-that-are-not-ok"]
    assert [(line[0], line[2]) for line in lines[2:]] == [(s, f"why {s}") for s in statuses]


def test_several_files_stand_side_by_side(page, write):
    write("other.json", [row(2e6)], sm_count=68, ceilings={"memory_bytes_per_s": 7e11})
    lines = page([row(1e6)], "other.json").lines
    assert lines["gpus"][0] == ["", "Made-up GPU #1", "Made-up GPU #2"]
    assert ["SMs", "132", "68"] in lines["gpus"]
    assert ["Memory bandwidth", "\N{EN DASH}", "700 GB/s"] in lines["gpus"]
    assert [line[4] for line in lines["best-configurations"][2:]] == ["1.00 M/s", "2.00 M/s"]


def test_the_page_opens_with_what_gains_by_how_much_and_why(page, write):
    def rows(ntt, intt):
        return [
            row(1e6, bound="keccak"),
            row(ntt, op="ntt", bound="memory"),
            row(intt, op="intt", bound="memory"),
        ]

    def peaks(memory):
        return {"keccak_permutations_per_s": 4e9, "memory_bytes_per_s": memory}

    write("other.json", rows(1.3e6, 3e6), ceilings=peaks(1.4e12))
    lines = page(rows(1e6, 1e6), "other.json", ceilings=peaks(1e12)).lines
    assert list(lines)[:2] == ["summary", "gains"]
    assert [line[4:] for line in lines["summary"][1:4]] == [
        [f"Memory bandwidth 1.40{TIMES}", "ntt"],
        ["none explains it", "intt"],
        [f"Keccak permutations 1.00{TIMES}", "encaps"],
    ]
    assert lines["gains"][3][:5] == ["ntt", f"1.30{TIMES}", "1.00 M/s", "1.30 M/s", "faster"]


def test_a_files_text_stays_text_and_the_page_fetches_nothing(page):
    texts = dict.fromkeys(["scheme", "method", "command", "bound", "implementation"], AWKWARD)
    timing = {"limit_ops_per_s": 1e7, "stages": [{"name": AWKWARD, "median_ns": 1}] * 2}
    rows = [row(batch=batch, **texts, **timing) for batch in (1, 2, 4)]
    rows += [row(status="failed", reason=AWKWARD), row(scheme="kyber-1024", op="ntt")]
    made = page(rows, name=AWKWARD)
    assert made.lines["gpu"][0][1] == made.lines["rows-that-are-not-ok"][-1][2] == AWKWARD
    assert [f"Measured: {AWKWARD}"] in made.lines["the-papers"]
    assert [tag for tag, _ in made.tags].count("script") == 1
    assert not any("onerror" in attributes for _, attributes in made.tags)
    links = [value for _, a in made.tags for key, value in a.items() if key in ("src", "href")]
    assert {link[:1] if link[0] == "#" else link[:10] for link in links} == {"#", "data:image"}


def test_nothing_is_overwritten_unasked_and_a_result_file_never(pqbench, write):
    write("r.json", [row()])
    Path("report.html").write_text("mine")
    assert "--force overwrites it" in pqbench("report r.json", code=2).err
    assert Path("report.html").read_text() == "mine"
    pqbench("report r.json --force")
    assert Path("report.html").read_text(encoding="utf-8").startswith("<!DOCTYPE html>")
    assert "one of the result files" in pqbench("report r.json -o r.json --force", code=2).err


def test_a_file_with_no_rows_is_refused(pqbench, write):
    write("r.json", [])
    assert "nothing to report" in pqbench("report r.json", code=2).err
