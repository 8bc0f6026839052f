"""A summary gives the best rates and what is missing, on one screen."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from pqbench_plots.cli import main
from pqbench_plots.results import load

from . import ROOT
from .made_up import HEADLINE, UNTIMED, cpu_row, row, with_faster_memory


def line_with(printed, start):
    (line,) = (x for x in map(str.split, printed.out.splitlines()) if x[: len(start)] == start)
    return " ".join(line)


def fits_one_screen(printed):
    lines = printed.out.splitlines()
    return len(lines) <= 60 and max(map(len, lines)) <= 110


def test_a_workload_has_its_best_rate_method_share_and_runner_up(pqbench, write):
    limit = {"limit_ops_per_s": 8e6, "bound": "keccak"}
    rows = [row(1e6), row(2e6, method="butterfly", **limit), row(9e6, keys="shared"), cpu_row(5e7)]
    write("r.json", rows)
    printed = pqbench("summary r.json")
    best = "ml-kem-768 encaps 2.00 M butterfly 1,000 25% keccak 3-phase 0.50"
    assert line_with(printed, ["ml-kem-768", "encaps"]) == best
    assert "shared key 9.00 M" in line_with(printed, ["ml-kem-768", "encaps,"])
    assert "CPU beside Made-up GPU" in pqbench("summary r.json --backend cpu").out


def test_two_headline_runs_fit_one_screen_with_every_scheme_and_the_gains(pqbench):
    Path("a.json").write_bytes(HEADLINE.read_bytes())
    Path("b.json").write_text(with_faster_memory(HEADLINE))
    printed = pqbench("summary a.json b.json")
    assert fits_one_screen(printed)
    shown = {line.split()[0] for line in printed.out.splitlines() if line}
    assert {each.scheme for each in load(HEADLINE).rows} <= shown
    assert "B: Made-up GPU" in printed.out
    assert re.search(r"\nsaber( +[0-9.]+ M!? +\S+ +[0-9]+% +1\.00!?){3}\n", printed.out)
    assert re.search(r"\nfaster .* Memory bandwidth 1\.40. .*ntt", printed.out)
    assert "encaps 2,413" in " ".join(printed.out.split())


@pytest.mark.parametrize("files", [1, 2, 3])
def test_any_number_of_schemes_and_failures_fit_one_screen(pqbench, write, files):
    ops = ("keygen", "encaps", "decaps", "ntt")
    long = {"method": "m" * 99, "coins_bytes": 999, "samples": 2}
    rows = [row(scheme=f"{n}-{'s' * 99}", op=op, **long) for n in range(80) for op in ops]
    rows += [row(status="unsupported", reason=f"{n} " * 99) for n in range(80)]
    write("r.json", [*rows, row(status="incorrect", reason="item 3 is wrong")], name="n" * 150)
    printed = pqbench("summary" + " r.json" * files)
    assert fits_one_screen(printed)
    assert "more workloads" in printed.out
    assert "item 3 is wrong" in printed.out


def test_what_has_no_rate_is_said_and_a_rate_past_its_limit_is_not_ranked(pqbench, write):
    rows = [row(1e6, samples=3), row(9e9, method="cheat", limit_ops_per_s=2e6)]
    rows += [row(status="unsupported", reason="too large")] * 2
    write("r.json", rows, completed=False)
    printed = pqbench("summary r.json")
    assert "1.00 M! 3-phase" in line_with(printed, ["ml-kem-768"])
    for words in ("interrupted", "1 past-limit", "2 unsupported", "too large", "1 few-samples"):
        assert words in printed.out


def test_a_run_that_only_verified_is_summed_up_too(pqbench, write):
    write("r.json", [row(backend="emulator", **UNTIMED)])
    assert "1 row verified but not timed" in pqbench("summary r.json").out


def test_a_ratio_of_unlike_batches_is_not_put_down_to_the_gpu(pqbench, write):
    write("a.json", [row(1e6, batch=10), row(op="ntt")])
    write("b.json", [row(5e6)])
    printed = pqbench("summary a.json b.json").out
    assert "none: unlike batches" in printed
    assert "Only A has a rate for 1 workload." in printed


def test_the_next_command_can_be_pasted(write, capsys):
    name = "-a b;$(c)'.json"
    write(name, [row()])
    assert main(["summary", f"./{name}", "--scheme", "ml-*"]) == 0
    words = shlex.split(capsys.readouterr().out.partition("Next: ")[2])
    assert words == ["pqbench", "report", f"./{name}", "--scheme", "ml-*"]


@pytest.mark.parametrize("command", ["summary", "export", "compare"])
def test_the_text_commands_load_no_large_library(command):
    words = [sys.executable, "-X", "importtime", ROOT / "plots", command, HEADLINE, HEADLINE]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    assert "pqbench_plots.cli" in done.stderr
    assert not re.search("matplotlib|pandas|numpy", done.stderr)
