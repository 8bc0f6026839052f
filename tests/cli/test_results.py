"""What a sweep writes and prints, and what can be drawn from it."""

import json
import os
import pty
import shutil
import subprocess

import pytest
from conftest import BUILD, ROOT, Program, validate

STORED = sorted([*(ROOT / "tests/data").glob("result-v*.json"), *(ROOT / "results").glob("*.json")])
SAMPLE = ROOT / "tests/data/result-v1.json"
NTT = "--backend cpu --scheme kyber-512 --op ntt"


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_files_fit_the_schema(path):
    validate(json.loads(path.read_text()))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.name)
def test_stored_files_open_whole(pqbench, path):
    stored = json.loads(path.read_text())
    merged = json.loads(pqbench.run("merge -o -", path).stdout)
    assert merged | {"run": None} == stored | {"run": None}


def test_rows_of_every_status_fit_the_schema(faulty, backend):
    options = f"--backend {backend} --scheme toy --method crashes-at-96,drifts --block 32,33,96"
    document = faulty.sweep(options, code=1)
    validate(document)
    assert len({row["status"] for row in document["results"]}) == 4
    assert len({tuple(row) for row in document["results"]}) == 1


def test_a_timed_row_is_consistent(pqbench):
    document = pqbench.sweep("--backend cpu --scheme ml-kem-512 --op decaps --batch 1100")
    validate(document)
    (row,) = document["results"]
    assert (row["status"], row["kat"], row["items_verified"], row["pool"]) == (
        ("ok", "passed", 1100, 1021)
    )
    assert row["min_ns"] <= row["median_ns"] <= row["p99_ns"]
    assert row["ops_per_s"] * row["median_ns"] == pytest.approx(1100e9)


def test_one_sample_has_no_noise(pqbench):
    (row,) = pqbench.rows(f"{NTT} --min-samples 1 --min-time 0")
    assert (row["samples"], row["noise"]) == (1, None)


def test_the_emulator_is_never_timed(pqbench, emulator):
    rows = pqbench.rows("--backend emulator --scheme kyber-512 --op ntt")
    assert {(row["status"], row["median_ns"], row["ops_per_s"]) for row in rows} == {
        ("ok", None, None)
    }
    assert {stage["median_ns"] for row in rows for stage in row["stages"]} == {None}


def test_a_rows_command_gives_that_row_alone(pqbench, backend):
    options = f"--backend {backend} --scheme kyber-512 --op intt --precision int8,int16"
    for row in pqbench.rows(f"{options} --batch 9 --grid 2sm --block 256 --pool all --seed 4"):
        again = pqbench.run(row["command"].removeprefix("pqbench ") + " -o -").stdout
        assert [other["command"] for other in json.loads(again)["results"]] == [row["command"]]


def test_the_table_marks_the_best_shape(pqbench, cuda):
    words = "sweep --scheme kyber-512 --op ntt --method butterfly --batch 65536 --grid 1,4sm"
    slow, fast = pqbench.run(f"{words} --max-noise 100").stdout.splitlines()[1:3]
    assert fast.endswith("ok *")
    assert slow.endswith("ok")


def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(pqbench):
    words = f"sweep {NTT} --batch 1,2 --timeout 0.01"
    assert pqbench.run(words).stderr.startswith("[1/2] kyber-512 ntt")
    ours, theirs = pty.openpty()
    subprocess.run(pqbench.command(words), cwd=pqbench.folder, stderr=theirs, check=True)
    assert "[##########          ] 1/2  0:00 left" in os.read(ours, 10000).decode()


def test_plot_draws_curves_and_a_heat_map_from_a_copied_build(tmp_path):
    shutil.copy(BUILD / "pqbench", tmp_path)
    shutil.copytree(BUILD / "lib", tmp_path / "lib")
    libraries = subprocess.check_output(["ldd", tmp_path / "pqbench"], text=True)
    assert f"{tmp_path}/lib/libcrypto" in libraries
    assert str(ROOT) not in libraries

    Program(tmp_path / "pqbench", tmp_path).run("plot -o figures", SAMPLE)
    pictures = sorted((tmp_path / "figures").glob("*.png"))
    assert {path.name.split("-")[0] for path in pictures} == {"shapes", "throughput"}
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in pictures)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:500], "not valid JSON"),
        (lambda text: "[]", "not a pqbench result file"),
        (lambda text: text.replace('"schema_version": 1', '"schema_version": 99'), "is 99"),
        (lambda text: text.replace('"ok"', '"incorrect"'), "nothing to draw"),
    ],
)
def test_plot_refuses_what_it_cannot_draw(pqbench, change, message):
    (pqbench.folder / "r.json").write_text(change(SAMPLE.read_text()))
    assert message in pqbench.run("plot r.json -o figures", code=2).stderr


def test_a_sweep_ends_with_its_summary_and_the_next_command(pqbench):
    words = "sweep --backend cpu --scheme saber --op keygen --batch 1 --timeout 0 --force -o"
    printed = pqbench.run(words, "my run.json").stdout
    assert printed.endswith(pqbench.run("summary", "my run.json").stdout)
    assert printed.endswith("Next: pqbench report 'my run.json'\n")
    without_python = pqbench.run(f"{words} run.json", env={"PQBENCH_PYTHON": "/no/python"})
    assert "no summary: cannot run /no/python" in without_python.stderr
