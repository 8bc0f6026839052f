"""`tune` and `--tuned`. Without a GPU, tests/harness/plugins/tunable.c is what is tuned."""

import os
import signal
import subprocess
import time

import pytest
from conftest import BUILD

TUNABLE = f"--plugin {BUILD}/lib/test-plugins/tunable.so --backend cpu --scheme toy --batch 8"
ENCAPS = "--scheme ml-kem-512 --op encaps --method butterfly --batch 64"
BRIEF = "--min-samples 1 --min-time 0 --max-noise 1000"


def flawed(flaw):
    return os.environ | {"TUNABLE_FLAW": flaw}


def test_it_finds_the_best_options_in_time_and_a_sweep_takes_them(faulty):
    start = time.monotonic()
    done = faulty.run(f"tune {TUNABLE} --budget 10 -o t.json")
    assert time.monotonic() - start < 10
    assert "settled" in done.stdout
    assert "[1/10] tunable toy increment batch 8" in done.stderr
    (entry,) = faulty.read("t.json")["entries"]
    assert entry["schedule"] == "block=256 grid=1 tile=8 unroll=0"
    assert entry["rules_ns"] > 2 * entry["median_ns"]

    _, row = faulty.rows(f"{TUNABLE} {BRIEF} --tuned t.json")
    assert (row["schedule"], row["schedule_source"]) == (entry["schedule"], "tuned")
    assert " --tuned t.json" in row["command"]
    _, row = faulty.rows(f"{TUNABLE} {BRIEF} --tuned t.json --block 64")
    assert (row["schedule"], row["schedule_source"]) == ("block=64 grid=1 tile=2 unroll=1", "flags")


def test_a_fast_wrong_candidate_is_named_and_never_kept(faulty):
    done = faulty.run(f"tune {TUNABLE} -o t.json", code=1, env=flawed("wrong-at-best"))
    assert "a wrong candidate, which was left out: tunable toy increment with" in done.stderr
    (entry,) = faulty.read("t.json")["entries"]
    assert "tile=8" not in entry["schedule"]


def test_a_crash_ends_one_search_and_loses_no_earlier_file(faulty):
    faulty.write("t.json", "earlier")
    done = faulty.run(f"tune {TUNABLE} --batch 9 -o t.json --force", code=3, env=flawed("crashes"))
    assert done.stdout.count("failed [1]") == 2
    assert faulty.read("t.json") == "earlier"


def test_an_interruption_keeps_the_best_so_far(faulty):
    command = faulty.command(f"tune {TUNABLE} --batch 9:99 -o t.json")
    with subprocess.Popen(command, cwd=faulty.folder, stdout=subprocess.PIPE, text=True) as process:
        deadline = time.monotonic() + 60
        while not (faulty.folder / "t.json").exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "stopped" in process.communicate()[0]
    assert process.returncode == 130
    assert faulty.read("t.json")["entries"][0]["batch"] == 8


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-o t.json", "say what to tune"),
        (TUNABLE, "--output is required"),
        (f"{TUNABLE} -o taken.json", "taken.json exists"),
        (f"{TUNABLE} -o nowhere/t.json", "cannot write nowhere/t.json"),
        (f"{TUNABLE} -o t.json --budget 0", "budget: it must be over 0"),
        (f"{TUNABLE} -o t.json --block 64", "leave them out"),
        (f"{TUNABLE} -o t.json --rules-of sm_70", "unknown architecture"),
        ("--scheme saber --backend emulator -o t.json", "never timed"),
        ("--scheme saber --backend cpu -o t.json", "nothing that is selected has a choice"),
    ],
)
def test_bad_usage_is_refused(faulty, words, message):
    faulty.write("taken.json", "earlier")
    assert message in faulty.run(f"tune {words}", code=2).stderr
    assert [path.name for path in faulty.folder.iterdir()] == ["taken.json"]


def tuned_file(*entries):
    return {"tuned_version": 1, "device": {"name": "Other", "sm_count": 1}, "entries": entries}


@pytest.fixture
def entry(pqbench, backend):
    """A row has all the fields of an entry."""
    return pqbench.rows(f"{ENCAPS} {BRIEF} --backend {backend} --slices 2 --grid 3 --block 64")[0]


def test_a_schedule_of_another_gpu_runs_with_a_notice(pqbench, backend, entry):
    pqbench.write("t.json", tuned_file(entry))
    done = pqbench.run(
        f"sweep {ENCAPS} --batch 2 {BRIEF} --backend {backend} --tuned t.json -o r.json"
    )
    assert 't.json was tuned on another GPU, "Other"' in done.stderr
    tuned, other = pqbench.read("r.json")["results"]
    assert (tuned["status"], tuned["schedule"]) == ("ok", entry["schedule"])
    assert [row["schedule_source"] for row in (tuned, other)] == ["tuned", "rules"]


def test_a_stale_or_damaged_entry_is_named_and_left_out(pqbench, backend, entry):
    schedule = entry["schedule"]
    damaged = [
        (7, "it needs"),
        (entry | {"batch": -1}, "it needs"),
        (entry | {"schedule": None}, "it needs"),
        (entry | {"method": "gone"}, "nothing implements its axes"),
        (entry | {"schedule": "fast"}, "is not slices=N"),
        (entry | {"schedule": schedule.replace("hash-key", "hash-pk")}, "in place of hash-key"),
        (entry | {"schedule": schedule.replace("slices=2", "slices=0")}, "it has 0 slices"),
        (entry | {"schedule": schedule.replace("3x64", "3x65")}, "takes blocks in multiples"),
    ]
    pqbench.write("t.json", tuned_file(*(one for one, _ in damaged)))
    done = pqbench.run(f"sweep {ENCAPS} {BRIEF} --backend {backend} --tuned t.json -o r.json")
    lines = [line for line in done.stderr.splitlines() if "is left out" in line]
    for number, (line, (_, cause)) in enumerate(zip(lines, damaged, strict=True), 1):
        assert f"t.json: entry {number} is left out" in line
        assert cause in line
    assert pqbench.read("r.json")["results"][0]["schedule_source"] == "rules"


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ([], "not a file of `pqbench tune`"),
        ({"tuned_version": 2}, "reads tuned_version 1"),
        ({"tuned_version": 1, "device": {}}, '"entries"'),
    ],
)
def test_a_file_of_another_kind_is_refused(pqbench, document, message):
    pqbench.write("t.json", document)
    done = pqbench.run("sweep --backend cpu --scheme saber --tuned t.json", code=2)
    assert "t.json:1: " in done.stderr
    assert message in done.stderr


def test_on_a_gpu_it_ends_in_time_and_keeps_only_gains(pqbench, cuda):
    start = time.monotonic()
    pqbench.run("tune --scheme ml-kem-768 --op encaps --budget 10 -o t.json")
    assert time.monotonic() - start < 10.5
    assert all(one["median_ns"] < one["rules_ns"] for one in pqbench.read("t.json")["entries"])
