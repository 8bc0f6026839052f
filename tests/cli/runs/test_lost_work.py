"""Nothing that has been measured is lost."""

import json
import resource
import signal
from pathlib import Path

import pytest
from conftest import hang_limit

BLOCKS = "--scheme toy --block 32,64,96,128,160"
SMALL = "sweep --backend cpu --scheme kyber-512 --op ntt --batch 1 --timeout 0.01"


def test_a_crash_costs_only_its_own_row(faulty, backend):
    document = faulty.sweep(f"--backend {backend} {BLOCKS} --method crashes-at-96", code=3)
    assert [row["status"] for row in document["results"]] == ["ok", "ok", "failed", "ok", "ok"]
    assert document["run"]["completed"]


def test_a_hang_costs_only_its_own_row(faulty, backend):
    options = f"--backend {backend} {BLOCKS} --method hangs-at-96 {hang_limit(backend)}"
    rows = faulty.rows(options, code=3)
    assert [row["status"] for row in rows] == ["ok", "ok", "failed", "ok", "ok"]
    assert "hung" in rows[2]["reason"]


@pytest.fixture
def stuck_sweep(faulty, emulator):
    """A sweep that has finished two rows of run.json, and is stuck in the third."""
    words = f"sweep --backend emulator {BLOCKS} --method hangs-at-96 -o run.json"
    with faulty.running(words, rows=2) as process:
        yield process


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_sweep_keeps_its_rows(stuck_sweep, tmp_path, stop):
    stuck_sweep.send_signal(stop)
    assert stuck_sweep.wait(30) == 130
    document = json.loads((tmp_path / "run.json").read_text())
    assert [row["block"] for row in document["results"]] == [32, 64]
    assert not document["run"]["completed"]
    assert [path.name for path in tmp_path.iterdir()] == ["run.json"]


def test_a_killed_sweep_leaves_its_rows_in_a_journal_that_is_kept(stuck_sweep, pqbench):
    stuck_sweep.kill()
    stuck_sweep.wait(30)
    assert "run.json.journal" in pqbench.run(f"{SMALL} -o run.json", code=2).stderr
    _, *rows = map(json.loads, (pqbench.folder / "run.json.journal").read_text().splitlines())
    assert [row["block"] for row in rows] == [32, 64]


@pytest.mark.parametrize("flag", ["--force", "--resume"])
def test_two_sweeps_cannot_write_one_file(stuck_sweep, pqbench, flag):
    assert "another sweep" in pqbench.run(f"{SMALL} -o run.json {flag}", code=2).stderr


def test_an_existing_file_needs_force(pqbench):
    path = pqbench.folder / "run.json"
    path.write_text("precious")
    assert "--force" in pqbench.run(f"{SMALL} -o run.json", code=2).stderr
    pqbench.run(f"{SMALL} -o run.json --force --scheme nonsense", code=2)
    assert path.read_text() == "precious"
    pqbench.run(f"{SMALL} -o run.json --force")
    assert json.loads(path.read_text())["run"]["completed"]


@pytest.mark.parametrize("path", ["no/such/folder.json", ".", "new/"])
def test_a_path_that_cannot_be_written_is_reported_first(pqbench, path):
    assert "[1/" not in pqbench.run(f"{SMALL} --force -o {path}", code=2).stderr


def room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_full_disk_keeps_the_earlier_rows_readable(pqbench):
    words = f"{SMALL} --batch 2:9 -o run.json"
    assert "run.json.journal" in pqbench.run(words, code=2, preexec_fn=room_for(4000)).stderr
    journal = pqbench.folder / "run.json.journal"
    kept = journal.read_text()
    _, *rows = map(json.loads, kept.splitlines())
    assert {row["status"] for row in rows} == {"ok"}

    pqbench.run(f"{words} --resume", code=2, preexec_fn=room_for(100))
    assert list(pqbench.folder.iterdir()) == [journal]
    assert journal.read_text() == kept

    pqbench.run(f"{words} --resume")
    results = pqbench.read("run.json")["results"]
    assert (len(results), results[: len(rows)]) == (9, rows)


def bytes_written():
    """By this process and the children that it has waited for."""
    counters = dict(line.split(": ") for line in Path("/proc/self/io").read_text().splitlines())
    return int(counters["wchar"])


def test_a_row_costs_the_same_bytes_however_many_came_before(pqbench):
    if not Path("/proc/self/io").exists():
        pytest.skip("this kernel does not count bytes written")
    before = bytes_written()
    pqbench.run(f"{SMALL} --batch 1:100 --timeout 0 -o run.json")
    # Through the worker's pipe, into the journal, and into the file.
    size = (pqbench.folder / "run.json").stat().st_size
    assert size < bytes_written() - before < 4 * size


def test_sweeps_without_a_path_get_a_file_each(pqbench):
    notices = [pqbench.run(SMALL).stderr for _ in range(2)]
    names = [path.name for path in pqbench.folder.glob("pqbench-*.json")]
    assert len(names) == 2
    assert all(name in "".join(notices) for name in names)


def test_a_batch_too_large_for_memory_is_unsupported(pqbench, backend):
    options = f"--backend {backend} --scheme kyber-512 --op ntt --method butterfly"
    huge, small = pqbench.rows(f"{options} --batch 100000000000,3")
    assert (huge["status"], small["status"]) == ("unsupported", "ok")
    assert "memory" in huge["reason"]


def test_a_pool_too_large_for_the_process_is_unsupported(faulty):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (2**28, 2**28))

    words = "sweep --backend cpu --scheme wide-toy --pool all --batch 5000,3 --timeout 0 -o -"
    huge, small = json.loads(faulty.run(words, preexec_fn=limit_memory).stdout)["results"]
    assert (huge["status"], small["status"]) == ("unsupported", "ok")
