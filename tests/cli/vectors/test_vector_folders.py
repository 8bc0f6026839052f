"""Whatever `verify` is given is read, or is named; and its verdict says what was checked."""

import bz2
import gzip
import json
import os
import resource
import signal
import subprocess

import pytest
from vector_samples import SAMPLES, WHOLE, sample, save, spoil, verdict, verify, write

GOOD = sample("folder-with-other-scheme/good.rsp")
FOREIGN = sample("folder-with-other-scheme/other-scheme.rsp")
PROMPT = sample("acvp-seed-keys/prompt.json")
RESULTS = sample("acvp-seed-keys/expectedResults.json")
PROJECTION = sample("folder-drops-projection/keygen/internalProjection.json")


@pytest.mark.parametrize(
    ("name", "code", "phrases"),
    [
        ("folder-drops-projection", 2, ['decaps/internalProjection.json:12: tcId 1 has no "k"']),
        ("folder-skips-files", 1, ["2 of 5 cases", "wrong.kat: ", "wrong.txt: ", "wrong.rsp.gz: "]),
        ("folder-with-other-scheme", 0, ["2 of 2 cases", "not read: ", "other-scheme.rsp:3: "]),
        ("folder-with-other-scheme/other-scheme.rsp", 2, ["it is for another scheme"]),
        ("acvp-seed-keys", 0, ["2 of 2 cases"]),
        ("acvp-seed-spoiled-d.json", 1, ["0 of 1 cases"]),
        ("acvp-keyless-check", 0, ["1 of 1 cases", "1 case with no key", "1 more could not be"]),
        ("acvp-two-sets", 0, ["2 of 2 cases"]),
        ("acvp-gzip", 0, ["1 of 1 cases"]),
        ("acvp-gzip/prompt.json.gz", 0, ["1 of 1 cases"]),
        ("acvp-gzip/expectedResults.json.gz", 0, ["1 of 1 cases"]),
        ("records.rsp.gz", 0, ["2 of 2 cases"]),
        ("named-coins.txt", 0, ["2 of 2 cases"]),
        ("random-96.rsp", 0, ["2 of 2 cases"]),
        ("colons.txt", 0, ["2 of 2 cases"]),
        ("key-in-heading.txt", 0, ["2 of 2 cases"]),
        ("key-check.kat", 0, ["2 of 2 cases"]),
        ("flat-acvp.txt", 0, ["1 of 1 cases", "ignored fields that only annotate: algorithm"]),
        ("two-parameter-sets.rsp", 0, ["2 of 2 cases", "ml-kem-512", "ml-kem-768"]),
        (
            "seed-drawn-d-z-m.rsp",
            0,
            ["3 of 3 cases", "drew d (32 bytes), then z (32 bytes), then m"],
        ),
        ("draft-one-draw.rsp", 1, ["0 of 2 cases", "2023 draft"]),
        ("draft-keygen-only.json", 1, ["0 of 2 cases", "2023 draft"]),
        ("pk-of-another-key.rsp", 0, ["1 of 1 cases", "  decaps  ", "unused fields: pk\n"]),
    ],
)
def test_each_sample_gives_its_result(pqbench, name, code, phrases):
    done = verify(pqbench, SAMPLES / name, code=code)
    output = done.stdout + done.stderr
    assert [phrase for phrase in phrases if phrase not in output] == []
    assert ("2023" in output.replace(str(SAMPLES), "")) == ("2023 draft" in phrases)
    assert "truncated" not in output


def test_all_that_a_folder_holds_is_read_or_named(pqbench):
    others = {
        "README.md": f"# Vectors\n\n{'These are our files. ' * 9}\n\nss = {'00' * 32}\n\nEnjoy.\n",
        "a/b/c/request.req": f"count = 0\nseed = {'00' * 48}\npk =\nsk =\nct =\nss =\n",
        "a/aes.rsp": f"COUNT = 0\nKEY = {'00' * 16}\nCIPHERTEXT = {'00' * 16}\nFAIL\n",
        "a/signatures.rsp": f"count = 0\nmsg = 00\npk = 00\nsm = {'00' * 40}\n",
        "a/foreign.txt.gz": gzip.compress(FOREIGN.encode()),
        "a/kyber-90s.rsp": "# Kyber512-90s\n" + write("sk = {sk}; ct = {ct}; ss = {d}", WHOLE),
        "good.rsp.bz2": bz2.compress(GOOD.encode()),
        "key.hex": WHOLE[0]["pk"],
        "package.json": "{}",
        "slh-dsa.json": PROMPT.replace("ML-KEM", "SLH-DSA"),
        "empty": "",
    }
    for name, content in (others | {"a/b/c/deep": GOOD, ".git/HEAD": ""}).items():
        save(pqbench, name, content)
    os.mkfifo(pqbench.folder / "pipe")
    (pqbench.folder / "loop").symlink_to(".")
    (pqbench.folder / "dangling").symlink_to("nowhere")
    done = verify(pqbench, ".", options="--json")
    report = json.loads(done.stdout)
    assert [row["file"] for row in report["files"]] == ["./a/b/c/deep"]
    unread = {f"./{name}" for name in [*others, "pipe", "loop", "dangling", ".git"]}
    assert {row["file"] for row in report["not_read"]} == unread
    assert all(f"not read: {name}:" in done.stderr for name in unread)


