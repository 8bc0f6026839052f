"""`sweep --shard`, `--device` and `merge`."""

import os
import resource
import shutil
import subprocess

import pytest
from conftest import BUILD, Program, machine, validate

SWEEP = "sweep --backend cpu --scheme kyber-512 --op ntt,intt --batch 1:5 --timeout 0.002"
ALL = "0.json 1.json 2.json"


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    program = Program(BUILD / "pqbench", tmp_path_factory.mktemp("shards"))
    program.run(f"{SWEEP} -o whole.json")
    for index in range(3):
        program.run(f"{SWEEP} --shard {index}/3 -o {index}.json")
    return program.folder


@pytest.fixture
def shards(pqbench, swept):
    """pqbench, in a folder with three shards and the whole sweep."""
    shutil.copytree(swept, pqbench.folder, dirs_exist_ok=True)
    return pqbench


def commands(document):
    return [row["command"] for row in document["results"]]


def refusal(shards, words):
    message = shards.run(f"merge -o run.json {words}", code=2).stderr
    assert not (shards.folder / "run.json").exists()
    return message


def test_shards_are_even_and_merge_into_the_whole_sweep(shards):
    parts = [shards.read(name) for name in ALL.split()]
    assert [len(part["results"]) for part in parts] == [4, 3, 3]
    shards.run("merge 2.json 0.json 1.json -o run.json")
    merged = shards.read("run.json")
    validate(parts[0])
    validate(merged)
    assert merged["run"]["completed"]
    assert commands(merged) == commands(shards.read("whole.json"))
    assert all(row in merged["results"] for part in parts for row in part["results"])


def test_a_dry_run_shows_the_shards_own_configurations(shards):
    lines = shards.run(f"{SWEEP} --shard 1/3 --dry-run").stdout.splitlines()[1:]
    assert [(line.split()[1], int(line.split()[-1])) for line in lines] == [
        (row["op"], row["batch"]) for row in shards.read("1.json")["results"]
    ]


def test_a_shard_may_be_empty(pqbench):
    for index in range(2):
        pqbench.run(f"sweep --backend cpu --scheme saber --op keygen --timeout 0 --shard {index}/2")
    assert "1 ok from 2 files" in pqbench.run("merge -o run.json", *pqbench.folder.iterdir()).stderr


def test_missing_shards_are_named(shards):
    assert "missing shard 1 (of 3" in refusal(shards, "0.json 2.json")
    assert "missing shards 1-2 (of 3" in refusal(shards, "0.json")


def test_an_unfinished_shard_is_named(shards):
    document = shards.read("1.json")
    del document["results"][1:]
    shards.write("1.json", document)
    assert "1.json is unfinished: shard 1/3 has 1 of its 3 rows" in refusal(shards, ALL)


def test_a_lenient_merge_keeps_what_there_is_and_can_be_resumed(shards):
    assert "missing shard 1" in shards.run("merge --lenient 0.json 2.json -o run.json").stderr
    partial = shards.read("run.json")
    assert (partial["run"]["completed"], len(partial["results"])) == (False, 7)
    assert "3 are left" in shards.run(f"{SWEEP} -o run.json --resume").stderr
    assert commands(shards.read("run.json")) == commands(shards.read("whole.json"))


def test_repeated_rows_are_named(shards):
    shutil.copy(shards.folder / "1.json", shards.folder / "again.json")
    message = refusal(shards, f"{ALL} again.json")
    assert "again.json has 3 repeated rows: 1.json has scheme=kyber-512 op=ntt" in message
    shards.run(f"merge --lenient {ALL} again.json -o run.json")
    assert commands(shards.read("run.json")) == commands(shards.read("whole.json"))


@pytest.mark.parametrize(
    ("section", "key", "value", "message"),
    [
        ("device", "name", "Tesla T4", 'another GPU (name: "Tesla T4"'),
        ("device", "sm_count", 16, "another GPU (sm_count: 16"),
        ("build", "commit", "abc", 'another build (commit: "abc"'),
        ("run", "seed", 5, "another seed (5, not 0)"),
        ("run", "plan", {"configurations": 10, "digest": "0"}, "another selection"),
        ("run", "shard", {"index": 2, "count": 4}, "another split (one of 4 shards, not one of 3"),
        ("run", "shard", None, "another split (no shard"),
    ],
)
def test_mixed_runs_are_named_and_never_joined(shards, section, key, value, message):
    document = shards.read("2.json")
    document[section][key] = value
    shards.write("2.json", document)
    assert f"beside 0.json, 2.json has {message}" in refusal(shards, f"--lenient {ALL}")


def test_the_merged_rows_give_the_exit_code(shards):
    document = shards.read("2.json")
    document["results"][0]["status"] = "incorrect"
    shards.write("2.json", document)
    shards.run(f"merge {ALL} -o run.json", code=1)
    assert len(shards.read("run.json")["results"]) == 10


def test_merge_overwrites_only_with_force(shards):
    before = shards.read("0.json")
    assert "--force" in shards.run(f"merge {ALL} -o 0.json", code=2).stderr
    assert shards.read("0.json") == before
    shards.run(f"merge {ALL} -o 0.json --force")
    assert len(shards.read("0.json")["results"]) == 10


def test_a_file_past_the_size_limit_is_refused_before_any_is_read(shards):
    (shards.folder / "0.json").write_text("not read")
    os.truncate(shards.folder / "2.json", 2**30 + 1)
    assert refusal(shards, ALL) == "pqbench: 2.json: larger than 1024 MiB\n"


def test_files_that_cannot_fit_in_memory_are_refused_before_any_is_read(shards):
    os.truncate(shards.folder / "0.json", 2**30)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert "MiB of memory" in refusal(shards, "0.json " * (memory // 2**30 + 1))


def test_a_merge_that_runs_out_of_memory_says_so_in_one_line(shards):
    document = shards.read("whole.json")
    document["results"][0]["padding"] = [[0]] * 200_000
    shards.write("big.json", document)
    outcomes = set()
    # The limits fall in different phases, among them the freeing of what was parsed.
    for limit in range(12 << 20, 60 << 20, 3 << 20):
        done = subprocess.run(
            shards.command("merge big.json -o run.json --force"),
            cwd=shards.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda limit=limit: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)),
        )
        outcomes.add((done.returncode, done.stderr))
    assert {outcome for outcome in outcomes if outcome[0]} == {(3, "pqbench: out of memory\n")}


def test_merge_reads_a_killed_sweeps_journal(faulty, emulator):
    words = "sweep --backend emulator --scheme toy --method hangs-at-96 --block 32,96 -o run.json"
    with faulty.running(words, rows=1):
        pass
    faulty.run("merge --lenient run.json.journal -o so-far.json")
    assert [row["block"] for row in faulty.read("so-far.json")["results"]] == [32]


def test_device_picks_a_gpu_or_says_that_there_is_none(pqbench):
    gpus = machine()["devices"]
    options = "--scheme kyber-512 --op ntt --method butterfly --batch 1"
    for index, gpu in enumerate(gpus):
        assert pqbench.sweep(f"{options} --device {index}")["device"]["name"] == gpu["name"]
    done = pqbench.run(f"sweep {options} --device {len(gpus) + 1}", code=2)
    assert f"this machine has {len(gpus)}" in done.stderr
