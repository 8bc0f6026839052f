"""Rounds, quartiles, intervals, and the doubts that a row carries."""

import statistics
import subprocess
import sys

import pytest
from conftest import BUILD, validate

SHORTCUTS = f"--backend cpu --scheme toy --plugin {BUILD / 'lib/test-plugins/shortcuts.so'}"
BRIEF = "--min-time 0 --max-noise 1000"


def visits(faulty):
    return [int(word) for word in (faulty.folder / "visits.txt").read_text().split()]


def test_rounds_take_turns_and_give_one_row_each(faulty):
    document = faulty.sweep(f"{SHORTCUTS} --method logs --batch 1,2 --repeat 3 {BRIEF}")
    validate(document)
    assert visits(faulty) == [1, 2] * 3
    assert [(row["batch"], row["rounds"]) for row in document["results"]] == [(1, 3), (2, 3)]
    assert all("--repeat 3" in row["command"] for row in document["results"])


def test_a_long_sweep_takes_its_rounds_in_groups(faulty):
    rows = faulty.rows(f"{SHORTCUTS} --method logs --batch 1:66:1 --repeat 2 {BRIEF}")
    assert visits(faulty) == [*range(1, 65)] * 2 + [65, 66] * 2
    assert [row["batch"] for row in rows] == [*range(1, 67)]


def test_honest_work_keeps_its_rate_while_other_programs_want_the_cores(faulty):
    churn = ["nice", "-n", "19", sys.executable, "-c", "a = bytes(1 << 26)\nwhile a: a = a[::-1]"]
    others = [subprocess.Popen(churn) for _ in range(2)]
    try:
        rows = faulty.rows(f"{SHORTCUTS} --method logs --batch 1:300:1 {BRIEF}")
    finally:
        for other in others:
            other.kill()
            other.wait()
    assert [row["status"] for row in rows] == ["ok"] * 300


def test_a_crash_in_a_later_round_costs_that_row_alone(faulty):
    words = f"{SHORTCUTS} --method crashes-on-third-visit --batch 1,2 --repeat 3 {BRIEF}"
    failed, good = faulty.rows(words, code=3)
    assert (failed["status"], failed["ops_per_s"]) == ("failed", None)
    assert (good["status"], good["rounds"]) == ("ok", 3)


def test_the_statistics_are_those_of_the_kept_samples(faulty):
    document = faulty.sweep(f"{SHORTCUTS} --method honest --repeat 2 --keep-samples {BRIEF}")
    validate(document)
    (row,) = document["results"]
    samples = row["samples_ns"]
    assert (len(samples), min(samples)) == (row["samples"], row["min_ns"])
    quartiles = statistics.quantiles(samples, method="inclusive")
    assert [row["q1_ns"], row["median_ns"], row["q3_ns"]] == pytest.approx(quartiles, abs=0.5)
    noise = 100 * statistics.stdev(samples) / statistics.mean(samples)
    assert row["noise"] == pytest.approx(noise, abs=0.001)
    assert row["ci_low_ns"] <= row["median_ns"] <= row["ci_high_ns"]
    assert "samples_ns" not in faulty.rows(f"{SHORTCUTS} --method honest {BRIEF}")[0]


@pytest.mark.parametrize(
    ("words", "doubt", "remark"),
    [
        ("--timeout 0", "few-samples", "fewer than 10 samples"),
        ("--timeout 0.3 --max-noise 0", "unsettled", "never came within --max-noise"),
    ],
)
def test_a_doubtful_row_is_marked(pqbench, words, doubt, remark):
    selection = "--backend cpu --scheme ml-kem-512 --op keygen --batch 1"
    assert remark in pqbench.run(f"sweep {selection} -o run.json {words}").stdout
    assert pqbench.read("run.json")["results"][0]["doubts"] == [doubt]


def test_a_rate_past_its_limit_is_flagged_in_the_table(faulty):
    words = f"sweep {SHORTCUTS} --method honest --batch 1,2 {BRIEF} -o run.json"
    faulty.run(words)
    document = faulty.read("run.json")
    document["results"][0]["doubts"] = ["past-limit"]
    faulty.write("run.json", document)
    assert "far past what this GPU's peaks allow" in faulty.run(f"{words} --resume").stdout


def test_ntrus_rate_says_that_its_coins_are_inputs(pqbench):
    selection = "--backend cpu --scheme ntruhps2048509 --op encaps --batch 1 --timeout 0"
    assert "generating them is not timed" in pqbench.run(f"sweep {selection} -o run.json").stdout
    assert pqbench.read("run.json")["results"][0]["coins_bytes"] == 2413