def test_every_damaged_file_in_a_folder_is_named_and_nothing_runs(pqbench):
    damaged = {
        "cut.txt": GOOD[:-10],
        "cut-early.txt": GOOD[:1001],
        "bad-digit.vec": GOOD.replace("pk = ", "pk = G"),
        "hole.txt": GOOD[:9000] + "\0" + GOOD[9000:],
        "empty.rsp": "",
        "wide.rsp": GOOD.encode("utf-16"),
        "cut.gz": gzip.compress(GOOD.encode())[:-20],
        "cut.json": PROJECTION[:-10],
        "a/internalProjection.json": PROJECTION.replace("testGroups", "groups"),
        "b/internalProjection.json": PROJECTION.replace("parameterSet", "set"),
        "c/prompt.json": PROMPT,
        "d/set.json": PROJECTION.replace("algorithm", "algorithn"),
    }
    for name, content in (damaged | {"good.rsp": GOOD}).items():
        save(pqbench, name, content)
    done = verify(pqbench, ".", code=2)
    assert [name for name in damaged if f"./{name}:" not in done.stderr] == []
    assert ("not read" in done.stderr, done.stdout) == (False, "")


def test_a_named_file_of_another_scheme_lets_the_rest_run_but_is_no_pass(pqbench):
    done = verify(pqbench, save(pqbench, "a", FOREIGN), save(pqbench, "b", GOOD), code=2)
    assert "2 of 2 cases passed on the cpu back end; 1 file was not read" in done.stdout
    joined = verify(pqbench, save(pqbench, "c", f"{GOOD}\n{FOREIGN}"))
    assert "2 of 2 cases passed on the cpu back end; 1 file was read in part" in joined.stdout


def test_a_name_alone_does_not_excuse_a_file(pqbench):
    save(pqbench, "good.rsp", GOOD)
    save(pqbench, "wrong.rsp", "# Kyber512-90s\n" + spoil(GOOD, "ss"))
    assert "3 of 4 cases passed" in verify(pqbench, ".", code=1).stdout


def test_results_that_differ_from_the_projection_beside_them_are_checked(pqbench):
    save(pqbench, "internalProjection.json", PROJECTION)
    for name in ("prompt.json.gz", "expectedResults.json.gz"):
        save(pqbench, name, (SAMPLES / "acvp-gzip" / name).read_bytes())
    assert (
        "1 of 1 cases passed on the cpu back end; 2 files were not" in verify(pqbench, ".").stdout
    )
    results = gzip.decompress((pqbench.folder / "expectedResults.json.gz").read_bytes()).decode()
    save(pqbench, "expectedResults.json.gz", spoil(results, "dk"))
    assert "1 of 2 cases passed" in verify(pqbench, ".", code=1).stdout


def test_sets_are_joined_on_vsid_in_any_order_and_folder(pqbench):
    results = json.loads(sample("acvp-two-sets/expectedResults.json"))
    for vector_set in results:
        vector_set.pop("mode", None)
    save(pqbench, "vectors/ML-KEM", sample("acvp-two-sets/prompt.json"))
    save(pqbench, "expected/ML-KEM", json.dumps(results[::-1]))
    assert "2 of 2 cases passed" in verify(pqbench, ".").stdout
    assert "2 of 2 cases passed" in verify(pqbench, "expected", "vectors").stdout
    save(pqbench, "expected/ML-KEM", json.dumps(results[:2]))
    assert "ML-KEM, vsId 2: half of an ACVP vector set" in verify(pqbench, ".", code=2).stderr


def test_every_value_of_an_acvp_case_is_checked_or_named(pqbench):
    prompt = json.loads(PROMPT)
    tests = prompt["testGroups"][0]["tests"]
    tests[0] |= {"m": "00" * 32, "rho": "00" * 32, "reason": "valid"}
    del tests[1]
    save(pqbench, "prompt.json", json.dumps(prompt))
    save(pqbench, "expectedResults.json", RESULTS)
    done = verify(pqbench, ".")
    assert "unused fields: m, rho\n" in done.stdout
    assert "only annotate: reason\n" in done.stderr
    assert "1 of its answers, whose tcId is not in ./prompt.json" in done.stderr


