"""`sweep --resume`"""

import json
import os
import signal

import pytest
from conftest import hang_limit, validate

SWEEP = "sweep --backend cpu --scheme kyber-512 --op ntt --batch 1:4 --timeout 0.01 -o run.json"
UNNAMED = SWEEP.removesuffix(" -o run.json")


@pytest.fixture
def half_done(pqbench):
    """The document of an interrupted SWEEP."""
    pqbench.run(SWEEP)
    document = pqbench.read("run.json")
    document["run"]["completed"] = False
    del document["results"][2:]
    pqbench.write("run.json", document)
    return document


def as_journal(document):
    lines = [document | {"results": []}, *document["results"]]
    return "".join(json.dumps(line) + "\n" for line in lines)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("stop", "output"),
    [(signal.SIGINT, "-o run.json"), (signal.SIGKILL, "-o run.json --force"), (signal.SIGKILL, "")],
)
def test_the_same_command_finishes_a_stopped_sweep(faulty, backend, stop, output):
    axes = "--scheme toy --method hangs-at-96 --block 32,64,96,128"
    words = f"sweep --backend {backend} {axes} --timeout 0.1 {output}"
    with faulty.running(words, rows=2) as process:
        (journal,) = faulty.folder.glob("*.journal")
        _, *before = map(json.loads, journal.read_text().splitlines())
        # A terminal sends Ctrl-C to the worker too.
        (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        process.wait(30)

    done = faulty.run(f"{words} --resume {hang_limit(backend)}", code=3)
    assert "2 rows are kept, and 2 are left" in done.stderr
    assert [path.name for path in faulty.folder.iterdir()] == [journal.stem]
    document = faulty.read(journal.stem)
    validate(document)
    assert document["run"]["completed"]
    assert document["results"][:2] == before
    assert [(row["block_requested"], row["status"]) for row in document["results"][2:]] == [
        ("96", "failed"),
        ("128", "ok"),
    ]


def test_rows_outlast_a_resumed_sweep_that_is_killed_in_turn(faulty, emulator):
    words = "sweep --backend emulator --scheme toy --method hangs-at-96 --block 32,96 -o run.json"
    with faulty.running(words, rows=1) as process:
        process.terminate()
        process.wait(30)
    first = faulty.read("run.json")["results"]
    with faulty.running(f"{words} --resume", rows=1):
        pass
    faulty.run(f"{words} --resume --hang-limit 0.5", code=3)
    assert faulty.read("run.json")["results"][:1] == first


def test_a_line_that_was_cut_short_is_run_again(pqbench, half_done):
    (pqbench.folder / "run.json").write_text("what --force was to replace")
    (pqbench.folder / "run.json.journal").write_text(as_journal(half_done)[:-100] + "\0" * 50)
    assert "1 rows are kept" in pqbench.run(f"{SWEEP} --resume").stderr
    rows = pqbench.read("run.json")["results"]
    assert ([row["batch"] for row in rows], rows[0]) == ([1, 2, 3, 4], half_done["results"][0])


@pytest.mark.parametrize(
    "ending",
    ["\0" * 50 + "\n", "\n", "\r\n \n", '{"scheme": "ky\0\0\n\0', '{"scheme": "ky\n\n', "\0"],
    ids=repr,
)
def test_the_sound_rows_of_a_journal_with_a_spoiled_end_are_kept(pqbench, half_done, ending):
    (pqbench.folder / "run.json").unlink()
    journal = pqbench.folder / "pqbench-1.json.journal"
    journal.write_text(as_journal(half_done).replace("\n", "\n\n", 1) + ending)
    merged = json.loads(pqbench.run("merge --lenient -o -", journal).stdout)
    assert merged["results"] == half_done["results"]
    assert "2 rows are kept" in pqbench.run(f"{UNNAMED} --resume").stderr
    assert pqbench.read("pqbench-1.json")["results"][:2] == half_done["results"]


@pytest.mark.parametrize(
    ("section", "key", "value"),
    [("run", "seed", 7), ("run", "settings", {"warm": True}), ("build", "commit", "other")],
)
def test_with_no_path_the_run_that_matches_is_resumed(pqbench, half_done, section, key, value):
    other = half_done | {section: half_done[section] | {key: value}}
    pqbench.write("pqbench-2.json", other)
    assert "cannot resume pqbench-2.json" in pqbench.run(f"{UNNAMED} --resume", code=2).stderr

    pqbench.write("pqbench-1.json", half_done)
    pqbench.run(f"{UNNAMED} --resume")
    assert pqbench.read("pqbench-1.json")["run"]["completed"]
    assert pqbench.read("pqbench-2.json") == other


def test_with_no_path_a_file_that_cannot_be_read_is_named(pqbench):
    (pqbench.folder / "pqbench-1.json").write_text("{")
    assert "pqbench-1.json:1: not valid JSON" in pqbench.run(f"{UNNAMED} --resume", code=2).stderr


def test_a_dry_run_says_whether_another_machine_could_resume(pqbench):
    words = "sweep --backend cpu --scheme kyber-512 --op ntt --timeout 0 -o run.json --resume"
    pqbench.run(words)
    before = contents(pqbench.folder)
    one_core = {min(os.sched_getaffinity(0))}  # Which changes the default batch.
    pqbench.run(f"{words} --dry-run", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert "another seed" in pqbench.run(f"{words} --dry-run --seed 1", code=2).stderr
    other = words.replace("ntt", "intt")
    assert "another selection" in pqbench.run(f"{other} --dry-run", code=2).stderr
    assert contents(pqbench.folder) == before


def test_resuming_nothing_starts_and_resuming_a_finished_sweep_runs_nothing(pqbench):
    pqbench.run(f"{SWEEP} --resume")
    finished = contents(pqbench.folder)
    assert "[1/" not in pqbench.run(f"{SWEEP} --resume").stderr
    assert contents(pqbench.folder) == finished


def test_a_wrong_output_among_the_kept_rows_still_counts(pqbench, half_done):
    half_done["results"][0]["status"] = "incorrect"
    pqbench.write("run.json", half_done)
    assert "3 ok, 1 incorrect" in pqbench.run(f"{SWEEP} --resume", code=1).stderr


@pytest.mark.parametrize(
    ("section", "key", "flags", "message"),
    [
        ("device", "name", "", 'another GPU (name: "other", not'),
        ("build", "commit", "", 'another build (commit: "other", not'),
        ("build", "source_digest", "", "another build (source_digest"),
        (None, None, "--seed 7", "another seed (0, not 7)"),
        (None, None, "--batch 5", "another selection (configurations: 4, not 5)"),
        (None, None, "--pool all", "other settings (pool"),
        (None, None, "--shard 1/2", "another shard (the whole sweep, not 1/2)"),
    ],
)
def test_another_sweep_is_refused_and_nothing_changes(
    pqbench, half_done, section, key, flags, message
):
    if section:
        half_done[section][key] = "other"
    for name, text in [("run.json", json.dumps), ("run.json.journal", as_journal)]:
        (pqbench.folder / name).write_text(text(half_done))
        before = contents(pqbench.folder)
        assert message in pqbench.run(f"{SWEEP} --resume --force {flags}", code=2).stderr
        assert contents(pqbench.folder) == before


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("run.json", lambda text: "precious", "run.json:1: not valid JSON"),
        ("run.json", lambda text: "{}", "not a pqbench result file"),
        ("run.json.journal", lambda text: text.replace('"batch": 2', '"batch" 2'), "journal:3: "),
        ("run.json.journal", lambda text: text.replace('"op":', '"po":', 1), "journal:2: "),
    ],
)
def test_a_damaged_file_is_refused_and_kept(pqbench, half_done, name, change, message):
    (pqbench.folder / name).write_text(change(as_journal(half_done)))
    before = contents(pqbench.folder)
    assert message in pqbench.run(f"{SWEEP} --resume", code=2).stderr
    assert contents(pqbench.folder) == before