def test_annotations_get_one_notice_for_all_files(pqbench):
    save(pqbench, "a", "Made by: us\n" + GOOD)
    save(pqbench, "b", GOOD.replace("ss =", "comment = fine\nss ="))
    notices = [line for line in verify(pqbench, ".").stderr.splitlines() if "annotate" in line]
    assert notices == ["pqbench: ignored fields that only annotate: Made by, comment"]


@pytest.mark.parametrize(
    ("op", "unused"),
    [
        ("keygen", {"msg", "ct", "ss"}),
        ("decaps", {"d", "z", "msg", "pk"}),
        ("pke-enc", {"d", "z", "sk", "ss"}),
    ],
)
def test_the_unused_fields_follow_the_selection(pqbench, op, unused):
    (row,) = verdict(pqbench, save(pqbench, "f", GOOD), options=f"--op {op}")["files"]
    assert (row["operations"], row["unused_fields"]) == ([op], dict.fromkeys(unused, 2))


def test_the_json_verdict_has_the_totals(pqbench):
    report = verdict(pqbench, SAMPLES / "acvp-keyless-check", SAMPLES / "seed-drawn-d-z-m.rsp")
    assert report["files"][0]["draws"] == "d (32 bytes), then z (32 bytes), then m (32 bytes)"
    assert {key: value for key, value in report.items() if key != "files"} == {
        **{"backends": ["cpu"], "completed": True, "configurations": 13, "configurations_done": 13},
        **{"cases": 4, "passed": 4, "decided_on_host": 0, "untestable": 1, "not_run": 0},
        "not_read": [],
    }
    built_in = verdict(pqbench, options="--scheme ml-kem-512 --op keygen")
    assert (built_in["passed"], built_in["schemes"][0]["known_answers"]) == (1, 100)


def test_gzip_is_read_from_a_pipe_and_other_packing_is_named(pqbench):
    command = pqbench.command("verify --backend cpu /dev/stdin")
    packed = gzip.compress(GOOD[:5000].encode()) + gzip.compress(GOOD[5000:].encode())
    assert b"2 of 2 cases" in subprocess.run(command, input=packed, capture_output=True).stdout
    save(pqbench, "f.bz2", bz2.compress(GOOD.encode()))
    assert "unpack it" in verify(pqbench, "f.bz2", code=2).stderr


def test_the_limit_is_on_the_unpacked_bytes_and_takes_little_memory(pqbench):
    mebibyte = gzip.compress(b"#" * (2**20 - 1) + b"\n")
    save(pqbench, "large.gz", mebibyte * 20 + gzip.compress(GOOD.encode()))
    assert "2 of 2 cases passed" in verify(pqbench, "large.gz").stdout

    def too_little_to_hold_it():
        resource.setrlimit(resource.RLIMIT_DATA, (2**27, 2**27))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    save(pqbench, "bomb.gz", mebibyte * 10_000)
    done = pqbench.run("verify bomb.gz", code=2, preexec_fn=too_little_to_hold_it)
    assert "bomb.gz: larger than 256 MiB" in done.stderr


def interrupted(pqbench, words):
    """Stops the run once it has finished a configuration."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(pqbench.command(words), cwd=pqbench.folder, **pipes) as process:
        total = next(line for line in process.stderr if line.startswith("[1/")).split("]")[0][3:]
        process.send_signal(signal.SIGINT)
        output, _ = process.communicate()
    assert process.returncode == 130
    return output, int(total)


# The progress of so many files fills the pipe, so the run cannot end before it is stopped.
@pytest.mark.parametrize("paths", ["", "f " * 200], ids=["built-in", "files"])
def test_an_interrupted_run_says_how_far_it_got(pqbench, paths):
    save(pqbench, "f", GOOD)
    output, total = interrupted(pqbench, f"verify --backend cpu {paths}")
    words = output.splitlines()[-1].split()
    assert words[:2] + words[3:6] == ["interrupted", "after", "of", str(total), "configurations"]
    assert int(words[2]) < total
    assert "passed" not in words
    report = json.loads(interrupted(pqbench, f"verify --backend cpu --json {paths}")[0])
    assert not report["completed"]
    assert report["configurations_done"] < report["configurations"] == total


def test_a_run_that_is_interrupted_while_it_reads_says_so(pqbench):
    os.mkfifo(pqbench.folder / "pipe")
    command = pqbench.command("verify --backend cpu", pqbench.folder / "pipe")
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process,
        (pqbench.folder / "pipe").open("w"),
    ):
        process.send_signal(signal.SIGTERM)
        assert "interrupted before anything was checked" in process.communicate()[1]
    assert process.returncode == 130
